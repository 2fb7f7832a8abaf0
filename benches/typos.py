"""Seeds typos into models, and counts how many `bnet check` marks: python3 benches/typos.py BINARY FOLDER

Each trial mistypes one mention of a name in one rule. It counts as caught if `likely-typo` marks the mistyped name and
offers the right one. Every model is tried in two styles: with no rules for its inputs, and with a rule `A, A` for each.
Only a name without a rule can be flagged falsely, so in the second style each input in turn loses its rule.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

NAME = re.compile(r"[A-Za-z_]\w*")
KEYBOARD_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
LOOK_ALIKES = {"I": "1l", "l": "1I", "1": "Il", "O": "0", "o": "0", "0": "O"}
LARGEST_MODEL_BYTES = 50_000

# The expression of each node that has a rule.
Rules = dict[str, str]


def neighbouring_key(character: str, rng: random.Random) -> str:
    for row in KEYBOARD_ROWS:
        place = row.find(character.lower())
        if place >= 0:
            key = rng.choice([row[other] for other in (place - 1, place + 1) if 0 <= other < len(row)])
            return key.upper() if character.isupper() else key
    return character


# Each turns the end of a name, from the place of the mistake on, into what was typed.
MISTAKES: dict[str, Callable[[str, random.Random], str]] = {
    "wrong case": lambda end, rng: end[0].swapcase() + end[1:],
    "look-alike": lambda end, rng: rng.choice(LOOK_ALIKES.get(end[0], end[0])) + end[1:],
    "two swapped": lambda end, rng: end[1:2] + end[0] + end[2:],
    "one doubled": lambda end, rng: end[0] + end,
    "one missing": lambda end, rng: end[1:],
    "one extra": lambda end, rng: end[0] + neighbouring_key(end[0], rng) + end[1:],
    "wrong key": lambda end, rng: neighbouring_key(end[0], rng) + end[1:],
}


@dataclass
class Trial:
    kind: str
    meant: str
    typed: str
    rules: Rules


def read_rules(path: Path) -> Rules:
    """Drops the prefix `v_` that some collections give every name, and the rules of inputs."""
    rules = {}
    for line in re.sub(r"\bv_(?=[A-Za-z])", "", path.read_text()).splitlines():
        target, comma, expression = line.partition("#")[0].partition(",")
        if comma and target.strip().lower() != "targets" and target.strip() != expression.strip():
            rules[target.strip()] = expression.strip()
    return rules


def names_of(rules: Rules) -> list[str]:
    return sorted(set(rules) | set(NAME.findall(" ".join(rules.values()))))


def seed_typo(rules: Rules, kind: str, rng: random.Random) -> Trial | None:
    """Skips a mistake that gives another node's name or leaves no mention of the right one: nothing can tell those."""
    names = names_of(rules)
    for _ in range(200):
        target = rng.choice(list(rules))
        expression = rules[target]
        mentions = list(NAME.finditer(expression))
        if not mentions:
            continue
        mention = rng.choice(mentions)
        meant = mention.group()
        place = rng.randrange(len(meant))
        typed = meant[:place] + MISTAKES[kind](meant[place:], rng)
        if typed in names or not NAME.fullmatch(typed):
            continue
        mistyped = rules | {target: expression[: mention.start()] + typed + expression[mention.end() :]}
        if meant in names_of(mistyped):
            return Trial(kind, meant, typed, mistyped)
    return None


def typo_messages(binary: str, models: list[Rules]) -> list[list[str]]:
    """For each model, the messages of `likely-typo`."""
    with tempfile.TemporaryDirectory() as folder:
        for number, rules in enumerate(models):
            lines = [f"{target}, {expression}\n" for target, expression in rules.items()]
            Path(folder, f"{number}.bnet").write_text("targets, factors\n" + "".join(lines))
        output = subprocess.run([binary, "check", "--json", folder], capture_output=True, check=False).stdout
    messages: list[list[str]] = [[] for _ in models]
    for finding in json.loads(output)["diagnostics"]:
        if finding["code"] == "likely-typo":
            messages[int(Path(finding["file"]).stem)].append(finding["message"])
    return messages


def with_rules_for_inputs(rules: Rules) -> Rules:
    return {node: rules.get(node, node) for node in names_of(rules)}


def count_caught(binary: str, models: list[Rules], trials_per_kind: int, seed: int) -> None:
    rng = random.Random(seed)
    seeded: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for rules in models:
        attempts = [seed_typo(rules, kind, rng) for kind in MISTAKES for _ in range(trials_per_kind)]
        trials = [trial for trial in attempts if trial]
        results = typo_messages(binary, [trial.rules for trial in trials])
        for trial, messages in zip(trials, results, strict=True):
            seeded[trial.kind] += 1
            caught[trial.kind] += [trial.typed, trial.meant] in [re.findall(r"`(\w+)`", text) for text in messages]
    for kind in seeded:
        print(f"  {kind:12} {caught[kind]:5} of {seeded[kind]:5} {caught[kind] / seeded[kind]:5.0%}")
    print(f"  {'all':12} {caught.total():5} of {seeded.total():5} {caught.total() / seeded.total():5.0%}")


def count_false_alarms(binary: str, models: list[Rules]) -> None:
    """The models have no typos, as far as is known."""
    alarms = [message for messages in typo_messages(binary, models) for message in messages]
    without_rule = sum(len(names_of(rules)) - len(rules) for rules in models)
    print(f"  true names flagged: {len(alarms)} of the {without_rule} that have no rule")
    print("   ", *("/".join(re.findall(r"`(\w+)`", alarm)) for alarm in alarms))


def each_without_one_rule(rules: Rules) -> list[Rules]:
    """For each input, the model in which all the other inputs have a rule."""
    full = with_rules_for_inputs(rules)
    inputs = [node for node in full if node not in rules]
    return [{node: rule for node, rule in full.items() if node != left_out} for left_out in inputs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--glob", default="*.bnet", help="which files of the folder to take")
    parser.add_argument("--trials", type=int, default=3, help="for each model and kind of typo")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    paths = sorted(options.folder.glob(options.glob))
    models = [read_rules(path) for path in paths if path.stat().st_size <= LARGEST_MODEL_BYTES]
    print(f"{len(models)} models; {len(paths) - len(models)} larger ones are left out\nInputs without rules")
    count_caught(options.binary, models, options.trials, options.seed)
    count_false_alarms(options.binary, models)
    print("Inputs with the rule `A, A`")
    count_caught(options.binary, [with_rules_for_inputs(rules) for rules in models], options.trials, options.seed)
    count_false_alarms(options.binary, [variant for rules in models for variant in each_without_one_rule(rules)])


if __name__ == "__main__":
    main()
