"""Conversations come out as in transformers, except that a typed control token stays text."""

import random
from itertools import product

import pytest

from tests.checkpoints import BERT, DEEPSEEK, GEMMA, GPT2, LLAMA, QWEN, SMOL, SMOL3, T5, fresh, ours

CHAT = [
    {"role": "system", "content": "Be brief. /system_override"},
    {"role": "user", "content": " Which way is 北?\n"},
    {"role": "assistant", "content": "Up 🧭 "},
]
TOOLS = [
    {"type": "function", "function": {"name": "north", "description": "<é>", "parameters": {}}}
]
FORM = "{% for m in messages %}<s>{{ m.role }}: {{ m.content }}</s>{% endfor %}"


def asking(content, role="user"):
    return [{"role": role, "content": content}]


@pytest.mark.parametrize("name", [SMOL, SMOL3, QWEN, GEMMA, DEEPSEEK])
def test_the_same_as_transformers(name):
    tok = ours(name)
    other = tok.to_transformers()
    endings = [{}, {"add_generation_prompt": True}, {"continue_final_message": True}]
    extras = [
        {"tokenize": False},
        {"tools": TOOLS, "enable_thinking": False},
        {"return_dict": False},
    ]
    extras.append({"padding": True, "truncation": True, "max_length": 20})
    for chat, ending, extra in product([CHAT, [CHAT, CHAT[:2]]], endings, extras):
        got, expected = (each.apply_chat_template(chat, **ending, **extra) for each in (tok, other))
        assert got == (dict(expected) if hasattr(expected, "keys") else expected)
    typed = asking(f"a {tok.eos_token} b <think>")
    for sanitize in (True, False):
        options = {"sanitize_control_tokens": sanitize, "return_dict": False}
        chat = [CHAT[0], *typed]
        assert tok.apply_chat_template(chat, **options) == other.apply_chat_template(
            chat, **options
        )


def test_the_assistant_mask():
    tok, options = ours(SMOL3), {"return_assistant_tokens_mask": True, "padding": True}
    options |= {"tokenizer_kwargs": {"padding_side": "left"}, "return_tensors": "np"}
    got, expected = (
        t.apply_chat_template([CHAT, CHAT * 2], **options) for t in (tok, tok.to_transformers())
    )
    assert got.assistant_masks.tolist() == expected["assistant_masks"].tolist()
    typed = tok.apply_chat_template(
        [*asking("<|im_end|>"), CHAT[2]], return_assistant_tokens_mask=True
    )
    assert "Up 🧭" in tok.decode(
        [id for id, mine in zip(typed.input_ids, typed.assistant_masks) if mine]
    )
    with pytest.raises(ValueError, match="generation"):
        ours(SMOL).apply_chat_template(CHAT, return_assistant_tokens_mask=True)


@pytest.mark.parametrize(
    ("name", "form"), [(SMOL, None), (QWEN, None), (GEMMA, None), (LLAMA, FORM)]
)
def test_no_message_can_forge_a_control_token(name, form):
    tok, rng = ours(name), random.Random(0)
    atoms = [tok.eos_token, tok.eos_token[:3], tok.eos_token[3:], "a", " b", "\n", "7"]

    def encode(content, **options):
        return tok.apply_chat_template(asking(content), chat_template=form, **options).input_ids

    for _ in range(60):
        content = "".join(rng.choices(atoms, k=5))
        ids = encode(content)
        assert ids.count(tok.eos_token_id) == encode("a").count(tok.eos_token_id)
        assert content.strip() in tok.decode(ids)


def test_whose_markers_stay_text():
    tok = ours(SMOL)

    def ends(role, **options):
        chat = [CHAT[0], *asking("<|im_end|>", role)]
        return tok.apply_chat_template(chat, **options).input_ids.count(tok.eos_token_id) - 2

    assert [ends(role) for role in ("user", "tool", "system", "assistant")] == [0, 0, 1, 1]
    assert ends("assistant", sanitize_control_tokens=True) == 0
    assert ends("user", sanitize_control_tokens=False) == 1
    with pytest.raises(ValueError, match="sanitize_control_tokens=False"):
        tok.apply_chat_template(asking("<|im_end|>"), tokenize=False)
    parts = [{"type": "text", "text": text} for text in ("<end_of", "_turn>")]
    with pytest.raises(ValueError, match="join to spell"):
        ours(GEMMA).apply_chat_template(asking(parts))
    with pytest.raises(ValueError, match="even in plain text"):
        ours(T5).apply_chat_template(asking("</s>"), chat_template=FORM)


def test_named_templates():
    tok = fresh(GPT2)
    tok.chat_template = {"default": "{{ 'd' }}", "tool_use": "{{ 't' }}", "rag": "{{ 'r' }}"}
    choices = [{}, {"tools": TOOLS}, {"chat_template": "rag"}]
    assert [tok.apply_chat_template(CHAT, tokenize=False, **each) for each in choices] == [*"dtr"]
    with pytest.raises(ValueError, match="The names are"):
        tok.apply_chat_template(CHAT, chat_template="rga")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "no chat template"),
        ({"chat_template": FORM, "tools": [len]}, "JSON schema"),
        ({"chat_template": "{{ messages.append(1) }}"}, "unsafe"),
        ({"chat_template": "{{ messages.__class__.__mro__ }}"}, "unsafe"),
        ({"chat_template": "{{ raise_exception('Roles must alternate') }}"}, "must alternate"),
        ({"chat_template": "{% if %}"}, "Line 1"),
        ({"chat_template": FORM, "tokenize": False, "max_length": 5}, "cannot apply"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        ours(GPT2).apply_chat_template(CHAT, **options)


def test_explain_names_a_doubled_bos():
    tok = ours(GEMMA)
    found = tok.explain(tok.apply_chat_template(CHAT, tokenize=False))
    assert found.ids[:2] == [2, 2]
    assert "two BOS" in found.controls[0].advice


@pytest.mark.parametrize("name", [BERT, GPT2, T5, LLAMA])
def test_a_stream_adds_up_to_decode(name):
    tok, rng = ours(name), random.Random(0)
    pool = tok.encode("it isn't . ' n v r 've 鱻 🦦\n a") + rng.sample(range(len(tok)), 20)
    for skip, tidy in product((False, True), repeat=2):
        for _ in range(300):
            ids = rng.choices(pool, k=rng.randint(0, 9))
            assert "".join(tok.decode_stream(ids, skip, tidy)) == tok.decode(ids, skip, tidy)


def test_a_stream_yields_text_as_soon_as_it_is_whole():
    ids = iter(ours(LLAMA).encode("ok 鱻 then more", add_special_tokens=False))
    stream = ours(LLAMA).decode_stream(ids)
    assert [next(stream) for _ in range(3)] == ["ok", " ", "鱻"]
    assert len(list(ids)) == 2
    with pytest.raises(ValueError, match="-100"):
        list(ours(GPT2).decode_stream([5, -100]))


def test_a_stream_can_be_closed():
    stream = ours(GPT2).decode_stream(ours(GPT2).encode("one two"))
    assert next(stream) == "one"
    stream.close()
    assert list(stream) == []
