"""Byte-level BPE: GPT-2's pre-tokenizer, and its printable stand-ins for the 256 bytes.

Generated from book/chapters/07_bytes.md: edit that chapter, then run `make sync`.
"""

from codecs import charmap_decode
from collections.abc import Sequence
from dataclasses import dataclass

from tutor_tok.core.quirks.patterns import Pattern
from tutor_tok.core.steps import Normalizer


def make_stand_ins() -> str:
    """A visible character for each byte: its own if it has one, else the next from U+0100."""
    visible = {*range(0x21, 0x7F), *range(0xA1, 0x100)} - {0xAD}
    spare = iter(range(0x100, 0x200))
    return "".join(chr(byte if byte in visible else next(spare)) for byte in range(256))


STAND_INS = make_stand_ins()


class ToBytes(Normalizer):
    """The step that spells a text's UTF-8 bytes in stand-ins."""

    def __call__(self, text: str) -> str:
        return charmap_decode(text.encode(), "strict", STAND_INS)[0]

    def trace(self, text: str) -> Sequence[str]:
        return self(text) if text.isascii() else list(map(self, text))


BYTE_OF = {stand_in: byte for byte, stand_in in enumerate(STAND_INS)}


def token_bytes(token: str) -> bytes:
    """The bytes that a token spells. One that is not made of stand-ins is plain text."""
    try:
        return bytes([BYTE_OF[char] for char in token])
    except KeyError:
        return token.encode()


GPT2_WORD = Pattern(r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+")


@dataclass
class Prefix(Normalizer):
    """The step that puts a mark, such as a space, before a text that lacks one."""

    mark: str
    only_at_start: bool = False

    def __call__(self, text: str) -> str:
        return text if not text or text.startswith(self.mark) else self.mark + text

    def trace(self, text: str) -> Sequence[str]:
        return [self(text[0]), *text[1:]] if text else []
