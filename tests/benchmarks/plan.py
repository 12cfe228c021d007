"""What the benchmark measures: each row is one job, on one text, for several libraries."""

import re
from pathlib import Path
from typing import NamedTuple

from tutor_tok import samples

CHECKPOINTS = {
    "BERT": "google-bert/bert-base-uncased",
    "Chinese BERT": "google-bert/bert-base-chinese",
    "GPT-2": "openai-community/gpt2",
    "T5": "google-t5/t5-small",
    "SmolLM3": "HuggingFaceTB/SmolLM3-3B",
    "Qwen": "@qwen3",  # See tests.checkpoints.locate.
    "Gemma": "@gemma3",
}
SAMPLES = {
    "English": "english",
    "Chinese": "chinese",
    "code": "python",
    "technical English": "english_modern",
    "mixed Chinese": "chinese_modern",
}
SEPARATE = ("tokenizers", "tokie", "tiktoken", "rustbpe", "gigabpe")  # In the peers' environment.
MODERN = ("SmolLM3", "Qwen", "Gemma")
TODAY = ("technical English", "mixed Chinese")
ENCODERS = ("tokenizers", "tokie")


class Row(NamedTuple):
    title: str
    job: str
    checkpoint: str
    text: str
    others: tuple[str, ...] = ()
    megabytes: float | None = None  # Use no more of the text than this.

    @property
    def libraries(self):
        return ("tutor_tok", "transformers", *self.others)

    @property
    def must_agree(self):
        """The reference's own WordPiece and Unigram vocabularies change from run to run."""
        return self.job not in ("wordpiece", "unigram")


def batch(checkpoint, text, megabytes=None):
    others = (*ENCODERS, "tiktoken") if checkpoint == "GPT-2" else ENCODERS
    if checkpoint in MODERN:
        others = ()
    size = f", first {megabytes * 1000:.0f} kB" if megabytes else ""
    return Row(f"Batch: {checkpoint}, {text}{size}", "batch", checkpoint, text, others, megabytes)


ROWS = [
    batch("BERT", "English"),
    batch("Chinese BERT", "Chinese"),
    batch("BERT", "code"),
    batch("GPT-2", "English"),
    batch("GPT-2", "Chinese"),
    batch("GPT-2", "code"),
    batch("T5", "English"),
    batch("BERT", "technical English"),
    batch("Chinese BERT", "mixed Chinese"),
    *(batch("GPT-2", text) for text in TODAY),
    batch("T5", "technical English"),
    *(batch(checkpoint, text) for checkpoint in MODERN for text in ("English", *TODAY)),
    batch("BERT", "English", 0.05),
    batch("Chinese BERT", "Chinese", 0.05),
    batch("GPT-2", "English", 0.05),
    batch("GPT-2", "code", 0.05),
    batch("GPT-2", "technical English", 0.05),
    batch("SmolLM3", "technical English", 0.05),
    Row("Pairs, truncated: BERT, English", "pairs", "BERT", "English"),
    Row("NumPy, length 128: BERT, English", "numpy", "BERT", "English"),
    Row("PyTorch, length 128: BERT, English", "torch", "BERT", "English"),
    Row("Offsets: BERT, English", "offsets", "BERT", "English"),
    Row("Offsets: Chinese BERT, Chinese", "offsets", "Chinese BERT", "Chinese"),
    Row("Offsets: GPT-2, English", "offsets", "GPT-2", "English"),
    Row("Offsets: BERT, technical English", "offsets", "BERT", "technical English"),
    Row("Offsets: GPT-2, technical English", "offsets", "GPT-2", "technical English"),
    *(
        Row(f"Offsets: {name}, {TODAY[0]}", "offsets", name, TODAY[0])
        for name in ("T5", *MODERN[1:])
    ),
    Row("Word ids: BERT, English", "word ids", "BERT", "English"),
    Row("Word ids: BERT, technical English", "word ids", "BERT", "technical English"),
    Row("Word ids: Gemma, technical English", "word ids", "Gemma", "technical English"),
    Row("Decode: BERT, English", "decode", "BERT", "English"),
    Row("Decode: GPT-2, Chinese", "decode", "GPT-2", "Chinese"),
    Row("A sentence a call: BERT, English", "calls", "BERT", "English", ENCODERS, 2),
    Row("A sentence a call: Chinese BERT", "calls", "Chinese BERT", "Chinese", ENCODERS, 2),
    Row("A sentence a call: GPT-2, English", "calls", "GPT-2", "English", ENCODERS, 2),
    Row("A sentence a call: BERT, technical English", "calls", "BERT", TODAY[0], ENCODERS, 2),
    Row("A sentence a call: GPT-2, technical English", "calls", "GPT-2", TODAY[0], ENCODERS, 2),
    Row("Chat: SmolLM3, technical English", "chat", "SmolLM3", "technical English", (), 2),
    Row("Chat: Qwen, mixed Chinese", "chat", "Qwen", "mixed Chinese", (), 2),
    Row("Streaming: SmolLM3, technical English", "stream", "SmolLM3", "technical English", (), 2),
    Row("Streaming: Qwen, mixed Chinese", "stream", "Qwen", "mixed Chinese", (), 2),
    Row("No cache: BERT, English", "no cache", "BERT", "English", (), 2),
    Row("Load from a folder: BERT", "load", "BERT", "English", (), 0.01),
    Row("Load from a folder: GPT-2", "load", "GPT-2", "English", (), 0.01),
    *(Row(f"Load from a folder: {name}", "load", name, "English", (), 0.01) for name in MODERN),
    Row("New process to first ids: BERT", "start", "BERT", "English", (), 0.01),
    Row("Command line: BERT, English", "command", "BERT", "English"),
    Row("Train BPE: English", "bpe", "", "English", ("rustbpe", "gigabpe")),
    Row("Train BPE: Chinese", "bpe", "", "Chinese", ("rustbpe", "gigabpe"), 1.2),
    Row("Train BPE: code", "bpe", "", "code", ("rustbpe", "gigabpe")),
    Row("Train BPE: technical English", "bpe", "", "technical English", ("rustbpe", "gigabpe")),
    Row("Train BPE: mixed Chinese", "bpe", "", "mixed Chinese", ("rustbpe", "gigabpe"), 1.2),
    Row("Train WordPiece: English", "wordpiece", "", "English", (), 2),
    Row("Train Unigram: English", "unigram", "", "English", (), 2),
]


def paragraphs(text, file):
    """The lines of a file, or of the bundled sample. None comes twice, so none is a free hit."""
    whole = Path(file).read_text(encoding="utf-8-sig") if file else samples.text(SAMPLES[text])
    return [line for line in dict.fromkeys(whole.split("\n")) if line.strip()]


def texts_for(row, lines):
    if row.job == "calls":
        sentences = (part for line in lines for part in re.split("(?<=[.?!]) |(?<=。)", line))
        lines = [sentence for sentence in dict.fromkeys(sentences) if 5 <= len(sentence) <= 100]
    chosen, size = [], 0
    for line in lines:
        if row.megabytes and size >= row.megabytes * 1e6:
            break
        chosen.append(line)
        size += len(line.encode()) + 1
    return chosen
