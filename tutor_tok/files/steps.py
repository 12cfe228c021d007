"""The normalizer and the pre-tokenizer of a tokenizer.json, as lists of steps."""

import re
import struct
from base64 import b64decode
from typing import Any

from tutor_tok.core import unicode_tables as tables
from tutor_tok.core.byte_level import GPT2_WORD, Prefix, ToBytes
from tutor_tok.core.modern import Isolate, NormalForm
from tutor_tok.core.quirks.behaviours import JOINS, SplitWithBehaviour
from tutor_tok.core.quirks.normalizers import ExactBertNormalizer, Prepend, Replace
from tutor_tok.core.quirks.patterns import Pattern, PatternError
from tutor_tok.core.quirks.precompiled import Precompiled
from tutor_tok.core.sentencepiece import ShowSpaces, split_before
from tutor_tok.core.split import BERT_WORD, BETWEEN_SPACES, Split
from tutor_tok.core.steps import Step
from tutor_tok.files.reading import Json, allow_only, damaged, field, unsupported
from tutor_tok.files.specs import members

COMMON_PUNCTUATION = r"!-/:-@\[-`{-~‘’“”—"


def build_pattern(spec: Json) -> re.Pattern[str] | Pattern:
    match spec.get("pattern"):
        case {"String": str(text)}:
            return re.compile(re.escape(text) or "(?!)")
        case {"Regex": str(source)}:
            try:
                return Pattern(source)
            except PatternError as error:
                raise unsupported(f"{spec['type']} with {source!r:.200}: {error}") from None
    raise damaged(f"The pattern of {spec['type']} is missing or malformed")


def build_normalizer(spec: Json) -> list[Step]:
    match spec["type"]:
        case "BertNormalizer":
            options = ("lowercase", "clean_text", "handle_chinese_chars")
            allow_only(spec, "strip_accents", *options)
            switches = {option: field(spec, option, bool, True) for option in options}
            strip_accents = field(spec, "strip_accents", bool, None)
            return [ExactBertNormalizer(strip_accents=strip_accents, **switches)]
        case "Lowercase":
            return [ExactBertNormalizer(True, False, clean_text=False, handle_chinese_chars=False)]
        case "NFC" | "NFD" | "NFKC" | "NFKD" as form:
            return [NormalForm(form)]
        case "StripAccents":
            return [Replace(re.compile(f"[{tables.MARK}]"), "")]
        case "Prepend":
            return [Prepend(field(spec, "prepend", str))]
        case "Replace":
            content = field(spec, "content", str)
            if spec.get("pattern") == {"String": " "} and len(content) == 1:
                return [ShowSpaces(content)]
            return [Replace(build_pattern(spec), content)]
        case "Strip":
            ends = {"strip_left": r"\A\s+", "strip_right": r"(?<!\s)\s+\z"}
            return [Replace(Pattern(ends[end]), "") for end in ends if field(spec, end, bool)]
        case "Precompiled":
            packed = field(spec, "precompiled_charsmap", str)
            try:
                return [Precompiled(b64decode(packed, validate=True))]
            except (ValueError, struct.error, IndexError) as error:
                raise damaged(f"The precompiled_charsmap is malformed ({error})") from None
    raise unsupported(f"the normalizer {spec['type']}")


def metaspace_options(spec: Json) -> tuple[str, str]:
    """The mark, and when it is put before a text: "always", "first" or "never"."""
    allow_only(spec, "replacement", "str_rep", "add_prefix_space", "prepend_scheme", "split")
    default = "always" if field(spec, "add_prefix_space", bool, True) else "never"
    mark, scheme = field(spec, "replacement", str), field(spec, "prepend_scheme", str, default)
    if len(mark) != 1 or scheme not in ("always", "first", "never"):
        raise unsupported(f"Metaspace with replacement={mark!r} and prepend_scheme={scheme!r}")
    return mark, scheme


def splitting(pattern: Any, behaviour: str, invert: bool = False) -> list[Step]:
    if behaviour not in JOINS:
        raise unsupported(f"the behavior {behaviour!r}")
    if behaviour == "Isolated":
        return [Isolate(pattern)]
    return [SplitWithBehaviour(pattern, behaviour, invert)]


def at_spaces(pattern: re.Pattern[str], separators: str) -> list[Step]:
    """A split that drops all whitespace, and sets each of `separators` apart wherever it stands."""
    step = Split(pattern)
    step.separators = separators
    return [step]


def build_pre_tokenizer(spec: Json) -> list[Step]:
    steps: list[Step] = []
    match spec["type"]:
        case "BertPreTokenizer":
            allow_only(spec)
            return at_spaces(BERT_WORD, COMMON_PUNCTUATION)
        case "WhitespaceSplit":
            return at_spaces(BETWEEN_SPACES, "")
        case "Whitespace":
            word = tables.WORD_CHARACTER
            return at_spaces(re.compile(f"[{word}]+|[^{word}{tables.WHITESPACE}]+"), "")
        case "Digits":
            more = "" if field(spec, "individual_digits", bool, False) else "+"
            return [Isolate(Pattern(f"[{escaped(tables.DIGIT)}]{more}"))]
        case "Punctuation":
            punctuation = Pattern(f"[{escaped(tables.PUNCTUATION)}]")
            return splitting(punctuation, field(spec, "behavior", str, "Isolated"))
        case "Split":
            allow_only(spec, "pattern", "behavior", "invert")
            invert = field(spec, "invert", bool, False)
            return splitting(build_pattern(spec), field(spec, "behavior", str), invert)
        case "Metaspace":
            mark, scheme = metaspace_options(spec)
            steps.append(ShowSpaces(mark))
            if scheme != "never":
                steps.append(Prefix(mark, only_at_start=scheme == "first"))
            return [*steps, split_before(mark)] if field(spec, "split", bool, True) else steps
        case "ByteLevel":
            allow_only(spec, "add_prefix_space", "trim_offsets", "use_regex")
            if field(spec, "add_prefix_space", bool, True):
                steps.append(Prefix(" "))
            if field(spec, "use_regex", bool, True):
                steps.append(Split(GPT2_WORD))
            return [*steps, ToBytes()]
    raise unsupported(f"the pre-tokenizer {spec['type']}")


def escaped(table: str) -> str:
    """A table in the notation of `Pattern`."""
    return re.sub(r"\\U00(\w{6})", r"\\x{\1}", table)


def build_steps(spec: Json) -> tuple[list[Step], list[Step]]:
    """The steps of the normalizer, and those of the pre-tokenizer."""
    return (
        [step for each in members(spec, "normalizer") for step in build_normalizer(each)],
        [step for each in members(spec, "pre_tokenizer") for step in build_pre_tokenizer(each)],
    )
