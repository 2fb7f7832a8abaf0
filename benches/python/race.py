"""Times the Python module: its import, a small question, and loops over all single mutants beside AEON and MaBoSS.

Everything runs in this process, on one thread, and times are CPU time. A loop starts from an opened model and ends with
plain Python values. The answers are compared. Needs the installed wheel and the packages in requirements.txt.
"""

import argparse
import importlib
import math
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import biodivine_aeon as aeon

import bnet

RUNS = 10_000
TIME = 10
Mutant = dict[str, int]
Fates = dict[frozenset[str], float]


def timed(ask: Callable[[Mutant], Any], mutants: list[Mutant]) -> tuple[list[Any], float]:
    before = time.process_time()
    answers = [ask(mutant) for mutant in mutants]
    return answers, time.process_time() - before


def our_attractors(model: bnet.Model, mutant: Mutant) -> int:
    answer = model.attractors(update="asynchronous", pin=mutant, limit="all").to_dict()
    assert answer["complete"]
    return len(answer["attractors"])


def aeon_attractors(network: Any, mutant: Mutant) -> int:
    """Inlines the constants first, which makes AEON much faster."""
    network = network.remove_regulation_constraints()
    for node, value in mutant.items():
        network.set_update_function(node, "true" if value else "false")
    network = network.inline_constants(infer_constants=True, repair_graph=True)
    if network.variable_count() == 0:
        return 1
    return len(aeon.Attractors.attractors(aeon.AsynchronousGraph(network)))


def our_fates(model: bnet.Model, outputs: list[str], mutant: Mutant) -> Fates:
    fates = {}
    for fate in model.fates(pin=mutant, outputs=outputs, time=TIME, runs=RUNS).to_dict()["fates"]:
        fates[frozenset(node for node, value in fate["outputs"].items() if value)] = fate["probability"]
    return fates


def maboss_fates(rules: dict[str, str | None], outputs: list[str], mutant: Mutant) -> Fates:
    """Uses MaBoSS's smallest build that fits, its quickest random numbers, and final states only."""
    network = ""
    settings = f"sample_count = {RUNS}; max_time = {TIME}; thread_count = 1; use_physrandgen = 0;\n"
    for node, rule in rules.items():
        start = mutant.get(node, 0.5)
        network += f"node {node} {{ logic = {node if node in mutant else rule}; }}\n"
        settings += f"[{node}].istate = {1 - start} [0], {start} [1];\n"
        settings += f"{node}.is_internal = {int(node not in outputs)};\n"
    build = importlib.import_module("cmaboss" if len(rules) <= 64 else "cmaboss_128n")
    result = build.MaBoSSSim(network_str=network, config_str=settings).run(only_last_state=True)
    [shares], _, states = result.get_last_probtraj()
    return {frozenset(state.split(" -- ")) - {"<nil>"}: float(share) for state, share in zip(states, shares)}


def are_close(ours: Fates, theirs: Fates) -> bool:
    """Within five standard errors."""
    for fate in ours.keys() | theirs.keys():
        first, second = ours.get(fate, 0), theirs.get(fate, 0)
        mean = (first + second) / 2
        if abs(first - second) > 5 * math.sqrt(max(mean * (1 - mean), 0) * 2 / RUNS) + 2 / RUNS:
            return False
    return True


def race(path: Path) -> tuple[float, float]:
    """How many times as fast bnet is on attractors and on fates. Inputs are held at seeded random values."""
    rng = random.Random(path.stem)
    model = bnet.loads(bnet.load(path).to_text())
    inputs = {node: rng.randint(0, 1) for node in model.info().to_dict()["inputs"]}
    regulated = [node for node in model.nodes if node not in inputs]
    outputs = rng.sample(regulated, 3)
    mutants = [inputs | {node: value} for node in regulated for value in (0, 1)]

    ours, our_attractor_time = timed(partial(our_attractors, model), mutants)
    network = aeon.BooleanNetwork.from_aeon(model.to_text("aeon"))
    theirs, aeon_time = timed(partial(aeon_attractors, network), mutants)
    if ours != theirs:
        sys.exit(f"{path.stem}: the numbers of attractors differ")
    ours, our_fate_time = timed(partial(our_fates, model, outputs), mutants)
    theirs, maboss_time = timed(partial(maboss_fates, model.rules, outputs), mutants)
    if not all(map(are_close, ours, theirs)):
        sys.exit(f"{path.stem}: the fates differ")

    ratios = aeon_time / our_attractor_time, maboss_time / our_fate_time
    attractors = f"attractors {our_attractor_time:.3f} s, {ratios[0]:.0f}x"
    fates = f"fates {our_fate_time:.3f} s, {ratios[1]:.0f}x"
    print(f"{path.stem[:30]}\t{len(model.nodes)} nodes\t{attractors}\t{fates}", flush=True)
    return ratios


def time_small_things() -> None:
    script = "import time; t = time.process_time(); import bnet; print(time.process_time() - t)"
    imports = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(9)]
    print(f"import: {1000 * statistics.median(imports):.1f} ms")
    model = bnet.load(Path(__file__).parents[2] / "examples/yeast.bnet")
    mutants = [{node: value} for node in model.nodes for value in (0, 1)] * 200
    _, seconds = timed(lambda mutant: model.fixed_points(pin=mutant, limit=1), mutants)
    print(f"a stable state of a yeast mutant: {1000 * seconds / len(mutants):.3f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="*", help=".bnet files of at most 128 nodes")
    options = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = "1"
    time_small_things()
    results = [race(path) for path in options.models]
    for peer, ratios in zip(["AEON", "MaBoSS"], zip(*results)):
        mean = statistics.geometric_mean(ratios)
        print(f"times as fast as {peer}: {mean:.0f} (geometric mean), least {min(ratios):.0f}")


if __name__ == "__main__":
    main()
