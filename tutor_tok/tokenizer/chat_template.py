"""Rendering a conversation with a Jinja template."""

import dataclasses
import json
import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

import jinja2
from jinja2 import nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tutor_tok.arguments import check_text
from tutor_tok.core.pipeline import Pipeline
from tutor_tok.core.steps import Span
from tutor_tok.tokenizer.texts import Guarded

# A template must carry some marks from the messages to its output. They are digits that no
# message can guess, because digits survive trim, upper, tojson and repr.
MARK = str(secrets.randbelow(10**24) + 10**24)
REPLY_START, REPLY_END, CONTINUE_HERE, FIRST_TYPED = range(4)
TRUSTED_ROLES = ("system", "developer", "assistant")
REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")


class ChatTemplateError(jinja2.TemplateError, ValueError):
    """A template is malformed, or has refused a conversation."""


def mark(number: int) -> str:
    return f"{MARK}{number:08d}"


class Generation(Extension):
    """The tag {% generation %}, which a template puts round what the assistant wrote."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        next(parser.stream)
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        start, end = (nodes.Output([nodes.Name(name, "load")]) for name in ("_reply", "_end_reply"))
        return nodes.Scope([start, *body, end])


def raise_exception(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def to_json(
    value: Any, ensure_ascii: bool = False, indent: int | None = None, **options: Any
) -> str:
    return json.dumps(value, ensure_ascii=ensure_ascii, indent=indent, **options)


@lru_cache(maxsize=16)
def compile_template(source: str) -> tuple[jinja2.Template, str]:
    """The template, in a sandbox since it is a stranger's code; and all its literal text."""
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[Generation, loopcontrols]
    )
    sandbox.filters["tojson"] = to_json
    sandbox.globals["raise_exception"] = raise_exception
    sandbox.globals["strftime_now"] = lambda form: datetime.now().strftime(form)
    try:
        tree = sandbox.parse(source)
        literals = [node.data for node in tree.find_all(nodes.TemplateData)]
        literals += [str(node.value) for node in tree.find_all(nodes.Const)]
        return sandbox.from_string(source), "\0".join(literals)
    except jinja2.TemplateSyntaxError as error:
        raise ChatTemplateError(
            f"Line {error.lineno} of the chat template: {error.message}"
        ) from None


def choose_template(own: str | dict[str, str] | None, given: str | None, tools: object) -> str:
    if given is not None:
        if isinstance(own, dict) and given in own:
            return own[given]
        if "{" not in check_text(given, "chat_template"):
            names = f"The names are {sorted(own)}." if isinstance(own, dict) else "None has a name."
            raise ValueError(f"{given!r:.60} is not a template, or the name of one. {names}")
        return given
    if not own:
        raise ValueError(
            "This tokenizer has no chat template, as is usual for a base model. Load the model's "
            "instruct or chat version, or set tok.chat_template."
        )
    if isinstance(own, str):
        return own
    name = "tool_use" if tools is not None and "tool_use" in own else "default"
    if name not in own:
        raise ValueError(f"There is no default template. Pass chat_template= one of {sorted(own)}.")
    return own[name]


def plain_data(value: Any, change: Callable[[str], str] = str.__str__) -> Any:
    """A copy in JSON's types, so that a template can call no method of the caller's objects."""
    if isinstance(value, str):
        return change(check_text(value, "A message"))
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, Mapping):
        return {plain_data(key, change): plain_data(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item, change) for item in value]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return plain_data(dataclasses.asdict(value), change)
    if convert := getattr(value, "model_dump", None) or getattr(value, "tolist", None):
        return plain_data(convert(), change)
    if callable(value):
        raise TypeError(
            "A tool must be a JSON schema, and not a Python function. Pass a dict such as "
            "{'type': 'function', 'function': {'name': ..., 'description': ..., 'parameters': ...}}"
            ", which transformers.utils.get_json_schema(function) can write for you."
        )
    return f"<{type(value).__name__}>"


def read_messages(messages: Any) -> list[dict[str, Any]]:
    """Check a conversation that `plain_data` has copied, and tidy it in place."""
    if not isinstance(messages, list) or not all(isinstance(each, dict) for each in messages):
        raise TypeError("A conversation is a list such as [{'role': 'user', 'content': 'Hello'}].")
    if not messages:
        raise ValueError("The conversation is empty. Give it at least one message.")
    for message in messages:
        for key in [key for key in message if message[key] is None and key != "content"]:
            del message[key]
        if key := next((key for key in REASONING_KEYS if key in message), None):
            message.setdefault("thinking", message[key])
            message["reasoning_content"] = message[key]
    return messages


def mark_the_end(message: dict[str, Any], key: str) -> None:
    """Mark where the model is to carry on. The space shows whether the template trims."""
    if isinstance(message.get(key), list):
        message = next((part for part in message[key][::-1] if "text" in part), {})
        key = "text"
    if not isinstance(text := message.get(key), str):
        raise ValueError(f"continue_final_message needs a last message with text in its {key!r}.")
    for name in REASONING_KEYS if key in REASONING_KEYS else [key]:
        message[name] = f"{text}{mark(CONTINUE_HERE)} "


