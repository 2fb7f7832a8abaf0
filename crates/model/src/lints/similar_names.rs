//! Names that may be two spellings of one node.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::typing_mistakes::{
    differ_only_in_case_or_underscores, hash_without_case, is_one_typing_mistake, lookup_keys,
};
use crate::project::Project;
use crate::text::{Code, Diagnostic, Edit, Severity, Span};
use bnet_engine::network::NodeId;

pub const LIKELY_TYPO: Code = Code {
    name: "likely-typo",
    severity: Severity::Warning,
    explanation: "A name with no rule is an input, so a typo quietly adds one and cuts an edge. \
        This name differs from another node's in case or underscores, or by one slip of the hand. \
        Names that differ in a number or in a first or last letter (`Cdk4` and `Cdk6`, `CycA` and \
        `CycB`, `pERK` and `ERK`) are taken for relatives. If the input is meant, give it the rule \
        `A, A`.",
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
type Typos = BTreeMap<NodeId, NodeId>;

pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let typos = find_typos(project);
    report_typos(project, &typos, found);
    report_case_twins(project, &typos, found);
}

fn report_typos(project: &Project, typos: &Typos, found: &mut Vec<Diagnostic>) {
    if typos.is_empty() {
        return;
    }
    let network = &project.network;
    let mut mentions: FxHashMap<&str, Vec<Span>> = typos
        .keys()
        .map(|&node| (network.name(node), Vec::new()))
        .collect();
    for line in 0..project.lines.len() {
        for (name, span) in project.names_on_line(line) {
            if let Some(spans) = mentions.get_mut(name) {
                spans.push(span);
            }
        }
    }

    for (&node, &meant) in typos {
        let name = network.name(node);
        let meant = network.name(meant);
        let first_mention = project.node(node).definition;
        let renames: Vec<Edit> = mentions[name]
            .iter()
            .map(|&span| Edit::replace(span, meant))
            .collect();
        let line = project.source.lines.line_of(first_mention.start());
        let input_rule = project.insert_below(line, [format!("{name}, {name}")]);
        let message =
            format!("`{name}` has no rule, so it acts as an input. Did you mean `{meant}`?");
        let warning = LIKELY_TYPO
            .at(first_mention, message)
            .with_fix(format!("Change to `{meant}`"), renames)
            .with_fix(format!("Declare `{name}` as an input"), [input_rule]);
        found.push(warning);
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
fn find_typos(project: &Project) -> Typos {
    let network = &project.network;
    let mut typos = Typos::new();
    let suspects_by_key = index_suspects(project);
    if suspects_by_key.is_empty() {
        return typos;
    }
    let prefix_length = shared_prefix_length(project);
    for meant in network.nodes() {
        for key in lookup_keys(network.name(meant)) {
            let Some(suspects) = suspects_by_key.get(&key) else {
                continue;
            };
            for &suspect in suspects {
                if is_typo_of(project, suspect, meant, prefix_length) {
                    typos.entry(suspect).or_insert(meant);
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

/// Compares the names of two nodes without their first `prefix_length` characters.
fn is_typo_of(project: &Project, suspect: NodeId, meant: NodeId, prefix_length: usize) -> bool {
    let network = &project.network;
    let both_are_suspects = is_suspect(project, meant);
    if both_are_suspects {
        // The name that more rules use, or else the earlier one, is taken to be right.
        let rank = |node: NodeId| (network.targets(node).len(), Reverse(node));
        if rank(meant) <= rank(suspect) {
            return false;
        }
    }
    let typed = network.name(suspect)[prefix_length..].to_ascii_lowercase();
    let right = network.name(meant)[prefix_length..].to_ascii_lowercase();
    if differ_only_in_case_or_underscores(&typed, &right) {
        return true;
    }
    // Two inputs may well have similar names, and so may a node and its own regulator.
    !both_are_suspects
        && is_one_typing_mistake(typed.as_bytes(), right.as_bytes())
        && !network.rule(meant).regulators.contains(&suspect)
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
        !messages("likely-typo", &format!("{node}, Signal\nOutput, {typed}")).is_empty()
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
        ] {
            assert!(is_flagged(typed, node), "{typed}");
        }
        let rules = "Cas3, A\nB, CAS3 & A\n#@ pin CAS3=1";
        assert_eq!(fixed("likely-typo", rules), rules.replace("CAS3", "Cas3"));
        assert!(!fix_is_safe("likely-typo", rules));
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
            ("ikka", "ikka_a"),
        ] {
            assert!(!is_flagged(typed, node), "{typed}");
        }
        assert!(messages("likely-typo", "Cas3, A\nCAS3, CAS3\nB, CAS3").is_empty());
    }
}
