"""Any server that speaks OpenAI's chat completions."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any

lazy from openai import APIError, OpenAI

from twistlib.errors import InputError, check_at_least
from twistlib.lister.prompts import Request
from twistlib.lister.replies import REFUSAL_CODES, Reply, from_completion
from twistlib.lister.writers.base import Sampling, Save
from twistlib.progress import progress


@dataclass
class EndpointWriter(Sampling):
    """Ask `model` through the `openai` client, `concurrency` requests at a time.

    The key is read from the environment variable `key_variable` and kept nowhere; a server at
    `base_url` may need none. The client retries a rate limit or a server error `retries` times.
    If it still fails, or on Ctrl-C, the replies under way are awaited and saved.
    """

    model: str = ""
    base_url: str = ""
    concurrency: int = 8
    retries: int = 6
    key_variable: str = "OPENAI_API_KEY"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_at_least(1, concurrency=self.concurrency)
        check_at_least(0, retries=self.retries)
        if not self.model:
            raise InputError("name the model that the endpoint should use")
        if self.base_url and not self.base_url.startswith(("http://", "https://")):
            raise InputError("base_url must begin with http:// or https://")
        if self.key_variable != EndpointWriter.key_variable and not self._key():
            raise InputError("key_variable must be the name of an environment variable that is set")
        if not (self._key() or self.base_url or os.environ.get("OPENAI_BASE_URL")):
            raise InputError("set OPENAI_API_KEY, or give the base_url of a server that needs none")
        if not (self._key().isascii() and self._key().isprintable()):
            raise InputError(f"{self.key_variable} holds a character that no key has")

    def _key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    def __call__(self, requests: Sequence[Request], save: Save) -> None:
        client = OpenAI(
            api_key=self._key() or "none", base_url=self.base_url or None, max_retries=self.retries
        )

        def answer(request: Request) -> None:
            save([self._ask(client, request)])

        with client, ThreadPoolExecutor(self.concurrency) as pool:
            try:
                asked = [pool.submit(answer, request) for request in requests]
                for finished in progress(as_completed(asked), "writing", len(asked)):
                    finished.result()
            finally:
                pool.shutdown(cancel_futures=True)

    def _ask(self, client: Any, request: Request) -> Reply:
        create = client.chat.completions.with_raw_response.create
        try:
            response = create(**self.body(self.model, request))
            return from_completion(request.id, response.http_response.json())
        except APIError as error:
            if error.code in REFUSAL_CODES:
                return Reply(request.id, "", self.model, "content_filter")
            problem = error.message
        except ValueError:
            problem = "its reply is not a chat completion"
        # Raised out here, so that no traceback shows an error in which a server repeats the key.
        problem = problem.replace(self._key(), "[key]") if self._key() else problem
        raise InputError(
            f"the endpoint failed: {' '.join(problem.split())[:300].rstrip('.')}. "
            "The replies so far are saved; run again to go on"
        )
