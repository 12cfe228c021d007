"""The attributes of a tokenizer that may be assigned, and the check for each."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tutor_tok.arguments import (
    SIDES,
    as_list,
    check_text,
    choice,
    is_collection,
    switch,
    whole_number,
)
from tutor_tok.files.edits import BERT_SETTINGS

NO_LIMIT = int(1e30)  # What transformers writes for a model with no known limit.


def length(name: str, value: Any) -> int:
    if isinstance(value, float) and (value >= NO_LIMIT or value.is_integer()):
        value = int(min(value, NO_LIMIT))
    return NO_LIMIT if value is None else whole_number(name, value, least=1)


def names(name: str, value: Any) -> list[str]:
    if not is_collection(value):
        raise TypeError(f"{name} takes a list of strings, not {value!r}.")
    return [check_text(item, name) for item in as_list(value, name)]


def template(name: str, value: Any) -> str | dict[str, str] | None:
    if isinstance(value, dict):
        return {key: check_text(text, name) for key, text in value.items()}
    return None if value is None else check_text(value, name)


# Each plain setting, with its check and its default.
SETTINGS: dict[str, tuple[Callable[[str, Any], Any], Any]] = {
    "model_max_length": (length, NO_LIMIT),
    "padding_side": (partial(choice, choices=SIDES), "right"),
    "truncation_side": (partial(choice, choices=SIDES), "right"),
    "clean_up_tokenization_spaces": (switch, False),
    "split_special_tokens": (switch, False),
    "sanitize_control_tokens": (switch, False),
    "model_input_names": (names, ["input_ids", "attention_mask"]),
    "model_vocab_size": (partial(whole_number, least=0), 0),
    "chat_template": (template, None),
}
# These change the pipeline, and so are kept in tokenizer.json.
PIPELINE_SETTINGS = (*BERT_SETTINGS, "add_prefix_space", "legacy")
MARKER_SETTINGS = {"add_bos_token": ("bos_token", "left"), "add_eos_token": ("eos_token", "right")}
# Keys of a config that would be out of date, or that name code, and so are not saved again.
NOT_KEPT = (
    *("added_tokens_decoder", "tokenizer_class", "auto_map", "max_len", "name_or_path", "is_local"),
    *("tokenizer_file", "special_tokens_map_file", "model_specific_special_tokens"),
    *("max_length", "stride", "truncation_strategy", "pad_to_multiple_of", "pad_token_type_id"),
    *PIPELINE_SETTINGS,
    *MARKER_SETTINGS,
)
