"""Lets a figure or short table that does not fit wait for the next page, while the text after it fills this one.

WeasyPrint has no page floats, so this stands in for the private function that places one block. It only ever
reorders the blocks of <main> that are not yet on a page, so nothing can be lost or printed twice.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from weasyprint.css.properties import Dimension
from weasyprint.layout.block import _in_flow_layout as place_block

# In CSS pixels. A small hole is left empty. To fill a large one even a short table is split, and to fill a huge one a
# figure may land in the next chapter.
SMALL_HOLE = 72
LARGE_HOLE = 230
HUGE_HOLE = 300
SHRINK = 0.88  # what a figure may be scaled by, if it then fits
FLOATS = {"figure", "short"}
NUMBERED = {"figure", "table"}


def _classes(box: Any) -> set[str]:
    return set(box.element.get("class", "").split())


def _turned_away(result: Any, index: int) -> bool:
    """Whether none of a block found room. It takes its heading along, so the next page may resume before it."""
    _, stop, resume_at, _, _, next_page, *_ = result
    return bool(stop and next_page["break"] == "any" and (resume_at == {index: None} or min(resume_at) < index))


@contextmanager
def _shrunk(figure: Any) -> Iterator[None]:
    image = next((box for box in figure.children if box.element_tag == "img"), figure)
    limit = image.style["max_height"]
    image.style["max_height"] = Dimension(SHRINK * float(image.element.get("height", "inf")), "px")
    yield
    image.style["max_height"] = limit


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

        def place(block: Any, margins: list[float]) -> Any:
            block.position_x, block.position_y = child_position
            state = (placed, page_is_empty, absolute, fixed, margins, bottom_space, top, *others)
            return place_block(context, box, index, block, *state)

        child_position = child.position_x, child.position_y
        while True:
            block = self._next(box.children, index, hole)
            if hole <= SMALL_HOLE or not FLOATS & _classes(block) or block in self._waiting:
                result = place(block, margins)
                break
            result = place(block, list(margins))
            if _turned_away(result, index) and "figure" in _classes(block):
                with _shrunk(block):
                    result = place(block, list(margins))
            if not _turned_away(result, index):
                break
            self._waiting.append(block)
            self._sort(box.children, index, index + len(self._waiting))
        _, stop, resume_at, *_ = result
        if stop and self._waiting:
            # What was brought forward but found no room goes back behind the floats.
            ((resume, within),) = resume_at.items()
            self._sort(box.children, resume + (within is not None), len(box.children))
        self._waiting = [] if stop else [waiting for waiting in self._waiting if waiting is not block]
        return result

    def _next(self, blocks: list[Any], index: int, hole: float) -> Any:
        """Brings to `index` what should be tried next. The waiting floats stand there, in order."""
        if not self._waiting:
            return blocks[index]
        after = index + len(self._waiting)
        tables = [block for block in self._waiting if "table" in _classes(block)]
        if after < len(blocks) and self._may_pass(blocks[after], chapters=hole > HUGE_HOLE and not tables):
            blocks.insert(index, blocks.pop(after))
        elif tables and hole > LARGE_HOLE:
            tables[0].style["break_inside"] = "auto"
            blocks.insert(index, blocks.pop(blocks.index(tables[0], index)))
        return blocks[index]

    def _may_pass(self, block: Any, chapters: bool) -> bool:
        """The style sheets stop a block with `clear`. Tables keep the order of their numbers, and so do figures."""
        if not block.is_in_normal_flow() or block.style["clear"] != "none":
            return False
        if block.element_tag in ("h2", "nav"):
            return chapters
        return not any(NUMBERED & _classes(block) & _classes(waiting) for waiting in self._waiting)

    def _sort(self, blocks: list[Any], start: int, end: int) -> None:
        blocks[start:end] = sorted(blocks[start:end], key=self._order.__getitem__)
