"""Laying texts out as the sequences of a batch: template, truncation, windows and padding."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from tutor_tok.arguments import Options, Sample, Text
from tutor_tok.core.padding import pad
from tutor_tok.core.steps import Span
from tutor_tok.core.template import Template, fill, type_ids
from tutor_tok.core.truncation import kept_lengths, kept_part
from tutor_tok.core.windows import check_stride, combine_windows, windows
from tutor_tok.tokenizer.texts import TextEncoder

Slices = tuple[slice, ...]
Column = list[list[Any]]


def empty_lists(count: int) -> Column:
    """Lists to fill later. The garbage collector reads through each new list: best while empty."""
    return [[] for _ in range(count)]


def copy_into(lists: Column, sequences: Iterator[list[Any]]) -> Column:
    """A copy of each sequence, in these empty lists for as long as they last."""
    for copy, sequence in zip(lists, sequences):
        copy += sequence
    return [*lists, *map(list, sequences)]


def choose_slices(
    lengths: Sequence[int], specials: int, options: Options, side: str
) -> list[Slices]:
    """What each sequence takes of each text, for a sample that is longer than max_length."""
    assert options.max_length is not None
    if options.truncation is None:
        raise ValueError(
            f"It has {sum(lengths) + specials} tokens, and max_length is {options.max_length}. "
            "Pass truncation=True to truncate it, or truncation=False to keep it whole."
        )
    if (room := options.max_length - specials) <= 0:
        raise ValueError(
            f"max_length={options.max_length} leaves no room for text beside {specials} special "
            f"tokens. Make it at least {specials + len(lengths)}."
        )
    kept = list(zip(lengths, kept_lengths(lengths, room, str(options.truncation)), strict=True))
    if options.return_overflowing_tokens:
        return combine_windows([windows(n, keep, options.stride, side) for n, keep in kept])
    for length, keep in kept:
        if options.stride and keep < length:
            check_stride(options.stride, keep)
    return [tuple(kept_part(length, keep, side) for length, keep in kept)]


class Layout:
    """Which part of which sample each sequence holds. Any per-token value can be laid out by it.

    It is a batch's `Alignment`, and works out each of those lists when it is first asked for.
    """

    def __init__(
        self,
        samples: list[Sample],
        encoder: TextEncoder,
        templates: Sequence[Template],
        options: Options,
        pad_token: str | None,
    ) -> None:
        self.samples, self.encoder, self.templates = samples, encoder, templates
        self.options, self.pad_token, self.length = options, pad_token, 0
        self.sizes: list[tuple[int, ...]] = []  # For each sequence, the lengths of its texts.
        self.slices: dict[int, list[Slices]] = {}  # For each sample that is too long, its windows.

    def __getstate__(self) -> dict[str, Any]:
        # The answers are far smaller than the tokenizer that works them out.
        names = ("tokens", "offsets", "word_ids", "sequence_ids", "n_sequences")
        return {name: getattr(self, name) for name in names}

    def arrange(self, values_of: Callable[[Text], list[Any]], side: str) -> Iterator[list[Any]]:
        """Encode the samples, and note how each is truncated. The sequences are not yet padded."""
        limit = self.options.truncation is not False and self.options.max_length
        for owner, sample in enumerate(self.samples):
            texts = [values_of(sample[0])]
            lengths: tuple[int, ...] = (len(texts[0]),)
            if len(sample) == 2:
                texts.append(values_of(sample[1]))
                lengths += (len(texts[1]),)
            template = self.templates[len(sample) - 1]
            sequence = fill(template, texts) if len(template) > 1 else texts[0]
            if not limit or len(sequence) <= limit:
                self.sizes.append(lengths)
                yield sequence
                continue
            specials = len(template) - len(texts)
            try:
                self.slices[owner] = choose_slices(lengths, specials, self.options, side)
            except ValueError as error:
                raise ValueError(f"Item {owner} is too long. {error}") from None
            for parts in self.windows(owner, texts):
                self.sizes.append((*map(len, parts),))
                yield fill(template, parts)

    def windows(self, owner: int, texts: Column) -> list[Column]:
        """What each of a sample's sequences holds of its texts."""
        if owner not in self.slices:
            return [texts]
        return [[text[part] for text, part in zip(texts, each)] for each in self.slices[owner]]

    def owners(self) -> list[int]:
        """For each sequence, the number of its sample."""
        return [i for i in range(len(self.samples)) for _ in self.slices.get(i, [None])]

    def padded(self, sequence: list[Any], filler: Any) -> list[Any]:
        side = str(self.options.padding_side)
        return pad(sequence, self.length, filler, side) if self.length else sequence

    def with_blanks(self, blank: Any) -> list[Template]:
        return [[(c if c in ("A", "B") else blank, t) for c, t in each] for each in self.templates]

    def labels(self, labels: Sequence[Any], blank: Any) -> Column:
        """Sequences in which all the tokens of a text have that text's label."""
        templates = self.with_blanks(blank)
        texts = ([[label] * n for label, n in zip(labels, sizes)] for sizes in self.sizes)
        return [self.padded(fill(templates[len(each) - 1], each), blank) for each in texts]

    def type_ids(self) -> Iterator[list[int]]:
        shapes = {n: self.padded(type_ids(self.templates[len(n) - 1], n), 0) for n in {*self.sizes}}
        return map(shapes.__getitem__, self.sizes)

    def column(
        self, values_of: Callable[[Text], list[Any]], blank: Any, templates: Sequence[Template] = ()
    ) -> Column:
        """`values_of(text)` in every sequence, with `blank` for padding and for the template."""
        templates = templates or self.with_blanks(blank)
        sequences = (
            self.padded(fill(templates[len(sample) - 1], parts), blank)
            for owner, sample in enumerate(self.samples)
            for parts in self.windows(owner, [*map(values_of, sample)])
        )
        return copy_into(empty_lists(len(self.samples)), sequences)

    def named(self, sequence: list[Any]) -> list[str]:
        """Tokens, with a name in place of each of the template's ids."""
        return [self.encoder.names[item] if isinstance(item, int) else item for item in sequence]

    @cached_property
    def tokens(self) -> list[list[str]]:
        return [*map(self.named, self.column(self.encoder.tokens, self.pad_token, self.templates))]

    @cached_property
    def offsets(self) -> list[list[Span]]:
        return self.column(self.encoder.offsets, (0, 0))

    @cached_property
    def word_ids(self) -> list[list[int | None]]:
        return self.column(self.encoder.word_ids, None)

    @cached_property
    def sequence_ids(self) -> list[list[int | None]]:
        return self.labels((0, 1), None)

    @cached_property
    def n_sequences(self) -> int:
        return max(map(len, self.samples), default=1)
