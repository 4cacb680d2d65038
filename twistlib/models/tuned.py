"""Fine-tuned models: their task, and the prompts that they learn from."""

import json
from pathlib import Path

from twistlib.errors import InputError, check_choice
from twistlib.models.tasks import PROMPTS, SETTINGS_FILE, TASKS, TEXT
from twistlib.text import one_line
lazy from twistlib.models import LanguageModel, ModelSource


def trained_task(model: ModelSource | None) -> str | None:
    """What `twistlib train` taught a model: "topic" or "style". None for any other model."""
    source = model[0] if isinstance(model, tuple) else model
    folder = str(getattr(source, "name_or_path", source or ""))
    if not folder or not (path := Path(folder) / SETTINGS_FILE).is_file():
        return None
    try:
        task = json.loads(path.read_text("utf-8"))["task"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged: it names no task") from error
    check_choice(f"task in {path}:", task, TASKS)
    return None if task == TEXT else task


def prompt(task: str, text: str) -> str:
    """The prompt for a topic, or for a text to rewrite."""
    check_choice("task", task, PROMPTS)
    return PROMPTS[task].format_map({task: one_line(text)})


def encode(lm: LanguageModel, text: str) -> list[int]:
    """A text's token ids. For a causal model it is left open, with no end-of-text token."""
    ids = lm.tokenizer.encode(text, split_special_tokens=True, verbose=False)
    closed = ids[-1] == lm.tokenizer.eos_token_id and not lm.model.config.is_encoder_decoder
    return ids[:-1] if closed else ids
