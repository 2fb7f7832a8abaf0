//! Names that may be two spellings of one node.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::typing_mistakes::{Difference, difference, hash_without_case, lookup_keys};
use crate::project::Project;
use crate::text::{Code, Diagnostic, Edit, Severity, Span};
use bnet_engine::network::NodeId;

pub const LIKELY_TYPO: Code = Code {
    name: "likely-typo",
    severity: Severity::Warning,
    explanation: "A name with no rule is an input, so a typo quietly adds one and cuts an edge. \
        This name differs from another node's in case or underscores, or by one slip of the hand. \
        Names that differ in a number or in a first or last letter (`Cdk4` and `Cdk6`, `CycA` and \
        `CycB`, `pERK` and `ERK`) are taken for relatives, unless the other node has no edge or \
        nearly every other input has a rule. If the input is meant, give it the rule `A, A`.",
    before: "targets, factors\nCas3, Cas9\nApoptosis, CAS3\n",
    after: "targets, factors\nCas3, Cas9\nApoptosis, Cas3\n",
};

pub const CASE_TWINS: Code = Code {
    name: "case-twins",
    severity: Severity::Hint,
    explanation: "Two nodes differ only in letter case. That is a convention for a gene and its \
        protein, but it is also easy to type one for the other, and no tool will notice.",
    before: "targets, factors\nwg, CIA\nWG, wg\n",
    after: "targets, factors\nwg_mRNA, CIA\nWG, wg_mRNA\n",
};

/// When more names than this resemble each other, they are a family and not typos.
const MOST_SIMILAR_SUSPECTS: usize = 3;

/// Each node whose name is probably a typo, with the node that was meant.
pub(super) type Typos = BTreeMap<NodeId, NodeId>;

pub(super) fn check(project: &Project, typos: &Typos, found: &mut Vec<Diagnostic>) {
    report_typos(project, typos, found);
    report_case_twins(project, typos, found);
}

fn report_typos(project: &Project, typos: &Typos, found: &mut Vec<Diagnostic>) {
    if typos.is_empty() {
        return;
    }
    let network = &project.network;
    let mut mentions: FxHashMap<&str, Vec<Span>> = FxHashMap::default();
    for (&node, &meant) in typos {
        mentions.insert(network.name(node), Vec::new());
        mentions.insert(network.name(meant), Vec::new());
    }
    for line in 0..project.lines.len() {
        for (name, span) in project.names_on_line(line) {
            if let Some(spans) = mentions.get_mut(name) {
                spans.push(span);
            }
        }
    }

    for (&node, &meant_node) in typos {
        let name = network.name(node);
        let meant = network.name(meant_node);
        let first_mention = project.node(node).definition;
        let renames: Vec<Edit> = mentions[name]
            .iter()
            .map(|&span| Edit::replace(span, meant))
            .collect();
        let line = project.source.lines.line_of(first_mention.start());
        let input_rule = project.insert_below(line, [format!("{name}, {name}")]);
        let message =
            format!("`{name}` has no rule, so it acts as an input. Did you mean `{meant}`?");
        let mut warning = LIKELY_TYPO
            .at(first_mention, message)
            .with_fix(format!("Change to `{meant}`"), renames);
        // If the other name stands only at the head of its rule, the typo may be there.
        if let [head] = mentions[meant][..]
            && project.node(meant_node).rule_line.is_some()
        {
            let title = format!("Change the rule of `{meant}` into that of `{name}`");
            warning = warning.with_fix(title, [Edit::replace(head, name)]);
        }
        found.push(warning.with_fix(format!("Declare `{name}` as an input"), [input_rule]));
    }
}

fn report_case_twins(project: &Project, typos: &Typos, found: &mut Vec<Diagnostic>) {
    let network = &project.network;
    // Hashes are the keys, which saves a copy of every name in lower case.
    let mut first_by_hash = FxHashMap::with_capacity_and_hasher(network.len(), FxBuildHasher);
    for node in network.nodes() {
        if typos.contains_key(&node) {
            continue;
        }
        let name = network.name(node);
        let twin = *first_by_hash.entry(hash_without_case(name)).or_insert(node);
        if twin == node || !name.eq_ignore_ascii_case(network.name(twin)) {
            continue;
        }
        let message = format!(
            "`{name}` and `{}` differ only in case, and are two nodes. Rename one if that could \
             mislead.",
            network.name(twin)
        );
        let hint = CASE_TWINS
            .at(project.node(node).definition, message)
            .with_related(project.node(twin).definition, "the other node");
        found.push(hint);
    }
}

