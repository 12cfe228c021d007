"""The cached encoder and the pipeline, with less to do for each text and for each new word."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate
from operator import iadd

from tutor_tok.core.alignment import AligningEncoder, Origins, original_span, trace_words
from tutor_tok.core.byte_level import Prefix, ToBytes
from tutor_tok.core.cache import Budget, Cache, CachedEncoder
from tutor_tok.core.pipeline import Pipeline, Section
from tutor_tok.core.sentencepiece import ShowSpaces, split_before
from tutor_tok.core.split import Split, split_words
from tutor_tok.core.steps import Span, Step
from tutor_tok.core.wordpiece import end_to_end
from tutor_tok.tokenizer.fast_models import FastBPE, FastModel
from tutor_tok.tokenizer.shortcuts import divides, head_and_tail

WHOLE = Split(re.compile("(?s).+"))
METASPACE = [ShowSpaces(), Prefix("▁"), split_before("▁")]


class FastEncoder(CachedEncoder):
    """A word's ids are worked out once, and its size and its spans follow from them."""

    model: FastModel

    def __init__(
        self, head: Sequence[Step], tail: Sequence[Step], model: FastModel, budget: Budget
    ) -> None:
        head = head if head and isinstance(head[-1], Split) else [*head, WHOLE]
        super().__init__(head, tail, model, budget)
        self.raw_words: Callable[[str], list[str]]
        self.raw_words = head[0].split if len(head) == 1 else partial(split_words, steps=head)
        self.to_bytes, self.adds_mark = None, tail == METASPACE
        work_out: Callable[[str], tuple[int, ...]] = self.work_out_ids
        if isinstance(model, FastBPE) and [*map(type, tail)] == [ToBytes]:
            self.to_bytes, work_out = model.to_bytes, model.ids_of_bytes
        self.ids_of = Cache(work_out, budget).__getitem__
        self.sizes_of = Cache(self.work_out_sizes, budget).__getitem__
        self.spans_of = Cache(self.work_out_spans, budget, 64).__getitem__

    def only_marked(self, raw: str) -> bool:
        """Will the tail do no more to this word than put a ▁ before it?"""
        return self.adds_mark and "▁" not in raw and " " not in raw

    def work_out_ids(self, raw: str) -> tuple[int, ...]:
        if self.only_marked(raw):
            return tuple(self.model.ids_of_word("▁" + raw))
        ids: list[int] = []
        for word in split_words(raw, self.tail):
            ids += self.model.ids_of_word(word)
        return tuple(ids)

    def work_out_sizes(self, raw: str) -> tuple[int, ...]:
        if self.to_bytes or len(words := split_words(raw, self.tail)) == 1:
            return (len(self.ids_of(raw)),)
        return tuple(len(self.model.ids_of_word(word)) for word in words)

    def work_out_spans(self, raw: str) -> tuple[Span, ...]:
        tokens = [self.model.names[id] for id in self.ids_of(raw)]
        if self.to_bytes and raw.isascii() and "".join(tokens) == self.to_bytes(raw):
            return tuple(end_to_end(map(len, tokens)))
        origins: Origins
        if self.only_marked(raw):
            word, origins = "▁" + raw, [0, *range(len(raw))]
        elif len(words := trace_words(raw, self.tail)) == 1:
            [(word, origins)] = words
        else:
            return tuple(AligningEncoder(self.tail, self.model).offsets(raw))
        if self.model.unk_token in tokens:  # That name does not spell its text.
            tokens = self.model.tokenize(word)
        return tuple([original_span(span, origins) for span in self.model.spans(word, tokens)])

    def encode(self, text: str) -> list[int]:
        return reduce(iadd, map(self.ids_of, self.raw_words(text)), []) if text else []

    def offsets(self, text: str, origins: Origins | None = None) -> list[Span]:
        """The last split of the head is not traced: adding up lengths finds its words."""
        offsets: list[Span] = []
        *earlier, last = self.head
        for piece, at in trace_words(text, earlier, origins):
            words, zero = last.split(piece), at[0] if isinstance(at, range) else 0
            starts = list(accumulate(map(len, words), initial=zero))
            if starts[-1] != zero + len(piece):  # There are gaps.
                starts = [zero + start for start, _ in last.spans(piece)]
            found = zip(starts, map(self.spans_of, words))
            if isinstance(at, range):
                offsets += [(i + start, i + end) for i, spans in found for start, end in spans]
            else:
                offsets += [(at[i + a], at[i + b - 1] + 1) for i, spans in found for a, b in spans]
        return offsets


class SeamEncoder(FastEncoder):
    """With no pre-tokenizer a word is a whole text, and only its parts will come again."""

    def __init__(self, steps: Sequence[Step], model: FastBPE, seams: Split, budget: Budget) -> None:
        super().__init__([*steps, seams], [], model, budget)
        self.steps, self.ids_of = steps, model.ids_of_part

    def word_sizes(self, text: str) -> list[int]:
        return [len(self.model.ids_of_word(word)) for word in split_words(text, self.steps)]


def fast_encoder(steps: Sequence[Step], model: FastModel, budget: Budget) -> FastEncoder:
    if isinstance(model, FastBPE) and not divides(steps):
        seams = None if model.byte_level or model.ignore_merges else model.seams
        if seams:
            return SeamEncoder(steps, model, Split(seams), budget)
    return FastEncoder(*head_and_tail(steps), model, budget)


class FastPipeline(Pipeline):
    """Most texts hold no added token, and most pipelines look for them only in the raw text."""

    encoder: FastEncoder

    def sections(self, text: str, split_special: bool = False) -> Iterator[Section]:
        if self.normalizers or self.traced or self.normalized.tokens:
            return super().sections(text, split_special)
        return (
            Section(text[start:end] if id is None else "", range(start, end), id)
            for start, end, id in self.raw.sections(text, split_special)
        )

    def encode(self, text: str, split_special: bool = False) -> list[int]:
        raw, normalized = self.raw, self.normalized
        if not (self.traced or (raw.tokens and raw.candidate.search(text))):
            tidy = self.normalize(text) if self.normalizers else text
            if tidy and not (normalized.tokens and normalized.candidate.search(tidy)):
                return self.encoder.encode(tidy)
        return super().encode(text, split_special)

    def offsets(self, text: str, split_special: bool = False) -> list[Span]:
        offsets = []
        for part, at, id in self.sections(text, split_special):
            offsets += self.encoder.offsets(part, at) if id is None else [(at[0], at[-1] + 1)]
        return offsets
