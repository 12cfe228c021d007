"""What a call to a tokenizer returns."""

from collections import UserDict
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from tutor_tok.arguments import is_collection, plain_ids, tensor_type
from tutor_tok.core.steps import Span

# The columns that have a value for each token, and what they hold where a sequence is padded.
PADDED = {
    "input_ids": None,
    "token_type_ids": 0,
    "attention_mask": 0,
    "special_tokens_mask": 1,
    "assistant_masks": 0,
    "offset_mapping": (0, 0),
}


class CharSpan(NamedTuple):
    """Characters of the original text, from `start` up to but not including `end`."""

    start: int
    end: int


class TokenSpan(NamedTuple):
    """Tokens of a sequence, from `start` up to but not including `end`."""

    start: int
    end: int


class Alignment(Protocol):
    """Where the tokens of each sequence came from."""

    @property
    def tokens(self) -> list[list[str]]: ...
    @property
    def offsets(self) -> list[list[Span]]: ...
    @property
    def word_ids(self) -> list[list[int | None]]: ...
    @property
    def sequence_ids(self) -> list[list[int | None]]: ...
    @property
    def n_sequences(self) -> int: ...


class BatchEncoding(UserDict[str, Any]):
    """The model's inputs by name, as a mapping whose keys are attributes too.

    The look-ups take a position in the first sequence, or a sequence and then a position. In a
    pair, `sequence_index` says which text a character or a word belongs to: 0 or 1.
    """

    def __init__(self, data: Mapping[str, Any] | None = None, alignment: Alignment | None = None):
        self.data = dict(data or {})
        self._alignment = alignment
        self._indexes: dict[tuple[int, int], tuple[dict[int, int], dict[int, TokenSpan]]] = {}

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["data"][name]
        except KeyError:
            raise AttributeError(f"This BatchEncoding has no {name!r}.") from None

    def __getitem__(self, key: str | slice) -> Any:
        """A column by name, or with a slice, a dict of those sequences of every column."""
        if isinstance(key, slice):
            return {name: column[key] for name, column in self.data.items()}
        if key not in self.data:
            raise KeyError(
                f"{key!r} is not one of {list(self.data)}. For a sequence: batch['input_ids'][0]."
            )
        return self.data[key]

    def to(self, device: Any, *, non_blocking: bool = False) -> "BatchEncoding":
        """Move every PyTorch tensor to a device. A dtype changes only those that hold floats."""
        is_dtype = hasattr(device, "is_floating_point")
        for name, value in self.data.items():
            if hasattr(value, "to") and (value.is_floating_point() or not is_dtype):
                self.data[name] = value.to(device, non_blocking=non_blocking)
        return self

    def convert_to_tensors(
        self, tensor_type: str | None = None, prepend_batch_axis: bool = False
    ) -> "BatchEncoding":
        """Turn every column into a NumPy array (`"np"`) or a PyTorch tensor (`"pt"`)."""
        if tensor_type is not None:
            columns = {
                name: [plain_ids(column)] if prepend_batch_axis else plain_ids(column)
                for name, column in self.data.items()
            }
            self.data = to_tensors(columns, tensor_type)
        return self

    @property
    def is_fast(self) -> bool:
        """Can the batch say where its tokens came from? One made by `pad` cannot."""
        return self._alignment is not None

    @property
    def n_sequences(self) -> int | None:
        """1 if the batch holds single texts, 2 if it holds pairs; None if it came from `pad`."""
        return self._alignment.n_sequences if self._alignment else None

    @property
    def _aligned(self) -> Alignment:
        if self._alignment is None:
            raise ValueError("This batch came from pad(), so it has no text. Call the tokenizer.")
        return self._alignment

    def tokens(self, batch_index: int = 0) -> list[str]:
        """The tokens of a sequence."""
        return list(self._aligned.tokens[batch_index])

    def word_ids(self, batch_index: int = 0) -> list[int | None]:
        """For each token, the number of its word; None for the template and padding."""
        return list(self._aligned.word_ids[batch_index])

    def sequence_ids(self, batch_index: int = 0) -> list[int | None]:
        """For each token of a sequence, 0 or 1 for its text; None for the template and padding."""
        return list(self._aligned.sequence_ids[batch_index])

    def token_to_sequence(self, batch_or_token_index: int, token_index: int | None = None) -> Any:
        """The text, 0 or 1, that a token came from; None for the template and padding."""
        which, token = sequence_and_position(batch_or_token_index, token_index)
        return self._aligned.sequence_ids[which][token]

    def token_to_word(self, batch_or_token_index: int, token_index: int | None = None) -> Any:
        """The number of a token's word; None for the template and padding."""
        which, token = sequence_and_position(batch_or_token_index, token_index)
        return self._aligned.word_ids[which][token]

    def token_to_chars(
        self, batch_or_token_index: int, token_index: int | None = None
    ) -> CharSpan | None:
        """The characters that a token came from; None for the template and padding."""
        which, token = sequence_and_position(batch_or_token_index, token_index)
        if self._aligned.sequence_ids[which][token] is None:
            return None
        return CharSpan(*self._aligned.offsets[which][token])

    def char_to_token(
        self, batch_or_char_index: int, char_index: int | None = None, sequence_index: int = 0
    ) -> int | None:
        """The first token that holds a character; None if no token does."""
        which, char = sequence_and_position(batch_or_char_index, char_index)
        return self._index(which, sequence_index)[0].get(char)

    def char_to_word(
        self, batch_or_char_index: int, char_index: int | None = None, sequence_index: int = 0
    ) -> int | None:
        """The number of the word that holds a character; None if no token does."""
        which, char = sequence_and_position(batch_or_char_index, char_index)
        token = self.char_to_token(which, char, sequence_index)
        return None if token is None else self._aligned.word_ids[which][token]

    def word_to_tokens(
        self, batch_or_word_index: int, word_index: int | None = None, sequence_index: int = 0
    ) -> TokenSpan | None:
        """The tokens of a word; None if the sequence has none of them."""
        which, word = sequence_and_position(batch_or_word_index, word_index)
        return self._index(which, sequence_index)[1].get(word)

    def word_to_chars(
        self, batch_or_word_index: int, word_index: int | None = None, sequence_index: int = 0
    ) -> CharSpan | None:
        """The characters of a word; None if the sequence has none of its tokens."""
        which, word = sequence_and_position(batch_or_word_index, word_index)
        if (tokens := self.word_to_tokens(which, word, sequence_index)) is None:
            return None
        offsets = self._aligned.offsets[which]
        return CharSpan(offsets[tokens.start][0], offsets[tokens.end - 1][1])

    def _index(self, which: int, text: int) -> tuple[dict[int, int], dict[int, TokenSpan]]:
        """For one text of a sequence: each character's first token, and each word's tokens."""
        if (which, text) not in self._indexes:
            aligned = self._aligned
            chars: dict[int, int] = {}
            words: dict[int, TokenSpan] = {}
            columns = aligned.sequence_ids, aligned.word_ids, aligned.offsets
            found = zip(*(column[which] for column in columns))
            for i, (owner, word, span) in reversed(list(enumerate(found))):
                if owner == text and word is not None:
                    chars |= dict.fromkeys(range(*span), i)
                    words[word] = TokenSpan(i, words[word].end if word in words else i + 1)
            self._indexes[which, text] = chars, words
        return self._indexes[which, text]


