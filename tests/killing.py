"""Runs jobs for test_kills.py: a line of JSON in, and the exit status out.

Slow imports are paid once, here. A job with `kill_at` is forked, and sends itself SIGKILL at that
event. The events are each unit of work and each change to a file in the job's folder, so a kill
falls at the same place on any machine.
"""

import json
import os
import signal
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from functools import partialmethod
from pathlib import Path

import pandas as pd
import torch

from twistlib import features, generate, results
from twistlib.cli import main
from twistlib.complexity.parsing import Parse
from twistlib.lister import LocalWriter

job = {}


def event(kind, opening=None):
    if "log" not in job:
        return
    if job["events"] == job.get("kill_at"):
        job["events"] += 1
        if opening:  # just after a file is opened, and before anything is written
            os.close(os.open(*opening))
        os.kill(os.getpid(), signal.SIGKILL)
    job["events"] += 1
    os.write(job["log"], kind.encode())


def on_file(name, arguments):
    writes = name == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if job and (writes or name in ("os.rename", "os.remove", "shutil.rmtree")):
        path = str(arguments[0])
        # rmtree removes files by their bare names, and the lock of a look-up table is not ours.
        if path.startswith(job["folder"]) or (name == "os.remove" and os.sep not in path):
            event("f", (path, arguments[2]) if writes else None)


def on_forward(module, _):
    if job.get("unit") == "forward" and type(module).__name__ == "GPT2Model":
        event("w")


def count(owner, name, unit, size):
    original = getattr(owner, name)

    def counted(*arguments):
        for _ in range(size(*arguments) * (job.get("unit") == unit)):
            event("w")
        return original(*arguments)

    # A plain function would count as an edit to the library, and `job` as part of that edit.
    setattr(owner, name, partialmethod(counted))


def run(given):
    folder = Path(given["folder"])
    os.environ["TWISTLIB_RESULTS"] = str(folder / "results")
    log = os.open(folder / "events", os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    with (
        (folder / "stdout").open("w") as output,
        (folder / "stderr").open("w") as errors,
        redirect_stdout(output),
        redirect_stderr(errors),
    ):
        job.update(given, log=log, events=0)
        try:
            if "step" in given:
                print(step(*given["step"]).to_csv())
                return 0
            return main([word.replace("FOLDER", str(folder)) for word in given["command"]])
        except Exception, SystemExit:
            traceback.print_exc()
            return 1
        finally:
            job.clear()
            os.close(log)


def step(name, *arguments):
    @results.step()
    def measures(texts):
        return results.in_parts(pd.Series(texts), lambda part: features(part, "pos"), 4)

    def twisters(topics, method, model, options):
        return results.stored(generate, part_size=2)(topics, method, model, screen=False, **options)

    return {"measures": measures, "twisters": twisters}[name](*arguments)


if __name__ == "__main__":
    sys.addaudithook(on_file)
    torch.nn.modules.module.register_module_forward_pre_hook(on_forward)
    count(Parse, "__init__", "text", lambda *_: 1)
    count(LocalWriter, "_write", "request", lambda _, requests: len(requests))
    for given in map(json.loads, sys.stdin):
        if "kill_at" not in given:
            status = run(given)
        elif child := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        else:
            signal.alarm(900)  # so that a hung child fails its test
            os._exit(run(given))
        print(status, flush=True)
