"""`reportgen init`: a short study file, guessed from a data file's own columns and labels."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from reportgen.check import REMEDIES, looks_unknown
from reportgen.data.files import read_table
from reportgen.data.groups import DECLINED
from reportgen.data.join import identify
from reportgen.data.labels import label_key, read_labels
from reportgen.data.measures import YES
from reportgen.data.numeric import is_numeric, number_in, to_numbers
from reportgen.data.pooling import pooling_kind, words_of
from reportgen.data.table import Column
from reportgen.data.wild import wild_values
from reportgen.document.checklist import blanks
from reportgen.errors import InputError
from reportgen.records import Floats
from reportgen.study.base import as_label
from reportgen.study.columns import Source, name_key
from reportgen.study.model import Setting

MOST_LABELS = 15
MOST_LISTED = 30
# The words in a column's name that suggest each role. An earlier role wins.
_HINTS = {
    "count": "freq frequency count people",
    "id": "id identifier",
    "group": "race ethnicity ethnic ethn gender sex female male minority group disability veteran",
    "age": "age",
    "decision": "hired hire selected admitted admit offer offered accepted promoted decision",
    "criterion": "rating ratings performance perf jperf criterion gpa fygpa fya zfya cumgpa grade sales outcome errors",
    "score": "score test exam assessment predictor total composite sat act lsat gre gmat mcat reasoning aptitude",
}
_YES = YES | {"hired", "selected", "admitted", "accepted", "promoted", "offered", "pass", "passed"}


def starter_study(
    path: Path, sheet: str | None = None, setting: Setting = "employment", folder: Path = Path(), text: bool = False
) -> str:
    """The study file's text, for saving in `folder`. With `text`, it ends with blanks for the author's own words."""
    table = read_table(path, Source(sheet=sheet))
    names = Counter(name_key(column.name) for column in table.columns)
    columns = [each for each in table.columns if each.name and names[name_key(each.name)] == 1 and each.distinct]
    roles: dict[str | None, list[Column]] = {role: [] for role in (*_HINTS, "pooled", None)}
    for column in columns:
        roles[_role(column)].append(column)
    if roles["id"] or roles["score"]:
        # Rows that have an ID or a score are single people, so a "Count" beside them is something else.
        roles[None] += roles["count"]
        roles["count"] = []
    top = [
        "# The columns below were guessed from their names. Check each, then run `reportgen check` on this file.",
        f"data = {_quoted(_relative(path, folder))}",
        *([f"sheet = {_quoted(table.sheet)}"] if table.sheet else []),
        f'setting = "{setting}"  # "employment" or "admissions"',
        '# sample = "applicants"  # or "selected", if the file holds only people who were hired or admitted',
        *_row_keys(roles),
    ]
    groups = [_group(column, sized=not roles["count"]) for column in roles["group"]]
    parts = [top, *_measures(roles), *groups, *map(_age, roles["age"])]
    if not roles["group"]:
        parts.append(["[[group]]", '# column = ""  # CHOOSE the column of race, sex or another protected attribute'])
    parts += [*map(_decision, roles["decision"]), _unused([*roles[None], *roles["score"][1:], *roles["criterion"][1:]])]
    return "\n".join("".join(f"{line}\n" for line in part) for part in parts if part) + (
        f"\n{blanks(setting)}" if text else ""
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _listed(values: Sequence[str]) -> str:
    return f"[{', '.join(map(_quoted, values))}]"


def _relative(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def _role(column: Column) -> str | None:
    if pooling_kind(column):
        return "pooled" if 1 < column.distinct <= len(column.rows) / 2 else None
    numeric, few = _numbers(column) is not None, column.distinct <= MOST_LABELS
    fits = {
        "count": numeric and len(words_of(column.name)) == 1,
        "id": column.distinct > len(column.rows) / 10,
        "group": few,
        "age": numeric and not few,
        "decision": few,
    }
    for name in (column.name, column.title or ""):
        for role, hints in _HINTS.items():
            if fits.get(role, numeric) and set(words_of(name)) & set(hints.split()):
                return role
    return None


def _numbers(column: Column) -> Floats | None:
    try:
        return to_numbers(column) if is_numeric(column) else None
    except InputError:
        # A slip in one cell does not change the column's role, and `check` will name it.
        return np.array([])


def _column(column: Column) -> str:
    return f"column = {_quoted(column.name)}" + (f"\nlabel = {_quoted(column.title)}" if column.title else "")


def _row_keys(roles: dict[str | None, list[Column]]) -> Iterator[str]:
    for column in roles["count"][:1]:
        yield f"count = {_quoted(column.name)}  # CHECK that each row stands for this many people"
    for column in roles["id"][:1]:
        yield f"id = {_quoted(column.name)}  # finds repeated people; never printed"
        if identify(column).max() + 1 < len(column.rows):
            yield '# repeats = "average"  # CHOOSE this or a filter: some people have several rows'
    if roles["pooled"]:
        yield "# These look like a job, site or rater. Pooling over one can invent a gap or hide it."
    for column in roles["pooled"]:
        key = REMEDIES[pooling_kind(column) or ""].format(_quoted(column.name)[1:-1])
        yield f"# {key}  # {column.distinct:,} values"


def _measures(roles: dict[str | None, list[Column]]) -> Iterator[list[str]]:
    """A role that no name suggests is left for the user, since a wrong guess would still give a report."""
    hints = {"score": "# cut = 70  # the passing score, if there is one", "criterion": "# higher_is_better = false"}
    for role, hint in hints.items():
        if not roles[role] or not roles["score"]:
            guess = _quoted(roles[role][0].name if roles[role] else "")
            what = "the test" if role == "score" else "the later outcome, such as a rating or GPA"
            yield [f"# [[{role}]]", f"# column = {guess}  # CHOOSE the column of {what}"]
            continue
        column = roles[role][0]
        values = _numbers(column)
        lines = [f"[[{role}]]", _column(column), hint]
        if values is not None and len(wild := wild_values(values)):
            codes = ", ".join(str(as_label(value)) for value in wild[:MOST_LABELS].tolist())
            lines.append(f"# missing = [{codes}]  # CHOOSE: far from the other values; if real, write keep for missing")
        yield lines


def _group(column: Column, sized: bool) -> list[str]:
    groups = read_labels(column, marks_are_missing=False).categories(column.name)
    sizes = dict(zip(groups.labels, np.bincount(groups.codes + 1)[1:].tolist(), strict=True))
    doubtful = list(filter(looks_unknown, sizes))
    known = sorted((label for label in sizes if not DECLINED.fullmatch(label)), key=lambda label: -sizes[label])
    lines = ["[[group]]", _column(column)]
    if all(number_in(label) is not None for label in known):
        named = ", ".join(f"{_quoted(label)} = {_quoted(label)}" for label in groups.labels)
        lines.append(f"# labels = {{ {named} }}  # name each code")
    if doubtful:
        lines.append(f"# missing = {_listed(doubtful)}  # CHOOSE this if it means that the group is unknown")
    lines.append("# CHOOSE the reference group, with which each other is compared. By default it is the largest.")
    return lines + [f"# reference = {_quoted(label)}" + f"  # {sizes[label]:,} rows" * sized for label in known]


def _age(column: Column) -> list[str]:
    return ["# [[group]]", f"# column = {_quoted(column.name)}", "# bands = [40]", '# reference = "Under 40"']


def _decision(column: Column) -> list[str]:
    labels = read_labels(column, marks_are_missing=True).categories(column.name).labels
    selected = [label for label in labels if label_key(label) in _YES]
    lines = ["[[decision]]", f"column = {_quoted(column.name)}"]
    if selected:
        return [*lines, f"selected = {_listed(selected)}  # of {_listed(labels)}"]
    return [f"# {line}" for line in (*lines, f"selected = []  # CHOOSE from {_listed(labels)}")]


def _unused(columns: Sequence[Column]) -> list[str]:
    lines = []
    for column in columns[:MOST_LISTED]:
        kind = "numbers" if is_numeric(column) and not column.value_labels else "labels"
        title = f" ({_quoted(column.title)})" if column.title else ""
        lines.append(f"#   {_quoted(column.name)}{title}: {kind}, {column.distinct:,} different")
    more = [f"#   and {len(columns) - MOST_LISTED:,} more"] * (len(columns) > MOST_LISTED)
    return ["# The file's other columns:", *lines, *more] if lines else []
