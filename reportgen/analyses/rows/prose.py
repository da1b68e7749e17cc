"""The sentences on how the data were read. The report and `reportgen check` share them."""

from collections.abc import Iterable, Iterator, Sequence

from reportgen.analyses.rows.compute import AnalysisRows
from reportgen.data.account import Account, FileRows, Filtered, GroupColumn, Joined
from reportgen.data.sample import SMALLEST_GROUP
from reportgen.document.blocks import Text
from reportgen.document.numbers import count, exact
from reportgen.document.wording import Value, Wording
from reportgen.study.model import Study

LISTED = 8


def counted(say: Wording, noun: str, number: int) -> Text:
    return say(f"rows.count.{noun}.{'one' if number == 1 else 'many'}", n=count(number))


def listed(say: Wording, values: Sequence[Value], conjunction: str = "and") -> Text:
    """A list that stops at a readable length. The results file has it whole."""
    if len(values) > LISTED:
        values = [*values[: LISTED - 1], say("rows.others", n=count(len(values) - LISTED + 1))]
    return say.listing(values, conjunction)


def quoted(say: Wording, values: Iterable[str], conjunction: str = "and") -> Text:
    return listed(say, [say("rows.quoted", value=value) for value in values], conjunction)


def origins(account: Account, study: Study, say: Wording) -> Iterator[Text]:
    """From the files' rows to the study's people."""
    yield say("rows.file.holds", file=_name(account.file, say), rows=counted(say, "rows", account.file.rows))
    yield from _skipped(account.file, say)
    if study.count:
        people = sum(group.in_file for group in account.group_columns[0].groups)
        yield say("rows.file.counts", column=study.count, total=counted(say, "people", people))
    yield from (_filtered(step, "people" if study.count else "rows", say) for step in account.file.filters)
    if account.repeated_people:
        yield say("rows.file.averaged", repeated=counted(say, "people", account.repeated_people))
    elif study.id:
        yield say("rows.file.no_repeats", column=study.id)
    if account.file.filters or account.repeated_people:
        yield say("rows.file.leaves", total=counted(say, "people", account.people))
    for join in account.joins:
        yield from _joined(join, study, say)


def _name(file: FileRows, say: Wording) -> Text:
    form = "sheet" if file.sheet else "file" if file.name else "frame"
    return say(f"rows.name.{form}", file=file.name, sheet=file.sheet or "")


def _skipped(file: FileRows, say: Wording) -> Iterator[Text]:
    if file.empty_rows:
        yield say("rows.file.empty", rows=counted(say, "empty", file.empty_rows))
    if rows := file.note_rows:
        yield say(f"rows.file.notes.{'many' if rows[1:] else 'one'}", rows=listed(say, list(map(str, rows))))


def _filtered(step: Filtered, unit: str, say: Wording) -> Text:
    ends = {
        name: end if isinstance(end, str) else exact(end)
        for name, end in (("min", step.min), ("max", step.max))
        if end is not None
    }
    dated = "dates" if isinstance(step.min or step.max, str) else "numbers"
    tests = [say(f"rows.filter.{dated}.{'_'.join(ends)}", **ends)] if ends else []
    for name, values in (("only", step.only), ("exclude", step.exclude)):
        if values:
            shown = counted(say, "withheld", len(values)) if step.withheld else quoted(say, values, "or")
            tests.append(say(f"rows.filter.{name}", values=shown))
    return say(
        "rows.filter.step", column=step.column, test=say.listing(tests), removed=counted(say, unit, step.removed)
    )


def _joined(join: Joined, study: Study, say: Wording) -> Iterator[Text]:
    rows = counted(say, "rows", join.file.rows)
    yield say("rows.join.file", file=_name(join.file, say), rows=rows, column=study.id or "")
    yield from _skipped(join.file, say)
    yield from (_filtered(step, "rows", say) for step in join.file.filters)
    fates = [
        say(f"rows.join.{fate}", rows=counted(say, "rows", number))
        for fate in ("matched", "unmatched", "no_id")
        if (number := getattr(join, fate))
    ]
    yield say("rows.join.fates", fates=say.listing(fates))
    if join.people_without:
        yield say("rows.join.without", lacking=counted(say, "people", join.people_without))


