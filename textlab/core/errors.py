"""The two ways work ends early without being a bug."""

from collections.abc import Iterable


class InputError(Exception):
    """A mistake that the user can fix. The message names the cause and the next step."""


class Cancelled(BaseException):
    """The user stopped the work. Not an Exception, so that no library swallows it."""


def unknown_choice(what: str, given: object, choices: Iterable[object]) -> InputError:
    listed = ", ".join(str(choice) for choice in choices)
    remedy = f"choose one of: {listed}" if listed else "there are none to choose from"
    return InputError(f"There is no {what} “{given}”; {remedy}.")
