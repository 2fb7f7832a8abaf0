"""The types of keywords. Only type checkers import this, since `typing` takes longer to import than bnet does."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Protocol, Union


class Frame(Protocol):
    """A data frame of pandas."""

    def to_csv(self, *arguments: Any, **options: Any) -> Any: ...


Path = Union[str, PathLike[str]]
Names = Union[str, Iterable[str]]
# Nodes with their values, or the command line's text, such as "A=1,B=0" or the name of a condition.
Values = Union[Mapping[str, float], str]
SeveralValues = Union[Values, Iterable[Values]]
Table = Union[Frame, Path]
SeveralTables = Union[Table, Iterable[Table]]
