"""Arguments, messages and exit status. Each command loads what it needs, so that help and mistakes answer at once."""

import gc
import os
import sys
from contextlib import nullcontext
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from reportgen import __version__, terminal
from reportgen.errors import InputError
from reportgen.formats import DEFAULT_FORMATS, FORMATS, chosen_formats

if TYPE_CHECKING:
    from reportgen.study.model import Study

MOST_DIFFERENCES = 40

Kind = Annotated[
    Literal["appendix", "compliance", "consultant"] | None, Option(help="Whom the report is for. [default: appendix]")
]
Setting = Annotated[Literal["employment", "admissions"] | None, Option(help="Sets the wording. [default: employment]")]
Out = Annotated[Path, Option(metavar="DIR", help="The folder to write into.")]
Formats = Annotated[str, Option("--format", metavar="LIST", help=f"Any of {','.join(FORMATS)}.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The workbook's sheet.")]

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"reportgen {__version__}")
        raise typer.Exit


@app.callback()
def _reportgen(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn test scores, later outcomes and group membership into a finished test-bias report."""


@app.command()
def run(
    file: Annotated[Path, Argument(metavar="FILE", help="A data file, or a study file that ends in .toml.")],
    score: Annotated[list[str] | None, Option(metavar="COL", help="The test's column. May be repeated.")] = None,
    criterion: Annotated[
        list[str] | None, Option(metavar="COL", help="The later outcome's column. May be repeated.")
    ] = None,
    group: Annotated[list[str] | None, Option(metavar="COL", help="The group column. May be repeated.")] = None,
    reference: Annotated[
        str | None, Option(metavar="LABEL", help="The group to compare with. [default: the largest]")
    ] = None,
    cut: Annotated[float | None, Option(metavar="X", help="The passing score.")] = None,
    range_: Annotated[
        tuple[float, float] | None, Option("--range", metavar="LOW HIGH", help="The scores where decisions are made.")
    ] = None,
    threshold: Annotated[
        float | None, Option(metavar="X", help="The smallest gap that matters. [default: 0.2 SD]")
    ] = None,
    by: Annotated[str | None, Option(metavar="COL", help="Analyse each value of this column on its own too.")] = None,
    sheet: Sheet = None,
    setting: Setting = None,
    title: Annotated[str | None, Option(help="The report's title.")] = None,
    author: Annotated[str | None, Option(help="The report's author.")] = None,
    kind: Kind = None,
    out: Out = Path("report"),
    formats: Formats = DEFAULT_FORMATS,
    split: Annotated[bool, Option("--split", help="Also write a report for each value of `by`.")] = False,
    replication: Annotated[
        bool, Option("--replication", help="Also write a data extract, with R and SPSS scripts.")
    ] = False,
) -> None:
    """Analyse a data file or a study, write the report, and print its findings."""
    framing = _given(setting=setting, title=title, author=author, kind=kind)
    columns = _given(score=score, criterion=criterion, group=group, by=by, sheet=sheet)
    details = _given(reference=reference, cut=cut, range=range_, threshold=threshold)
    if not file.exists():
        raise InputError(f"There is no file {file}.")
    if file.suffix.lower() == ".toml":
        if flags := [*columns, *details]:
            raise InputError(f"--{flags[0]} goes with a data file. With a study file, set it in {file}.")
        _report(file, framing, out, formats, split=split, replication=replication)
    else:
        _report(_from_flags(file, columns, details), framing, out, formats, split=split, replication=replication)


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _from_flags(data: Path, columns: dict[str, Any], details: dict[str, Any]) -> dict[str, Any]:
    """The same study as a file would hold."""
    if "score" not in columns or "group" not in columns or not ("criterion" in columns or "cut" in details):
        raise InputError(
            "With a data file, give --score, --criterion and --group (or, for pass rates alone, --cut in place of "
            f"--criterion). Or start a study file with: reportgen init {data}"
        )
    study = {"data": data} | columns
    for table, keys in {"score": ("cut", "range"), "criterion": ("threshold",), "group": ("reference",)}.items():
        own = {key: details[key] for key in keys if key in details}
        if own and len(columns.get(table, ())) != 1:
            raise InputError(f"--{next(iter(own))} needs exactly one --{table}. For several, use a study file.")
        study[table] = [{"column": column} | own for column in columns.get(table, ())]
    return study


def _report(
    source: Path | dict[str, Any], framing: dict[str, Any], out: Path, formats: str, *, split: bool, replication: bool
) -> None:
    from reportgen.writers import pdf

    wanted = chosen_formats(formats)
    # The press starts first, so that it loads its libraries while this process loads the others.
    with pdf.Press() if "pdf" in wanted else nullcontext() as press, terminal.progress_bar():
        study = _study(source).model_copy(update=framing)
        from reportgen.pipeline import Order, produce

        file = source if isinstance(source, Path) else None
        report = produce(study, file, None, Order(out, wanted, press, replication, split))
    terminal.show(report, out)


def _study(source: Path | dict[str, Any]) -> Study:
    from reportgen.study.load import build_study, load_study

    return load_study(source) if isinstance(source, Path) else build_study(source, "the arguments")


@app.command()
def demo(out: Out = Path("report"), formats: Formats = DEFAULT_FORMATS, kind: Kind = None) -> None:
    """Write a full report from made-up data."""
    study = Path(str(files("reportgen.examples") / "hiring.toml"))
    _report(study, _given(kind=kind), out, formats, split=False, replication=False)


@app.command()
def init(
    data: Annotated[Path, Argument(metavar="DATA", help="The data file.")],
    out: Annotated[Path, Option(metavar="FILE", help="The study file to write.")] = Path("study.toml"),
    sheet: Sheet = None,
    setting: Setting = None,
    text: Annotated[bool, Option("--text", help="Add blanks for the text of a compliance report.")] = False,
) -> None:
    """Write a commented study file from the data's own columns."""
    if out.exists() and out.stat().st_size:
        raise InputError(f"{out} exists already. Name another file with --out.")
    from reportgen.starter import starter_study

    study = starter_study(data, sheet, setting or "employment", out.parent, text)
    try:
        out.write_text(study, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    print(
        f"Wrote {out}. Read its comments and choose the reference groups, then: reportgen check {out}", file=sys.stderr
    )


@app.command()
def check(file: Annotated[Path, Argument(metavar="STUDY", help="The study file.")]) -> None:
    """Show how the data will be read, and what is missing. Writes nothing."""
    if file.suffix.lower() != ".toml":
        raise InputError(f"{file} is not a study file (.toml). Start one with: reportgen init {file}")
    study = _study(file)
    from reportgen.check import describe
    from reportgen.document.checklist import gaps
    from reportgen.document.custom import templates_for
    from reportgen.writers import branding

    templates_for(study)
    branding.load(study.look)
    print(describe(study))
    if (missing := gaps(study)) and (study.kind == "compliance" or study.text.model_fields_set):
        print("\nMissing from a compliance report", *missing, sep="\n  ")
    elif missing:
        print(f'\nA compliance report would lack {len(missing)} items. To list them, set kind = "compliance".')


@app.command()
def verify(
    folder: Annotated[Path, Argument(metavar="DIR", help="A finished report's folder.")],
    inputs: Annotated[
        Path | None, Option(metavar="DIR", help="Where the data and study files are, if they have moved.")
    ] = None,
) -> None:
    """Recompute a finished report, check its files, and say what differs."""
    from reportgen import verification

    if not (faults := verification.verify(folder, inputs=inputs)):
        print(f"Verified: the files in {folder} and their inputs are unchanged, and the results recompute.")
        return
    more = [f"… and {len(faults) - MOST_DIFFERENCES:,} more differences."] * (len(faults) > MOST_DIFFERENCES)
    print("Not verified.", *faults[:MOST_DIFFERENCES], *more, sep="\n  ")
    raise typer.Exit(1)


@app.command()
def power(
    share: Annotated[
        list[float], Option(metavar="X", help="A focal group's share of the sample, as 0.2. May be repeated.")
    ],
    validity: Annotated[float, Option(metavar="R", help="The expected correlation of score and criterion.")] = 0.3,
    score_difference: Annotated[
        float, Option(metavar="D", help="How far the groups' mean scores differ, in SDs.")
    ] = 0.5,
    gap: Annotated[float, Option(metavar="D", help="The gap worth finding, in criterion SDs.")] = 0.3,
    threshold: Annotated[float, Option(metavar="D", help="The smallest gap that matters, in criterion SDs.")] = 0.2,
    alpha: Annotated[float, Option(metavar="X", help="The significance level.")] = 0.05,
    chance: Annotated[float, Option("--power", metavar="X", help="The wanted chance of success.")] = 0.8,
    n: Annotated[int | None, Option("--n", metavar="N", help="Also give the chances with this many people.")] = None,
) -> None:
    """Plan a study's sample size."""
    from reportgen import planning

    print(planning.describe(planning.plan(share, validity, score_difference, gap, threshold, alpha, chance, n)))


def main() -> None:
    # The matrices are narrow, so threads only compete with the process that makes the PDF.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading the libraries makes objects that all live to the end; searching them for garbage is wasted time.
    gc.set_threshold(1_000_000)
    terminal.tolerate_any_character()
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()
