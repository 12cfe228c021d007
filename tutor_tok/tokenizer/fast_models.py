"""Quicker forms of the three models. A property test holds each equal to the chapter's form."""

import math
import re
from functools import cached_property, reduce
from operator import iadd
from typing import Any

from tutor_tok.core.byte_level import STAND_INS, ToBytes
from tutor_tok.core.cache import Budget, Cache
from tutor_tok.core.encoder import Model, token_ids
from tutor_tok.core.quirks.models import FallbackUnigram
from tutor_tok.core.unigram import Unigram
from tutor_tok.core.vocabulary import invert
from tutor_tok.core.wordpiece import WordPiece
from tutor_tok.files.models import NumberedBPE
from tutor_tok.tokenizer.long_words import FOLLOWERS, HeadStart, find_seams, has_wide_run

NEVER = 2**29
MAX_SEARCHED = 400  # The merges of a longer word are found with a heap.
# The tables of long_words read every merge, so they wait until there are words to repay them.
MERGES_PER_WIDE_WORD = 200
MAX_RIVALS = 2000  # A vocabulary with more joins most of its characters, and leaves few seams.


def merge_ids(ids: list[int], rank_after: list[dict[int, int]], made_by: list[int]) -> list[int]:
    """`apply_merges` on ids. After a merge, only the two gaps beside it are looked up."""
    ids.append(-1)  # It stands beyond both ends.
    gaps, left = [], -1  # For each id, the rank of its merge with the one before.
    for right in ids:
        gaps.append(rank_after[left].get(right, NEVER))
        left = right
    while True:
        earliest = NEVER
        for rank in gaps:  # On so short a list, this is quicker than min().
            if rank < earliest:
                earliest = rank
        if earliest == NEVER:
            return ids[:-1]
        i = gaps.index(earliest)
        ids[i - 1] = new = made_by[earliest]
        del ids[i], gaps[i]
        gaps[i - 1] = rank_after[ids[i - 2]].get(new, NEVER)
        gaps[i] = rank_after[new].get(ids[i], NEVER)


class Named:
    """A quick model gives a word's ids with `ids_of_word`, and spells them out only if asked."""

    vocab: Any

    @cached_property
    def names(self) -> dict[int, str]:
        return invert(self.vocab)


class FastBPE(NumberedBPE, Named):
    """BPE on ids, which takes a long word apart at its seams."""

    def __init__(self, model: NumberedBPE, byte_level: bool, budget: Budget) -> None:
        vars(self).update(vars(model))
        self.byte_level, self.head_start = byte_level, HeadStart(model, budget)
        self.ids_of_part = Cache(lambda part: tuple(self.merge_part(part)), budget).__getitem__
        self.wide_words, self.to_bytes = 0, ToBytes().__call__
        found = [model.vocab[c] for c in STAND_INS[:128] if c in model.vocab]
        self.ascii_ids = found if len(found) == 128 and not model.ignore_merges else []

    @cached_property
    def seams(self) -> re.Pattern[str] | None:
        if self.byte_level and len(self.head_start.rivals) > MAX_RIVALS:
            return None
        return find_seams(self, self.byte_level)

    def tokenize(self, word: str) -> list[str]:
        tokens = [self.names[id] for id in self.ids_of_word(word)]
        return super().tokenize(word) if self.unk_token in tokens else tokens

    def ids_of_bytes(self, text: str) -> tuple[int, ...]:
        """The ids of a word that has yet to be written in stand-ins. ASCII need not be."""
        if (known := self.ascii_ids) and text.isascii() and len(text) <= MAX_SEARCHED:
            ids = [known[byte] for byte in text.encode()]
            return tuple(merge_ids(ids, self.rank_after, self.made_by))
        return tuple(self.ids_of_word(self.to_bytes(text)))

    def ids_of_word(self, word: str) -> list[int]:
        if self.ignore_merges and word in self.vocab:
            return [self.vocab[word]]
        if self.byte_level:
            if not (word[-1] in FOLLOWERS and has_wide_run(word)):
                return self.merge_part(word)
            self.wide_words += 1
            if self.wide_words * MERGES_PER_WIDE_WORD <= len(self.made_by):
                return self.merge_part(word)
        if self.seams and len(parts := self.seams.findall(word)) > 1:
            return reduce(iadd, map(self.ids_of_part, parts), [])
        return self.merge_part(word, self.byte_level)  # The encoder caches whole words itself.

    def merge_part(self, part: str, head_start: bool = False) -> list[int]:
        vocab = self.vocab
        try:
            ids = self.head_start.ids(part) if head_start else [vocab[char] for char in part]
        except KeyError:
            ids = [vocab.get(symbol, -1) for symbol in self.symbols(part)]
            if -1 in ids:  # An unknown symbol has no id of its own.
                return token_ids(self.merge(self.symbols(part)), self)
        if len(ids) > MAX_SEARCHED:
            return token_ids(self.merge(self.symbols(part)), self)
        return merge_ids(ids, self.rank_after, self.made_by)


class FastUnigram(Unigram, Named):
    """Viterbi that weighs each piece as it is found, and builds no lattice."""

    def __init__(self, model: Unigram) -> None:
        vars(self).update(vars(model))
        self.table = dict.fromkeys(model.prefixes, -math.inf) | model.scores
        self.unk_id = model.vocab[str(model.unk_token)]

    def tokenize(self, word: str) -> list[str]:
        return self.fuse_unknown(self.best_pieces(word))

    def ids_of_word(self, word: str) -> list[int]:
        pieces = self.best_pieces(word)
        ids = [self.vocab.get(piece, self.unk_id) for piece in pieces]
        return ids if ids.count(self.unk_id) < 2 else token_ids(self.fuse_unknown(pieces), self)

    def best_pieces(self, word: str) -> list[str]:
        size, scores, table = len(word), self.scores, self.table
        best, last = [0.0] + [-math.inf] * size, [""] * (size + 1)
        padded = word + "\ud800"  # No text has half a character, so no piece runs past the end.
        for start, piece in enumerate(word):
            base, end = best[start], start + 1
            score: float | None = scores.get(piece, self.unknown_score)
            while score is not None:
                if base + score > best[end]:
                    best[end], last[end] = base + score, piece
                piece += padded[end]
                end += 1
                score = table.get(piece)
        pieces = []
        while size:
            pieces.append(last[size])
            size -= len(last[size])
        return pieces[::-1]


class FastWordPiece(WordPiece, Named):
    """WordPiece that does not walk along a word that is a token."""

    def ids_of_word(self, word: str) -> list[int]:
        if word in self.vocab and len(word) <= self.max_chars:
            return [self.vocab[word]]
        return token_ids(self.tokenize(word), self)


class FastFallbackUnigram(FallbackUnigram, FastUnigram):
    """Byte fallback, round the quicker Viterbi."""

    def ids_of_word(self, word: str) -> list[int]:
        return token_ids(self.tokenize(word), self)


FastModel = FastBPE | FastUnigram | FastWordPiece


def fast_model(model: Model, byte_level: bool, budget: Budget) -> FastModel:
    if isinstance(model, NumberedBPE):
        return FastBPE(model, byte_level, budget)
    if isinstance(model, Unigram):
        return (FastFallbackUnigram if isinstance(model, FallbackUnigram) else FastUnigram)(model)
    return FastWordPiece(**vars(model))
