"""Lets like cells and paragraphs share one computed style, as browsers do. WeasyPrint computes each anew, which is
about a quarter of its time. These stand in for its private `ComputedStyle` and `AnonymousStyle`.
"""

from typing import Any

from weasyprint.css import AnonymousStyle, ComputedStyle

# WeasyPrint alters the styles of tables and list markers as it goes, so those stay their own.
SHARED = {"thead", "tbody", "tr", "th", "td", "p", "b", "i", "span"}


class SharedStyles:
    def __init__(self) -> None:
        self._computed: dict[Any, Any] = {}
        self._anonymous: dict[int, Any] = {}

    def computed(self, parent: Any, cascaded: dict[str, Any], element: Any, pseudo: str | None, *rest: Any) -> Any:
        if pseudo or getattr(element, "tag", None) not in SHARED or "anchor" in cascaded:
            return ComputedStyle(parent, cascaded, element, pseudo, *rest)
        # Our tables pass nothing to their rows but a type size. The ids are safe, as each kept style holds its objects.
        inherited = parent["font_size"] if element.tag in ("thead", "tbody") else id(parent)
        key = (inherited, *((name, id(value)) for name, (value, _) in cascaded.items()))
        if key not in self._computed:
            style = self._computed[key] = ComputedStyle(parent, cascaded, element, pseudo, *rest)
            self._anonymous[id(style)] = AnonymousStyle(style)
        return self._computed[key]

    def anonymous(self, parent: Any) -> Any:
        return self._anonymous.get(id(parent)) or AnonymousStyle(parent)
