"""Lets a figure or short table that does not fit wait for the next page, while the text after it fills this one.

WeasyPrint has no page floats, so this stands in for the private function that places one block. It only ever
reorders the blocks of <main> that are not yet on a page, so nothing can be lost or printed twice.
"""

from typing import Any

from weasyprint.layout.block import _in_flow_layout as place_block

# In CSS pixels. A small hole is left empty; sooner than leave a large one, even a short table is split.
SMALL_HOLE = 72
LARGE_HOLE = 190
FLOATS = {"figure", "short"}
NUMBERED = {"figure", "table"}
BARRIERS = {"long", "references-title", "signature-title"}


def _classes(box: Any) -> set[str]:
    return set(box.element.get("class", "").split())


class Floats:
    """Called as `_in_flow_layout` is."""

    def __init__(self) -> None:
        self._order: dict[Any, int] = {}
        self._waiting: list[Any] = []

    def __call__(self, context: Any, box: Any, index: int, child: Any, *rest: Any) -> Any:
        if box.element_tag != "main":
            return place_block(context, box, index, child, *rest)
        if not self._order:
            box.children = list(box.children)
            self._order = {block: at for at, block in enumerate(box.children)}
        placed, page_is_empty, absolute, fixed, margins, bottom_space, top, *others = rest
        # A page that is made again, as a user's CSS may ask, keeps its order.
        hole = context.page_bottom - top if placed and len(context.page_maker) == context.current_page else 0
        while True:
            block = self._next(box.children, index)
            block.position_x, block.position_y = child.position_x, child.position_y
            floats = hole > SMALL_HOLE and FLOATS & _classes(block)
            waited = block in self._waiting
            if waited and hole > LARGE_HOLE and "table" in _classes(block):
                block.style["break_inside"] = "auto"
            state = (placed, page_is_empty, absolute, fixed, list(margins) if floats else margins, bottom_space, top)
            result = place_block(context, box, index, block, *state, *others)
            _, stop, resume_at, _, _, next_page, *_ = result
            # A block that is turned away takes its heading along, so the next page may resume before it.
            turned_away = stop and (resume_at == {index: None} or min(resume_at) < index)
            if waited or not floats or not turned_away or next_page["break"] != "any":
                break
            self._waiting.append(block)
            self._sort(box.children, index, index + len(self._waiting))
        if stop and self._waiting:
            # What was brought forward but found no room goes back behind the floats.
            ((resume, within),) = resume_at.items()
            self._sort(box.children, resume + (within is not None), len(box.children))
        self._waiting = [] if stop else [waiting for waiting in self._waiting if waiting is not block]
        return result

    def _next(self, blocks: list[Any], index: int) -> Any:
        """Brings the block after the waiting floats to `index`, if it may pass them."""
        after = index + len(self._waiting)
        if self._waiting and after < len(blocks) and blocks[after].is_in_normal_flow():
            # Tables stay in the order of their numbers, and so do figures.
            barriers = BARRIERS | NUMBERED & set().union(*map(_classes, self._waiting))
            if not barriers & _classes(blocks[after]):
                blocks.insert(index, blocks.pop(after))
        return blocks[index]

    def _sort(self, blocks: list[Any], start: int, end: int) -> None:
        blocks[start:end] = sorted(blocks[start:end], key=self._order.__getitem__)
