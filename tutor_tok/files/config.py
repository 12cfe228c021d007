"""tokenizer_config.json and its older kin, read into one checked config."""

import math
from typing import Any

from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.files.reading import Json, damaged, field, naming, read_json, read_text, unsupported
from tutor_tok.files.source import MORE_TEMPLATES, Finder
from tutor_tok.files.specs import as_added

# What each role is called when the config does not say, in order of preference.
USUAL_NAMES = {
    "bos_token": ("<s>", "<|endoftext|>"),
    "eos_token": ("</s>", "<|endoftext|>"),
    "unk_token": ("[UNK]", "<unk>", "<|endoftext|>"),
    "sep_token": ("[SEP]",),
    "pad_token": ("[PAD]", "<pad>", "<|padding|>"),
    "cls_token": ("[CLS]", "<s>"),
    "mask_token": ("[MASK]", "<mask>"),
}
ROLES = tuple(USUAL_NAMES)
EXTRA_KEYS = ("additional_special_tokens", "extra_special_tokens")
SWITCHES = (
    *("do_lower_case", "strip_accents", "tokenize_chinese_chars", "add_prefix_space"),
    *("add_bos_token", "add_eos_token", "trim_offsets", "do_basic_tokenize"),
    *("clean_up_tokenization_spaces", "split_special_tokens", "sanitize_control_tokens"),
)
# Families of tokenizer are named as transformers names its classes, in lower case.
PADS_LEFT = ("llama", "codellama", "gemma", "cohere", "xlnet")
# These do things in code that no file describes.
NEED_THEIR_CLASS = (
    *("bertjapanese", "roformer", "whisper", "nllb", "mbart", "mbart50", "seamlessm4t", "marian"),
    *("m2m100", "layoutlmv2", "layoutlmv3", "layoutxlm", "markuplm", "udop", "tapas", "luke"),
)


def optional_json(find: Finder, name: str) -> Json:
    path = find(name)
    return read_json(path) if path else {}


def read_token(entry: Any, special: bool = False) -> AddedToken:
    try:
        return as_added(entry, special)
    except TypeError:
        raise damaged(f"The token {entry!r:.80} is malformed") from None


def role_keys(config: Json) -> list[str]:
    """The usual roles that the config fills, and any of a model's own, such as image_token."""
    own = [k for k, v in config.items() if k.endswith("_token") and isinstance(v, str | dict)]
    return [key for key in dict.fromkeys([*ROLES, *own]) if config.get(key)]


def named_tokens(config: Json) -> list[AddedToken]:
    """The special tokens that the config names, with a role or without."""
    named = [config[key] for key in role_keys(config)] + config.get(EXTRA_KEYS[0], [])
    return [read_token(token, special=True) for token in named]


def guess_roles(config: Json, tokens: set[str]) -> Json:
    """The config, with each role that it leaves open given to the token that usually has it."""
    guesses = {
        role: name for role, names in USUAL_NAMES.items() for name in names[::-1] if name in tokens
    }
    if (guesses | config).get("cls_token") == "<s>" and "</s>" in tokens:
        guesses.setdefault("sep_token", "</s>")
    return guesses | config


def read_chat_template(find: Finder, config: Json) -> str | dict[str, str] | None:
    if path := find("chat_template.jinja"):
        files = sorted(more.glob("*.jinja")) if (more := find(MORE_TEMPLATES)) else []
        named = {file.stem: read_text(file) for file in files}
        return {"default": read_text(path), **named} if named else read_text(path)
    template: Any = field(config, "chat_template", (str, list, dict), None)
    if isinstance(template, list):
        return {field(each, "name", str): field(each, "template", str) for each in template}
    if isinstance(template, dict):
        return {name: field(template, name, str) for name in template}
    return template or None


def family(config: Json, model_config: Json) -> str:
    """The kind of tokenizer that the files say they are, such as "bert"; "" if they do not."""
    name = str(config.get("tokenizer_class") or model_config.get("tokenizer_class") or "").lower()
    name = name.removesuffix("fast").replace("tokenizers", "").removesuffix("tokenizer")
    return name or str(model_config.get("model_type", ""))


def checked(config: Json) -> Json:
    """The config with every value of the right kind, and one spelling for each thing."""
    for name in SWITCHES:
        field(config, name, bool, None)
    if config.get("errors", "replace") != "replace":
        raise unsupported(f"errors={config['errors']!r}")
    extras: list[Any] = []
    for key in EXTRA_KEYS:
        named = field(config, key, (list, dict), [])
        config = {k: v for k, v in config.items() if k != key}
        config |= named if isinstance(named, dict) else {}
        extras += filter(None, named) if isinstance(named, list) else []
    limit = config.get("model_max_length") or config.get("max_len") or math.inf
    if not isinstance(limit, int | float) or not limit >= 1:
        raise damaged(f"The entry 'model_max_length' is malformed: it is {limit!r:.60}")
    for side in ("padding_side", "truncation_side"):
        if field(config, side, str, "right") not in ("left", "right"):
            raise damaged(f"The entry {side!r} is {config[side]!r:.60}, not 'left' or 'right'")
    if not all(isinstance(name, str) for name in field(config, "model_input_names", list, [])):
        raise damaged("The entry 'model_input_names' is not a list of names")
    config |= {EXTRA_KEYS[0]: extras, "model_max_length": int(min(limit, 1e30))}
    named_tokens(config)
    return config


def read_config(find: Finder) -> tuple[Json, dict[int, AddedToken], Json]:
    """The config, the added tokens that it lists, and the model's own config.json."""
    path = find("tokenizer_config.json")
    config = read_json(path) if path else {}
    older: Json = {}
    if "added_tokens_decoder" not in config:
        config |= {k: v for k, v in optional_json(find, "special_tokens_map.json").items() if v}
        older = optional_json(find, "added_tokens.json")
    with naming(f"{path or 'special_tokens_map.json'}, or a config file beside it"):
        config = checked(config) | {"chat_template": read_chat_template(find, config)}
        special = {token.content: token for token in named_tokens(config)}
        added = {field(older, text, int): special.get(text) or as_added(text) for text in older}
        for id, entry in field(config, "added_tokens_decoder", dict, {}).items():
            if not id.isdecimal():
                raise damaged(f"The added token's id {id!r} is malformed")
            added[int(id)] = read_token(entry)
    return config, added, optional_json(find, "config.json")
