"""The pipeline: added tokens are picked out first, and the encoder gets the rest.

Generated from book/chapters/12_changing_a_vocabulary.md: edit that chapter, then run `make sync`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tutor_tok.core.added_tokens import AddedToken, TokenFinder
from tutor_tok.core.alignment import AligningEncoder, Origins, original_span, trace_words
from tutor_tok.core.split import split_words
from tutor_tok.core.steps import Span, Step


class Section(NamedTuple):
    """An added token with its id, or some of the text between added tokens."""

    text: str
    origins: Origins
    id: int | None = None


class Pipeline:
    """Find added tokens in the raw text, normalize, find those that are normalized, and encode.

    A step that acts only at the start of a text must know where its piece came from. So it is among
    the `traced` steps, which run here, before those of the encoder.
    """

    def __init__(
        self, normalizers: Sequence[Step], encoder: AligningEncoder, traced: Sequence[Step] = ()
    ) -> None:
        self.normalizers, self.encoder, self.traced = normalizers, encoder, traced
        self.raw, self.normalized = TokenFinder(), TokenFinder()
        self.added: dict[int, AddedToken] = {}

    def normalize(self, text: str) -> str:
        return "".join(split_words(text, self.normalizers))

    def add(self, id: int, token: AddedToken) -> None:
        self.added[id] = token
        if not token.normalized:
            self.raw.add(token.content, id, token)
        elif text := self.normalize(token.content):
            self.normalized.add(text, id, token)

    def sections(self, text: str, split_special: bool = False) -> Iterator[Section]:
        """The added tokens, and the normalized text between them."""
        for start, end, id in self.raw.sections(text, split_special):
            if id is not None:
                yield Section("", range(start, end), id)
                continue
            for part, origins in trace_words(text[start:end], self.normalizers, range(start, end)):
                for left, right, id in self.normalized.sections(part, split_special):
                    if id is not None:
                        yield Section(part[left:right], origins[left:right], id)
                        continue
                    for piece in trace_words(part[left:right], self.traced, origins[left:right]):
                        yield Section(*piece)

    def encode(self, text: str, split_special: bool = False) -> list[int]:
        """The ids of a text, before the post-processor."""
        ids = []
        for part, _, id in self.sections(text, split_special):
            ids += self.encoder.encode(part) if id is None else [id]
        return ids

    def word_sizes(self, text: str, split_special: bool = False) -> list[int]:
        """How many tokens each word has. An added token is a word too."""
        sizes = []
        for part, _, id in self.sections(text, split_special):
            sizes += self.encoder.word_sizes(part) if id is None else [1]
        return sizes

    def offsets(self, text: str, split_special: bool = False) -> list[Span]:
        """Where in the text each token of `encode` came from."""
        offsets = []
        for part, origins, id in self.sections(text, split_special):
            spans = self.encoder.offsets(part) if id is None else [(0, len(origins))]
            unmoved = origins == range(len(origins))
            offsets += spans if unmoved else [original_span(span, origins) for span in spans]
        return offsets
