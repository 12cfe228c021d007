"""Checking what callers pass in, so that a mistake is an error and never a wrong answer."""

import inspect
import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")
Text = str | list[str]
Texts = Iterable[Any]  # A text, a list of words, or a batch of texts, of pairs or of such lists.
Sample = tuple[Text, ...]
RENAMED = {"truncation_strategy": "truncation", "pad_to_max_length": "padding"}


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            from difflib import get_close_matches

            close = [RENAMED[name]] if name in RENAMED else get_close_matches(name, known, n=1)
            advice = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."
            raise TypeError(f"Unknown keyword {name!r}. {advice}")


def suggests_keywords(function: Callable[P, R]) -> Callable[P, R]:
    """Make a misspelt keyword's error name the right one, as Python does only from 3.13."""
    known = [name for name in inspect.signature(function).parameters if name != "self"]

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
        check_keywords(keywords, known)
        return function(*arguments, **keywords)

    return checked


def choice(name: str, value: Any, choices: tuple[Any, ...]) -> Any:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return choices[choices.index(value)]


def switch(name: str, value: Any) -> Any:
    return choice(name, value, (True, False))


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return operator.index(value)


SIDES = ("right", "left")
PADDINGS = {False: None, None: None, "do_not_pad": None, True: "longest"}
PADDINGS |= {mode: mode for mode in ("longest", "max_length")}
TRUNCATIONS = {None: None, False: False, "do_not_truncate": False, True: "longest_first"}
TRUNCATIONS |= {mode: mode for mode in ("longest_first", "only_first", "only_second")}


@dataclass
class Options:
    """The keywords of a call to a tokenizer.

    Args:
        add_special_tokens: Put the post-processor's special tokens round the text.
        padding: `True` or `"longest"` pads to the longest sequence; `"max_length"` to `max_length`.
        truncation: `True` or `"longest_first"`, `"only_first"` or `"only_second"` truncates to
            `max_length`; `False` never does. If it is not given, too long a sequence is an error.
        max_length: The sequence length, with special tokens. By default, `model_max_length`.
        stride: How many tokens neighbouring windows share.
        pad_to_multiple_of: Round the padded length up to a multiple of this.
        padding_side: `"right"` or `"left"`, for this call alone.
        is_split_into_words: Each text is a list of words.
        split_special_tokens: Treat a special token that is typed in the text as ordinary text.
        return_tensors: `"np"` for NumPy arrays, `"pt"` for PyTorch tensors.
        return_token_type_ids: By default, only if the model takes them.
        return_attention_mask: By default, only if the model takes it.
        return_special_tokens_mask: 1 for the template's tokens and for padding.
        return_offsets_mapping: Each token's start and end in its text.
        return_overflowing_tokens: Give every window of a long text, not only the first.
        return_length: Each sequence's length.
        verbose: Warn when a sequence is longer than the model can take.
    """

    add_special_tokens: bool = True
    padding: bool | str | None = False
    truncation: bool | str | None = None
    max_length: int | None = None
    stride: int = 0
    pad_to_multiple_of: int | None = None
    padding_side: str | None = None
    is_split_into_words: bool = False
    split_special_tokens: bool | None = None
    return_tensors: str | None = None
    return_token_type_ids: bool | None = None
    return_attention_mask: bool | None = None
    return_special_tokens_mask: bool = False
    return_offsets_mapping: bool = False
    return_overflowing_tokens: bool = False
    return_length: bool = False
    verbose: bool = True


def tensor_type(value: Any) -> str:
    if value not in ("np", "pt"):
        raise ValueError(
            f"return_tensors={value!r} is not available. Use 'pt' for PyTorch, or 'np' for "
            "NumPy arrays, which TensorFlow and JAX accept."
        )
    return "np" if value == "np" else "pt"


