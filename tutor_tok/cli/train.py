"""`train`: learn a vocabulary, and save it where this package and transformers can load it."""

import argparse
from contextvars import copy_context
from itertools import chain
from typing import Any

from tutor_tok.cli.reading import corpus_texts, refuse_options
from tutor_tok.cli.terminal import tell
from tutor_tok.cli.writing import check_free
from tutor_tok.tokenizer import Tokenizer
from tutor_tok.training import train_bpe, train_unigram, train_wordpiece
from tutor_tok.training.job import SIZE_AS_GIVEN
from tutor_tok.training.trainers import BERT_SPECIAL_TOKENS

SAVED_FILES = ("tokenizer.json", "tokenizer_config.json", "vocab.txt")
FROM_SCRATCH = {"vocab_size", "special_token"}
OPTIONS_OF = {
    "--model bpe": FROM_SCRATCH | {"pattern", "byte_fallback"},
    "--model wordpiece": FROM_SCRATCH | {"cased"},
    "--model unigram": FROM_SCRATCH | {"byte_fallback"},
    "--like": FROM_SCRATCH,
    "--extend": {"new_tokens"},
}


def train(arguments: argparse.Namespace) -> None:
    way = "--like" if arguments.like is not None else f"--model {arguments.model or 'bpe'}"
    way = "--extend" if arguments.extend is not None else way
    for name in sorted(set().union(*OPTIONS_OF.values()) - OPTIONS_OF[way]):
        ways = " or ".join(other for other, names in OPTIONS_OF.items() if name in names)
        refuse_options(arguments, [name], f"is only for {ways}")
    if arguments.byte_fallback:
        refuse_options(arguments, ["pattern"], "is for bytes, and --byte-fallback for characters")
    if way == "--extend" and not arguments.new_tokens:
        raise ValueError("--extend needs --new-tokens, the number of tokens to gain.")
    paths = [arguments.out / name for name in SAVED_FILES]
    check_free(paths, arguments.force)
    start = arguments.extend if way == "--extend" else arguments.like
    old = None if start is None else Tokenizer.from_pretrained(start)
    before = len(old) if old is not None and way == "--extend" else 0
    size = arguments.new_tokens or arguments.vocab_size or 4000
    context = copy_context()
    context.run(SIZE_AS_GIVEN.set, f"{'--new-tokens' if before else '--vocab-size'} {size}")
    tok = context.run(learn, arguments, old, size)
    check_free(paths, arguments.force)  # Training takes long enough for things to change.
    tok.save_pretrained(arguments.out)
    files = [*arguments.files, *arguments.file]
    source = ", ".join(files) or f"the bundled sample {arguments.sample or 'english'!r}"
    tell(f"Learned {len(tok) - before:,} tokens from {source}, and wrote {arguments.out}")


def learn(arguments: argparse.Namespace, old: Tokenizer | None, size: int) -> Tokenizer:
    texts = corpus_texts(arguments, default_sample="english", joined=arguments.keep_newlines)
    extra = arguments.special_token
    options: dict[str, Any] = {"show_progress": True, "jobs": arguments.jobs}
    if old is not None and arguments.extend is None:
        return old.train_new_from_iterator(texts, size, new_special_tokens=extra, **options)
    if old is not None:
        if old.describe()[0]["model"]["type"] != "BPE":
            raise ValueError("--extend continues BPE's merges, and this is not BPE. Try --like.")
        return old.extend(texts, size, **options)
    if arguments.model == "wordpiece":
        options |= {"special_tokens": [*BERT_SPECIAL_TOKENS, *extra]}
        return train_wordpiece(texts, size, do_lower_case=not arguments.cased, **options)
    options |= {"special_tokens": extra, "byte_fallback": arguments.byte_fallback}
    if arguments.model == "unigram":
        # Unigram knows only the characters that it has seen, and the lines have lost their endings.
        return train_unigram(chain(texts, ["\n"]), size, **options)
    alphabet = "characters" if arguments.byte_fallback else "bytes"
    pattern = "gpt2" if arguments.pattern is None else arguments.pattern
    return train_bpe(texts, size, alphabet=alphabet, pattern=pattern, **options)
