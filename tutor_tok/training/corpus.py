"""A corpus as checked strings, and in batches."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from tutor_tok.arguments import check_text, is_collection

BATCH_CHARACTERS = 100_000


def is_file_name(text: object) -> bool:
    if not isinstance(text, str):
        return isinstance(text, os.PathLike)
    named = re.fullmatch(r"\S+\.(?:txt|text|raw|jsonl?|[ct]sv|parquet|gz|xz|bz2)", text)
    return bool(named) or (len(text) < 250 and "." in text and os.path.isfile(text))


def each_text(
    texts: Iterable[Any], progress: Callable[[Iterable[Any]], Iterable[Any]] = iter
) -> Iterator[str]:
    """The strings of a corpus, which may come in batches. `progress` wraps the checked corpus."""
    if not is_collection(texts) or isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise TypeError(
            f"texts must be an iterable of strings, not a {type(texts).__name__}. "
            "Pass a list such as [text], a column, or an open file."
        )
    if isinstance(texts, list | tuple) and texts and all(map(is_file_name, texts)):
        raise ValueError(
            f"{texts[0]!r} looks like the name of a file, and texts must be the texts themselves. "
            "Pass open(name, encoding='utf-8'), or use the command tutor-tok."
        )
    for index, item in enumerate(progress(texts)):
        if isinstance(item, str) or not is_collection(item):
            yield check_text(item, "texts", index)
        elif isinstance(item, Mapping):
            raise TypeError(f"Item {index} of texts is a dict. Pass the column with the text.")
        else:
            yield from (check_text(text, "texts", index) for text in item)


def batches(texts: Iterable[str], characters: int = BATCH_CHARACTERS) -> Iterator[list[str]]:
    """The texts in lists of about this size, so that a batch of long texts is a small one."""
    batch, held = [], 0
    for text in texts:
        batch.append(text)
        held += len(text) + 20  # An empty text takes some memory too.
        if held >= characters:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch
