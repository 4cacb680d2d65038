"""The UCTG paper's main conclusions, on continuations that were generated afresh."""

from twistlib.complexity.uniformity import summarise
from twistlib.experiments import generation
from twistlib.experiments.claims.rules import Claim
from twistlib.experiments.generation_results import generation_verdicts
from twistlib.experiments.uctg_published import COMPARISONS, printed_pvalues, uctg_released_tests


def afresh(profile: str = "cpu") -> list[Claim]:
    """On GPT-2 medium, which is the paper's model, and on fine-tuning with professional prose."""
    longest = 300 if profile == "paper" else 0
    written, _ = generation.continuations(generation.systems(profile), max_words=longest)
    ours = summarise(generation_verdicts(written, "calibrated"), "system").set_index("system")
    released = summarise(uctg_released_tests(), "system").set_index("system").different
    printed = printed_pvalues().query("system == 'GPT2-UF'").p_published
    rows = [
        (
            "On fresh continuations, GPT-2 does not keep its prompt's complexity",
            f"GPT2: {released.GPT2}",
            written.filter(like="GPT-2 medium"),
        ),
        (
            "Fine-tuning on professional prose does not cure it",
            f"GPT2-UF: {(printed < 0.05 / COMPARISONS).sum()} of the {len(printed)} printed",
            written.filter(regex="GPT2-UF|graded"),
        ),
    ]
    claims = []
    for text, paper, systems in rows:
        claim = Claim("§7", f"{text}: features that differ", paper, "a run is missing")
        if not systems.empty:
            found = ours.loc[systems.columns[0]]
            claim = claim._replace(
                ours=f"{found.name}: {found.different:.0f}",
                rule=f"more than are uniform ({found.uniform:.0f})",
                holds=found.different > found.uniform,
            )
        claims.append(claim)
    return claims
