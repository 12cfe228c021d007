"""The work of `Tokenizer.extend`: carrying on BPE's training where it stopped."""

import heapq
from collections import Counter
from typing import Any

from tutor_tok.arguments import Texts, check_keywords, whole_number
from tutor_tok.core.bpe_training import Merge
from tutor_tok.core.fast_training import fast_merges
from tutor_tok.core.modern import ModernBPE
from tutor_tok.files.save import without_gaps
from tutor_tok.tokenizer import Tokenizer
from tutor_tok.training.counts import WordCounts
from tutor_tok.training.job import Job


def extend(tok: Tokenizer, texts: Texts | WordCounts, new_tokens: int, **options: Any) -> Tokenizer:
    check_keywords(options, ("min_frequency", "show_progress", "jobs"))
    model, (stages, config) = tok.stages.model, tok.describe()
    if not isinstance(model, ModernBPE):
        raise ValueError(
            f"extend continues BPE's merges, and this is a {stages['model']['type']} model. "
            "Use add_tokens, or train_new_from_iterator."
        )
    job = Job(len(tok) + whole_number("new_tokens", new_tokens, least=1), [], **options)
    words: Counter[tuple[str, ...]] = Counter()
    symbols: Counter[str] = Counter()
    for word, count in job.count(texts, stages, [*tok.added_tokens_decoder.values()]).items():
        whole = model.ignore_merges and word in model.vocab
        tokens = (word,) if whole else tuple(model.merge(word))
        words[tokens] += count
        for token in tokens:
            symbols[token] += count
    # A character that the vocabulary lacks gains a token in its turn, before any merge of it.
    missing = sorted(symbols.keys() - model.vocab.keys(), key=lambda char: (-symbols[char], char))
    known = sorted(symbols.keys() & model.vocab.keys(), key=model.vocab.__getitem__)
    characters = [Merge(char, "", char, symbols[char]) for char in missing]
    learned = fast_merges(words, known + missing)
    steps = heapq.merge(characters, learned, key=lambda step: -step.times)

    # Added tokens join the model's vocabulary, or a reader of the file would renumber them.
    vocab, pairs = job.grow(list(without_gaps(tok.vocab, {})), iter(steps))
    job.report(len(vocab), "pairs")
    merges = sorted(model.ranks, key=model.ranks.__getitem__) + [pair for pair in pairs if pair[1]]
    spec = stages | {"model": stages["model"] | {"vocab": vocab, "merges": merges}}
    return Tokenizer(spec, config | {"model_vocab_size": 0}, tok.is_fast)
