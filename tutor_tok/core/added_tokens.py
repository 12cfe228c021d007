"""Added tokens: strings that are picked out of a text before the model sees it.

Generated from book/chapters/12_changing_a_vocabulary.md: edit that chapter, then run `make sync`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tutor_tok.core.normalize import is_whitespace
from tutor_tok.core.unicode_tables import WORD_CHARACTER


@dataclass(unsafe_hash=True)
class AddedToken:
    """A token added to a vocabulary, with the rules for finding it in a text.

    Args:
        content: The token's text.
        single_word: Match only where no letter, digit or underscore touches it.
        lstrip: Swallow the whitespace on its left.
        rstrip: Swallow the whitespace on its right.
        normalized: Look in the normalized text. By default, only ordinary tokens do.
        special: A control token, which `skip_special_tokens` leaves out.
    """

    content: str
    single_word: bool = False
    lstrip: bool = False
    rstrip: bool = False
    normalized: bool | None = None
    special: bool = False

    def __str__(self) -> str:
        return self.content


@cache
def word_character() -> re.Pattern[str]:
    """Compiled on first use, because the class is large and few tokenizers need it."""
    return re.compile(f"[{WORD_CHARACTER}]")


def stands_alone(text: str, start: int, end: int) -> bool:
    """Is text[start:end] free of any word character on either side?"""
    return not word_character().search(text[max(start - 1, 0) : start] + text[end : end + 1])


class StringFinder:
    """Finds strings in a text. Each has an id and options."""

    def __init__(self) -> None:
        self.tokens: dict[str, tuple[int, AddedToken]] = {}
        # For each opening (a token's first two characters), the lengths to try, longest first.
        # 1 is always among them, since the first character may be a token by itself.
        self.lengths: dict[str, list[int]] = {}
        self.openings: set[str] = set()
        self.candidate = re.compile("(?!)")  # Where a token may start. So far, nowhere.

    def add(self, text: str, id: int, token: AddedToken) -> None:
        """Look for `text` from now on."""
        self.tokens[text] = id, token
        self.lengths[text[:2]] = sorted({len(text), *self.lengths.get(text[:2], [1])}, reverse=True)
        if text[:2] not in self.openings:
            self.openings.add(text[:2])
            # With many openings, a pattern is slower than stopping at every character.
            few = len(self.openings) < 50
            self.candidate = re.compile("|".join(map(re.escape, self.openings)) if few else "(?s).")

    def matches(self, text: str) -> Iterator[tuple[int, int]]:
        """The leftmost match, the longest of those that start there, and so on along the text."""
        position = 0
        while self.tokens and (candidate := self.candidate.search(text, position)):
            start = candidate.start()
            position = start + 1
            for length in self.lengths.get(text[start : start + 2], [1]):
                if (found := text[start : start + length]) in self.tokens:
                    position = start + len(found)
                    yield start, position
                    break


class TokenFinder(StringFinder):
    """Finds added tokens in a text, and obeys their options."""

    def sections(self, text: str, split_special: bool = False) -> list[tuple[int, int, int | None]]:
        """The text as (start, end, id) for each added token, with id None for what is between."""
        sections: list[tuple[int, int, int | None]] = []
        done = 0
        for start, end in self.matches(text):
            id, token = self.tokens[text[start:end]]
            if token.special and split_special:
                continue
            if token.single_word and not stands_alone(text, start, end):
                continue
            if token.lstrip:
                start = max(start, done)
                while start > done and is_whitespace(text[start - 1]):
                    start -= 1
            if token.rstrip:
                end = max(end, done)
                while end < len(text) and is_whitespace(text[end]):
                    end += 1
            if start > done:
                sections.append((done, start, None))
            if end > start:
                sections.append((start, end, id))
            done = end
        return [*sections, (done, len(text), None)] if done < len(text) else sections
