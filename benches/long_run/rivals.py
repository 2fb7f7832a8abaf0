"""How AEON and biobalm are asked.

A peer reads and solves a model, which is timed. It returns a function that puts its answer in a form that can be
compared with bnet's, which is not timed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import biodivine_aeon as aeon
from biobalm import SuccessionDiagram

Values = dict[str, bool]


@dataclass(frozen=True)
class Attractors:
    count: int
    # For each attractor, its number of states. biobalm gives none.
    sizes: list[int] | None
    # For each attractor, its steady nodes among those that the peer has kept. biobalm gives none.
    steady: list[Values] | None


def read(model: Path, pins: Values) -> Any:
    network = aeon.BooleanNetwork.from_file(str(model)).remove_regulation_constraints()
    for node, value in pins.items():
        network.set_update_function(node, "true" if value else "false")
    return network


def without_constants(model: Path, pins: Values) -> Any:
    """Both peers are much faster once the constants have spread."""
    return read(model, pins).inline_constants(infer_constants=True, repair_graph=True)


def described(found: list[Any]) -> Attractors:
    sizes = [int(states.cardinality()) for states in found]
    return Attractors(len(found), sizes, [states.vertices().enclosing_named_subspace() for states in found])


def aeon_inlined(model: Path, pins: Values) -> Callable[[], Attractors]:
    network = without_constants(model, pins)
    if network.variable_count() == 0:
        return lambda: Attractors(1, [1], [{}])
    found = aeon.Attractors.attractors(aeon.AsynchronousGraph(network))
    return lambda: described(found)


def aeon_percolated(model: Path, pins: Values) -> Callable[[], Attractors]:
    """Spreads the constants on diagrams, which is quicker than inlining where rules are long."""
    network = read(model, pins)
    graph = aeon.AsynchronousGraph(network)
    forced = aeon.Percolation.percolate_subspace(graph, pins)
    free = [node for node in network.variables() if node not in forced]
    found = aeon.Attractors.attractors(graph, graph.mk_subspace(forced), free)
    return lambda: described(found)


def biobalm(model: Path, pins: Values) -> Callable[[], Attractors]:
    network = without_constants(model, pins)
    if network.variable_count() == 0:
        return lambda: Attractors(1, None, None)
    diagram = SuccessionDiagram(network)
    diagram.expand_block()
    count = sum(len(diagram.node_attractor_seeds(node, compute=True)) for node in diagram.expanded_ids())
    return lambda: Attractors(count, None, None)


def aeon_forwards(model: Path, start: Values, target: Values) -> Callable[[], bool]:
    graph = aeon.AsynchronousGraph(read(model, {}))
    reached = aeon.Reachability.forward_superset(graph, graph.mk_subspace(start))
    return lambda: not reached.intersect(graph.mk_subspace(target)).is_empty()


def aeon_backwards(model: Path, start: Values, target: Values) -> Callable[[], bool]:
    graph = aeon.AsynchronousGraph(read(model, {}))
    reaching = aeon.Reachability.backward_superset(graph, graph.mk_subspace(target))
    return lambda: not reaching.intersect(graph.mk_subspace(start)).is_empty()


ATTRACTOR_PEERS = {"AEON inlined": aeon_inlined, "AEON percolated": aeon_percolated, "biobalm": biobalm}
REACH_PEERS = {"AEON backwards": aeon_backwards, "AEON forwards": aeon_forwards}
