"""Stage 3: a twister for each word bank, the improvement pass, and a prose paraphrase."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from twistlib.errors import check_choice
from twistlib.lister.prompts import PROMPTS, Request, request, twin_brief
from twistlib.lister.writers import Writer
from twistlib.models.replies import Journal, Reply

UNANSWERED = "unanswered"

_ROUNDS = {"A": ("A", "improve", "paraphrase"), "B": ("B", "paraphrase"), "C": ("C", "paraphrase")}

log = logging.getLogger(__name__)


class _Chain(NamedTuple):
    """How far a row has got through its prompts, each of which is given the reply before it."""

    asked: list[Request]
    replies: dict[str, Reply]  # the usable ones, by prompt
    dropped: str = ""

    def text(self, *prompts: str) -> str:
        """The reply to the first of these prompts that has one."""
        return next((self.replies[name].text for name in prompts if name in self.replies), "")

    def model(self) -> str:
        return ", ".join(dict.fromkeys(reply.model for reply in self.replies.values()))


def write_twisters(
    banks: pd.DataFrame, writer: Writer | None = None, journal: str | Path | None = None
) -> pd.DataFrame:
    """Stage 3: have a model write a twister for each word bank, and then a paraphrase of it.

    Args:
        banks: A table from `add_banks` or `add_twin_banks`.
        writer: The writing model. With none, only the journal's replies are used.
        journal: A file that keeps the replies. The writer is asked only for those that it lacks.

    Returns:
        The table with `draft`, `twister` (for prompt A, the draft improved), `paraphrase`, `model`
        and `dropped`. That names the round and the fault of a row that failed, such as
        "improve: cut off", or is "unanswered" while a reply is awaited.

    Example:
        >>> write_twisters(add_banks(draw_topics(3)), LocalWriter())
    """
    briefs = [
        twin_brief(row["topic"], row["bank"], row["sounds"], row["audience"])
        if row["prompt"] == "C"
        else row["bank"]
        for row in banks.to_dict("records")
    ]
    chains = _converse(
        pd.Series(briefs, banks.index),
        [_ROUNDS[prompt] for prompt in banks.prompt],
        writer,
        journal,
    )
    return banks.assign(
        draft=[chain.text(*_ROUNDS) for chain in chains],
        twister=[chain.text("improve", *_ROUNDS) for chain in chains],
        paraphrase=[chain.text("paraphrase") for chain in chains],
        model=[chain.model() for chain in chains],
        dropped=[chain.dropped for chain in chains],
    )


def ask(
    prompt: str, texts: pd.Series, writer: Writer | None = None, journal: str | Path | None = None
) -> pd.DataFrame:
    """Put one of the paper's prompts for each text.

    Args:
        prompt: "paraphrase", or the zero-shot "topic" or "style".
        texts: What to fill the prompt with.
        writer: The writing model. With none, only the journal's replies are used.
        journal: A file that keeps the replies.

    Returns:
        `text`, `model` and `dropped`, under the index of the texts.

    Example:
        >>> ask("topic", pd.Series(["wet socks"]), LocalWriter())
    """
    check_choice("prompt", prompt, PROMPTS)
    chains = _converse(texts, [[prompt]] * len(texts), writer, journal)
    rows = [(chain.text(prompt), chain.model(), chain.dropped) for chain in chains]
    return pd.DataFrame(rows, texts.index, ["text", "model", "dropped"])


def _converse(
    texts: pd.Series,
    prompts: Sequence[Sequence[str]],
    writer: Writer | None,
    journal: str | Path | None,
) -> list[_Chain]:
    """Give the writer each row's next request, until it brings no more replies.

    A reply that was cut off is asked for again if the writer now has a higher limit.
    """
    path = Path(journal).expanduser() if journal else None
    if path and writer:
        path.open("a").close()  # a file that cannot be written must fail before a reply is paid for
    store, limit = Journal(path), getattr(writer, "limit", 0)
    while True:
        known = dict(store.replies)
        settled = {id: reply for id, reply in known.items() if not reply.is_cut_below(limit)}
        chains = [_follow(*row, settled) for row in zip(texts.index, texts, prompts, strict=True)]
        if writer:
            writer([chain.asked[-1] for chain in chains if chain.dropped == UNANSWERED], store.save)
        if store.replies == known:
            break
    if strays := known.keys() - {question.id for chain in chains for question in chain.asked}:
        log.warning("%d replies fit no request of this run, such as %r", len(strays), min(strays))
    return chains


def _follow(row: int, text: str, prompts: Sequence[str], known: Mapping[str, Reply]) -> _Chain:
    chain = _Chain([], {})
    for prompt in prompts:
        chain.asked.append(request(prompt, row, text))
        if (reply := known.get(chain.asked[-1].id)) is None:
            return chain._replace(dropped=UNANSWERED)
        if reply.fault:
            name = "write" if prompt in _ROUNDS else prompt
            return chain._replace(dropped=f"{name}: {reply.fault}")
        chain.replies[prompt], text = reply, reply.text
    return chain
