import pytest

import mlcore
from support import add_plugin, run

PLUGIN = """
    import mlcore

    @mlcore.hookimpl
    def report_sections(result, data):
        return {}
"""
TABLE = "{'Mine': ['<b>', mlcore.Table('Sizes', ['rows', 'score'], [[len(data), result.score]])]}"


def test_one_function_adds_a_section(monkeypatch):
    add_plugin(monkeypatch, PLUGIN.format(TABLE))
    result = run()
    section = mlcore.report(result).read_text().partition("<h2>Mine</h2>")[2]
    assert all(text in section for text in ["&lt;b&gt;", ">150<", f">{result.score}<"])


def test_a_wrapper_sees_the_sections_of_other_plugins(monkeypatch):
    wrapper = """
        import mlcore

        @mlcore.hookimpl(wrapper=True)
        def report_sections():
            sections = yield
            sections.append({"Count": [f"{len(sections)} before me"]})
            return sections
    """
    add_plugin(monkeypatch, wrapper)
    assert "0 before me" in mlcore.report(run()).read_text()


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("{'Mine': (1 / 0 for _ in 'a')}", "ZeroDivisionError"),
        ("{'Mine': [mlcore.Plot('Mine', 'x', 'y', lambda axes: 1 / 0)]}", "ZeroDivisionError"),
        ("{'Mine': [3]}", "int is no block"),
        ("['Mine']", "AttributeError"),
    ],
)
def test_a_failing_section_costs_a_note_and_not_the_page(monkeypatch, returned, cause):
    add_plugin(monkeypatch, PLUGIN.format(returned))
    page = mlcore.report(run()).read_text()
    assert cause in page.partition("This report leaves out")[2]
    assert "Confusion matrix" in page
    assert "<h2>Mine" not in page
