"""Times every command on generated inputs of three sizes: python3 benches/commands.py target/release/bnet"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (100, 1000, 10_000)
TIMEOUT = "--timeout 5"
COMMANDS = (
    "check model.bnet",
    "fmt --check model.bnet",
    "info model.bnet",
    f"fixed-points model.bnet --limit 100 {TIMEOUT}",
    f"fixed-points model.bnet --count {TIMEOUT}",
    f"trap-spaces model.bnet --limit 100 {TIMEOUT}",
    f"attractors model.bnet --limit 10 {TIMEOUT}",
    "simulate model.bnet --runs 1000",
    f"fates model.bnet --outputs n50,n99 {TIMEOUT}",
    f"rank model.bnet --readout n99=1 --value 0 {TIMEOUT}",
    f"phenotypes model.bnet --outputs n50,n99 {TIMEOUT}",
    "entropy model.bnet",
    f"rank model.bnet {TIMEOUT}",
    f"drivers model.bnet --limit 1 {TIMEOUT}",
    f"drivers model.bnet --method greedy {TIMEOUT}",
    f"calibrate model.bnet --node n50 --data data.csv {TIMEOUT}",
    f"predict model.bnet --test data.csv {TIMEOUT}",
    f"suggest model.bnet --node n50 --data data.csv {TIMEOUT}",
    "convert model.bnet -o model.sbml",
    "convert model.sbml -o back.bnet",
    "graph model.bnet -o model.dot",
    f"report model.bnet {TIMEOUT}",
)


def write_inputs(folder: Path, size: int) -> None:
    """A cascade from 8 inputs, in which each node reads three of the 20 before it and every 50th sustains itself."""
    rng = random.Random(size)
    lines = ["targets, factors", *(f"n{node}, n{node}" for node in range(8))]
    for node in range(8, size):
        first, second, third = rng.sample(range(max(0, node - 20), node), 3)
        third = node if node % 50 == 0 else third
        lines.append(f"n{node}, {rng.choice(['', '!'])}n{first} & n{second} | n{third}")
    (folder / "model.bnet").write_text("\n".join([*lines, f"#@ expect some n{size - 1} | !n0", ""]))
    rows = (f"{row >> 2 & 1},{row >> 3},{row % 4},{row >> 2 & 1}" for row in range(16))
    (folder / "data.csv").write_text("\n".join(["TR:n0,TR:n1,DA:ALL,DV:n50", *rows, ""]))


def cell(binary: Path, folder: Path, command: str) -> str:
    """The best of three runs, or one run if it is slow."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        start = time.perf_counter()
        done = subprocess.run([binary, *command.split(), "--json"], cwd=folder, capture_output=True, check=False)
        times.append(time.perf_counter() - start)
        if done.returncode not in (0, 1, 3):
            raise SystemExit(f"{command}: {done.stderr.decode()}")
    return f"{1000 * min(times):.0f}" if min(times) < 4.5 else f"stopped at {min(times):.1f} s"


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    print("| Milliseconds |", " | ".join(f"{size:,} nodes" for size in SIZES), "|\n| --- |" + " --- |" * len(SIZES))
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(size)) for size in SIZES]
        for folder, size in zip(folders, SIZES):
            folder.mkdir()
            write_inputs(folder, size)
        for command in COMMANDS:
            cells = " | ".join(cell(binary, folder, command) for folder in folders)
            print(f"| `{command.removesuffix(TIMEOUT).strip()}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
