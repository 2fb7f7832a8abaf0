"""How each Python peer is asked for each task. A peer takes a model's path and returns how many answers it has."""

import contextlib
import io
import re
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import biodivine_aeon as aeon
import mpbn
import pyganak
from fASP.fASP import compute_fix_points
from trappist.trappist import compute_trap_spaces

LIMIT = 1000

Peer = Callable[[Path], int]


def up_to_limit(answers: Iterable[object]) -> int:
    return len(list(islice(answers, LIMIT)))


def read_with_aeon(model: Path) -> Any:
    return aeon.BooleanNetwork.from_file(str(model)).remove_regulation_constraints()


def aeon_fixed_points(model: Path) -> Any:
    return aeon.FixedPoints.symbolic_vertices(aeon.AsynchronousGraph(read_with_aeon(model)))


def aeon_trap_spaces(model: Path) -> int:
    network = read_with_aeon(model)
    spaces = aeon.SymbolicSpaceContext(network)
    return up_to_limit(aeon.TrapSpaces.minimal_symbolic(spaces, aeon.AsynchronousGraph(network, spaces)).spaces())


def read_with_mpbn(model: Path) -> Any:
    return mpbn.MPBooleanNetwork(str(model), boolfunclib="aeon")


def fasp(model: Path) -> int:
    report = io.StringIO()
    with contextlib.redirect_stdout(report):
        compute_fix_points(str(model), max_output=LIMIT, method="conj")
    return int(report.getvalue().split()[-1])


class Circuit:
    """Clauses with one solution for each fixed point. Equal gates are shared."""

    def __init__(self, text: str) -> None:
        self.variables: dict[str | tuple[int, ...], int] = {"1": 1}
        self.clauses = [[1]]
        for line in text.splitlines()[1:]:
            name, rule = line.split(",", 1)
            node, value = self.variable(name.strip()), self.expression(rule)
            self.clauses += [[node, -value], [-node, value]]

    def variable(self, key: str | tuple[int, ...]) -> int:
        return self.variables.setdefault(key, len(self.variables) + 1)

    def all_of(self, literals: list[int]) -> int:
        key = tuple(sorted(set(literals)))
        if len(key) == 1:
            return key[0]
        if key not in self.variables:
            gate = self.variable(key)
            self.clauses += [[gate] + [-literal for literal in key]] + [[-gate, literal] for literal in key]
        return self.variables[key]

    def expression(self, text: str) -> int:
        """Keeps its own stack, since published rules nest deeper than Python recurses."""
        stack: list[str | int] = []
        for token in re.findall(r"\w+|[!|()]", f"({text})"):
            if token in "(!|":
                stack.append(token)
                continue
            if token == ")":
                products: list[list[int]] = [[]]
                while (item := stack.pop()) != "(":
                    if isinstance(item, int):
                        products[-1].append(item)
                    else:
                        products.append([])
                value = -self.all_of([-self.all_of(product) for product in products])
            else:
                value = -1 if token == "0" else self.variable(token)
            while stack and stack[-1] == "!":
                stack.pop()
                value = -value
            stack.append(value)
        return int(stack[0])


def ganak(model: Path) -> int:
    circuit = Circuit(model.read_text())
    counter = pyganak.Counter()
    counter.new_vars(len(circuit.variables))
    counter.add_clauses(circuit.clauses)
    return int(counter.count())


PEERS: dict[str, dict[str, Peer]] = {
    "fixed-points": {
        "mpbn": lambda model: int(read_with_mpbn(model).count_fixedpoints(limit=LIMIT)),
        "AEON": lambda model: up_to_limit(aeon_fixed_points(model)),
        "fASP": fasp,
    },
    "count": {
        "ganak": ganak,
        "AEON": lambda model: int(aeon_fixed_points(model).cardinality()),
    },
    "trap-spaces": {
        "mpbn": lambda model: int(read_with_mpbn(model).count_attractors(limit=LIMIT)),
        "AEON": aeon_trap_spaces,
        "trappist": lambda model: up_to_limit(compute_trap_spaces(str(model), max_output=LIMIT, method="conj")),
    },
}
