"""Fine-tuning, as in section 5 of Train & Constrain: causal or encoder-decoder, full or LoRA."""

from twistlib.training.settings import Settings
lazy from twistlib.training.fitting import train

__all__ = ["Settings", "train"]
