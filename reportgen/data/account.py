"""What became of a file's rows on the way to a Dataset. It holds counts and labels, never a person's row."""

from dataclasses import dataclass, field

from reportgen.records import UNPUBLISHED


@dataclass(frozen=True, slots=True)
class Filtered:
    """One condition of a filter. A row counts under the first that it fails.

    If the column tells people apart, as an ID does, the values are `withheld` and each is given as empty text.
    """

    column: str
    only: tuple[str, ...]
    exclude: tuple[str, ...]
    min: float | str | None
    max: float | str | None
    withheld: bool
    removed: int


@dataclass(frozen=True, slots=True)
class FileRows:
    """How the file was saved is left out of the results, which are the same for every format."""

    name: str = field(metadata=UNPUBLISHED)
    sheet: str | None = field(metadata=UNPUBLISHED)
    header_row: int = field(metadata=UNPUBLISHED)
    empty_rows: int = field(metadata=UNPUBLISHED)
    note_rows: tuple[int, ...] = field(metadata=UNPUBLISHED)
    rows: int
    filters: tuple[Filtered, ...]


@dataclass(frozen=True, slots=True)
class Joined:
    """Each row of a joined file is filtered out, matched, without an ID, or unmatched."""

    file: FileRows
    matched: int
    no_id: int
    unmatched: int
    people_without: int


@dataclass(frozen=True, slots=True)
class Merged:
    """Several spellings or codes that count as one group."""

    label: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Intake:
    """One group's rows in the file. With `count`, these are the people that the rows stand for."""

    label: str | None  # None for unknown group
    in_file: int
    filtered_out: int
    repeats: int
    people: int


@dataclass(frozen=True, slots=True)
class GroupColumn:
    name: str
    reference: str
    reference_by_size: bool
    groups: tuple[Intake, ...]
    respelled: tuple[Merged, ...]
    combined: tuple[Merged, ...]
    unknown_values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Outcome:
    """Which labels of a decision or a pass/fail criterion count as yes, and which as no."""

    column: str
    role: str
    yes: tuple[str, ...]
    no: tuple[str, ...]
    blank_is_no: bool


@dataclass(frozen=True, slots=True)
class Declared:
    """How many cells of a numeric column held one of the study's `missing` numbers, and which values it kept."""

    column: str
    missing: tuple[float, ...]
    cells: int
    kept: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Ignored:
    """A column that the study does not use, and whose name suggests a job, a site or a rater."""

    column: str
    kind: str
    values: int


@dataclass(frozen=True, slots=True)
class Account:
    file: FileRows
    people: int
    repeated_people: int
    joins: tuple[Joined, ...]
    group_columns: tuple[GroupColumn, ...]
    outcomes: tuple[Outcome, ...]
    declared: tuple[Declared, ...]
    ignored: tuple[Ignored, ...]
    titles: dict[str, str] = field(metadata=UNPUBLISHED)  # the file's variable labels, by column
