"""What the writing model is asked, in the words of Train & Constrain (sections 4.1 to 5.2).

Prompt C is ours.
"""

import hashlib
import json

from twistlib.models.replies import Request

# The slip in "so that is makes" is the paper's own.
PROMPTS = {
    "A": "Generate a sensible and grammatical tongue-twister using words from the following list: "
    "{}. The output should be a single sentence and be grammatical and coherent",
    "B": "Generate a tongue-twister by primarily using words from the following list: {}. "
    "The output should be grammatical and coherent",
    "C": "Write a tongue twister: one plain, grammatical sentence of 5 to 14 words that makes "
    "sense at first reading and is plainly about the topic. Pack near twins close together: words "
    "that differ in a sound or two, such as brake, broke, brick and black. Mere alliteration or "
    "rhyme is not enough. Use three or more words from the sets, and add twins of your own. It "
    "must be fit for a classroom, and no traditional twister. Reply with the sentence alone.\n{}",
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


def twin_brief(topic: str, bank: str, sounds: str, audience: str) -> str:
    """What prompt C tells the writer about one row of `add_twin_banks`."""
    lines = [f"Topic: {topic}", f"Sets of near twins: {bank}"]
    if sounds:
        pair = " and ".join(sounds.split())
        lines.append(f"Alternate the ARPABET sounds {pair}, with at least one minimal pair.")
    if audience == "children":
        lines.append("Use only words that a seven-year-old knows.")
    return "\n".join(lines)
