"""Arguments, messages and exit status."""

import sys
from pathlib import Path

import typer

from reportgen.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _top() -> None:
    """Test-bias reports."""


@app.command()
def run(
    file: Path,
    score: str | None = None,
    criterion: str | None = None,
    group: str | None = None,
    cut: float | None = None,
    setting: str = "employment",
    kind: str | None = None,
    out: Path = Path("report"),
    format: str = "pdf,html",
) -> None:
    from reportgen import pipeline
    from reportgen.study.load import build_study, load_study

    if file.suffix == ".toml":
        study = load_study(file)
    else:
        study = build_study(
            {
                "data": file,
                "setting": setting,
                "score": [{"column": score, "cut": cut}],
                "criterion": [{"column": criterion}] if criterion else [],
                "group": [{"column": group}],
            }
        )
    if kind:
        study = study.model_copy(update={"kind": kind})
    print(pipeline.run(study, out=out, formats=format.split(",")))


def main() -> None:
    try:
        app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
