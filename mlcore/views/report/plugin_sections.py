"""The sections that plugins add to a run's report."""

from collections.abc import Iterator

import pluggy

from mlcore.components.isolation import isolate
from mlcore.dataset import Dataset
from mlcore.pages.blocks import Block
from mlcore.pages.rendering import block_html
from mlcore.storage.result import Result
from mlcore.views.report.sources import ReportSources


def plugin_sections(
    hook: pluggy.HookCaller, result: Result, data: Dataset | None, sources: ReportSources
) -> Iterator[tuple[str, list[Block]]]:
    isolate(hook, lambda why: sources.notes.append(f"This report leaves out a section: {why}"))
    # Pluggy calls the plugin that was registered last first.
    for sections in reversed(hook(result=result, data=data)):
        with sources.optional("a plugin's section"):
            for heading, blocks in sections.items():
                section = [blocks] if isinstance(blocks, Block) else list(blocks)
                for block in section:
                    # A plot is drawn only with the page, where its failure would cost them all.
                    block_html(block)
                yield heading, section
