"""Tokens as coloured chips in a notebook, and as aligned text in a terminal.

Make `show(...)` a cell's last line, or pass its result to `print` or to IPython's `display`.

    show(tok, "Hello, 世界")                       # any text, through a tokenizer
    show(tok, question, passage, padding="max_length", max_length=16)    # options go to `tok`
    show(["token", "##ize", "##r"])                # a plain list, with no tokenizer
    show([b"caf", b"\\xc3", b"\\xa9"], [1, 2, 3])    # bytes are tokens too; ids are optional

>>> show(["[CLS]", "token", "##izer", " ", "[UNK]"], [101, 19204, 17629, 7, 100])
[CLS]  token  ##izer  ␣  [UNK]
101    19204  17629   7  100
5 tokens, 1 unknown

How to read a row:

- Each box is a token, with its id beneath. The colours only tell neighbours apart.
- A special token has a dashed border, and an unknown token a thick red one.
- `␣` is a space, `↵` a newline and `⇥` a tab. Anything else that cannot be seen is spelt out, as
  in `⟨U+200B⟩`, and an accent with no letter sits on `◌`.
- A byte-level token appears as the text it stands for: `␣world`, and not `Ġworld`. To see the
  stored names, use `show(tok.tokenize(text))`. Tokens that hold only part of a character share one
  box, with each one's bytes and id beneath. In plain text that is `世⟨e4b8|96⟩`.
- Tokens always run from left to right, in Arabic and Hebrew too.

Other views can be built from the pieces. `visible` makes any text safe to print. `chips_from_ids`
and `chips_from_tokens` describe tokens as `Chip`s, and `row_html` and `row_text` draw those.
"""

import codecs
import html
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Literal, NamedTuple

Kind = Literal["plain", "special", "unknown"]

LIMIT = 200
# Attributes for an element that holds users' text. MathJax would read dollar signs as a formula.
PLAIN_HTML = 'class="tex2jax_ignore mathjax_ignore" dir="ltr"'
_MAX_LABEL = 120

_SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}
_UNSEEN_CATEGORIES = {"Cc", "Cf", "Co", "Cs", "Zl", "Zp", "Zs"}
# Fillers, joiners, variation selectors and blank Braille: all are drawn as nothing.
_BLANKS = {0x34F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x2800, 0x3164, 0xFFA0, *range(0x180B, 0x1810)}
_BLANKS |= {*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)}

# A plain list comes with no tokenizer to ask, so its tokens are known by their usual names.
_USUAL_UNKNOWN = {"[UNK]", "<unk>"}
_USUAL_SPECIAL = {"[CLS]", "[SEP]", "[PAD]", "[MASK]", "<s>", "</s>", "<pad>", "<mask>"}
_USUAL_SPECIAL |= {"<|endoftext|>"}

# Styles are inline, as JupyterLab strips <style> from a notebook that is not yet trusted. Fills are
# translucent and text keeps the page's colour, so the same HTML suits light and dark themes.
_FILLS = ("86,180,233", "230,159,0", "0,158,115", "204,121,167")
_BOX = "padding:0 4px;border-radius:4px;border:"
_MARKED = {
    "special": f"{_BOX}1px dashed",
    "unknown": f"{_BOX}3px solid #d55e00;line-height:20px;font-weight:bold",
}
_ROW = (
    "display:flex;flex-wrap:wrap;gap:6px 3px;margin:4px 0;text-align:center;"
    "font-family:monospace;font-size:15px;line-height:24px;word-break:break-all"
)
_BENEATH = "padding:0 2px;font-size:11px;line-height:15px"


class Chip(NamedTuple):
    """One token, ready to draw. `content` is bytes for a byte-level token, and otherwise text."""

    content: str | bytes
    id: int | None = None
    kind: Kind = "plain"


@dataclass(frozen=True, repr=False)
class TokenRow:
    """What `show` returns. A notebook draws it as HTML, and `str` gives it as plain text."""

    chips: Sequence[Chip]
    limit: int | None = LIMIT

    def __repr__(self) -> str:
        return f"{row_text(self._shown())}\n{self._caption()}".lstrip("\n")

    def _repr_html_(self) -> str:
        caption = f'<div style="font-size:12px;opacity:0.8">{self._caption()}</div>'
        return f"<div>{row_html(self._shown())}{caption}</div>"

    def _shown(self) -> Sequence[Chip]:
        if self.limit is None:
            return self.chips
        # Looking one token further reveals a character that the limit would cut in two.
        groups = list(_groups(self.chips[: self.limit + 1]))
        if len(self.chips) > self.limit and len(groups) > 1:
            groups.pop()
        return self.chips[: min(self.limit, sum(map(len, groups)))]

    def _caption(self, hint: str = "limit=None shows all") -> str:
        total, shown = len(self.chips), len(self._shown())
        caption = "1 token" if total == 1 else f"{total:,} tokens"
        if unknown := sum(chip.kind == "unknown" for chip in self.chips):
            caption += f", {unknown:,} unknown"
        if shown < total:
            caption += f"; the last {total - shown:,} not shown ({hint})"
        return caption


