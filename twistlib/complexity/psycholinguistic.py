"""Word norms: how early a text's content words are learnt, and how often its words are heard."""

from functools import cache
from itertools import compress

import numpy as np

from twistlib.complexity.parsing import Parse
from twistlib.complexity.pos import CONTENT
from twistlib.complexity.rates import Values
from twistlib.metrics.readability import ratio
from twistlib.phonology import norms

_BY_FORM = ("aoa_kuperman_per_word", "aoa_kuperman_per_sentence")


def measure_ages(parse: Parse) -> Values:
    """The 10 features of age of acquisition, over content words: 2 by word form, 8 by lemma."""
    content = [tag in CONTENT for tag in parse.tags]
    by_form = _averages(parse, norms.KUPERMAN, list(compress(_forms(parse), content)))
    by_lemma = _averages(parse, norms.KUPERMAN, list(compress(parse.lemmas, content)))
    return by_lemma | {name: by_form[name] for name in _BY_FORM}


def measure_frequencies(parse: Parse) -> Values:
    """The 16 features of frequency in film subtitles, over all words, by word form."""
    return _averages(parse, norms.SUBTLEX, _forms(parse))


def _forms(parse: Parse) -> list[str]:
    """The words in lower case. The norms rate no contraction, so "won't" is looked up as "will"."""
    pairs = zip(parse.words, parse.tokens, strict=True)
    return [token.norm_ if len(token) < len(word) else word.lower() for word, token in pairs]


def _averages(parse: Parse, file: str, words: list[str]) -> Values:
    """Each norm's mean over the rated words, and its total per sentence if all had that mean."""
    rows, table = _look_up(file)
    found = table[[rows[word] for word in words if word in rows]]
    sums, rated = np.nansum(found, axis=0).tolist(), np.isfinite(found).sum(axis=0).tolist()
    values = {}
    for name, mean in zip(
        norms.COLUMNS[file].values(), map(ratio, sums, rated, strict=True), strict=True
    ):
        values[f"{name}_per_word"] = mean
        values[f"{name}_per_sentence"] = mean * len(words) / len(parse.sentences)
    return values


@cache
def _look_up(file: str) -> tuple[dict[str, int], np.ndarray]:
    table = norms.ratings(file)
    return {word: row for row, word in enumerate(table.index)}, np.ascontiguousarray(table)