/// Looks up each name among the suspects, since comparing all pairs would be too slow.
pub(super) fn find_typos(project: &Project) -> Typos {
    let network = &project.network;
    let mut typos = Typos::new();
    let suspects_by_key = index_suspects(project);
    if suspects_by_key.is_empty() {
        return typos;
    }
    let evidence = Evidence::of(project);
    // Of several names that a suspect resembles, the closest wins, then one that nothing reads.
    let mut best_ranks = FxHashMap::default();
    for meant in network.nodes() {
        for key in lookup_keys(network.name(meant)) {
            let Some(suspects) = suspects_by_key.get(&key) else {
                continue;
            };
            for &suspect in suspects {
                let Some(difference) = evidence.difference_if_typo(suspect, meant) else {
                    continue;
                };
                let rank = (difference, evidence.reader_count(meant) > 0);
                if best_ranks.get(&suspect).is_none_or(|&best| rank < best) {
                    best_ranks.insert(suspect, rank);
                    typos.insert(suspect, meant);
                }
            }
        }
    }
    typos
}

/// Whether a node could exist only because of a typo: it has no rule, and no SIF file has it.
fn is_suspect(project: &Project, node: NodeId) -> bool {
    if project.node(node).rule_line.is_some() {
        return false;
    }
    let name = project.network.name(node);
    !project
        .priors
        .iter()
        .any(|prior| prior.content.nodes.contains_key(name))
}

/// The suspects, under each of their [`lookup_keys`].
fn index_suspects(project: &Project) -> FxHashMap<u64, Vec<NodeId>> {
    let mut index: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    for node in project.network.nodes() {
        if is_suspect(project, node) {
            for key in lookup_keys(project.network.name(node)) {
                index.entry(key).or_default().push(node);
            }
        }
    }
    index.retain(|_, suspects| suspects.len() <= MOST_SIMILAR_SUSPECTS);
    index
}

/// What the rest of the model says about whether a name is a typo.
struct Evidence<'a> {
    project: &'a Project,
    /// Names are compared without so many characters at their start.
    prefix_length: usize,
    /// By node, how many others it regulates.
    reader_counts: Vec<usize>,
    /// Whether so few names lack a rule that each of them stands out.
    has_few_suspects: bool,
}

impl<'a> Evidence<'a> {
    fn of(project: &'a Project) -> Self {
        let network = &project.network;
        let mut reader_counts = vec![0; network.len()];
        let mut suspects = 0;
        let mut inputs_with_a_rule = 0;
        for node in network.nodes() {
            for regulator in other_regulators(project, node) {
                reader_counts[regulator.index()] += 1;
            }
            if is_suspect(project, node) {
                suspects += 1;
            } else if project.node(node).rule_line.is_some() && project.is_input(node) {
                inputs_with_a_rule += 1;
            }
        }
        Self {
            project,
            prefix_length: shared_prefix_length(project),
            reader_counts,
            has_few_suspects: suspects == 1 || 2 * suspects <= inputs_with_a_rule,
        }
    }

    fn reader_count(&self, node: NodeId) -> usize {
        self.reader_counts[node.index()]
    }

    /// The weaker the sign that the two names give, the more the model must add to it.
    fn difference_if_typo(&self, suspect: NodeId, meant: NodeId) -> Option<Difference> {
        let project = self.project;
        let both_are_suspects = is_suspect(project, meant);
        // The name that more rules use, or else the earlier one, is taken to be right.
        let rank = |node: NodeId| (self.reader_count(node), Reverse(node));
        if both_are_suspects && rank(meant) <= rank(suspect) {
            return None;
        }
        let name = |node| &project.network.name(node)[self.prefix_length..];
        let difference = difference(name(suspect), name(meant))?;
        if difference <= Difference::InWord {
            return Some(difference);
        }
        // A node is often named after its regulator, as `EGFR` and `MAPK` are.
        if other_regulators(project, meant).any(|regulator| regulator == suspect) {
            return None;
        }
        if difference == Difference::Slip {
            return Some(difference);
        }
        // Nobody makes one typo twice, and a node with declared edges into it is there on purpose.
        let is_deliberate = self.reader_count(suspect) > 1 || project.is_uncalibrated(suspect);
        if both_are_suspects || is_deliberate {
            return None;
        }
        // A rule with an error has no edges, so the wiring tells nothing until it is mended.
        if !project.rules_are_sound {
            return None;
        }
        let is_unread = self.reader_count(meant) == 0 && !project.written_outputs.contains(&meant);
        let is_isolated = is_unread && other_regulators(project, meant).next().is_none();
        let is_typo = self.has_few_suspects
            || is_isolated
            || (is_unread && difference == Difference::InnerLetter);
        is_typo.then_some(difference)
    }
}

