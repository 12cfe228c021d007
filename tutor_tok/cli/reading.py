"""The one place where a command's input becomes texts."""

import argparse
import codecs
import io
import os
import stat
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from tutor_tok import samples
from tutor_tok.arguments import check_text
from tutor_tok.cli import records
from tutor_tok.cli.terminal import tell

STDIN = "-"
PASSAGE_CHARACTERS = 100_000
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
FORMAT_OF_SUFFIX = {f".{form}": form for form in ("jsonl", "csv", "tsv", "parquet")}
FORMAT_OF_SUFFIX |= {".json": "jsonl", ".ndjson": "jsonl", ".tab": "tsv", ".pq": "parquet"}


def given_text(arguments: argparse.Namespace) -> str:
    """The TEXT argument, or else --file or standard input, without its last line ending."""
    if arguments.text is None:
        name = STDIN if arguments.file is None else arguments.file
        return "\n".join(read_lines(name, arguments.encoding))
    if os.path.isfile(arguments.text):
        tell(f"tutor-tok: warning: Took {arguments.text} as text. To read that file, use --file.")
    return check_text(arguments.text, "The text")


def split_lines(text: str) -> Iterator[str]:
    return (line.removesuffix("\n") for line in io.StringIO(text or "\n", newline=None))


def refuse_options(arguments: argparse.Namespace, names: Iterable[str], reason: str) -> None:
    for name in names:
        if getattr(arguments, name) not in (None, False, []):
            raise ValueError(f"--{name.replace('_', '-')} {reason}.")


def corpus_texts(
    arguments: argparse.Namespace, default_sample: str | None = None, joined: bool = False
) -> Iterator[str]:
    """The texts that are not blank, from the files, a bundled sample, or standard input."""
    files = [*arguments.files, *arguments.file]
    if files and arguments.sample:
        raise ValueError("Give either files or --sample, and not both.")
    if not files and (sample := arguments.sample or default_sample):
        if sample not in samples.names():
            raise ValueError(f"--sample must be one of {', '.join(samples.names())}.")
        refuse_options(arguments, ("column", "format", "encoding"), "is for files, not a sample")
        if joined:
            return passages(split_lines(samples.text(sample)))
        return iter(samples.lines(sample))
    return not_blank(file_texts(files or [STDIN], arguments, joined), files or [STDIN])


def file_texts(
    names: list[str], options: argparse.Namespace, joined: bool = False
) -> Iterator[str]:
    """Every text of these files and folders. With `joined`, lines come as `passages`."""
    # All are listed first, so that a misspelt last name need not wait for the others to be read.
    files = [file for name in names for file in files_in(name)]
    if not files:
        raise ValueError(f"There are no files in {', '.join(names)}.")
    forms = {options.format or format_of(file): file for file in files}
    if "text" in forms and len(forms) > 1 and set(files) - set(names):
        raise ValueError(  # A data set's README is no part of its texts.
            f"{forms.pop('text')} is plain text, and {forms.popitem()[1]} is a table. Name the "
            "files that you mean, as in FOLDER/*.jsonl, or give one --format for all."
        )
    if forms.keys() <= {"text", "whole"}:
        refuse_options(options, ["column"], "needs a table. If this is one, name its --format")
    return (text for file in files for text in texts_in(file, options, joined))


def files_in(name: str) -> list[str]:
    """A file, or all the files under a folder that are not hidden, sorted by name."""
    if name == STDIN or not stat.S_ISDIR(os.stat(name).st_mode):
        return [name]
    inside = (os.path.join(name, child) for child in sorted(os.listdir(name)) if child[0] != ".")
    return [file for child in inside for file in files_in(child)]


def format_of(name: str) -> str:
    path = Path(name.lower())
    unpacked = Path(path.stem) if path.suffix in COMPRESSED else path
    return FORMAT_OF_SUFFIX.get(unpacked.suffix, "text")


def texts_in(name: str, options: argparse.Namespace, joined: bool) -> Iterable[str]:
    form, lines = options.format or format_of(name), read_lines(name, options.encoding)
    if form == "parquet":
        return records.parquet_texts(name, options.column)
    if form == "jsonl":
        return records.jsonl_texts(lines, label(name), options.column)
    if form == "whole":
        return ["\n".join(lines)]
    if form != "text":
        return records.table_texts(lines, label(name), options.column, form)
    first = list(islice(lines, 1))
    if not options.format and any(map(records.json_object, first)):
        raise ValueError(
            f"Line 1 of {label(name)} is a JSON object. Say which is meant: --format jsonl for "
            "the text inside each line, or --format text for the line as it is."
        )
    return passages(chain(first, lines)) if joined else chain(first, lines)


def passages(lines: Iterable[str]) -> Iterator[str]:
    """The lines with an LF after each, in texts of bounded size that split no run of whitespace."""
    held: list[str] = []
    size = 0
    for line in lines:
        held.append(line)
        size += len(line) + 1
        if size >= PASSAGE_CHARACTERS and line.strip():
            yield (text := "\n".join(held)).rstrip()
            held, size = [text[len(text.rstrip()) :]], 0
    yield "\n".join([*held, ""])


def not_blank(texts: Iterable[str], files: Iterable[str]) -> Iterator[str]:
    empty = True
    for text in filter(str.strip, texts):
        empty = False
        yield text
    if empty:
        raise ValueError(f"There is no text in {', '.join(map(label, files))}.")


def label(name: str) -> str:
    return "standard input" if name == STDIN else name


def open_text(name: str, encoding: str) -> IO[str]:
    if not name.lower().endswith(COMPRESSED):
        return open(0 if name == STDIN else name, encoding=encoding, closefd=name != STDIN)
    from xopen import xopen

    return xopen(name, "rt", encoding=encoding, threads=0)


def read_lines(name: str, encoding: str | None) -> Iterator[str]:
    """Each line without its ending, which is LF, CRLF or CR. A byte-order mark is dropped."""
    if name == STDIN and os.isatty(0):
        tell("Reading what you type. End with Ctrl-D, or on Windows with Ctrl-Z and Enter.")
    # UTF-16 with no mark is often valid UTF-8 too, but then it is full of NULs.
    nul_is_text = encoding is not None and codecs.lookup(encoding).name.startswith("utf-8")
    number = 0
    try:
        with open_text(name, encoding or "utf-8") as file:
            for number, line in enumerate(file, start=1):
                if "\0" in line and not nul_is_text:
                    raise ValueError(
                        f"Line {number} of {label(name)} has a NUL character, so it may be UTF-16 "
                        "or not text. Try --encoding utf-16-le, or --encoding utf-8 to keep NULs."
                    )
                if number > 1 or (line := line.removeprefix("\ufeff")):
                    yield line.removesuffix("\n")
    except UnicodeError as error:
        # A file is decoded a block at a time, so the bad byte may lie some lines ahead.
        ahead = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        number += len((ahead + b".").splitlines())
        raise ValueError(
            f"Cannot read {label(name)} as {encoding or 'UTF-8'}, near line {number}. Name its "
            "encoding with --encoding, such as utf-16, utf-16-le, gb18030 or cp1252."
        ) from None
    except Exception as error:  # Each kind of compression raises its own, with no common base.
        if isinstance(error, ValueError) or not name.lower().endswith(COMPRESSED):
            raise
        raise ValueError(f"Cannot unpack {name} past line {number}: {error}.") from None