def parse_options(keywords: Mapping[str, Any]) -> Options:
    """Checked options, with one spelling for each padding and truncation mode."""
    for name in keywords.keys() & {"truncation_side", "model_max_length"}:
        raise TypeError(f"{name} is not a keyword of a call. Set tok.{name} = {keywords[name]!r}.")
    check_keywords(keywords, Options.__dataclass_fields__)
    options = Options(**keywords)
    for name, value in keywords.items():
        if name == "padding":
            value = PADDINGS[choice(name, value, tuple(PADDINGS))]
        elif name == "truncation":
            value = TRUNCATIONS[choice(name, value, tuple(TRUNCATIONS))]
        elif value is None:
            value = getattr(Options, name)
        elif name in ("max_length", "stride", "pad_to_multiple_of"):
            value = whole_number(name, value, least=0 if name == "stride" else 1)
        elif name == "padding_side":
            value = choice(name, value, SIDES)
        elif name != "return_tensors":
            value = switch(name, value)
        else:
            value = tensor_type(value)
        setattr(options, name, value)
    return options


def check_one_text(text: object, function: str) -> str:
    if isinstance(text, list | tuple):
        raise TypeError(f"{function} takes one text. Call it once for each text of a batch.")
    return check_text(text, "The text")


def check_text(text: object, where: str, index: int | None = None) -> str:
    """The text, if it is a string that can be written in UTF-8."""
    try:
        if isinstance(text, str):
            if not text.isascii():
                text.encode()
            return text
    except UnicodeEncodeError as error:
        raise ValueError(
            f"{naming(where, index)} has a lone surrogate, half of a character, at position "
            f"{error.start}. Read the text with the right encoding, or remove it."
        ) from None
    if isinstance(text, bytes):
        problem = "is bytes. Decode it first, with .decode('utf-8')."
    elif text is None or isinstance(text, float) or type(text).__name__ == "NAType":
        problem = f"is {text!r}, not a string. Drop missing values, or replace them with ''."
    elif isinstance(text, list | tuple):
        problem = "is a list, not a string. For lists of words, pass is_split_into_words=True."
    else:
        problem = f"is {type(text).__name__}, not a string. Convert it with str()."
    raise TypeError(f"{naming(where, index)} {problem}")


def naming(where: str, item: int | None) -> str:
    return where if item is None else f"Item {item} of {where}"


def is_collection(value: object) -> bool:
    return not isinstance(value, str | bytes) and isinstance(value, Iterable)


def as_list(values: Any, where: str) -> list[Any]:
    """The items of a list, an array, a column or a generator."""
    if isinstance(values, Mapping | Set) or hasattr(values, "columns"):
        raise TypeError(f"{where} is a {type(values).__name__}. Pass a list, or a single column.")
    return values.tolist() if hasattr(values, "tolist") else list(values)


def check_words(words: object, where: str, index: int | None = None) -> list[str]:
    if not is_collection(words):
        raise TypeError(f"With is_split_into_words=True, {naming(where, index)} must be a list.")
    return [check_text(word, f"a word of {where}", index) for word in as_list(words, where)]


def parse_samples(text: Any, pair: Any, in_words: bool) -> tuple[list[Sample], bool]:
    """Each sample's one or two texts, and whether the caller gave a batch."""
    check = check_words if in_words else check_text
    batched = is_collection(text)
    if batched:
        text = as_list(text, "text")
        batched = not in_words or (bool(text) and is_collection(text[0]))
    if not batched:
        first, second = check(text, "text"), None if pair is None else check(pair, "text_pair")
        return [(first, second) if second else (first,)], False
    if pair is not None:
        if not is_collection(pair) or len(pair := as_list(pair, "text_pair")) != len(text):
            raise ValueError(f"text has {len(text)} items, so text_pair must be a list of as many.")
        pairs = enumerate(zip(text, pair, strict=True))
        return [(check(a, "text", i), check(b, "text_pair", i)) for i, (a, b) in pairs], True
    if not in_words and set(map(type, text)) == {str} and all(map(str.isascii, text)):
        return list(zip(text)), True
    return [
        (check(item[0], "text", index), check(item[1], "text", index))
        if isinstance(item, list | tuple) and len(item) == 2 and is_collection(item[0]) == in_words
        else (check(item, "text", index),)
        for index, item in enumerate(text)
    ], True


def wanted(asked: bool | None, default: bool) -> bool:
    return default if asked is None else asked


def plain_ids(ids: Any) -> Any:
    """An id, or a list of ids or of sequences, in Python's own types."""
    if hasattr(ids, "tolist"):
        return ids.tolist()
    if not is_collection(ids):
        return ids
    ids = as_list(ids, "ids")
    return ids if set(map(type, ids)) <= {int} else [plain_ids(item) for item in ids]
