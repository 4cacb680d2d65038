"""`extend`: continuing prompts, by nucleus sampling or at the prompt's own complexity."""

import logging
from collections.abc import Callable
from functools import partial
from numbers import Real

import pandas as pd
import torch

from twistlib import text
from twistlib.complexity.families import Names
from twistlib.complexity.steering import LEVEL, Target, steered
from twistlib.decoding.level import check_grade
from twistlib.decoding.uniform.drafts import BASE, CHAT, STRIDE, Continuation, Drafts, Style
from twistlib.decoding.uniform.endings import Length
from twistlib.decoding.uniform.instructing import aimed_grade, ask, reply_opening
from twistlib.errors import InputError, check_at_least, check_at_most, check_choice
from twistlib.models import LanguageModel, ModelSource, check_causal, context_length
from twistlib.models.chat import Writer, load_as_saved
from twistlib.models.tuned import encode
from twistlib.progress import progress
from twistlib.screening import redraw_seed, redraw_unfit
from twistlib.text import WORD, Texts, as_text, as_texts, normalise

METHODS = ("uniform", "nucleus")
MAX_CANDIDATES = 64
MAX_WORDS = 2_000
MAX_PROMPT_LENGTH = 20_000  # characters
CHILDS_GRADE = 8  # a prompt up to this grade is taken to be for children, and screened strictly

_USUAL_TOKENS = 1.5  # for a word
_SPARE_WORDS = 50  # that a chat model may add to reach a full stop, unless `max_words` is given

log = logging.getLogger(__name__)


