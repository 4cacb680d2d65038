"""The UCTG paper's generation set-up: its prompts, and what each system writes after them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from twistlib import corpora
from twistlib.complexity.uniformity import select_pairs
from twistlib.complexity.uniformity.writing_prompts import respace
from twistlib.datasets import Excerpt
from twistlib.errors import InputError, check_choice
from twistlib.experiments.generation_tuning import Tuning, tuned_weights, tuning_curve
from twistlib.results import in_parts, step
lazy from twistlib import extend

GPT2, MEDIUM = "openai-community/gpt2", "openai-community/gpt2-medium"
AUTHORS_UF = "josephimperial/uniform-complex-gpt2-med"  # the paper's footnote 7

# The released continuations, under names that tell them from what is generated here.
RELEASED = {"Human": "Human", "GPT2": "GPT2 (released)", "GPT2-DF": "GPT2-DF (released)"}

# Marks that a wrong encoding has garbled in four prompts. The last is an emoticon.
_GARBLED = {" Ã¢â‚¬â„¢ ": "'", "Ã¢â‚¬Â¦": "... ", "Ã¢â‚¬Å. ": '"', r"\( Ã[^)]*\) ": ""}


def uctg_distinct() -> pd.DataFrame:
    """`corpora.uctg_texts` with each of its 295 prompts once, in ordinary spacing."""
    table = corpora.uctg_texts().drop_duplicates("prompt")
    return table.assign(prompt=table.prompt.replace(_GARBLED, regex=True).map(respace))


def released(column: str, rows: int | list[int] | None = None) -> Excerpt:
    """A column of `uctg_distinct`, named for a `stored` call as `corpora.excerpt` names texts."""
    return Excerpt(uctg_distinct, corpora.UCTG, {"column": column, "rows": rows})


def prompts() -> pd.DataFrame:
    """The 295 distinct prompts in ordinary spacing, each under the `row` where it first stands."""
    released = corpora.uctg_texts().prompt.drop_duplicates()
    return released.replace(_GARBLED, regex=True).map(respace).to_frame()


def given_texts(pairs: Path | None = None) -> pd.DataFrame:
    """By row: each distinct `prompt`, and the first continuation that each system comes with.

    They are the released ones, or those of a user's `pairs` that are within the paper's limits.
    """
    if pairs is None:
        return prompts().join(corpora.uctg_texts()[list(RELEASED)].rename(columns=RELEASED))
    chosen = select_pairs(pairs, distinct=True)
    if chosen.empty:
        raise InputError(f"no pair in {pairs} is within the paper's word limits")
    return chosen.rename(columns={"continuation": "Human"}).rename_axis("row")


@dataclass(frozen=True)
class System:
    """A model as it is, or after its `tuning`. `why_not` is the reason to leave it out, if any."""

    name: str
    model: str
    tuning: Tuning | None = None
    why_not: str = ""


def systems(
    profile: str, model: str = "", writing_prompts: str = "", newsela: str = ""
) -> list[System]:
    """A profile's systems, and any other `model`. Those that are tuned start from the first.

    The paper's two fine-tuned variants need a user's copy of `writing_prompts` or of `newsela`.
    """
    graded: Tuning = {"corpus": "graded", "words": 150, "epochs": 1, "batch_size": 8}
    in_full: Tuning = {"epochs": 1, "batch_size": 8, "accumulate": 4, "max_target_tokens": 1024}
    tiny, newer = "distilbert/distilgpt2", System("SmolLM2-360M", "HuggingFaceTB/SmolLM2-360M")
    profiles = {
        "smoke": [
            System("DistilGPT2", tiny),
            System("DistilGPT2 + graded", tiny, graded | {"words": 1, "texts": 8, "lora": True}),
        ],
        "cpu": [
            System("GPT-2", GPT2),
            System("GPT-2 + graded", GPT2, graded),
            System("GPT-2 medium", MEDIUM),
            newer,
        ],
        "paper": [System("GPT-2 medium", MEDIUM), newer],
    }
    check_choice("profile", profile, profiles)
    chosen = profiles[profile] + [System(model, model)] * bool(model)
    first = chosen[0]
    why_not = "" if profile == "paper" else "only the paper profile asks the hub for its weights"
    chosen.append(System("GPT2-UF (the authors' weights)", AUTHORS_UF, why_not=why_not))
    for corpus, file in {"WritingPrompts": writing_prompts, "Newsela": newsela}.items():
        tuning = {"corpus": corpus.lower(), "file": Path(file).expanduser(), **in_full}
        why_not = "" if file else f"it needs your own copy of {corpus}"
        chosen.append(System(f"{first.name} + {corpus}", first.model, tuning, why_not))
    return chosen


@step(files=corpora.UCTG, after=[tuning_curve])
def generation_texts(
    model: str,
    tuning: Tuning | None = None,
    pairs: Path | None = None,
    rows: int = 0,
    words: int = 150,
    max_words: int = 0,
    top_p: float = 0.9,
    seed: int = 0,
) -> pd.DataFrame:
    """By row: the `text` that nucleus sampling writes after each prompt, or the first `rows`."""
    asked = given_texts(pairs).prompt.iloc[: rows or None]
    weights = tuned_weights(model, tuning) if tuning else model

    def write(part: pd.Series) -> pd.DataFrame:
        table = extend(
            part, "nucleus", weights, words, seed, top_p=top_p, max_words=max_words or None
        )
        return table[["text"]].set_axis(part.index)

    return in_parts(asked, write, 60)


def continuations(chosen: list[System], **options: Any) -> tuple[pd.DataFrame, dict[str, str]]:
    """Each system's `generation_texts` as a column, and why each of the others was not run.

    The authors' weights may be out of reach. Any other failure stops the run.
    """
    written = {}
    not_run = {system.name: system.why_not for system in chosen if system.why_not}
    for system in (system for system in chosen if not system.why_not):
        try:
            written[system.name] = generation_texts(system.model, system.tuning, **options).text
        except InputError as error:
            if system.model != AUTHORS_UF:
                raise
            not_run[system.name] = str(error)
    return pd.DataFrame(written), not_run
