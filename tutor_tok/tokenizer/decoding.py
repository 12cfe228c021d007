"""From ids back to text: all at once, or as a stream."""

from collections.abc import Container, Iterable, Iterator
from itertools import filterfalse
from typing import Any

from tutor_tok.arguments import plain_ids
from tutor_tok.core.cache import Budget
from tutor_tok.core.conversation import whole_characters
from tutor_tok.core.decoding import rewrite, tighten
from tutor_tok.core.split import split_words
from tutor_tok.files.stages import Stages
from tutor_tok.tokenizer.vocabulary import Vocabulary


class Pieces(dict[int, bytes]):
    """What each id adds to decoded text when it is not the first, worked out once."""

    def __init__(self, stages: Stages, vocabulary: Vocabulary, budget: Budget | None) -> None:
        self.stages, self.vocabulary, self.budget = stages, vocabulary, budget
        if budget:
            budget.caches.append(self)

    def __missing__(self, id: int) -> bytes:
        piece = self.of_token(self.vocabulary.tokens[id], first=False)
        if self.budget:
            self.budget.spend(150 + len(piece))
            self[id] = piece
        return piece

    def of_token(self, token: str, first: bool) -> bytes:
        decoder, id = self.stages.decoder, self.vocabulary.ids.get(token)
        if id not in self.vocabulary.added or self.vocabulary.bytes_of(id) is not None:
            return decoder.piece(token, first)
        if self.vocabulary.added[id].normalized:  # It comes back as it was when it was found.
            token = "".join(split_words(token, self.stages.normalizers))
        if self.stages.byte_level:  # An added token is plain text, and not stand-ins for bytes.
            return rewrite(token, first, decoder.token_steps).encode()
        return decoder.piece(token, first)

    def decode(self, ids: list[Any], skipped: Container[int], tidy: bool) -> str:
        try:
            ids = list(filterfalse(skipped.__contains__, ids)) if skipped else ids
            pieces = list(map(self.__getitem__, ids))
        except (KeyError, TypeError):
            raise self.vocabulary.bad_id(ids) from None
        if ids:
            pieces[0] = self.of_token(self.vocabulary.tokens[ids[0]], first=True)
        text = self.stages.decoder.join(pieces)
        return tighten(text) if tidy else text

    def arriving(self, ids: Iterable[Any], skipped: Container[int]) -> Iterator[bytes]:
        first, known, cached = True, self.vocabulary.tokens, self.get
        for id in ids:
            if type(id) is int and not first and id not in skipped and (piece := cached(id)):
                yield piece
                continue
            id = plain_ids(id) if type(id) is not int else id
            if not isinstance(id, int) or not (id in known or id in skipped):
                raise self.vocabulary.bad_id([id])
            if id not in skipped:
                yield self.of_token(known[id], first) if first else self[id]
                first = False

    def stream(self, ids: Iterable[Any], skipped: Container[int], tidy: bool) -> Iterator[str]:
        texts: Iterable[str] = whole_characters(self.arriving(ids, skipped))
        if not self.stages.streams:  # This decoder has to see the whole text.
            texts = ["".join(texts)]
        if steps := self.stages.decoder.text_steps:
            texts = (rewrite(text, i == 0, steps) for i, text in enumerate(texts))
        yield from filter(None, tightened(texts) if tidy else texts)


def tightened(texts: Iterable[str]) -> Iterator[str]:
    """`tighten` on a stream. It holds back what may be the start of " n't" or its kin."""
    held: list[str] = []
    for text in texts:
        kept = text.rstrip(" n'vr")
        if kept:
            yield tighten("".join(held) + kept)
            held = []
        rest = text[len(kept) :]
        if not held:  # Whatever is removed begins with a space.
            whole, space, after = rest.partition(" ")
            yield whole
            rest = space + after
        if rest:
            held.append(rest)
    yield tighten("".join(held))