def show(
    source: Any,
    /,
    text: Any = None,
    text_pair: Any = None,
    *,
    ids: Iterable[int] | None = None,
    limit: int | None = LIMIT,
    **options: Any,
) -> TokenRow:
    """Show tokens: `show(tok, text, text_pair=None, **options)` or `show(tokens, ids=None)`.

    With a tokenizer, the options are those of calling it, such as `add_special_tokens=False`.
    Only the first `limit` tokens are drawn, and the caption counts the rest. `None` draws all.
    """
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, or None for no limit, but it is {limit}.")
    if hasattr(source, "convert_ids_to_tokens"):
        if text is None or ids is not None:
            raise TypeError(
                "Give the tokenizer a text: show(tok, text). "
                "For ids, use show(tok.convert_ids_to_tokens(ids), ids)."
            )
        return TokenRow(chips_from_ids(source, _encode(source, text, text_pair, options)), limit)
    ids_twice = text is not None and ids is not None
    if text_pair is not None or options or isinstance(text, str) or ids_twice:
        raise TypeError(
            "A list of tokens takes only its ids: show(tokens, ids). "
            "Texts and options need a tokenizer first: show(tok, text)."
        )
    return TokenRow(chips_from_tokens(source, text if ids is None else ids), limit)


def visible(text: str, *, keep_spaces: bool = False) -> str:
    """`text` with a sign for all that cannot be seen, or that a terminal would act on.

    `keep_spaces` leaves ordinary spaces alone, for running text. For HTML, escape the result.

    >>> visible("a b\\n\\u200b")
    'a␣b↵⟨U+200B⟩'
    """
    shown = []
    has_base = False  # whether an accent here would have a letter to sit on
    for character in text:
        category = unicodedata.category(character)
        if character in _SIGNS:
            sign = character if keep_spaces and character == " " else _SIGNS[character]
        elif (
            category in _UNSEEN_CATEGORIES
            or ord(character) in _BLANKS
            or character in _SIGNS.values()  # a typed ␣ must not pass for a space
        ):
            sign = f"⟨U+{ord(character):04X}⟩"
        elif category.startswith("M") and not has_base:
            sign = f"◌{character}"
        else:
            sign = character
        has_base = category[0] in "LMN" and sign.endswith(character)
        shown.append(sign)
    return "".join(shown)


def quoted(text: str, most: int = 30) -> str:
    """A short stretch of text, made visible and set off for use in a sentence.

    >>> quoted("a b")
    '‹a␣b›'
    """
    return f"‹{visible(text[:most])}{'…' * (len(text) > most)}›"


def named(text: str) -> str:
    """As `quoted`, and for one character outside ASCII's visible ones, its code point and name.

    >>> named("—")
    '‹—› (U+2014 em dash)'
    """
    if len(text) != 1 or "!" <= text <= "~":
        return quoted(text)
    # Only the names of Unicode 3.2 are the same on every version of Python.
    name = unicodedata.ucd_3_2_0.name(text, "").lower()
    name = "" if name.startswith("cjk") else name
    code = f"U+{ord(text):04X} {name}".strip()
    return code if visible(text).startswith("⟨U+") else f"{quoted(text)} ({code})"


def chips_from_ids(tok: Any, ids: Iterable[int]) -> list[Chip]:
    """A chip for each id. `tok` may also be a tokenizer from transformers."""
    numbers = [int(id_) for id_ in ids]
    flagged = (id_ for id_, token in tok.added_tokens_decoder.items() if token.special)
    kinds: dict[int, Kind] = dict.fromkeys([*flagged, *tok.all_special_ids], "special")
    # GPT-2 names its end-of-text token as the unknown token too, but never uses it as one.
    if tok.unk_token_id not in (None, tok.eos_token_id, tok.bos_token_id):
        kinds[tok.unk_token_id] = "unknown"
    token_bytes = getattr(tok, "token_bytes", lambda id_: None)
    return [
        Chip(token_bytes(id_) or name, id_, kinds.get(id_, "plain"))
        for id_, name in zip(numbers, tok.convert_ids_to_tokens(numbers))
    ]


def chips_from_tokens(
    tokens: Iterable[str | bytes], ids: Iterable[int] | None = None
) -> list[Chip]:
    """A chip for each token. Those named like `[CLS]` or `<unk>` are marked."""
    usage = "Use show(tok, text), or show(tokens) with a list of strings or of bytes."
    if isinstance(tokens, str | bytes) or not isinstance(tokens, Iterable):
        raise TypeError(f"Expected a tokenizer or tokens, but got {type(tokens).__name__}. {usage}")
    contents = list(tokens)
    for position, token in enumerate(contents):
        if not isinstance(token, str | bytes):
            raise TypeError(f"Token {position} is of type {type(token).__name__}. {usage}")
    numbers: Sequence[int | None]
    numbers = [None] * len(contents) if ids is None else [int(id_) for id_ in ids]
    if len(numbers) != len(contents):
        raise ValueError(f"There are {len(contents)} tokens but {len(numbers)} ids.")
    return [Chip(token, id_, _usual_kind(token)) for token, id_ in zip(contents, numbers)]


