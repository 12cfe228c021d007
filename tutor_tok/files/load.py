"""Reading a tokenizer's files into one description (its tokenizer.json) and one config."""

from pathlib import Path
from typing import NamedTuple

from tutor_tok.core.vocabulary import parse_vocab
from tutor_tok.files import specs
from tutor_tok.files.config import (
    NEED_THEIR_CLASS,
    PADS_LEFT,
    family,
    guess_roles,
    read_config,
    read_token,
    role_keys,
)
from tutor_tok.files.edits import pipeline_settings, with_setting
from tutor_tok.files.reading import (
    Json,
    TokenizerFileError,
    field,
    naming,
    read_json,
    read_text,
    unsupported,
)
from tutor_tok.files.source import CONVERT_SENTENCEPIECE, MAIN_FILES, Finder

# The families whose pipeline can be rebuilt from a bare vocabulary. Others have their own rules.
LIKE_BERT = ("bert", "distilbert", "electra", "mobilebert", "squeezebert", "convbert", "layoutlm")
LIKE_GPT2 = ("gpt2", "gpt_neo", "gptj", "roberta", "bart", "longformer", "led")
UNNAMED = ("", "pretrained", "backend")
SENTENCEPIECE_FILES = ("spiece.model", "tokenizer.model", "sentencepiece.bpe.model")


class Loaded(NamedTuple):
    """What the files hold. `overrides` are settings in the config that must change the pipeline."""

    spec: Json
    config: Json
    overrides: Json
    path: Path


def role_name(config: Json, role: str, default: str) -> str:
    return specs.as_added(config.get(role) or default).content


def require_family(kind: str, known: tuple[str, ...], path: Path) -> None:
    if kind not in (*known, *UNNAMED):
        raise TokenizerFileError(
            f"{path} belongs to a {kind!r} tokenizer, whose rules are not in its files. "
            "Load it in transformers and save it, which writes a tokenizer.json."
        )


def from_vocab_txt(path: Path, config: Json, kind: str) -> Json:
    require_family(kind, LIKE_BERT, path)
    if config.get("never_split") or config.get("do_basic_tokenize") is False:
        raise TokenizerFileError(
            "tutor_tok does not implement never_split or do_basic_tokenize=false. Remove the "
            "option from tokenizer_config.json, and use add_tokens for words that must stay whole."
        )
    vocab = parse_vocab(read_text(path))
    pieces = [token for token in vocab if token[:1] + token[-1:] not in ("[]", "<>")]
    # A few words with capitals, such as iPhone, may have been added to an uncased vocabulary.
    capitalized = [piece for piece in pieces if piece != piece.lower()]
    cased = sum(len(piece) == 1 for piece in capitalized) > 5 or 10 * len(capitalized) > len(pieces)
    spec = specs.bert_stages(lowercase=not cased)
    spec["model"] = specs.wordpiece_model(vocab, role_name(config, "unk_token", "[UNK]"))
    cls, sep = role_name(config, "cls_token", "[CLS]"), role_name(config, "sep_token", "[SEP]")
    return spec | {"post_processor": specs.bert_processor(vocab, cls, sep)}


def from_vocab_json(path: Path, merges_path: Path | None, config: Json, kind: str) -> Json:
    require_family(kind, LIKE_GPT2, path)
    if merges_path is None:
        raise TokenizerFileError(f"{path} needs a merges.txt beside it. Copy that file too.")
    vocab = read_json(path)
    lines = (line.strip(" \t") for line in read_text(merges_path).split("\n"))
    merges = [line for line in lines if line and not line.startswith("#version")]
    made = {line.replace(" ", "") for line in merges}
    if "Ġ" not in vocab or any(token.endswith("</w>") for token in made):
        raise TokenizerFileError(f"{path} is not byte-level BPE. Load its tokenizer.json instead.")
    if sum(len(token) > 1 and token[0] == "Ġ" and token not in made for token in vocab):
        raise TokenizerFileError(
            f"{merges_path} does not make every token of {path}. It may be cut short: "
            "download or save it again."
        )
    spec = specs.byte_level_stages() | {"model": specs.bpe_model(vocab, [])}
    spec["model"]["merges"] = merges
    if not kind.startswith("gpt") and {"<s>", "</s>"} <= vocab.keys():
        spec["post_processor"] = {
            "type": "RobertaProcessing",
            "cls": ["<s>", vocab["<s>"]],
            "sep": ["</s>", vocab["</s>"]],
            "trim_offsets": config.get("trim_offsets", True),
            "add_prefix_space": False,
        }
        if "<mask>" in vocab:
            config.setdefault("mask_token", {"content": "<mask>", "lstrip": True})
    return spec


