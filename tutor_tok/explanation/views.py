"""An explanation as text for a terminal and as HTML for a notebook, both of bounded size."""

import html
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tutor_tok.core.steps import Span
from tutor_tok.display import PLAIN_HTML, Chip, TokenRow, named, quoted, row_html, row_text, visible

if TYPE_CHECKING:
    from tutor_tok.explanation.explain import Explanation, Problem

MAX_CHARACTERS = 400
MAX_TOKENS = 100
MAX_NOTES = 12
MAX_REPEATS = 2  # Of one remedy. Past that, its problems share a note.
WIDTH = 80
MARGIN = 12

_MONOSPACE = "font-family:monospace;font-size:14px;white-space:pre-wrap;overflow-wrap:anywhere"


class Note(NamedTuple):
    """A finding: what it is about, what to say of it, and any lines of Python."""

    heading: str
    body: str
    code: Sequence[str] = ()
    is_loss: bool = False


def clipped(text: str) -> str:
    more = len(text) - MAX_CHARACTERS
    shown = visible(text[:MAX_CHARACTERS], keep_spaces=True)
    return shown + f"⟨and {more:,} more⟩" * (more > 0) or "⟨empty⟩"


def word_chips(explanation: "Explanation") -> list[Chip]:
    more = len(explanation.words) - MAX_TOKENS
    return [*map(Chip, explanation.words[:MAX_TOKENS]), *[Chip(f"⟨+{more:,}⟩")] * (more > 0)]


def token_row(explanation: "Explanation", in_shell: bool = False) -> tuple[Sequence[Chip], str]:
    """The tokens to draw, and a caption that counts them all."""
    row = TokenRow(explanation.chips, MAX_TOKENS)
    hint = "encode --json has all" if in_shell else ".tokens has all"
    return row._shown(), row._caption(hint)


def where(spans: list[Span]) -> str:
    return f"at {spans[0][0]:,}" + f" ({len(spans):,} times in all)" * (len(spans) > 1)


def listed(items: list[str]) -> str:
    more = len(items) - MAX_NOTES
    return ", ".join(items[:MAX_NOTES]) + f", and {more:,} more" * (more > 0)


def by_remedy(problems: Sequence["Problem"]) -> list[list["Problem"]]:
    """The problems of each note, so that one common cause does not crowd out the others."""
    alike: dict[tuple[str, ...], list[Problem]] = {}
    for problem in problems:
        alike.setdefault((problem.cause, problem.advice, *problem.fix), []).append(problem)
    groups = [group for group in alike.values() if len(group) > MAX_REPEATS]
    groups += [[one] for group in alike.values() if len(group) <= MAX_REPEATS for one in group]
    return sorted(groups, key=lambda group: group[0].spans[0][0])


def notes(explanation: "Explanation", in_shell: bool = False) -> Iterator[Note]:
    groups = by_remedy(explanation.problems)
    for problem, *others in groups[:MAX_NOTES]:
        fate = "Dropped" if problem.cause == "dropped" else "Unknown"
        heading = f"{fate}: {quoted(problem.text)} {where(problem.spans)}"
        body = f"{problem.reason} {problem.advice}"
        if others:
            body += f" The same goes for {listed([quoted(other.text) for other in others])}."
        yield Note(heading, body, problem.fix, is_loss=True)
    for control in explanation.controls[:MAX_NOTES]:
        heading = f"Control token: {quoted(control.token)} {where(control.spans)}"
        body = f"The text spells a special token, so the model gets the id {control.id}."
        yield Note(heading, f"{body} {control.advice}", control.fix)
    unshown = {
        "problems": sum(map(len, groups[MAX_NOTES:])),
        "controls": len(explanation.controls[MAX_NOTES:]),
    }
    for name, more in unshown.items():
        if more:
            hint = "Fix these first, to see them." if in_shell else f"They are all in .{name}."
            yield Note(f"And {more:,} more", hint)
    if removed := [change for change in explanation.changes if not change.after]:
        items = [f"{named(change.before)} {where(change.spans)}" for change in removed]
        yield Note("Removed by normalization", listed(items))
    if changed := [change for change in explanation.changes if change.after]:
        # Plain lower-casing comes last, so that it does not crowd out a surprise.
        changed.sort(key=lambda change: change.before.lower() == change.after)
        items = [f"{quoted(change.before)} → {quoted(change.after)}" for change in changed]
        yield Note("Changed by normalization", listed(items))


def as_text(explanation: "Explanation", in_shell: bool = False) -> str:
    """A reader in a shell has no object to look into, and so gets other hints."""
    room, (chips, caption) = WIDTH - MARGIN, token_row(explanation, in_shell)
    stages = {
        "Text": textwrap.wrap(clipped(explanation.text), room),
        "Normalized": textwrap.wrap(clipped(explanation.normalized), room),
        "Words": row_text(word_chips(explanation), room).split("\n"),
        "Tokens, ids": [*filter(None, row_text(chips, room).split("\n")), caption],
    }
    lines = [
        f"{'' if number else stage:{MARGIN}}{line}".rstrip()
        for stage, content in stages.items()
        for number, line in enumerate(content or [""])
    ]
    for note in notes(explanation, in_shell):
        body = textwrap.wrap(note.body, WIDTH - 2, break_on_hyphens=False)
        lines += ["", note.heading, *(f"  {line}" for line in body)]
        lines += [f"    {line}" for line in note.code]
    return "\n".join(lines)


def as_html(explanation: "Explanation") -> str:
    def monospace(text: str) -> str:
        return f'<div style="{_MONOSPACE}">{html.escape(text)}</div>'

    chips, caption = token_row(explanation)
    stages = {
        "Text": monospace(clipped(explanation.text)),
        "Normalized": monospace(clipped(explanation.normalized)),
        "Words": row_html(word_chips(explanation)),
        "Tokens, ids": f'{row_html(chips)}<div style="font-size:12px;opacity:0.8">{caption}</div>',
    }
    # On a narrow screen, a stage wraps to the line below its name.
    parts = [
        '<div style="display:flex;flex-wrap:wrap;align-items:baseline;margin:6px 0">'
        f'<b style="width:7em;font-size:13px">{stage}</b>'
        f'<div style="flex:1 1 20em;min-width:0">{content}</div></div>'
        for stage, content in stages.items()
    ]
    for note in notes(explanation):
        border = "3px solid #d55e00" if note.is_loss else "3px dotted #888"
        parts.append(
            f'<div style="margin:8px 0;padding-left:8px;border-left:{border};font-size:14px;'
            f'overflow-wrap:anywhere"><b>{html.escape(note.heading)}</b>'
            f"<div>{html.escape(note.body)}</div>{''.join(map(monospace, note.code))}</div>"
        )
    return "\n".join([f"<div {PLAIN_HTML}>", *parts, "</div>"])
