//! Names that may be two spellings of one node.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::project::Project;
use crate::text::{Code, Diagnostic, Edit, Severity, Span};
use bnet_engine::network::NodeId;

pub const LIKELY_TYPO: Code = Code {
    name: "likely-typo",
    severity: Severity::Warning,
    explanation: "A name with no rule is an input, so a typo quietly adds one and cuts an edge. This name differs from \
        another node's in case or underscores, or by one slip of the hand. Names that differ in a number or in a first or \
        last letter (`Cdk4` and `Cdk6`, `CycA` and `CycB`, `pERK` and `ERK`) are taken for relatives. If the input is \
        meant, give it the rule `A, A`.",
    before: "targets, factors\nCas3, Cas9\nApoptosis, CAS3\n",
    after: "targets, factors\nCas3, Cas9\nApoptosis, Cas3\n",
};

pub const CASE_TWINS: Code = Code {
    name: "case-twins",
    severity: Severity::Hint,
    explanation: "Two nodes differ only in letter case. That is a convention for a gene and its protein, but it is also \
        easy to type one for the other, and no tool will notice.",
    before: "targets, factors\nwg, CIA\nWG, wg\n",
    after: "targets, factors\nwg_mRNA, CIA\nWG, wg_mRNA\n",
};

/// Names longer than this are compared for case and underscores only.
const LONGEST_COMPARED: usize = 64;

pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let network = &project.network;
    let typos = typos(project);
    let mut mentions: FxHashMap<&str, Vec<Span>> = typos
        .keys()
        .map(|&node| (network.name(node), Vec::new()))
        .collect();
    for (name, span) in (0..project.lines.len())
        .take_while(|_| !typos.is_empty())
        .flat_map(|line| project.names_on_line(line))
    {
        mentions.entry(name).and_modify(|spans| spans.push(span));
    }
    for (&node, &meant) in &typos {
        let (name, meant) = (network.name(node), network.name(meant));
        let message =
            format!("`{name}` has no rule, so it acts as an input. Did you mean `{meant}`?");
        let renames: Vec<Edit> = mentions[name]
            .iter()
            .map(|&span| Edit::replace(span, meant))
            .collect();
        let warning = LIKELY_TYPO
            .at(project.node(node).definition, message)
            .with_fix(format!("Change to `{meant}`"), renames);
        let line = project
            .source
            .lines
            .line_of(project.node(node).definition.start());
        found.push(warning.with_fix(
            format!("Declare `{name}` as an input"),
            [project.insert_below(line, [format!("{name}, {name}")])],
        ));
    }
    let mut by_lower_case = FxHashMap::with_capacity_and_hasher(network.len(), FxBuildHasher);
    for node in network.nodes().filter(|node| !typos.contains_key(node)) {
        let name = network.name(node);
        let twin = *by_lower_case
            .entry(fingerprint(
                name.bytes().map(|byte| byte.to_ascii_lowercase()),
            ))
            .or_insert(node);
        if twin != node && name.eq_ignore_ascii_case(network.name(twin)) {
            let message = format!(
                "`{name}` and `{}` differ only in case, and are two nodes. Rename one if that could mislead.",
                network.name(twin)
            );
            found.push(
                CASE_TWINS
                    .at(project.node(node).definition, message)
                    .with_related(project.node(twin).definition, "the other node"),
            );
        }
    }
}

fn fingerprint(letters: impl Iterator<Item = u8>) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    letters.for_each(|letter| hasher.write_u8(letter));
    hasher.finish()
}

/// Without case and underscores.
fn skeleton(name: &str) -> impl Iterator<Item = u8> + Clone {
    name.bytes()
        .filter(|&byte| byte != b'_')
        .map(|byte| byte.to_ascii_lowercase())
}

/// Two names that are one slip apart share one of these: the skeleton, whole or less one character.
fn fingerprints(name: &str) -> impl Iterator<Item = u64> {
    let length = if name.len() > LONGEST_COMPARED {
        0
    } else {
        skeleton(name).count()
    };
    (0..length).chain([usize::MAX]).map(|left_out| {
        fingerprint(
            skeleton(name)
                .enumerate()
                .filter(|&(at, _)| at != left_out)
                .map(|(_, letter)| letter),
        )
    })
}

