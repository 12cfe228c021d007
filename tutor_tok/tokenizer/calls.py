"""A call to a tokenizer: its keywords resolved once, and then any number of texts encoded."""

import sys
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from tutor_tok.arguments import Options, Sample, check_text, parse_options, wanted
from tutor_tok.batch import BatchEncoding, to_tensors
from tutor_tok.core.padding import attention_mask
from tutor_tok.core.template import Template, fill, type_ids, without_special_tokens
from tutor_tok.tokenizer.columns import length_for
from tutor_tok.tokenizer.layout import Layout, copy_into, empty_lists
from tutor_tok.tokenizer.pipelines import Pipelines
from tutor_tok.tokenizer.texts import TextEncoder

SHORT = 500  # Characters. For a longer text, the work round the encoding hardly counts.


def resolve_options(keywords: Mapping[str, Any], settings: Any) -> Options:
    """Checked options, with a tokenizer's settings in place of those that were left out."""
    options = parse_options(keywords)
    if options.max_length is None and (options.truncation or options.padding == "max_length"):
        if settings.model_max_length < 10**20:
            options.max_length = settings.model_max_length
        elif options.padding == "max_length":
            raise ValueError("This tokenizer has no model_max_length. Pass max_length=.")
    if options.padding and settings.pad_token is None:
        raise ValueError(
            "This tokenizer has no pad token. Choose one, as in tok.pad_token = tok.eos_token, "
            "or add one with tok.add_special_tokens({'pad_token': '[PAD]'})."
        )
    limit, multiple = options.max_length, options.pad_to_multiple_of
    if options.padding and options.truncation and limit and multiple and limit % multiple:
        raise ValueError(
            f"Padding to a multiple of {multiple} could pass max_length={limit}. "
            f"Make max_length a multiple of {multiple}."
        )
    options.padding_side = options.padding_side or settings.padding_side
    names = settings.model_input_names
    options.return_token_type_ids = wanted(options.return_token_type_ids, "token_type_ids" in names)
    options.return_attention_mask = wanted(options.return_attention_mask, "attention_mask" in names)
    return options


def asks_for_more(options: Options) -> bool:
    """Anything beyond a string's ids, type ids and attention mask, as they come?"""
    usual = ("return_token_type_ids", "return_attention_mask")
    more = [v for k, v in vars(options).items() if k.startswith("return_") and k not in usual]
    return any([options.padding, options.is_split_into_words, *more])


class Call:
    """All that a call needs apart from its texts. It is kept, so that a loop prepares it once."""

    def __init__(self, keywords: Mapping[str, Any], settings: Any, pipelines: Pipelines) -> None:
        self.options = options = resolve_options(keywords, settings)
        split_special = wanted(options.split_special_tokens, settings.split_special_tokens)
        self.encoder = TextEncoder(pipelines, settings.ids_to_tokens, split_special)
        self.ids_of = self.encoder.quickest_ids()
        self.templates: Sequence[Template] = pipelines.stages.templates
        if not options.add_special_tokens:
            self.templates = list(map(without_special_tokens, self.templates))
        self.truncation_side = settings.truncation_side
        self.pad_token, self.pad_id = settings.pad_token, settings.pad_token_id
        warns = options.verbose and not options.max_length
        self.warn_past = settings.model_max_length if warns else 0
        self.columns = 1 + bool(options.return_token_type_ids) + bool(options.return_attention_mask)
        self.plain_up_to = options.max_length or self.warn_past or sys.maxsize
        self.is_plain = not asks_for_more(options)

    def short(self, text: str) -> BatchEncoding | None:
        """`batch` for one short text, if it needs no more than its template. Otherwise None."""
        if not self.is_plain or len(text) > SHORT:
            return None
        options, template = self.options, self.templates[0]
        ids = self.ids_of(check_text(text, "text"))
        sequence = fill(template, [ids]) if len(template) > 1 else ids
        if len(sequence) > self.plain_up_to:
            return None
        layout = Layout([(text,)], self.encoder, self.templates, options, self.pad_token)
        layout.sizes.append(size := (len(ids),))
        data = {"input_ids": sequence}
        if options.return_token_type_ids:
            data["token_type_ids"] = type_ids(template, size)
        if options.return_attention_mask:
            data["attention_mask"] = [1] * len(sequence)
        return BatchEncoding(data, layout)

    def tokens(self, sample: Sample) -> list[str]:
        layout = Layout([sample], self.encoder, self.templates, self.options, self.pad_token)
        sequences = list(layout.arrange(self.encoder.tokens, self.truncation_side))
        layout.length = length_for(sequences, self.options)
        return layout.named(layout.padded(sequences[0], self.pad_token))

    def batch(self, samples: list[Sample], batched: bool) -> BatchEncoding:
        """Every column that the keywords ask for."""
        options = self.options
        layout = Layout(samples, self.encoder, self.templates, options, self.pad_token)
        spare = [empty_lists(len(samples)) for _ in range(self.columns)]
        sequences = copy_into(spare.pop(), layout.arrange(self.ids_of, self.truncation_side))
        layout.length = length = length_for(sequences, options)
        if self.warn_past and sequences and (longest := max(map(len, sequences))) > self.warn_past:
            warnings.warn(
                f"A sequence has {longest} tokens, and the model can take {self.warn_past}. "
                "Pass truncation=True, or verbose=False if it is not for a model.",
                stacklevel=3,
            )
        ids = [layout.padded(each, self.pad_id) for each in sequences] if length else sequences
        data: dict[str, Any] = {"input_ids": ids}
        if options.return_token_type_ids:
            data["token_type_ids"] = copy_into(spare.pop(), layout.type_ids())
        if options.return_attention_mask:
            side = str(options.padding_side)
            lengths = list(map(len, sequences))
            masks = {n: attention_mask(n, length, side) for n in set(lengths)}
            data["attention_mask"] = copy_into(spare.pop(), map(masks.__getitem__, lengths))
        if options.return_special_tokens_mask:
            data["special_tokens_mask"] = layout.labels((0, 0), 1)
        if options.return_offsets_mapping:
            data["offset_mapping"] = layout.column(self.encoder.offsets, (0, 0))
        if not (batched or options.return_tensors or options.return_overflowing_tokens):
            for name in data:
                data[name] = data[name][0]
        if options.return_length:
            data["length"] = list(map(len, ids))
        if options.return_overflowing_tokens:
            data["overflow_to_sample_mapping"] = layout.owners()
        if options.return_tensors:
            data = to_tensors(data, options.return_tensors)
        return BatchEncoding(data, layout)
