"""One run of training: from word counts to the "model" part of a tokenizer.json."""

import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any

from tutor_tok.arguments import Texts, whole_number
from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.core.bpe_training import Merge, Pair, first_tokens, grow_vocab
from tutor_tok.core.byte_level import STAND_INS, token_bytes
from tutor_tok.core.fast_training import fast_merges
from tutor_tok.core.modern import BYTE_TOKENS
from tutor_tok.core.unigram_training import seed_pieces, unigram_rounds
from tutor_tok.core.wordpiece_training import (
    join_marked,
    likelihood_merges,
    mark_words,
    wordpiece_alphabet,
)
from tutor_tok.files import specs
from tutor_tok.files.config import ROLES, guess_roles
from tutor_tok.files.reading import Json
from tutor_tok.tokenizer import Tokenizer
from tutor_tok.training.corpus import each_text
from tutor_tok.training.counts import NO_WORDS, WordCounter, WordCounts
from tutor_tok.training.rebuild import assemble

SEEDS_PER_PIECE = 8
MAX_LATTICE = 1000
# How messages name the size, for a caller whose user wrote it another way, such as a command.
SIZE_AS_GIVEN: ContextVar[str] = ContextVar("SIZE_AS_GIVEN")


@dataclass
class Job:
    """One run of training: what the three models' trainers share."""

    vocab_size: int
    special: list[AddedToken]
    min_frequency: int = 0
    show_progress: bool = False
    jobs: int = 1
    byte_fallback: bool = False
    length: int | None = None

    def __post_init__(self) -> None:
        whole_number("vocab_size", self.vocab_size, least=1)
        whole_number("min_frequency", self.min_frequency, least=0)
        whole_number("jobs", self.jobs, least=1)
        self.asked = SIZE_AS_GIVEN.get(f"vocab_size={self.vocab_size}")
        self.names = list(dict.fromkeys(token.content for token in self.special))
        self.reserved = self.names + BYTE_TOKENS if self.byte_fallback else self.names

    def progress(self, steps: Iterable[Any], label: str, total: int | None = None) -> Iterable[Any]:
        if not (self.show_progress and sys.stderr.isatty()):
            return steps
        from tqdm import tqdm

        return tqdm(steps, desc=label, total=total, unit="", leave=False)

    def count(
        self, texts: Texts | WordCounts, stages: Json, ordinary: Sequence[AddedToken] = ()
    ) -> Counter[str]:
        counter = WordCounter(stages, [*self.special, *ordinary])
        if isinstance(texts, WordCounts):
            texts.check_rules(counter.rules)
            words = texts.words
        else:
            counting = partial(self.progress, label="Counting", total=self.length)
            words = counter.count(each_text(texts, counting), self.jobs)
        if not words:
            raise ValueError(NO_WORDS)
        return words

    def check_room(self, tokens: Sequence[str]) -> None:
        if len(tokens) > self.vocab_size:
            raise ValueError(
                f"{self.asked} is too small: the alphabet and the special tokens "
                f"need {len(tokens)} entries. Ask for at least that many."
            )

    def report(self, size: int, what: str) -> None:
        if size < self.vocab_size:
            warnings.warn(
                f"The corpus ran out of {what} at {size} tokens, short of "
                f"{self.asked}. Give it more text, or ask for fewer.",
                stacklevel=5,
            )

    def grow(self, tokens: list[str], merges: Iterator[Merge]) -> tuple[dict[str, int], list[Pair]]:
        self.check_room(tokens)
        frequent = takewhile(lambda merge: merge.times >= self.min_frequency, merges)
        steps = self.progress(frequent, "Merging", self.vocab_size - len(tokens))
        return grow_vocab(tokens, iter(steps), self.vocab_size)

    def bpe(self, counts: Counter[str], alphabet: str, unk_token: str | None) -> Json:
        tokens = first_tokens(alphabet + "".join(counts), self.reserved)
        vocab, merges = self.grow(tokens, fast_merges(counts, tokens))
        self.report(len(vocab), "pairs")
        if alphabet == STAND_INS or unk_token is None:
            self.check_names({*STAND_INS, *(left + right for left, right in merges)})
        model = specs.bpe_model(vocab, merges, unk_token)
        return model | {"byte_fallback": True} if self.byte_fallback else model

    def check_names(self, spelt_in_bytes: set[str]) -> None:
        """A special token must not share its id with other bytes, as "§" would with 0xA7."""
        for name in self.names:
            if name in spelt_in_bytes and token_bytes(name) != name.encode():
                raise ValueError(
                    f"{name!r} is how a byte-level vocabulary spells {token_bytes(name)!r}. "
                    f"Give the special token another name, such as '<{name}>'."
                )

    def wordpiece(self, counts: Counter[str], model: Json, score: str = "frequency") -> Json:
        prefix = model["continuing_subword_prefix"]
        # A word past the length limit is always unknown, so its pieces would be wasted.
        limit = model["max_input_chars_per_word"]
        usable = {word: count for word, count in counts.items() if len(word) <= limit}
        if not usable:
            raise ValueError(
                f"Every word of the corpus has more than {limit} characters, and WordPiece makes "
                "such a word unknown. Put spaces in the text, or use train_bpe or train_unigram."
            )
        words, join = mark_words(usable, prefix), partial(join_marked, prefix=prefix)
        tokens = wordpiece_alphabet(words, self.names)
        if score == "frequency":
            merges = fast_merges(words, tokens, join)
        else:
            merges = likelihood_merges(words, join)
        vocab, _ = self.grow(tokens, merges)
        self.report(len(vocab), "pairs")
        return model | {"vocab": vocab}

    def unigram(self, counts: Counter[str], alphabet: str, unk_token: str) -> Json:
        if self.byte_fallback:  # A typed <0x41> must have a better spelling than that token.
            alphabet += "<x>0123456789ABCDEF"
        self.check_room(first_tokens(alphabet + "".join(counts), self.reserved))
        parts = Counter(set(alphabet).difference(*counts))
        for word, count in counts.items():
            # A lattice takes far more memory than its word, so a huge word goes in parts.
            for start in range(0, len(word), MAX_LATTICE):
                parts[word[start : start + MAX_LATTICE]] += count
        reserved = set(self.reserved)
        seeds = {
            piece: count
            for piece, count in seed_pieces(parts, SEEDS_PER_PIECE * self.vocab_size).items()
            if len(piece) == 1 or (count >= self.min_frequency and piece not in reserved)
        }
        size = self.vocab_size - len(reserved - seeds.keys())
        for step in self.progress(unigram_rounds(parts, seeds, size), "Pruning"):
            scores = step.scores
        # Rounding lets every reader of the file, on every machine, get the same numbers.
        ranked = sorted((-round(score, 9), piece) for piece, score in scores.items())
        vocab = [[name, "0.0"] for name in self.names]
        vocab += [[name, "-1000.0"] for name in self.reserved[len(self.names) :]]
        vocab += [[piece, repr(-cost)] for cost, piece in ranked if piece not in reserved]
        self.report(len(vocab), "repeated pieces")
        model = {"type": "Unigram", "unk_id": self.names.index(unk_token), "vocab": vocab}
        return model | {"byte_fallback": True} if self.byte_fallback else model

    def finish(self, stages: Json, model: Json, unk_token: str | None) -> Tokenizer:
        config = guess_roles({"unk_token": unk_token} if unk_token else {}, set(self.names))
        with_role = {config.get(role) for role in ROLES}
        config["additional_special_tokens"] = [n for n in self.names if n not in with_role]
        return assemble(stages, config, model, self.special)