def sample_kind(applicants: bool, study: Study, say: Wording) -> Text:
    """Nothing, for a study of items alone, where it makes no difference."""
    if not (study.score or study.decision):
        return ()
    reason = "declared" if study.sample else "inferred" if study.criterion else "no_criterion"
    return say(f"rows.sample.{'applicants' if applicants else 'selected'}.{reason}")


def group_notes(column: GroupColumn, say: Wording) -> Iterator[Text]:
    chosen = "by_size" if column.reference_by_size else "declared"
    yield say(f"rows.groups.reference.{chosen}", column=column.name, reference=column.reference)
    for kind, merges in (("respelled", column.respelled), ("combined", column.combined)):
        each = [say("rows.groups.merge", values=quoted(say, merge.values), label=merge.label) for merge in merges]
        if each:
            yield say(f"rows.groups.{kind}", merges=listed(say, each))
    if column.unknown_values:
        yield say("rows.groups.unknown", values=quoted(say, column.unknown_values, "or"))


def value_notes(account: Account, say: Wording) -> Iterator[Text]:
    for outcome in account.outcomes:
        no = [say("rows.quoted", value=value) for value in outcome.no] + [say("rows.blank")] * outcome.blank_is_no
        form = "all" if not no else "none" if not outcome.yes else "both"
        sides = {
            "yes": quoted(say, outcome.yes, "or") if outcome.yes else (),
            "no": listed(say, no, "or") if no else (),
        }
        yield say(f"rows.outcome.{outcome.role}.{form}", column=outcome.column, **sides)
    missing = [
        say(
            "rows.values.in",
            values=_numbers(say, each.missing),
            column=each.column,
            cells=counted(say, "cells", each.cells),
        )
        for each in account.declared
        if each.cells
    ]
    if missing:
        yield say("rows.values.missing", columns=listed(say, missing))
    for each in account.declared:
        if each.kept:
            yield say("rows.values.kept", values=_numbers(say, each.kept), column=each.column)


def _numbers(say: Wording, values: Sequence[float]) -> Text:
    return listed(say, list(map(exact, values)))


def left_out(analyses: Sequence[AnalysisRows], study: Study, say: Wording) -> Iterator[Text]:
    """One sentence for each reason, for the pooled analyses and then for the subsets."""
    places: dict[tuple[bool, str], dict[Text, None]] = {}
    for analysis in analyses:
        for group in analysis.groups:
            if group.left_out:
                within = analysis.subset is not None
                form = "within" if within else "among" if len(study.group) > 1 else "alone"
                name = say(
                    f"rows.left_out.{form}",
                    label=group.label or "",
                    column=analysis.group,
                    subset=analysis.subset or "",
                )
                places.setdefault((within, group.left_out), {})[name] = None
    scope = "some" if len(study.score) * len(study.criterion) > 1 else "one"
    for (within, reason), names in sorted(places.items(), key=lambda pair: pair[0]):
        yield say(
            "rows.left_out.sentence",
            models=say(f"rows.left_out.{'subsets' if within else 'pooled'}.{scope}", column=study.by or ""),
            groups=listed(say, list(names)),
            reason=say(f"rows.left_out.{reason}", least=count(SMALLEST_GROUP)),
        )


def ignored(account: Account, say: Wording) -> Text:
    if not account.ignored:
        return ()
    columns = [say("rows.ignored.column", column=each.column, n=count(each.values)) for each in account.ignored]
    kinds = [say(f"rows.ignored.{kind}") for kind in dict.fromkeys(each.kind for each in account.ignored)]
    return say("rows.ignored.limit", columns=listed(say, columns), kinds=say.listing(kinds, "or"))
