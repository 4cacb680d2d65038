"""The benchmark's runs, set side by side. `costs` is `function_costs` with a column `function`."""

import pandas as pd

from twistlib.experiments.speed import BATCH, BOOK, LARGE, ONE
from twistlib.experiments.speed_jobs import JOBS, PEER, PYTHON, ROUTES

PEERS = {
    "g2p_and_panphon": "g2p-en and panphon",
    "described": "TextDescriptives",
    "welch": "TextDescriptives and SciPy",
    "greedy": "generate, greedy",
    "beam_search": "generate, beams",
    "sampling": "generate, top-p",
}


def _runs(costs: pd.DataFrame, route: str, *runs: str) -> pd.DataFrame:
    """A row a function: the last of these runs that it has, with the milliseconds `each` item."""
    chosen = costs[(costs.route == route) & costs.run.isin(runs)]
    table = chosen.groupby("function").last().reindex(costs.function.unique()).rename_axis(None)
    return table.assign(each=1000 * table.seconds / table["items"])


def beside_peers(costs: pd.DataFrame, run: str = BATCH) -> pd.DataFrame:
    """Each function's time an item and its peer's, after start-up."""
    ours, theirs = (_runs(costs, route, run) for route in (PYTHON, PEER))
    columns = {
        "peer": [PEERS[JOBS[name].peer] for name in ours.index],
        "items": ours["items"].astype("Int64"),
        "ms each": ours.each,
        "peak MB": ours.megabytes.round().astype("Int64"),
        "peer's items": theirs["items"].astype("Int64"),
        "peer's ms each": theirs.each,
        "peer's MB": theirs.megabytes.round().astype("Int64"),
        "times as fast": theirs.each / ours.each,
    }
    return pd.DataFrame(columns).dropna()


def by_route(costs: pd.DataFrame, run: str = ONE, value: str = "seconds") -> pd.DataFrame:
    """One value of a run, with a column for each route."""
    return pd.DataFrame({route: _runs(costs, route, run)[value] for route in ROUTES})


def growth(costs: pd.DataFrame) -> pd.DataFrame:
    """Time an item and peak memory in Python, at the book's size and at ten times that."""
    book, large = _runs(costs, PYTHON, BATCH, BOOK), _runs(costs, PYTHON, LARGE)
    columns = {
        "book's items": book["items"],
        "ms each": book.each,
        "peak MB": book.megabytes.round().astype(int),
        "×10: ms each": large.each,
        "×10: peak MB": large.megabytes.round().astype(int),
    }
    return pd.DataFrame(columns)


def settings(names: list[str], small_model: str) -> pd.DataFrame:
    """What each function was given."""

    def spelt(options: dict[str, object]) -> str:
        return ", ".join(f"{k}={str(v).rpartition('/')[2]}" for k, v in options.items())

    rows = [
        (
            job.inputs,
            spelt(job.usual),
            spelt(job.light | {"model": small_model}) if job.light else "",
        )
        for job in map(JOBS.__getitem__, names)
    ]
    return pd.DataFrame(rows, names, ["input", "usual settings", "in the large run, if other"])
