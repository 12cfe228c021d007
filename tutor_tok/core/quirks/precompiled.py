"""SentencePiece's precompiled normalizer, as the reference runs it. It is close to NFKC."""

import re
import struct
from collections.abc import Sequence
from functools import cache

from tutor_tok.core.steps import Normalizer
from tutor_tok.core.unicode_tables import GRAPHEME


class CharacterMap:
    """SentencePiece's table of replacements: a trie packed into 32-bit units, then the texts."""

    def __init__(self, packed: bytes) -> None:
        (size,) = struct.unpack_from("<I", packed)
        self.units: tuple[int, ...] = struct.unpack_from(f"<{size // 4}I", packed, 4)
        self.texts = packed[4 + size :]
        if not size or size % 1024 or not self.texts.endswith(b"\0"):
            raise ValueError("the character map is cut short")
        if any(u >> 31 and u & 0x7FFFFFFF >= len(self.texts) for u in self.units):
            raise ValueError("the character map lacks some of its texts")

    def children(self, node: int) -> int:
        unit = self.units[node]
        return node ^ ((unit >> 10) << (8 if unit & 0x200 else 0))

    def lookup(self, text: str) -> str | None:
        """The replacement for the shortest start of `text` that has one."""
        node = 0
        for byte in text.encode():
            node = self.children(node) ^ byte
            if not byte or self.units[node] & 0x800000FF != byte:
                return None
            if self.units[node] & 0x100:  # A key ends here.
                start = self.units[self.children(node)] & 0x7FFFFFFF
                return self.texts[start : self.texts.index(0, start)].decode()
        return None


beyond_ascii = re.compile("[^ -~][^!-~]*")


@cache
def short_cluster() -> re.Pattern[str]:
    """A character that may join a neighbour in a cluster of under 6 bytes. Longer ones are moot."""
    joiners = "{Prepend}{Extend}{SpacingMark}".format(**GRAPHEME)
    near = re.sub(r"\\U\w{8}(-\\U\w{8})?", "", joiners)  # One range for the rest is quicker.
    two_wide = f"[^\0-\u07ff][^\0-\u07ff{GRAPHEME['Prepend']}]"
    return re.compile(f"[\r\u200d{near}\U00010000-\U0010ffff](?<!{two_wide})")


@cache
def grapheme() -> re.Pattern[str]:
    """Unicode's grapheme cluster, less the rules for flags and Hangul, which make long ones."""
    pattern = (
        "\r\n|[\r\n{Control}]|[{Prepend}]*"
        "(?:[{Picture}](?:[{Extend}]*+\u200d[{Picture}])*"
        "|[{Consonant}](?:[{InsideConjunct}]*+[{Linker}][{InsideConjunct}{Linker}]*+[{Consonant}])*"
        "|[^\r\n{Control}])[{Extend}\u200d{SpacingMark}]*"
    )
    return re.compile(pattern.format(**GRAPHEME))


class Precompiled(Normalizer):
    """Replace a short grapheme whole if the map has it, and otherwise each character alone."""

    def __init__(self, packed: bytes) -> None:
        self.map = CharacterMap(packed)
        self.keeps_ascii = all(self.map.lookup(chr(code)) is None for code in range(32, 127))

    def rewrite_character(self, char: str) -> str:
        new = self.map.lookup(char)
        return char if new is None else new

    def __call__(self, text: str) -> str:
        unusual = " ".join(beyond_ascii.findall(text))
        if not self.keeps_ascii or short_cluster().search(unusual):
            return "".join(self.trace(text))
        if all(self.rewrite_character(char) == char for char in set(unusual)):
            return text
        return beyond_ascii.sub(lambda run: "".join(map(self.rewrite_character, run[0])), text)

    def trace(self, text: str) -> Sequence[str]:
        if self.keeps_ascii and text.isascii() and text.isprintable():
            return text
        pieces = list(map(self.rewrite_character, text))
        for match in grapheme().finditer(text) if short_cluster().search(text) else ():
            cluster, size = match[0], len(match[0])
            new = self.map.lookup(cluster) if size > 1 and len(cluster.encode()) < 6 else None
            if new is not None:
                shared_out = [new[i : i + 1] for i in range(size - 1)] + [new[size - 1 :]]
                pieces[match.start() : match.end()] = shared_out
        if not all(pieces):
            # In the reference, a deleted character takes the end of an expansion just before it.
            for i in range(1, len(pieces)):
                if not pieces[i] and len(pieces[i - 1]) > 1:
                    pieces[i - 1], pieces[i] = pieces[i - 1][:-1], pieces[i - 1][-1]
        return pieces
