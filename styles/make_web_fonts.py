"""Makes the small fonts that travel in every HTML report: `python styles/make_web_fonts.py`.

Rarer letters are left to the reader's own fonts. The Open Font License reserves the name "Source" for the unchanged
fonts, so these take another.
"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

LETTERS = "20-7E,A0-FF,100-101,112-113,12A-12B,14C-14D,16A-16B,2BB,394,3B1-3B2,3C1,3C3,3C7"
SIGNS = "2009,2010-2015,2018-2022,2026,202F,2032,20AC,2122,2192,2212,221A,221E,2248,2260,2264-2265"


def trim(source: Path) -> None:
    font = TTFont(source, recalcTimestamp=False)
    options = subset.Options(layout_features=["kern"], hinting=False, name_IDs=[0, 2, 5, 13])
    options.drop_tables += ["BASE", "STAT"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(f"{LETTERS},{SIGNS}"))
    subsetter.subset(font)
    name = source.stem.replace("Source", "Report")
    for record in (1, 3, 4, 6):
        font["name"].setName(name, record, 3, 1, 0x409)
    font.flavor = "woff2"
    font.save(source.with_name(f"{name}.woff2"))


if __name__ == "__main__":
    for path in (Path(__file__).parent / "fonts").glob("Source*.ttf"):
        trim(path)
