"""The report's account of rows."""

from collections.abc import Iterator, Sequence

from reportgen.analyses.rows import prose
from reportgen.analyses.rows.compute import DRAWS, SMALLEST_EXPECTED, MissingCriterion, Rows
from reportgen.analyses.rows.tables import tables
from reportgen.document.blocks import Block, Bullets, Column, Paragraph, Ref, Row, Section, Table, Text, sentences
from reportgen.document.numbers import count, decimal, p_statement, p_value, percent
from reportgen.document.wording import Value, Wording
from reportgen.study.model import Study

MOST_SENTENCES = 2


def sections(records: Sequence[Rows], study: Study, say: Wording) -> Iterator[Section]:
    (rows,) = records
    account = rows.account
    counts = tables(account, rows.analyses, say)
    paragraphs = (
        [*prose.origins(account, study, say), prose.sample_kind(rows.applicants, study, say), *_columns(rows, say)],
        [
            *(text for column in account.group_columns for text in prose.group_notes(column, say)),
            *(say(f"rows.intro.{table.key.removeprefix('rows-')}", table=Ref(table.key)) for table in counts),
            *prose.left_out(rows.analyses, study, say),
        ],
    )
    blocks = [*(Paragraph(sentences(*texts)) for texts in paragraphs), *counts, *_missing(rows, study, say)]
    yield Section("sample", say("rows.title"), blocks)
    uneven = list(dict.fromkeys(each.criterion for each in rows.missing_criteria if each.uneven))
    limits = [prose.ignored(account, say), say("rows.missing.limit", criteria=say.listing(uneven)) if uneven else ()]
    if any(limits):
        yield Section("limits", None, [Bullets(list(filter(None, limits)))])
    if account.ignored:
        columns = prose.listed(say, [each.column for each in account.ignored])
        yield Section("next_steps", None, [Bullets([say("rows.ignored.next_step", columns=columns)])])


def _columns(rows: Rows, say: Wording) -> Iterator[Text]:
    titles = [say("rows.titles.one", column=name, title=title) for name, title in rows.account.titles.items()]
    if titles:
        yield say("rows.titles.sentence", titles=prose.listed(say, titles))
    yield from prose.value_notes(rows.account, say)
    for kind, names in (("numeric", rows.numeric_covariates), ("categorical", rows.categorical_covariates)):
        if names:
            yield say(f"rows.covariates.{kind}.{'many' if names[1:] else 'one'}", columns=prose.listed(say, names))


def _missing(rows: Rows, study: Study, say: Wording) -> Iterator[Block]:
    found = rows.missing_criteria
    if not found:
        return
    simulated = say("rows.missing.simulated", least=count(SMALLEST_EXPECTED), draws=count(DRAWS))
    notes = [simulated] * any(each.simulated for each in found)
    remarks = [say("rows.missing.selection")] * (rows.applicants and any(each.uneven for each in found))
    remarks += [say("rows.missing.caveat")] * (not all(each.uneven for each in found))
    if len(found) <= MOST_SENTENCES:
        yield Paragraph(sentences(*(_missing_sentence(each, study, say) for each in found), *remarks, *notes))
        return
    uneven = count(sum(each.uneven for each in found))
    intro = say("rows.missing.intro", table=Ref("rows-missing"), uneven=uneven, tests=count(len(found)))
    yield Paragraph(sentences(intro, *remarks))
    widths = {"criterion": 2, "group": 2, "lowest": 2.4, "highest": 2.4, "statistic": 1, "df": 0.6, "p": 1}
    columns = [Column(say(f"rows.missing.columns.{name}"), width < 2, width) for name, width in widths.items()]
    lines = [_missing_row(each, study, say) for each in found]
    yield Table("rows-missing", say("rows.missing.caption"), columns, lines, sentences(*notes))


def _extremes(missing: MissingCriterion, passage: str, say: Wording) -> list[Text]:
    ordered = sorted(missing.groups, key=lambda group: group.share)
    return [
        say(passage, share=percent(group.share), label=group.label, n=count(group.no_criterion), of=count(group.scored))
        for group in (ordered[0], ordered[-1])
    ]


def _missing_sentence(missing: MissingCriterion, study: Study, say: Wording) -> Text:
    test = missing.test
    low, high = _extremes(missing, "rows.missing.share", say)
    slots: dict[str, Value] = {"criterion": missing.criterion, "group": missing.group, "low": low, "high": high}
    slots |= {"statistic": decimal(test.statistic), "df": count(test.df1), "p": p_statement(test.p, study.alpha)}
    return say(f"rows.missing.{'uneven' if missing.uneven else 'not_detected'}", **slots)


def _missing_row(missing: MissingCriterion, study: Study, say: Wording) -> Row:
    test = missing.test
    numbers = decimal(test.statistic), count(test.df1), p_value(test.p, study.alpha)
    return Row([missing.criterion, missing.group, *_extremes(missing, "rows.missing.cell", say), *numbers])
