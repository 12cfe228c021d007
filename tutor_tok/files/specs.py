"""Pieces of tokenizer.json: taking them apart, and making them for a tokenizer that has none."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.core.bpe_training import Pair
from tutor_tok.core.template import Template, bert_templates
from tutor_tok.core.vocabulary import Vocab
from tutor_tok.files.reading import Json, field

# What a Sequence calls its list, in each stage.
STAGES = {
    "normalizer": "normalizers",
    "pre_tokenizer": "pretokenizers",
    "post_processor": "processors",
    "decoder": "decoders",
}
# Older files do not say of what type a component is, but its fields do. The first that fits wins.
TYPE_CLUES = {
    "merges": "BPE",
    "max_input_chars_per_word": "WordPiece",
    "unk_id": "Unigram",
    "vocab": "WordLevel",
    "handle_chinese_chars": "BertNormalizer",
    "strip_left": "Strip",
    "precompiled_charsmap": "Precompiled",
    "prepend": "Prepend",
    "single": "TemplateProcessing",
    "cls trim_offsets": "RobertaProcessing",
    "cls": "BertProcessing",
    "trim_offsets": "ByteLevel",
    "pattern content": "Replace",
    "pattern": "Split",
    "replacement": "Metaspace",
    "prefix": "WordPiece",
    "individual_digits": "Digits",
    "stop": "Strip",
} | dict.fromkeys(STAGES.values(), "Sequence")


def with_type(component: Json) -> Json:
    if stated := field(component, "type", str, None):
        return component | {"type": stated}
    fitting = (kind for keys, kind in TYPE_CLUES.items() if component.keys() >= {*keys.split()})
    return component | {"type": next(fitting, "with no type")}


def members(spec: Json, stage: str) -> list[Json]:
    """Copies of the components of one stage, with every Sequence opened."""
    if spec.get(stage) is None:
        return []
    component = with_type(spec[stage])
    if component["type"] != "Sequence":
        return [component]
    listed = field(component, STAGES[stage], list)
    return [simple for member in listed for simple in members({stage: member}, stage)]


def with_members(spec: Json, stage: str, components: list[Json]) -> Json:
    """A copy of `spec` in which one stage is these components."""
    if len(components) > 1:
        return spec | {stage: {"type": "Sequence", STAGES[stage]: components}}
    return spec | {stage: components[0] if components else None}


def bert_stages(lowercase: bool, strip_accents: bool | None = None, chinese: bool = True) -> Json:
    return {
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": chinese,
            "strip_accents": strip_accents,
            "lowercase": lowercase,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
    }


def byte_level_stages(pattern: str | None = None) -> Json:
    """GPT-2's pipeline, with its own pattern or another."""
    step = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    spec = {"pre_tokenizer": step, "post_processor": step, "decoder": step}
    if pattern is None:
        return spec
    split = {
        "type": "Split",
        "pattern": {"Regex": pattern},
        "behavior": "Isolated",
        "invert": False,
    }
    return with_members(spec, "pre_tokenizer", [split, step | {"use_regex": False}])


def metaspace(mark: str = "▁", scheme: str = "always", split: bool = True) -> Json:
    return {"type": "Metaspace", "replacement": mark, "prepend_scheme": scheme, "split": split}


def metaspace_stages(byte_fallback: bool = False) -> Json:
    decoders = [metaspace(), {"type": "ByteFallback"}] if byte_fallback else [metaspace()]
    return with_members({"pre_tokenizer": metaspace()}, "decoder", decoders)


def wordpiece_model(vocab: Vocab, unk_token: str = "[UNK]") -> Json:
    return {
        "type": "WordPiece",
        "unk_token": unk_token,
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": vocab,
    }


def bpe_model(vocab: Vocab, merges: Iterable[Pair], unk_token: str | None = None) -> Json:
    return {"type": "BPE", "unk_token": unk_token, "vocab": vocab, "merges": list(merges)}


def template_processor(templates: tuple[Template, Template], names: Mapping[int, str]) -> Json:
    def slots(template: Template) -> list[Json]:
        return [
            {"Sequence": {"id": content, "type_id": type_id}}
            if isinstance(content, str)
            else {"SpecialToken": {"id": names[content], "type_id": type_id}}
            for content, type_id in template
        ]

    used = {names[id]: id for template in templates for id, _ in template if isinstance(id, int)}
    return {
        "type": "TemplateProcessing",
        "single": slots(templates[0]),
        "pair": slots(templates[1]),
        "special_tokens": {t: {"id": t, "ids": [id], "tokens": [t]} for t, id in used.items()},
    }


def bert_processor(vocab: Vocab, cls: str = "[CLS]", sep: str = "[SEP]") -> Json | None:
    """BERT's templates, if the vocabulary has the tokens for them."""
    if cls not in vocab or sep not in vocab:
        return None
    names = {vocab[cls]: cls, vocab[sep]: sep}
    return template_processor(bert_templates(vocab[cls], vocab[sep]), names)


def as_added(token: object, special: bool = False) -> AddedToken:
    """A new AddedToken with every option set, from a string, a file's entry or a look-alike."""
    if isinstance(token, str):
        token = {"content": str(token)}
    names = AddedToken.__dataclass_fields__
    given: Json = token if isinstance(token, dict) else {n: getattr(token, n, None) for n in names}
    if not isinstance(given.get("content"), str):
        raise TypeError(f"A token must be a string or an AddedToken, not {token!r}.")
    if not all(isinstance(given.get(name), bool | None) for name in names if name != "content"):
        raise TypeError(f"The options of a token must be True or False: {token!r}.")
    added = AddedToken(**{name: given[name] for name in names if given.get(name) is not None})
    special = special or added.special
    normalized = not special if added.normalized is None else added.normalized
    return replace(added, special=special, normalized=normalized)


def added_entries(added: Mapping[int, AddedToken]) -> list[Json]:
    return [{"id": id, **vars(token)} for id, token in sorted(added.items())]
