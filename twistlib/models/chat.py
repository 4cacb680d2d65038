"""Chat models behind one interface: on this machine, at an endpoint, or through batch files.

Each is a `Writer`: a function that is given requests, and passes each reply to `save` as soon as
it has it. `answers(writer, requests)` is the short way to call one.
"""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
lazy import torch
lazy from jinja2 import TemplateError
lazy from openai import APIError, BadRequestError, OpenAI
lazy from transformers import AutoConfig, AutoTokenizer

from twistlib.errors import InputError, check_at_least
from twistlib.files import write_whole
from twistlib.models.replies import (
    REFUSAL_CODES,
    Messages,
    Reply,
    Request,
    from_completion,
    read_replies,
)
from twistlib.progress import progress
lazy from twistlib.models import LanguageModel, ModelSource, context_length, load
lazy from twistlib.models.sampling import generator_for, sample_nucleus
lazy from twistlib.models.token_loop import STOP, decode

type Save = Callable[[Iterable[Reply]], None]
Writer = Callable[[Sequence[Request], Save], None]

NO_LIMIT = 10**9  # tokens, where the limit is left to a server
MAX_REQUESTS = 50_000  # in one batch file; the rest wait for the next


def answers(writer: Writer, requests: Sequence[Request]) -> dict[str, Reply]:
    """A writer's replies to the requests, by id. One that it leaves unanswered is missing."""
    replies: dict[str, Reply] = {}
    writer(requests, lambda new: replies.update({reply.id: reply for reply in new}))
    return replies


def load_as_saved(source: ModelSource) -> LanguageModel:
    """As `load`, but a chat model that was saved in bfloat16 stays so, in half the memory."""
    if isinstance(source, str | os.PathLike):
        with suppress(OSError, ValueError):  # `load` says what is wrong
            config = AutoConfig.from_pretrained(source, trust_remote_code=False)
            if config.dtype == torch.bfloat16:
                tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
                dtype = torch.bfloat16 if tokenizer.chat_template else None
                return load(source, dtype=dtype)
    return load(source)


def chat_ids(tokenizer: Any, messages: Messages) -> list[int]:
    """The token ids of a conversation, up to where the model's reply begins.

    If the model's template has no system role, the system's words open the user's message.
    """
    try:
        return tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, tokenizer_kwargs={"verbose": False}
        )["input_ids"]
    except TemplateError as error:
        match messages:
            case [{"role": "system"} as system, user, *rest]:
                joined = f"{system['content']}\n\n{user['content']}"
                return chat_ids(tokenizer, [user | {"content": joined}, *rest])
        name = tokenizer.name_or_path
        raise InputError(f"the chat template of {name} refuses a request: {error}") from error


@dataclass(kw_only=True)
class Sampling:
    """What all writers share. The defaults are those of Train & Constrain."""

    temperature: float = 0.8
    max_tokens: int = 1000  # 0 leaves the limit to a server

    def __post_init__(self) -> None:
        check_at_least(0, max_tokens=self.max_tokens)
        if not 0 <= self.temperature <= 2:
            raise InputError(f"temperature must be between 0 and 2, not {self.temperature}")

    @property
    def limit(self) -> int:
        """The most tokens that a reply may have."""
        return self.max_tokens or NO_LIMIT

    def body(self, model: str, request: Request, limit_name: str) -> dict[str, Any]:
        """A request as the body of a call for a chat completion."""
        body = {"model": model, "messages": request.messages, "temperature": self.temperature}
        return body | ({limit_name: self.max_tokens} if self.max_tokens else {})


@dataclass
class LocalWriter(Sampling):
    """A chat model on this machine.

    Args:
        model: A hub name, a folder or a loaded model, with a chat template.
        seed: A reply draws on it and on its request alone, so a resumed run writes the same.
        batch_size: How many replies are written together.
        temperature: From 0, which takes the likeliest token, to 2.
        max_tokens: The longest reply.

    Example:
        >>> LocalWriter("HuggingFaceTB/SmolLM2-1.7B-Instruct", max_tokens=200).temperature
        0.8
    """

    model: Any = "HuggingFaceTB/SmolLM2-360M-Instruct"  # naming its type would import torch
    seed: int = 0
    batch_size: int = 32

    def __post_init__(self) -> None:
        super().__post_init__()
        check_at_least(0, seed=self.seed)
        check_at_least(1, batch_size=self.batch_size, max_tokens=self.max_tokens)

    def __call__(self, requests: Sequence[Request], save: Save) -> None:
        by_length = sorted(requests, key=lambda request: len(str(request.messages)))
        for start in progress(range(0, len(requests), self.batch_size), "writing"):
            save(self._write(by_length[start : start + self.batch_size]))

    def _write(self, requests: Sequence[Request]) -> list[Reply]:
        network, tokenizer = load(self.model)
        name = network.name_or_path
        if not tokenizer.chat_template:
            raise InputError(f"{name} has no chat template; use one such as {LocalWriter.model}")
        prompts = [chat_ids(tokenizer, request.messages) for request in requests]
        limits = [min(self.max_tokens, context_length(network) - len(ids)) for ids in prompts]
        if min(limits) < 1:
            longest = requests[limits.index(min(limits))].id
            raise InputError(f"the request {longest} is longer than {name} can read")
        ends = {tokenizer.eos_token_id, *np.ravel(network.generation_config.eos_token_id)}
        generators = [generator_for(request.id, self.seed) for request in requests]

        def choose(logits: torch.Tensor, rows: list[int], written: list[list[int]]) -> list[int]:
            if self.temperature:
                probabilities = (logits / self.temperature).softmax(-1)
                tokens = sample_nucleus(probabilities, 1, [generators[row] for row in rows])
            else:
                tokens = logits.argmax(-1)
            return [
                STOP if token in ends or len(own) == limits[row] else token
                for token, row, own in zip(tokens.tolist(), rows, written, strict=True)
            ]

        written = decode(network, prompts, choose, max(limits), len(prompts))
        return [
            Reply(
                request.id,
                tokenizer.decode(tokens, skip_special_tokens=True),
                name,
                "stop" if len(tokens) < limit else "length",
            ).under(self.limit)
            for request, tokens, limit in zip(requests, written, limits, strict=True)
        ]


