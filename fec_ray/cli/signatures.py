"""Typer reads a command's flags from its signature, so commands that are put together need one made."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any


def with_parameters(
    function: Any, named_after: Callable[..., None], parameters: Sequence[inspect.Parameter]
) -> Callable[..., None]:
    function.__signature__ = inspect.Signature([flag.replace(kind=flag.KEYWORD_ONLY) for flag in parameters])
    function.__annotations__ = {flag.name: flag.annotation for flag in parameters}
    function.__name__, function.__doc__ = named_after.__name__, named_after.__doc__
    return function
