"""The trainers that users call: texts in, Tokenizer out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tutor_tok.arguments import (
    Texts,
    check_keywords,
    check_text,
    choice,
    is_collection,
    suggests_keywords,
    switch,
)
from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.core.bpe_training import first_tokens
from tutor_tok.core.byte_level import STAND_INS
from tutor_tok.files import specs
from tutor_tok.files.models import BPE_SWITCHES
from tutor_tok.files.ranks import named_pattern
from tutor_tok.tokenizer import Tokenizer
from tutor_tok.training.counts import WordCounts
from tutor_tok.training.job import Job
from tutor_tok.training.rebuild import assemble

BERT_SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")


def special_list(tokens: Iterable[Any], unk_token: str | None = None) -> list[AddedToken]:
    """The special tokens, with the unknown one first if the caller left it out."""
    if not is_collection(tokens) or isinstance(tokens, set | frozenset | Mapping):
        raise TypeError(
            f"Special tokens come in a list, in the order of their ids: not {tokens!r}."
        )
    special = [specs.as_added(token, special=True) for token in tokens]
    if not all(check_text(token.content, "A special token") for token in special):
        raise ValueError("A special token cannot be the empty string.")
    if unk_token is not None and unk_token not in map(str, special):
        special.insert(0, specs.as_added(unk_token, special=True))
    return special


def unknown_name(special_tokens: Sequence[AddedToken], default: str) -> str:
    return next((str(t) for t in special_tokens if str(t) in ("[UNK]", "<unk>")), default)


@suggests_keywords
def train_bpe(
    texts: Iterable[str] | WordCounts,
    vocab_size: int,
    *,
    special_tokens: Iterable[str | AddedToken] = (),
    alphabet: str = "bytes",
    pattern: str = "gpt2",
    byte_fallback: bool = False,
    min_frequency: int = 0,
    show_progress: bool = False,
    jobs: int = 1,
) -> Tokenizer:
    """Learn byte-pair merges. The vocabulary is the one that tokenizers' trainer learns.

    Args:
        texts: Any iterable of strings, or of batches of them. It is read once, and not kept.
            Or what `count_words` made of them.
        vocab_size: The number of tokens to aim for, with the special ones.
        special_tokens: They take the first ids. One with a usual name, such as `<pad>` or
            `<|endoftext|>`, gets its usual role.
        alphabet: `"bytes"` starts from all 256 bytes, so no text is ever lost.
            `"seen"` starts from the corpus's bytes alone, and drops any other. `"characters"`
            starts from the corpus's characters, marks spaces with ▁, and has an unknown token.
        pattern: How text is split before it becomes bytes: `"gpt2"`, `"llama3"`, `"o200k"` or a
            regular expression. What it does not match is kept too.
        byte_fallback: With `"characters"`, spell an unseen character in tokens such as `<0xE4>`.
        min_frequency: Stop at the first pair that is rarer than this.
        show_progress: Show bars, if standard error is a terminal.
        jobs: The number of processes that count words. It never changes the result.
    """
    on_characters = choice("alphabet", alphabet, ("bytes", "seen", "characters")) == "characters"
    if on_characters and pattern != "gpt2":
        raise ValueError(
            "pattern is for bytes: alphabet='characters' splits at spaces. Choose one."
        )
    if switch("byte_fallback", byte_fallback) and not on_characters:
        raise ValueError("byte_fallback=True needs alphabet='characters'. Bytes need no fallback.")
    special = special_list(special_tokens)
    unk_token = unknown_name(special, "<unk>") if on_characters else None
    special = special_list(special, unk_token)
    job = Job(
        vocab_size, special, min_frequency, show_progress, jobs=jobs, byte_fallback=byte_fallback
    )
    if on_characters:
        stages = specs.metaspace_stages(byte_fallback)
    else:
        stages = specs.byte_level_stages(named_pattern(pattern))
        job.check_names(set(STAND_INS))
    start = STAND_INS if alphabet == "bytes" else ""
    job.check_room(first_tokens(start, job.reserved))
    return job.finish(stages, job.bpe(job.count(texts, stages), start, unk_token), unk_token)


@suggests_keywords
def train_wordpiece(
    texts: Iterable[str] | WordCounts,
    vocab_size: int,
    *,
    special_tokens: Iterable[str | AddedToken] = BERT_SPECIAL_TOKENS,
    score: str = "frequency",
    do_lower_case: bool = True,
    show_progress: bool = False,
    jobs: int = 1,
) -> Tokenizer:
    """Learn a WordPiece vocabulary, inside BERT's pipeline.

    Args:
        texts: Any iterable of strings, or of batches of them. It is read once, and not kept.
            Or what `count_words` made of them.
        vocab_size: The number of tokens to aim for, with the special ones.
        special_tokens: They take the first ids. `[UNK]` is added if there is no unknown token,
            and BERT's template is used if `[CLS]` and `[SEP]` are there.
        score: Merge the pair with the best `"frequency"`, or the best `"likelihood"`.
        do_lower_case: Remove capitals and accents, as uncased BERT does.
        show_progress: Show bars, if standard error is a terminal.
        jobs: The number of processes that count words. It never changes the result.
    """
    choice("score", score, ("frequency", "likelihood"))
    special = special_list(special_tokens)
    unk_token = unknown_name(special, "[UNK]")
    job = Job(vocab_size, special_list(special, unk_token), show_progress=show_progress, jobs=jobs)
    stages = specs.bert_stages(switch("do_lower_case", do_lower_case))
    model = job.wordpiece(job.count(texts, stages), specs.wordpiece_model({}, unk_token), score)
    stages["post_processor"] = specs.bert_processor(model["vocab"])
    return job.finish(stages, model, unk_token)


@suggests_keywords
def train_unigram(
    texts: Iterable[str] | WordCounts,
    vocab_size: int,
    *,
    special_tokens: Iterable[str | AddedToken] = ("<unk>",),
    byte_fallback: bool = False,
    show_progress: bool = False,
    jobs: int = 1,
) -> Tokenizer:
    """Learn a Unigram vocabulary by EM and pruning. Spaces are marked with ▁, as in T5.

    Args:
        texts: Any iterable of strings, or of batches of them. It is read once, and not kept.
            Or what `count_words` made of them.
        vocab_size: The number of tokens to aim for, with the special ones.
        special_tokens: They take the first ids. `<unk>` is added if there is no unknown token.
        byte_fallback: Spell an unseen character in tokens such as `<0xE4>`, and not as `<unk>`.
        show_progress: Show bars, if standard error is a terminal.
        jobs: The number of processes that count words. It never changes the result.
    """
    special = special_list(special_tokens)
    unk_token = unknown_name(special, "<unk>")
    special = special_list(special, unk_token)
    job = Job(
        vocab_size,
        special,
        show_progress=show_progress,
        jobs=jobs,
        byte_fallback=switch("byte_fallback", byte_fallback),
    )
    stages = specs.metaspace_stages(byte_fallback)
    return job.finish(stages, job.unigram(job.count(texts, stages), "", unk_token), unk_token)


def retrain(
    tok: Tokenizer, texts: Texts | WordCounts, vocab_size: int, **options: Any
) -> Tokenizer:
    """The work of `Tokenizer.train_new_from_iterator`."""
    job_keywords = ("min_frequency", "show_progress", "length", "jobs")
    check_keywords(options, ("new_special_tokens", "special_tokens_map", *job_keywords))
    stages, config = tok.describe()
    renamed = options.pop("special_tokens_map", None) or {}
    new = special_list(options.pop("new_special_tokens", None) or [])
    config["additional_special_tokens"] += map(str, new)
    unk_token = tok.stages.model.unk_token
    kept = [token for token in tok.added_tokens_decoder.values() if token.special]
    ordinary = [token for token in tok.added_tokens_decoder.values() if not token.special]
    added = tok.get_added_vocab()
    kept += special_list([t for t in tok.all_special_tokens if t not in added])
    if unknown := renamed.keys() - set(map(str, kept)):
        raise ValueError(
            f"special_tokens_map renames {min(unknown)!r}, which is not a special token here."
        )
    special = special_list(kept + new, unk_token)
    for token in special:
        token.content = renamed.get(token.content, token.content)
    unk_token = renamed.get(unk_token, unk_token)

    options["byte_fallback"] = bool(stages["model"].get("byte_fallback"))
    job = Job(vocab_size, special, **options)
    counts = job.count(texts, stages, ordinary)
    alphabet = STAND_INS if tok.stages.byte_level else ""
    if stages["model"]["type"] == "BPE":
        model = job.bpe(counts, alphabet, unk_token)
        model |= {name: True for name in BPE_SWITCHES if stages["model"].get(name)}
    elif stages["model"]["type"] == "WordPiece":
        model = job.wordpiece(counts, stages["model"] | {"unk_token": unk_token})
    else:
        model = job.unigram(counts, alphabet, str(unk_token))
    return assemble(stages, config, model, special + ordinary, renamed)
