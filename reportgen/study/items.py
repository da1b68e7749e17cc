"""The `[items]` table of a study file."""

from typing import Literal

from pydantic import field_validator

from reportgen.study.base import Label, Labels, Model
from reportgen.study.columns import name_key

MOST_DOMAINS = 20


class Items(Model):
    domains: dict[Label, Labels]
    model: Literal["interaction", "rasch"] = "interaction"
    missing: Labels = ()
    keep: tuple[int, ...] = ()

    @field_validator("domains")
    @classmethod
    def _each_item_once(cls, domains: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        homes: dict[str, str] = {}
        for domain, items in domains.items():
            if not items:
                raise ValueError(f'the domain "{domain}" lists no items')
            for item in items:
                if (key := name_key(item)) in homes:
                    where = f'in both "{homes[key]}" and' if homes[key] != domain else "twice in"
                    raise ValueError(f'the item "{item}" is {where} "{domain}". List each item once, in one domain')
                homes[key] = domain
        if len(homes) < 2:
            raise ValueError('list at least two items, as in Verbal = ["V1", "V2"]')
        if len(domains) > MOST_DOMAINS:
            raise ValueError(f"there are {len(domains)} domains, and the limit is {MOST_DOMAINS}. Merge some")
        return domains
