"""The claims that no shipped passage, heading or authority may make."""

import re
import tomllib
from importlib.resources import files

import pytest

from reportgen.document.wording import standard_passages

TEST = r"\b(?:tests?|scores?|procedures?|batter(?:y|ies)|cut|items?|hurdles?|process|it|\{(?:score|hurdle)s?\})"
CLAIMS = {
    "The test is fair.": rf"{TEST} (?:is|are|was|were|appears?|seems?) (?:\w+ly |not )?(?:fair|unfair|valid|biased)\b",
    "An unbiased test.": r"\b(?:unbiased|compliant|defensible|(?:non-?)?discriminatory|free (?:of|from) bias)\b",
    "A valid test.": r"\b(?:a|an|the) (?:fair|valid|biased) (?:test|score|procedure)",
    "There is no bias.": r"\bno (?:test )?bias\b|\bno differences?(?! (?:\w+ ){0,6}?(?:was|were) detected)[.,]",
    "Scores are biased against men.": r"\bbiased against\b",
    "Set a separate cut.": r"\b(?:use|set|apply|adopt|consider) (?:a )?(?:separate|group-\w+) (?:cut|norm|equation)",
    "Discard the results.": r"\b(?:discard|throw out) the (?:results|scores)",
    "A ratio of 0.80 is a safe harbor.": r"\bsafe harbou?r",
    "Equal prediction answers adverse impact.": r"\b(?:answers|rebuts|excuses) adverse impact",
    "An independent audit.": r"\bindependent (?:audit|author|expert)\b|\b(?:author|auditor) is independent",
    "This report is signed.": r"\bprivileged\b|\b(?:report is|duly) signed\b",
    "A job analysis was done.": r"\bjob analysis was\b",
    "It is done as federal law requires.": r"\blaw requires\b|\brequired by (?:federal )?law\b|\bcomplies with\b",
    "The Guidelines govern admissions.": r"\bguidelines (?:require|govern|set a minimum)\b",
}
DENIAL = re.compile(r"\b(?:not|no|never|nothing|neither|nor|cannot|whether|if|unless)\b", re.IGNORECASE)


def claims_in(passage):
    """The sentences that make a claim. One that has already been denied or questioned by that point makes none."""
    sentences = re.split(r"(?<=[.;]) ", " ".join(passage.replace("*", "").split()))
    return [
        sentence
        for sentence in sentences
        for pattern in CLAIMS.values()
        for match in re.finditer(pattern, sentence, re.IGNORECASE)
        if not DENIAL.search(sentence[: match.start()])
    ]


def strings_in(value):
    if isinstance(value, dict | list):
        return [each for item in (value.values() if isinstance(value, dict) else value) for each in strings_in(item)]
    return [value] if isinstance(value, str) else []


@pytest.mark.parametrize("claim", CLAIMS)
def test_each_claim_is_caught(claim):
    assert claims_in(claim)


def test_no_shipped_words_make_a_claim():
    templates = files("reportgen.templates")
    tables = [templates / "authorities.toml", *(templates / "outlines").iterdir()]
    texts = [passage for key, passage in standard_passages().items() if ".references." not in key]
    texts += strings_in([tomllib.loads(table.read_text(encoding="utf-8")) for table in tables])
    assert [claim for text in texts for claim in claims_in(text)] == []
