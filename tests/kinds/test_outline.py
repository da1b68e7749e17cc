import datetime
import subprocess
import sys
import tomllib

import pytest

from reportgen.document import checklist
from reportgen.document.blocks import Bullets, Callout, Figure, Paragraph, Section, Span, Table, plain
from reportgen.document.custom import wording_for
from reportgen.document.outline import compose
from reportgen.document.plan import TOPICS
from reportgen.document.walk import blocks_in, chapters_in, texts_in
from reportgen.study.load import build_study
from reportgen.study.text import AuthorText

KINDS = ("appendix", "compliance", "consultant")
PREDICTION = {"score": [{"column": "Test", "cut": 50}], "criterion": [{"column": "Rating"}]}
ALL_WRITTEN = {key: f"Words on {key}." for key in AuthorText.model_fields if key != "expert_report"}


def study_of(analysis=PREDICTION, **keys):
    return build_study({"data": "data.csv", "group": [{"column": "Sex"}], **analysis, **keys})


def composed(sections=(), analysis=PREDICTION, **keys):
    study = study_of(analysis, **keys)
    return compose(sections, study, wording_for(study), datetime.date(2026, 6, 1))


def text(words):
    return (Span(words),)


def words_of(document, chapters=None):
    blocks = blocks_in(chapters or document.chapters)
    return "\n".join(plain(each, document.exhibits) for block in blocks for each in texts_in(block))


def chapter(document, title):
    return next(each for _, each in chapters_in(document.chapters) if plain(each.title) == title)


def figure(key, featured=False):
    return Figure(key, text(key), text(key), print, 2, featured=featured)


@pytest.mark.parametrize("kind", KINDS)
def test_every_topic_is_printed_once(kind):
    sections = [Section(topic, None, [Paragraph(text(f"<{topic}>"))]) for topic in TOPICS]
    words = words_of(composed(sections, kind=kind))
    for topic in TOPICS:
        assert words.count(f"<{topic}>") == (topic != "next_steps" or kind == "consultant")


def test_empty_chapters_are_dropped_and_the_rest_numbered():
    inner = Section("impact", text("Inner"), [Paragraph(text("a"))])
    document = composed([Section("impact", text("Outer"), [], [inner]), Section("items", text("Empty"), [])])
    headings = [(each.number, plain(each.title)) for _, each in chapters_in(document.chapters)]
    assert headings[1:5] == [
        ("1", "Selection rates"),
        ("1.1", "Outer"),
        ("1.1.1", "Inner"),
        ("2", "Limits of this report"),
    ]


def test_limits_become_one_list_with_no_repeats():
    sections = [Section("limits", None, [Bullets([text("Shared"), text(own)])]) for own in ("One", "Two")]
    (bullets,) = chapter(composed(sections), "Limits of this report").blocks
    assert [plain(item) for item in bullets.items[:3]] == ["Shared", "One", "Two"]
    assert "no legal conclusion" in plain(bullets.items[3])


def test_references_are_those_cited():
    cited = Paragraph((Span("the Guidelines", cites="report.references.guidelines"),))
    (entry,) = chapter(composed([Section("methods", None, [cited, cited])]), "References").blocks
    assert plain(entry.text).startswith("Uniform Guidelines")
    assert "References" not in [plain(each.title) for each in composed().chapters]


def test_the_consultant_kind_lifts_featured_figures_and_renumbers():
    sections = [
        Section("prediction", text("P"), [figure("flow"), figure("gap", featured=True)]),
        Section("impact", text("I"), [figure("rates"), figure("strata")]),
    ]
    document = composed(sections, kind="consultant")
    assert [block.key for block in blocks_in(document.chapters) if isinstance(block, Figure)] == [
        *("gap", "rates"),
        *("flow", "strata"),
    ]
    assert document.exhibits["gap"] == "Figure 1"
    assert composed(sections).exhibits["gap"] == "Figure 2"


