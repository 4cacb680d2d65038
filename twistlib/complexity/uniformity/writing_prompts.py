"""WritingPrompts (Fan et al., 2018) as it is distributed: tokenised, in line-aligned files."""

import re
from os import PathLike
from pathlib import Path

import pandas as pd

from twistlib.complexity.uniformity.cleaning import tidy
from twistlib.errors import InputError, reading

SUFFIXES = (".wp_source", ".wp_target")  # the prompts, and the stories

_TAG = re.compile(r"[\[({] ?(?:WP|EU|TT|CW|IP|MP|RF|FF|SP|CS|PM|PI|CC|OT|MODPOST) ?[\])}]", re.I)
_NEWLINE = re.compile(r" ?<newline> ?")
_CURLY = re.compile(r"(?<=“) | (?=”)| (’) (?=(?:[stmd]|ll|re|ve)\b)")  # “ I don ’ t ”
# What `tidy` leaves of the tokeniser's work: "the 'Purge ' timings", "$ 3 million".
_LEFT_SPACE = re.compile(r" (?='(?!\w))|(?<=\$) (?=\d)")


def read_writing_prompts(path: str | PathLike[str], split: str = "test") -> pd.DataFrame:
    """Each `prompt` and its `continuation` in ordinary spacing, without Reddit's tags.

    `path` is either file of a pair, such as test.wp_source, or the folder with a `split`'s pair.
    """
    given = Path(path).expanduser()
    source, target = (
        (given / split if given.is_dir() else given).with_suffix(suffix) for suffix in SUFFIXES
    )
    prompts, stories = _lines(source), _lines(target)
    if len(prompts) != len(stories):
        raise InputError(f"{source} has {len(prompts):,} lines, but {target} has {len(stories):,}")
    return pd.DataFrame(
        {
            "prompt": [respace(_TAG.sub("", prompt)) for prompt in prompts],
            "continuation": [respace(_NEWLINE.sub("\n", story)) for story in stories],
        },
        dtype=str,
    )


def respace(text: str) -> str:
    """A text of WritingPrompts with the spaces that its tokeniser added taken out."""
    return _LEFT_SPACE.sub("", tidy(_CURLY.sub(r"\1", text)))


def _lines(path: Path) -> list[str]:
    with reading(path), path.open(encoding="utf-8-sig", newline="\n") as file:
        return list(file)  # a lone \r ends no story
