"""A whole tokenizer.json as working stages. The post-processor and the decoder are built here."""

import re
from dataclasses import dataclass
from functools import partial

from tutor_tok.core.byte_level import token_bytes
from tutor_tok.core.decoding import Decoder, Rewrite, wordpiece_text
from tutor_tok.core.encoder import Model
from tutor_tok.core.modern import fallback_bytes
from tutor_tok.core.quirks.normalizers import Replace
from tutor_tok.core.sentencepiece import metaspace_text
from tutor_tok.core.steps import Step
from tutor_tok.core.template import Template, bert_templates
from tutor_tok.files.models import build_model
from tutor_tok.files.reading import Json, damaged, field, unsupported
from tutor_tok.files.specs import members
from tutor_tok.files.steps import build_pattern, build_steps, metaspace_options


def build_template(spec: Json, name: str, texts: list[str]) -> Template:
    template: list[tuple[int | str, int]] = []
    special_tokens = field(spec, "special_tokens", dict)
    for slot in field(spec, name, list):
        match slot:
            case {"Sequence": {"id": str(text), "type_id": int(type_id)}}:
                template.append((text, type_id))
            case {"SpecialToken": {"id": str(token), "type_id": int(type_id)}}:
                ids = field(field(special_tokens, token, dict), "ids", list)
                template += [(id, type_id) for id in ids]
            case _:
                raise damaged(f"The template's slot {slot!r:.60} is malformed")
    if [content for content, _ in template if not isinstance(content, int)] != texts:
        raise unsupported(f"a TemplateProcessing whose texts are not {' then '.join(texts)}")
    return template


def build_templates(spec: Json) -> tuple[Template, Template]:
    processors = members(spec, "post_processor")
    match [each for each in processors if each["type"] != "ByteLevel"]:
        case []:
            return [("A", 0)], [("A", 0), ("B", 1)]
        case [{"type": "TemplateProcessing"} as only]:
            return build_template(only, "single", ["A"]), build_template(only, "pair", ["A", "B"])
        case [{"type": "BertProcessing", "cls": [_, int(cls)], "sep": [_, int(sep)]}]:
            return bert_templates(cls, sep)
        case [{"type": "RobertaProcessing", "cls": [_, int(cls)], "sep": [_, int(sep)]}]:
            single: Template = [(cls, 0), ("A", 0), (sep, 0)]
            return single, [*single, (sep, 0), ("B", 0), (sep, 0)]
    raise unsupported("the post-processor " + " then ".join(each["type"] for each in processors))


def build_rewrite(spec: Json, fused: bool) -> Rewrite:
    """One decoder's work on a token, or with `fused` on the whole text."""
    match spec["type"]:
        case "WordPiece":
            prefix, cleanup = field(spec, "prefix", str), field(spec, "cleanup", bool, True)
            return partial(wordpiece_text, prefix=prefix, cleanup=cleanup)
        case "Metaspace":
            mark, scheme = metaspace_options(spec)
            return partial(metaspace_text, mark=mark, prefix=scheme != "never")
        case "Replace":
            replace = Replace(build_pattern(spec), field(spec, "content", str))
            return lambda token, first: replace(token)
        case "Strip":
            char = re.escape(field(spec, "content", str))
            start, stop = abs(field(spec, "start", int)), abs(field(spec, "stop", int))
            ends = re.compile(rf"\A{char}{{,{start}}}" + (rf"|{char}{{,{stop}}}\Z" if stop else ""))
            return lambda token, first: ends.sub("", token) if first or not fused else token
    raise unsupported(f"the decoder {spec['type']}")


def acts_locally(spec: Json) -> bool:
    """Can this decoder work on a text as it arrives, with no need to see the rest?"""
    match spec:
        case {"type": "Replace", "pattern": {"String": str(old)}}:
            return len(old) == 1
        case {"type": "Strip", "start": 0 | 1, "stop": 0}:
            return True
    return False


def build_decoder(spec: Json) -> tuple[Decoder, bool]:
    """The decoder, and whether it can work on a stream."""
    if spec.get("decoder") is None:
        return Decoder([lambda token, first: token if first else " " + token]), True
    token_steps: list[Rewrite] = []
    text_steps: list[Rewrite] = []
    decoder = Decoder(token_steps, text_steps=text_steps)
    in_bytes, fused, streams = False, False, True
    for each in members(spec, "decoder"):
        kind = each["type"]
        if kind == "Fuse":
            fused = True
        elif kind in ("ByteLevel", "ByteFallback") and not (in_bytes or fused):
            decoder.to_bytes = token_bytes if kind == "ByteLevel" else fallback_bytes
            in_bytes, fused = True, kind == "ByteLevel"
        elif fused or (in_bytes and kind == "Replace" and acts_locally(each)):
            text_steps.append(build_rewrite(each, fused))
            streams = streams and acts_locally(each)
        elif not in_bytes or (kind == "Metaspace" and not text_steps):
            token_steps.append(build_rewrite(each, fused))
        else:
            raise unsupported(f"the decoder {kind} between ByteFallback and Fuse")
    return decoder, streams


@dataclass(frozen=True)
class Stages:
    """The working parts of a tokenizer, in the order in which text meets them.

    Attributes:
        normalizers: Steps that tidy the text.
        pre_tokenizers: Steps that turn the tidied text into words. There may be none.
        model: The WordPiece, BPE or Unigram that turns a word into tokens.
        templates: Where special tokens go, for one text and for a pair.
        trims: For each post-processor that takes spaces out of offsets: does it keep the first?
        decoder: The way from tokens back to text.
        streams: Can the decoder work on a text as it arrives?
        byte_level: Are the model's tokens spelt in stand-ins for bytes?
    """

    normalizers: list[Step]
    pre_tokenizers: list[Step]
    model: Model
    templates: tuple[Template, Template]
    trims: list[bool]
    decoder: Decoder
    streams: bool
    byte_level: bool

    @property
    def template_ids(self) -> set[int]:
        return {id for template in self.templates for id, _ in template if isinstance(id, int)}


def build_trims(spec: Json) -> list[bool]:
    trimming = (p for p in members(spec, "post_processor") if field(p, "trim_offsets", bool, False))
    return [field(each, "add_prefix_space", bool, True) for each in trimming]


def build_stages(spec: Json, model: Model | None = None) -> Stages:
    """The stages that `spec` describes. Pass its model if that has been built already."""
    return Stages(
        *build_steps(spec),
        model or build_model(spec["model"]),
        build_templates(spec),
        build_trims(spec),
        *build_decoder(spec),
        byte_level=any(each["type"] == "ByteLevel" for each in members(spec, "pre_tokenizer")),
    )
