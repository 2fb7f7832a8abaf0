"""Races `bnet fates` against MaBoSS on one thread, and compares their probabilities.

Each model of a folder gets a seeded random question: three outputs, a start and a time. bnet's time is that of its
whole process. MaBoSS's covers the simulation alone, with its smallest build that fits, its quickest random numbers and
final states only. Both are CPU time. Needs Linux and the packages in requirements.txt.
"""

import argparse
import importlib
import json
import math
import os
import random
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

# The most nodes that each build of MaBoSS takes.
BUILDS = {64: "cmaboss", 128: "cmaboss_128n", 256: "cmaboss_256n", 512: "cmaboss_512n", 1024: "cmaboss_1024n"}
# MaBoSS's parser runs out of stack on longer rules.
LONGEST_RULE = 20_000
# MaBoSS gets this many runs first. If they show that all would take too long, it gets fewer, and its time is scaled up.
TRIAL_RUNS = 200

Fates = dict[frozenset[str], float]


@dataclass(frozen=True)
class Question:
    model: Path
    rules: dict[str, str]
    outputs: list[str]
    # Every node's probability of starting on.
    start: float
    time: float


@dataclass(frozen=True)
class Result:
    fates: Fates
    runs: int
    seconds: float


def read_rules(binary: Path, model: Path) -> dict[str, str]:
    """As bnet writes them for BoolNet, with a rule for each input."""
    command = [str(binary), "convert", str(model), "--to", "bnet"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rules = {}
    for line in text.splitlines():
        node, comma, rule = line.split("#")[0].partition(",")
        if comma and node.strip() != "targets":
            rules[node.strip()] = rule.strip()
    return rules


def draw_question(model: Path, rules: dict[str, str], rng: random.Random) -> Question:
    regulated = [node for node, rule in rules.items() if rule != node]
    outputs = rng.sample(regulated, min(3, len(regulated)))
    return Question(model, rules, outputs, rng.choice([0.2, 0.5]), rng.choice([3, 5, 10, 20]))


def run_maboss(question: Question, runs: int, more_settings: str = "") -> Result:
    build = next(name for most, name in BUILDS.items() if len(question.rules) <= most)
    network = "".join(f"node {node} {{ logic = {rule}; }}\n" for node, rule in question.rules.items())
    settings = f"sample_count = {runs}; max_time = {question.time}; thread_count = 1; use_physrandgen = 0;\n"
    settings += more_settings
    for node in question.rules:
        settings += f"[{node}].istate = {1 - question.start} [0], {question.start} [1];\n"
        settings += f"{node}.is_internal = {int(node not in question.outputs)};\n"
    simulation = importlib.import_module(build).MaBoSSSim(network_str=network, config_str=settings)
    before = time.process_time()
    result = simulation.run(only_last_state=True)
    seconds = time.process_time() - before
    [probabilities], _, states = result.get_last_probtraj()
    fates = {frozenset(state.split(" -- ")) - {"<nil>"}: float(share) for state, share in zip(states, probabilities)}
    return Result(fates, runs, seconds)


def run_bnet(binary: Path, question: Question, runs: int) -> tuple[Result, int]:
    """Also returns the peak memory in kilobytes, which includes that of this script at the fork."""
    command = [str(binary), "fates", str(question.model), "--json", f"--runs={runs}", f"--time={question.time}"]
    command += [f"--others={question.start}", "--outputs", ",".join(question.outputs)]
    one_thread = os.environ | {"RAYON_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=one_thread) as process:
        assert process.stdout
        output = json.loads(process.stdout.read())
        _, _, usage = os.wait4(process.pid, 0)
    fates = {}
    for fate in output["fates"]:
        fates[frozenset(node for node, value in fate["outputs"].items() if value)] = fate["probability"]
    return Result(fates, runs, usage.ru_utime + usage.ru_stime), usage.ru_maxrss


def disagreement(ours: Result, theirs: Result) -> str | None:
    """A fate on which the two differ by more than five standard errors."""
    spread = 1 / ours.runs + 1 / theirs.runs
    for fate in ours.fates.keys() | theirs.fates.keys():
        first, second = ours.fates.get(fate, 0), theirs.fates.get(fate, 0)
        mean = (first + second) / 2
        if abs(first - second) > 5 * math.sqrt(max(mean * (1 - mean), 0) * spread) + spread:
            return f"{sorted(fate)}: {first:.4f} in bnet, {second:.4f} in MaBoSS"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path, help="of .bnet files")
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--cap", type=float, default=1.0, help="about the most seconds that MaBoSS gets on a model")
    parser.add_argument("--every", type=int, default=1, help="take one model in so many")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    ratios, peak = [], 0
    for model in sorted(options.folder.glob("*.bnet"))[:: options.every]:
        rules = read_rules(options.binary, model)
        if len(rules) > max(BUILDS) or max(map(len, rules.values())) > LONGEST_RULE:
            print(f"{model.stem}: too large for MaBoSS", file=sys.stderr)
            continue
        question = draw_question(model, rules, random.Random(f"{options.seed} {model.stem}"))
        trial = run_maboss(question, TRIAL_RUNS)
        theirs = run_maboss(question, max(TRIAL_RUNS, min(options.runs, int(options.cap * TRIAL_RUNS / trial.seconds))))
        ours, memory = run_bnet(options.binary, question, options.runs)
        if disagreement(ours, theirs):
            # MaBoSS's quickest random numbers can be several errors off, so its Mersenne Twister decides.
            print(f"{model.stem}: compared again", file=sys.stderr)
            if problem := disagreement(ours, run_maboss(question, theirs.runs, "use_mtrandgen = 1;\n")):
                sys.exit(f"{model.stem}: {problem}")
        their_seconds = theirs.seconds * ours.runs / theirs.runs
        ratios.append(their_seconds / ours.seconds)
        peak = max(peak, memory)
        cells = f"{len(rules)} nodes\t{1000 * ours.seconds:.1f} ms\t{1000 * their_seconds:.0f} ms\t{ratios[-1]:.0f}x"
        print(f"{model.stem[:30]}\t{cells}", file=sys.stderr)
    print(f"{len(ratios)} models, {options.runs} runs, no disagreement, at most {peak // 1024} MB")
    print(f"times as fast as MaBoSS: {statistics.geometric_mean(ratios):.0f} (geometric mean), least {min(ratios):.0f}")


if __name__ == "__main__":
    main()
