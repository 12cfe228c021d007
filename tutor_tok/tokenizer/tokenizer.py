"""The Tokenizer class: every public method, with the work left to the modules beside it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, overload

from tutor_tok.arguments import (
    Options,
    Texts,
    check_keywords,
    check_text,
    parse_samples,
    plain_ids,
    suggests_keywords,
    switch,
    wanted,
)
from tutor_tok.batch import BatchEncoding
from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.core.pipeline import Pipeline
from tutor_tok.core.template import fill
from tutor_tok.files import edits, load, ranks, save, specs
from tutor_tok.files.config import EXTRA_KEYS, ROLES, guess_roles, role_keys
from tutor_tok.files.reading import Json, damaged, naming
from tutor_tok.files.source import open_source
from tutor_tok.files.stages import Stages, build_stages
from tutor_tok.tokenizer import interop
from tutor_tok.tokenizer.calls import Call, resolve_options
from tutor_tok.tokenizer.columns import pad_examples
from tutor_tok.tokenizer.decoding import Pieces
from tutor_tok.tokenizer.pipelines import Pipelines
from tutor_tok.tokenizer.roles import Roles
from tutor_tok.tokenizer.settings import MARKER_SETTINGS, NOT_KEPT, PIPELINE_SETTINGS, SETTINGS
from tutor_tok.tokenizer.vocabulary import Vocabulary

if TYPE_CHECKING:
    from tutor_tok.explanation.explain import Explanation

Ids = Iterable[Any]  # A list, an array or a tensor, of ids or of sequences of ids.
Token = str | AddedToken
HUB_KEYWORDS = ("subfolder", "revision", "cache_dir", "local_files_only", "token", "force_download")
PAD_KEYWORDS = (
    "max_length",
    "pad_to_multiple_of",
    "padding_side",
    "return_attention_mask",
    "return_tensors",
    "verbose",
)
BERT_INPUTS = ("input_ids", "token_type_ids", "attention_mask")


class Tokenizer:
    """Turns text into a model's ids, and back. Get one from `from_pretrained` or a trainer.

    An attribute that you assign is obeyed or refused, and never ignored.

    Attributes:
        stages: The normalizers, pre-tokenizers, model, templates and decoder.
        model_max_length: The longest sequence that the model can take.
        padding_side: `"right"` or `"left"`.
        truncation_side: The end that truncation removes: `"right"` or `"left"`.
        split_special_tokens: Is a special token that is typed in a text treated as plain text?
        clean_up_tokenization_spaces: Does decoding remove spaces before punctuation?
        model_input_names: The columns that a call returns unless told otherwise.
        model_vocab_size: The model's number of embeddings, from its config.json; 0 if unknown.
        chat_template: A Jinja template, a dict of them by name, or None.
        add_bos_token: Does the post-processor put `bos_token` before each text?
        add_eos_token: Does it put `eos_token` after each?
        add_prefix_space: Is a text encoded as if it began with a space?
        do_lower_case: Does BERT's normalizer remove capitals?
        strip_accents: Does it remove accents? None means whenever it removes capitals.
        tokenize_chinese_chars: Does it make each Chinese character a word?
        name_or_path: What `from_pretrained` was given.
        is_fast: Are the caches on? Every result is the same either way.
    """

    model_max_length: int
    padding_side: str
    truncation_side: str
    split_special_tokens: bool
    sanitize_control_tokens: bool
    clean_up_tokenization_spaces: bool
    model_input_names: list[str]
    model_vocab_size: int
    chat_template: str | dict[str, str] | None
    pad_token_type_id = 0

    def __init__(
        self,
        spec: Json | None = None,
        config: Json | None = None,
        use_fast: bool = True,
        *,
        tokenizer_file: str | os.PathLike[str] | None = None,
        tokenizer_object: Any = None,
        **settings: Any,
    ) -> None:
        """Build from the contents of a tokenizer.json and of a tokenizer_config.json.

        Or give a `tokenizer_file`, or a `tokenizer_object` of the tokenizers library, and any of
        the settings that `from_pretrained` takes.
        """
        if tokenizer_file is not None:
            spec, config = Tokenizer.from_pretrained(Path(tokenizer_file), **settings).describe()
            settings = {}
        elif tokenizer_object is not None:
            spec = interop.spec_of(tokenizer_object)
        if not isinstance(spec, dict):
            raise TypeError(f"To load a tokenizer, call Tokenizer.from_pretrained({spec!r}).")
        self._spec, self._fast, self.name_or_path = spec, use_fast, ""
        self._stages = build_stages(spec)
        self._vocabulary = Vocabulary(self._stages, spec.get("added_tokens") or [])
        if missing := self._stages.template_ids - self._vocabulary.tokens.keys():
            raise damaged(f"The post-processor adds the id {min(missing)}, which has no token")
        self._roles = Roles(self._vocabulary, config or {})
        self._use(spec)
        config = {key: value for key, value in (config or {}).items() if value is not None}
        typed = any(type_id for _, type_id in self._stages.templates[1])
        if typed and self.cls_token_id in self._stages.template_ids and not self._stages.byte_level:
            config.setdefault("model_input_names", BERT_INPUTS)
        for name, (_, default) in SETTINGS.items():
            setattr(self, name, config.get(name, default))
        used = {*SETTINGS, *NOT_KEPT, *EXTRA_KEYS, *role_keys(config)}
        self._other_config = {key: value for key, value in config.items() if key not in used}
        self._obey(settings)

    def _use(self, spec: Json) -> None:
        """Take on a changed description. Earlier batches keep the pipeline that made them."""
        if spec is not self._spec:
            same_model = spec["model"] is self._spec["model"]
            self._stages = build_stages(spec, self._stages.model if same_model else None)
        self._spec = spec
        self._pipelines = Pipelines(self._stages, self._vocabulary.history, self._fast)
        self._pieces = Pieces(self._stages, self._vocabulary, self._pipelines.budget)
        self._forget()

    def _forget(self) -> None:
        self._last_call: tuple[object, Call] | None = None
        self._backend_copy: Any = None
        self._pieces.clear()

    def _obey(self, settings: Json) -> None:
        """Apply settings given as keywords. Special tokens are added if they are new."""
        assignable = (*PIPELINE_SETTINGS, *SETTINGS, *MARKER_SETTINGS)
        special = [*ROLES, *EXTRA_KEYS, *role_keys(settings)]
        check_keywords(settings, (*assignable, *special, *HUB_KEYWORDS, "use_fast"))
        given = {name: value for name, value in settings.items() if value is not None}
        self.add_special_tokens({name: given.pop(name) for name in special if name in given})
        self._assign({role: None for role in ROLES if settings.get(role, "") is None})
        for name in sorted(given, key=lambda name: name == "legacy"):
            setattr(self, name, given[name])

    def __getattr__(self, name: str) -> Any:
        """Roles such as `pad_token` and `pad_token_id`, and settings that the pipeline holds."""
        if name == "_tokenizer":  # The pipelines of transformers look here for a model's kind.
            return self._backend()
        if not name.startswith("_"):
            role = name.removesuffix("_id")
            if role in ROLES or role in self._roles.tokens:
                token = self._roles.tokens.get(role)
                return token if role == name else self.vocab.get(token)
            if name in MARKER_SETTINGS:
                role, side = MARKER_SETTINGS[name]
                id = getattr(self, f"{role}_id")
                return edits.has_marker(self._stages.templates[0], id, side)
            if name in PIPELINE_SETTINGS[:-1]:
                default = None if name == "strip_accents" else False
                return edits.pipeline_settings(self._spec).get(name, default)
            if name == "backend_tokenizer":
                return interop.ReadOnlyBackend(self._backend())
        raise AttributeError(
            f"tutor_tok's Tokenizer has no {name!r}. For code that needs transformers' own class, "
            "pass tok.to_transformers()."
        )

    def __dir__(self) -> list[str]:
        roles = [role + end for role in {*ROLES, *self._roles.tokens} for end in ("", "_id")]
        return [*dir(type(self)), *vars(self), *roles, *MARKER_SETTINGS, *PIPELINE_SETTINGS[:-1]]

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or name == "name_or_path":
            return object.__setattr__(self, name, value)
        role = name.removesuffix("_id")
        if name in SETTINGS:
            object.__setattr__(self, name, SETTINGS[name][0](name, value))
        elif name in PIPELINE_SETTINGS:
            value = None if value is None and name == "strip_accents" else switch(name, value)
            self._use(edits.with_setting(self._spec, name, value))
        elif name in MARKER_SETTINGS:
            self._use(self._roles.with_marker(self._spec, name, switch(name, value)))
        elif name in EXTRA_KEYS:
            self.add_special_tokens({name: value or []})
            self._roles.extra = [] if not value else self._roles.extra
        elif role.endswith("_token"):
            by_id = role != name and value is not None
            self._assign({role: self.convert_ids_to_tokens(value) if by_id else value})
        else:
            settings = ", ".join((*SETTINGS, *PIPELINE_SETTINGS, *MARKER_SETTINGS))
            raise AttributeError(
                f"Setting {name!r} would have no effect. You can set roles such as pad_token, and "
                f"{settings}. For anything else, use tok.to_transformers()."
            )
        self._last_call = None

    def _assign(self, roles: Mapping[str, Token | None]) -> None:
        for role, token in roles.items():
            if (spec := self._roles.assign(self._spec, role, token)) is not self._spec:
                self._use(spec)
        self._forget()

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: str | os.PathLike[str], **options: Any
    ) -> "Tokenizer":
        """Load a tokenizer from a hub name, a folder, or a vocabulary file.

        Args:
            pretrained_model_name_or_path: Such as `"google-bert/bert-base-uncased"`.
            **options: Any of these.

                - The pipeline: `do_lower_case`, `strip_accents`, `tokenize_chinese_chars`,
                  `add_prefix_space`, `add_bos_token`, `add_eos_token`, and Llama 2's `legacy`.
                - Settings: `model_max_length`, `padding_side`, `truncation_side`, `chat_template`,
                  `clean_up_tokenization_spaces`, `split_special_tokens`, `model_input_names`.
                - Special tokens, which are added if they are new: a role such as `pad_token`, or
                  `additional_special_tokens`.
                - The hub: `subfolder`, `revision`, `cache_dir`, `local_files_only`, `token`,
                  `force_download`. `trust_remote_code` is allowed, but no code is ever run.
                - `use_fast=False`, which runs the chapters' plain pipeline with no cache.
        """
        name = pretrained_model_name_or_path
        fast = switch("use_fast", options.pop("use_fast", True))
        options.pop("trust_remote_code", None)
        hub = {key: value for key in HUB_KEYWORDS if (value := options.pop(key, None)) is not None}
        roles = {role: options[role] for role in ROLES if options.get(role)}
        spec, config, overrides, path = load.read_files(open_source(name, **hub), str(name), roles)
        with naming(path):
            tok = Tokenizer(spec, config, fast)
        tok._roles.register(overrides)
        tok._assign({role: overrides.pop(role) for role in role_keys(overrides)})
        tok._obey(overrides | options)
        tok.name_or_path = str(name)
        return tok

    @classmethod
    def from_tiktoken(
        cls,
        encoding: Any,
        pattern: str | None = None,
        special_tokens: Mapping[str, int] | None = None,
    ) -> "Tokenizer":
        """A tokenizer with the ids of a `tiktoken.Encoding`, or of a ranks file.

        Args:
            encoding: An `Encoding`, or the path of a file with a token in base64 and its rank on
                each line.
            pattern: `"gpt2"`, `"llama3"`, `"o200k"` or a regular expression. A file needs one.
            special_tokens: The id of each special token. By default, the `Encoding`'s.
        """
        spec = ranks.read_tiktoken(encoding, pattern, special_tokens)
        special = {entry["content"] for entry in spec["added_tokens"]}
        return Tokenizer(spec, guess_roles({}, special))

    def to_tiktoken(self) -> Any:
        """A `tiktoken.Encoding` whose ids are those of `encode(text, add_special_tokens=False)`.

        Added tokens become its special tokens. Raises `ValueError` if any id could differ.
        """
        arguments = ranks.tiktoken_arguments(self.describe()[0], self._stages.model)
        from tiktoken import Encoding

        return Encoding(self.name_or_path or "tutor_tok", **arguments)

    def to_transformers(self) -> Any:
        """A copy as a `PreTrainedTokenizerFast`, for code that needs the real class."""
        return interop.to_transformers(*self.describe())

    def _backend(self) -> Any:
        if self._backend_copy is None:
            self._backend_copy = self.to_transformers().backend_tokenizer
        return self._backend_copy

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return interop.apparent_class(type(self))

    def describe(self) -> tuple[Json, Json]:
        """The contents of its tokenizer.json and tokenizer_config.json. Do not edit them."""
        config = self._other_config | {name: getattr(self, name) for name in SETTINGS}
        config |= dict.fromkeys(ROLES) | self._roles.tokens
        config[EXTRA_KEYS[0]] = list(self._roles.extra)
        return self._spec | {"added_tokens": specs.added_entries(self._vocabulary.added)}, config

    def save_pretrained(self, save_directory: str | os.PathLike[str]) -> tuple[str, ...]:
        """Write files that this package and transformers both load. Returns their paths."""
        folder, (spec, config) = Path(save_directory).expanduser(), self.describe()
        texts = save.file_texts(spec, config | save.kept_from_rebuilding(folder, spec))
        return save.write_files(folder, texts, save.SUPERSEDED)

    def save_vocabulary(
        self, save_directory: str | os.PathLike[str], filename_prefix: str | None = None
    ) -> tuple[str, ...]:
        """Write the model alone: WordPiece's vocab.txt, or BPE's vocab.json and merges.txt."""
        prefix = f"{filename_prefix}-" if filename_prefix else ""
        if not (texts := save.vocabulary_texts(self._spec["model"], prefix)):
            raise ValueError("Only a tokenizer.json can hold this vocabulary. Use save_pretrained.")
        return save.write_files(Path(save_directory).expanduser(), texts)

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (type(self),), (*self.describe(), self._fast, self.name_or_path)

    def __setstate__(self, state: Any) -> None:
        Tokenizer.__init__(self, *state[:3])
        self.name_or_path = state[3]

    def __repr__(self) -> str:
        name = f"{self.name_or_path!r}, " if self.name_or_path else ""
        return f"Tokenizer({name}{self._spec['model']['type']}, {len(self):,} tokens)"

    @property
    def stages(self) -> Stages:
        return self._stages

    @property
    def is_fast(self) -> bool:
        return self._fast

    @property
    def encoder(self) -> Pipeline:
        """The stages from added tokens to the model, with their caches."""
        return self._pipelines.get()

    def __call__(
        self,
        text: Texts | None = None,
        text_pair: Texts | None = None,
        text_target: Texts | None = None,
        text_pair_target: Texts | None = None,
        **options: Any,
    ) -> BatchEncoding:
        """Encode one text, a pair, or a batch of either. The keywords are those of `Options`.

        The ids of `text_target`, what a model should write, come back as `labels`.
        """
        if text is None and text_pair is None and text_target is not None:
            text, text_pair = text_target, text_pair_target
            text_target = text_pair_target = None
        call = self._call(options)
        batch = call.short(text) if type(text) is str and text_pair is None else None
        if batch is None:
            batch = call.batch(*parse_samples(text, text_pair, call.options.is_split_into_words))
        if text_target is not None or text_pair_target is not None:
            batch["labels"] = self(text_target, text_pair_target, **options)["input_ids"]
        return batch

    encode_plus = __call__

    def _call(self, keywords: Json) -> Call:
        """The last call's preparations, if its keywords are the same."""
        types = map(type, keywords.values())  # True equals 1, but is no max_length.
        key, last = (keywords, *types, *self.model_input_names), self._last_call
        if last is None or last[0] != key:
            last = self._last_call = key, Call(keywords, self, self._pipelines)
        return last[1]

    def batch_encode_plus(self, batch_text_or_text_pairs: Texts, **options: Any) -> BatchEncoding:
        """The older name for calling the tokenizer on a list of texts or of pairs."""
        return self(batch_text_or_text_pairs, **options)

    def encode(self, text: Texts, text_pair: Texts | None = None, **options: Any) -> list[int]:
        """The ids alone. With `return_tensors` or a batch of texts, they have that shape."""
        lean = {"return_token_type_ids": False, "return_attention_mask": False}
        ids: list[int] = self(text, text_pair, None, None, **(options | lean))["input_ids"]
        return ids

    def tokenize(self, text: Texts, pair: Texts | None = None, **options: Any) -> list[str]:
        """The tokens of one text or pair, without special tokens unless they are asked for."""
        call = self._call({"add_special_tokens": False} | options)
        samples, batched = parse_samples(text, pair, call.options.is_split_into_words)
        if batched:
            raise TypeError("tokenize takes one text. For a batch, use tok(texts).tokens(index).")
        return call.tokens(samples[0])

    def apply_chat_template(
        self,
        conversation: Sequence[Any],
        tools: Sequence[Json] | None = None,
        documents: Sequence[Json] | None = None,
        chat_template: str | None = None,
        add_generation_prompt: bool = False,
        continue_final_message: bool | str = False,
        tokenize: bool = True,
        sanitize_control_tokens: bool | None = None,
        return_dict: bool = True,
        return_assistant_tokens_mask: bool = False,
        tokenizer_kwargs: Json | None = None,
        **keywords: Any,
    ) -> BatchEncoding | str | list[Any]:
        """Write a conversation in the model's own format, and encode it.

        Args:
            conversation: Messages such as `{"role": "user", "content": "Hi"}`, or a batch of them.
            tools: A JSON schema for each function that the model may call.
            documents: Dicts with a title and a text, for a template that takes them.
            chat_template: A template, or the name of one of the tokenizer's own.
            add_generation_prompt: End with the opening of the assistant's turn.
            continue_final_message: Leave the last message open, or that field of it.
            tokenize: False gives the text.
            sanitize_control_tokens: By default, a control token that a user, a tool or a document
                spells stays text. True does that for everything, and False for nothing.
            return_dict: False gives the ids alone.
            return_assistant_tokens_mask: Add `assistant_masks`, with 1 for the assistant's tokens.
            tokenizer_kwargs: Keywords for calling the tokenizer.
            **keywords: Those of a call, such as `padding`, `truncation`, `max_length` and
                `return_tensors`. Any other, such as `enable_thinking`, goes to the template.
        """
        from tutor_tok.tokenizer import chat

        options = {k: keywords.pop(k) for k in Options.__dataclass_fields__ if k in keywords}
        if sanitize_control_tokens is None and self.sanitize_control_tokens:
            sanitize_control_tokens = True
        request = chat.Request(
            chat_template,
            continue_final_message,
            tokenize,
            sanitize_control_tokens,
            return_dict,
            return_assistant_tokens_mask,
            options | (tokenizer_kwargs or {}),
        )
        keywords |= {"tools": tools, "documents": documents}
        keywords["add_generation_prompt"] = add_generation_prompt
        return chat.apply_chat_template(self, self._pipelines, conversation, request, keywords)

    def pad(
        self, encoded_inputs: Iterable[Any], padding: bool | str = True, **options: Any
    ) -> BatchEncoding:
        """Pad what has been encoded already: one example, a list of them, or a batch.

        It takes `max_length`, `pad_to_multiple_of`, `padding_side`, `return_attention_mask`,
        `return_tensors` and `verbose`. It never truncates.
        """
        check_keywords(options, PAD_KEYWORDS)
        chosen = resolve_options(options | {"padding": padding}, self)
        return BatchEncoding(pad_examples(encoded_inputs, chosen, self.pad_token_id))

    def num_special_tokens_to_add(self, pair: bool = False) -> int:
        """How many tokens the post-processor adds to one text, or to a pair."""
        return len(self._stages.templates[pair]) - 1 - pair

    @property
    def max_len_single_sentence(self) -> int:
        """How many tokens of one text fit in `model_max_length`."""
        return self.model_max_length - self.num_special_tokens_to_add()

    @property
    def max_len_sentences_pair(self) -> int:
        """How many tokens of a pair of texts do."""
        return self.model_max_length - self.num_special_tokens_to_add(pair=True)

    def get_special_tokens_mask(
        self,
        token_ids_0: Ids,
        token_ids_1: Ids | None = None,
        already_has_special_tokens: bool = False,
    ) -> list[int]:
        """1 for each special token: those in the ids, or those that the template would add."""
        texts = [plain_ids(ids) for ids in (token_ids_0, token_ids_1) if ids is not None]
        if not already_has_special_tokens:
            template = self._stages.templates[len(texts) - 1]
            blanks = [[None] * len(ids) for ids in texts]
            return [int(id is not None) for id in fill(template, blanks)]
        if len(texts) > 1:
            raise ValueError(
                "Ids that have their special tokens are one sequence. Omit token_ids_1."
            )
        special = set(self.all_special_ids)
        return [int(id in special) for id in texts[0]]

    def _decoding(self, skip_special_tokens: bool, clean_up: bool | None) -> tuple[set[int], bool]:
        """The ids to leave out, and whether to remove spaces. Those of BPE are the text's own."""
        skipped: set[int] = set()
        if skip_special_tokens:
            skipped = self._roles.marker_ids() | set(range(len(self), self.model_vocab_size))
        clean_up = wanted(clean_up, self.clean_up_tokenization_spaces)
        return skipped, clean_up and self._spec["model"]["type"] != "BPE"

    @suggests_keywords
    def decode(
        self,
        token_ids: int | Ids,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
    ) -> str | list[str]:
        """The text of some ids, or a list of texts for sequences of ids.

        Args:
            token_ids: An id, one sequence or several, or the result of calling the tokenizer.
            skip_special_tokens: Leave out the special tokens, which are otherwise kept, and ids
                that only the model has, from `len(tok)` up to `model_vocab_size`.
            clean_up_tokenization_spaces: Remove spaces such as the one before a full stop. By
                default, the tokenizer's own setting. BPE has none to remove: all are the text's.
        """
        ids = plain_ids(token_ids["input_ids"] if isinstance(token_ids, Mapping) else token_ids)
        ids = ids if isinstance(ids, list) else [ids]
        how = self._decoding(skip_special_tokens, clean_up_tokenization_spaces)
        if ids and isinstance(ids[0], list):
            return [self._pieces.decode(sequence, *how) for sequence in ids]
        return self._pieces.decode(ids, *how)

    @suggests_keywords
    def batch_decode(
        self,
        sequences: Ids,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
    ) -> list[str]:
        """The text of each sequence of ids."""
        given = plain_ids(sequences)
        how = self._decoding(skip_special_tokens, clean_up_tokenization_spaces)
        nested = not given or isinstance(given[0], list)
        return [self._pieces.decode(ids, *how) for ids in (given if nested else [given])]

    @suggests_keywords
    def decode_stream(
        self,
        token_ids: Ids,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
    ) -> Iterator[str]:
        """Text from ids as they arrive, as soon as it is whole. It adds up to `decode`'s."""
        how = self._decoding(skip_special_tokens, clean_up_tokenization_spaces)
        return self._pieces.stream(token_ids, *how)

    def convert_tokens_to_string(self, tokens: Iterable[str]) -> str:
        """Join tokens into text, as `decode` joins those of ids."""
        checked = enumerate(check_text(token, "A token") for token in tokens)
        return self._stages.decoder.join(self._pieces.of_token(t, i == 0) for i, t in checked)

    def token_bytes(self, id: int) -> bytes | None:
        """The bytes of a byte-level token, or of one such as `<0x41>`; None for any other."""
        return self._vocabulary.bytes_of(self.vocab[self.convert_ids_to_tokens(id)])

    @overload
    def convert_tokens_to_ids(self, tokens: str) -> int: ...  # type: ignore[overload-overlap]
    @overload
    def convert_tokens_to_ids(self, tokens: Iterable[str]) -> list[int]: ...
    def convert_tokens_to_ids(self, tokens: str | Iterable[str]) -> int | list[int]:
        """The id of a token, or of each in a list. An unknown one gets `unk_token_id`."""
        vocab = self._vocabulary.ids
        unknown: Any = vocab.get(self._roles.tokens.get("unk_token"))
        if isinstance(tokens, str):
            return cast(int, vocab.get(tokens, unknown))
        return [vocab.get(check_text(token, "A token"), unknown) for token in tokens]

    @overload
    def convert_ids_to_tokens(self, ids: int, skip_special_tokens: bool = False) -> str: ...
    @overload
    def convert_ids_to_tokens(self, ids: Ids, skip_special_tokens: bool = False) -> list[str]: ...
    def convert_ids_to_tokens(
        self, ids: int | Ids, skip_special_tokens: bool = False
    ) -> str | list[str]:
        """The token of an id, or of each in a list, an array or a tensor."""
        given = plain_ids(ids)
        if not isinstance(given, list):
            return self.convert_ids_to_tokens([given])[0]
        skipped, _ = self._decoding(skip_special_tokens, False)
        try:
            return [self._vocabulary.tokens[id] for id in given if id not in skipped]
        except (KeyError, TypeError):
            raise self._vocabulary.bad_id(given) from None

    _convert_id_to_token = convert_ids_to_tokens  # For generate(stop_strings=...).

    def __len__(self) -> int:
        """The number of ids, with added tokens: the embeddings that a model needs."""
        return self._vocabulary.size

    @property
    def vocab_size(self) -> int:
        """The number of tokens in the model itself, without those added later."""
        return len(self.stages.model.vocab)

    @property
    def vocab(self) -> dict[Any, int]:
        """Every token's id, read-only."""
        return self._vocabulary.ids

    @property
    def ids_to_tokens(self) -> dict[int, str]:
        """Every id's token, read-only."""
        return self._vocabulary.tokens

    def get_vocab(self) -> dict[str, int]:
        """A copy of `vocab` that is yours to edit."""
        return dict(self.vocab)

    def get_added_vocab(self) -> dict[str, int]:
        """The id of each added token, special or not."""
        return {token.content: id for id, token in sorted(self._vocabulary.added.items())}

    added_tokens_encoder = property(get_added_vocab)

    @property
    def added_tokens_decoder(self) -> dict[int, AddedToken]:
        """Each added token by id, with its options."""
        return {id: replace(token) for id, token in sorted(self._vocabulary.added.items())}

    @property
    def special_tokens_map(self) -> dict[str, str]:
        """The token that has each role."""
        return {role: self._roles.tokens[role] for role in role_keys(self._roles.tokens)}

    @property
    def additional_special_tokens(self) -> list[str]:
        """The special tokens that were named without a role."""
        return list(self._roles.extra)

    extra_special_tokens = additional_special_tokens

    @property
    def all_special_tokens(self) -> list[str]:
        """The tokens with a role, then those named without one."""
        return list(dict.fromkeys([*self.special_tokens_map.values(), *self._roles.extra]))

    @property
    def all_special_ids(self) -> list[int]:
        """The ids of `all_special_tokens`."""
        return [self.vocab[token] for token in self.all_special_tokens]

    def add_tokens(self, new_tokens: Token | Iterable[Token], special_tokens: bool = False) -> int:
        """Add tokens that are never split. Returns how many were not yet added.

        Each is a string or an `AddedToken`. A model needs an embedding for each new id: resize it
        to `len(tok)`.
        """
        count = self._vocabulary.add(new_tokens, special_tokens)
        self._forget()
        return count

    def add_special_tokens(
        self,
        special_tokens_dict: Mapping[str, Token | Iterable[Token]],
        replace_extra_special_tokens: bool = True,
    ) -> int:
        """Add special tokens by role, or as a list under "additional_special_tokens"."""
        roles, extra, tokens = self._roles.sort_out(special_tokens_dict)
        count = self.add_tokens(tokens, special_tokens=True)
        self._assign(roles)
        if extra:
            kept = [] if replace_extra_special_tokens else self._roles.extra
            self._roles.extra = list(dict.fromkeys([*kept, *extra]))
        return count

    def explain(self, text: str) -> "Explanation":
        """Each stage from a text to its ids, with the reason for every unknown token."""
        from tutor_tok.explanation.explain import explain

        return explain(self, text)

    def prune(self, texts: Iterable[str], vocab_size: int) -> tuple["Tokenizer", dict[int, int]]:
        """A smaller tokenizer with the tokens that `texts` use most, and a map of old ids to new.

        Special tokens, added tokens and single characters are always kept.

        Args:
            texts: The corpus that the smaller tokenizer is meant for.
            vocab_size: The number of tokens to keep, with the special ones.
        """
        from tutor_tok.training.pruning import prune

        return prune(self, texts, vocab_size)

    def train_new_from_iterator(
        self, text_iterator: Texts, vocab_size: int, **options: Any
    ) -> "Tokenizer":
        """A tokenizer with this one's pipeline and added tokens, and a newly learned vocabulary.

        Args:
            text_iterator: Texts, batches of texts, or what `count_words` made of them.
            vocab_size: The number of tokens to aim for, with the special ones. Ordinary added
                tokens come on top.
            **options: `new_special_tokens` to add, a `special_tokens_map` from old names to new,
                `min_frequency` for merges, `jobs`, `show_progress`, and `length` for its bar.
        """
        from tutor_tok.training.trainers import retrain

        return retrain(self, text_iterator, vocab_size, **options)

    def extend(self, texts: Texts, new_tokens: int, **options: Any) -> "Tokenizer":
        """A BPE tokenizer with more merges, learned from `texts`. Every old id stays as it is.

        Args:
            texts: Texts, batches of texts, or what `count_words` made of them.
            new_tokens: How many tokens to gain. Their ids run from `len(tok)` on.
            **options: `min_frequency`, `jobs` and `show_progress`.
        """
        from tutor_tok.training.extending import extend

        return extend(self, texts, new_tokens, **options)
