"""What PACD costs, beside its listing and beside unconstrained decoding at several batch sizes."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import pandas as pd

from twistlib.decoding.pacd.listing import by_the_listing
from twistlib.experiments.speed_peers import stock_generate, stock_model
from twistlib.experiments.timing import seconds_for
from twistlib.results import step
lazy from twistlib.decoding import generate
lazy from twistlib.decoding.topics import PAPER_PROMPT
lazy from twistlib.models import LanguageModel, quietly
lazy from twistlib.models.kernels import decoding_kernels, fast_products

PACD, LISTING = "PACD", "Algorithm 1 as printed"
STOCK, PRODUCTS, KERNELS = "generate", "generate with oneDNN", "generate with all our kernels"


@step()
def pacd_timings(
    topics: list[str], model: str, batch_sizes: list[int], sample: int, words: int = 30
) -> pd.DataFrame:
    """For each `decoder` and `batch_size`, the `seconds_each` twister takes on so many `topics`.

    transformers' `generate` writes one full batch of each size. PACD takes all the topics at its
    own size, given as 0, before the others and again after them. The listing takes a sample.
    """
    with quietly():
        lm = LanguageModel(*stock_model(model))
    ours = partial(generate, method="pacd", model=lm, max_length=words)
    theirs = partial(stock_generate, model=model, template=PAPER_PROMPT, batch_size=len(topics))
    helps: dict[str, Callable[[], Any]] = {
        STOCK: nullcontext,
        PRODUCTS: partial(fast_products, lm.model.device),
        KERNELS: partial(decoding_kernels, lm.model, rows=10**9, tokens=10**9),
    }
    ours(topics[:1])  # the masks are made once, not for each twister
    rows = [(PACD, 0, len(topics), seconds_for(ours, topics))]
    for name, helped in helps.items():
        with helped():
            theirs(topics[:16], tokens=1)  # so packing the weights costs the peer nothing
            for size in batch_sizes:
                seconds = seconds_for(partial(theirs, tokens=words), topics[:size])
                rows.append((name, size, size, seconds))
    rows.append((PACD, 0, len(topics), seconds_for(ours, topics)))
    listing = partial(by_the_listing, model=model, max_length=words)
    by_the_listing(topics[:1], model, max_length=1)
    rows.append((LISTING, 1, sample, seconds_for(listing, topics[:sample])))
    table = pd.DataFrame(rows, columns=["decoder", "batch_size", "topics", "seconds"])
    table = table.groupby(["decoder", "batch_size"], sort=False, as_index=False).sum()
    return table.assign(seconds_each=table.pop("seconds") / table.topics)
