"""Lets a figure or short table that does not fit wait for the next page, while the text after it fills this one.

CSS has no page floats that WeasyPrint 69 supports, so this stands in for the private function that places one block.
It only ever reorders the blocks of <main> that are not yet on a page, so nothing can be lost or printed twice.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from weasyprint.layout import block

SMALLEST_HOLE = 96  # CSS pixels; a smaller one is left empty
FLOATS = {"figure", "short"}
BARRIERS = {"long", "references-title", "signature-title"}
place_block = block._in_flow_layout


def _classes(box: Any) -> set[str]:
    return set(box.element.get("class", "").split())


class Floats:
    """Called as WeasyPrint's `_in_flow_layout` is."""

    def __init__(self) -> None:
        self._order: dict[Any, int] = {}
        self._waiting: list[Any] = []

    def __call__(self, context: Any, box: Any, index: int, child: Any, *rest: Any) -> Any:
        if box.element_tag != "main":
            return place_block(context, box, index, child, *rest)
        if not self._order:
            box.children = list(box.children)
            self._order = {child: at for at, child in enumerate(box.children)}
        placed, page_is_empty, absolute, fixed, margins, bottom_space, top, *others = rest
        # A page that is made again, for the numbers in the contents, keeps its order.
        may_wait = placed and len(context.page_maker) == context.current_page
        may_wait = may_wait and context.page_bottom - top > SMALLEST_HOLE
        while True:
            candidate = self._next(box.children, index)
            candidate.position_x, candidate.position_y = child.position_x, child.position_y
            floats = may_wait and candidate not in self._waiting and FLOATS & _classes(candidate)
            state = (placed, page_is_empty, absolute, fixed, list(margins) if floats else margins, bottom_space, top)
            result = place_block(context, box, index, candidate, *state, *others)
            _, stop, resume_at, _, _, next_page, *_ = result
            if not (floats and resume_at == {index: None} and next_page["break"] == "any"):
                break
            self._waiting.append(candidate)
            self._sort(box.children, index, index + len(self._waiting))
        if stop and self._waiting:
            # What was brought forward but found no room goes back behind the floats.
            ((resume, within),) = resume_at.items()
            self._sort(box.children, resume + (within is not None), len(box.children))
            self._waiting.clear()
        return result

    def _next(self, blocks: list[Any], index: int) -> Any:
        """Brings the block after the waiting floats to `index`, if it may pass them."""
        after = index + len(self._waiting)
        if self._waiting and after < len(blocks) and blocks[after].is_in_normal_flow():
            # Tables stay in the order of their numbers, and so do figures.
            numbered = {"table", "figure"} & set().union(*map(_classes, self._waiting))
            if not _classes(blocks[after]) & (BARRIERS | numbered):
                blocks.insert(index, blocks.pop(after))
        return blocks[index]

    def _sort(self, blocks: list[Any], start: int, end: int) -> None:
        blocks[start:end] = sorted(blocks[start:end], key=self._order.__getitem__)


@contextmanager
def floating() -> Iterator[None]:
    block._in_flow_layout = Floats()
    try:
        yield
    finally:
        block._in_flow_layout = place_block