DECISION = {"decision": [{"column": "Chosen", "selected": "Yes"}]}


@pytest.mark.parametrize(
    ("analysis", "setting", "title", "subtitle"),
    [
        (PREDICTION, "employment", "Analysis of differential prediction", "Predicting Rating from Test, by Sex"),
        (DECISION, "employment", "Analysis of adverse impact", "Selection rates for Chosen, by Sex"),
        (DECISION, "admissions", "Analysis of admission rates by group", "Selection rates for Chosen, by Sex"),
        (
            {"items": {"domains": {"Verbal": ["V1", "V2"], "Numeric": ["N1", "N2"]}}},
            "employment",
            "Analysis of items and domains by group",
            "Profiles of Verbal and Numeric, by Sex",
        ),
    ],
)
def test_the_title_fits_the_study(analysis, setting, title, subtitle):
    document = composed(analysis=analysis, setting=setting)
    assert (document.title, plain(document.subtitle)) == (title, subtitle)


def test_only_made_up_data_are_labelled_so():
    assert composed(made_up=True).notice.startswith("Made-up data.")
    assert composed().notice is None


def test_the_compliance_kind_has_the_13_headings_and_shows_each_gap():
    document = composed(kind="compliance", text={"job_analysis": "A *task* survey."})
    assert [each.number for each in document.chapters if each.number.isdigit()] == [str(n) for n in range(1, 14)]
    written, gap = chapter(document, "Job analysis or review of job information").blocks
    assert plain(written.text) == "Method of job analysis. A task survey."
    assert "grouping jobs" in plain(gap.body)
    assert "how the job was analyzed" not in plain(gap.body).lower()
    assert "it lacks 16 of the 21 items listed as essential" in words_of(document, document.chapters[:1])


@pytest.mark.parametrize("written", [{}, {"contact": "Office", "problem": " "}, {"expert_report": True}, ALL_WRITTEN])
def test_check_lists_the_gaps_of_the_checklist(written):
    document = composed(kind="compliance", text=written)
    table = next(block for block in blocks_in(document.chapters) if isinstance(block, Table))
    missing = [plain(row.cells[0]) for row in table.rows if plain(row.cells[-1]) == "Missing"]
    gaps = checklist.gaps(study_of(text=written))
    assert len(gaps) == len(missing)
    assert all(gap.startswith(place) for gap, place in zip(gaps, missing, strict=True))
    assert any(isinstance(block, Callout) for block in blocks_in(document.chapters)) == (written != ALL_WRITTEN)


def test_a_study_with_no_criterion_lacks_the_fairness_study():
    assert any("prediction by group" in gap for gap in checklist.gaps(study_of(DECISION, text=ALL_WRITTEN)))


def test_the_compliance_kind_prints_all_that_the_author_wrote():
    words = words_of(composed(kind="compliance", text=ALL_WRITTEN))
    assert [words.count(each) for each in ALL_WRITTEN.values()] == [1] * len(ALL_WRITTEN)
    assert "26(a)" not in words
    assert "26(a)(2)(B)" in words_of(composed(kind="compliance", text={"expert_report": True}))


@pytest.mark.parametrize("kind", KINDS)
def test_admissions_reports_say_that_the_guidelines_do_not_govern(kind):
    words = words_of(composed(kind=kind, setting="admissions"))
    assert "do not govern admissions" in words
    assert not any(term in words for term in ("Title VII", "four-fifths", " job", "organized to follow"))


def test_blanks_are_every_key_and_invent_nothing():
    blanks = checklist.blanks()
    assert tomllib.loads(blanks) == {}
    uncommented = "\n".join(line[2:] for line in blanks[blanks.index("# [text]") :].splitlines())
    assert tomllib.loads(uncommented)["text"] == dict.fromkeys(ALL_WRITTEN, "") | {"expert_report": True}


def test_the_checklist_imports_no_numerical_library():
    code = "import sys, reportgen.document.checklist; print({'numpy', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
