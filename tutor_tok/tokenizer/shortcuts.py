"""Quicker forms of the steps, and where to cache between them. None may change a result."""

import re
from collections.abc import Sequence
from copy import copy

from tutor_tok.core.cache import Budget, Cache
from tutor_tok.core.normalize import BertNormalizer
from tutor_tok.core.split import BETWEEN_SPACES, Split, split_words
from tutor_tok.core.steps import Step

CACHE_BYTES = 256 * 2**20


def with_cached_characters(step: Step, budget: Budget) -> Step:
    """A normalizer that works on one character at a time needs to work each out only once."""
    if not hasattr(step, "rewrite_character"):
        return step
    cached = copy(step)
    vars(cached)["rewrite_character"] = Cache(step.rewrite_character, budget).__getitem__
    if isinstance(step, BertNormalizer):
        table = {code: step.rewrite_character(chr(code)) or None for code in range(128)}
        slowly = cached.split

        def split(text: str) -> list[str]:
            return [new] if text.isascii() and (new := text.translate(table)) else slowly(text)

        vars(cached)["split"] = split
    return cached


class AtSpaces(Split):
    """The split at whitespace. `str.split` is quicker, but takes four more characters for it."""

    def split(self, text: str) -> list[str]:
        differs = "\x1c" in text or "\x1d" in text or "\x1e" in text or "\x1f" in text
        return super().split(text) if differs else text.split()


def early_split(steps: Sequence[Step]) -> Split | None:
    """A split of the raw text, so that normalizing too can be looked up word by word.

    It is safe only if every step up to the first split has promised, by naming its `separators`,
    to see the same words on each side of a space or a separator as it would in the whole text.
    """
    separators = ""
    for step in steps:
        if step.separators is None:
            return None
        separators += step.separators
        if divides([step]):
            alone = f"|[{separators}]" if separators else ""
            return Split(re.compile(f"[^ \t\n\r{separators}]+{alone}"))
    return None


def divides(steps: Sequence[Step]) -> bool:
    return len(split_words("two words", steps)) > 1


def head_and_tail(steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """The steps that find raw words, and the rest. Any division gives the same ids."""
    if split := early_split(steps):
        return [split], list(steps)
    count = next((n for n in range(len(steps)) if divides(steps[:n])), len(steps))
    head = [AtSpaces(BETWEEN_SPACES) if s == Split(BETWEEN_SPACES) else s for s in steps[:count]]
    return head, list(steps[count:])
