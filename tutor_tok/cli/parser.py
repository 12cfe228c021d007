"""Every command's arguments. A command `NAME` is the function `NAME` in its module."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from tutor_tok.cli.terminal import tell

TOKENIZER_HELP = "a name on the hub, a saved folder, or a vocabulary file"
FORMATS = ("text", "whole", "jsonl", "csv", "tsv", "unquoted-tsv", "parquet")


class Once(argparse.Action):
    """Stores an option's value. argparse itself would keep the last of two, without a word."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: str | None = None) -> None:
        given = vars(namespace).setdefault("options_given", set())
        if self.dest in given:
            raise argparse.ArgumentError(self, "it takes one value, and was given twice")
        given.add(self.dest)
        setattr(namespace, self.dest, value)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, Once)

    def error(self, message: str) -> NoReturn:
        """One line, where argparse would print the whole usage first."""
        if message.startswith("unrecognized") and "-" not in message:
            message += ". Put quotes round a text or a path that has spaces"
        tell(f"tutor-tok: error: {message}. See {self.prog} --help.")
        sys.exit(2)


class Version(argparse.Action):
    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version  # It is slow to import.

        print(f"tutor-tok {version('tutor_tok')}")
        sys.exit(0)


def encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise argparse.ArgumentTypeError(
            f"{name!r} is not an encoding. Some are utf-16, gb18030 and cp1252"
        ) from None
    return name


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def path(text: str) -> Path:
    if not text:  # An unset shell variable, which Path would take for the current folder.
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text).expanduser()


def add_tokenizer(command: Parser) -> None:
    command.add_argument("-t", "--tokenizer", required=True, metavar="NAME", help=TOKENIZER_HELP)


def add_encoding(command: Parser) -> None:
    about = "the encoding of the file or of standard input (default: UTF-8)"
    command.add_argument("--encoding", type=encoding, metavar="NAME", help=about)


def add_text(command: Parser) -> None:
    source = command.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    source.add_argument("-f", "--file", metavar="PATH", help="read this file")
    add_encoding(command)


def add_reading(command: Parser, files: "argparse._ActionsContainer") -> None:
    about = "files or folders of text, JSONL, CSV, TSV or Parquet; - is standard input"
    files.add_argument(
        "-f", "--file", action="extend", nargs="+", default=[], metavar="PATH", help=about
    )
    command.add_argument("--column", metavar="NAME", help="a table's column (default: text)")
    command.add_argument("--format", choices=FORMATS, help="default: by each file's name")
    add_encoding(command)
    about = "the number of processes (default: 1)"
    command.add_argument("-j", "--jobs", type=positive, default=1, metavar="N", help=about)


def add_corpus(command: Parser, default: str) -> None:
    about = f"the same as --file (default: {default})"
    command.add_argument("files", nargs="*", metavar="FILE", help=about)
    command.add_argument("--sample", metavar="NAME", help="a bundled sample, such as chinese")
    add_reading(command, command)


def add_flag(command: "argparse._ActionsContainer", name: str, about: str) -> None:
    command.add_argument(name, action="store_true", help=about)


def encode_arguments(command: Parser) -> None:
    add_tokenizer(command)
    source = command.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    add_reading(command, source)
    add_flag(command, "--no-special-tokens", "leave out the template's tokens, such as [CLS]")
    about = "end each text with this token (default: the tokenizer's eos_token)"
    command.add_argument(
        "--end-of-text", nargs="?", const=True, default=False, metavar="TOKEN", help=about
    )
    form = command.add_mutually_exclusive_group()
    add_flag(form, "--json", "print each text's ids, tokens and offsets as a JSON object")
    form.add_argument("-o", "--out", type=path, metavar="PATH", help="write a .npy or .npz file")
    add_flag(command, "--force", "replace earlier output")


def decode_arguments(command: Parser) -> None:
    add_tokenizer(command)
    command.add_argument("ids", nargs="*", metavar="ID", help="default: standard input")
    command.add_argument(
        "-f", "--file", metavar="PATH", help="read a sequence of ids from each line"
    )
    add_encoding(command)
    add_flag(command, "--skip-special-tokens", "leave out tokens such as [CLS]")
    add_flag(command, "--json", "print each text as a JSON object")


