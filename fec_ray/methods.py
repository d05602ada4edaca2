"""Turns a method's name into its class, importing nothing that goes unused."""

import pkgutil
import sys
from collections.abc import Mapping
from typing import Any

from fec_ray.errors import InputError


def find_method(kind: str, name: str, table: Mapping[str, str]) -> Any:
    """The class that `name` stands for: a row of `table`, or a user's own "module:Class"."""
    target = table.get(name, name)
    if ":" not in target:
        raise InputError(f"unknown {kind} {name!r}; choose from {', '.join(table)}, or give module:Class")
    # An installed command, unlike `python script.py`, does not look in the working folder.
    if name not in table and "" not in sys.path:
        sys.path.append("")
    try:
        return pkgutil.resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot load the {kind} {name!r}: {error}") from error
