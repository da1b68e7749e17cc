"""What a run shows in the terminal: its progress, and then its findings."""

import io
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen import work

if TYPE_CHECKING:
    from rich.progress import Progress

    from reportgen.report import Report

QUIET_SECONDS = 2.5
WIDEST = 100


def tolerate_any_character() -> None:
    """A Windows pipe cannot encode every label, and that must not fail a run whose report is written."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows a bar, but only to a person, and only once a run has proved long."""
    started = time.monotonic()
    bars: list[Progress] = []
    with ExitStack() as stack:

        def advance(doing: str, done: int, total: int) -> None:
            if not bars and time.monotonic() - started > QUIET_SECONDS:
                from rich.console import Console
                from rich.progress import Progress

                bars.append(stack.enter_context(Progress(console=Console(stderr=True), transient=True)))
                bars[0].add_task(doing)
            for bar in bars:
                if bar.tasks[0].description != doing:
                    bar.remove_task(bar.task_ids[0])
                    # With one step to take there is no share to show, so the bar pulses.
                    bar.add_task(doing, total=total if total > 1 else None)
                bar.update(bar.task_ids[0], completed=done)

        if sys.stderr.isatty():
            stack.enter_context(work.progress.set(advance))
        yield


def show(report: Report, out: Path) -> None:
    width = min(shutil.get_terminal_size().columns, WIDEST)
    for paragraph in report.findings:
        print(textwrap.fill(paragraph, width, break_on_hyphens=False) if sys.stdout.isatty() else paragraph, end="\n\n")
    names = dict.fromkeys(path.relative_to(out).parts[0] for path in report.files)
    print(f"Wrote into {out}: {', '.join(names)}")
    if report.warning:
        print(f"\n{report.warning}", file=sys.stderr)