def explain_arguments(command: Parser) -> None:
    add_tokenizer(command)
    add_text(command)


def compare_arguments(command: Parser) -> None:
    about = f"{TOKENIZER_HELP}; repeat it for each (default: BERT, Chinese BERT and GPT-2)"
    command.add_argument("-t", "--tokenizer", action="append", metavar="NAME", help=about)
    add_text(command)


def stats_arguments(command: Parser) -> None:
    about = f"{TOKENIZER_HELP}; repeat it to compare several"
    command.add_argument(
        "-t", "--tokenizer", action="append", required=True, metavar="NAME", help=about
    )
    add_corpus(command, default="standard input")
    about = "show what this length truncates and pads (default: a few powers of two)"
    command.add_argument("--max-length", type=positive, metavar="N", help=about)
    command.add_argument("--plot", type=path, metavar="PATH", help="draw a .png or .svg file too")
    add_flag(command, "--force", "replace an earlier plot")


def train_arguments(command: Parser) -> None:
    add_corpus(command, default="the bundled English sample")
    design = command.add_mutually_exclusive_group()
    design.add_argument("--model", choices=["bpe", "wordpiece", "unigram"], help="default: bpe")
    design.add_argument(
        "--like", metavar="NAME", help="keep this tokenizer's pipeline and special tokens"
    )
    design.add_argument("--extend", metavar="NAME", help="add merges to this BPE, keeping its ids")
    command.add_argument("--new-tokens", type=positive, metavar="N", help="how many --extend adds")
    command.add_argument("--vocab-size", type=positive, metavar="N", help="default: 4000")
    command.add_argument("--pattern", help="BPE's: gpt2 (default), llama3, o200k or your own")
    add_flag(command, "--byte-fallback", "learn on characters, and spell unseen ones in bytes")
    command.add_argument(
        "--special-token", action="append", default=[], metavar="TOKEN", help="repeat it for each"
    )
    add_flag(command, "--cased", "keep capitals and accents in WordPiece")
    add_flag(command, "--keep-newlines", "learn tokens that hold line endings, as code needs")
    about = "default: %(default)s"
    command.add_argument(
        "-o", "--out", type=path, default="my-tokenizer", metavar="FOLDER", help=about
    )
    add_flag(command, "--force", "replace an earlier tokenizer")


def fetch_arguments(command: Parser) -> None:
    command.add_argument("folder", type=path, metavar="FOLDER", help="where to save them")
    add_flag(command, "--force", "replace the files that the folder has already")


# The name, the module that runs it, its arguments, and its line of help.
COMMANDS: list[tuple[str, str, Callable[[Parser], None], str]] = [
    ("encode", "convert", encode_arguments, "print a line of ids for each text"),
    ("decode", "convert", decode_arguments, "print the text of each line of ids"),
    ("explain", "describe", explain_arguments, "show each stage, and why a token is unknown"),
    ("compare", "describe", compare_arguments, "line up several tokenizers on one text"),
    ("stats", "describe", stats_arguments, "report a corpus's lengths, cost and unknown tokens"),
    ("train", "train", train_arguments, "learn a vocabulary and save the tokenizer"),
    ("fetch", "fetch", fetch_arguments, "save the book's downloads, for use with no network"),
    ("exercises", "describe", lambda _: None, "list the book's checked exercises"),
]


def run(arguments: argparse.Namespace) -> None:
    getattr(import_module(f"tutor_tok.cli.{arguments.module}"), arguments.command)(arguments)


def build_parser(argv: Sequence[str] = ()) -> Parser:
    """The parser. It leaves out the course's commands if `argv` begins with another."""
    about = "Tokenize text with the same ids as the real models, and see how it is done."
    parser = Parser(prog="tutor-tok", description=about)
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    commands: Any = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, module, add_arguments, about in COMMANDS:
        command = commands.add_parser(name, help=about, description=about)
        command.set_defaults(run=run, module=module)
        add_arguments(command)
    if not argv or argv[0] not in commands.choices:
        from tutor_tok.course.commands import add_commands

        add_commands(commands)
    return parser
