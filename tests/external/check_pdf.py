"""Checks the PDF of each kind against PDF/A-3a and PDF/UA-1 with veraPDF.

    python tests/external/check_pdf.py [VERAPDF]

It makes every example, and one again in each kind with a logo, a font, litigation marks and a character that
no font has. pytest does not collect it.
"""

import contextlib
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from PIL import Image

import reportgen

ROOT = Path(__file__).resolve().parents[2]
SVG_LOGO = """\
<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40">
<linearGradient id="a"><stop stop-color="navy"/><stop offset="1" stop-color="teal" stop-opacity="0.5"/></linearGradient>
<rect width="120" height="40" fill="url(#a)" opacity="0.8"/><text x="10" y="25" fill="white">Example</text></svg>"""
MARKS = {"case_caption": "A v. B\nNo. 1", "legend": "Confidential", "draft": True, "bates_prefix": "EX-"}


def studies(folder):
    examples = sorted((ROOT / "examples").glob("*.toml"))
    tables = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in examples}
    yield from tables.items()
    (folder / "logo.svg").write_text(SVG_LOGO)
    Image.new("CMYK", (120, 40), (200, 100, 0, 0)).save(folder / "logo.jpg")
    for kind, look in {
        "appendix": {"font": ROOT / "styles/fonts/SourceSans3-Regular.ttf", "paper": "a4"},
        "compliance": {"logo": folder / "logo.jpg"},
        "consultant": {"logo": folder / "logo.svg", "accent": "#7a1f2b"},
    }.items():
        changes = {"kind": kind, "look": look | MARKS, "client": "漢字 \U0010fffd"}
        yield f"marked-{kind}", tables["consultant"] | changes


def main(verapdf="verapdf"):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(ROOT / "examples"):
        folder = Path(scratch)
        for name, table in studies(folder):
            reportgen.run(table, out=folder / name, formats=["pdf"])
        files = sorted(folder.glob("*/report.pdf"))
        runs = [subprocess.run([verapdf, "-f", flavour, "--format", "text", "-v", *files]) for flavour in ("3a", "ua1")]
    return any(run.returncode for run in runs)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
