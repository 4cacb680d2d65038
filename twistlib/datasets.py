"""Third-party files: one registry, pinned by commit and sha256. None is redistributed."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd
import pooch

from twistlib.errors import InputError, MissingData, check_choice

# What the project made: recorded results, its twister set, the papers' printed tables.
PROJECT_DATA = Path(__file__).parents[1] / "data"

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT = 15  # seconds without an answer


@cache
def sources() -> pd.DataFrame:
    """The registry, by file name: `url`, `sha256`, `licence` and `credit`."""
    with files("twistlib").joinpath("sources.csv").open("rb") as listing:
        table = pd.read_csv(listing, index_col="file")
    location = table.repository + "/" + table.commit + "/" + table.path
    return table.assign(url=_HOST + "/" + location)


@dataclass(frozen=True)
class Excerpt:
    """Some rows of a third-party corpus, named in place of their texts. See `corpora.excerpt`."""

    corpus: Callable[[], pd.DataFrame | pd.Series]
    files: tuple[str, ...]
    choice: dict[str, Any]  # the `column` and the `rows`

    def read(self) -> pd.Series:
        """The texts, by row number. This needs the files."""
        texts, column, rows = self.corpus(), self.choice["column"], self.choice["rows"]
        if isinstance(texts, pd.DataFrame):
            check_choice("column", column, list(texts))
            texts = texts[column]
        return texts.iloc[:rows] if isinstance(rows, int | None) else texts.loc[rows]

    def withheld_from(self, table: pd.DataFrame) -> pd.DataFrame:
        """A result with row numbers in place of these texts, which may not be redistributed."""
        texts = self.read()
        names = {text: f"[{self.corpus.__name__} row {row}]" for row, text in texts.items() if text}
        table = table.set_axis(texts.index) if len(table) == len(texts) else table.copy()
        for column in table.select_dtypes(str):
            table[column] = table[column].map(names).fillna(table[column])
        return table


def cache_folder() -> Path:
    """Where downloads and results are kept: `TWISTLIB_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("TWISTLIB_CACHE") or pooch.os_cache("twistlib")).expanduser()


def at_hand(*names: str) -> bool:
    """Whether all these files can be read without a download."""
    return all(_local_copy(name) for name in names)


def fetch(name: str) -> Path:
    """The path of a registry file: in `TWISTLIB_DATA`, in the cache, or else downloaded."""
    path = _local_copy(name)
    source = sources().loc[name]
    if path is None:
        return _download(source.url, source.sha256, cache_folder() / "data" / name)
    if (found := pooch.file_hash(str(path))) != source.sha256:
        raise InputError(
            f"{path} is damaged or edited: its sha256 is {found}, not {source.sha256}. "
            f"Replace it with {source.url}"
        )
    return path


def _local_copy(name: str) -> Path | None:
    check_choice("data file", name, sources().index)
    folders = [os.environ.get("TWISTLIB_DATA"), cache_folder() / "data"]
    paths = (Path(folder).expanduser() / name for folder in folders if folder)
    return next((path for path in paths if path.is_file()), None)


def _download(url: str, sha256: str, target: Path) -> Path:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MissingData(
            f"cannot download {target.name} to {target.parent} ({error.strerror}). Set "
            f"TWISTLIB_CACHE to another folder, or TWISTLIB_DATA to one that holds a copy of {url}"
        ) from error
    address = url.replace(_HOST, (os.environ.get("TWISTLIB_MIRROR") or _HOST).rstrip("/"))
    try:
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT)
        pooch.retrieve(address, sha256, target.name, target.parent, downloader=downloader)
    except (OSError, ValueError) as error:  # pooch reports a wrong hash as a ValueError
        reason = "arrived damaged" if type(error) is ValueError else "could not be downloaded"
        raise MissingData(
            f"{target.name} {reason}. Save {url} as {target}, "
            "or set TWISTLIB_DATA to a folder that holds a copy"
        ) from error
    return target
