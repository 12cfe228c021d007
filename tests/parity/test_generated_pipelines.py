"""On pipelines that no checkpoint has, the fast path, the plain path and the reference agree."""

import random

import pytest
import tokenizers
from tokenizers import Regex, models, normalizers, pre_tokenizers

from tests.parity.pipelines import random_pipeline, random_text
from tutor_tok import Tokenizer
from tutor_tok.core.cache import CachedEncoder
from tutor_tok.tokenizer import fast_models


@pytest.mark.parametrize("group", range(4))
def test_fast_plain_and_reference_agree(group, wide, monkeypatch):
    monkeypatch.setattr(fast_models, "MERGES_PER_WIDE_WORD", 10**6)
    for seed in range(group, 8000 if wide else 400, 4):
        (ref, spec), rng = random_pipeline(seed), random.Random(seed)
        texts = [random_text(rng) for _ in range(25)]
        wanted = ref.encode_batch(texts)
        for fast in (True, False):
            tok = Tokenizer(spec, use_fast=fast)
            batch = tok(texts, return_offsets_mapping=True)
            for i, (text, expected) in enumerate(zip(texts, wanted)):
                case = seed, fast, text
                assert batch["input_ids"][i] == expected.ids, case
                assert batch.word_ids(i) == expected.word_ids, case
                single = tok(text, return_token_type_ids=True)
                assert single["input_ids"] == expected.ids, case
                assert single["token_type_ids"] == expected.type_ids, case
                assert single["attention_mask"] == expected.attention_mask, case
                assert single.sequence_ids() == batch.sequence_ids(i), case
                assert batch["offset_mapping"][i] == expected.offsets, case
                decoded = tok.decode(expected.ids)
                assert "".join(tok.decode_stream(iter(expected.ids))) == decoded, case
                # A listed difference: an added token is never read as stand-ins for bytes.
                if not (tok.stages.byte_level and {*expected.ids} & {*tok.added_tokens_decoder}):
                    assert decoded == ref.decode(expected.ids, skip_special_tokens=False), case


@pytest.mark.filterwarnings("ignore:The corpus ran out")
def test_every_pipeline_explains_saves_retrains_and_prunes(tmp_path, wide):
    for seed in range(1000 if wide else 80):
        tok, rng = Tokenizer(random_pipeline(seed)[1]), random.Random(seed)
        texts = ["a b c ab", *(random_text(rng) for _ in range(12))]
        for text in texts:
            assert tok.explain(text).ids == tok.encode(text), seed
            tokens = tok.tokenize(text, add_special_tokens=True)
            assert tok.convert_tokens_to_ids(tokens) == tok.encode(text) or not tok.unk_token, seed
        if not any(tok.explain(text).words for text in texts[:1]):
            continue  # This pipeline removes every word.
        for each in (
            tok,
            tok.train_new_from_iterator(texts, 400),
            tok.prune(texts, len(tok) - 3)[0],
        ):
            each.save_pretrained(tmp_path)
            ref = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
            expected = [encoding.ids for encoding in ref.encode_batch(texts)]
            assert each(texts).input_ids == expected, seed
            assert Tokenizer.from_pretrained(tmp_path)(texts).input_ids == expected, seed


def test_the_plain_path_has_no_cache():
    _, spec = random_pipeline(0)
    assert isinstance(Tokenizer(spec).encoder.encoder, CachedEncoder)
    plain = Tokenizer(spec, use_fast=False)
    assert not isinstance(plain.encoder.encoder, CachedEncoder)
    assert plain.encoder.encoder.model is plain.stages.model


def test_a_normalizer_that_joins_words():
    ref = tokenizers.Tokenizer(models.BPE({"a": 0, "b": 1, "▁": 2}, []))
    ref.normalizer = normalizers.Replace(Regex(" {2,}"), "▁")
    ref.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tok = Tokenizer(tokenizer_object=ref)
    assert tok("a  b").word_ids() == ref.encode("a  b").word_ids == [0, 0, 0]
    assert "a▁b" in tok.train_new_from_iterator(["a  b"], 5).vocab
