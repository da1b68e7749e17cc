"""What names a report: its title, subtitle and notice."""

from collections.abc import Sequence

from reportgen.document.blocks import Text
from reportgen.document.numbers import count
from reportgen.document.wording import Wording
from reportgen.study.columns import Criterion, Group, Score
from reportgen.study.model import Study

# Longer lists are counted, so that a subtitle stays within two lines or so.
_MOST_NAMED = 3


def title(study: Study, say: Wording) -> str:
    subject = _subject(study)
    return study.title or say.plain(f"report.title.{study.setting if subject == 'selection' else subject}")


def subtitle(study: Study, say: Wording) -> Text:
    if study.summary:
        return say("report.subtitle.summary")
    subject = _subject(study)
    hurdles = [*_names([s for s in study.score if s.cut is not None]), *(each.column for each in study.decision)]
    lists = {"groups": _names(study.group)} | {
        "prediction": {"scores": _names(study.score), "criteria": _names(study.criterion)},
        "selection": {"hurdles": hurdles},
        "items": {"domains": list(study.items.domains if study.items else ())},
    }[subject]
    if not all(lists.values()):
        return ()
    return say(f"report.subtitle.{subject}", **{kind: _listed(kind, names, say) for kind, names in lists.items()})


def notice(study: Study, say: Wording) -> str | None:
    return say.plain("report.made_up") if study.made_up else None


def _subject(study: Study) -> str:
    if study.summary or (study.score and study.criterion):
        return "prediction"
    return "items" if study.items and not study.decision else "selection"


def _names(tables: Sequence[Score | Criterion | Group]) -> list[str]:
    return [table.name for table in tables]


def _listed(kind: str, names: Sequence[str], say: Wording) -> Text:
    return say.listing(names) if len(names) <= _MOST_NAMED else say(f"report.counted.{kind}", count=count(len(names)))
