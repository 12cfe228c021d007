"""`compare(tokenizers, text)`: several tokenizers on one text, lined up.

A notebook draws the result, `print` writes it for a terminal, and `to_dict` gives it for JSON.
The first two show only the start of a long text. The attributes always cover all of it.
"""

import html
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from typing import Any

from tutor_tok.arguments import check_one_text, is_collection
from tutor_tok.core.steps import Span
from tutor_tok.display import PLAIN_HTML, Chip, chips_from_ids, columns, row_html, row_text, visible
from tutor_tok.explanation.tracing import Tracer, as_tokenizer
from tutor_tok.explanation.views import WIDTH
from tutor_tok.tokenizer import Tokenizer

MAX_SEGMENTS = 40
MAX_TOKENS = 30  # Of one tokenizer, in one segment.


@dataclass
class Result:
    """One tokenizer's tokens, without those that its template would add.

    Attributes:
        label: Its name in the comparison.
        tokens: The vocabulary's name for each id.
        ids: The same as `tok.encode(text, add_special_tokens=False)`.
        offsets: Where in the text each token came from.
        unknown: How many of the tokens are the unknown token.
        dropped: How many characters lost bytes that the vocabulary lacks.
        chips: The tokens, ready for `display.row_html`. `to_dict` leaves them out.
    """

    label: str
    tokens: list[str]
    ids: list[int]
    offsets: list[Span]
    unknown: int
    dropped: int
    chips: list[Chip]

    def summary(self) -> str:
        parts = ["1 token" if len(self.ids) == 1 else f"{len(self.ids):,} tokens"]
        lost = {"unknown": self.unknown, "dropped": self.dropped}
        return ", ".join(parts + [f"{count:,} {how}" for how, count in lost.items() if count])


@dataclass
class Segment:
    """A stretch of text that no token reaches out of.

    Attributes:
        start: Where it starts in the text.
        end: Where it ends, as in a slice.
        slices: For each result, the start and the end of its tokens for this stretch.
    """

    start: int
    end: int
    slices: list[Span]


@dataclass(repr=False)
class Comparison:
    """The `text`, one of `results` for each tokenizer, and the `segments` that line them up."""

    text: str
    results: list[Result]
    segments: list[Segment]

    def to_dict(self) -> dict[str, Any]:
        """The attributes as plain data for `json.dumps`."""
        results = [{k: v for k, v in vars(each).items() if k != "chips"} for each in self.results]
        segments = [dict(vars(segment)) for segment in self.segments]
        return {"text": self.text, "results": results, "segments": segments}

    def _cells(self) -> list[list[list[Chip]]]:
        """For each segment that is shown, the chips of each tokenizer."""

        def cell(result: Result, start: int, end: int) -> list[Chip]:
            more = end - start - MAX_TOKENS
            return result.chips[start:end][:MAX_TOKENS] + [Chip(f"⟨+{more:,}⟩")] * (more > 0)

        return [
            [cell(result, *part) for result, part in zip(self.results, segment.slices)]
            for segment in self.segments[:MAX_SEGMENTS]
        ]

    def _rest(self) -> str:
        if len(self.segments) <= MAX_SEGMENTS:
            return ""
        rest = len(self.text) - self.segments[MAX_SEGMENTS].start
        return f"The last {rest:,} characters are counted but not shown."

    def __repr__(self) -> str:
        labels = [visible(result.label, keep_spaces=True) for result in self.results]
        margin = max(map(columns, labels))
        heads = [label + " " * (margin - columns(label)) for label in labels]
        room = max(WIDTH - margin - 3, 20)
        blocks: list[list[str]] = []
        for cells in self._cells():
            wrapped = [
                row_text([Chip(c.content) for c in cell], room).split("\n") for cell in cells
            ]
            for texts in zip_longest(*wrapped, fillvalue=""):
                width = max(map(columns, texts))
                if not blocks or columns(blocks[-1][0]) + 3 + width > WIDTH:
                    blocks.append(heads)
                padded = (text + " " * (width - columns(text)) for text in texts)
                blocks[-1] = [f"{line} │ {text}" for line, text in zip(blocks[-1], padded)]
        blocks.append([f"{head}   {each.summary()}" for head, each in zip(heads, self.results)])
        paragraphs = ["\n".join(map(str.rstrip, block)) for block in blocks]
        return "\n\n".join(filter(None, [*paragraphs, self._rest()]))

    def _repr_html_(self) -> str:
        def row(cells: Iterable[str], role: str) -> str:
            style = "flex:1 1 0;min-width:5.5em;padding:2px 4px;overflow-wrap:anywhere"
            inner = "".join(f'<div role="{role}" style="{style}">{cell}</div>' for cell in cells)
            line = "display:flex;border-bottom:1px solid rgba(128,128,128,0.35)"
            return f'<div role="row" style="{line}">{inner}</div>'

        heads = (
            f"<b>{html.escape(visible(each.label, keep_spaces=True))}</b><br>{each.summary()}"
            for each in self.results
        )
        rows = [row(heads, "columnheader"), *(row(map(row_html, c), "cell") for c in self._cells())]
        table = "\n".join(['<div role="table">', *rows, "</div>"])
        style = "font-size:13px;overflow-x:auto"
        return f'<div {PLAIN_HTML} style="{style}">{table}{self._rest()}</div>'


