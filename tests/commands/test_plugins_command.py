from pathlib import Path

from support import add_plugin

REFERENCE = Path(__file__).resolve().parents[2] / "docs" / "components.md"


def test_every_component_is_listed_with_its_provider_and_defaults(cli, monkeypatch):
    source = '''
        import mlcore

        def mine(depth: int = 3):
            """Digs deep."""

        @mlcore.hookimpl
        def register_models(register):
            register(mine)
    '''
    path = add_plugin(monkeypatch, source)
    text = cli("plugins").stdout
    assert "model=knn  (from mlcore-experiments " in text
    assert f"model=mine  (from {path})\n    Digs deep.\n    depth=3" in text


def test_a_name_narrows_the_list_to_a_component_or_a_kind(cli):
    (knn,) = cli.json("plugins", "knn")
    assert knn["parameters"]["k"]["default"] == 5
    assert knn["parameters"]["k"]["takes"] == "a whole number (at least 1)"
    assert {record["kind"] for record in cli.json("plugins", "evaluator")} == {"evaluator"}
    (rmse,) = cli.json("plugins", "rmse")
    assert (rmse["kind"], rmse["parameters"]) == ("metric", {})
    assert "Did you mean knn?" in cli("plugins", "kn", status=2).stderr


def test_the_reference_page_is_current(cli):
    generated = cli("plugins", "mlcore-experiments", "output=markdown").stdout
    assert REFERENCE.read_text() == generated, "mlcore plugins output=markdown > docs/components.md"
