"""Turns matplotlib's SVG into PDF drawing operators.

WeasyPrint can draw any SVG, but is slow at it and must have it before the layout. This knows only the few elements
that matplotlib writes, and fills in a figure after the pages are painted.
"""

import base64
import io
import math
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import pydyf
from PIL import Image

from reportgen.document.canvas import WIDTH

HREF = "{http://www.w3.org/1999/xlink}href"
SEGMENT = re.compile(r"([MLQCz])([^MLQCz]*)")
TRANSFORM = re.compile(r"(\w+)\(([^)]*)\)")
CAPS = {"butt": 0, "round": 1, "square": 2}
JOINS = {"miter": 0, "round": 1, "bevel": 2}
OPERATORS = {(True, True): "B", (True, False): "f", (False, True): "S", (False, False): "n"}

type Style = Mapping[str, str]


class Drawing:
    """Stands for a figure wherever WeasyPrint expects an image."""

    def __init__(self, name: str, height: float) -> None:
        self.id = name
        self._size = (WIDTH * 72, height * 72)
        self.form = _form([], (0, 0, *self._size))

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        width, height = self._size
        return width * 96 / 72, height * 96 / 72, width / height

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        stream.transform(a=width / self._size[0], d=height / self._size[1])
        stream.draw_x_object(stream.add_image(self, False, 1))

    def get_x_object(self, interpolate: bool, ratio: float) -> Any:
        return self.form

    def fill(self, svg: str, pdf: Any, shapes: dict[Any, Any]) -> None:
        """`shapes` holds the letters and markers that the figures of one PDF share."""
        root = fromstring(svg)
        painter = _Painter(root, pdf, shapes)
        self.form.stream = [zlib.compress("\n".join(["1 j 4 M", *painter.paint(root, {})]).encode(), 4)]
        resources = {"XObject": painter.objects, "ExtGState": painter.states}
        self.form.extra.update(Resources=pydyf.Dictionary(resources), Filter="/FlateDecode")


