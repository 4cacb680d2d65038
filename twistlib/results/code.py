"""Digests of the code behind a result: twistlib's, and what a user wrote in a cell or a module.

Comments, docstrings and layout do not count. Nor do other packages, whose versions are only noted.
"""

import dis
import hashlib
import pickle
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, LazyImportType, MethodType, ModuleType
from typing import Any

import pandas as pd
lazy import joblib

from twistlib.results import library_code
from twistlib.results.library_code import Name, definition, is_library, resolve
from twistlib.results.provenance import fingerprint

# A digest for each module of twistlib, and for each of the user's functions and variables.
type Code = dict[str, str]

_LAYOUT = ("NOP", "RESUME", "EXTENDED_ARG", "NOT_TAKEN", "PUSH_NULL")  # these vary with layout
_IPYTHONS = {"open"}  # a global in a notebook, and a built-in elsewhere
_LARGE = 1000  # entries: a dict of this size is a table of data, and holds no function
_READS = ("LOAD_GLOBAL", "LOAD_NAME")
# A step may change a variable of these types as it goes, such as a log or a counter.
_TALLIES = tuple(f"the {kind} " for kind in ("list", "dict", "set", "int", "Counter", "PosixPath"))


def digest(text: str) -> str:
    """A short hash."""
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def code_of(function: Any, *arguments: Any) -> Code:
    """The code that a call depends on, including that of any function among its arguments."""
    walk = _Walk()
    walk.describe(function)
    for argument in arguments:
        walk.argument(argument)
    for name in library_code.reachable(walk.roots):  # a user's replacement can add to the roots
        walk.replacements(name)
    names = library_code.reachable(walk.roots)
    for module in {name.module for name in names}:
        library_code.check_unedited(module)
    for name in names:
        found = definition(name)
        if found.text:
            walk.texts[name.module] += [found.text, *map(walk.describe, sorted(found.files))]
    return {label: digest("\n".join(texts)) for label, texts in sorted(walk.texts.items())}


def without_tallies(before: Code, after: Code) -> Code:
    """The code of a step that has run, less the logs and counters that the step itself changed."""
    return {
        label: found
        for label, found in before.items()
        if after.get(label) == found or not label.startswith(_TALLIES)
    }


def changes(then: Code, now: Code) -> list[str]:
    """What has changed since a result was made."""
    added = [label for label in now if label not in then and not label.startswith(_TALLIES)]
    return [label for label, found in then.items() if now.get(label) != found] or added


def _is_users(module: str | None) -> bool:
    """Whether a module is the user's own: a notebook, a script, or a file beside them."""
    if not module or module == "__main__":
        return True
    installed = "site-packages" in (getattr(sys.modules.get(module), "__file__", None) or "")
    return not (
        installed or is_library(module) or module.partition(".")[0] in sys.stdlib_module_names
    )


def _home(value: Any) -> str | None:
    """The module whose code a function or class is, even if it wraps another's under its name."""
    if isinstance(value, FunctionType):
        return value.__globals__.get("__name__")
    return getattr(value, "__module__", "builtins")


def _users_functions(value: Any) -> list[Any]:
    """The user's functions in a value of the library: itself, or a dict's or class's members."""
    members = [value]
    if type(value) is dict and len(value) < _LARGE:
        members = list(value.values())
    elif isinstance(value, type) and is_library(value.__module__):
        members = [member for name, member in vars(value).items() if name != "__new__"]
    elif isinstance(value, type | partial):
        return (
            [value] if _is_users(_home(value.func if isinstance(value, partial) else value)) else []
        )
    return [one for one in members if isinstance(one, FunctionType) and _is_users(_home(one))]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """A function's instructions, followed by those of the functions inside it."""
    yield from (one for one in dis.get_instructions(code) if one.opname not in _LAYOUT)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


