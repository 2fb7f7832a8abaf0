"""Checks converted models with other people's readers. Arguments: the binary, then any models besides the examples."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import biodivine_aeon as aeon  # type: ignore[import-not-found,import-untyped,unused-ignore]
import libsbml  # type: ignore[import-not-found,import-untyped,unused-ignore]
import networkx  # type: ignore[import-not-found,import-untyped,unused-ignore]

HERE = Path(__file__).resolve().parent
MODELS = [*sorted((HERE.parents[2] / "examples").glob("*.bnet")), HERE / "awkward.bnet"]
LISTED = 200


def bnet(*arguments: str | Path) -> Any:
    return json.loads(subprocess.run([sys.argv[1], *arguments, "--json"], check=True, capture_output=True).stdout)


def check_validity(sbml: Path) -> None:
    document = libsbml.readSBMLFromFile(str(sbml))
    document.checkConsistency()
    findings = [document.getError(index).getMessage() for index in range(document.getNumErrors())]
    assert not findings, f"libSBML: {findings[0]}"


def check_fixed_points(model: Path, converted: Path) -> None:
    # Building the graph also verifies each regulation's sign against its rule.
    network = aeon.BooleanNetwork.from_file(str(converted))
    theirs = aeon.FixedPoints.symbolic(aeon.AsynchronousGraph(network)).vertices()
    count = int(bnet("fixed-points", model, "--count")["count"])
    assert theirs.cardinality() == count, f"{converted.name}: {theirs.cardinality()} fixed points, not {count}"
    if count <= LISTED:
        ours = {frozenset(state.items()) for state in bnet("fixed-points", model, "--limit", str(LISTED))["states"]}
        assert {frozenset(state.to_named_dict().items()) for state in theirs} == ours, f"{converted.name}: other states"


def check_reading(model: Path, converted: Path) -> None:
    """We read what AEON writes in the same format."""
    network, theirs = aeon.BooleanNetwork.from_file(str(converted)), converted.with_stem("theirs")
    theirs.write_text(network.to_sbml() if converted.suffix == ".sbml" else network.to_aeon(), encoding="utf-8")
    assert bnet("fixed-points", theirs, "--count") == bnet("fixed-points", model, "--count"), theirs.name


def check_graph(model: Path, graphml: Path) -> None:
    graph, info = networkx.read_graphml(graphml), bnet("info", model)
    assert list(graph.nodes) == info["nodes"], "GraphML: other nodes"
    edges = {tuple(edge) for edge in info["edges"] if edge[2] not in info["inputs"]}
    assert {(source, sign, target) for source, target, sign in graph.edges(data="sign")} == edges, (
        "GraphML: other edges"
    )


def main() -> None:
    for model in [*MODELS, *map(Path, sys.argv[2:])]:
        print(model.name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            sbml, text, graphml = (Path(folder, "model" + end) for end in (".sbml", ".aeon", ".graphml"))
            for converted in sbml, text, graphml:
                bnet("convert", model, "-o", converted)
            check_validity(sbml)
            for converted in sbml, text:
                check_fixed_points(model, converted)
                check_reading(model, converted)
            check_graph(model, graphml)


if __name__ == "__main__":
    main()
