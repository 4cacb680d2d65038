"""`make renew`: vouch that the book's records hold for today's code. The drift tests come first."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import cpu_count

from twistlib.errors import InputError
from twistlib.results.records import read_manifest, write_manifest
from twistlib.results.reproducing import run


def renew(chapters: Sequence[Path], records: Path) -> list[Path]:
    """Run the chapters on their records, and write the manifest. Returns the records not used."""
    records = records.absolute()
    with TemporaryDirectory() as scratch:
        (listing := Path(scratch, "uses.jsonl")).touch()
        settings = {"RECORDS": str(records), "TRUST": "*", "ANEW": "", "USES": str(listing)}
        settings = {f"TWISTLIB_{name}": value for name, value in settings.items()}
        if failed := run(chapters, Path(scratch), settings, cpu_count()):
            raise InputError(f"{', '.join(failed)} failed; see why with make record")
        uses = {
            Path(path): code for path, code in map(json.loads, listing.read_text().splitlines())
        }
    if lacking := sorted(path.name for path in uses if path.parent != records):
        raise InputError(f"no record of {', '.join(lacking)}; make record adds it")
    kept = {
        name: code for name, code in read_manifest(records).items() if (records / name).exists()
    }
    write_manifest(records, kept | {path.name: code for path, code in uses.items()})
    return sorted(set(records.glob("*.parquet")) - uses.keys())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="+", type=Path)
    parser.add_argument("--records", type=Path, default="data/results")
    try:
        for unused in renew(**vars(parser.parse_args())):
            print(f"None of these chapters uses {unused.name}")
    except InputError as error:
        sys.exit(f"renew: {error}")
