"""Counsel's folder: passages, outlines and authorities that replace the standard ones."""

from reportgen.document.wording import Wording, standard_passages
from reportgen.study.model import Study


def wording_for(study: Study) -> Wording:
    return Wording(standard_passages(), study.setting)
