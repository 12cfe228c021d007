"""`tok.explain(text)`: each stage from a text to its ids, and what was lost on the way.

A notebook draws the result, `print` writes it for a terminal, and `to_dict` gives it for JSON.
The first two show only the start of a long text. The attributes always cover all of it.
"""

import unicodedata
from collections.abc import Iterator
from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import pairwise, takewhile
from typing import Any

from tutor_tok.arguments import check_one_text
from tutor_tok.core.alignment import original_span
from tutor_tok.core.byte_level import ToBytes, token_bytes
from tutor_tok.core.encoder import token_ids
from tutor_tok.core.losses import Loss
from tutor_tok.core.pipeline import Section
from tutor_tok.core.steps import Span
from tutor_tok.display import Chip, chips_from_ids, named, quoted
from tutor_tok.explanation.advice import Adviser
from tutor_tok.explanation.tracing import Tracer
from tutor_tok.explanation.views import as_html, as_text
from tutor_tok.tokenizer import Tokenizer


@dataclass
class Problem:
    """A stretch of text that became an unknown token, or was dropped.

    Attributes:
        text: The stretch, as it was typed.
        cause: `"missing_character"`, `"capitals"`, `"too_long"`, `"no_start"`, `"no_continuation"`
            or `"dropped"`.
        reason: The cause, as a sentence.
        advice: What would help.
        fix: The advice as lines of Python that change `text` or `tok`. Empty if neither can
            be fixed, as when the text was decoded wrongly.
        spans: Each span of the text where it happened.
    """

    text: str
    cause: str
    reason: str
    advice: str
    fix: list[str]
    spans: list[Span]


@dataclass
class Control:
    """A special token that the text itself spelt.

    Attributes:
        token: The special token.
        id: Its id.
        advice: What would help.
        fix: The advice as lines of Python.
        spans: Each span of the text where it was spelt.
    """

    token: str
    id: int
    advice: str
    fix: list[str]
    spans: list[Span]


@dataclass
class Change:
    """What normalization did to a character and its marks.

    Attributes:
        before: The character and its marks, as they were typed.
        after: What they became. Empty if they were removed.
        spans: Each span of the text where it happened.
    """

    before: str
    after: str
    spans: list[Span]


@dataclass(repr=False)
class Explanation:
    """The stages of one text, and what went wrong in them.

    Attributes:
        text: The text as it was given.
        normalized: The text after normalization.
        words: What the pre-tokenizer made of it, with each added token as a word.
        tokens: The vocabulary's name for each id.
        ids: The same as `tok(text)["input_ids"]`.
        offsets: Where in `text` each token came from.
        problems: Each different stretch that became an unknown token or was dropped.
        controls: Each special token that was typed into the text.
        changes: Each different change that normalization made, other than adding spaces.
        missing: All the tokens that the problems' advice would add.
        chips: The tokens, ready for `display.row_html`. `to_dict` leaves them out.
    """

    text: str
    normalized: str
    words: list[str]
    tokens: list[str]
    ids: list[int]
    offsets: list[Span]
    problems: list[Problem]
    controls: list[Control]
    changes: list[Change]
    missing: list[str]
    chips: list[Chip]

    def to_dict(self) -> dict[str, Any]:
        """The attributes as plain data for `json.dumps`, with the kind of each token."""
        data = asdict(replace(self, chips=[]))
        del data["chips"]
        return data | {"kinds": [chip.kind for chip in self.chips]}

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


def explain(tok: Tokenizer, text: str) -> Explanation:
    """Follow one text through a tokenizer."""
    encoded = tok(check_one_text(text, "explain"), return_offsets_mapping=True, verbose=False)
    ids, tracer = encoded["input_ids"], Tracer(tok)
    sections = list(tracer.sections(text))
    words = list(tracer.words(sections))
    problems, missing = find_problems(tracer, text, words)
    spelt = tok.stages.byte_level
    return Explanation(
        text=text,
        normalized="".join(section.text for section in sections),
        words=[readable(w.text) if spelt and w.id is None else w.text for w in words],
        tokens=tok.convert_ids_to_tokens(ids),
        ids=ids,
        offsets=encoded["offset_mapping"],
        problems=problems,
        controls=find_controls(tok, tracer, text, words),
        changes=find_changes(tracer, text, sections),
        missing=missing,
        chips=chips_from_ids(tok, ids),
    )


def readable(stand_ins: str) -> str:
    return token_bytes(stand_ins).decode("utf-8", "backslashreplace")


def is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


def with_neighbours(tracer: Tracer, text: str, start: int, end: int) -> str:
    """text[start:end], widened to what a normalizer may have rewritten together with it."""
    if start and (is_mark(text[start]) or not tracer.normalize(text[start])):
        start -= 1
    return text[start:end] + "".join(takewhile(is_mark, text[end : end + 4]))