@dataclass
class EndpointWriter(Sampling):
    """A chat model at any server that speaks OpenAI's chat completions.

    If a request fails for good, or on Ctrl-C, the replies under way are awaited and saved.

    Args:
        model: The name by which the server knows it.
        base_url: The server's address. By default `OPENAI_BASE_URL`, or else OpenAI's.
        concurrency: How many requests are under way at a time.
        retries: How often the client tries again after a rate limit or a server error.
        key_variable: The environment variable that holds the key, which is kept nowhere else.
            A server of your own may need none.
        temperature: From 0 to 2.
        max_tokens: The longest reply, or 0 to leave that to the server.

    Example:
        >>> EndpointWriter("my-model", "http://127.0.0.1:8000/v1").concurrency
        8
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
        # Older servers ignore the newer name in silence, so the older one is tried first.
        self._limit_name = "max_tokens"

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
        try:
            return from_completion(request.id, self._post(client, request)).under(self.limit)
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

    def _post(self, client: Any, request: Request) -> Any:
        """The completion's JSON. A reasoning model refuses `max_tokens`, and gets its new name."""
        body = self.body(self.model, request, self._limit_name)
        try:
            return client.chat.completions.with_raw_response.create(**body).http_response.json()
        except BadRequestError as error:
            unsupported = (error.param, error.code) == ("max_tokens", "unsupported_parameter")
            if "max_tokens" in body and (unsupported or "max_completion_tokens" in error.message):
                self._limit_name = "max_completion_tokens"
                return self._post(client, request)
            raise


@dataclass
class BatchWriter(Sampling):
    """A chat model that answers whole files, in the format of OpenAI's Batch API.

    Args:
        requests: The file to which the requests that are still open are exported.
        answers: One or more files of answers to import.
        model: The name that the requests carry. It is needed as long as any is open.
        temperature: From 0 to 2.
        max_tokens: The longest reply, or 0 to leave that to the server.

    Example:
        >>> BatchWriter("requests.jsonl", model="my-model").max_tokens
        1000
    """

    requests: str | Path
    answers: str | Path | Sequence[str | Path] = ()
    model: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        names = [self.answers] if isinstance(self.answers, str | Path) else self.answers
        paths = [Path(name).expanduser() for name in names]
        if not (self.model or paths):
            raise InputError("name the model that the batch's requests are for")
        for path in paths:
            if not path.is_file():
                raise InputError(f"no such file of answers: {path}")
        limits = _exported_limits(Path(self.requests).expanduser())
        self._replies = [
            reply.under(limits.get(reply.id, reply.limit))
            for path in paths
            for reply in read_replies(path)
        ]

    def __call__(self, requests: Sequence[Request], save: Save) -> None:
        save(self._replies)
        answered = {reply.id for reply in self._replies if not reply.is_cut_below(self.limit)}
        unanswered = [request for request in requests if request.id not in answered]
        path = Path(self.requests).expanduser()
        if not unanswered:
            path.unlink(missing_ok=True)  # an old file would be paid for twice
        elif self.model:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, "".join(map(self._line, unanswered[:MAX_REQUESTS])))
        else:
            raise InputError("the answers are saved; name the model that the next requests are for")

    def _line(self, request: Request) -> str:
        line = {"custom_id": request.id, "method": "POST", "url": "/v1/chat/completions"}
        body = self.body(self.model, request, "max_completion_tokens")
        return json.dumps(line | {"body": body}) + "\n"


def _exported_limits(path: Path) -> dict[str, int]:
    """The limit that each request in a file was given. Its answer does not say."""
    limits = {}
    with suppress(OSError, ValueError, LookupError, TypeError), path.open("rb") as file:
        for line in map(json.loads, file):
            limit = line["body"].get("max_completion_tokens") or line["body"].get("max_tokens")
            limits[line["custom_id"]] = limit or NO_LIMIT
    return limits