/// The regulators of a node besides itself. One may come twice.
pub(super) fn other_regulators(project: &Project, node: NodeId) -> impl Iterator<Item = NodeId> {
    let in_rule = project.network.rule(node).regulators.iter().copied();
    let declared = project.node(node).declared.iter().map(|edge| edge.source);
    in_rule
        .chain(declared)
        .filter(move |&source| source != node)
}

/// The length of a prefix such as `v_` that every name has, or 0.
fn shared_prefix_length(project: &Project) -> usize {
    let names = project.network.names();
    if let Some(first) = names.first()
        && let Some(underscore) = first.find('_')
    {
        let prefix = &first[..=underscore];
        if names.iter().all(|name| name.starts_with(prefix)) {
            return prefix.len();
        }
    }
    0
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::{fix_is_safe, fixed, messages};

    fn is_flagged(typed: &str, node: &str) -> bool {
        !messages(
            "likely-typo",
            &format!("{node}, Signal\nOutput, {typed} & {node}"),
        )
        .is_empty()
    }

    #[test]
    fn typing_mistakes_are_flagged() {
        for (typed, node) in [
            ("CAS3", "Cas3"),
            ("NF_kB", "NFkB"),
            ("EKR", "ERK"),
            ("FOX0", "FOXO"),
            ("Apoptsis", "Apoptosis"),
            ("Rass", "Ras"),
            ("Insulim", "Insulin"),
            ("nsulin", "Insulin"),
            ("Apoptosi", "Apoptosis"),
            ("P13K", "PI3K"),
            ("PIK3", "PI3K"),
            ("SMD4", "SMAD4"),
        ] {
            assert!(is_flagged(typed, node), "{typed}");
        }
        let rules = "Cas3, A\nB, CAS3 & A\n#@ pin CAS3=1";
        assert_eq!(fixed("likely-typo", rules), rules.replace("CAS3", "Cas3"));
        assert!(!fix_is_safe("likely-typo", rules));
    }

    #[test]
    fn the_rest_of_the_model_can_make_a_relative_a_typo() {
        for (rules, is_typo) in [
            ("Cdk6, EGF\nRb, !Cdk4 & Cdk6", false),
            ("EGF, EGF\nCdk6, EGF\nRb, !Cdk4 & Cdk6", true),
            ("EGF, EGF\nCdk6, EGF\nRb, !Cdk4\nE2F, Cdk4", false),
            ("Cdk6, Cdk6\nRb, !Cdk4 & p21 & p53", true),
            ("MEK, Raf\nERK, MAK & Ksr", true),
            ("EGFR, EGF", false),
            ("MAPK, MAPKK", false),
            ("Insulin, Insulim", true),
        ] {
            assert_eq!(
                !messages("likely-typo", rules).is_empty(),
                is_typo,
                "{rules}"
            );
        }
    }

    #[test]
    fn the_node_that_was_meant_is_not_to_be_removed() {
        let rules = "Insulin, Insulin\nIRS, Insulim";
        assert!(messages("isolated-node", rules).is_empty());
        assert_eq!(
            fixed("likely-typo", rules),
            "Insulin, Insulin\nIRS, Insulin"
        );
    }

    #[test]
    fn relatives_are_not() {
        for (typed, node) in [
            ("Cdk4", "Cdk6"),
            ("CycA", "CycB"),
            ("pERK", "ERK"),
            ("IL12", "IL21"),
            ("EGF", "EGFR"),
            ("PKA", "PKC"),
            ("p21", "p27"),
            ("TNF_beta", "TGF_beta"),
            ("CyclinA", "CyclinB"),
            ("Cyclin", "CyclinB"),
            ("ikka", "ikka_a"),
        ] {
            assert!(!is_flagged(typed, node), "{typed}");
        }
        assert!(messages("likely-typo", "Cas3, A\nCAS3, CAS3\nB, CAS3").is_empty());
    }
}
