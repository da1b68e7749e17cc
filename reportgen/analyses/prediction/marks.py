"""Caveats in a table: a letter beside the finding, explained once in the note."""

from dataclasses import dataclass, field
from string import ascii_lowercase

from reportgen.analyses.prediction.records import Comparison
from reportgen.analyses.prediction.statement import caveat_keys
from reportgen.document.blocks import Text, sentences
from reportgen.document.wording import Wording


@dataclass(frozen=True, slots=True)
class Marks:
    say: Wording
    letters: dict[str, str] = field(default_factory=dict)

    def on(self, text: Text, found: Comparison) -> Text:
        keys = caveat_keys(found)
        keys += ["findings.caveat.shortened"] * found.shortened + ["findings.caveat.peak"] * found.quotes_peak
        marks = sorted(self.letters.setdefault(key, ascii_lowercase[len(self.letters)]) for key in keys)
        return self.say("findings.table.marked", text=text, letters=", ".join(marks)) if marks else text

    def note(self) -> Text:
        say = self.say
        return sentences(
            *(say("findings.table.mark", letter=mark, text=say(key)) for key, mark in self.letters.items())
        )
