"""What the writing model is asked, in the words of Train & Constrain (sections 4.1 to 5.2)."""

import hashlib
import json

from twistlib.models.replies import Request

# The slip in "so that is makes" is the paper's own.
PROMPTS = {
    "A": "Generate a sensible and grammatical tongue-twister using words from the following list: "
    "{}. The output should be a single sentence and be grammatical and coherent",
    "B": "Generate a tongue-twister by primarily using words from the following list: {}. "
    "The output should be grammatical and coherent",
    "improve": "Improve the following tongue-twister by editing it so that is makes more sense "
    "and is grammatical: {}",
    "paraphrase": 'INPUT = "{}", OUTPUT = ',
    "topic": 'Generate a tongue-twister on the topic of "{}"',
    "style": "Generate a tongue-twister by rewriting the following text: {}",
}

PARAPHRASER = (
    "In this task you will pretend that you're an author who is rewriting existing works into a "
    "non-literary form that more resembles prose. You will be presented with a tongue-twister and "
    "asked to rewrite it using synonym replacement so that there are no longer high levels of "
    'phonetic overlap and sound repetition. Example 1: INPUT = "She sells sea shells by the '
    'seashore." OUTPUT = "The girl sells conches by the ocean." Example 2: INPUT = "Peter Piper '
    'picks pickled peppers" OUTPUT = "Peter Piper selects preserved capsicums"'
)


def request(prompt: str, row: int, text: str) -> Request:
    """One of the `PROMPTS`, filled in for a row.

    The id ends in a digest of the messages, so a reply is never taken for another question's.
    """
    system = [{"role": "system", "content": PARAPHRASER}] if prompt == "paraphrase" else []
    messages = [*system, {"role": "user", "content": PROMPTS[prompt].format(text)}]
    digest = hashlib.sha256(json.dumps(messages).encode()).hexdigest()
    return Request(f"{prompt}-{row}-{digest[:8]}", messages)
