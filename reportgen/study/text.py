"""The `[text]` table of a study file: the author's own words, in Markdown."""

from reportgen.study.base import Model


class AuthorText(Model):
    # Section 15B of the Uniform Guidelines. document/checklist.py says which heading each belongs under.
    dates: str = ""
    interval: str = ""
    problem: str = ""
    job_analysis: str = ""
    work_behaviors: str = ""
    job_grouping: str = ""
    job_titles: str = ""
    criteria: str = ""
    criterion_forms: str = ""
    criterion_bias: str = ""
    sample_selection: str = ""
    procedure: str = ""
    publisher: str = ""
    other_analyses: str = ""
    alternatives: str = ""
    uses: str = ""
    weighting: str = ""
    cut_score: str = ""
    source_data: str = ""
    contact: str = ""
    accuracy: str = ""

    # Federal Rule of Civil Procedure 26(a)(2)(B). Without `expert_report`, none of these counts as missing.
    expert_report: bool = False
    opinions: str = ""
    considered: str = ""
    exhibits: str = ""
    qualifications: str = ""
    testimony: str = ""
    compensation: str = ""