def sequence_and_position(first: int, second: int | None) -> tuple[int, int]:
    return (0, first) if second is None else (first, second)


def to_tensors(columns: Mapping[str, Any], kind: str) -> dict[str, Any]:
    """Every column of numbers as a NumPy array ("np") or a PyTorch tensor ("pt")."""
    import numpy

    kind = tensor_type(kind)
    tensors = {}
    for name, sequences in columns.items():
        items = sequences if is_collection(sequences) else []
        lengths = {len(item) for item in items if hasattr(item, "__len__")}
        if len(lengths) > 1:
            advice = "padding=True, and truncation=True if you set max_length"
            if name not in PADDED:
                advice = f"equal lengths: {name} is not a column that the tokenizer pads"
            raise ValueError(
                f"The sequences of {name} have from {min(lengths)} to {max(lengths)} items, so "
                f"they do not make one array. Pass {advice}."
            )
        tensors[name] = numpy.array(sequences, dtype=numpy.int64 if name in PADDED else None)
        if kind == "pt" and tensors[name].dtype.kind not in "biuf":
            raise ValueError(f"{name} does not hold numbers, so it makes no tensor. Remove it.")
        if name in PADDED and not len(sequences):
            tensors[name] = tensors[name].reshape(0, 0)
    if kind == "np":
        return tensors
    try:
        import torch
    except ImportError:
        raise ImportError(
            "return_tensors='pt' needs PyTorch. Run `pip install torch`, or ask for 'np'."
        ) from None
    default = torch.get_default_dtype()
    return {
        name: torch.from_numpy(array).to(default if array.dtype.kind == "f" else None)
        for name, array in tensors.items()
    }
