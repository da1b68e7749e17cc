from importlib.resources import files

import pytest
from fontTools.ttLib import TTFont
from PIL import Image
from pydantic import ValidationError

from reportgen.errors import InputError
from reportgen.study.look import Look
from reportgen.writers.branding import load

FONTS = files("reportgen.styles") / "fonts"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">{}</svg>'


def loaded(folder, key, name, content):
    (folder / name).write_text(content, encoding="utf-8")
    return load(Look(**{key: folder / name}))


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ({"accent": "navy; } body { display: none"}, "hexadecimal"),
        ({"accent": "#ffee00"}, "too pale"),
        ({"paper": "legal"}, "'letter' or 'a4'"),
        ({"legend": "x" * 201}, "at most 200"),
        ({"case_caption": "x\n" * 13}, "12 lines"),
        ({"bates_prefix": "A", "bates_start": 0}, "greater than or equal to 1"),
        ({"bates_start": 40}, "need bates_prefix"),
    ],
)
def test_a_bad_setting_is_refused(look, message):
    with pytest.raises(ValidationError, match=message):
        Look(**look)


def test_usual_spellings_are_accepted():
    look = Look(paper="A4", accent="#A03", bates_prefix="", bates_start=7)
    assert (look.paper, look.accent) == ("a4", "#aa0033")


@pytest.mark.parametrize(
    "css",
    [
        '@import "other.css";',
        r'@\69mport "other.css";',
        "p { background: url(picture.png) }",
        r'p { background: \75RL( "picture.png" ) }',
        '@media print { p { background: image-set("picture.png" 1x) } }',
        "@font-face { font-family: x; src: url(font.ttf) }",
    ],
)
def test_css_may_not_name_a_file(tmp_path, css):
    with pytest.raises(InputError, match=r"look\.css: .* loads no other file"):
        loaded(tmp_path, "css", "extra.css", css)


def test_css_may_embed_data_but_cannot_close_its_element(tmp_path):
    css = loaded(tmp_path, "css", "extra.css", 'p { background: url("data:,") } /* </style><script> */').css
    assert "data:," in css
    assert "</" not in css


@pytest.mark.parametrize(
    "content",
    [
        '<image href="picture.png"/>',
        '<use xlink:href="other.svg#a"/>',
        '<rect fill="url(other.svg#a)"/>',
        '<style>@import "other.css";</style>',
    ],
)
def test_a_logo_may_not_name_a_file(tmp_path, content):
    with pytest.raises(InputError, match=r"look\.logo: .* loads no other file"):
        loaded(tmp_path, "logo", "logo.svg", SVG.format(content))


@pytest.mark.parametrize(("key", "name"), [("logo", "a.png"), ("logo", "a.svg"), ("font", "a.ttf")])
def test_a_damaged_or_missing_file_is_named(tmp_path, key, name):
    with pytest.raises(InputError, match=f"{name} does not exist"):
        load(Look(**{key: tmp_path / name}))
    with pytest.raises(InputError, match=f"{name} is not a readable"):
        loaded(tmp_path, key, name, "words")


def test_a_logo_loses_its_metadata(tmp_path):
    Image.new("CMYK", (40, 20)).save(tmp_path / "logo.jpg", comment="private")
    logo = load(Look(logo=tmp_path / "logo.jpg")).logo
    assert logo.data.startswith(b"\x89PNG")
    assert b"private" not in logo.data


def test_fonts_are_told_apart_and_need_a_regular_face():
    paths = [FONTS / f"SourceSans3-{face}.ttf" for face in ("It", "Semibold", "Regular")]
    assert [(face.bold, face.italic) for face in load(Look(font=paths)).faces] == [(0, 1), (1, 0), (0, 0)]
    with pytest.raises(InputError, match="regular face"):
        load(Look(font=paths[0]))


def test_a_font_that_forbids_embedding_is_refused(tmp_path):
    font = TTFont(FONTS / "ReportSans3-Regular.woff2")
    font["OS/2"].fsType = 2
    font.save(tmp_path / "own.woff2")
    with pytest.raises(InputError, match="forbids embedding"):
        load(Look(font=tmp_path / "own.woff2"))
