import datetime
import re
import shutil
from importlib.resources import files

import pytest

from reportgen.document.blocks import plain
from reportgen.document.custom import templates_for, wording_for
from reportgen.document.outline import compose
from reportgen.document.walk import blocks_in, texts_in
from reportgen.errors import InputError
from reportgen.study.load import build_study

STANDARD = files("reportgen.templates")
APPENDIX = (STANDARD / "outlines" / "appendix.toml").read_text(encoding="utf-8")
AUTHORITY = '[[authority]]\ncitation = "*A v. B*"\nprovides = "A rule."\nchecked = 2026-05-04\n'


def study_with(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    decision = [{"column": "Hired", "selected": "Yes"}]
    return build_study({"data": "x.csv", "group": [{"column": "Sex"}], "decision": decision, "templates": folder})


def line_of(words, text=APPENDIX):
    return text[: text.index(words)].count("\n") + 1


def test_a_passage_an_outline_and_the_authorities_can_be_replaced(tmp_path):
    contents = {
        "authorities.toml": AUTHORITY,
        "outlines/appendix.toml": APPENDIX + '[[chapter]]\ntitle = "Note"\ntext = "From counsel."',
        "wording/report.toml": '[limits]\nlegal = "Ask [us](cite:memo) about {people}."\n[references]\nmemo = "Memo."',
    }
    study = study_with(tmp_path, contents)
    document = compose([], study, wording_for(study), datetime.date(2026, 6, 1))
    texts = [plain(text, document.exhibits) for block in blocks_in(document.chapters) for text in texts_in(block)]
    assert {"Ask us about employees.", "Memo.", "From counsel.", "A v. B", "2026-05-04"} <= set(texts)
    assert not any("Ricci" in text for text in texts)
    templates = templates_for(study)
    assert templates.replaced == (
        *("report.limits.legal", "report.references.memo"),
        *("outlines/appendix.toml", "authorities.toml"),
    )
    assert templates.files == tuple(tmp_path / name for name in contents)


def test_a_copy_of_the_standard_wording_replaces_nothing(tmp_path):
    shutil.copytree(str(STANDARD / "wording"), tmp_path / "wording")
    assert templates_for(study_with(tmp_path, {})).replaced == ()


WORDING, OUTLINE = "wording/report.toml", "outlines/appendix.toml"


@pytest.mark.parametrize(
    ("name", "content", "line", "message"),
    [
        (WORDING, '# ours\n[limits]\nscope = """\na\n"""\n\nlegl = "x"', 7, 'Did you mean "limits.legal"'),
        (WORDING, '[signature]\n\nname = """\nBy\n{lin}"""', 3, 'no slot {lin}. Did you mean "line"'),
        (WORDING, 'signature.name = "By { line }"', 1, "not part of a slot"),
        (WORDING, '[limits]\nlegal = " "', 2, "not removed"),
        (WORDING, "[limits]\nlegal = 3", 2, "must be text"),
        (WORDING, '[limits]\nlegal = "[See](cite:nobody)"', 2, 'cites "nobody"'),
        (WORDING, '[limits]\nlegal = "open', 2, "not valid TOML"),
        (WORDING, '[labels]\ncontents = "{people}"', 2, "It takes none"),
        (WORDING, '[labels]\ntable = "Table"', 2, "must keep {number}"),
        (WORDING, '\n"limits.legl" = "x"', 2, "is not a passage"),
        (OUTLINE, APPENDIX.replace('"methods"', '"method"'), line_of('"methods"'), 'Did you mean "methods"'),
        (OUTLINE, APPENDIX.replace('"methods"', '"sample"'), line_of('"methods"'), "included twice"),
        (OUTLINE, APPENDIX.replace('"limits"', ""), line_of("[[chapter]]"), 'no chapter includes "limits"'),
        (OUTLINE, APPENDIX.replace('"findings"', ""), line_of("[[chapter]]"), 'no chapter includes "findings"'),
        (OUTLINE, APPENDIX.replace('title = "Methods"', 'titel = "M"'), line_of('"Methods"'), 'Did you mean "title"'),
        (OUTLINE, APPENDIX.replace('"Methods"', '""'), line_of('"Methods"'), "at least 1 character"),
        (OUTLINE, APPENDIX.replace('"none"', '"roman"', 1), line_of('"none"'), "numbering should be"),
        (OUTLINE, APPENDIX.replace('"text"', '"status"'), line_of('"text"'), 'must include "checklist"'),
        ("authorities.toml", AUTHORITY + AUTHORITY.replace("checked = 2026-05-04", ""), 5, '"checked" is required'),
        ("authorities.toml", AUTHORITY + 'when = ["impct"]', 5, 'Did you mean "impact"'),
    ],
)
def test_a_fault_names_its_file_and_line(tmp_path, name, content, line, message):
    with pytest.raises(InputError) as caught:
        wording_for(study_with(tmp_path, {name: content}))
    assert str(caught.value).startswith(f"{tmp_path / name}, line {line}: ")
    assert message in str(caught.value)


def test_a_file_that_would_be_ignored_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a folder with anything to use"):
        wording_for(study_with(tmp_path, {}))
    with pytest.raises(InputError, match=re.escape('Did you mean "wording/report.toml"')):
        wording_for(study_with(tmp_path, {"report.toml": ""}))
