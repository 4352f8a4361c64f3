"""Regular expressions that users write. Polars runs them in linear time, whatever they are."""

import polars as pl

from textlab.core import InputError


def check_pattern(pattern: str) -> None:
    try:
        pl.Series([""]).str.contains(pattern)
    except pl.exceptions.ComputeError as error:
        causes = [line.removeprefix("error: ") for line in str(error).splitlines() if line.startswith("error: ")]
        cause = causes[0] if causes else "it is too large"
        raise InputError(f"The pattern “{pattern}” cannot be used ({cause}); correct or remove it.") from error
