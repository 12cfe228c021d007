"""What `use_fast=True` puts round the chapters' pipeline. Nothing here may change a result."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from functools import reduce
from itertools import accumulate
from operator import iadd

from tutor_tok.core.alignment import AligningEncoder
from tutor_tok.core.byte_level import ToBytes
from tutor_tok.core.cache import Budget, Cache, CachedEncoder
from tutor_tok.core.encoder import Model
from tutor_tok.core.normalize import BertNormalizer
from tutor_tok.core.pipeline import Pipeline
from tutor_tok.core.split import Split, split_words
from tutor_tok.core.steps import Span, Step
from tutor_tok.core.wordpiece import end_to_end
from tutor_tok.tokenizer.fast_models import FastBPE, FastUnigram, FastWordPiece

CACHE_BYTES = 256 * 2**20


def with_cached_characters(step: Step, budget: Budget) -> Step:
    """A normalizer that works on one character at a time needs to work each out only once."""
    if not hasattr(step, "rewrite_character"):
        return step
    cached = copy(step)
    vars(cached)["rewrite_character"] = Cache(step.rewrite_character, budget).__getitem__
    if isinstance(step, BertNormalizer):
        table = {code: step.rewrite_character(chr(code)) or None for code in range(128)}
        slowly = cached.split

        def split(text: str) -> list[str]:
            return [new] if text.isascii() and (new := text.translate(table)) else slowly(text)

        vars(cached)["split"] = split
    return cached


def early_split(steps: Sequence[Step]) -> Split | None:
    """A split of the raw text, so that normalizing too can be looked up word by word.

    It is safe only if every step up to the first split has promised, by naming its `separators`,
    to see the same words on each side of a space or a separator as it would in the whole text.
    """
    separators = ""
    for step in steps:
        if step.separators is None:
            return None
        separators += step.separators
        if divides([step]):
            alone = f"|[{separators}]" if separators else ""
            return Split(re.compile(f"[^ \t\n\r{separators}]+{alone}"))
    return None


def divides(steps: Sequence[Step]) -> bool:
    return len(split_words("two words", steps)) > 1


def head_and_tail(steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """The steps that find raw words, and the rest. Any division gives the same ids."""
    if split := early_split(steps):
        return [split], list(steps)
    count = next((n for n in range(len(steps)) if divides(steps[:n])), len(steps))
    return list(steps[:count]), list(steps[count:])


class ByteWords:
    """The caches of raw words, when all that lies between them and BPE is their bytes."""

    def __init__(self, model: FastBPE, budget: Budget) -> None:
        self.model, self.to_bytes = model, ToBytes().__call__
        self.ids_of = Cache(self.work_out_ids, budget).__getitem__
        self.spans_of = Cache(self.work_out_spans, budget, 64).__getitem__

    def work_out_ids(self, raw: str) -> tuple[int, ...]:
        return tuple(self.model.ids_of_word(self.to_bytes(raw)))

    def work_out_spans(self, raw: str) -> tuple[Span, ...]:
        tokens = [self.model.names[id] for id in self.ids_of(raw)]
        if raw.isascii() and "".join(tokens) == self.to_bytes(raw):
            return tuple(end_to_end(map(len, tokens)))
        return tuple(AligningEncoder([ToBytes()], self.model).offsets(raw))


class FastEncoder(CachedEncoder):
    """The cached encoder, with less to do for each text when one split is the whole head."""

    def __init__(self, steps: Sequence[Step], model: Model, budget: Budget) -> None:
        head, tail = head_and_tail(steps)
        super().__init__(head, tail, model, budget)
        self.split = head[0] if len(head) == 1 and divides(head) else None
        self.raw_words: Callable[[str], list[str]] = (
            self.split.split if self.split else lambda text: split_words(text, head)
        )
        if isinstance(model, FastBPE) and len(tail) == 1 and isinstance(tail[0], ToBytes):
            by_bytes = ByteWords(model, budget)
            self.ids_of, self.spans_of = by_bytes.ids_of, by_bytes.spans_of
        elif isinstance(model, FastBPE | FastUnigram | FastWordPiece):
            self.ids_of_word = model.ids_of_word
            self.ids_of = Cache(self.work_out_ids, budget).__getitem__

    def work_out_ids(self, raw: str) -> tuple[int, ...]:
        ids: list[int] = []
        for word in split_words(raw, self.tail):
            ids += self.ids_of_word(word)
        return tuple(ids)

    def encode(self, text: str) -> list[int]:
        return reduce(iadd, map(self.ids_of, self.raw_words(text)), []) if text else []

    def offsets(self, text: str) -> list[Span]:
        if not self.split:
            return super().offsets(text)
        words = self.raw_words(text)
        starts = list(accumulate(map(len, words), initial=0))
        if starts[-1] != len(text):  # There are gaps.
            starts = [start for start, _ in self.split.spans(text)]
        found = zip(starts, map(self.spans_of, words))
        return [(shift + start, shift + end) for shift, spans in found for start, end in spans]


class FastPipeline(Pipeline):
    """Most texts hold no added token, and need not be taken apart to look for one."""

    def encode(self, text: str, split_special: bool = False) -> list[int]:
        raw, normalized = self.raw, self.normalized
        if not (self.traced or (raw.tokens and raw.candidate.search(text))):
            tidy = "".join(split_words(text, self.normalizers)) if self.normalizers else text
            if tidy and not (normalized.tokens and normalized.candidate.search(tidy)):
                return self.encoder.encode(tidy)
        return super().encode(text, split_special)
