"""The errors that a user can put right. The command prints them as one line."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """An argument, parameter or file that cannot be used; the message names the cause."""


class MissingData(InputError):
    """A third-party file or model that is not at hand; the message says how to get it."""


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not among the choices, and list them."""
    if value not in choices:
        raise InputError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")


def check_at_least(minimum: int, **values: int) -> None:
    """Refuse any of the named values that is not a whole number of `minimum` or more."""
    for name, value in values.items():
        if isinstance(value, bool) or not hasattr(value, "__index__") or value < minimum:
            raise InputError(f"{name} must be a whole number of at least {minimum}, not {value!r}")


def check_at_most(maximum: int, **values: int) -> None:
    """Refuse any of the named values that is past a limit."""
    for name, value in values.items():
        if value > maximum:
            raise InputError(f"{name} is {value:,}; the limit is {maximum:,}")


def check_workers(workers: int | None, scheduler: str | None) -> None:
    """Refuse a number of local workers that is under 1, or that comes with a cluster."""
    if workers is not None:
        check_at_least(1, workers=workers)
        if scheduler is not None:
            raise InputError("give workers or a scheduler, not both")


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turn whatever is wrong with a user's file into one line that names the file."""
    try:
        yield
    except UnicodeError as error:
        message = "it is not UTF-8 text; save it in that encoding (in Excel, as CSV UTF-8)"
        raise InputError(f"cannot read {name}: {message}") from error
    except OSError as error:
        raise InputError(f"cannot read {name}: {str(error.strerror).lower()}") from error
    except InputError as error:
        raise InputError(f"cannot read {name}: {error}") from error.__cause__
