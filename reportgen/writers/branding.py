"""Reads and checks the user's logo, style sheet and fonts. None of them may point to another file or address."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.errors import InputError

if TYPE_CHECKING:
    from reportgen.study.look import Look

ACCENT = "#1f3a5f"
LARGEST_FILE = 20_000_000
LOGO_PIXELS = (1600, 600)
EMBEDDED = re.compile(r"\s*(data:|#)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Logo:
    data: bytes
    media_type: str


@dataclass(frozen=True, slots=True)
class Face:
    data: bytes
    bold: bool
    italic: bool


@dataclass(frozen=True, slots=True)
class Branding:
    accent: str
    logo: Logo | None
    css: str
    faces: tuple[Face, ...]


def load(look: Look) -> Branding:
    faces = tuple(_read("font", path, _face) for path in look.font)
    if faces and all(face.bold or face.italic for face in faces):
        raise InputError("look.font: add the regular face, neither bold nor italic, to the list.")
    logo = _read("logo", look.logo, _svg if look.logo.suffix.lower() == ".svg" else _bitmap) if look.logo else None
    return Branding(look.accent or ACCENT, logo, _read("css", look.css, _css) if look.css else "", faces)


def _read[T](key: str, path: Path, parse: Callable[[bytes], T]) -> T:
    try:
        if not path.is_file():
            raise ValueError("does not exist, or is not a file")
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"is larger than {LARGEST_FILE // 10**6} MB")
        return parse(path.read_bytes())
    except OSError as error:
        raise InputError(f"look.{key}: {path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"look.{key}: {path} {error}.") from error


def _bitmap(data: bytes) -> Logo:
    from PIL import Image, ImageOps

    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"]))
        image.thumbnail(LOGO_PIXELS)
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError("is not a readable PNG, JPEG, GIF, WebP or SVG picture") from error
    # PDF/A allows no CMYK beside an RGB profile, and a new file carries none of the old one's metadata.
    output = io.BytesIO()
    image.convert("RGBA").save(output, "PNG", icc_profile=None)
    return Logo(output.getvalue(), "image/png")


def _svg(data: bytes) -> Logo:
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise ValueError(f"is not a readable SVG picture: {error}") from error
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise ValueError('is not an SVG picture: it needs <svg xmlns="http://www.w3.org/2000/svg">')
    for element in root.iter():
        if element.tag.endswith("}style"):
            _refuse(_addresses(_tokens(element.text or "")))
        for name, value in element.items():
            if not name.endswith("href"):
                _refuse(_addresses(_tokens(value)) if "(" in value else ())
            elif not element.tag.endswith("}a"):
                _refuse([value])
    return Logo(data, "image/svg+xml")


def _css(data: bytes) -> str:
    try:
        css = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError("is not UTF-8 text") from error
    _refuse(_addresses(_tokens(css)))
    # The escape means the same to CSS, and cannot close the <style> element.
    return css.replace("</", r"<\/")


def _tokens(css: str) -> Any:
    import tinycss2

    return tinycss2.parse_component_value_list(css)


def _addresses(tokens: Iterable[Any], strings_load: bool = False) -> Iterator[str]:
    for token in tokens:
        if token.type == "url" or (token.type == "string" and strings_load):
            yield token.value
        elif token.type == "at-keyword" and token.lower_value == "import":
            yield "@import"
        elif token.type == "function":
            yield from _addresses(token.arguments, token.lower_name.endswith(("url", "src", "image-set", "image")))
        elif token.type.endswith("block"):
            yield from _addresses(token.content)


def _refuse(addresses: Iterable[str]) -> None:
    for address in addresses:
        if not EMBEDDED.match(address):
            raise ValueError(f'uses "{address}", but a report loads no other file or address; embed it as a data: URL')


def _face(data: bytes) -> Face:
    from fontTools.ttLib import TTFont

    try:
        metrics = TTFont(io.BytesIO(data), fontNumber=0)["OS/2"]
    except Exception as error:  # fontTools has no one error for a damaged file.
        raise ValueError("is not a readable TTF, OTF, WOFF or WOFF2 font") from error
    if metrics.fsType & 0xF == 2:
        raise ValueError("has a licence that forbids embedding it in a document; choose another font")
    return Face(data, bold=metrics.usWeightClass >= 600, italic=bool(metrics.fsSelection & 1))