/// Each suspect name, with the node that was probably meant.
fn typos(project: &Project) -> std::collections::BTreeMap<NodeId, NodeId> {
    let network = &project.network;
    let in_a_sif = |node: NodeId| {
        project
            .priors
            .iter()
            .any(|prior| prior.content.nodes.contains_key(network.name(node)))
    };
    let is_suspect = |node: NodeId| project.node(node).rule_line.is_none() && !in_a_sif(node);
    let mut index: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
    for suspect in network.nodes().filter(|&node| is_suspect(node)) {
        fingerprints(network.name(suspect))
            .for_each(|key| index.entry(key).or_default().push(suspect));
    }
    // A name that many others resemble belongs to a family.
    index.retain(|_, suspects| suspects.len() <= 3);
    let prefix = shared_prefix(project);
    let mut typos = std::collections::BTreeMap::new();
    for meant in network.nodes().take_while(|_| !index.is_empty()) {
        for &suspect in fingerprints(network.name(meant))
            .filter_map(|key| index.get(&key))
            .flatten()
        {
            // Of two names without rules, the one that more rules use, or else the earlier, is taken for right.
            let standing = |node: NodeId| {
                (
                    !is_suspect(node),
                    network.targets(node).len(),
                    std::cmp::Reverse(node),
                )
            };
            if standing(meant) <= standing(suspect) {
                continue;
            }
            let [wrong, right] =
                [suspect, meant].map(|node| network.name(node)[prefix..].to_ascii_lowercase());
            let is_slip = !is_suspect(meant)
                && is_slip(wrong.as_bytes(), right.as_bytes())
                && !network.rule(meant).regulators.contains(&suspect);
            if is_slip || skeleton(&wrong).eq(skeleton(&right)) {
                typos.entry(suspect).or_insert(meant);
            }
        }
    }
    typos
}

/// The length of a prefix such as `v_` that every name has.
fn shared_prefix(project: &Project) -> usize {
    let names = project.network.names();
    let prefix = names
        .first()
        .and_then(|first| Some(&first[..=first.find('_')?]))
        .unwrap_or_default();
    if names.iter().all(|name| name.starts_with(prefix)) {
        prefix.len()
    } else {
        0
    }
}

/// Whether two names in lower case are one slip apart, of a kind that does not tell relatives apart.
fn is_slip(wrong: &[u8], right: &[u8]) -> bool {
    let same_start = wrong
        .iter()
        .zip(right)
        .take_while(|(left, right)| left == right)
        .count();
    let same_end = wrong[same_start..]
        .iter()
        .rev()
        .zip(right[same_start..].iter().rev())
        .take_while(|(left, right)| left == right)
        .count();
    let [typed, meant] = [wrong, right].map(|name| &name[same_start..name.len() - same_end]);
    let letters = |name: &[u8]| {
        name.iter()
            .filter(|byte| byte.is_ascii_alphabetic())
            .count()
    };
    let is_inside_a_word = || {
        let run = |side: &mut dyn Iterator<Item = &u8>| {
            side.take_while(|byte| byte.is_ascii_alphabetic()).count()
        };
        let (before, after) = (
            run(&mut right[..same_start].iter().rev()),
            run(&mut right[right.len() - same_end..].iter()),
        );
        before >= 1 && after >= 1 && before + after >= 5
    };
    match (typed, meant) {
        ([a, b], [c, d]) => a == d && b == c && letters(typed) == 2 && right.len() >= 3,
        ([b'0'], [b'o'])
        | ([b'o'], [b'0'])
        | ([b'1'], [b'l'])
        | ([b'l'], [b'1' | b'i'])
        | ([b'i'], [b'l']) => right.len() >= 3,
        ([doubled], []) | ([], [doubled])
            if same_start > 0 && *doubled == right[same_start - 1] =>
        {
            letters(&[*doubled]) == 1 && right.len() >= 3 && *doubled != b'i' && *doubled != b'p'
        }
        ([_], [] | [_]) | ([], [_]) => {
            letters(typed) + letters(meant) == typed.len() + meant.len() && is_inside_a_word()
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::{fixed, messages};

    fn is_flagged(typed: &str, node: &str) -> bool {
        !messages("likely-typo", &format!("{node}, Signal\nOutput, {typed}")).is_empty()
    }

    #[test]
    fn slips_are_flagged() {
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
        assert_eq!(
            fixed("likely-typo", "Cas3, A\nB, CAS3 & A\n#@ pin CAS3=1"),
            ("Cas3, A\nB, Cas3 & A\n#@ pin Cas3=1".into(), false)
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
            ("ikka", "ikka_a"),
        ] {
            assert!(!is_flagged(typed, node), "{typed}");
        }
        assert!(messages("likely-typo", "Cas3, A\nCAS3, CAS3\nB, CAS3").is_empty());
    }
}
