"""The words that a twister may be built from."""

from functools import cache

from twistlib.phonology.pronunciation import cmudict, pronounce
from twistlib.wordlists import dictionary, offensive_words


def initial_sound(word: str) -> str:
    """Find the sound that a word begins with.

    Args:
        word: One word.

    Returns:
        A phoneme in ARPABET, or "" if the word cannot be pronounced.

    Example:
        >>> initial_sound("sure")
        'SH'
    """
    return next(iter(pronounce(word).phonemes), "")


@cache
def lexicon() -> dict[str, str]:
    """List the words that a twister may be built from.

    They are in both CMUdict and a spelling dictionary, since CMUdict alone also holds names and
    fragments such as "ing".

    Returns:
        Each inoffensive lower-case word of three letters or more, with its initial phoneme.

    Example:
        >>> lexicon()["cell"]
        'S'
    """
    usable = (cmudict().keys() & dictionary()) - offensive_words()
    return {
        word: cmudict()[word].partition(" ")[0].rstrip("012")
        for word in sorted(usable)
        if word.isalpha() and len(word) >= 3
    }