def _form(operators: list[str], box: tuple[float, ...]) -> Any:
    extra = {"Type": "/XObject", "Subtype": "/Form", "BBox": pydyf.Array(box), "Resources": pydyf.Dictionary()}
    return pydyf.Stream(operators, extra)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _style(element: Element) -> dict[str, str]:
    declarations = (declaration.partition(":") for declaration in element.get("style", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in declarations if value}


def _rgb(colour: str) -> str:
    return " ".join(f"{part / 255:.3f}" for part in bytes.fromhex(colour[1:]))


def _matrices(element: Element) -> Iterator[str]:
    for name, arguments in TRANSFORM.findall(element.get("transform", "")):
        values = [float(value) for value in arguments.split()]
        match name, values:
            case "translate", [x, *y]:
                values = [1, 0, 0, 1, x, *(y or [0])]
            case "scale", [x, *y]:
                values = [x, 0, 0, *(y or [x]), 0, 0]
            case "rotate", [degrees]:
                cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
                values = [cos, sin, -sin, cos, 0, 0]
        yield "{:f} {:f} {:f} {:f} {:.3f} {:.3f} cm".format(*values)


def _outline(element: Element) -> str:
    if _tag(element) == "rect":
        return "{} {} {} {} re".format(*(f"{float(element.attrib[name]):f}" for name in ("x", "y", "width", "height")))
    operators, previous = [], ""
    for command, points in SEGMENT.findall(element.get("d", "")):
        if command == "Q":
            # PDF has only cubic curves.
            x0, y0, x1, y1, x2, y2 = map(float, previous.split()[-2:] + points.split())
            controls = ((x0 + 2 * x1) / 3, (y0 + 2 * y1) / 3, (x2 + 2 * x1) / 3, (y2 + 2 * y1) / 3, x2, y2)
            operators.append("{:.2f} {:.2f} {:.2f} {:.2f} {:.2f} {:.2f} c".format(*controls))
        else:
            operators.append("h" if command == "z" else f"{points} {command.lower()}")
        previous = points
    return " ".join(operators)


class _Painter:
    def __init__(self, root: Element, pdf: Any, shapes: dict[Any, Any]) -> None:
        self._named = {element.get("id"): element for element in root.iter()}
        self._size = [float(end) for end in root.attrib["viewBox"].split()[2:]]
        self._pdf = pdf
        self._shapes = shapes
        self.objects = pydyf.Dictionary()
        self.states = pydyf.Dictionary()

    def paint(self, element: Element, inherited: Style) -> Iterator[str]:
        tag = _tag(element)
        if tag == "defs":
            return
        style = {**inherited, **_style(element)}
        yield "q"
        yield from _matrices(element)
        if clip := element.get("clip-path"):
            yield f"{_outline(self._target(clip)[0])} W n"
        if tag in ("svg", "g", "a"):
            for child in element:
                yield from self.paint(child, style)
        elif tag == "path":
            yield from self._path(_outline(element), style)
        elif tag == "use":
            yield from self._use(element, style)
        elif tag == "image":
            yield from self._image(element, style)
        else:
            raise NotImplementedError(f"A figure holds an SVG <{tag}>, which the PDF cannot show.")
        yield "Q"

    def _target(self, address: str) -> Element:
        return self._named[address.partition("#")[2].removesuffix(")")]

    def _ink(self, style: Style) -> tuple[str, str]:
        """The operators that set up this style, and the one that paints a path in it."""
        fill, stroke = style.get("fill", "#000000"), style.get("stroke", "none")
        strokes = stroke != "none" and float(style.get("stroke-width", 1)) > 0
        setup = [f"{_rgb(fill)} rg"] if fill != "none" else []
        if strokes:
            dashes = style.get("stroke-dasharray", "").replace(",", " ")
            cap, join = CAPS[style.get("stroke-linecap", "butt")], JOINS[style.get("stroke-linejoin", "round")]
            setup.append(f"{_rgb(stroke)} RG {style.get('stroke-width', 1)} w {cap} J {join} j")
            setup.append(f"[{dashes}] {style.get('stroke-dashoffset', 0)} d")
        alphas = [
            float(style.get("opacity", 1)) * float(style.get(f"{part}-opacity", 1)) for part in ("fill", "stroke")
        ]
        if alphas != [1, 1]:
            name = "a{:.3f}-{:.3f}".format(*alphas)
            self.states[name] = pydyf.Dictionary({"ca": alphas[0], "CA": alphas[1]})
            setup.append(f"/{name} gs")
        return " ".join(setup), OPERATORS[fill != "none", strokes]

    def _path(self, outline: str, style: Style) -> Iterator[str]:
        if not outline:
            return
        if style.get("fill", "").startswith("url"):
            yield from self._hatch(outline, self._target(style["fill"]), style)
            style = {**style, "fill": "none"}
        setup, operator = self._ink(style)
        yield f"{setup} {outline} {operator}"

    def _hatch(self, outline: str, pattern: Element, style: Style) -> Iterator[str]:
        ground, lines = pattern
        opacity = {"opacity": style.get("opacity", "1")}
        yield "q"
        yield from self._path(outline, {**opacity, **ground.attrib})
        setup, operator = self._ink({**opacity, **_style(lines)})
        side = int(pattern.attrib["width"])
        tile = self._shape(lines, operator, (0, 0, side, side))
        yield f"Q q {outline} W n {setup}"
        for x in range(0, math.ceil(self._size[0]), side):
            yield from (f"q 1 0 0 1 {x} {y} cm /{tile} Do Q" for y in range(0, math.ceil(self._size[1]), side))
        yield "Q"

    def _use(self, element: Element, style: Style) -> Iterator[str]:
        shape = self._target(element.attrib[HREF])
        if shape.get("d"):
            setup, operator = self._ink({**style, **_style(shape)})
            if "x" in element.attrib:
                yield f"1 0 0 1 {element.get('x')} {element.get('y')} cm"
            yield f"{setup} /{self._shape(shape, operator, (-1000, -1000, 1000, 1000))} Do"

    def _shape(self, path: Element, operator: str, box: tuple[float, ...]) -> str:
        key = (path.get("d"), operator)
        if key not in self._shapes:
            self._shapes[key] = _form([*_matrices(path), _outline(path), operator], box)
            self._pdf.add_object(self._shapes[key])
        return self._name(self._shapes[key])

    def _name(self, stream: Any) -> str:
        self.objects[name := f"x{stream.number}"] = stream.reference
        return name

    def _image(self, element: Element, style: Style) -> Iterator[str]:
        image = Image.open(io.BytesIO(base64.b64decode(element.attrib[HREF].partition(",")[2]))).convert("RGBA")
        mask = self._pixels(image.getchannel("A"), ColorSpace="/DeviceGray")
        colours = self._pixels(image.convert("RGB"), ColorSpace="/DeviceRGB", SMask=mask.reference)
        x, y, width, height = (float(element.get(name, 0)) for name in ("x", "y", "width", "height"))
        yield f"{self._ink(style)[0]} {width:f} 0 0 {-height:f} {x:f} {y + height:f} cm /{self._name(colours)} Do"

    def _pixels(self, image: Image.Image, **extra: Any) -> Any:
        size = {"Width": image.width, "Height": image.height, "BitsPerComponent": 8}
        extra |= {"Type": "/XObject", "Subtype": "/Image", "Filter": "/FlateDecode", **size}
        stream = pydyf.Stream([zlib.compress(image.tobytes(), 3)], extra)
        self._pdf.add_object(stream)
        return stream