def compare(tokenizers: Iterable[Tokenizer] | Mapping[str, Tokenizer], text: str) -> Comparison:
    """Tokenize one text with each tokenizer, and line the tokens up by where they came from.

    Args:
        tokenizers: A list, or a dict from the label that each should have.
        text: One text. The special tokens that a template would put round it are left out.
    """
    check_one_text(text, "compare")
    results = [result_of(label, tok, text) for label, tok in labelled(tokenizers)]
    return Comparison(text, results, line_up([result.offsets for result in results]))


def labelled(tokenizers: Any) -> list[tuple[str, Tokenizer]]:
    by_label = isinstance(tokenizers, Mapping)
    given = tokenizers.values() if by_label else tokenizers
    if not is_collection(given):
        raise TypeError("compare takes a list or a dict of tokenizers, then a text.")
    if not (toks := list(map(as_tokenizer, given))):
        raise ValueError("compare needs at least one tokenizer.")
    if by_label:
        return list(zip(map(str, tokenizers), toks))
    names = [
        tok.name_or_path.replace("\\", "/").rstrip("/").split("/")[-1] or "tokenizer"
        for tok in toks
    ]
    return [
        (name if names.count(name) == 1 else f"{name} {number}", tok)
        for number, (name, tok) in enumerate(zip(names, toks), start=1)
    ]


def result_of(label: str, tok: Tokenizer, text: str) -> Result:
    encoded = tok(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    ids = encoded["input_ids"]
    chips, dropped = chips_from_ids(tok, ids), Tracer(tok).dropped([text]).total()
    unknown = sum(chip.kind == "unknown" for chip in chips)
    tokens = tok.convert_ids_to_tokens(ids)
    return Result(label, tokens, ids, encoded["offset_mapping"], unknown, dropped, chips)


def line_up(offsets: list[list[Span]]) -> list[Segment]:
    """Join overlapping spans into segments, then share each tokenizer's tokens among them."""
    segments: list[Segment] = []
    for start, end in sorted({span for spans in offsets for span in spans}):
        if segments and (start < segments[-1].end or start == segments[-1].start):
            segments[-1].end = max(segments[-1].end, end)
        else:
            segments.append(Segment(start, end, []))
    for spans in offsets:
        starts, done = list(accumulate((start for start, _ in spans), max)), 0
        for segment in segments:
            upto = bisect_right(starts, max(segment.start, segment.end - 1))
            segment.slices.append((done, upto))
            done = upto
    return segments
