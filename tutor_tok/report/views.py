"""A corpus report as plain text, as HTML and as a figure."""

import html
import math
from pathlib import PurePath
from typing import TYPE_CHECKING

from tutor_tok.core.measures import ratio
from tutor_tok.display import PLAIN_HTML, columns, visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tutor_tok.report.corpus import CorpusReport

SPARSE_SPACES = 32  # Bytes to a word, past which a "word" is more like a clause.

Table = list[tuple[str, ...]]  # The first row holds the headings.


def as_text(report: "CorpusReport") -> str:
    return "\n\n".join([*map(_table_text, tables(report)), *notes(report)])


def side_by_side(names: list[str], reports: list["CorpusReport"]) -> str:
    """The figures of several reports on one corpus, in a column for each."""
    short = [PurePath(name).name or name for name in names]
    labels = tuple(map(visible, short if len(set(short)) == len(short) else names))
    merged: list[Table] = []
    for same in zip(*(tables(report)[:2] for report in reports)):
        merged.append([(rows[0][0], *(row[1] for row in rows)) for rows in zip(*same)])
        merged[-1][0] = (same[0][0][0], *labels)
    widths = sorted({width for report in reports for width in report.widths})
    for index, title in enumerate(["Texts truncated", "Tokens lost", "Padding"]):
        merged.append([(title, *labels)])
        for width in widths:
            found = (_percent(shares(report, width)[index]) for report in reports)
            merged[-1].append((f"max_length {width:,}", *found))
    return "\n\n".join([*map(_table_text, merged), *notes(reports[0])])


def as_html(report: "CorpusReport") -> str:
    parts = [*map(_table_html, tables(report)), *(f"<p>{note}</p>" for note in notes(report))]
    row = "display:flex;flex-wrap:wrap;align-items:flex-start;gap:12px 28px"
    return "\n".join([f'<div {PLAIN_HTML} style="{row}">', *parts, "</div>"])


def plot(report: "CorpusReport") -> "Figure":
    import matplotlib

    with matplotlib.rc_context():  # The book's style must not outlast this figure.
        return draw(report)


def draw(report: "CorpusReport") -> "Figure":
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    from tutor_tok import figures

    fig, (above, below) = figures.new(2, 1, figsize=(figures.WIDTH, 5), sharex=True)
    bins = report.histogram(60)
    first, last = next(iter(bins)), next(reversed(bins))
    if len(last) > len(first):  # Drawn to scale, a long tail would squash all the other sequences.
        tail = f"Sequences over {last[0] - 1:,} tokens, not drawn: {bins.pop(last):,}"
        above.text(1, 0.97, tail, transform=above.transAxes, ha="right", va="top", fontsize=10)
    edges = [0, *(span.stop for span in bins)]
    above.stairs(list(bins.values()), edges, fill=True)
    above.set(title=f"Half the texts have at most {report.percentile(50):,} tokens", ylabel="Texts")
    above.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))

    end = max(edges[-1], min(report.widths))
    if last in bins:
        end = max(end, *report.widths)
    least = min(min(report.lengths) or 1, *report.widths)
    widths = sorted({*range(least, end + 1, end // 200 + 1), *report.widths})
    _, cut, padding = zip(*(shares(report, width) for width in widths))
    below.plot(widths, cut, color=figures.RED, label="tokens truncated")
    below.plot(widths, padding, "--", color=figures.BLUE, label="positions that are padding")
    below.set(title="What each max_length costs", xlabel="Sequence length", ylabel="Share")
    below.set(xlim=(0, end * 1.02), ylim=(0, 1))
    below.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    below.yaxis.set_major_formatter(PercentFormatter(1))
    if len(report.widths) == 1:
        for ax in (above, below):
            line = ax.axvline(report.widths[0], color=figures.GREY, linestyle=":")
        line.set_label(f"max_length={report.widths[0]}")
    below.legend(fontsize=10)
    return fig


def shares(report: "CorpusReport", width: int) -> tuple[float, float, float]:
    """The shares of the texts that are truncated, of the tokens that are, and of the padding."""
    rows_cut, tokens_cut, pads = report.fit(width)
    return rows_cut / report.texts, ratio(tokens_cut, report.tokens), pads / (report.texts * width)


def tables(report: "CorpusReport") -> list[Table]:
    totals: Table = [
        ("Corpus", ""),
        ("texts", f"{report.texts:,}"),
        ("tokens", f"{report.tokens:,}"),
        ("tokens per word", _decimal(report.tokens_per_word)),
        ("tokens per byte", _decimal(report.tokens_per_byte)),
        ("bytes per token", _decimal(report.bytes_per_token)),
        ("unknown tokens", f"{report.unknown:,} ({_percent(report.unknown_rate)})"),
        ("characters lost", f"{report.lost_characters:,} ({_percent(report.lost_rate)})"),
    ]
    marks = {"shortest": 0, "median": 50, "90%": 90, "95%": 95, "99%": 99, "longest": 100}
    lengths: Table = [("Percentile", "length")]
    lengths += [(name, f"{report.percentile(percent):,}") for name, percent in marks.items()]
    bins = report.histogram()
    bars: Table = [("Length", "texts", "")]
    for span, rows in bins.items():
        label = f"{span[0]:,}" + (f"-{span[-1]:,}" if len(span) > 1 else "")
        bars.append((label, f"{rows:,}", "█" * math.ceil(16 * rows / max(bins.values()))))
    fits: Table = [("max_length", "texts truncated", "tokens lost", "padding")]
    fits += [(f"{width:,}", *map(_percent, shares(report, width))) for width in report.widths]
    worst: Table = [("Lost most often", "times")]
    least = "" if report.offenders_are_exact else "at least "
    worst += [(visible(text), f"{least}{n:,}") for text, n in report.offenders.most_common(8)]
    return [totals, lengths, bars, fits, *([worst] if report.offenders else [])]


def notes(report: "CorpusReport") -> list[str]:
    if report.utf8_bytes > SPARSE_SPACES * report.words > 0:
        return ["This text has few spaces, so a word is a long stretch. Go by bytes."]
    return []


def _decimal(number: float) -> str:
    return "n/a" if math.isnan(number) else f"{number:.2f}"


def _percent(share: float) -> str:
    """A share that is not zero never reads as zero, for it may be text that is lost."""
    if math.isnan(share):
        return "n/a"
    return "0%" if share == 0 else "<0.1%" if share < 0.001 else f"{share:.1%}"


def _table_text(table: Table) -> str:
    widths = [max(map(columns, column)) for column in zip(*table)]
    lines = []
    for row in table:
        gaps = [" " * (width - columns(cell)) for cell, width in zip(row, widths)]
        cells = [
            cell + gap if _on_left(place, cell) else gap + cell
            for place, (cell, gap) in enumerate(zip(row, gaps))
        ]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _table_html(table: Table) -> str:
    def cell(tag: str, place: int, text: str) -> str:
        side = "left" if _on_left(place, text) else "right"
        content = html.escape(text)
        if place and text.startswith("█"):
            content = f'<div style="width:{6 * len(text)}px;height:10px;background:#56b4e9"></div>'
        return f'<{tag} style="text-align:{side};padding:1px 6px">{content}</{tag}>'

    rows = (
        "".join(cell("td" if number else "th", place, text) for place, text in enumerate(row))
        for number, row in enumerate(table)
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table style="width:auto;margin:0;font-size:14px">\n{body}\n</table>'


def _on_left(place: int, text: str) -> bool:
    return place == 0 or text.startswith("█")
