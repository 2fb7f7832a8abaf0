"""The commands as methods. `UPDATE_DOCS=1 cargo test --test docs` writes this file."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from ._answer import Answer
    from ._model import Model
    from ._types import Names, Path, SeveralTables, SeveralValues, Table, Values


class Questions:
    """A keyword that is None leaves the command's default in force."""

    __slots__ = ()

    def _ask(self, command: str, options: dict[str, Any], switches: dict[str, bool], *others: Model) -> Answer:
        raise NotImplementedError

    def check(
        self,
        *,
        deny_warnings: bool = False,
        timeout: float | None = None,
    ) -> Answer:
        r"""Report errors, lints and failed checks in models of any format, SIF and MIDAS files.

        As `bnet check`.

        Args:
            deny_warnings: Exit with status 1 on warnings too.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "check",
            {
                "timeout": timeout,
            },
            {
                "deny-warnings": deny_warnings,
            },
        )

    def info(
        self,
    ) -> Answer:
        r"""Show the nodes and edges of a model or SIF, or the design of a MIDAS table.

        As `bnet info`.
        """
        return self._ask(
            "info",
            {},
            {},
        )

    def fixed_points(
        self,
        *,
        pin: SeveralValues | None = None,
        outputs: Names | None = None,
        limit: int | Literal["all"] | None = None,
        count: bool = False,
        shares: bool = False,
        plot: Path | None = None,
        timeout: float | None = None,
    ) -> Answer:
        r"""List or count the states that no update changes.

        As `bnet fixed-points`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            outputs: The nodes to read off, in place of the model's outputs.
            limit: List at most this many, or `all` [default: 20 in a shortened table, 1000 in CSV and JSON].
            count: Print their exact number, without listing them.
            shares: Count them, and for each node those in which it is on.
            plot: Also draw the answer into this file.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "fixed-points",
            {
                "pin": pin,
                "outputs": outputs,
                "limit": limit,
                "plot": plot,
                "timeout": timeout,
            },
            {
                "count": count,
                "shares": shares,
            },
        )

    def trap_spaces(
        self,
        *,
        pin: SeveralValues | None = None,
        outputs: Names | None = None,
        limit: int | Literal["all"] | None = None,
        plot: Path | None = None,
        timeout: float | None = None,
    ) -> Answer:
        r"""List the smallest subspaces that no update can leave, fixed points first.

        As `bnet trap-spaces`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            outputs: The nodes to read off, in place of the model's outputs.
            limit: List at most this many, or `all` [default: 20 in a shortened table, 1000 in CSV and JSON].
            plot: Also draw the answer into this file.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "trap-spaces",
            {
                "pin": pin,
                "outputs": outputs,
                "limit": limit,
                "plot": plot,
                "timeout": timeout,
            },
            {},
        )

    def attractors(
        self,
        *,
        pin: SeveralValues | None = None,
        outputs: Names | None = None,
        update: str | float | None = None,
        from_: str | float | None = None,
        initial: SeveralValues | None = None,
        others: float | None = None,
        limit: int | Literal["all"] | None = None,
        count_states: bool = False,
        samples: int | None = None,
        seed: int | None = None,
        plot: Path | None = None,
        timeout: float | None = None,
    ) -> Answer:
        r"""List the stable states and cycles of the synchronous or the asynchronous update.

        As `bnet attractors`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            outputs: The nodes to read off, in place of the model's outputs.
            update: synchronous (the default, unless the model sets the other) or asynchronous.
            from_: Start as the `#@ initial` line of this name says.
            initial: Starting values, or probabilities of starting on, over those of the `#@ initial` line.
            others: The same for all other nodes [default: as on that line, or 0.5].
            limit: List at most this many, or `all` [default: 20 in a shortened table, 1000 in CSV and JSON].
            count_states: Count the states of every asynchronous attractor, however long that takes.
            samples: Random starts for the synchronous basins, where the model is too large for exact ones [default: 1000].
            seed: The seed of those starts [default: 0].
            plot: Also draw the answer into this file.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "attractors",
            {
                "pin": pin,
                "outputs": outputs,
                "update": update,
                "from": from_,
                "initial": initial,
                "others": others,
                "limit": limit,
                "samples": samples,
                "seed": seed,
                "plot": plot,
                "timeout": timeout,
            },
            {
                "count-states": count_states,
            },
        )

    def reach(
        self,
        *,
        pin: SeveralValues | None = None,
        outputs: Names | None = None,
        from_: str | float | None = None,
        initial: SeveralValues | None = None,
        others: float | None = None,
        to: Values,
        timeout: float | None = None,
    ) -> Answer:
        r"""Decide whether a start can reach a target, and show a path.

        As `bnet reach`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            outputs: The nodes to read off, in place of the model's outputs.
            from_: Start as the `#@ initial` line of this name says.
            initial: Starting values, or probabilities of starting on, over those of the `#@ initial` line.
            others: The same for all other nodes [default: as on that line, or 0.5].
            to: The values wanted, or the name of a `fixed` line for a fixed point with its values.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "reach",
            {
                "pin": pin,
                "outputs": outputs,
                "from": from_,
                "initial": initial,
                "others": others,
                "to": to,
                "timeout": timeout,
            },
            {},
        )

    def fates(
        self,
        *,
        pin: SeveralValues | None = None,
        from_: str | float | None = None,
        initial: SeveralValues | None = None,
        others: float | None = None,
        outputs: Names | None = None,
        mutant: SeveralValues | None = None,
        time: float | None = None,
        course: bool = False,
        runs: int | None = None,
        seed: int | None = None,
        limit: int | Literal["all"] | None = None,
        plot: Path | None = None,
        timeout: float | None = None,
    ) -> Answer:
        r"""Estimate how likely each fate of a cell is, in the wild type and in mutants.

        As `bnet fates`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            from_: Start as the `#@ initial` line of this name says.
            initial: Starting values, or probabilities of starting on, over those of the `#@ initial` line.
            others: The same for all other nodes [default: as on that line, or 0.5].
            outputs: The nodes that make up a fate [default: those of the `#@ outputs` line].
            mutant: Also show the fates under these pins, or under a condition; give it once for each mutant.
            time: Look at the runs at this time; a node takes about 1 to flip [default: the long run].
            course: Also follow the fates over time; --plot then draws that in place of bars.
            runs: Simulate this many cells [default: 10000].
            seed: The seed of every random choice [default: 0].
            limit: Show at most this many fates in the table, or `all` [default: 20].
            plot: Also draw the answer into this file.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "fates",
            {
                "pin": pin,
                "from": from_,
                "initial": initial,
                "others": others,
                "outputs": outputs,
                "mutant": mutant,
                "time": time,
                "runs": runs,
                "seed": seed,
                "limit": limit,
                "plot": plot,
                "timeout": timeout,
            },
            {
                "course": course,
            },
        )

    def phenotypes(
        self,
        *,
        pin: SeveralValues | None = None,
        outputs: Names | None = None,
        mutant: SeveralValues | None = None,
        conditions: Table | None = None,
        knock_outs: bool = False,
        all: bool = False,
        record: bool = False,
        plot: Path | None = None,
        timeout: float | None = None,
    ) -> Answer:
        r"""Tabulate what the outputs do in the long run, by input, condition and mutant.

        As `bnet phenotypes`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            outputs: The nodes to read off, in place of the model's outputs.
            mutant: Add rows for this mutant; repeat it for more.
            conditions: Add rows from a table with a column for each node and a line for each condition.
            knock_outs: Add rows for the knock-out of each node that is no input.
            all: Shorten no table or list.
            record: Add the rows to the model as `expect phenotypes` checks.
            plot: Also draw the answer into this file.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "phenotypes",
            {
                "pin": pin,
                "outputs": outputs,
                "mutant": mutant,
                "conditions": conditions,
                "plot": plot,
                "timeout": timeout,
            },
            {
                "knock-outs": knock_outs,
                "all": all,
                "record": record,
            },
        )

    def diff(
        self,
        new: Model,
        *,
        pin: SeveralValues | None = None,
        outputs: Names | None = None,
        mutant: SeveralValues | None = None,
        conditions: Table | None = None,
        knock_outs: bool = False,
        all: bool = False,
        timeout: float | None = None,
    ) -> Answer:
        r"""Compare two versions of a model: their rules, their phenotypes and their checks.

        As `bnet diff`.

        Args:
            new: The new version.
            pin: Hold nodes at values in both versions, besides and over their own pins.
            outputs: The nodes to read off, in place of the model's outputs.
            mutant: Add rows for this mutant; repeat it for more.
            conditions: Add rows from a table with a column for each node and a line for each condition.
            knock_outs: Add rows for the knock-out of each node that is no input.
            all: Shorten no table or list.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "diff",
            {
                "pin": pin,
                "outputs": outputs,
                "mutant": mutant,
                "conditions": conditions,
                "timeout": timeout,
            },
            {
                "knock-outs": knock_outs,
                "all": all,
            },
            new,
        )

    def simulate(
        self,
        *,
        pin: SeveralValues | None = None,
        from_: str | float | None = None,
        initial: SeveralValues | None = None,
        others: float | None = None,
        steps: int | None = None,
        runs: int | None = None,
        update: str | float | None = None,
        release_after: int | None = None,
        seed: int | None = None,
        plot: Path | None = None,
        timeout: float | None = None,
    ) -> Answer:
        r"""Run the model step by step, once or many times.

        As `bnet simulate`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            from_: Start as the `#@ initial` line of this name says.
            initial: Starting values, or probabilities of starting on, over those of the `#@ initial` line.
            others: The same for all other nodes [default: as on that line, or 0.5].
            steps: Steps after the start [default: 10].
            runs: With more than one run, print the share of runs in which each node is on [default: 1].
            update: synchronous (the default), asynchronous, fixed-order, random-order, random-nodes, or block:A+B/C.
            release_after: Hold the pins through this step only.
            seed: The seed of every random choice [default: 0].
            plot: Also draw the answer into this file.
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "simulate",
            {
                "pin": pin,
                "from": from_,
                "initial": initial,
                "others": others,
                "steps": steps,
                "runs": runs,
                "update": update,
                "release-after": release_after,
                "seed": seed,
                "plot": plot,
                "timeout": timeout,
            },
            {},
        )

    def entropy(
        self,
        *,
        pin: SeveralValues | None = None,
        compare: bool = False,
        runs: int | None = None,
        plot: Path | None = None,
        heat_map: Path | None = None,
        timeout: float | None = None,
        steps: int | None = None,
        update: str | float | None = None,
        from_: str | float | None = None,
        initial: SeveralValues | None = None,
        others: float | None = None,
        draws: int | None = None,
        seed: int | None = None,
    ) -> Answer:
        r"""Estimate by the mean field how much doubt is left in the network, beside simulated runs.

        As `bnet entropy`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            compare: Also show the error of the estimate at each step, beside the spread of the runs.
            runs: Runs to simulate [default: 100 with --compare, otherwise up to 1024].
            plot: Also draw the answer into this file.
            heat_map: Also draw each node's simulated probability over time into this file.
            timeout: Give up after this long, with the best answer so far if there is one.
            steps: Updates after which probabilities are read [default: 10].
            update: synchronous (the default), fixed-order, random-order, random-nodes, asynchronous, or blocks as in block:A+B/C.
            from_: Start as the `#@ initial` line of this name says.
            initial: Starting values, or probabilities of starting on, over those of the `#@ initial` line.
            others: The same for all other nodes [default: as on that line, or 0.5].
            draws: Schedules to average over under a random scheme [default: 100].
            seed: The seed of every random choice [default: 0].
        """
        return self._ask(
            "entropy",
            {
                "pin": pin,
                "runs": runs,
                "plot": plot,
                "heat-map": heat_map,
                "timeout": timeout,
                "steps": steps,
                "update": update,
                "from": from_,
                "initial": initial,
                "others": others,
                "draws": draws,
                "seed": seed,
            },
            {
                "compare": compare,
            },
        )

    def drivers(
        self,
        *,
        pin: SeveralValues | None = None,
        to: Values | None = None,
        method: Literal["exact", "greedy"] | None = None,
        guarantee: Literal["any", "sync", "asynchronous"] | None = None,
        among: Names | None = None,
        except_: Names | None = None,
        value: int | None = None,
        solutions: int | None = None,
        limit: int | None = None,
        explain: bool = False,
        timeout: float | None = None,
        steps: int | None = None,
        update: str | float | None = None,
        from_: str | float | None = None,
        initial: SeveralValues | None = None,
        others: float | None = None,
        draws: int | None = None,
        seed: int | None = None,
    ) -> Answer:
        r"""Find the fewest pins that take the network to a target from every initial state.

        As `bnet drivers`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            to: The name of a `fixed` line, or the values wanted [default: each fixed point].
            method: How to search [default: exact].
            guarantee: What the pins must achieve [default: any].
            among: Pin only these nodes.
            except_: Never pin these nodes.
            value: Pin only to this value: 0 for knock-outs, 1 for over-expression [default: both].
            solutions: List up to this many minimum sets for each target [default: 1].
            limit: List sets for at most this many fixed points [default: 100].
            explain: Show round by round how each set works, as is done when there is only one.
            timeout: Give up after this long, with the best answer so far if there is one.
            steps: Updates after which probabilities are read [default: 10].
            update: synchronous (the default), fixed-order, random-order, random-nodes, asynchronous, or blocks as in block:A+B/C.
            from_: Start as the `#@ initial` line of this name says.
            initial: Starting values, or probabilities of starting on, over those of the `#@ initial` line.
            others: The same for all other nodes [default: as on that line, or 0.5].
            draws: Schedules to average over under a random scheme [default: 100].
            seed: The seed of every random choice [default: 0].
        """
        return self._ask(
            "drivers",
            {
                "pin": pin,
                "to": to,
                "method": method,
                "guarantee": guarantee,
                "among": among,
                "except": except_,
                "value": value,
                "solutions": solutions,
                "limit": limit,
                "timeout": timeout,
                "steps": steps,
                "update": update,
                "from": from_,
                "initial": initial,
                "others": others,
                "draws": draws,
                "seed": seed,
            },
            {
                "explain": explain,
            },
        )

    def rank(
        self,
        *,
        pin: SeveralValues | None = None,
        size: int | None = None,
        value: int | None = None,
        readout: SeveralValues | None = None,
        score: str | float | None = None,
        among: Names | None = None,
        except_: Names | None = None,
        time: float | None = None,
        runs: int | None = None,
        method: Literal["runs", "mean-field"] | None = None,
        sort: Literal["effect", "synergy"] | None = None,
        limit: int | Literal["all"] | None = None,
        plot: Path | None = None,
        timeout: float | None = None,
        steps: int | None = None,
        update: str | float | None = None,
        from_: str | float | None = None,
        initial: SeveralValues | None = None,
        others: float | None = None,
        draws: int | None = None,
        seed: int | None = None,
    ) -> Answer:
        r"""Screen knock-outs and over-expressions, alone or combined, by their effect on readouts, a score or the entropy.

        As `bnet rank`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            size: Try every set of up to this many pins: 1, 2 or 3 [default: 1].
            value: Pin only to this value: 0 for knock-outs and inhibitors, 1 for over-expression [default: both].
            readout: Rank by the rise in the probability of these values; their nodes are pinned only if --among names them.
            score: Rank by the rise in the `#@ score` of this name.
            among: Pin only these nodes.
            except_: Never pin these nodes.
            time: Look at the runs at this time [default: the long run, or the step if --steps or --update is given].
            runs: Simulate this many cells for every set [default: 10000 for the best, fewer for the others].
            method: Where the figures come from [default: runs for a readout or a score, else mean-field].
            sort: Synergy is the effect of a pair or a triple less that of its best part [default: effect].
            limit: Show this many of the best sets, or `all` [default: 20].
            plot: Also draw the answer into this file.
            timeout: Give up after this long, with the best answer so far if there is one.
            steps: Updates after which probabilities are read [default: 10].
            update: synchronous (the default), fixed-order, random-order, random-nodes, asynchronous, or blocks as in block:A+B/C.
            from_: Start as the `#@ initial` line of this name says.
            initial: Starting values, or probabilities of starting on, over those of the `#@ initial` line.
            others: The same for all other nodes [default: as on that line, or 0.5].
            draws: Schedules to average over under a random scheme [default: 100].
            seed: The seed of every random choice [default: 0].
        """
        return self._ask(
            "rank",
            {
                "pin": pin,
                "size": size,
                "value": value,
                "readout": readout,
                "score": score,
                "among": among,
                "except": except_,
                "time": time,
                "runs": runs,
                "method": method,
                "sort": sort,
                "limit": limit,
                "plot": plot,
                "timeout": timeout,
                "steps": steps,
                "update": update,
                "from": from_,
                "initial": initial,
                "others": others,
                "draws": draws,
                "seed": seed,
            },
            {},
        )

    screen = rank

    def calibrate(
        self,
        *,
        data: SeveralTables | None = None,
        node: Names | None = None,
        all: bool = False,
        ignore_checks: bool = False,
        fit: str | float | None = None,
        max_steps: str | float | None = None,
        max_period: str | float | None = None,
        max_degree: str | float | None = None,
        ignore_signs: bool = False,
        start: str | float | None = None,
        weights: str | float | None = None,
        stimuli: str | float | None = None,
        binarise: str | float | None = None,
        cell_line: str | float | None = None,
        timeout: float | None = None,
        repair: bool = False,
        solutions: int | None = None,
        new_edges: int | None = None,
        decided: bool = False,
        polynomial: bool = False,
        output: Path | None = None,
        output_dir: Path | None = None,
        wcnf: Path | None = None,
        plot: Path | None = None,
    ) -> Answer:
        r"""Fit rules to perturbation data and checks (gives up after 60 s unless --timeout says otherwise).

        As `bnet calibrate`.

        Args:
            data: A MIDAS table to fit, besides those of the model's `data` lines; may repeat.
            node: Fit this node, with or without a rule, and change no other; may repeat.
            all: Refit the written rules too, not only the uncalibrated nodes.
            ignore_checks: Fit the data alone, whatever that does to the model's checks.
            fit: What each condition is compared with [default: steady-state if the tables have at most two times after time 0, and none of --max-steps, --max-period, --start and --weights is set].
            max_steps: Most updates between two time points [default: 2].
            max_period: Longest cycle on which a time course may end; 0 lifts this [default: 2].
            max_degree: Most regulators in one term of a rule's Zhegalkin polynomial.
            ignore_signs: Let rules go against the declared signs.
            start: Which conditions share their initial state [default: inhibitors, or free if the first samples differ].
            weights: Whether the last and first time points outrank the others [default: equal].
            stimuli: Whether a stimulus that is not given follows its rule, or is held at 0 [default: rule].
            binarise: Where a raw measurement starts to count as on.
            cell_line: The cell line whose rows are used, or `all`.
            timeout: Give up after this long, with the best answer so far if there is one.
            repair: Change the fewest rules that make every check hold; with --node, only among those nodes.
            solutions: List up to this many distinct, equally good networks or repairs [default: 1].
            new_edges: Add up to this many edges for responses that the prior network cannot explain [default: 0].
            decided: Say which rules the data decide in JSON too, and however long it takes.
            polynomial: Show each rule's Zhegalkin polynomial too.
            output: Write the model with its new rules to this file.
            output_dir: Write each network as a model in this folder: network-1.bnet and so on.
            wcnf: Write the problem for any MaxSAT solver, instead of solving it.
            plot: Also draw the answer into this file.
        """
        return self._ask(
            "calibrate",
            {
                "data": data,
                "node": node,
                "fit": fit,
                "max-steps": max_steps,
                "max-period": max_period,
                "max-degree": max_degree,
                "start": start,
                "weights": weights,
                "stimuli": stimuli,
                "binarise": binarise,
                "cell-line": cell_line,
                "timeout": timeout,
                "solutions": solutions,
                "new-edges": new_edges,
                "output": output,
                "output-dir": output_dir,
                "wcnf": wcnf,
                "plot": plot,
            },
            {
                "all": all,
                "ignore-checks": ignore_checks,
                "ignore-signs": ignore_signs,
                "repair": repair,
                "decided": decided,
                "polynomial": polynomial,
            },
        )

    def predict(
        self,
        *,
        data: SeveralTables | None = None,
        node: Names | None = None,
        all: bool = False,
        ignore_checks: bool = False,
        fit: str | float | None = None,
        max_steps: str | float | None = None,
        max_period: str | float | None = None,
        max_degree: str | float | None = None,
        ignore_signs: bool = False,
        start: str | float | None = None,
        weights: str | float | None = None,
        stimuli: str | float | None = None,
        binarise: str | float | None = None,
        cell_line: str | float | None = None,
        timeout: float | None = None,
        test: SeveralTables | None = None,
        replicates: bool = False,
        cross_validate: bool = False,
        folds: int | None = None,
        keep_rules: bool = False,
        plot: Path | None = None,
    ) -> Answer:
        r"""Score a model on conditions that it was not fitted to, beside five predictors that need no model.

        As `bnet predict`.

        Args:
            data: A MIDAS table to fit, besides those of the model's `data` lines; may repeat.
            node: Fit this node, with or without a rule, and change no other; may repeat.
            all: Refit the written rules too, not only the uncalibrated nodes.
            ignore_checks: Fit the data alone, whatever that does to the model's checks.
            fit: What each condition is compared with [default: steady-state if the tables have at most two times after time 0, and none of --max-steps, --max-period, --start and --weights is set].
            max_steps: Most updates between two time points [default: 2].
            max_period: Longest cycle on which a time course may end; 0 lifts this [default: 2].
            max_degree: Most regulators in one term of a rule's Zhegalkin polynomial.
            ignore_signs: Let rules go against the declared signs.
            start: Which conditions share their initial state [default: inhibitors, or free if the first samples differ].
            weights: Whether the last and first time points outrank the others [default: equal].
            stimuli: Whether a stimulus that is not given follows its rule, or is held at 0 [default: rule].
            binarise: Where a raw measurement starts to count as on.
            cell_line: The cell line whose rows are used, or `all`.
            timeout: Give up after this long, with the best answer so far if there is one.
            test: A MIDAS table of held-out conditions; may repeat.
            replicates: The held-out tables are another run of the experiment, so score the conditions that the training data have too.
            cross_validate: Hold out each part of the data in turn, under each --start and --weights that is not given.
            folds: The number of parts [default: 3].
            keep_rules: The written rules owe nothing to these data, so keep them in every part; with --all, those on `keep` lines.
            plot: Also draw the answer into this file.
        """
        return self._ask(
            "predict",
            {
                "data": data,
                "node": node,
                "fit": fit,
                "max-steps": max_steps,
                "max-period": max_period,
                "max-degree": max_degree,
                "start": start,
                "weights": weights,
                "stimuli": stimuli,
                "binarise": binarise,
                "cell-line": cell_line,
                "timeout": timeout,
                "test": test,
                "folds": folds,
                "plot": plot,
            },
            {
                "all": all,
                "ignore-checks": ignore_checks,
                "ignore-signs": ignore_signs,
                "replicates": replicates,
                "cross-validate": cross_validate,
                "keep-rules": keep_rules,
            },
        )

    def suggest(
        self,
        *,
        data: SeveralTables | None = None,
        node: Names | None = None,
        all: bool = False,
        ignore_checks: bool = False,
        fit: str | float | None = None,
        max_steps: str | float | None = None,
        max_period: str | float | None = None,
        max_degree: str | float | None = None,
        ignore_signs: bool = False,
        start: str | float | None = None,
        weights: str | float | None = None,
        stimuli: str | float | None = None,
        binarise: str | float | None = None,
        cell_line: str | float | None = None,
        timeout: float | None = None,
        inhibit: Names | None = None,
        limit: int | None = None,
    ) -> Answer:
        r"""Name the untried conditions on which the optimal networks disagree most.

        As `bnet suggest`.

        Args:
            data: A MIDAS table to fit, besides those of the model's `data` lines; may repeat.
            node: Fit this node, with or without a rule, and change no other; may repeat.
            all: Refit the written rules too, not only the uncalibrated nodes.
            ignore_checks: Fit the data alone, whatever that does to the model's checks.
            fit: What each condition is compared with [default: steady-state if the tables have at most two times after time 0, and none of --max-steps, --max-period, --start and --weights is set].
            max_steps: Most updates between two time points [default: 2].
            max_period: Longest cycle on which a time course may end; 0 lifts this [default: 2].
            max_degree: Most regulators in one term of a rule's Zhegalkin polynomial.
            ignore_signs: Let rules go against the declared signs.
            start: Which conditions share their initial state [default: inhibitors, or free if the first samples differ].
            weights: Whether the last and first time points outrank the others [default: equal].
            stimuli: Whether a stimulus that is not given follows its rule, or is held at 0 [default: rule].
            binarise: Where a raw measurement starts to count as on.
            cell_line: The cell line whose rows are used, or `all`.
            timeout: Give up after this long, with the best answer so far if there is one.
            inhibit: Nodes that could be inhibited, besides those that the data inhibit.
            limit: Show at most this many conditions [default: 5].
        """
        return self._ask(
            "suggest",
            {
                "data": data,
                "node": node,
                "fit": fit,
                "max-steps": max_steps,
                "max-period": max_period,
                "max-degree": max_degree,
                "start": start,
                "weights": weights,
                "stimuli": stimuli,
                "binarise": binarise,
                "cell-line": cell_line,
                "timeout": timeout,
                "inhibit": inhibit,
                "limit": limit,
            },
            {
                "all": all,
                "ignore-checks": ignore_checks,
                "ignore-signs": ignore_signs,
            },
        )

    def convert(
        self,
        *,
        output: Path | None = None,
        to: Literal["bnet", "sbml", "aeon", "booleannet", "sif", "graphml", "maboss", "cellnopt"] | None = None,
    ) -> Answer:
        r"""Convert a model to or from SBML-qual, GINsim, MaBoSS, AEON, BooleanNet, SIF and others.

        As `bnet convert`.

        Args:
            output: A .bnet, .sbml, .xml, .aeon, .bnd, .booleannet, .sif or .graphml file [default: standard output].
            to: The output's format [default: by its extension; bnet on standard output].
        """
        return self._ask(
            "convert",
            {
                "output": output,
                "to": to,
            },
            {},
        )

    def report(
        self,
        *,
        pin: SeveralValues | None = None,
        output: Path | None = None,
        limit: int | None = None,
        steps: int | None = None,
        update: str | float | None = None,
        seed: int | None = None,
        timeout: float | None = None,
    ) -> Answer:
        r"""Write one HTML page with the checks, the graph and the analyses (in 60 s unless --timeout says otherwise).

        As `bnet report`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            output: The page to write [default: the model's name with .html].
            limit: The most fixed points to show, each with its driver set [default: 20].
            steps: Updates after which entropies are read [default: 10].
            update: The order in which nodes update for the entropies, as for `bnet entropy` [default: synchronous].
            seed: The seed of every random choice [default: 0].
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "report",
            {
                "pin": pin,
                "output": output,
                "limit": limit,
                "steps": steps,
                "update": update,
                "seed": seed,
                "timeout": timeout,
            },
            {},
        )

    def graph(
        self,
        *,
        pin: SeveralValues | None = None,
        output: Path | None = None,
        colour: Literal["probability", "entropy", "none"] | None = None,
        from_: str | float | None = None,
        initial: SeveralValues | None = None,
        others: float | None = None,
        time: float | None = None,
        dark: bool = False,
        around: str | float | None = None,
        max_nodes: int | None = None,
        timeout: float | None = None,
    ) -> Answer:
        r"""Draw the network: DOT, or SVG, PNG or PDF through Graphviz.

        As `bnet graph`.

        Args:
            pin: Hold nodes at values, besides and over the file's own pins.
            output: A .dot, .gv, .svg, .png or .pdf file to write; without it, DOT goes to standard output.
            colour: What the nodes' colours show [default: probability].
            from_: Start as the `#@ initial` line of this name says.
            initial: Starting values, or probabilities of starting on, over those of the `#@ initial` line.
            others: The same for all other nodes [default: as on that line, or 0.5].
            time: Colour by the runs at this time; a node takes about 1 to flip [default: the long run].
            dark: Draw on a dark background.
            around: Draw only the neighbourhood of this node, unless the whole model fits --max-nodes.
            max_nodes: The most nodes in that neighbourhood [default: 40].
            timeout: Give up after this long, with the best answer so far if there is one.
        """
        return self._ask(
            "graph",
            {
                "pin": pin,
                "output": output,
                "colour": colour,
                "from": from_,
                "initial": initial,
                "others": others,
                "time": time,
                "around": around,
                "max-nodes": max_nodes,
                "timeout": timeout,
            },
            {
                "dark": dark,
            },
        )
