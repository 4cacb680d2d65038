"""Keys stay in the environment: one given as a parameter is refused, and one printed is hidden."""

import json
import os
import re
from collections.abc import Mapping
from html import escape
from typing import Any

from twistlib.errors import InputError

_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_PARAMETER = re.compile(
    r"(api_?key|secret|password|(access|api|auth|hf|openai)_(key|token))$", re.IGNORECASE
)
_KEY = (
    r"(?<![\w/-])sk-(?=[\w-]*\d)[\w-]*[A-Za-z\d]{12}[\w-]*"  # OpenAI's form, and others'
    r"|\bhf_[A-Za-z\d]{30,}"  # the hub's
    r"|(?<=://)[^\s/:@]+:[^\s/@]+(?=@)"  # a login in an address
    r"|(?:(?<=[?&]key=)|(?<=[?&]api[-_]key=)|(?<=[?&]token=))[\w.%-]+"
)


def keys_pattern(variable: Any = "") -> re.Pattern[str]:
    """Matches what looks like a key, and each key in the environment, `variable`'s included."""
    found = [
        value.strip()
        for name, value in os.environ.items()
        if name == variable or _VARIABLE.search(name)
    ]
    keys = [key for key in found if len(key) >= (16 if key.isalpha() else 8)]  # not "none"
    forms = {form for key in keys for form in (key, escape(key), json.dumps(key)[1:-1])}
    return re.compile("|".join([*map(re.escape, sorted(forms, key=len, reverse=True)), _KEY]))


def refuse_keys(parameters: Mapping[str, Any]) -> None:
    """Refuse a key among a run's parameters, without repeating it."""
    variable = str(parameters.get("key_variable") or "")
    if variable and variable not in os.environ and not re.fullmatch(r"[A-Z_][A-Z\d_]*", variable):
        raise InputError("key_variable must be the name of an environment variable, not a key")
    keys = keys_pattern(variable)
    for name, value in parameters.items():
        if value and (_PARAMETER.search(name) or keys.search(str(value))):
            raise InputError(
                f"parameter {name} holds a key or password, which would be saved with the "
                "results; put it in an environment variable, and have the notebook read that"
            )


def hide_keys(content: Any, keys: re.Pattern[str]) -> Any:
    """A text, or lists and dicts of them, with "[key]" for each key."""
    if isinstance(content, dict):
        return {name: hide_keys(value, keys) for name, value in content.items()}
    if isinstance(content, list):
        return [hide_keys(value, keys) for value in content]
    return keys.sub("[key]", content) if isinstance(content, str) else content
