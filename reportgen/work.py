"""Long lists of independent tasks: spread over the cores, with word of how far they are."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any

# Told what is being done, how much of it is finished, and how much there is.
type Progress = Callable[[str, int, int], None]

progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


def each[T](doing: str, tasks: Sequence[partial[T]], *, spread: bool) -> Iterator[T]:
    """The tasks' results, in order. Starting the workers takes seconds, so `spread` only a longer job."""
    results: Iterator[Any] = (task() for task in tasks)
    if spread:
        from joblib import Parallel, delayed

        results = Parallel(n_jobs=-1, return_as="generator")(delayed(task)() for task in tasks)
    for done, result in enumerate(results, 1):
        tell(doing, done, len(tasks))
        yield result


def tell(doing: str, done: int, total: int) -> None:
    if listener := progress.get():
        listener(doing, done, total)
