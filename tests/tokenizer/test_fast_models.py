"""The quicker models give the chapters' tokens, whatever the vocabulary."""

import random

import pytest

from tutor_tok.core.bpe import apply_merges
from tutor_tok.core.byte_level import STAND_INS, ToBytes
from tutor_tok.core.cache import Budget
from tutor_tok.core.encoder import token_ids
from tutor_tok.core.modern import BYTE_TOKENS, ModernBPE
from tutor_tok.core.unigram import Unigram
from tutor_tok.core.vocabulary import number_tokens
from tutor_tok.core.wordpiece import WordPiece
from tutor_tok.files.models import BPE_SWITCHES, NumberedBPE
from tutor_tok.tokenizer import fast_models


def random_merges(rng, symbols, count=25):
    """Each joins neighbours that the merges so far can leave. Half the time, they are shuffled."""
    merges = []
    for _ in range(count):
        tokens = apply_merges(symbols(), {pair: rank for rank, pair in enumerate(merges)})
        if len(tokens) > 1:
            i = rng.randrange(len(tokens) - 1)
            merges.append((tokens[i], tokens[i + 1]))
    if rng.random() < 0.5:
        rng.shuffle(merges)
    return merges


def assert_same(plain, model, byte_level, words):
    fast = fast_models.fast_model(model, byte_level, Budget(10**6))
    assert fast is not model
    for word in words:
        tokens = plain.tokenize(word)
        assert fast.tokenize(word) == tokens
        assert fast.ids_of_word(word) == token_ids(tokens, plain)


@pytest.mark.parametrize("max_rivals", [0, 1000], ids=["head start", "seams"])
def test_merges_that_reach_into_a_character(monkeypatch, max_rivals):
    monkeypatch.setattr(fast_models, "MERGES_PER_WIDE_WORD", 10**6)
    monkeypatch.setattr(fast_models, "MAX_RIVALS", max_rivals)
    rng = random.Random(0)

    def word():
        return ToBytes()("".join(rng.choices("中丰丸é🙂 a", k=rng.randint(1, 8))))

    for _ in range(300):
        alphabet = [c for c in STAND_INS if c != "a" or rng.random() < 0.7]
        merges = random_merges(rng, lambda: [c for c in word() if c in alphabet])  # noqa: B023
        vocab = number_tokens([*alphabet, *map("".join, merges)])
        words = [word() for _ in range(20)]
        assert_same(ModernBPE(vocab, merges), NumberedBPE(vocab, merges, None), True, words)


def test_merges_across_marks_and_beside_unknown_characters(monkeypatch):
    monkeypatch.setattr(fast_models, "MAX_SEARCHED", 8)
    rng = random.Random(0)
    for _ in range(600):
        alphabet = [*"ab▁,]^\0", "<unk>", *BYTE_TOKENS[: rng.choice([0, 128, 256])]]
        joinable = alphabet[:7] + rng.choice(
            [[], ["<unk>"], [t for t in alphabet if t == "<0x7A>"]]
        )
        merges = random_merges(rng, lambda: rng.choices(joinable, k=4), 8)  # noqa: B023
        vocab = number_tokens([*alphabet, *map("".join, merges)])
        options = {"unk_token": rng.choice(["<unk>", None])}
        options |= {name: rng.random() < 0.5 for name in BPE_SWITCHES}
        words = ["".join(rng.choices("ab▁,]^\0zé", k=rng.randint(1, 12))) for _ in range(20)]
        plain, model = ModernBPE(vocab, merges, **options), NumberedBPE(vocab, merges, **options)
        assert_same(plain, model, False, words)


def test_unigram_and_wordpiece():
    rng = random.Random(0)

    def word(letters, longest):
        return "".join(rng.choices(letters, k=rng.randint(1, longest)))

    for _ in range(300):
        pieces = ["?", *dict.fromkeys(word("abc", 3) for _ in range(12))]
        words = [word("abcz?", 8) for _ in range(20)]
        unigram = Unigram([(piece, -rng.randint(1, 40)) for piece in pieces], "?")
        assert_same(unigram, unigram, False, words)
        vocab = number_tokens([*pieces, "##a", "##b"])
        wordpiece = WordPiece(vocab, "?", max_chars=rng.choice([2, 100]))
        assert_same(wordpiece, wordpiece, False, words)
