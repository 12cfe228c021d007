"""Settings that change the pipeline itself. Each edit gives a new tokenizer.json."""

from collections.abc import Callable, Mapping

from tutor_tok.core.template import Template
from tutor_tok.files.reading import Json
from tutor_tok.files.specs import members, metaspace, template_processor, with_members
from tutor_tok.files.stages import build_templates, build_trims
from tutor_tok.files.steps import metaspace_options

BERT_SETTINGS = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}
LLAMA_NORMALIZER: list[Json] = [
    {"type": "Prepend", "prepend": "▁"},
    {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
]
LLAMA_STRIP = {"type": "Strip", "content": " ", "start": 1, "stop": 0}


def kinds(spec: Json, stage: str) -> list[str]:
    return [each["type"] for each in members(spec, stage)]


def changed(spec: Json, stage: str, kind: str, **fields: object) -> Json:
    """Set these fields in every component of a kind."""
    edited = [each | fields if each["type"] == kind else each for each in members(spec, stage)]
    return with_members(spec, stage, edited) if edited else spec


def pipeline_settings(spec: Json) -> Json:
    """The value of each setting that applies to this pipeline."""
    settings: Json = {}
    for each in members(spec, "normalizer") + members(spec, "pre_tokenizer"):
        kind, prefix = each["type"], None
        if kind == "BertNormalizer":
            settings |= {name: each.get(key, True) for name, key in BERT_SETTINGS.items()}
            settings["strip_accents"] = each.get("strip_accents")
        elif kind == "ByteLevel":
            prefix = each.get("add_prefix_space", True)
        elif kind == "Metaspace":
            prefix = metaspace_options(each)[1] != "never"
        elif each in LLAMA_NORMALIZER:
            prefix = kind == "Prepend"
        if prefix is not None:
            settings["add_prefix_space"] = settings.get("add_prefix_space") or prefix
    return settings


def with_setting(spec: Json, name: str, value: bool | None) -> Json:
    """Obey `add_prefix_space`, `legacy` or one of BERT's settings, or else refuse."""
    if name == "legacy":
        return with_legacy(spec, bool(value))
    settings = pipeline_settings(spec)
    if name not in settings:
        lowered = name == "do_lower_case" and "Lowercase" in kinds(spec, "normalizer")
        if value is None or value == lowered:
            return spec
        needs = "BERT's normalizer" if name in BERT_SETTINGS else "tokens that hold spaces"
        raise ValueError(f"{name}={value} needs {needs}, and this tokenizer has none.")
    if settings[name] == value:
        return spec
    if name in BERT_SETTINGS:
        return changed(spec, "normalizer", "BertNormalizer", **{BERT_SETTINGS[name]: value})
    return with_prefix_space(spec, bool(value))


def with_prefix_space(spec: Json, wanted: bool) -> Json:
    """One space before the text, or none. The spaces between its words must never change."""
    normalizers, steps = members(spec, "normalizer"), members(spec, "pre_tokenizer")
    if "ByteLevel" in kinds(spec, "pre_tokenizer"):
        # After another step, ByteLevel would put a space before every piece.
        prefix = metaspace(" ", split=False)
        steps = [each for each in steps if each != prefix]
        alone = steps[0]["type"] == "ByteLevel"
        steps = [prefix, *steps] if wanted and not alone else steps
        spec = with_members(spec, "pre_tokenizer", steps)
        spec = changed(spec, "pre_tokenizer", "ByteLevel", add_prefix_space=wanted and alone)
        return changed(spec, "post_processor", "RobertaProcessing", add_prefix_space=wanted)
    if LLAMA_NORMALIZER[1] in normalizers:
        normalizers = [each for each in normalizers if each != LLAMA_NORMALIZER[0]]
        normalizers = [LLAMA_NORMALIZER[0], *normalizers] if wanted else normalizers
    if kinds(spec, "pre_tokenizer")[:2] == ["WhitespaceSplit", "Metaspace"]:
        # That pair turns the prefix into the only trace of a space. Keep the spaces instead.
        normalizers.append({"type": "Strip", "strip_left": False, "strip_right": True})
        normalizers.append({"type": "Replace", "pattern": {"Regex": r"\s+"}, "content": " "})
        steps = steps[1:]
    spec = with_members(with_members(spec, "normalizer", normalizers), "pre_tokenizer", steps)
    if "Fuse" in kinds(spec, "decoder") and "Metaspace" not in kinds(spec, "decoder"):
        decoders = [each for each in members(spec, "decoder") if each != LLAMA_STRIP]
        spec = with_members(spec, "decoder", [*decoders, LLAMA_STRIP] if wanted else decoders)
    scheme = "always" if wanted else "never"
    for stage in ("pre_tokenizer", "decoder"):
        spec = changed(spec, stage, "Metaspace", prepend_scheme=scheme, add_prefix_space=wanted)
    return spec


def with_legacy(spec: Json, legacy: bool) -> Json:
    """Does the text after an added token get a ▁, as the start of the text does?"""
    if members(spec, "normalizer") == LLAMA_NORMALIZER and not members(spec, "pre_tokenizer"):
        modern = {"normalizer": None, "pre_tokenizer": metaspace(scheme="first", split=False)}
        return spec if legacy else spec | modern
    if not pipeline_settings(spec).get("add_prefix_space"):
        return spec
    if kinds(spec, "pre_tokenizer") == ["Metaspace"]:
        scheme = "always" if legacy else "first"
        return changed(spec, "pre_tokenizer", "Metaspace", prepend_scheme=scheme)
    if not legacy:
        raise ValueError("legacy=False is for pipelines like Llama 2's. Leave it out for this one.")
    return spec


def with_templates(
    spec: Json, edit: Callable[[Template], Template], names: Mapping[int, str]
) -> Json:
    """Edit both templates. What the post-processor does to offsets stays as it is."""
    single, pair = before = build_templates(spec)
    if (after := (edit(single), edit(pair))) == before:
        return spec
    trim = {"type": "ByteLevel", "trim_offsets": True}
    trims = [trim | {"add_prefix_space": keeps_first} for keeps_first in build_trims(spec)]
    return with_members(spec, "post_processor", [*trims, template_processor(after, names)])


def has_marker(template: Template, id: int | None, side: str) -> bool:
    """Does the template put this token at its "left" or its "right" end?"""
    return bool(template[0 if side == "left" else -1][0] == id)


def with_marker(template: Template, id: int, side: str, wanted: bool) -> Template:
    """The template with, or without, a token on one side of each text."""
    order = 1 if side == "right" else -1
    slots, marked = list(template[::order]), []
    while slots:
        content, type_id = slot = slots.pop(0)
        marked.append(slot)
        if content in ("A", "B") and wanted:
            marked.append((id, type_id))
        elif content in ("A", "B") and slots and slots[0][0] == id:
            slots.pop(0)
    return marked[::order]


def with_token_swapped(template: Template, old: int, new: int, side: str | None) -> Template:
    """With a side, only the tokens on that side of a text change: GPT-2's BOS is its EOS too."""
    if side is None:
        return [(new if content == old else content, type_id) for content, type_id in template]
    return with_marker(with_marker(template, old, side, False), new, side, True)


def with_unknown(model: Json, token: str, id: int) -> Json:
    """The model with another of its own tokens as the unknown one."""
    return model | ({"unk_id": id} if model["type"] == "Unigram" else {"unk_token": token})
