"""Roles: which token pads, which ends a text, and so on. The pipeline follows a change of role."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from tutor_tok.arguments import as_list, is_collection
from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.files import edits
from tutor_tok.files.config import EXTRA_KEYS, ROLES, named_tokens, role_keys
from tutor_tok.files.reading import Json
from tutor_tok.files.specs import as_added
from tutor_tok.files.stages import build_templates
from tutor_tok.tokenizer.settings import MARKER_SETTINGS
from tutor_tok.tokenizer.vocabulary import Vocabulary

SIDES = dict(MARKER_SETTINGS.values())
# Where one token has both of these roles, as in RoBERTa, the template follows the second.
OUTRANKED_BY = {"bos_token": "cls_token", "eos_token": "sep_token"}


def looks_like_marker(token: str) -> bool:
    return len(token) > 2 and token[0] + token[-1] in ("[]", "<>")


class Roles:
    """The token that has each role, and the `extra` special tokens that have none."""

    def __init__(self, vocabulary: Vocabulary, config: Json) -> None:
        self.vocabulary = vocabulary
        self.register(config)
        self.tokens = {role: as_added(config[role]).content for role in role_keys(config)}
        if vocabulary.model.unk_token and "unk_token" not in config:
            self.tokens["unk_token"] = vocabulary.model.unk_token
        self.extra = list(dict.fromkeys(as_added(t).content for t in config.get(EXTRA_KEYS[0], [])))
        self.markers: tuple[object, set[int]] = None, set()

    def register(self, config: Json) -> None:
        """Add the special tokens that a config names. A word such as "!" stays ordinary."""
        ids, added = self.vocabulary.ids, self.vocabulary.added
        for token in named_tokens(config):
            name = token.content
            if name not in ids or (ids[name] not in added and self.is_marker(name)):
                self.vocabulary.add(token, special=True)

    def is_marker(self, token: str) -> bool:
        return looks_like_marker(token) and not self.vocabulary.clash(token)

    def marker_ids(self) -> set[int]:
        """The ids that stand for no text. Giving "!" a role does not make it one of them."""
        state = len(self.vocabulary.history), *self.tokens.values()
        if self.markers[0] != state:
            flagged = {id for id, token in self.vocabulary.added.items() if token.special}
            named = {self.vocabulary.ids[t] for t in self.tokens.values() if self.is_marker(t)}
            self.markers = state, flagged | named
        return self.markers[1]

    def sort_out(self, named: Mapping[str, Any]) -> tuple[dict[str, str], list[str], list[Any]]:
        """From the argument of `add_special_tokens`: the roles, the extras, and all the tokens."""
        if not isinstance(named, Mapping):
            raise TypeError("Pass a dict, such as {'additional_special_tokens': ['<tag>']}.")
        roles: dict[str, str] = {}
        extra: list[str] = []
        tokens = []
        for key, value in named.items():
            if key not in (*ROLES, *EXTRA_KEYS, *self.tokens):
                raise ValueError(f"{key!r} is not one of {', '.join((*ROLES, *EXTRA_KEYS))}.")
            if is_collection(value) != (key in EXTRA_KEYS):
                raise TypeError(f"{key} takes {'a list' if key in EXTRA_KEYS else 'one token'}.")
            if key in EXTRA_KEYS and not isinstance(value, dict):
                group = as_list(value, key)
                extra += map(str, group)
            else:
                by_role = value if key in EXTRA_KEYS else {key: value}
                group = list(by_role.values())
                roles |= {role: str(token) for role, token in by_role.items()}
            if not all(map(str, group)):
                raise ValueError(f"{key} cannot be the empty string.")
            tokens += group
        if "unk_token" in roles:
            self.check_unknown(roles["unk_token"])
        return roles, extra, tokens

    def check_unknown(self, token: str | None) -> None:
        model = self.vocabulary.model
        if model.unk_token and token not in model.vocab:
            raise ValueError(
                f"The model writes its unknown token itself, so that must be one of its own, such "
                f"as {model.unk_token!r}. It cannot be {token!r}."
            )

    def assign(self, spec: Json, role: str, token: str | AddedToken | None) -> Json:
        """Give a token a role. Returns the description, changed if the pipeline uses that role."""
        ids, name = self.vocabulary.ids, None if token is None else as_added(token).content
        if name is not None and name not in ids:
            raise ValueError(
                f"{name!r} is not in the vocabulary. Add it and give it the role with "
                f"add_special_tokens({{{role!r}: {name!r}}})."
            )
        old = self.tokens.get(role)
        if role == "unk_token" and self.vocabulary.model.unk_token and name != old:
            self.check_unknown(name)
            spec = spec | {"model": edits.with_unknown(spec["model"], str(name), ids[name])}
        elif name != old and self.in_template(spec, role):
            if name is None:
                raise ValueError(
                    f"The post-processor adds {role}, so it cannot be None. To leave it out of "
                    "a call, pass add_special_tokens=False."
                )
            shared = role in SIDES and self.tokens.get("bos_token") == self.tokens.get("eos_token")
            side = SIDES[role] if shared else None
            swap = partial(edits.with_token_swapped, old=ids[old], new=ids[name], side=side)
            spec = edits.with_templates(spec, swap, self.vocabulary.tokens)
        self.tokens = {r: t for r, t in (self.tokens | {role: name}).items() if t is not None}
        return spec

    def in_template(self, spec: Json, role: str) -> bool:
        id, (single, pair) = self.vocabulary.ids.get(self.tokens.get(role)), build_templates(spec)
        if role in SIDES:
            outranked = self.tokens.get(OUTRANKED_BY[role]) == self.tokens.get(role)
            return edits.has_marker(single, id, SIDES[role]) and not outranked
        return role in OUTRANKED_BY.values() and any(content == id for content, _ in pair)

    def with_marker(self, spec: Json, setting: str, wanted: bool) -> Json:
        """The description after `add_bos_token` or `add_eos_token` is set."""
        role, side = MARKER_SETTINGS[setting]
        id = self.vocabulary.ids.get(self.tokens.get(role))
        if edits.has_marker(build_templates(spec)[0], id, side) == wanted:
            return spec
        if id is None:
            raise ValueError(f"{setting}=True needs a {role}, and there is none. Set that first.")
        edit = partial(edits.with_marker, id=id, side=side, wanted=wanted)
        return edits.with_templates(spec, edit, self.vocabulary.tokens)
