"""Ids, offsets, word ids and decoded text equal the reference's, whatever the text."""

import random
import re
import sys

import pytest
import tokenizers

from tests.checkpoints import (
    ALL,
    BERT,
    CASED,
    DEEPSEEK,
    FLAN,
    GPT2,
    GPTOSS,
    LLAMA,
    MODERN,
    QWEN,
    ROBERTA,
    SMOL,
    SMOL3,
    T5,
    XLMR,
    fresh,
    locate,
    ours,
    reference,
)
from tutor_tok import AddedToken, AutoTokenizer, samples

ATOMS = [
    *"abeZ1.'-#      \t\n\r\x00\x01\x04\x0c\x1c\x85\xa0\u2028\u3000\ufffd\u200d\u0600",
    *"éİΣß中国한…ﬁ½¨▁Ġ’”🙂🇬🇧ｶﾞ٣\u0301\u0323\u0340\u034f\u302e\u1b44\U0001d165\U00050000",
    *["  ", "\r\n", "'s", "n't", "the", "do not", "----", "2027", "a" * 60, "自然语言处理"],
    *["[MASK]", "<mask>", "<s>", "</s>", "<unk>", "<|endoftext|>", "<extra_id_1>"],
    *["<|im_end|>", "<think>", "> </", "<0x41>", "\n\n\n", "WE'VE", "parseHTTP", "\u1112\u1161"],
    *["Zorb", "zorb", "zorbs", "ice cream", "<t>", "qq", "苹果"],
]
ADDED = [
    {"content": "Zorb"},
    {"content": "zorbs"},
    {"content": "苹果"},
    {"content": "ice cream", "rstrip": True},
    {"content": "<t>", "lstrip": True, "normalized": False},
    {"content": "qq", "single_word": True},
]


def random_texts(count):
    rng = random.Random(7)
    return ["".join(rng.choices(ATOMS, k=rng.randint(0, 12))) for _ in range(count)]


def opens_with_deleted(tok, text):
    """A listed difference: the reference's offsets shift if Precompiled deletes the opening."""
    first = tok.stages.normalizers[:1]
    if not first or type(first[0]).__name__ != "Precompiled":
        return False
    parts = tok.encoder.raw.sections(text)
    return any(id is None and not first[0].trace(text[a:b])[0] for a, b, id in parts)


def assert_same(tok, ref, texts):
    batch = tok(texts, return_offsets_mapping=True, verbose=False)
    decoded = tok.batch_decode(batch["input_ids"], clean_up_tokenization_spaces=False)
    for row, (text, expected) in enumerate(zip(texts, ref.encode_batch(texts), strict=True)):
        assert batch["input_ids"][row] == expected.ids, ascii(text)
        assert batch.word_ids(row) == expected.word_ids, ascii(text)
        assert decoded[row] == ref.decode(expected.ids, skip_special_tokens=False), ascii(text)
        if batch["offset_mapping"][row] != expected.offsets:
            assert opens_with_deleted(tok, text), ascii(text)


@pytest.mark.parametrize("name", ALL + MODERN)
def test_real_and_random_text(name, wide):
    step = 1 if wide else 40
    real = [line for sample in samples.names() for line in samples.lines(sample)[::step]]
    real += [line for lines in samples.udhr().values() for line in lines[::step]]
    real.append(samples.text("python_held_out")[:5000])
    assert_same(ours(name), reference(name), real + random_texts(50_000 if wide else 1500))


@pytest.mark.parametrize("name", [BERT, CASED, GPT2, ROBERTA, T5, FLAN, LLAMA])
def test_added_tokens(name, wide):
    tok, ref = fresh(name), reference(name)
    count = tok.add_tokens([AddedToken(**options) for options in ADDED])
    assert count == ref.add_tokens([tokenizers.AddedToken(**options) for options in ADDED])
    texts = random_texts(20_000 if wide else 1000)
    assert_same(tok, ref, texts)
    ref.encode_special_tokens = True
    split = tok(texts, split_special_tokens=True, verbose=False)["input_ids"]
    assert split == [encoding.ids for encoding in ref.encode_batch(texts)]


@pytest.mark.parametrize("name", [BERT, CASED, GPT2, SMOL, XLMR, QWEN, GPTOSS, DEEPSEEK])
def test_every_code_point(name, wide):
    codes = range(0, sys.maxunicode + 1, 1 if wide else 499)
    chars = [chr(code) for code in codes if not 0xD800 <= code <= 0xDFFF]
    tok, ref = ours(name), reference(name)
    for start in range(0, len(chars), 20_000):
        assert_same(tok, ref, [f"a{c}b {c}1ª{c}\u0301 {c}" for c in chars[start : start + 20_000]])


@pytest.mark.parametrize("name", [BERT, GPT2, T5, LLAMA])
def test_the_cache_changes_no_id(name):
    slow, texts = AutoTokenizer.from_pretrained(locate(name), use_fast=False), random_texts(500)
    assert not slow.is_fast
    options = {"return_offsets_mapping": True, "verbose": False}
    assert slow(texts, **options) == ours(name)(texts, **options)


@pytest.mark.parametrize("name", [BERT, GPT2, T5, FLAN, SMOL3, LLAMA])
def test_long_runs(name):
    units = ["z", " ", "-", "\u0301", "中", "🇬🇧", "ab", "\n", "[", "e\u302e\u0323"]
    assert_same(ours(name), reference(name), [f"x{unit * 1500}y" for unit in units])


@pytest.mark.parametrize("name", [T5, XLMR])
def test_tokens_of_unknown_text(name):
    texts = [re.sub("[<>]", "", text) for text in random_texts(300)]
    expected = [encoding.tokens for encoding in reference(name).encode_batch(texts)]
    assert [ours(name).tokenize(text, add_special_tokens=True) for text in texts] == expected


def test_t5_normalizes_clusters_in_any_script():
    tok, ref, rng = ours(T5), reference(T5), random.Random(0)
    bases = "aAﬁ ªйЖｶか中क…\xa0\n\r\x1c\u200b🙂"
    joiners = "\u0301\u0306\u0600\u0d4e\u093f\u200d\u20d7\u3099\uff9e\ufe0f\U000110bd\U0001f3fb"
    for _ in range(20_000):
        text = "".join(rng.choices(bases * 3 + joiners, k=rng.randint(1, 4)))
        assert tok.stages.normalizers[0](text) == ref.normalizer.normalize_str(text), ascii(text)
