"""tiktoken's format: a rank for the bytes of each token, and no list of merges."""

import re
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tutor_tok.core.bpe_training import Pair
from tutor_tok.core.byte_level import GPT2_WORD, STAND_INS, token_bytes
from tutor_tok.core.modern import LLAMA3_PATTERN, O200K_PATTERN, ModernBPE
from tutor_tok.core.pruning import merge_parts
from tutor_tok.core.quirks.patterns import Pattern
from tutor_tok.core.vocabulary import Vocab
from tutor_tok.files import specs
from tutor_tok.files.edits import pipeline_settings
from tutor_tok.files.reading import Json, TokenizerFileError, read_text

PATTERNS = {"gpt2": None, "llama3": LLAMA3_PATTERN, "o200k": O200K_PATTERN}
ONE_OF_EACH_KIND = "aAǅʰ中\u0301 1½.$_\n\r\t\x00\xa0\u200b🙂'"


def named_pattern(pattern: str) -> str | None:
    """The pattern that a name stands for, or the pattern itself. None is GPT-2's."""
    is_name = not isinstance(pattern, str) or re.fullmatch(r"[\w-]*", pattern)
    if is_name and str(pattern) not in PATTERNS:
        names = ", ".join(map(repr, PATTERNS))
        raise ValueError(f"pattern must be {names} or a regular expression, not {pattern!r}.")
    source = PATTERNS.get(pattern, pattern)
    return source and Pattern(source).pattern


def read_ranks(path: Path) -> dict[bytes, int]:
    if not path.is_file():
        raise TokenizerFileError(
            f"There is no file {path}. Give a ranks file or a tiktoken.Encoding."
        )
    ranks = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            if line.strip():
                token, rank = line.split()
                ranks[b64decode(token, validate=True)] = int(rank)
        except ValueError:
            raise TokenizerFileError(
                f"Line {number} of {path} is not a token in base64 and its rank. "
                "Check that this is a tiktoken ranks file, and that it is whole."
            ) from None
    return ranks


def implied_merges(vocab: Vocab) -> list[Pair]:
    """tiktoken joins any two tokens that make a third. For each token, one such pair ever fires."""
    splits = {
        (token[:i], token[i:]): id
        for token, id in vocab.items()
        for i in range(1, len(token))
        if token[:i] in vocab and token[i:] in vocab
    }
    pairs = [(parts[0], parts[1]) for parts in merge_parts(splits).values() if len(parts) == 2]
    return sorted(pairs, key=splits.__getitem__)


def read_tiktoken(source: Any, pattern: str | None, special: Mapping[str, int] | None) -> Json:
    """The tokenizer.json for a `tiktoken.Encoding`, or for the path of a ranks file."""
    if hasattr(source, "_mergeable_ranks"):
        ranks, pattern = source._mergeable_ranks, pattern or source._pat_str
        special = source._special_tokens if special is None else special
    else:
        ranks = read_ranks(Path(source).expanduser())
    if pattern is None:
        raise ValueError(
            "A ranks file does not say how text is split. Pass pattern= 'gpt2', 'llama3', 'o200k' "
            "or the regular expression that the model's makers give."
        )
    special = dict(special or {})
    # To tiktoken, $ is the end of the text, and a + after {1,3} gives nothing back.
    pattern = re.sub(r"(\{\d+,\d+\})\+(?=\||$)", r"\1", pattern)
    pattern = re.sub(r"(?<!\\)\$(?=\||$)", r"\\z", pattern)
    vocab = {"".join(STAND_INS[byte] for byte in token): rank for token, rank in ranks.items()}
    if not vocab.keys() >= set(STAND_INS):
        raise TokenizerFileError("The ranks lack some of the 256 bytes. Check that they are whole.")
    if clash := special.keys() & vocab.keys() or {*special.values()} & {*vocab.values()}:
        raise ValueError(f"The special token {min(map(repr, clash))} is among the ranks already.")
    model = specs.bpe_model(vocab | special, implied_merges(vocab)) | {"ignore_merges": True}
    added = specs.added_entries({id: specs.as_added(token, True) for token, id in special.items()})
    return specs.byte_level_stages(named_pattern(pattern)) | {"model": model, "added_tokens": added}


def tiktoken_pattern(spec: Json) -> str:
    match specs.members(spec, "pre_tokenizer"):
        case [{"type": "ByteLevel"} as only] if only.get("use_regex", True):
            return GPT2_WORD.pattern
        case [
            {"type": "Split", "pattern": {"Regex": str(source)}, "behavior": "Isolated"},
            {"type": "ByteLevel", "use_regex": False},
        ]:
            found = Pattern(source).findall
            if any("".join(found(char)) != char for char in ONE_OF_EACH_KIND):
                raise would_differ("its pattern leaves gaps, which tiktoken would drop")
            return source
    raise would_differ("its pre-tokenizer is not one pattern and then bytes")


def would_differ(cause: str) -> ValueError:
    return ValueError(f"tiktoken would give other ids than this tokenizer, because {cause}.")


def tiktoken_arguments(spec: Json, model: object) -> Json:
    """What `tiktoken.Encoding` takes, provided that it would give the same ids."""
    pattern = tiktoken_pattern(spec)
    if normalizers := specs.members(spec, "normalizer"):
        raise would_differ(f"it has no {normalizers[0]['type']} normalizer")
    if pipeline_settings(spec)["add_prefix_space"]:
        raise would_differ("it adds no prefix space")
    if not (isinstance(model, ModernBPE) and model.vocab.keys() >= set(STAND_INS)):
        raise would_differ("it needs BPE with a token for each of the 256 bytes")
    added = {entry["content"]: entry for entry in spec["added_tokens"]}
    for name, entry in added.items():
        longer = any(name[:end] in added for end in range(1, len(name)))
        if longer or entry["lstrip"] or entry["rstrip"] or entry["single_word"]:
            raise would_differ(f"it would not find the added token {name!r} in the same way")
    made = {left + right for left, right in model.ranks}.union(STAND_INS)
    vocab = {token: id for token, id in model.vocab.items() if token not in added or token in made}
    vocab = {token: id for token, id in vocab.items() if set(token) <= set(STAND_INS)}
    order = [vocab["".join(pair)] for pair in sorted(model.ranks, key=model.ranks.__getitem__)]
    if order != sorted(order) or not model.ranks.keys() >= set(implied_merges(vocab)):
        raise would_differ("its merges do not follow from its ids")
    if token := next((t for t in vocab if model.tokenize(t) != [t]), None):
        raise would_differ(f"no merge makes {token!r}, which tiktoken would look up whole")
    return {
        "pat_str": pattern,
        "mergeable_ranks": {token_bytes(token): id for token, id in vocab.items()},
        "special_tokens": {name: entry["id"] for name, entry in added.items()},
    }