def extend(
    prompts: Texts,
    method: str = "uniform",
    model: ModelSource | Writer = "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    words: int = 150,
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
    """Continue each prompt at its own reading level, or at a grade of your choice.

    A chat model writes one paragraph that ends at a full stop. A base model, such as GPT-2, simply
    goes on from the prompt, and is cut off at `words`.

    Args:
        prompts: One text or a sequence of them.
        method: "uniform" samples several drafts of every few words, and goes on with the one that
            keeps the text nearest to the prompt. "nucleus" samples once, as the UCTG paper does.
        model: Any causal model: a hub name, a folder or a loaded model. Or a writer such as
            `lister.EndpointWriter`, whose whole replies are measured and asked for again.
        words: How many words to write at least.
        seed: Another seed gives another text.
        features: The features to hold: any of the 160, or "flesch_reading_ease". By default the
            reading ease and the lengths of sentences and words; for a base model also the rates
            of ten kinds of word and phrase.
        grade: A Flesch-Kincaid grade to aim for, or "source" for the prompt's.
        candidates: How many drafts to choose among: 4 for a chat model, 6 for a base model.
        top_p: Tokens are drawn from the likeliest that together have this probability.
        max_words: Go on to the end of a sentence, within this many words. For a chat model the
            default is 50 more than `words`.
        batch_size: The most drafts that are written together.
        screen: Draw a text again if it is sexual, hateful or graphically violent. The screen is
            stricter with a `grade`, or for a prompt at a child's level.

    Returns:
        A row for each prompt, in order: the `prompt`, and the `text` that follows it. With
        `screen`, also a `note` that says why a text is empty.

    Example:
        >>> extend("Tom had a red kite. He took it up the hill.", words=40).columns.tolist()
        ['prompt', 'text', 'note']
    """
    check_choice("method", method, METHODS)
    check_at_least(0, seed=seed)
    check_at_least(1, batch_size=batch_size)
    check_grade(grade)
    if isinstance(top_p, bool) or not isinstance(top_p, Real) or not 0 < top_p <= 1:
        raise InputError(f"top_p must be a number above 0 and at most 1, not {top_p!r}")
    if method == "nucleus" and any(option is not None for option in (features, grade, candidates)):
        raise InputError("features, grade and candidates go with the uniform method")
    if candidates is not None:
        check_at_least(1, candidates=candidates)
        check_at_most(MAX_CANDIDATES, candidates=candidates)
    _check_length(words, max_words)
    names, given = steered(features, grade), short_prompts(prompts)

    lm = _open(model)
    style = _style(lm)
    length, copies = _length(words, max_words, style), candidates or style.candidates
    if method == "nucleus":
        names, copies = [], 1
    elif style is CHAT:
        names = steered(features, grade, usual=LEVEL)
    if isinstance(lm, LanguageModel):
        ids = _encoded(lm, given, length, grade)
        write = partial(_decode, lm, ids, length, copies, top_p, batch_size)
    else:
        write = partial(ask, lm, length, copies, grade)

    def draw(chosen: list[str], seed: int) -> pd.DataFrame:
        targets = {
            prompt: Target(prompt, names, grade, style.tuning) if names else None
            for prompt in dict.fromkeys(chosen)
            if text.words(prompt)
        }
        texts = write(targets, seed)
        written = [texts.get(prompt, "") for prompt in chosen]
        return pd.DataFrame({"prompt": chosen, "text": written}, dtype=str)

    table = draw(given, seed)
    counts = [len(WORD.findall(own)) for prompt, own in table.to_numpy() if text.words(prompt)]
    if short := sum(count < words for count in counts):
        log.warning("%d texts have under %d words: the model could not go on", short, words)
    return _screened(table, draw, seed, grade) if screen else table


def _decode(
    lm: LanguageModel,
    ids: dict[str, list[int]],
    length: Length,
    copies: int,
    top_p: float,
    batch_size: int,
    targets: dict[str, Target | None],
    seed: int,
) -> dict[str, str]:
    """The text for each prompt in `targets`, from a model on this machine."""
    style = _style(lm)
    waiting = [Continuation(prompt, ids[prompt], target) for prompt, target in targets.items()]
    waiting.sort(key=lambda continuation: len(continuation.ids))
    longest = max(map(len, ids.values()), default=0) + _room(length)
    size = max(min(batch_size, style.most_tokens // longest) // copies, 1)
    for start in progress(range(0, len(waiting), size), "extending"):
        Drafts(lm, waiting[start : start + size], copies, length, top_p, seed, style).write()
    return {continuation.prompt: continuation.text for continuation in waiting}


def _screened(
    table: pd.DataFrame,
    draw: Callable[[list[str], int], pd.DataFrame],
    seed: int,
    grade: float | str | None,
) -> pd.DataFrame:
    """The table with unfit texts drawn again, and a `note` on each that is empty."""

    def redraw(prompts: list[str], rows: list[int], attempt: int) -> pd.DataFrame:
        return draw([prompts[row] for row in rows], redraw_seed(seed, attempt))

    table = table.assign(note=pd.Series("", table.index, str))
    written = table[table.text != ""]
    strictness = [grade is not None or aimed_grade(p, None) <= CHILDS_GRADE for p in written.prompt]
    for strict, group in written.groupby(pd.Series(strictness, written.index, bool)):
        fit = redraw_unfit(group, partial(redraw, list(group.prompt)), bool(strict))
        table.loc[group.index, ["text", "note"]] = fit[["text", "note"]].to_numpy()
    for row in table.index.difference(written.index):
        worded = text.words(table.prompt[row])
        table.loc[row, "note"] = "the model wrote nothing" if worded else "the prompt has no words"
    return table


def _open(model: ModelSource | Writer) -> LanguageModel | Writer:
    if callable(model) and not isinstance(model, torch.nn.Module):
        return model
    return load_as_saved(model)


def _style(lm: LanguageModel | Writer) -> Style:
    return BASE if isinstance(lm, LanguageModel) and not lm.tokenizer.chat_template else CHAT


def _check_length(words: int, max_words: int | None) -> None:
    most = words if max_words is None else max_words
    check_at_least(1, words=words)
    check_at_least(words, max_words=most)
    if most > MAX_WORDS:
        raise InputError(f"{most:,} words were asked for; the limit is {MAX_WORDS:,}")


def _length(words: int, max_words: int | None, style: Style) -> Length:
    return Length(words, max_words or (words + _SPARE_WORDS if style.polished else words))


def _room(length: Length) -> int:
    """The tokens that a text usually needs."""
    return round(_USUAL_TOKENS * length.most) + STRIDE


def short_prompts(prompts: Texts) -> list[str]:
    """The prompts as a list, each checked to be within the limit."""
    numbered = enumerate(as_texts(prompts, "prompt"), 1)
    return [as_text(prompt, f"prompt {number}", MAX_PROMPT_LENGTH) for number, prompt in numbered]


def check_room(
    prompts: list[str],
    model: ModelSource | Writer = "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    words: int = 150,
    max_words: int | None = None,
    grade: float | str | None = None,
) -> None:
    """Refuse a prompt that leaves too little context: for a caller that extends a few at a time."""
    check_grade(grade)
    _check_length(words, max_words)
    if isinstance(lm := _open(model), LanguageModel):
        _encoded(lm, prompts, _length(words, max_words, _style(lm)), grade)


def _encoded(
    lm: LanguageModel, prompts: list[str], length: Length, grade: float | str | None
) -> dict[str, list[int]]:
    """The token ids that the model reads for each distinct prompt that holds a word."""
    check_causal(lm.model)
    ids, room, context = {}, _room(length), context_length(lm.model)
    for number, prompt in enumerate(prompts, 1):
        if prompt in ids or not text.words(prompt):
            continue
        if _style(lm) is CHAT:
            ids[prompt] = reply_opening(lm, prompt, grade)
        else:
            ids[prompt] = encode(lm, normalise(prompt).strip())
        if len(ids[prompt]) + room > context:
            raise InputError(
                f"prompt {number} has {len(ids[prompt]):,} tokens, and {length.most:,} words need "
                f"about {room:,} more, but the model's context is {context:,}"
            )
    return ids
