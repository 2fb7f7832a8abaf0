"""Checks converted models with other people's readers. Arguments: the binary, then any models besides the examples."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import biodivine_aeon as aeon  # type: ignore[import-not-found,import-untyped,unused-ignore]
import cmaboss  # type: ignore[import-not-found,import-untyped,unused-ignore]
import libsbml  # type: ignore[import-not-found,import-untyped,unused-ignore]
import networkx  # type: ignore[import-not-found,import-untyped,unused-ignore]

HERE = Path(__file__).resolve().parent
MODELS = [*sorted((HERE.parents[2] / "examples").glob("*.bnet")), HERE / "awkward.bnet"]
LISTED = 200
RUNS = 20_000
TIME = 2
# BoolNet visits every state, and MaBoSS's plain build has room for 64 nodes.
MOST_NODES_FOR_BOOLNET = 16
MOST_NODES_FOR_MABOSS = 64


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


def check_boolnet(model: Path, sbml: Path) -> None:
    """BoolNet reads our SBML, and we read its own, in which a fixed gene is a constant species."""
    theirs = sbml.with_stem("boolnet")
    run = subprocess.run(["Rscript", HERE / "boolnet.R", sbml, theirs], check=True, capture_output=True, text=True)
    ours = [str(bnet("fixed-points", file, "--count")["count"]) for file in (model, theirs)]
    assert run.stdout.split() == ours, f"BoolNet: {run.stdout} fixed points, not {ours}"


def check_fates(model: Path, network: Path) -> None:
    """MaBoSS's fates for `network` are ours for `model`, within five standard errors."""
    config = network.with_suffix(".cfg").read_text(encoding="utf-8") + f"max_time = {TIME}; sample_count = {RUNS};"
    simulation = cmaboss.MaBoSSSim(network_str=network.read_text(encoding="utf-8"), config_str=config)
    (probabilities,), _, states = simulation.run(only_last_state=True).get_last_probtraj()
    theirs = {
        frozenset(name.removesuffix("_") for name in state.split(" -- ") if name != "<nil>"): probability
        for state, probability in zip(states, probabilities, strict=True)
    }
    ours = {
        frozenset(name for name, value in fate["outputs"].items() if value): fate["probability"]
        for fate in bnet("fates", model, "--time", str(TIME), "--runs", str(RUNS))["fates"]
    }
    for fate in theirs.keys() | ours.keys():
        found, known = ours.get(fate, 0), theirs.get(fate, 0)
        mean = (found + known) / 2
        allowed = 5 * math.sqrt(max(mean * (1 - mean), 0) * 2 / RUNS) + 2 / RUNS
        assert abs(found - known) <= allowed, f"MaBoSS: {sorted(fate)} has the probability {known}, not {found}"


def main() -> None:
    check_fates(HERE / "rates.bnd", HERE / "rates.bnd")
    for model in [*MODELS, *map(Path, sys.argv[2:])]:
        print(model.name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            sbml, text, graphml, bnd = (Path(folder, "model" + end) for end in (".sbml", ".aeon", ".graphml", ".bnd"))
            for converted in sbml, text, graphml, bnd:
                bnet("convert", model, "-o", converted)
            check_validity(sbml)
            for converted in sbml, text:
                check_fixed_points(model, converted)
                check_reading(model, converted)
            check_graph(model, graphml)
            node_count = len(bnet("info", model)["nodes"])
            if node_count <= MOST_NODES_FOR_BOOLNET:
                check_boolnet(model, sbml)
            if node_count <= MOST_NODES_FOR_MABOSS:
                check_fates(model, bnd)


if __name__ == "__main__":
    main()