def row_html(chips: Iterable[Chip]) -> str:
    """The chips as a wrapping row of HTML, with no caption and no limit.

    Each token has one element of class `token`, in order, for a script to find.
    """
    boxes = "\n".join(map(_group_html, _groups(chips), cycle(_FILLS)))
    return f'<div {PLAIN_HTML} style="{_ROW}">\n{boxes}\n</div>'


def row_text(chips: Iterable[Chip], width: int = 80) -> str:
    """The chips as lines of tokens above lines of ids, with no caption and no limit."""
    rows: list[tuple[str, str]] = []
    tokens = ids = ""
    for group in _groups(chips):
        label = _label(group)
        if any(unicodedata.bidirectional(each) in {"R", "AL", "AN"} for each in label):
            label += "\N{LEFT-TO-RIGHT MARK}"  # or neighbouring tokens would change places
        if len(group) > 1:
            label += f"⟨{'|'.join(_hex(chip).replace(' ', '') for chip in group)}⟩"
        numbers = "|".join(str(chip.id) for chip in group if chip.id is not None)
        room = max(columns(label), len(numbers))
        if tokens and len(ids) + room > width:
            rows.append((tokens, ids))
            tokens = ids = ""
        tokens += label + " " * (room + 2 - columns(label))
        ids += numbers.ljust(room + 2)
    rows.append((tokens, ids))
    return "\n".join(line.rstrip() for row in rows for line in row if line.strip())


def _encode(tok: Any, text: Any, text_pair: Any, options: dict[str, Any]) -> list[int]:
    # No model will read these ids, so a warning that they are too many for it would be noise.
    ids = tok(text, text_pair, **{"verbose": False, **options})["input_ids"]
    if not isinstance(ids, list) or not all(isinstance(id_, int) for id_ in ids):
        raise ValueError(
            "show draws one row of tokens. Call it once for each text of a batch, "
            "and without return_tensors or return_overflowing_tokens."
        )
    return ids


def _usual_kind(token: str | bytes) -> Kind:
    if token in _USUAL_UNKNOWN:
        return "unknown"
    return "special" if token in _USUAL_SPECIAL else "plain"


def _groups(chips: Iterable[Chip]) -> Iterator[list[Chip]]:
    """Each chip alone, except that byte tokens stay together while a character is unfinished."""
    group: list[Chip] = []
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    for chip in chips:
        data = chip.content if isinstance(chip.content, bytes) else b""
        unfinished, _ = decoder.getstate()
        continues = unfinished and data and data[0] >> 6 == 0b10
        if group and not continues:
            yield group
            group = []
            decoder.reset()
        group.append(chip)
        decoder.decode(data)
    if group:
        yield group


def _label(group: Sequence[Chip]) -> str:
    text = group[0].content
    if isinstance(text, bytes):
        data = b"".join(chip.content for chip in group if isinstance(chip.content, bytes))
        text = data.decode("utf-8", "backslashreplace")
    hidden = len(text) - _MAX_LABEL
    more = f"⟨and {hidden:,} more⟩" if hidden > 0 else ""
    return visible(text[:_MAX_LABEL]) + more or "⟨empty⟩"


def _hex(chip: Chip) -> str:
    return chip.content.hex(" ") if isinstance(chip.content, bytes) else ""


def columns(text: str) -> int:
    """How wide `text` is in a terminal: accents take no column, and Han characters take two."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in {"Mn", "Me", "Cf"}
    )


def _group_html(group: Sequence[Chip], fill: str) -> str:
    first = group[0]
    style = _MARKED.get(first.kind, f"{_BOX}1px solid rgb({fill});background:rgba({fill},0.25)")
    title = "" if first.kind == "plain" else f' title="{first.kind} token"'
    box = f'<div style="{style}"{title}>{html.escape(_label(group))}</div>'
    if len(group) == 1:
        beneath = "" if first.id is None else f'<div style="{_BENEATH}">{first.id}</div>'
        return f'<div class="token">{box}{beneath}</div>'
    part = f'<div class="token" style="flex-grow:1;padding:0 3px;border-top:3px solid rgb({fill})">'
    parts = "".join(
        f"{part}<i>{_hex(chip)}</i>{'' if chip.id is None else f'<br>{chip.id}'}</div>"
        for chip in group
    )
    row = f"display:flex;flex-wrap:wrap;gap:3px;margin-top:2px;{_BENEATH}"
    return f'<div>{box}<div style="{row}">{parts}</div></div>'
