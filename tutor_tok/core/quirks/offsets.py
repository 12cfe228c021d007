"""Offsets that the reference gives where a token does not simply spell its text."""

import re
from itertools import accumulate

from tutor_tok.core.steps import Span
from tutor_tok.core.unicode_tables import WHITESPACE

is_byte_token = re.compile("<0x[0-9A-F]{2}>").fullmatch
leading_spaces = re.compile(f"[Ġ{WHITESPACE}]*").match


def spans_by_bytes(word: str, tokens: list[str]) -> list[Span]:
    """BPE lays its tokens end to end in UTF-8, even if it has dropped a symbol between them."""
    owners = [i for i, char in enumerate(word) for _ in char.encode()]
    ends = list(accumulate(1 if is_byte_token(t) else len(t.encode()) for t in tokens))
    owners += owners[-1:] * (max(ends, default=0) - len(owners))
    return [(owners[start], owners[end - 1] + 1) for start, end in zip([0, *ends], ends)]


def spaces_around(token: str) -> tuple[int, int]:
    """How many characters at each end of a token are whitespace, or the stand-in for a space."""
    left, right = leading_spaces(token), leading_spaces(token[::-1])
    return left.end() if left else 0, right.end() if right else 0


def trim_offsets(text: str, span: Span, leading: int, trailing: int) -> Span:
    """RoBERTa's offsets leave out the spaces that a token has at either end."""
    start, end = span
    # A prefix space is in the token but was never in the text, so there is nothing to skip.
    if leading and text[start : start + 1].isspace():
        start = start + leading if start + leading < end else end
    return start, max(end - trailing, start) if 0 < trailing <= end else end