class Renderer:
    """Renders conversations, and keeps typed control tokens apart from the template's own."""

    def __init__(self, source: str, pipeline: Pipeline, sanitize: bool | None, masks: bool) -> None:
        self.template, self.literals = compile_template(source)
        self.pipeline, self.sanitize = pipeline, sanitize
        self.typed: list[str] = []
        self.typed_ids: set[int] = set()
        start, end = (mark(REPLY_START), mark(REPLY_END)) if masks else ("", "")
        self.marks = {"_reply": start, "_end_reply": end}
        if masks and not re.search(r"\{%[-+]?\s*generation\s*[-+]?%\}", source):
            raise ValueError(
                "This chat template does not say which text is the assistant's, so it can give no "
                "mask. Pass a chat_template with {% generation %} and {% endgeneration %} round it."
            )

    def is_control(self, id: int) -> bool:
        token = self.pipeline.added[id]
        return token.special or (token.content in self.literals and not token.content.isspace())

    def hide(self, text: str) -> str:
        """The text, with a mark in place of each control token that it spells."""
        if not (self.pipeline.normalized.tokens or self.pipeline.raw.candidate.search(text)):
            return text
        parts, done = [], 0
        for _, origins, id in self.pipeline.sections(text):
            if id is not None and self.is_control(id):
                start, end = max(origins[0], done), origins[-1] + 1
                parts += [text[done:start], mark(FIRST_TYPED + len(self.typed))]
                self.typed.append(text[start:end])
                self.typed_ids.add(id)
                done = end
        return "".join(parts) + text[done:]

    def guard(self, value: Any, trusted: bool) -> Any:
        if not (self.sanitize or (self.sanitize is None and not trusted)):
            return value
        value = plain_data(value, self.hide)
        parts = value.get("content") if isinstance(value, dict) else None
        if isinstance(parts, list):
            texts = (part.get("text", "") if isinstance(part, dict) else part for part in parts)
            joined = "".join(str(text).strip() for text in texts)
            if self.hide(joined) != joined:
                raise ValueError(
                    "The parts of a message join to spell a control token. Make them one part."
                )
        return value

    def fill(self, messages: list[dict[str, Any]], variables: Mapping[str, Any]) -> str:
        """Some templates expect a tool call's content to be missing, and some to be None."""
        without_none = [{k: v for k, v in each.items() if v is not None} for each in messages]
        try:
            return self.template.render(variables, messages=without_none, **self.marks)
        except Exception as error:  # A template can raise anything.
            if without_none != messages:
                with suppress(Exception):
                    return self.template.render(variables, messages=messages, **self.marks)
            hint = " If a message has content=None, try ''." if without_none != messages else ""
            raise ChatTemplateError(
                f"The chat template refused the conversation: {error}{hint}"
            ) from error

    def render(
        self, conversation: Any, variables: Mapping[str, Any], continued: str | None
    ) -> tuple[str, list[Span]]:
        """The text, and where in it the assistant's replies are."""
        given = read_messages(conversation)
        messages = [self.guard(each, each.get("role") in TRUSTED_ROLES) for each in given]
        if continued:
            mark_the_end(messages[-1], continued)
        text = self.fill(messages, variables)
        if continued:
            text, found, rest = text.rpartition(mark(CONTINUE_HERE))
            if not found:
                raise ValueError(
                    f"The template leaves out {continued!r}, so it cannot be continued."
                )
            text = text if rest.startswith(" ") else text.rstrip()
        return self.unmark(text)

    def unmark(self, marked: str) -> tuple[str, list[Span]]:
        first, *rest = marked.split(MARK)
        parts, length, edges, literal = [first], len(first), [], []
        for part in rest:
            number = int(part[:8])
            typed = self.typed[number - FIRST_TYPED] if number >= FIRST_TYPED else ""
            if typed:
                literal.append((length, length + len(typed)))
            elif number != CONTINUE_HERE:
                edges.append(length)
            parts.append(typed + part[8:])
            length += len(parts[-1])
        text = "".join(parts)
        if literal:
            text = Guarded(text)
            text.literal = literal
        return text, list(zip(edges[::2], edges[1::2]))

    def check_text_can_hold(self, texts: Iterable[str]) -> None:
        for text in texts:
            if isinstance(text, Guarded):
                start, end = text.literal[0]
                raise ValueError(
                    f"A message spells the control token {text[start:end].strip()!r}, and a string "
                    "cannot show that it is only text. Use tokenize=True, which keeps it as text, "
                    "or pass sanitize_control_tokens=False to let it act as a control token."
                )

    def check_ids_can_hold(self, literal: Pipeline) -> None:
        for typed in set(self.typed):
            if self.typed_ids.intersection(literal.encode(typed)):
                raise ValueError(
                    f"A message spells {typed!r}, which this model reads as a control token even "
                    "in plain text. Remove it, or pass sanitize_control_tokens=False."
                )
