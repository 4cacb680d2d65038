"""`make reproduce`: run chapters from nothing, and report how they differ from the records."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from joblib import cpu_count

from twistlib.datasets import cache_folder
from twistlib.errors import InputError, check_at_least, check_choice
from twistlib.results import differences
from twistlib.results.differences import step_of
from twistlib.results.records import key_of
from twistlib.results.storage import read

Records = dict[str, dict[str, Any]]  # the provenance of each, by key


def borrowed(records: Records, steps: Collection[str], exceptions: Collection[str]) -> set[str]:
    """The records of the steps, but for the exceptions, and the records made from those."""
    for name in steps:
        check_choice("step", name, sorted(set(map(step_of, records))))
    named = [key for key in records if step_of(key) in steps]
    for key in exceptions:
        check_choice("borrowed record", key, named)

    def made_from(key: str, source: str) -> bool:
        same = records[source]["parameters"].items() <= records[key]["parameters"].items()
        return key == source or (same and step_of(source) in _earlier(records[key]))

    sources = set(named) - set(exceptions)
    return {key for key in records if any(made_from(key, source) for source in sources)}


def _earlier(inputs: dict[str, Any]) -> set[str]:
    return set(inputs["after"]).union(*map(_earlier, inputs["after"].values()))


def lend(records: Path, taken: Collection[str], folder: Path) -> None:
    """Make a folder of only the borrowed records, so that all else is computed."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for path in records.glob("*.parquet"):
        if key_of(path) in taken:
            shutil.copy(path, folder)


def plan(records: Records, taken: Collection[str]) -> Iterator[str]:
    """A line for each record: its fate, the time that it took and its parameters."""
    for key, record in records.items():
        parameters = json.dumps(record["parameters"], ensure_ascii=False)
        fate = "borrow" if key in taken else "compute"
        yield f"{fate:8}{key:48}{record['seconds']:6.0f} s  {parameters:.100}"
    minutes = sum(record["seconds"] for key, record in records.items() if key not in taken) / 60
    yield f"To compute: {len(records) - len(taken)} results, which once took {minutes:.0f} minutes."


def run(chapters: Sequence[Path], folder: Path, settings: dict[str, str], jobs: int) -> list[str]:
    """Run every chapter, with its results and look-up tables in the folder. Name the failed."""
    downloads, link = cache_folder().absolute() / "data", folder / "cache" / "data"
    for made in downloads, link.parent:
        made.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(downloads)
    own = {"TWISTLIB_RESULTS": str(folder / "results"), "TWISTLIB_CACHE": str(link.parent)}
    threads = {"OMP_NUM_THREADS": str(max(1, cpu_count() // jobs))} if jobs > 1 else {}
    environment = threads | dict(os.environ) | settings | own

    def fails(chapter: Path) -> bool:
        command = [sys.executable, "-m", "papermill", "--no-progress-bar", str(chapter)]
        print(f"{chapter.stem}: started", flush=True)
        with (log := folder / f"{chapter.stem}.log").open("wb") as output:
            status = subprocess.call(
                [*command, str(folder / chapter.name)],
                env=environment,
                stdout=output,
                stderr=output,
            )
        print(f"{chapter.stem}: {f'failed; see {log}' if status else 'done'}", flush=True)
        return status != 0

    with ThreadPoolExecutor(jobs) as pool:
        failed = list(pool.map(fails, chapters))
    return [chapter.stem for chapter, status in zip(chapters, failed, strict=True) if status]


def reproduce(args: argparse.Namespace) -> None:
    """Work in `reproducing`, where a later run goes on. Once none fails, it is `reproduced`."""
    check_at_least(1, jobs=args.jobs)
    for chapter in args.chapters:
        if not chapter.is_file():
            raise InputError(f"no such chapter: {chapter}")
    records = {key_of(path): read(path)[1] for path in sorted(args.records.glob("*.parquet"))}
    taken = borrowed(records, args.borrow, args.exceptions)
    if args.plan:
        print(*plan(records, taken), sep="\n")
        return
    folder, finished = (args.build.absolute() / name for name in ("reproducing", "reproduced"))
    lend(args.records, taken, folder / "borrowed")
    settings = {"TWISTLIB_RECORDS": str(folder / "borrowed"), "TWISTLIB_TRUST": " ".join(taken)}
    failed = run(args.chapters, folder, settings, args.jobs)
    report = "\n".join(differences.report(args.records, folder / "results", taken))
    (folder / "report.txt").write_text(report + "\n", "utf-8")
    print(f"\n{report}", flush=True)
    if failed:
        raise InputError(f"{', '.join(failed)} failed; the same command goes on from here")
    shutil.rmtree(finished, ignore_errors=True)
    folder.rename(finished)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("chapters", nargs="+", type=Path)
    add("--records", type=Path, default="data/results")
    add("--build", type=Path, default="_build")
    add("--jobs", type=int, default=1, help="chapters at a time")
    add("--borrow", nargs="*", default=[], metavar="STEP", help="take these from the records")
    add("--except", nargs="*", default=[], metavar="KEY", dest="exceptions", help="but not these")
    add("--plan", action="store_true", help="list what would be computed, and stop")
    try:
        reproduce(parser.parse_args())
    except InputError as error:
        sys.exit(f"reproduce: {error}")
