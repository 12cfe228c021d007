"""The fast BPE trainer: the same merges, touching only the positions where each one happens.

Generated from book/chapters/08_training_fast.md: edit that chapter, then run `make sync`.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from operator import add
from typing import NamedTuple

from tutor_tok.core.bpe_training import Join, Merge, WordCounts, merge_pair
from tutor_tok.core.vocabulary import Vocab, number_tokens

NOTHING = -1


class Tape(NamedTuple):
    """Every distinct word in one list of cells. A symbol's id is in its first cell and its last."""

    cells: list[int]
    weights: list[int]
    widths: dict[int, int]  # For each id, the number of cells that its symbol covers.


def lay_out(counts: WordCounts, ids: Vocab) -> Tape:
    """A tape with one cell for each symbol, and NOTHING on both sides of every word."""
    cells, weights = [NOTHING], [0]
    for word, count in counts.items():
        cells += [*map(ids.__getitem__, word), NOTHING]
        weights += [count] * (len(word) + 1)
    return Tape(cells, weights, dict.fromkeys(ids.values(), 1))


Gaps = Sequence[int]
Found = list[tuple[int, int, Gaps]]  # A left id, a right id, and where they stand together.

no_gaps = array("i").__copy__  # Copying an empty array is the quickest way to get a new one.


def find_pairs(tape: Tape) -> Found:
    """Every pair on a tape that has had no merge yet."""
    found: defaultdict[tuple[int, int], array[int]] = defaultdict(no_gaps)
    for gap, pair in enumerate(pairwise(tape.cells), start=1):
        found[pair].append(gap)
    return [(left, right, gaps) for (left, right), gaps in found.items()]


def count_at(tape: Tape, gaps: Gaps) -> int:
    """How often these gaps occur in the corpus."""
    weights, total = tape.weights, 0
    for gap in gaps:
        total += weights[gap]
    return total


def close_gaps(tape: Tape, gaps: Gaps, left: int, right: int, new: int) -> Found:
    """Merge a pair at each of its gaps. Returns the pairs that the new symbol is in."""
    cells, back, forward = tape.cells, tape.widths[left], tape.widths[right]
    tape.widths[new] = back + forward
    before: defaultdict[int, array[int]] = defaultdict(no_gaps)
    after: defaultdict[int, array[int]] = defaultdict(no_gaps)
    for gap in gaps:
        if cells[gap - 1] == left:  # In a run like "aaa", the gap before may have taken it.
            start, end = gap - back, gap + forward
            cells[gap - 1] = cells[gap] = NOTHING
            cells[start] = cells[end - 1] = new
            before[cells[start - 1]].append(start)
            after[cells[end]].append(end)
    found: Found = [(id, new, starts) for id, starts in before.items()]
    return found + [(new, id, ends) for id, ends in after.items()]


def still_at(tape: Tape, gaps: Gaps, left: int, right: int) -> Gaps:
    """Those of the gaps at which the pair has survived the merges so far."""
    cells = tape.cells
    return [gap for gap in gaps if cells[gap - 1] == left and cells[gap] == right]


Entry = tuple[int, int, int, Gaps]


def enter(heap: list[Entry], tape: Tape, found: Found) -> None:
    """Put pairs on the heap, so that the most frequent comes first, and then the lowest ids."""
    for left, right, gaps in found:
        if left != NOTHING and right != NOTHING:
            # The garbage collector, which looks for unused memory, skips a tuple of numbers.
            kept = tuple(gaps) if len(gaps) < 8 else gaps
            heappush(heap, (-count_at(tape, kept), left, right, kept))


def read_words(tape: Tape, names: Sequence[str]) -> Iterator[tuple[list[str], int]]:
    """Each word as its symbols now stand, with its count."""
    word, cell = [], 1
    while cell < len(tape.cells):
        if (id := tape.cells[cell]) != NOTHING:
            word.append(names[id])
        else:
            yield word, tape.weights[cell]
            word = []
        cell += tape.widths.get(id, 1)


def fast_merges(counts: WordCounts, tokens: Sequence[str], join: Join = add) -> Iterator[Merge]:
    """The steps of `simple_merges`. A pair is checked only when it seems to be winning."""
    ids, names = number_tokens(tokens), list(tokens)
    tape = lay_out(counts, ids)
    heap: list[Entry] = []
    enter(heap, tape, find_pairs(tape))
    while heap:
        claim, left, right, gaps = heappop(heap)
        alive = still_at(tape, gaps, left, right)
        if len(alive) < len(gaps):
            if alive:
                heappush(heap, (-count_at(tape, alive), left, right, alive))
            continue
        pair = names[left], names[right]
        token = join(*pair)
        yield Merge(*pair, token, -claim)
        if token not in ids:
            ids[token] = len(names)
            names.append(token)
            enter(heap, tape, close_gaps(tape, gaps, left, right, ids[token]))
        else:
            words = {merge_pair(word, pair, token): n for word, n in read_words(tape, names)}
            tape, heap = lay_out(words, ids), []
            enter(heap, tape, find_pairs(tape))