def stored_sides(spec: Json) -> Json:
    """tokenizer.json may store a padding or a truncation. Only its side outlasts a call."""
    sides = {}
    for stage in ("padding", "truncation"):
        if field(field(spec, stage, dict, {}), "direction", str, "").lower() == "left":
            sides[f"{stage}_side"] = "left"
    return sides


def read_files(find: Finder, source: str, roles: Json) -> Loaded:
    """Everything that the files say. `roles` are the caller's, which win over the config's."""
    path = next(filter(None, map(find, MAIN_FILES)), None)
    if path is None:
        if name := next(filter(find, SENTENCEPIECE_FILES), None):
            raise TokenizerFileError(f"{source} has only {name}. That {CONVERT_SENTENCEPIECE}")
        raise TokenizerFileError(
            f"Found no tokenizer.json, vocab.txt or vocab.json for {source}. Check the name: it "
            "must be a saved tokenizer's folder, or on the hub (offline, already downloaded)."
        )
    config, added, model_config = read_config(find)
    kind = family(config, model_config)
    bare = path.suffix.lower() == ".txt" or path.stem.endswith("vocab")
    with naming(path):
        if kind in NEED_THEIR_CLASS:
            raise unsupported(f"the tokenizer class {kind!r}, whose rules are not in its files")
        if bare and kind in UNNAMED:
            kind = str(model_config.get("model_type", ""))
        if not bare:
            spec = read_json(path, parse_float=str)  # Scores keep their digits: see read_score.
        elif path.suffix.lower() == ".txt":
            spec = from_vocab_txt(path, config | roles, kind)
        else:
            spec = from_vocab_json(path, find("merges.txt"), config, kind)
        spec["model"] = specs.with_type(field(spec, "model", dict))
        # tokenizer.json has the last word on the added tokens that it lists.
        added |= {field(e, "id", int): read_token(e) for e in field(spec, "added_tokens", list, [])}
        spec["added_tokens"] = specs.added_entries(added)
        for name in pipeline_settings(spec):
            if config.get(name) is not None:
                spec = with_setting(spec, name, config[name])
        defaults = family_defaults(kind, config, model_config) | stored_sides(spec)
    overriding = ["add_bos_token", "add_eos_token"] if bare else []
    if kind in (*LIKE_BERT, "roberta", "xlmroberta", "xlm-roberta", "bart", "mpnet", "t5"):
        overriding += ["cls_token", "sep_token", "unk_token", "eos_token"]
    overrides = {name: config.pop(name) for name in overriding if config.get(name) is not None}
    known = {token.content for token in added.values()}
    known.update(spec["model"]["vocab"] if bare else ())
    if kind in UNNAMED[1:] and role_keys(config):  # A config of no family names all of its roles.
        known = set()
    guessed = guess_roles({}, known)
    if guessed.get("cls_token") == "<s>" and "</s>" not in str(spec.get("post_processor")):
        guessed = {role: name for role, name in guessed.items() if role[:3] not in ("cls", "sep")}
    return Loaded(spec, guessed | defaults | config, overrides, path)


def family_defaults(kind: str, config: Json, model_config: Json) -> Json:
    """What transformers' classes assume, and no tokenizer file says."""
    named_class = str((model_config | config).get("tokenizer_class"))
    defaults: Json = {"padding_side": "left"} if kind in PADS_LEFT else {}
    if kind == "mpnet" or (kind == "distilbert" and "DistilBert" in named_class):
        defaults["model_input_names"] = ["input_ids", "attention_mask"]
    if isinstance(size := model_config.get("vocab_size"), int):
        defaults["model_vocab_size"] = size
    return defaults
