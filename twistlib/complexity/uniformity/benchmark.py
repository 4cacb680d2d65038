"""The benchmark, from texts to verdicts."""

from math import inf
from numbers import Real

import pandas as pd

from twistlib.complexity.extraction import OwnFeatures
from twistlib.complexity.families import Names
from twistlib.complexity.uniformity.calibrated import (
    FEWEST_PROMPTS,
    MARGIN,
    calibrated_verdicts,
    paired_test,
)
from twistlib.complexity.uniformity.cleaning import clean_alike
from twistlib.complexity.uniformity.pairs import Systems, filled, log, measure, pair, stack
from twistlib.complexity.uniformity.paper import paper_verdicts, welch_test
from twistlib.complexity.uniformity.windows import FEWEST_WORDS, match_lengths
from twistlib.errors import InputError, check_at_least, check_choice
from twistlib.text import Texts

PROTOCOLS = ("calibrated", "paper")

_PROTOCOL_OF = {"margin": "calibrated", "words": "calibrated", "comparisons": "paper"}
_MOST_SHORT = 0.1  # the share of pairs that may be shorter than the window without a warning
_FIRST = ["system", "feature", "family", "effect", "low", "high", "p", "p_adjusted", "verdict"]


def uctg(
    prompts: Texts,
    continuations: Systems,
    protocol: str = "calibrated",
    *,
    families: Names = None,
    names: Names = None,
    extra: OwnFeatures | None = None,
    alpha: float = 0.05,
    margin: float | None = None,
    words: int | None = None,
    seed: int = 0,
    comparisons: int | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Test, feature by feature, whether continuations keep their prompts' complexity.

    Both protocols compare averages, so they miss pairs that differ in opposite directions.

    Args:
        prompts: The opening of each text.
        continuations: What follows each prompt, paired by position: one sequence, or a dict or
            DataFrame with one for each system.
        protocol: "calibrated" cleans both sides alike, cuts them to windows of equal length, and
            makes a paired t-test on ranks, in which each distinct prompt counts once. "paper" is
            Welch's t-test on the whole texts, with Bonferroni's correction.
        families: Only these families of features, as in `features`.
        names: Only these features, as in `features`.
        extra: Your own features, as in `features`.
        alpha: The level of significance, which holds after correction.
        margin: Calibrated: the largest effect that is uniform. By default, 0.3.
        words: Calibrated: the length of the windows. By default, that of the shortest text.
        seed: Calibrated: it decides where the windows start.
        comparisons: Paper: what `alpha` is divided by. By default, the number of systems.
        workers: The number of processes, as in `features`.

    Returns:
        A row for each `system` and `feature`, with the feature's `family` and these columns.

        - `verdict`: calibrated, "uniform" if the effect is shown to lie within the margin, else
          "different" if it is significant, else "inconclusive". Under the paper's protocol,
          whatever is not significant is "uniform".
        - `effect`, `low`, `high`: continuation less prompt, in standard deviations, and its 95%
          confidence interval.
        - `p`, `p_adjusted`: the test of no difference, before and after correction.
        - `prompt_mean`, `continuation_mean`: the feature in its own units.
        - `n`: the pairs that the feature was tested on.
        - `empty`: the rows left out because one side holds no word.
        - Calibrated only: `p_equivalence`, the corrected test that the effect is outside the
          `margin`; `prompts`, the distinct prompts tested; and `words`, the windows' length.

    Example:
        >>> prompts = ["We ran.", "The dog sat.", "It is hot."]
        >>> rest = [f"{who} and I walked all the way to the sea." for who in ("Al", "Jo", "Sam")]
        >>> uctg(prompts, rest, "paper", names="words_per_sentence").verdict.tolist()
        ['different']
    """
    _check(protocol, alpha, seed, margin=margin, words=words, comparisons=comparisons)
    given = pair(prompts, continuations)
    pairs = {system: filled(table) for system, table in given.items()}
    if protocol == "calibrated":
        pairs = {system: _windows(system, table, words, seed) for system, table in pairs.items()}
    choice = {"families": families, "names": names, "extra": extra, "workers": workers}
    values = measure(pairs, **choice, as_written=protocol == "paper")
    tests = {}
    for system, table in pairs.items():
        sides = values.loc[table.prompt], values.loc[table.continuation]
        if protocol == "paper":
            test = welch_test(*sides)
        else:
            length = max(table.words, default=0)
            test = paired_test(*sides, table.cluster, margin or MARGIN).assign(words=length)
            if length < FEWEST_WORDS:
                test["p_equivalence"] = float("nan")
        tests[system] = test.assign(empty=len(given[system]) - len(table))
    if protocol == "paper":
        result = paper_verdicts(stack(tests), comparisons or len(tests), alpha)
    else:
        result = calibrated_verdicts(stack(tests), alpha)
    result = result[[*_FIRST, *result.columns.drop(_FIRST)]]
    result.attrs = values.attrs
    return result


def _check(protocol: str, alpha: float, seed: int, **options: float | None) -> None:
    check_choice("protocol", protocol, PROTOCOLS)
    check_at_least(0, seed=seed)
    _check_between("alpha", alpha, 0.5)
    for name, value in options.items():
        if value is None:
            continue
        if protocol != _PROTOCOL_OF[name]:
            raise InputError(f"{name} has no meaning under the {protocol} protocol")
        if name == "margin":
            _check_between(name, value, inf)
        else:
            check_at_least(1, **{name: value})  # type: ignore[arg-type]


def _check_between(name: str, value: float, limit: float) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < value < limit:
        under = f" and under {limit}" if limit < inf else ""
        raise InputError(f"{name} must be a number above 0{under}, not {value!r}")


def _windows(system: str, table: pd.DataFrame, words: int | None, seed: int) -> pd.DataFrame:
    """A system's pairs as windows, each with the whole prompt as its `cluster`."""
    prompts, continuations = clean_alike(list(table.prompt), list(table.continuation))
    table = filled(pd.DataFrame({"prompt": prompts, "continuation": continuations}))
    windows = match_lengths(list(table.prompt), list(table.continuation), words, seed)
    if (distinct := table.prompt.nunique()) < FEWEST_PROMPTS:
        note = "%r: a verdict needs %d distinct prompts, and there are %d"
        log.warning(note, system, FEWEST_PROMPTS, distinct)
    elif (length := windows.words.max()) < FEWEST_WORDS:
        note = "%r: windows of %d words are too short to show uniformity; leave out short texts"
        log.warning(note, system, length)
    elif (short := (windows.words < length).mean()) > _MOST_SHORT:
        note = "%r: %.0f%% of pairs are shorter than %d words, which can cause false differences"
        log.warning(note, system, 100 * short, length)
    return windows.assign(cluster=list(table.prompt))
