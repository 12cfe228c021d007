"""Two ways to merge less in a word that is a whole clause, and so unlikely to come again."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from string import digits, punctuation

from tutor_tok.core.byte_level import STAND_INS
from tutor_tok.core.cache import Budget, Cache
from tutor_tok.core.modern import BYTE_TOKENS
from tutor_tok.files.models import NumberedBPE

MARKS = "▁，。、（）“”" + punctuation + digits  # SentencePiece seldom joins these to a letter.
# In UTF-8, a character outside ASCII is one opening byte and its followers.
OPENERS, FOLLOWERS = STAND_INS[0xC2:], STAND_INS[0x80:0xC0]
characters = re.compile(f"[{OPENERS}][{FOLLOWERS}]*|.").findall
has_wide_run = re.compile(f"[{OPENERS}][{OPENERS}{FOLLOWERS}]{{8}}").search


def find_seams(model: NumberedBPE, byte_level: bool) -> re.Pattern[str] | None:
    """A pattern for the parts of a word that no merge can join, so that each may be cached.

    A part may begin at one of MARKS or, in bytes, where a character outside ASCII begins.
    """
    vocab, tokens = model.vocab, "\0".join(model.vocab)
    openers = "".join(c for c in (OPENERS if byte_level else MARKS) if c in vocab)
    # Unknown symbols must keep to themselves, so no longer token may contain one.
    unknowns_apart = tokens.count(model.unk_token) == 1 if model.unk_token else byte_level
    bytes_apart = tokens.count("<0x") == sum(token in vocab for token in BYTE_TOKENS)
    if not (openers and unknowns_apart and (bytes_apart or not model.byte_fallback)):
        return None
    listed = re.escape(openers)
    dropped = "".join(c for c in STAND_INS if c not in vocab) if byte_level else ""
    lefts = dict.fromkeys(openers, "\0" + dropped)  # With the NUL, no class is empty.
    for left, opener in set(re.findall(f"(?s)[{listed}](?<=(..))", tokens)):
        lefts[opener] += left
    joined = "|".join(f"{re.escape(c)}(?<=[{re.escape(lefts[c])}].)" for c in openers)
    return re.compile(f"(?s).[^{listed}]*+(?:(?:{joined})[^{listed}]*+)*+")


class HeadStart:
    """Merges each character's own bytes in advance, wherever no neighbour could get in first."""

    def __init__(self, model: NumberedBPE, budget: Budget) -> None:
        self.model = model
        self.facts = Cache(self.work_out, budget, item_bytes=1500).__getitem__

    @cached_property
    def rivals(self) -> dict[tuple[str, int], dict[str, int]]:
        """For a short token and its end (0 or -1): the bytes that it may meet there, and when."""
        rivals: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
        for rank, (left, right) in enumerate(self.model.pairs()):
            if right[0] in OPENERS and len(right) <= 4:
                rivals[right, 0].setdefault(left[-1], rank)
            if left[-1] in FOLLOWERS and len(left) <= 4 and right[0] not in FOLLOWERS:
                rivals[left, -1].setdefault(right[0], rank)
        return rivals

    def work_out(self, char: str) -> tuple[list[int], set[str], set[str]]:
        """A character's ids, and the bytes before it and after it that could change them."""
        tokens, latest, vocab, rank_after = list(char), -1, self.model.vocab, self.model.rank_after
        deadlines: dict[tuple[str, int], int] = {}
        while found := [
            (rank_after[vocab[left]][vocab[right]], i)
            for i, (left, right) in enumerate(pairwise(tokens))
            if vocab[right] in rank_after[vocab[left]]
        ]:
            rank, i = min(found)
            latest = max(latest, rank)  # By this rank, the tokens at the ends have moved on.
            deadlines |= {(tokens[0], 0): latest, (tokens[-1], -1): latest}
            tokens[i] += tokens.pop(i + 1)
        deadlines |= {(tokens[0], 0): latest, (tokens[-1], -1): latest}
        risks: dict[int, set[str]] = {0: set(), -1: set()}
        for (token, end), deadline in deadlines.items():
            rivals = self.rivals.get((token, end), {})
            risks[end] |= {byte for byte, rank in rivals.items() if rank <= deadline}
        return [vocab[token] for token in tokens], risks[0], risks[-1]

    def ids(self, word: str) -> list[int]:
        ids: list[int] = []
        chars, before = characters(word), ""
        for char, following in zip(chars, [*chars[1:], " "]):
            merged, risky_before, risky_after = self.facts(char)
            if before in risky_before or following[0] in risky_after:
                merged = [self.model.vocab[byte] for byte in char]
            ids += merged
            before = char[-1]
        return ids
