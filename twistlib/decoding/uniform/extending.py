"""`extend`: continuing prompts, by nucleus sampling or at the prompt's own complexity."""

import logging
from numbers import Real

import pandas as pd

from twistlib.complexity.families import Names
from twistlib.complexity.steering import Target, steered
from twistlib.decoding.level import check_grade
from twistlib.decoding.uniform.drafts import STRIDE, Continuation, Drafts, Length
from twistlib.errors import InputError, check_at_least, check_at_most, check_choice
from twistlib.models import LanguageModel, ModelSource, check_causal, context_length, load
from twistlib.models.tuned import encode
from twistlib.progress import progress
from twistlib.text import WORD, Texts, as_text, as_texts, normalise

METHODS = ("uniform", "nucleus")
MODEL = "openai-community/gpt2"
WORDS = 150
CANDIDATES = 6
MAX_CANDIDATES = 64
MAX_WORDS = 2_000
MAX_PROMPT_LENGTH = 20_000  # characters

_USUAL_TOKENS = 1.5  # for a word

log = logging.getLogger(__name__)


def extend(
    prompts: Texts,
    method: str = "uniform",
    model: ModelSource = MODEL,
    words: int = WORDS,
    seed: int = 0,
    *,
    features: Names = None,
    grade: float | str | None = None,
    candidates: int | None = None,
    top_p: float = 0.9,
    max_words: int | None = None,
    batch_size: int = 64,
    screen: bool = True,
) -> pd.DataFrame:
    """Continue each prompt with any causal model: a row a prompt, with `prompt` and `text`.

    "nucleus" samples from the likeliest tokens that together reach `top_p`, as the UCTG paper
    does. "uniform" samples so many `candidates` (6) for every few words, and goes on with the one
    that keeps the text nearest to the prompt's `features`: any of the 160, or
    "flesch_reading_ease". A `grade` is a Flesch-Kincaid grade to aim for in place of the prompt's.

    A text has so many `words`. With `max_words`, it goes on to the end of its sentence, within that
    limit. It depends on its prompt and the `seed`, not on the other prompts or the `batch_size`.
    """
    check_choice("method", method, METHODS)
    check_at_least(0, seed=seed)
    check_at_least(1, batch_size=batch_size)
    check_grade(grade)
    if isinstance(top_p, bool) or not isinstance(top_p, Real) or not 0 < top_p <= 1:
        raise InputError(f"top_p must be a number above 0 and at most 1, not {top_p!r}")
    if method == "nucleus" and any(option is not None for option in (features, grade, candidates)):
        raise InputError("features, grade and candidates go with the uniform method")
    names, copies = (
        ([], 1) if method == "nucleus" else (steered(features, grade), _copies(candidates))
    )
    length, given = _length(words, max_words), short_prompts(prompts)

    lm, texts = load(model), {}
    ids = _encoded(lm, given, length)
    waiting, size = sorted(ids, key=lambda prompt: len(ids[prompt])), max(batch_size // copies, 1)
    for start in progress(range(0, len(waiting), size), "extending"):
        batch = [
            Continuation(prompt, ids[prompt], Target(prompt, names, grade) if names else None)
            for prompt in waiting[start : start + size]
        ]
        Drafts(lm, batch, copies, length, top_p, seed).write()
        texts |= {continuation.prompt: continuation.text for continuation in batch}
    if short := sum(len(WORD.findall(text)) < words for text in texts.values()):
        log.warning("%d texts have under %d words: the model ran out of room", short, words)
    written = [texts.get(prompt, "") for prompt in given]
    table = pd.DataFrame({"prompt": given, "text": written}, dtype=str)
    return table.assign(note="") if screen else table


def _copies(candidates: int | None) -> int:
    copies = CANDIDATES if candidates is None else candidates
    check_at_least(1, candidates=copies)
    check_at_most(MAX_CANDIDATES, candidates=copies)
    return copies


def _length(words: int, max_words: int | None) -> Length:
    length = Length(words, words if max_words is None else max_words)
    check_at_least(1, words=words)
    check_at_least(words, max_words=length.most)
    if length.most > MAX_WORDS:
        raise InputError(f"{length.most:,} words were asked for; the limit is {MAX_WORDS:,}")
    return length


def short_prompts(prompts: Texts) -> list[str]:
    """The prompts as a list, each checked to be within the limit."""
    numbered = enumerate(as_texts(prompts, "prompt"), 1)
    return [as_text(prompt, f"prompt {number}", MAX_PROMPT_LENGTH) for number, prompt in numbered]


def check_room(
    prompts: list[str], model: ModelSource = MODEL, words: int = WORDS, max_words: int | None = None
) -> None:
    """Refuse a prompt that leaves too little context: for a caller that extends a few at a time."""
    length = _length(words, max_words)
    _encoded(load(model), prompts, length)


def _encoded(lm: LanguageModel, prompts: list[str], length: Length) -> dict[str, list[int]]:
    """The token ids of each distinct prompt that holds a word."""
    numbers = {prompt: number for number, prompt in enumerate(prompts, 1) if WORD.search(prompt)}
    return {prompt: _encode(lm, prompt, number, length) for prompt, number in numbers.items()}


def _encode(lm: LanguageModel, prompt: str, number: int, length: Length) -> list[int]:
    check_causal(lm.model)
    ids, room = encode(lm, normalise(prompt).strip()), round(_USUAL_TOKENS * length.most) + STRIDE
    if len(ids) + room > (context := context_length(lm.model)):
        raise InputError(
            f"prompt {number} has {len(ids):,} tokens, and {length.most:,} words need about "
            f"{room:,} more, but the model's context is {context:,}"
        )
    return ids
