"""What a model can be fine-tuned to do, and the files by which its folder is known."""

from pathlib import Path

# The column that each twister task reads. Both learn to write `twister`.
INPUTS = {"topic": "topic", "style": "paraphrase"}
TEXT = "text"  # the task with no prompt, and its column: every token of a plain text is learned
TASKS = (*INPUTS, TEXT)
# The paper's prompts. In training, the twister follows after one space.
PROMPTS = {
    "topic": 'Generate a tongue-twister on the topic of "{topic}".',
    "style": "Generate a tongue-twister by rewriting the following text: {style}",
}

# In the folder of a trained model.
SETTINGS_FILE = "twistlib.json"
CHECKPOINTS = "checkpoints"
CURVE = "losses.csv"  # written last, so it marks a finished run


def is_finished(folder: Path) -> bool:
    """Whether the folder holds a trained model."""
    return (folder / CURVE).is_file()
