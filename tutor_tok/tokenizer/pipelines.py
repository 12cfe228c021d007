"""Putting the stages and the added tokens together as a pipeline, plain or fast."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from tutor_tok.core.added_tokens import AddedToken
from tutor_tok.core.alignment import AligningEncoder
from tutor_tok.core.byte_level import Prefix
from tutor_tok.core.cache import Budget, Cache
from tutor_tok.core.encoder import Model
from tutor_tok.core.pipeline import Pipeline
from tutor_tok.core.quirks.offsets import spaces_around
from tutor_tok.core.steps import Step
from tutor_tok.files.stages import Stages
from tutor_tok.tokenizer import shortcuts
from tutor_tok.tokenizer.fast_encoder import FastPipeline, fast_encoder
from tutor_tok.tokenizer.fast_models import FastModel, fast_model

Added = Sequence[tuple[int, AddedToken]]


def build_pipeline(
    normalizers: Sequence[Step],
    pre_tokenizers: Sequence[Step],
    model: Model,
    added: Iterable[tuple[int, AddedToken]],
    budget: Budget | None = None,
) -> Pipeline:
    """With no budget for caches, this is the chapters' code and nothing else."""
    tokens = dict(added)
    count = max((n + 1 for n, step in enumerate(pre_tokenizers) if step.only_at_start), default=0)
    traced, steps = pre_tokenizers[:count], pre_tokenizers[count:]
    if budget is None:
        pipeline = Pipeline(normalizers, AligningEncoder(steps, model), traced)
    else:
        normalizers = [shortcuts.with_cached_characters(step, budget) for step in normalizers]
        if not (traced or any(token.normalized for token in tokens.values())):
            normalizers, steps = [], [*normalizers, *steps]  # Nothing has to come between them.
        assert isinstance(model, FastModel)
        pipeline = FastPipeline(normalizers, fast_encoder(steps, model, budget), traced)
    for id, token in tokens.items():
        pipeline.add(id, token)
    return pipeline


class Pipelines:
    """A tokenizer's pipeline as it is now, and as it was when an earlier batch was encoded."""

    def __init__(self, stages: Stages, history: Added, fast: bool) -> None:
        self.stages, self.history = stages, history
        self.budget = Budget(shortcuts.CACHE_BYTES) if fast else None
        self.spaces_around: Callable[[str], tuple[int, int]] = spaces_around
        if self.budget:
            self.spaces_around = Cache(spaces_around, self.budget).__getitem__
        self.latest: dict[str, tuple[int, Pipeline]] = {}

    @cached_property
    def model(self) -> Model:
        model = self.stages.model
        return fast_model(model, self.stages.byte_level, self.budget) if self.budget else model

    def build(self, count: int, kind: str) -> Pipeline:
        """The kinds "middle" and "literal" are for the middle of a text, which gets no prefix."""
        normalizers, steps = self.stages.normalizers, self.stages.pre_tokenizers
        if kind in ("middle", "literal"):
            normalizers = [step for step in normalizers if not isinstance(step, Prefix)]
            steps = [
                step
                for n, step in enumerate(steps)
                if not isinstance(step, Prefix) or shortcuts.divides(steps[:n])
            ]
        added = [] if kind == "literal" else self.history[:count]
        if kind == "plain":
            return build_pipeline(normalizers, steps, self.stages.model, added)
        return build_pipeline(normalizers, steps, self.model, added, self.budget)

    def get(self, kind: str = "usual", count: int | None = None) -> Pipeline:
        """The pipeline that has the first `count` added tokens, and by default all of them."""
        count = len(self.history) if count is None else count
        had, pipeline = self.latest.get(kind, (-1, None))
        if pipeline is not None and had == count:
            return pipeline
        new = self.history[had:count]
        if pipeline is None or had > count or kind == "literal" or not can_take(pipeline, new):
            pipeline = self.build(count, kind)
        else:
            for id, token in new:
                pipeline.add(id, token)
        self.latest[kind] = count, pipeline
        return pipeline


def can_take(pipeline: Pipeline, new: Added) -> bool:
    """Not the first normalized token, which changes the steps; nor new options for an old token."""
    first_normalized = not pipeline.normalized.tokens and any(token.normalized for _, token in new)
    seen_before = len(dict(new)) < len(new) or any(id in pipeline.added for id, _ in new)
    return not (first_normalized or seen_before)
