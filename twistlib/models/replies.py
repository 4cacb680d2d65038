"""Requests to a chat model, its replies, and their file format: OpenAI's Batch output."""

import gzip
import json
import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from twistlib.errors import InputError

# Errors that turn down one request for its content. After any other, asking again may succeed.
REFUSAL_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")
# Why a reply may stop before its end. All but the first are vLLM's.
_CUT_OFF = ("length", "abort", "error", "repetition")

_APOLOGY = re.compile(
    r"(?:(?:(?:i['’]m |i am )?sorry|i apologi[sz]e|as an ai).{0,40}?)?"
    r"\bi(?: can['’]t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help (?:you )?with|assist|comply|fulfil|generate|provide|do that|create (?:a|that|con))",
    re.IGNORECASE,
)
_PREAMBLE = re.compile(
    r"(?:[^:]{0,160}tongue.twister|(?:\w+[!,.] )?here(?:['’]s| is) [^:]{0,80}(?:version|sentence))"
    r"[^:]{0,160}:\s"
    r"(?:[\"“]([^\"“”]+[.!?])[\"”](?:\s[A-Z].*)?$)?",
    re.DOTALL | re.IGNORECASE,
)
# A chat template may open the reasoning itself, and a limit may cut it short.
_REASONING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL | re.IGNORECASE)
# What a model adds after its answer. Each form speaks to the user or about the answer.
_SIGN_OFF = re.compile(
    r"""(?:(?<=[.!?"”*])[ ]+|\n)[\s*_(-]*(?:
          (?:please[ ])?let[ ]me[ ]know[ ](?:if|what|how)
        | (?:i[ ])?hope[ ](?:you[ ](?:enjoy|like|find|have)|th(?:is|at)[ ](?:help|is[ ]what|meets))
        | (?:would[ ]you[ ]like|do[ ]you[ ]want|want)[ ](?:me[ ]to|another[ ](?:one|version))
        | feel[ ]free[ ]to | try[ ](?:saying|to[ ]say)[ ](?:it|th) | can[ ]you[ ]say[ ](?:it|th)
        | (?:note|explanation)\**: | (?:enjoy|have[ ]fun|good[ ]luck)!\W*\Z
        | (?:in[ ])?th(?:is|e)[ ](?:\w+[ ])?tongue.twister
        | (?:in[ ])?this[ ](?:revised|improved|new)[ ](?:version|sentence)
        | this[ ](?:version|sentence)[ ](?:uses|keeps|maintains|retains|is[ ](?:more|grammatical))
    ).*""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")

log = logging.getLogger(__name__)


type Messages = list[dict[str, str]]


class Request(NamedTuple):
    """One question to a chat model. Each message has a `role` and a `content`."""

    id: str
    messages: Messages


class Reply(NamedTuple):
    """What a chat model answered.

    Args:
        id: The id of the request.
        content: The answer as it came.
        model: The name of the model that wrote it.
        finish_reason: "stop", or "length" if it was cut off, or "content_filter" if refused.
        limit: For a reply that was cut off, the most tokens that it was allowed; 0 if unknown.

    Example:
        >>> Reply("1", "Here is a tongue twister: Six ships sail. Hope you enjoy it!").text
        'Six ships sail.'
    """

    id: str
    content: str
    model: str = ""
    finish_reason: str = "stop"
    limit: int = 0

    @property
    def answer(self) -> str:
        """The content without the model's reasoning, which stands between <think> tags."""
        return _REASONING.sub("", self.content).strip()

    @property
    def text(self) -> str:
        """The answer on one line, without enclosing quotes or the chat before and after it."""
        lines = (" ".join(_UNPRINTABLE.sub(" ", line).split()) for line in self.answer.split("\n"))
        text = "\n".join(filter(None, lines))
        if preamble := _PREAMBLE.match(text):
            text = preamble[1] or text[preamble.end() :]
        text = without_sign_off(text).replace("\n", " ").removeprefix("OUTPUT =").strip()
        quoted = text[:1] + text[-1:] in ('""', "“”") and not set('"“”') & set(text[1:-1])
        return text[1:-1].strip() if quoted else text

    @property
    def fault(self) -> str:
        """Why the reply is of no use: "refused", "cut off" or "empty". Otherwise ""."""
        if self.finish_reason == "content_filter" or _APOLOGY.match(self.answer):
            return "refused"
        if self.finish_reason in _CUT_OFF:
            return "cut off"
        return "" if any(map(str.isalpha, self.text)) else "empty"

    def under(self, limit: int) -> Reply:
        """The same reply, with the limit noted if it was cut off."""
        return self._replace(limit=limit) if self.fault == "cut off" else self

    def is_cut_below(self, limit: int) -> bool:
        """Whether it was cut off under a lower limit, so that asking again may finish it."""
        return self.fault == "cut off" and self.limit < limit


def without_sign_off(answer: str) -> str:
    """An answer without the chat that follows it, such as "Let me know if you want another"."""
    return _SIGN_OFF.sub("", answer)


def from_completion(id: str, body: Any) -> Reply:
    """The reply in a chat completion's JSON. A body of another shape raises ValueError."""
    match body:
        case {"choices": []}:
            content, finish = "", "stop"
        case {"choices": [{"message": {"refusal": str(content)}}, *_]} if content:
            finish = "content_filter"
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            content, finish = message.get("content") or "", choice.get("finish_reason") or "stop"
        case _:
            raise ValueError("not a chat completion")
    if not isinstance(content, str):
        raise ValueError("not a text")
    return Reply(id, content, str(body.get("model") or ""), str(finish))


def _from_line(line: bytes) -> Reply | str:
    """The reply on a line of a batch's output, or the cause if the request failed."""
    match json.loads(line):
        case {"custom_id": str(id), "response": {"status_code": 200, "body": body}} as fields:
            return from_completion(id, body).under(int(fields.get("limit") or 0))
        case {"custom_id": str(id), "response": {"body": {"error": error}}} if error:
            return _failure(id, error)
        case {"custom_id": str(id), "error": error} if error:
            return _failure(id, error)
        case {"custom_id": str(), "response": {"status_code": int(status)}}:
            return f"status {status}"
    raise ValueError("not a batch's output")


def _failure(id: str, error: Any) -> Reply | str:
    """A refusal is a reply. Any other error gives its cause, in one line."""
    if isinstance(error, dict):
        if error.get("code") in REFUSAL_CODES:
            return Reply(id, "", finish_reason="content_filter")
        error = ": ".join(str(error[key]) for key in ("code", "message") if error.get(key)) or error
    return " ".join(_UNPRINTABLE.sub(" ", str(error)).split())[:200]


def _to_line(reply: Reply) -> bytes:
    message = {"role": "assistant", "content": reply.content}
    choice = {"message": message, "finish_reason": reply.finish_reason}
    response = {"status_code": 200, "body": {"model": reply.model, "choices": [choice]}}
    line: dict[str, Any] = {"custom_id": reply.id, "response": response}
    if reply.limit:
        line["limit"] = reply.limit
    return json.dumps(line, separators=(",", ":")).encode() + b"\n"


def read_replies(path: Path) -> Iterator[Reply]:
    """The replies in a batch's output file, without failed requests or a torn last line."""
    failures: Counter[str] = Counter()
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                reply = _from_line(line)
            except ValueError as error:
                if _is_torn(line):
                    log.warning("%s ends in the middle of a line, which is left out", path)
                    break
                raise InputError(
                    f"line {number} of {path} is not an answer in the OpenAI Batch format: a JSON "
                    "object with a custom_id, and a chat completion as its response, or an error"
                ) from error
            if isinstance(reply, Reply):
                yield reply
            else:
                failures[reply] += 1
    if failures:
        causes = "; ".join(f"{cause} ({count})" for cause, count in failures.most_common(3))
        log.warning("%s reports %d failed requests: %s", path, failures.total(), causes)


def _is_torn(line: bytes) -> bool:
    """Whether this is a last line that was not written to its end."""
    try:
        json.loads(line)
    except ValueError:
        return line.startswith(b"{") and not line.endswith(b"\n")
    return False


def _replaces(reply: Reply, earlier: Reply) -> bool:
    """A usable reply replaces a faulty one. One that was cut off gives way to a later attempt."""
    if earlier.fault == "cut off":
        return reply.fault != "cut off" or reply.limit > earlier.limit
    return bool(earlier.fault) and not reply.fault


class Journal:
    """A run's replies by id. With a path, each is on disk before `save` returns.

    The first usable reply to a request stands, however many more arrive. Replies that were
    compressed into a file of the same name with `.gz` count too.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path, self._lock, self._mended = path, Lock(), False
        self.replies: dict[str, Reply] = {}
        for file in (Path(f"{path}.gz"), path) if path else ():
            if file.exists():
                self._admit(read_replies(file))

    def save(self, replies: Iterable[Reply]) -> None:
        """Keep these replies. Any thread may call it."""
        with self._lock:
            lines = [_to_line(reply) for reply in self._admit(replies)]
            if not (lines and self.path):
                return
            with self.path.open("a+b") as file:
                if not self._mended:  # a crash may have left the last line open
                    file.seek(0)
                    last = file.read().rpartition(b"\n")[2]
                    if _is_torn(last):
                        file.truncate(file.tell() - len(last))
                    elif last:
                        file.write(b"\n")
                    self._mended = True
                file.writelines(lines)
                file.flush()
                os.fsync(file.fileno())

    def _admit(self, replies: Iterable[Reply]) -> list[Reply]:
        new = []
        for reply in replies:
            earlier = self.replies.get(reply.id)
            if earlier is None or _replaces(reply, earlier):
                self.replies[reply.id] = reply
                new.append(reply)
        return new
