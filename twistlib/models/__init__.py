"""Language models and sentence encoders: loading them, running them, and measuring with them."""

lazy from twistlib.models.measures import ENCODER, embed, perplexity
lazy from twistlib.models.opening import (
    LanguageModel,
    ModelSource,
    forget,
    load,
    loading,
    open_model,
    quietly,
)
lazy from twistlib.models.running import (
    by_length,
    check_causal,
    context_length,
    decoded,
    end_tokens,
    inference,
    is_recurrent,
    padded,
    plain_ids,
    takes,
)

__all__ = [
    "ENCODER",
    "LanguageModel",
    "ModelSource",
    "by_length",
    "check_causal",
    "context_length",
    "decoded",
    "embed",
    "end_tokens",
    "forget",
    "inference",
    "is_recurrent",
    "load",
    "loading",
    "open_model",
    "padded",
    "perplexity",
    "plain_ids",
    "quietly",
    "takes",
]
