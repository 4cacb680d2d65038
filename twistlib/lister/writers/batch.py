"""Requests out and answers in, as JSON Lines in the OpenAI Batch format."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from twistlib.errors import InputError
from twistlib.files import write_whole
from twistlib.lister.prompts import Request
from twistlib.lister.replies import read_replies
from twistlib.lister.writers.base import Sampling, Save

MAX_REQUESTS = 50_000  # in one batch; the rest wait for the next


@dataclass
class BatchWriter(Sampling):
    """Import the `answers` files, and export what is still open to the `requests` file.

    `model` is the name that the requests carry; the default is the paper's.
    """

    requests: str | Path
    answers: str | Path | Sequence[str | Path] = ()
    model: str = "gpt-3.5-turbo"

    def __post_init__(self) -> None:
        super().__post_init__()
        names = [self.answers] if isinstance(self.answers, str | Path) else self.answers
        paths = [Path(name).expanduser() for name in names]
        for path in paths:
            if not path.is_file():
                raise InputError(f"no such file of answers: {path}")
        self._replies = [reply for path in paths for reply in read_replies(path)]

    def __call__(self, requests: Sequence[Request], save: Save) -> None:
        save(self._replies)
        answered = {reply.id for reply in self._replies}
        unanswered = [request for request in requests if request.id not in answered]
        path = Path(self.requests).expanduser()
        if unanswered:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, "".join(map(self._line, unanswered[:MAX_REQUESTS])))
        else:
            path.unlink(missing_ok=True)  # an old file would be paid for twice

    def _line(self, request: Request) -> str:
        line = {"custom_id": request.id, "method": "POST", "url": "/v1/chat/completions"}
        return json.dumps(line | {"body": self.body(self.model, request)}) + "\n"
