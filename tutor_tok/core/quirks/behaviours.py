"""The rarer ways in which tokenizer.json's Split can treat its matches."""

from dataclasses import dataclass

from tutor_tok.core.split import Split
from tutor_tok.core.steps import Span

# For each behaviour: does a stretch join the one before it, given which of the two are matches?
JOINS = {
    "Removed": set(),
    "Isolated": set(),
    "MergedWithPrevious": {(False, True)},
    "MergedWithNext": {(True, False)},
    "Contiguous": {(True, True), (False, False)},
}


@dataclass
class SplitWithBehaviour(Split):
    """The text is matches and gaps. With `invert`, they change roles."""

    behaviour: str
    invert: bool = False

    def spans(self, text: str) -> list[Span]:
        stretches, done = [], 0
        for start, end in super().spans(text):
            if start > done:
                stretches.append((done, start, self.invert))
            stretches.append((start, end, not self.invert))
            done = end
        if done < len(text):
            stretches.append((done, len(text), self.invert))
        spans: list[Span] = []
        for i, (start, end, matched) in enumerate(stretches):
            if i and (stretches[i - 1][2], matched) in JOINS[self.behaviour]:
                spans[-1] = spans[-1][0], end
            elif not (matched and self.behaviour == "Removed"):
                spans.append((start, end))
        return [(start, end) for start, end in spans if start < end]

    def split(self, text: str) -> list[str]:
        if not (self.invert or self.pattern.findall(text)):
            return [text]
        return [text[start:end] for start, end in self.spans(text)]
