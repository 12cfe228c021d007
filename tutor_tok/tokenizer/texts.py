"""One text, whole or in parts, as lists with an item for each token."""

from collections.abc import Callable, Iterator, Mapping

from tutor_tok.arguments import Text
from tutor_tok.core.alignment import token_word_ids
from tutor_tok.core.pipeline import Pipeline
from tutor_tok.core.quirks.offsets import trim_offsets
from tutor_tok.core.split import split_words
from tutor_tok.core.steps import Span
from tutor_tok.core.unigram import Unigram
from tutor_tok.tokenizer.pipelines import Pipelines


class Guarded(str):
    """A text in which some spans are plain text, even though they spell added tokens."""

    literal: list[Span]


class TextEncoder:
    """The pipeline as one call used it. Its results stay the same if the tokenizer changes."""

    def __init__(self, pipelines: Pipelines, names: Mapping[int, str], split_special: bool) -> None:
        self.pipelines, self.names, self.split_special = pipelines, names, split_special
        self.count = len(pipelines.history)

    def parts(self, text: Text) -> Iterator[tuple[Pipeline, str, int]]:
        """Each part that is encoded alone, with its pipeline and the start of its offsets."""
        usual = self.pipelines.get("usual", self.count)
        if not isinstance(text, Guarded):
            yield from ((usual, part, 0) for part in ([text] if isinstance(text, str) else text))
            return
        middle, literal = (self.pipelines.get(kind, self.count) for kind in ("middle", "literal"))
        yield usual, text[: text.literal[0][0]], 0
        following = [start for start, _ in text.literal[1:]] + [len(text)]
        for (start, end), stop in zip(text.literal, following):
            yield literal, text[start:end], start
            marker = end + next(usual.raw.matches(text[end:stop]), (stop - end,))[0]
            yield middle, text[end:marker], end
            yield usual, text[marker:stop], marker

    def ids(self, text: Text) -> list[int]:
        return [
            id for each, part, _ in self.parts(text) for id in each.encode(part, self.split_special)
        ]

    def quickest_ids(self) -> Callable[[Text], list[int]]:
        """`ids`, for use until the tokenizer changes. A plain string is a single part."""
        encode, split_special = self.pipelines.get("usual", self.count).encode, self.split_special
        return lambda text: encode(text, split_special) if type(text) is str else self.ids(text)

    def tokens(self, text: Text) -> list[str]:
        """The tokens of the ids, except that an unknown one of Unigram keeps its own text."""
        model, names = self.pipelines.model, [self.names[id] for id in self.ids(text)]
        if not isinstance(model, Unigram) or model.unk_token not in names:
            return names
        tokens = []
        for pipeline, part, _ in self.parts(text):
            for section, _, id in pipeline.sections(part, self.split_special):
                if id is not None:
                    tokens.append(self.names[id])
                    continue
                for word in split_words(section, pipeline.encoder.steps):
                    tokens += model.tokenize(word)
        # Text that spells an added token, where that did not match, must not pass for the token.
        added = {token.content for token in self.pipelines.get("usual", self.count).added.values()}
        return [name if token in added else token for token, name in zip(tokens, names)]

    def word_ids(self, text: Text) -> list[int]:
        sizes = [p.word_sizes(part, self.split_special) for p, part, _ in self.parts(text)]
        if isinstance(text, str):
            return token_word_ids(size for part in sizes for size in part)
        return token_word_ids(map(sum, sizes))

    def offsets(self, text: Text) -> list[Span]:
        offsets = []
        for pipeline, part, shift in self.parts(text):
            spans = pipeline.offsets(part, self.split_special)
            for keeps_first in self.pipelines.stages.trims:
                spans = self.trimmed(pipeline, part, spans, keeps_first)
            offsets += [(start + shift, end + shift) for start, end in spans] if shift else spans
        return offsets

    def trimmed(
        self, pipeline: Pipeline, text: str, spans: list[Span], keeps_first: bool
    ) -> list[Span]:
        trimmed: list[Span] = []
        spaces_around, names = self.pipelines.spaces_around, self.names
        for id, span in zip(pipeline.encode(text, self.split_special), spans, strict=True):
            added = pipeline.added.get(id)
            swallows = added and (added.lstrip or added.rstrip)  # Spaces that it does not spell.
            leading, trailing = spaces_around(text[span[0] : span[1]] if swallows else names[id])
            if leading == 1 and keeps_first and (span[0] == 0 or not trimmed):
                leading = 0
            trimmed.append(
                trim_offsets(text, span, leading, trailing) if leading or trailing else span
            )
        return trimmed
