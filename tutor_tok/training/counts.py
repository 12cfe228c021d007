"""Counting a corpus's words. Counts add up, so the parts of a corpus can be counted anywhere."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from tutor_tok.arguments import suggests_keywords, whole_number
from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.core.cache import Budget
from tutor_tok.core.split import Split, split_words
from tutor_tok.files.reading import Json
from tutor_tok.files.specs import members
from tutor_tok.files.steps import build_steps
from tutor_tok.tokenizer import Tokenizer
from tutor_tok.tokenizer.fast_encoder import FastEncoder
from tutor_tok.tokenizer.fast_models import FastWordPiece
from tutor_tok.tokenizer.pipelines import build_pipeline
from tutor_tok.tokenizer.shortcuts import CACHE_BYTES, divides
from tutor_tok.training.corpus import batches, each_text
from tutor_tok.training.processes import in_processes

COUNTING_CHARACTERS = 2_000_000
MAX_PENDING = 200_000
# With no pre-tokenizer a word is a whole text. SentencePiece still learns no token across a space.
BEFORE_SPACES = Split(re.compile("[▁Ġ ]*[^▁Ġ ]+|[▁Ġ ]+"))
# No learned token may be spelt like one of the tokens that stand for a byte.
INSIDE_BYTE_NAMES = Split(re.compile("(?s).(?:(?!(?<=<)0x).)*+"))
NO_WORDS = "The corpus is empty, or has no words. If it is a generator, it may have been used up."


class WordCounter:
    """Counts the words that reach the model, which never sees an added token.

    Args:
        stages: A tokenizer.json. Its model and its post-processor play no part.
        added: The tokens at which the texts are split.
        for_learning: Also split words where no new token should reach across.
    """

    def __init__(self, stages: Json, added: Sequence[AddedToken], for_learning: bool = True):
        self.stages, self.added, self.for_learning = stages | {"model": None}, added, for_learning
        byte_fallback = "ByteFallback" in str(stages.get("decoder"))
        self.rules = {
            "normalizer": stages.get("normalizer"),
            "pre-tokenizer": stages.get("pre_tokenizer"),
            "byte fallback": byte_fallback,
            "added tokens": {token.content for token in added},
        }
        normalizers, steps = build_steps(stages)
        patterns = [each.get("pattern", ()) for each in members(stages, "pre_tokenizer")]
        has_pattern = any("Regex" in pattern for pattern in patterns)
        if for_learning and not has_pattern and not divides([*normalizers, *steps]):
            steps.append(BEFORE_SPACES)
        if for_learning and byte_fallback:
            steps.append(INSIDE_BYTE_NAMES)
        no_model, budget = FastWordPiece({}), Budget(CACHE_BYTES)
        self.pipeline = build_pipeline(normalizers, steps, no_model, enumerate(added), budget)
        assert isinstance(self.pipeline.encoder, FastEncoder)
        self.encoder = self.pipeline.encoder

    def __reduce__(self) -> tuple[Any, ...]:
        return WordCounter, (self.stages, self.added, self.for_learning)

    def raw_words(self, text: str) -> list[str]:
        if not (self.pipeline.normalizers or self.pipeline.traced or self.added):
            return self.encoder.raw_words(text) if text else []
        between = (part for part, _, id in self.pipeline.sections(text) if id is None)
        return list(chain.from_iterable(map(self.encoder.raw_words, between)))

    def raw_counts(self, texts: list[str]) -> Counter[str]:
        return Counter(chain.from_iterable(map(self.raw_words, texts)))

    def count(self, texts: Iterable[str], jobs: int = 1) -> Counter[str]:
        """The words in the order in which they first come, however many jobs there are."""
        words: Counter[str] = Counter()
        pending: Counter[str] = Counter()

        def flush() -> None:
            """A raw word goes through the remaining steps once, however many times it has come."""
            for raw, count in pending.items():
                for word in split_words(raw, self.encoder.tail):
                    words[word] = words.get(word, 0) + count
            pending.clear()

        parts: Iterable[Iterable[str]] = map(self.raw_words, texts)
        if whole_number("jobs", jobs, least=1) > 1:
            parts = in_processes(self.raw_counts, batches(texts, COUNTING_CHARACTERS), jobs)
        for found in parts:
            pending.update(found)
            if len(pending) > MAX_PENDING:
                flush()
        flush()
        return words


@dataclass(frozen=True)
class WordCounts:
    """What `count_words` returns. Add them with `+` or `sum`, and pickle them to send or keep.

    Attributes:
        words: Each word's frequency. A word is spelt as the model sees it, such as `Ġrain`.
        rules: The stages that split the text. Counts that differ in these do not mix.
    """

    words: Counter[str] = field(repr=False)
    rules: Json

    def check_rules(self, rules: Json) -> None:
        if different := [name for name in rules if rules[name] != self.rules[name]]:
            raise ValueError(
                f"These words were counted by a tokenizer that differs in its {different[0]}. "
                "Count with one that has the settings and special tokens that you want, and give "
                "the counts to its train_new_from_iterator."
            )

    def __add__(self, other: "WordCounts") -> "WordCounts":
        if not isinstance(other, WordCounts):
            return NotImplemented
        self.check_rules(other.rules)
        return WordCounts(self.words + other.words, self.rules)

    def __radd__(self, start: int) -> "WordCounts":
        return self if start == 0 else NotImplemented


@suggests_keywords
def count_words(tok: Tokenizer, texts: Iterable[str], *, jobs: int = 1) -> WordCounts:
    """Count the words of a corpus, or of a part of one. Any trainer takes the result as its texts.

    Args:
        tok: The tokenizer whose pipeline splits the texts. Its vocabulary plays no part.
        texts: Any iterable of strings, or of batches of them. It is read once, and not kept.
        jobs: The number of processes that count.
    """
    if not isinstance(tok, Tokenizer):
        raise TypeError(f"count_words takes a Tokenizer first, not a {type(tok).__name__}.")
    counter = WordCounter(tok.describe()[0], list(tok.added_tokens_decoder.values()))
    return WordCounts(counter.count(each_text(texts), jobs), counter.rules)
