"""What can be chosen about a run. The defaults are the paper's (section 5.2)."""

from dataclasses import dataclass, fields
from math import inf
from typing import Any, Self

from twistlib.errors import InputError, check_at_least, check_choice
from twistlib.models.tasks import TASKS, TEXT

PRECISIONS = ("auto", "bf16", "float32")


@dataclass(frozen=True)
class Settings:
    """The options of `train`, which uses Adam at a constant rate, with no decay or clipping.

    Args:
        task: "topic" (topic to twister), "style" (prose to twister) or "text" (plain text).
        epochs: How many times the model sees each row.
        batch_size: Rows in an update, over all processes. 0 is 16, or 8 with LoRA.
        learning_rate: The size of Adam's steps.
        max_source_tokens: A longer prompt is cut.
        max_target_tokens: 0 is 100 for a twister, or 256 for each block of a plain text.
        lora: Train a small adapter on every linear layer, and leave the model as it is.
        lora_rank: The adapter's rank.
        accumulate: How many parts an update is computed in, to save memory.
        gradient_checkpointing: Recompute layers in the backward pass, to save memory.
        precision: "bf16", "float32", or "auto": bf16 on hardware that computes in it.
        seed: For the order of rows, dropout, and the rows that are held out.

    Example:
        >>> Settings(lora=True).batch_size
        8
    """

    task: str = "topic"
    epochs: int = 10
    batch_size: int = 0
    learning_rate: float = 1e-4
    max_source_tokens: int = 512
    max_target_tokens: int = 0
    lora: bool = False
    lora_rank: int = 8
    accumulate: int = 1
    gradient_checkpointing: bool = False
    precision: str = "auto"
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("task", self.task, TASKS)
        if self.max_target_tokens == 0:
            object.__setattr__(self, "max_target_tokens", 256 if self.task == TEXT else 100)
        check_choice("precision", self.precision, PRECISIONS)
        check_at_least(0, batch_size=self.batch_size, seed=self.seed)
        check_at_least(1, epochs=self.epochs, lora_rank=self.lora_rank, accumulate=self.accumulate)
        check_at_least(
            2, max_source_tokens=self.max_source_tokens, max_target_tokens=self.max_target_tokens
        )
        if self.seed >= 2**32:
            raise InputError(f"seed must be below 2**32, not {self.seed}")
        if not 0 < self.learning_rate < inf:
            raise InputError(f"learning_rate must be above 0, not {self.learning_rate}")
        if not self.batch_size:
            object.__setattr__(self, "batch_size", 8 if self.lora else 16)
        if self.batch_size % self.accumulate:
            raise InputError(f"accumulate must divide the batch size, {self.batch_size}")

    @classmethod
    def from_options(cls, **options: Any) -> Self:
        """Settings by name. A wrong name is answered with the right ones."""
        for name in options:
            check_choice("training option", name, [field.name for field in fields(cls)])
        return cls(**options)