def find_problems(
    tracer: Tracer, text: str, words: list[Section]
) -> tuple[list[Problem], list[str]]:
    added = (text[w.origins[0] : w.origins[-1] + 1] for w in words if w.id is not None)
    adviser = Adviser(tracer, sorted({source.strip() for source in added}))
    problems: dict[tuple[str, str, str], Problem] = {}
    missing: dict[str, None] = {}
    for word, loss in tracer.losses(words):
        start, end = span = original_span((loss.start, loss.end), word.origins)
        context = with_neighbours(tracer, text, start, end)
        key = (text[start:end], context, loss.cause)
        if key not in problems:
            remedy = adviser.remedy(context)
            why, advice = reason(tracer, text, word, loss), " ".join(remedy.sentences)
            problems[key] = Problem(text[start:end], loss.cause, why, advice, remedy.lines, [])
            missing |= dict.fromkeys(remedy.new_tokens)
        spans = problems[key].spans
        if not (loss.cause == "dropped" and span in spans[-1:]):  # Two bytes of one character.
            spans.append(span)
    return list(problems.values()), list(missing)


def reason(tracer: Tracer, text: str, word: Section, loss: Loss) -> str:
    model, char = tracer.stages.model, word.text[loss.position]
    prefix = getattr(model, "prefix", "")
    lack = f"The vocabulary has no token for {named(char)}"
    if tracer.stages.byte_level:
        whole = text[word.origins[loss.position]]
        spelt = {*ToBytes()(whole), char} - model.vocab.keys()
        absent = sorted(token_bytes(symbol).hex() for symbol in spelt)
        noun = "byte" if len(absent) == 1 else "bytes"
        lack = f"The vocabulary lacks the {noun} {' '.join(absent)} of {named(whole)}"
    match loss.cause:
        case "too_long":
            return f"The word has {loss.end:,} characters, and the limit is {loss.position:,}."
        case "capitals":
            return f"{quoted(char)} is a capital, and the vocabulary has none."
        case "no_start":
            return (
                f"No piece can start this word. The vocabulary has {quoted(prefix + char)}, "
                f"for the inside of a word, but not {quoted(char)}."
            )
        case "no_continuation":
            return (
                f"After {quoted(word.text[: loss.position])} there is no piece to go on with. "
                f"The vocabulary has {quoted(char)} but not {quoted(prefix + char)}."
            )
        case "dropped":
            return f"{lack}. With no unknown token, what it lacks is dropped without a trace."
    if loss.end - loss.start == 1:
        return f"{lack}."
    if hasattr(model, "prefix"):
        return f"{lack}, so the whole word is lost."
    return f"{lack}, or for the rest of this run, which shares one unknown token."


def special_tokens_in(
    tracer: Tracer, words: list[Section], special: set[int]
) -> Iterator[tuple[int, Span]]:
    """Most come as added tokens, but a model may also have one among its own pieces."""
    model = tracer.stages.model

    @cache
    def spelt_by_model(word: str) -> list[tuple[int, Span]]:
        tokens = model.tokenize(word)
        found = zip(tokens, token_ids(tokens, model), model.spans(word, tokens))
        lost = {(loss.start, loss.end) for loss in tracer.losses_in(word)}
        return [(id, span) for _, id, span in found if id in special and span not in lost]

    for word, origins, added_id in words:
        found = spelt_by_model(word) if added_id is None else [(added_id, (0, len(word)))]
        yield from ((id, original_span(span, origins)) for id, span in found if id in special)


def find_controls(tok: Tokenizer, tracer: Tracer, text: str, words: list[Section]) -> list[Control]:
    special = tok._roles.marker_ids()
    splitting = copy(tracer)
    splitting.split_special = True
    controls: dict[tuple[int, str], Control] = {}
    for id, (start, end) in special_tokens_in(tracer, words, special):
        source = text[start:end].strip() or text[start:end]
        if (id, source) not in controls:
            trial = list(splitting.words(splitting.sections(source)))
            if tracer.split_special or any(special_tokens_in(splitting, trial, special)):
                advice, fix = "take it out of the text", f"text = text.replace({source!r}, ' ')"
            else:
                advice, fix = "have it split like other text", "tok.split_special_tokens = True"
            advice = f"If that was not meant, {advice}."
            if start == 0 and id == tok.bos_token_id and tok.add_bos_token:
                advice = (
                    "The post-processor adds it too, so the ids begin with two BOS tokens. If the "
                    "text is a rendered chat, encode it with add_special_tokens=False."
                )
                fix = f"text = text.removeprefix({source!r})"
            controls[id, source] = Control(tok.ids_to_tokens[id], id, advice, [fix], [])
        controls[id, source].spans.append((start, end))
    return list(controls.values())


def find_changes(tracer: Tracer, text: str, sections: list[Section]) -> list[Change]:
    if not tracer.stages.normalizers:
        return []
    became = [""] * len(text)
    for section in sections:
        for char, origin in zip(section.text, section.origins):
            became[origin] += char
    # A letter and its marks are taken together, since a normalizer may join them.
    starts = [i for i, char in enumerate(text) if not (i and is_mark(char))]
    alone = cache(tracer.normalize)
    changes: dict[tuple[str, str], Change] = {}
    for start, end in pairwise([*starts, len(text)]):
        before, after = text[start:end], "".join(became[start:end])
        if before != after and before != " ":  # Only a space's fate hangs on its neighbours.
            after = alone(before)
            after = after.strip(" ") or after or "".join(filter(str.isspace, became[start:end]))
        if (before != after and before.replace(" ", "") != after.replace(" ", "")) or not after:
            change = changes.setdefault((before, after), Change(before, after, []))
            change.spans.append((start, end))
    return list(changes.values())
