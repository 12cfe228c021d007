r"""Split patterns, written for the reference's engine (Oniguruma), run on Python's `re`.

`re` has no \p{L}, and its \s, \w and case folding differ. So every class is spelt out as ranges
from the reference's own tables, and a construct that is not known to mean the same is refused.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache

from tutor_tok.core.unicode_tables import PROPERTIES, WHITESPACE, WORD

Ranges = list[tuple[int, int]]

PART = re.compile(
    r"\\[pP]\{[^}]*\}|\\x\{\w+\}|\\x[0-7][0-9a-fA-F]|\\u[0-9a-fA-F]{4}|\\.|\[:\^?\w+:\]|\[\^?|&&"
    r"|\(\?(?:[:=!>]|<[=!]|i:|.)|\{(?:\d+,?\d*|,\d+)\}[+?]?|.",
    re.DOTALL,
)
CONTROLS = dict(zip("tnrfvae", "\t\n\r\f\v\a\x1b"))
ANCHORS = {"^": r"(?:\A|(?<=\n)(?!\Z))", "$": r"(?=\n|\Z)", r"\A": r"\A", r"\z": r"\Z"}
GROUPS = ("(?:", "(?=", "(?!", "(?>", "(?<=", "(?<!")
LIGATURES = ("ss", "st", "ff", "fi", "fl")
FOLDS = {"s": "ſ", "k": "\u212a"}  # The only characters beyond ASCII that fold to an ASCII letter.


class PatternError(ValueError):
    """A pattern is malformed, or uses a construct that Python would read differently."""


def refusal(construct: str) -> PatternError:
    return PatternError(f"the construct {construct!r} is not supported in a pattern")


@cache
def read_table(table: str) -> Ranges:
    found = re.findall(r"\\[uU](\w+)(?:-\\[uU](\w+))?", table)
    return [(int(low, 16), int(high or low, 16)) for low, high in found]


def complement(ranges: Ranges) -> Ranges:
    gaps, reached = [], 0
    for low, high in [*sorted(ranges), (sys.maxunicode + 1, 0)]:
        if low > reached:
            gaps.append((reached, low - 1))
        reached = max(reached, high + 1)
    return gaps


def members(part: str, in_class: bool) -> Ranges:
    """The code points that a character or an escape stands for."""
    if len(part) == 1 or (part[0] == "\\" and (part[1] in CONTROLS or not part[1].isalnum())):
        code = ord(part if len(part) == 1 else CONTROLS.get(part[1], part[1]))
        return [(code, code)]
    if re.fullmatch(r"\\(x\{[0-9a-fA-F]{1,6}\}|[xu][0-9a-fA-F]+)", part):
        code = int(part[2:].strip("{}"), 16)
        return [(code, code)]
    word = WORD["in_class" if in_class else "alone"]
    table = {r"\s": WHITESPACE, r"\d": PROPERTIES["Nd"], r"\w": word}.get(part.lower(), "")
    if part[:3] in (r"\p{", r"\P{"):
        name = part[3:-1]  # A single letter, such as L, stands for Lu, Ll and the rest.
        keys = [key for key in PROPERTIES if name == key or (len(key) == 2 and name == key[0])]
        table = "".join(PROPERTIES[key] for key in keys)
    if not table:
        raise refusal(part)
    return complement(read_table(table)) if part[1].isupper() else read_table(table)


def fold_case(ranges: Ranges) -> Ranges:
    if any(high > 127 for _, high in ranges):
        raise refusal("(?i:...) round characters outside ASCII")
    letters = {chr(code).lower() for low, high in ranges for code in range(low, high + 1)}
    return [(ord(c), ord(c)) for low in letters for c in low + low.upper() + FOLDS.get(low, "")]


def read_class(opening: str, parts: list[str], ignore_case: bool) -> Ranges:
    """Take parts, from the end of the list, up to the bracket that closes the class."""
    ranges: Ranges = []
    while parts and (parts[-1] != "]" or not ranges):
        part = parts.pop()
        if part in ("[", "[^"):
            ranges += read_class(part, parts, ignore_case)
        elif part[0] in "({" and len(part) > 1:  # In a class, these are just characters.
            parts += reversed(part)
        elif parts[-1:] == ["-"] and parts[-2:-1] not in ([], ["]"]):
            parts.pop()
            ends = members(part, True) + members(parts.pop(), True)
            if len(ends) > 2 or ends[0] > ends[1]:
                raise refusal(f"{part}-")
            ranges.append((ends[0][0], ends[1][1]))
        else:
            ranges += members(part, True)
    if not parts:
        raise PatternError("a [ is never closed")
    parts.pop()
    ranges = fold_case(ranges) if ignore_case else ranges
    return complement(ranges) if opening == "[^" else ranges


def spell(ranges: Ranges, highest: int) -> str:
    """A class for `re`, good for texts with no code point above `highest`."""
    joined = [(a, min(b, highest)) for a, b in complement(complement(ranges)) if a <= highest]
    inside = "".join(f"{re.escape(chr(low))}-{re.escape(chr(high))}" for low, high in joined)
    if len(joined) == 1 and joined[0][0] == joined[0][1]:
        return re.escape(chr(joined[0][0]))
    return f"[{inside}]" if inside else r"[^\s\S]"


def translate(source: str, highest: int) -> str:
    parts, pieces, ignoring = PART.findall(source)[::-1], [], [False]
    while parts:
        part = parts.pop()
        if part in ("(", "(?i:", *GROUPS):
            ignoring.append(ignoring[-1] or part == "(?i:")
            pieces.append(part if part in GROUPS else "(?:")
        elif part == ")":
            ignoring = ignoring[:-1] or [False]
            pieces.append(part)
        elif part in ANCHORS or part in "|*+?.":
            pieces.append(ANCHORS.get(part, part))
        elif part == r"\b":
            word = spell(members(r"\w", False), highest)
            pieces.append(f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))")
        elif part[0] == "{" and len(part) > 1:
            if part[-1] == "+" or (part[-1] == "?" and "," not in part):  # These repeat a repeat.
                raise refusal(part)
            pieces.append(part)
        elif part in ("[", "[^"):
            pieces.append(spell(read_class(part, parts, ignoring[-1]), highest))
        else:
            # With case ignored, Oniguruma lets one character such as ß match two letters.
            if ignoring[-1] and (part + "".join(parts[-1:])).lower() in LIGATURES:
                raise refusal(f"(?i:{part}{parts[-1]})")
            ranges = members(part, False)
            pieces.append(spell(fold_case(ranges) if ignoring[-1] else ranges, highest))
    return "".join(pieces)


class Pattern:
    r"""A pattern as tokenizer.json writes it, with classes such as \p{L} for any letter."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.compiled: dict[int, re.Pattern[str]] = {}
        self.for_text("")  # A bad pattern is refused at once.

    def __repr__(self) -> str:
        return f"Pattern({self.pattern!r})"

    def for_text(self, text: str) -> re.Pattern[str]:
        """Smaller classes are quicker, so they leave out what this text cannot hold."""
        if text.isascii():
            highest = 0x7F
        else:
            highest = 0xFFFF if len(text.encode("utf-16-le")) == 2 * len(text) else sys.maxunicode
        if highest not in self.compiled:
            try:
                self.compiled[highest] = re.compile(translate(self.pattern, highest))
            except (re.error, OverflowError) as error:
                raise PatternError(f"the pattern is malformed: {error}") from None
        return self.compiled[highest]

    def findall(self, text: str) -> list[str]:
        return self.for_text(text).findall(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        """The matches as Oniguruma finds them: none is empty just where another has ended."""
        compiled, reached = self.for_text(text), -1
        for match in compiled.finditer(text):
            if match.start() == match.end():
                break
            reached = match.end()
            yield match
        else:
            return
        position = max(reached, 0)
        while position <= len(text) and (found := compiled.search(text, position)):
            if found.end() == reached:
                position += 1
                continue
            position = reached = found.end()
            yield found
