import numpy as np

from support import run, sweep

MARKUP = "<img src=x onerror=alert(1)>"
DATA = (np.arange(40), np.array([MARKUP, "plain"]).repeat(20))


def test_a_result_renders_with_its_labels_as_text():
    html = run("model=stump", data=DATA)._repr_html_()
    assert "95% interval" in html
    assert "&lt;img src=x" in html
    assert "<img" not in html


def test_a_sweep_and_its_failed_job_render_with_values_as_text():
    results = sweep(data=DATA, positive=[MARKUP, "plain"], k=[1, 3, 999])
    html = results._repr_html_()
    assert html.partition("</table>")[0].count("<tr>") == 1 + 6
    assert "* best" in html
    assert "&lt;img src=x" in html
    assert "<img" not in html
    assert "Failed: " in results[-1]._repr_html_()


def test_a_sweep_is_a_list_that_becomes_a_dataframe():
    results = sweep("model=knn,baseline", "k=3,9999")
    assert isinstance(results, list)
    frame = results.to_frame()
    assert list(frame.columns[:3]) == ["model", "k", "accuracy"]
    assert frame.status.tolist() == ["finished", "failed", "finished"]
    assert frame.id.tolist() == [result.id for result in results]
    assert frame.accuracy.isna().tolist() == [False, True, False]
    assert frame.loc[0, "accuracy"] == results[0].score
