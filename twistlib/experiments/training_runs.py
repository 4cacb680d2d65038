"""The systems of each profile: which model learns which task, from how many rows."""

from dataclasses import dataclass, replace
from typing import Any

from twistlib.errors import check_choice
from twistlib.models.tasks import INPUTS

TASKS = tuple(INPUTS)
PAPER_SIZES = (2_000, 4_000, 8_000, 13_000)

# The paper's inputs in Tables 15 to 17, then model-written ones.
CASES = {
    "topic": ("rural brewery", "sleepy lighthouse", "broken bicycle", "winter market"),
    "style": (
        "The small crimson truck traveled along Limuru street.",
        "The cat is sleeping on the kitchen table.",
        "We missed the bus and had to walk home.",
        "The farmer feeds his animals early in the morning.",
    ),
}
CASE_SOUNDS = ("B P", "D T", "R W")  # Table 16


@dataclass(frozen=True)
class Run:
    """A system on a task. `kind` is "tuned", "pacd" (the same weights) or "zero-shot"."""

    name: str
    model: str
    task: str = "topic"
    size: int = 0  # training rows; none for zero-shot
    kind: str = "tuned"
    epochs: int = 10
    lora: bool = False
    validation_rows: int = 2_124  # at most
    test_rows: int = 300
    max_tokens: int = 100  # of an output
    data: str = ""  # a set made by `twistlib lister`; empty for the open set
    writer: str = "local"  # zero-shot: or "endpoint"
    base_url: str = ""  # of an endpoint; empty for OpenAI's
    remote_code: bool = False  # whether the model brings code of its own
    trust_remote_code: bool = False  # whether that code may run

    @property
    def label(self) -> str:
        """Such as "GPT-2 2k"."""
        size = f"{self.size // 1000}k" if self.size % 1000 == 0 else self.size
        endings = {"tuned": size, "pacd": f"{size} with PACD", "zero-shot": "zero-shot"}
        return f"{self.name} {endings[self.kind]}"

    @property
    def settings(self) -> dict[str, Any]:
        """The options of `train`. All others are the paper's."""
        return {"task": self.task, "epochs": self.epochs, "lora": self.lora}


def runs(profile: str = "cpu", **changes: Any) -> list[Run]:
    """A profile's runs for both tasks, with any field changed in all of them."""
    profiles = {"smoke": _smoke, "cpu": _cpu, "paper": _paper}
    check_choice("profile", profile, profiles)
    return [replace(run, **changes) for run in profiles[profile]()]


def _both(run: Run) -> list[Run]:
    return [replace(run, task=task) for task in TASKS]


def _smoke() -> list[Run]:
    small: dict[str, Any] = {"epochs": 1, "validation_rows": 4, "test_rows": 4, "max_tokens": 8}
    gpt2 = Run("DistilGPT2+LoRA", "distilbert/distilgpt2", size=8, lora=True, **small)
    flan = Run("Flan-T5-small+LoRA", "google/flan-t5-small", "style", size=8, lora=True, **small)
    smol = Run("SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-135M-Instruct", **small)
    return [gpt2, replace(gpt2, kind="pacd"), flan, replace(smol, kind="zero-shot")]


def _cpu() -> list[Run]:
    """In the order of their worth for the time that they take."""
    short: dict[str, Any] = {"epochs": 2, "validation_rows": 128}
    gpt2 = Run("GPT-2", "openai-community/gpt2", size=2_000, **short)
    others = [
        *(
            Run("Flan-T5-small", "google/flan-t5-small", size=size, **short)
            for size in (250, 500, 1_000, 2_000)
        ),
        Run("BART", "facebook/bart-base", size=2_000, **short),
        Run("SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct", kind="zero-shot"),
        Run("Flan-T5", "google/flan-t5-base", size=2_000, **short),
        Run("SmolLM2-360M+LoRA", "HuggingFaceTB/SmolLM2-360M", size=2_000, lora=True, **short),
    ]
    first = [gpt2, replace(gpt2, kind="pacd"), replace(gpt2, task="style")]
    return first + [run for other in others for run in _both(other)]


def _paper() -> list[Run]:
    models = {
        "GPT-2": "openai-community/gpt2",
        "DialoGPT": "microsoft/DialoGPT-medium",
        "BART": "facebook/bart-base",
        "Flan-T5": "google/flan-t5-base",
    }
    largest = PAPER_SIZES[-1]
    baichuan = Run("Baichuan+LoRA", "baichuan-inc/Baichuan2-7B-Base", size=largest, lora=True)
    systems = [
        *(Run(name, model, size=size) for size in PAPER_SIZES for name, model in models.items()),
        replace(baichuan, remote_code=True),
        Run("ChatGPT", "gpt-3.5-turbo", kind="zero-shot", writer="endpoint"),
    ]
    pacd = Run("GPT-2", models["GPT-2"], size=largest, kind="pacd")
    return [*(run for system in systems for run in _both(system)), pacd]