class _Walk:
    """Reads the user's code as it is in memory, and notes where it enters the library."""

    def __init__(self) -> None:
        self.texts: dict[str, list[str]] = defaultdict(list)
        self.roots: set[Name] = set()
        self.seen: dict[int, Any] = {}

    def argument(self, value: Any) -> None:
        """Plain data is in a result's key. Only functions and objects bring code with them."""
        if isinstance(value, list | tuple | Mapping):
            for item in value.values() if isinstance(value, Mapping) else value:
                self.argument(item)
        elif callable(value) or is_dataclass(value):
            self.texts["a function or object among the arguments"].append(self.describe(value))

    def describe(self, value: Any) -> str:
        """A text that changes whenever the value does."""
        match value:
            case None | str() | bytes() | int() | float():
                return repr(value)
            case list() | tuple():
                return repr([self.describe(item) for item in value])
            case set() | frozenset():
                return repr(sorted(map(self.describe, value)))
            case Mapping():
                return self.describe(list(value.items()))
            case pd.DataFrame() | pd.Series():
                return repr(fingerprint("", value))
            case Path():
                return repr(fingerprint("", value)) if value.is_file() else value.name
            case partial():
                return self.describe([value.func, value.args, value.keywords])
            case MethodType():
                return self.describe([value.__func__, value.__self__])
            case property():
                return self.describe(value.fget)
            case LazyImportType():
                return self.describe(value.resolve())
            case ModuleType():
                return value.__name__
            case CodeType():
                return value.co_name
            case FunctionType() | type():
                return self._definition(value)
        if "__wrapped__" in getattr(value, "__dict__", ()) or isinstance(
            value, classmethod | staticmethod
        ):
            return self.describe(value.__wrapped__)
        return self._definition(type(value)) + self._state(value)

    def _state(self, value: Any) -> str:
        if (is_dataclass(value) or _is_users(type(value).__module__)) and hasattr(
            value, "__dict__"
        ):
            return self.describe(vars(value)) if self._is_new(value) else ""
        with suppress(pickle.PickleError, TypeError):  # an open file or a connection has no value
            return joblib.hash(value)
        return ""

    def _is_new(self, value: Any) -> bool:
        new, self.seen[id(value)] = id(value) not in self.seen, value
        return new

    def _definition(self, value: FunctionType | type) -> str:
        module, name = _home(value), value.__qualname__
        if _is_users(module):
            if self._is_new(value):
                own = self._class(value) if isinstance(value, type) else self._function(value)
                self.texts[name].append(own)
            return name
        if hasattr(value, "__wrapped__"):
            return self.describe(value.__wrapped__)
        self.roots.add(Name(str(module), name.partition(".")[0]))
        return f"{module}.{name}"

    def _class(self, value: type) -> str:
        members = {
            name: member
            for name, member in vars(value).items()
            if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
            if not name.startswith("__annotate")
        }
        return self.describe([value.__bases__, members])

    def _function(self, function: FunctionType) -> str:
        code = function.__code__
        steps = list(_instructions(code))
        variables = {
            one.argval: function.__globals__[one.argval]
            for one in steps
            if one.opname in _READS and one.argval in function.__globals__.keys() - _IPYTHONS
        }
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # not yet assigned
                variables[name] = cell.cell_contents
        words = {one.argval for one in steps if one.opcode in dis.hasname}
        for one in steps:
            if one.opname == "IMPORT_NAME":
                self._attributes(one.argval, words)
        for name, value in variables.items():
            self._variable(name, value, words)
        text = [(one.opname, self._operand(one)) for one in steps]
        return repr(text) + self.describe([function.__defaults__, function.__kwdefaults__])

    def _operand(self, one: dis.Instruction) -> str:
        """A jump goes by its label, and a name or constant by itself, not by its number."""
        return one.argrepr if one.opcode in dis.hasjump else self.describe(one.argval)

    def _variable(self, name: str, value: Any, words: set[str]) -> None:
        if isinstance(value, ModuleType):
            self._attributes(value.__name__, words)
        kind = "function" if callable(value) else type(value).__name__
        text = self.describe(value)
        self.texts[f"the {kind} {name}"].append(text)

    def _attributes(self, module: str, words: set[str]) -> None:
        """Follow whichever of a function's words are names in a module that it uses."""
        if is_library(module):
            for word in words:
                found = resolve(f"{module}.{word}")
                if found.name != library_code.EVERYTHING:
                    self.roots.add(found)
                elif found.module == f"{module}.{word}":
                    self._attributes(found.module, words)
        elif _is_users(module) and (loaded := sys.modules.get(module)):
            for word in sorted(words & vars(loaded).keys()):
                self._variable(f"{module}.{word}", vars(loaded)[word], words - {word})

    def replacements(self, name: Name) -> None:
        """Notice a function or constant of the library that the user has replaced in memory."""
        live = getattr(sys.modules.get(name.module), "__dict__", {})
        for word in sorted({name.name, *definition(name).spelt} & live.keys()):
            value = live[word]
            own = _users_functions(value)
            with suppress(ValueError):
                written = library_code.literal(Name(name.module, word))
                if written not in ({}, [], set()) and written != value:  # an empty one is a cache
                    own = [value]
            if own and (label := f"{name.module}.{word}, as replaced") not in self.texts:
                text = self.describe(own)
                self.texts[label].append(text)
