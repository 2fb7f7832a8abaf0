"""Writes Python values as the flags of the command line."""

from __future__ import annotations

import os

from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Leaving one of these flags out chooses every node or the model's own, which is not what an empty list says.
NEVER_EMPTY = ("among", "node", "outputs")


def write(options: dict[str, Any], switches: dict[str, bool]) -> tuple[list[str], list[tuple[str, str]]]:
    """The words, and the name and CSV of each data frame that they refer to."""
    words = []
    tables: list[tuple[str, str]] = []
    for flag, value in options.items():
        if value is None:
            continue
        items = repetitions(value)
        if not items and flag in NEVER_EMPTY:
            raise Error(f"--{flag}: the list is empty.")
        for item in items:
            if is_frame(item):
                name = f"<{flag} frame {len(tables) + 1}>"
                tables.append((name, csv(item)))
                words.append(f"--{flag}={name}")
            else:
                words.append(f"--{flag}={text(item)}")
    for flag, is_on in switches.items():
        if is_on:
            words.append(f"--{flag}")
    return words, tables


def repetitions(value: Any) -> list[Any]:
    """A list stands for a flag that is given once for each item."""
    if isinstance(value, (dict, str)) or not hasattr(value, "__iter__") or is_frame(value):
        return [value]
    # A series of pandas can hold names, or values by name.
    if hasattr(value, "items") and not all(isinstance(item, str) for _, item in value.items()):
        return [value]
    return list(value)


def text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if hasattr(value, "items"):
        return ",".join([f"{name}={number(level)}" for name, level in value.items()])
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return number(value)


def number(value: Any) -> str:
    """True is 1, and so is 1.0, which is what R and a row of a data frame make of it."""
    if hasattr(value, "item"):
        # A scalar of NumPy.
        value = value.item()
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return str(value)


def is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_csv")


def csv(frame: Any) -> str:
    """An index counts as columns if it has names."""
    if any(frame.index.names):
        frame = frame.reset_index()
    truths = frame.select_dtypes(["bool", "boolean"]).columns
    frame = frame.astype(dict.fromkeys(truths, "Int8"))
    return str(frame.to_csv(index=False, float_format=number))
