"""What a question returns."""

from __future__ import annotations

import io
import warnings

from . import _native
from ._errors import Error, ModelWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import pandas

    from ._model import Model


class Answer:
    """The answer to a question. It shows itself in a notebook, and prints as the command does."""

    __module__ = "bnet"
    __slots__ = ("_model_class", "_reply")

    def __init__(self, reply: _native.Reply | SavedReply, model_class: type[Model]) -> None:
        self._model_class = model_class
        self._reply = reply

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        import json

        values: dict[str, Any] = json.loads(self._reply.json())
        return values

    def to_csv(self) -> str:
        """The answer's table, as the command prints it with `--csv`. Warns if rows are missing."""
        return self._csv()

    def to_pandas(self) -> pandas.DataFrame:
        """The answer's table with numeric columns. A node that is free or oscillates is NaN. Warns if rows are missing."""
        import pandas

        csv = self._csv()
        if not csv.strip():
            return pandas.DataFrame()
        # Only an empty cell is missing, since a node or a condition may be called NA or None.
        # An empty line is the row of a lone node that is free.
        return pandas.read_csv(io.StringIO(csv), keep_default_na=False, na_values=[""], skip_blank_lines=False)

    def to_svg(self) -> str | None:
        """The picture that the command draws with `--plot`, if it draws one."""
        return self._reply.picture()

    @property
    def notes(self) -> list[str]:
        """The notes and warnings that the command prints on standard error."""
        return list(self._reply.notes())

    @property
    def status(self) -> int:
        """The command's exit status: 1 if the answer is no, as for a failed check, 3 if a part is unknown, else 0."""
        return self._reply.status()

    @property
    def models(self) -> list[Model]:
        """After `calibrate`, a model for each of the equally good networks. Other answers have none."""
        return [self._model_class(model) for model in self._reply.models()]

    @property
    def model(self) -> Model:
        """After `calibrate`, the fitted model."""
        models = self.models
        if not models:
            raise AttributeError("Only the answer of a fit has a model.")
        return models[0]

    def _csv(self) -> str:
        shortfall = self._reply.shortfall()
        if shortfall:
            warnings.warn(shortfall, ModelWarning, stacklevel=3)
        return self._reply.csv()

    def __repr__(self) -> str:
        return self._reply.text().rstrip()

    def _repr_html_(self) -> str:
        return self._reply.html()

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._reply, SavedReply):
            return Answer, (self._reply, self._model_class)
        return Answer, (SavedReply(self._reply), self._model_class)


class SavedReply:
    """Every view of an answer as plain values, which can be pickled. A view that failed fails again when it is used."""

    def __init__(self, reply: _native.Reply) -> None:
        self.views: dict[str, Any] = {}
        for view in ("status", "notes", "shortfall", "json", "csv", "text", "html", "picture", "models"):
            try:
                self.views[view] = getattr(reply, view)()
            except Error as error:
                self.views[view] = error
        if isinstance(self.views["models"], list):
            self.views["models"] = [model.to_json() for model in self.views["models"]]

    def view(self, name: str) -> Any:
        if isinstance(self.views[name], Error):
            raise self.views[name]
        return self.views[name]

    def status(self) -> int:
        return int(self.view("status"))

    def notes(self) -> list[str]:
        return list(self.view("notes"))

    def shortfall(self) -> str | None:
        return self.view("shortfall") or None

    def json(self) -> str:
        return str(self.view("json"))

    def csv(self) -> str:
        return str(self.view("csv"))

    def text(self) -> str:
        return str(self.view("text"))

    def html(self) -> str:
        return str(self.view("html"))

    def picture(self) -> str | None:
        return self.view("picture") or None

    def models(self) -> list[_native.Model]:
        return [_native.Model.from_json(json) for json in self.view("models")]
