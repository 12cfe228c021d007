"""Small pipelines made at random from every supported component, and texts that try them."""

import json
import random
from functools import cache
from itertools import product

import tokenizers
from tokenizers import AddedToken, Regex, decoders, models, normalizers, pre_tokenizers, processors

from tutor_tok.core.byte_level import STAND_INS, ToBytes
from tutor_tok.core.modern import BYTE_TOKENS, LLAMA3_PATTERN, O200K_PATTERN

ATOMS = [
    *"aaabbcAB12.,-'     \n\t▁Ġé中文ﬁ½🙂\x00\x1c“\xa0\u0301\u0323\u1112\u1161\u302e",
    *["  ", "ab", "'s", "\r\n", "<s>", "<t>", "Bc", "<0x41>"],
]
BEHAVIOURS = ["removed", "isolated", "merged_with_previous", "merged_with_next", "contiguous"]
PATTERNS = [r"\s+", r"\p{N}{1,2}", r"[ab]", r"\w+|[^\w\s]+", r"(?=b)", r"a*", r"^ |\.$", r"\bb"]
PATTERNS += [LLAMA3_PATTERN, O200K_PATTERN]


def random_text(rng):
    return "".join(rng.choices(ATOMS, k=rng.randint(0, 14)))


def flip(rng):
    return rng.random() < 0.5


def normalizer(rng):
    old = rng.choice([" ", "ab", Regex(" {2,}"), Regex(r"\s+"), Regex("[bc]")])
    return rng.choice(
        [
            normalizers.BertNormalizer(flip(rng), flip(rng), flip(rng), flip(rng)),
            rng.choice([normalizers.NFC, normalizers.NFD, normalizers.NFKC, normalizers.NFKD])(),
            normalizers.Lowercase(),
            normalizers.StripAccents(),
            normalizers.Prepend("▁"),
            normalizers.Replace(old, rng.choice(["▁", " ", "", "a b"])),
            normalizers.Strip(flip(rng), flip(rng)),
        ]
    )


def pre_tokenizer(rng):
    pattern = rng.choice([" ", "-", *map(Regex, PATTERNS)])
    return rng.choice(
        [
            pre_tokenizers.BertPreTokenizer(),
            pre_tokenizers.Whitespace(),
            pre_tokenizers.WhitespaceSplit(),
            pre_tokenizers.Digits(flip(rng)),
            pre_tokenizers.Punctuation(rng.choice(BEHAVIOURS)),
            pre_tokenizers.Metaspace("▁", rng.choice(["always", "first", "never"]), flip(rng)),
            pre_tokenizers.Split(pattern, rng.choice(BEHAVIOURS), flip(rng)),
            pre_tokenizers.Split(pattern, "isolated"),
        ]
    )


def model(rng, byte_level):
    known = "abcAB12.,-'▁ \ne中\u0301<>"
    alphabet = sorted(set(ToBytes()(known) if byte_level else known))
    fallback = not byte_level and flip(rng)
    tokens = ["<unk>", *(BYTE_TOKENS if fallback else []), *(STAND_INS if byte_level else alphabet)]
    merges, parts = [], list(alphabet)
    for _ in range(60):
        pair = rng.choice(parts), rng.choice(parts[: rng.choice([len(alphabet), len(parts)])])
        if pair not in merges:
            merges.append(pair)
            parts.append("".join(pair))
    tokens = list(dict.fromkeys([*tokens, *parts, *map("".join, product("ab", "abc"))]))
    kind = rng.choice(["BPE", "BPE", "Unigram", "WordPiece"])
    if kind == "Unigram":
        return models.Unigram([(t, -rng.randint(1, 40) / 4) for t in tokens], 0, fallback)
    if kind == "WordPiece":
        tokens += ["##" + token for token in dict.fromkeys(parts)]
        return models.WordPiece(dict(zip(tokens, range(999))), unk_token="<unk>")
    unknown = {"unk_token": "<unk>", "fuse_unk": flip(rng)} if rng.random() < 0.8 else {}
    vocab = dict(zip(tokens, range(999)))
    return models.BPE(vocab, merges, byte_fallback=fallback, ignore_merges=flip(rng), **unknown)


def decoder(rng):
    llama = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    return rng.choice(
        [
            None,
            decoders.WordPiece(cleanup=flip(rng)),
            decoders.Metaspace("▁", rng.choice(["always", "first", "never"])),
            decoders.Sequence([*llama, decoders.Strip(" ", rng.randint(0, 2), 0)]),
            decoders.Sequence([decoders.ByteFallback(), decoders.Metaspace()]),
            decoders.Sequence(
                [decoders.Strip("a", 1, 0), decoders.Fuse(), decoders.Replace("b ", "-")]
            ),
        ]
    )


@cache
def random_pipeline(seed):
    """The reference's tokenizer, and its tokenizer.json."""
    rng = random.Random(seed)
    byte_level = rng.random() < 0.3
    ref = tokenizers.Tokenizer(model(rng, byte_level))
    ref.normalizer = normalizers.Sequence([normalizer(rng) for _ in range(rng.randint(0, 2))])
    steps = [pre_tokenizer(rng) for _ in range(rng.randint(0, 2))]
    if byte_level:
        steps.append(pre_tokenizers.ByteLevel(flip(rng), use_regex=flip(rng)))
    ref.pre_tokenizer = pre_tokenizers.Sequence(steps)
    if chosen := decoders.ByteLevel() if byte_level else decoder(rng):
        ref.decoder = chosen
    ref.add_special_tokens(["<s>"])
    for content in rng.sample(["<t>", "Bc", "文"], rng.randint(0, 2)):
        options = {name: flip(rng) for name in ("single_word", "lstrip", "rstrip", "normalized")}
        ref.add_tokens([AddedToken(content, **options)])
    if flip(rng):
        start = [("<s>", ref.token_to_id("<s>"))]
        template = processors.TemplateProcessing("<s> $A", "<s> $A <s>:1 $B:1", start)
        ref.post_processor = processors.Sequence(
            [processors.ByteLevel(trim_offsets=False), template]
        )
    return ref, json.loads(ref.to_str(), parse_float=str)
