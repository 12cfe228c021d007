"""A conversation as a model's ids. Only a chat imports this module, since it needs Jinja."""

from typing import Any, NamedTuple

from tutor_tok.batch import BatchEncoding, to_tensors
from tutor_tok.core.conversation import assistant_mask
from tutor_tok.tokenizer.chat_template import Renderer, choose_template, plain_data
from tutor_tok.tokenizer.pipelines import Pipelines


class Request(NamedTuple):
    """The keywords of `apply_chat_template` that are not the template's variables."""

    chat_template: str | None
    continue_final_message: bool | str
    tokenize: bool
    sanitize_control_tokens: bool | None
    return_dict: bool
    return_assistant_tokens_mask: bool
    options: dict[str, Any]


def apply_chat_template(
    tok: Any, pipelines: Pipelines, conversation: Any, request: Request, variables: dict[str, Any]
) -> BatchEncoding | str | list[Any]:
    """The work of `Tokenizer.apply_chat_template`."""
    sanitize, masks = request.sanitize_control_tokens, request.return_assistant_tokens_mask
    key = request.continue_final_message
    continued = "content" if key is True else key or None
    if continued and (variables["add_generation_prompt"] or masks):
        raise ValueError(
            "continue_final_message leaves the last message open, so it cannot go with "
            "add_generation_prompt or return_assistant_tokens_mask. Choose one."
        )
    if masks and not (request.tokenize and request.return_dict):
        raise ValueError("return_assistant_tokens_mask needs tokenize=True and return_dict=True.")
    if request.options and not request.tokenize:
        raise ValueError(f"{', '.join(request.options)} cannot apply to a text. Use tokenize=True.")
    source = choose_template(tok.chat_template, request.chat_template, variables["tools"])
    renderer = Renderer(source, pipelines.get(), sanitize, masks)
    renderer.literals += "\0".join(["", *tok._other_config.get("chat_control_tokens", ())])
    variables = tok.special_tokens_map | {
        name: renderer.guard(plain_data(value), trusted=name != "documents")
        for name, value in variables.items()
    }
    conversation = plain_data(conversation)
    batched = isinstance(conversation, list) and any(isinstance(c, list) for c in conversation[:1])
    conversations = conversation if batched else [conversation]
    rendered = [renderer.render(each, variables, continued) for each in conversations]
    texts = [text for text, _ in rendered]
    if not request.tokenize:
        renderer.check_text_can_hold(texts)
        return texts if batched else texts[0]
    if renderer.typed:
        renderer.check_ids_can_hold(pipelines.get("literal"))
    options = {"add_special_tokens": False, "split_special_tokens": False} | request.options
    batch = tok(texts if batched else texts[0], **options)
    if masks:
        owners = batch.get("overflow_to_sample_mapping", range(len(texts)))
        replies = [rendered[i][1] for i in owners]
        found = list(map(assistant_mask, batch._alignment.offsets, replies))
        if kind := options.get("return_tensors"):
            batch.update(to_tensors({"assistant_masks": found}, str(kind)))
        else:
            several = batched or "overflow_to_sample_mapping" in batch
            batch["assistant_masks"] = found if several else found[0]
    result: BatchEncoding | list[Any] = batch if request.return_dict else batch["input_ids"]
    return result
