"""Models: opening, changing, saving and converting them."""

from __future__ import annotations

import os
import warnings

from . import _flags, _native
from ._answer import Answer
from ._errors import Error, ModelWarning
from ._questions import Questions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._types import Path, SeveralValues

PINS_ARE_LOST = 'Other tools do not see the model\'s pins. `with_rule(node, "0")` makes a knock-out that they see.'


def load(path: Path, *, format: str | None = None, config: Path | None = None) -> Model:
    """Opens a model in any format that bnet reads, with the files that it names.

    A SIF gives edges without rules, ready for `calibrate`.

    Args:
        format: Read the file as `bnet convert --from FORMAT` does. A SIF then gets default rules.
        config: The .cfg file of a MaBoSS model, if it is not the one of the model's name.
    """
    return opened(_native.Model.read(os.path.expanduser(path), format, config))


def loads(text: str, *, format: str | None = None) -> Model:
    """Opens a model from its text, as `load` opens a file. The paths in it start at the working folder."""
    return opened(_native.Model.parse(text, format))


def from_networkx(graph: Any) -> Model:
    """Makes a model from a directed graph of networkx.

    An edge's attribute `sign` is 1 if it activates, -1 if it inhibits, and 0 or absent if that is unknown. A node's
    attribute `rule` is its rule. A regulated node without one is left for `calibrate`.
    """
    if not graph.is_directed():
        raise Error("The graph must be directed.")
    nodes = [(str(node), rule) for node, rule in graph.nodes(data="rule")]
    edges = []
    for source, target, sign in graph.edges(data="sign", default=0):
        if sign not in (1, -1, 0):
            raise Error(f"The sign of the edge from {source} to {target} is {sign!r}. Give 1, -1 or 0.")
        edges.append((str(source), int(sign), str(target)))
    return Model(_native.Model.from_graph(nodes, edges))


def opened(model: _native.Model) -> Model:
    warn(model.import_losses(), stacklevel=3)
    return Model(model)


def warn(sentences: list[str], stacklevel: int) -> None:
    for sentence in sentences:
        warnings.warn(sentence, ModelWarning, stacklevel=stacklevel + 1)


class Model(Questions):
    """A Boolean network with its `#@` lines. It never changes. `load`, `loads` and `from_networkx` make one."""

    __module__ = "bnet"
    __slots__ = ("_model",)

    def __init__(self, model: _native.Model) -> None:
        self._model = model

    @property
    def nodes(self) -> list[str]:
        """The names of the nodes."""
        return list(self.rules)

    @property
    def rules(self) -> dict[str, str | None]:
        """Each node's rule as it is written, or None if it has none."""
        return dict(self._model.rules())

    @property
    def text(self) -> str:
        """The model as .bnet text, to which the lines in messages refer."""
        return self._model.text()

    def with_rule(self, node: str, rule: str, *, new_nodes: bool = False) -> Model:
        """A copy in which a node has another rule. A name that the model lacks is an error, unless `new_nodes`."""
        return Model(self._model.with_rule(node, rule, new_nodes))

    def with_pins(self, pins: SeveralValues) -> Model:
        """A copy that holds nodes at values, besides and over the model's own pins."""
        return Model(self._model.with_pins([_flags.text(item) for item in _flags.repetitions(pins)]))

    def save(self, path: Path) -> None:
        """Writes the model as `bnet convert` does, in the format of the file's extension. Warns of what is lost."""
        losses = self.convert(output=os.path.expanduser(path)).to_dict()["notes"]
        for file in self._model.networks() + self._model.tables():
            if not os.path.exists(file):
                losses.append(f"The model names {file}, which is not here, so a saved .bnet will not open without it.")
        warn(losses, stacklevel=2)

    def to_text(self, format: str = "bnet") -> str:
        """The model as text for another tool, such as "aeon" or "sbml". Warns of what is lost."""
        conversion = self._ask("convert", {"to": format}, {}).to_dict()
        warn(conversion["notes"], stacklevel=2)
        if conversion["to"] == "bnet" and self._model.has_pins():
            warn([PINS_ARE_LOST], stacklevel=2)
        return str(conversion["text"])

    def to_networkx(self) -> Any:
        """A `networkx.DiGraph` with the attributes that `from_networkx` reads. Pins and checks are not among them."""
        import networkx

        if self._model.has_pins():
            warn([PINS_ARE_LOST], stacklevel=2)
        graph = networkx.DiGraph()
        for node, rule in self.rules.items():
            graph.add_node(node)
            if rule is not None:
                graph.nodes[node]["rule"] = rule
        for source, sign, target in self.info().to_dict()["edges"]:
            graph.add_edge(source, target, sign=sign)
        return graph

    def _ask(self, command: str, options: dict[str, Any], switches: dict[str, bool], *others: Model) -> Answer:
        words, tables = _flags.write(options, switches)
        models = [self._model]
        for other in others:
            if not isinstance(other, Model):
                raise TypeError(f"{command}() takes a Model, not {type(other).__name__}")
            models.append(other._model)
        reply = _native.ask(command, words, models, tables)
        warn(reply.warnings(), stacklevel=3)
        if any(name.startswith("<data") for name, _ in tables) and self._model.tables():
            own = ", ".join(self._model.tables())
            warn([f"The data frame is used besides the model's own data, {own}. A row in both counts twice."], 3)
        return Answer(reply, Model)

    def __repr__(self) -> str:
        return f"<bnet.Model of {len(self.nodes)} nodes from {self._model.name()}>"

    def _repr_html_(self) -> str:
        return self._model.html()

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickle, (self._model.to_json(),)


def unpickle(json: str) -> Model:
    return Model(_native.Model.from_json(json))
