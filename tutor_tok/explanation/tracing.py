"""A text's way through a tokenizer, word by word, with the origin of every character."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache, partial
from typing import Any

from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.core.alignment import trace_words
from tutor_tok.core.byte_level import STAND_INS
from tutor_tok.core.losses import Loss, find_losses, has_capitals
from tutor_tok.core.pipeline import Section
from tutor_tok.tokenizer import Tokenizer
from tutor_tok.tokenizer.interop import describe_theirs


def as_tokenizer(tok: Any) -> Tokenizer:
    """One of our tokenizers, given that or one of transformers'."""
    if isinstance(tok, Tokenizer):
        return tok
    if not hasattr(tok, "backend_tokenizer"):
        raise TypeError(
            f"Expected a tokenizer, and got a {type(tok).__name__}. "
            "Load one with AutoTokenizer.from_pretrained."
        )
    ours = Tokenizer(*describe_theirs(tok))
    ours.name_or_path = tok.name_or_path
    return ours


class Tracer:
    """Takes the pipeline's steps without its shortcuts. It never changes the tokenizer."""

    def __init__(self, tok: Tokenizer) -> None:
        self.stages, self.split_special = tok.stages, tok.split_special_tokens
        self.pipeline, self.model = copy(tok._pipelines.get("plain")), tok.stages.model
        self.pipeline.traced = []  # Here, all of the pre-tokenizer is traced.
        # A stand-in such as Ā looks like a capital, and is none.
        cased = self.stages.byte_level or has_capitals(self.model.vocab)
        self.losses_in = cache(partial(find_losses, model=self.model, cased=cased))

    def normalize(self, text: str) -> str:
        return self.pipeline.normalize(text)

    def sections(self, text: str) -> Iterator[Section]:
        """The added tokens, each with its text, and the normalized text between them."""
        for part, origins, id in self.pipeline.sections(text, self.split_special):
            if id is not None and not part:
                part = text[origins[0] : origins[-1] + 1]
            yield Section(part, origins, id)

    def words(self, sections: Iterable[Section]) -> Iterator[Section]:
        for section in sections:
            if section.id is not None:
                yield section
                continue
            for word in trace_words(section.text, self.stages.pre_tokenizers, section.origins):
                yield Section(*word)

    def losses(self, words: Iterable[Section]) -> Iterator[tuple[Section, Loss]]:
        for word in words:
            if word.id is None:
                yield from ((word, loss) for loss in self.losses_in(word.text))

    def losses_of(self, text: str) -> list[tuple[Section, Loss]]:
        return list(self.losses(self.words(self.sections(text))))

    def dropped(self, texts: list[str]) -> Counter[str]:
        """The characters that a model with no unknown token leaves out, wholly or in part."""
        has_every_byte = self.stages.byte_level and self.model.vocab.keys() >= set(STAND_INS)
        if self.model.unk_token or has_every_byte:
            return Counter()
        suspects = set(filter(self.losses_of, set("".join(texts))))
        return Counter(
            text[position]
            for text in texts
            if not suspects.isdisjoint(text)
            for position in sorted(
                {word.origins[loss.position] for word, loss in self.losses_of(text)}
            )
        )

    def with_tokens(self, contents: Iterable[str]) -> "Tracer":
        """The tracer that `add_tokens` would lead to. The new ids are of no use."""
        trial = copy(self)
        trial.pipeline = pipeline = copy(self.pipeline)
        pipeline.normalized = finder = copy(pipeline.normalized)
        # Layers over the old look-ups, which may be far too large to copy for every problem.
        vars(finder).update(
            tokens=ChainMap({}, finder.tokens), lengths=ChainMap({}, finder.lengths)
        )
        finder.openings = set()
        for content in filter(None, map(self.normalize, contents)):
            finder.add(content, -1, AddedToken(content))
        finder.candidate = re.compile("(?s).")
        return trial
