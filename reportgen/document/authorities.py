"""The one dated table of laws, guidelines and standards."""

import datetime
from collections.abc import Collection, Iterable

from reportgen.document.blocks import Block, Column, Paragraph, Ref, Row, Table
from reportgen.document.markdown import inline
from reportgen.document.plan import PARTS
from reportgen.document.source import Source
from reportgen.document.wording import Wording
from reportgen.errors import suggestion
from reportgen.study.base import Model
from reportgen.study.model import Setting

_TABLE = "authorities"


class Authority(Model):
    """Printed in a report of its `setting` that holds a part, or cites a reference, named in `when`.

    Left empty, neither limits it.
    """

    citation: str
    provides: str
    checked: datetime.date
    against: str = ""
    setting: Setting | None = None
    when: tuple[str, ...] = ()


class Authorities(Model):
    authority: tuple[Authority, ...]


def read_authorities(source: Source, references: Iterable[str]) -> Authorities:
    known = [*PARTS, *references]
    authorities = source.checked(Authorities, ["authority", *Authority.model_fields])
    for at, authority in enumerate(authorities.authority):
        for name in authority.when:
            if name not in known:
                problem = f'"{name}" is not a part of a report, or a reference. {suggestion(name, known)}'
                raise source.fault(["authority", at, "when"], problem)
    return authorities


def table(authorities: Authorities, parts: Collection[str], say: Wording) -> list[Block]:
    rows = [
        Row([inline(row.citation), inline(row.provides), inline(f"{row.checked} {row.against}")])
        for row in authorities.authority
        if row.setting in (None, say.setting) and (not row.when or any(name in parts for name in row.when))
    ]
    widths = {"citation": 2.4, "provides": 5, "checked": 1.9}
    columns = [Column(say(f"report.authorities.{name}"), False, width) for name, width in widths.items()]
    intro = Paragraph(say("report.authorities.intro", table=Ref(_TABLE)))
    return [intro, Table(_TABLE, say("report.authorities.caption"), columns, rows)] if rows else []
