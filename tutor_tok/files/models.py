"""The "model" part of a tokenizer.json, as a WordPiece, a BPE or a Unigram."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from tutor_tok.core.bpe_training import Pair
from tutor_tok.core.encoder import Model
from tutor_tok.core.modern import ModernBPE
from tutor_tok.core.quirks.models import FallbackUnigram
from tutor_tok.core.quirks.scores import read_score
from tutor_tok.core.unigram import Unigram
from tutor_tok.core.vocabulary import Vocab
from tutor_tok.core.wordpiece import WordPiece
from tutor_tok.files.reading import (
    Json,
    TokenizerFileError,
    allow_only,
    damaged,
    field,
    unsupported,
)

BPE_SWITCHES = ("byte_fallback", "fuse_unk", "ignore_merges")
BPE_AFFIXES = ("continuing_subword_prefix", "end_of_word_suffix")


def checked_vocab(spec: Json, unk_token: str | None) -> Vocab:
    vocab: Vocab = field(spec, "vocab", dict)
    if not vocab:
        raise damaged("The vocabulary is empty")
    ids = vocab.values()
    if set(map(type, ids)) != {int} or min(ids) < 0 or len(set(ids)) < len(vocab):
        raise damaged("The vocabulary's ids are not distinct whole numbers")
    if max(ids) > 2 * len(vocab) + 10_000:
        raise damaged(f"The vocabulary has {len(vocab)} tokens but an id of {max(ids)}")
    if unk_token is not None and unk_token not in vocab:
        raise TokenizerFileError(
            f"The vocabulary lacks its unknown token {unk_token!r}. Check that the file is whole, "
            "or name the right one with unk_token=."
        )
    return vocab


class NumberedBPE(ModernBPE):
    """BPE from a file. Checking its merges finds their ids, which are kept for the fast path.

    Attributes:
        rank_after: For a left token's id, the rank of its merge with each right token's id.
        made_by: For each rank, the id of the token that the merge makes.
    """

    def __init__(
        self, vocab: Vocab, merges: list[Any], unk_token: str | None, **switches: bool
    ) -> None:
        super().__init__(vocab, [], unk_token, **switches)
        del self.ranks  # Most uses never need it, so it waits until it is asked for.
        self.merges = merges
        # The spare dict at the end belongs to the id -1, which merges with nothing.
        rank_after: list[dict[int, int]] = [{} for _ in range(max(vocab.values()) + 2)]
        made_by: list[int] = []
        try:
            for rank, (left, right) in enumerate(self.pairs()):
                rank_after[vocab[left]][vocab[right]] = rank
                made_by.append(vocab[left + right])
        except KeyError:
            raise damaged(
                f"The merge {left!r} + {right!r} needs a token that the vocabulary lacks"
            ) from None
        except (TypeError, ValueError):
            raise damaged("A merge is not a pair of tokens") from None
        if "" in vocab and not all(map(all, self.pairs())):
            raise damaged("A merge has an empty token")
        self.rank_after, self.made_by = rank_after, made_by

    def pairs(self) -> Iterable[Any]:
        """Old files write a merge as one string, and new ones as a list."""
        if str not in map(type, self.merges):
            return self.merges
        return (merge.split(" ") if isinstance(merge, str) else merge for merge in self.merges)

    @cached_property
    def ranks(self) -> dict[Pair, int]:  # type: ignore[override]
        return {(left, right): rank for rank, (left, right) in enumerate(self.pairs())}


def build_wordpiece(spec: Json) -> WordPiece:
    allow_only(spec, "vocab", "unk_token", "continuing_subword_prefix", "max_input_chars_per_word")
    unk_token, prefix = field(spec, "unk_token", str), field(spec, "continuing_subword_prefix", str)
    limit = field(spec, "max_input_chars_per_word", int)
    return WordPiece(checked_vocab(spec, unk_token), unk_token, prefix, limit)


def build_bpe(spec: Json) -> ModernBPE:
    allow_only(spec, "vocab", "merges", "unk_token", "dropout", *BPE_SWITCHES, *BPE_AFFIXES)
    for option in ("dropout", *BPE_AFFIXES):
        if spec.get(option) not in (None, "", 0, "0.0"):
            raise unsupported(f"the option {option!r} of BPE")
    unk_token = field(spec, "unk_token", str, None) or None
    vocab = checked_vocab(spec, unk_token)
    switches = {option: field(spec, option, bool, False) for option in BPE_SWITCHES}
    return NumberedBPE(vocab, field(spec, "merges", list), unk_token, **switches)


def build_unigram(spec: Json) -> Unigram:
    allow_only(spec, "vocab", "unk_id", "byte_fallback")
    if (unk_id := field(spec, "unk_id", int, None)) is None:
        raise unsupported("Unigram with no unknown token (unk_id)")
    entries = field(spec, "vocab", list)
    try:
        pieces = [(piece, read_score(str(score))) for piece, score in entries]
    except (TypeError, ValueError, OverflowError):
        pieces = []
    if not pieces or not all(isinstance(p, str) and math.isfinite(score) for p, score in pieces):
        raise damaged("Unigram's vocabulary is not a list of pieces with their scores")
    if not 0 <= unk_id < len(pieces):
        raise damaged("Unigram's unk_id is outside its vocabulary")
    kind = FallbackUnigram if field(spec, "byte_fallback", bool, False) else Unigram
    return kind(pieces, pieces[unk_id][0])


def build_model(spec: Json) -> Model:
    match spec["type"]:
        case "WordPiece":
            return build_wordpiece(spec)
        case "BPE":
            return build_bpe(spec)
        case "Unigram":
            return build_unigram(spec)
    raise unsupported(f"the model {spec['type']}")
