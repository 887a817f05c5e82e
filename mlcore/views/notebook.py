"""Results as HTML for a notebook's cell, which supplies the style."""

from collections.abc import Iterable, Sequence
from html import escape

from mlcore.storage.result import Result
from mlcore.views.phrases import setup
from mlcore.views.run import MOST_CLASSES_SHOWN, confusion_table, describe_learned, metric_rows
from mlcore.views.sweep import compare_groups, summaries, sweep_table


def run_html(result: Result) -> str:
    blocks = [_paragraph(f"Run {result.id}"), _table(setup(result).items())]
    if result.error:
        blocks.append(_paragraph(f"Failed: {result.error}"))
    else:
        blocks.append(_table(metric_rows(result)))
    if result.confusion and len(result.confusion["labels"]) <= MOST_CLASSES_SHOWN:
        blocks.append(_table(*confusion_table(result.confusion), left=1))
    if learned := describe_learned(result):
        blocks.append(f"<pre>{escape(learned)}</pre>")
    return "\n".join(blocks + [_paragraph(f"Note: {note}") for note in result.notes])


def sweep_html(results: Sequence[Result]) -> str:
    comparisons = compare_groups([result for result in results if result.status == "finished"])
    failures = [f"{result.name} failed: {result.error}" for result in results if result.error]
    texts = summaries(results, comparisons) + failures
    return "\n".join([_table(*sweep_table(results, comparisons)), *map(_paragraph, texts)])


def _paragraph(text: str) -> str:
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>'


def _table(rows: Iterable[Sequence[object]], headers: Sequence[object] = (), left: int = 3) -> str:
    def line(cells: Sequence[object], tag: str) -> str:
        sides = ("left" if column < left else "right" for column in range(len(cells)))
        marked = (
            f'<{tag} style="text-align: {side}">{escape(str(cell))}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(marked)}</tr>"

    head = f"<thead>{line(headers, 'th')}</thead>" if headers else ""
    return f"<table>{head}<tbody>{''.join(line(row, 'td') for row in rows)}</tbody></table>"
