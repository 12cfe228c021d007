"""Writing a tokenizer's files: all of them, or none."""

import json
from collections.abc import Mapping
from pathlib import Path

from tutor_tok.files.atomic import replacing
from tutor_tok.files.config import optional_json
from tutor_tok.files.edits import kinds, pipeline_settings
from tutor_tok.files.reading import Json
from tutor_tok.files.source import MORE_TEMPLATES, in_folder
from tutor_tok.files.specs import STAGES

REBUILT_AS_QWEN = ("qwen2", "qwen3_5", "qwen3_5_moe", "qwen3_5_moe_text", "qwen4_exp")
# An earlier save may have left these, and a reader would take them for part of this one.
SUPERSEDED = ("vocab.txt", "chat_template.jinja", f"{MORE_TEMPLATES}/*.jinja")


def to_json(value: object, indent: int | None = 2) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def tokenizer_json(spec: Json) -> str:
    """The text of tokenizer.json. No call's padding or truncation is ever part of it."""
    model = {key: value for key, value in spec["model"].items() if key != "dropout"}
    whole = {"version": "1.0", "truncation": None, "padding": None}
    whole |= {stage: spec.get(stage) for stage in ("added_tokens", *STAGES)}
    if model["type"] != "Unigram":
        return to_json(whole | {"model": model}) + "\n"
    # json cannot be told which digits to write, and a score must keep the ones it came with.
    rows = ",\n".join(f"      [{to_json(piece)}, {score}]" for piece, score in model.pop("vocab"))
    head, _, tail = to_json(whole | {"model": model | {"vocab": []}}).rpartition("[]")
    return f"{head}[\n{rows}\n    ]{tail}\n"


def without_gaps(vocab: Mapping[str, int], added: Mapping[int, str]) -> dict[str, int]:
    """A token for every id, since other readers number added tokens from the vocabulary's size."""
    tokens = {**added, **{id: token for token, id in vocab.items()}}
    return {tokens.get(id, f"[no token {id}]"): id for id in range(max(vocab.values()) + 1)}


def vocabulary_texts(model: Json, name_prefix: str = "") -> dict[str, str]:
    """The files in which WordPiece and BPE were kept before there was a tokenizer.json."""
    if model["type"] == "WordPiece" and not any({"\n", "\r"} & set(t) for t in model["vocab"]):
        tokens = without_gaps(model["vocab"], {})
        return {f"{name_prefix}vocab.txt": "".join(token + "\n" for token in tokens)}
    if model["type"] == "BPE" and not any({" ", "\n", "\r"} & set(t) for t in model["vocab"]):
        merges = (merge if isinstance(merge, str) else " ".join(merge) for merge in model["merges"])
        return {
            f"{name_prefix}vocab.json": to_json(model["vocab"], None),
            f"{name_prefix}merges.txt": "\n".join(["#version: 0.2", *merges, ""]),
        }
    return {}


def kept_from_rebuilding(folder: Path, spec: Json) -> Json:
    """Beside a Qwen model, transformers puts Qwen's pipeline round whatever vocabulary it finds.

    It does so whatever class the config names, unless the config has an `auto_map`.
    """
    kind = optional_json(in_folder(folder), "config.json").get("model_type")
    steps = kinds(spec, "normalizer") + kinds(spec, "pre_tokenizer")
    like_qwen = steps == ["NFC", "Split", "ByteLevel"]
    return {"auto_map": {"AutoTokenizer": []}} if kind in REBUILT_AS_QWEN and not like_qwen else {}


def file_texts(spec: Json, config: Json) -> dict[str, str]:
    model, texts = dict(spec["model"]), {}
    if model["type"] != "Unigram":
        added = {entry["id"]: entry["content"] for entry in spec["added_tokens"]}
        model["vocab"] = without_gaps(model["vocab"], added)
    if model["type"] == "WordPiece":
        texts = vocabulary_texts(model)
    listed = {str(e["id"]): {k: v for k, v in e.items() if k != "id"} for e in spec["added_tokens"]}
    config = config | pipeline_settings(spec) | {"added_tokens_decoder": listed}
    # This class takes tokenizer.json as it stands. The others rebuild it by their own rules.
    config["tokenizer_class"] = "PreTrainedTokenizerFast"
    if isinstance(named := config.get("chat_template"), dict):
        config["chat_template"] = [{"name": name, "template": named[name]} for name in named]
    texts["tokenizer_config.json"] = to_json(config) + "\n"
    return texts | {"tokenizer.json": tokenizer_json(spec | {"model": model})}


def write_files(
    folder: Path, texts: Mapping[str, str], superseded: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """Write all of the files or none, and remove those that they supersede. Returns their paths."""
    paths = [folder / name for name in texts]
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Give a folder to save in.")
    stale = [path for name in superseded for path in folder.glob(name) if path not in paths]
    with replacing(paths, stale) as scratch:
        for name, text in texts.items():
            (scratch / name).write_bytes(text.encode())
    return tuple(map(str, paths))
