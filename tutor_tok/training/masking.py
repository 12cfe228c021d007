"""Inputs and labels for masked language modelling. The algorithm is in `core`."""

from collections.abc import Mapping
from copy import copy, deepcopy
from itertools import accumulate, chain, pairwise
from numbers import Real
from random import Random
from typing import Any

from tutor_tok.arguments import suggests_keywords, switch, whole_number
from tutor_tok.batch import BatchEncoding, to_tensors
from tutor_tok.core.masking import choose_groups, hide_groups, maskable_groups
from tutor_tok.tokenizer import Tokenizer
from tutor_tok.tokenizer.columns import as_columns, tensor_kind


@suggests_keywords
def mask_tokens(
    tok: Tokenizer,
    batch: Mapping[str, Any],
    *,
    probability: float = 0.15,
    whole_words: bool = False,
    seed: int | Random | None = None,
) -> BatchEncoding:
    """A copy of a batch with some tokens hidden, and `labels` that hold the answers.

    Of the chosen tokens, 80% become the mask token, 10% become a random ordinary token and 10% stay
    as they are. The rest have the label -100. Special tokens and padding are never chosen.

    Args:
        tok: The tokenizer that made the batch.
        batch: What `tok(...)` or `tok.pad(...)` gave, as lists, arrays or tensors.
            It is not changed, and the copy's look-ups, such as `tokens`, describe the original.
        probability: The share of the batch's tokens to choose. Unless it is 0, at least one is
            chosen, because a loss with nothing to guess is NaN.
        whole_words: Choose and hide the tokens of a word together. This needs a batch straight
            from `tok(...)`. For Chinese, encode lists of words with `is_split_into_words=True`:
            the tokenizer cannot tell where its words end.
        seed: A whole number gives the same result on every call. A `random.Random` gives a
            repeatable series of results, as training needs. None gives a new result each time.
            A DataLoader's workers each copy a `Random`: there, pass `random.getrandbits(32)`.
    """
    check_request(tok, batch, probability)
    if not isinstance(seed, Random):
        seed = Random(None if seed is None else whole_number("seed", seed, least=0))
    names = batch.keys() & {"input_ids", "attention_mask"}
    columns, batched = as_columns({name: batch[name] for name in names})
    rows = columns["input_ids"]
    ids = list(chain.from_iterable(rows))
    tok.convert_ids_to_tokens(ids)  # Refuses an id that is not this tokenizer's.

    by_word = switch("whole_words", whole_words)
    owners = word_owners(batch, rows) if by_word and ids else range(len(ids))
    masks = columns.get("attention_mask") or [[1] * len(row) for row in rows]
    if list(map(len, masks)) != list(map(len, rows)):
        raise ValueError("attention_mask and input_ids differ in shape. Encode the texts again.")
    real = [owner if attended else None for owner, attended in zip(owners, chain(*masks))]

    special = frozenset({*tok._roles.marker_ids(), *tok.all_special_ids, *tok.stages.template_ids})
    ordinary = tok._vocabulary.ids_other_than(special)
    chosen = choose_groups(maskable_groups(ids, real, special), probability, seed)
    inputs, labels = hide_groups(ids, chosen, tok.mask_token_id, ordinary, seed)

    bounds = list(pairwise(accumulate(map(len, rows), initial=0)))
    new: dict[str, Any] = {
        "input_ids": [inputs[start:end] for start, end in bounds],
        "labels": [labels[start:end] for start, end in bounds],
    }
    if kind := tensor_kind(batch):
        new = to_tensors(new, kind)
    if kind == "pt" and hasattr(batch["input_ids"], "device"):
        new = {name: column.to(batch["input_ids"].device) for name, column in new.items()}
    masked = copy(batch) if isinstance(batch, BatchEncoding) else BatchEncoding()
    masked.data = {name: None if name in new else deepcopy(batch[name]) for name in batch}
    masked.update({name: column if batched else column[0] for name, column in new.items()})
    return masked


def check_request(tok: Tokenizer, batch: object, probability: Any) -> None:
    if not isinstance(tok, Tokenizer):
        raise TypeError(
            "The first argument must be a tutor_tok tokenizer: mask_tokens(tok, batch)."
        )
    if tok.mask_token is None:
        raise ValueError(
            "This tokenizer has no mask token. "
            "Add one with tok.add_special_tokens({'mask_token': '[MASK]'})."
        )
    if not (isinstance(batch, Mapping) and "input_ids" in batch):
        raise TypeError(
            "batch must be a mapping with 'input_ids'. Pass tok(texts), or tok.pad(examples)."
        )
    if "labels" in batch:
        raise ValueError("The batch has labels already. Mask the original batch, or remove them.")
    if isinstance(probability, bool) or not isinstance(probability, Real):
        raise TypeError(f"probability must be a number from 0 to 1, not {probability!r}.")
    if not 0 <= float(probability) <= 1:
        raise ValueError(f"probability must be from 0 to 1, as in 0.15, not {probability!r}.")


def word_owners(batch: Mapping[str, Any], rows: list[list[int]]) -> list[object]:
    """For each token of the batch, its row, text and word: word ids restart in every text."""
    if not isinstance(batch, BatchEncoding) or batch._alignment is None:
        raise ValueError(
            "whole_words=True needs to know the words, and this batch has only ids. "
            "Pass the result of tok(texts, padding=True), not a dict or the result of pad."
        )
    words, texts = batch._alignment.word_ids, batch._alignment.sequence_ids
    if list(map(len, words)) != list(map(len, rows)):
        raise ValueError("input_ids has changed shape since it was encoded. Mask it first.")
    return [(row, *pair) for row in range(len(rows)) for pair in zip(texts[row], words[row])]
