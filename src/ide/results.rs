//! The latest result of each background stage, shown on whatever the text has become since.

use std::cell::OnceCell;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::insight::{Hint, Insight, Lens, STAGES, Stage};
use bnet_engine::budget::Budget;
use bnet_engine::network::NodeId;
use bnet_model::findings::Allowances;
use bnet_model::project::Project;
use bnet_model::text::Diagnostic;

const OUT_OF_DATE: &str = " (out of date)";

/// By stage.
#[derive(Clone, Default)]
pub struct Results([Option<Arc<Kept>>; STAGES.len()]);

struct Kept {
    project: Arc<Project>,
    insight: Insight,
    /// The hover sections that were worked out in full.
    sections: Mutex<FxHashMap<NodeId, Option<String>>>,
}

/// One stage's insight, seen from the current project.
struct Seen<'a> {
    stage: &'static Stage,
    insight: &'a Insight,
    sections: &'a Mutex<FxHashMap<NodeId, Option<String>>>,
    then: &'a Project,
    now: &'a Project,
    /// The current line of each directive, by its text.
    directives: OnceCell<FxHashMap<&'a str, usize>>,
}

impl Results {
    pub fn set(&mut self, stage: usize, project: Arc<Project>, insight: Insight) {
        self.0[stage] = Some(
            Kept {
                project,
                insight,
                sections: Mutex::default(),
            }
            .into(),
        );
    }

    fn seen<'a>(&'a self, now: &'a Project) -> impl DoubleEndedIterator<Item = Seen<'a>> {
        STAGES
            .iter()
            .zip(&self.0)
            .filter_map(move |(stage, result)| {
                let Kept {
                    project: then,
                    insight,
                    sections,
                } = result.as_deref()?;
                Some(Seen {
                    stage,
                    insight,
                    sections,
                    then,
                    now,
                    directives: OnceCell::new(),
                })
            })
    }

    /// Only those that are up to date: an error that may be gone is not shown.
    pub fn diagnostics(&self, now: &Project) -> Vec<Diagnostic> {
        let allowances = Allowances::of(now);
        let all = self
            .seen(now)
            .filter(Seen::is_fresh)
            .flat_map(|seen| &seen.insight.diagnostics);
        all.filter(|diagnostic| !allowances.silence(diagnostic))
            .cloned()
            .collect()
    }

    /// Whether the last verdicts, of whatever text, had a failure.
    pub fn had_failed_checks(&self) -> bool {
        self.0
            .iter()
            .flatten()
            .any(|kept| kept.insight.diagnostics.iter().any(Diagnostic::is_error))
    }

    pub fn hints(
        &self,
        now: &Project,
        lines: std::ops::RangeInclusive<usize>,
        wanted: impl Fn(&Stage) -> bool,
    ) -> Vec<Hint> {
        let mut hints = Vec::new();
        for seen in self.seen(now).filter(|seen| wanted(seen.stage)) {
            hints.extend(seen.insight.hints.iter().filter_map(|hint| {
                let line = seen
                    .relocate(hint.line)
                    .filter(|line| lines.contains(line))?;
                Some(Hint {
                    line,
                    label: seen.marked(&hint.label),
                })
            }));
        }
        hints
    }

    /// Each lens, and whether it is up to date. The task of one that is not may name lines that have moved.
    pub fn lenses(&self, now: &Project) -> Vec<(Lens, bool)> {
        let mut lenses = Vec::new();
        // The fixed points come before the entropy, though they are found after it.
        for seen in self.seen(now).rev() {
            lenses.extend(seen.insight.lenses.iter().filter_map(|lens| {
                let moved = Lens {
                    line: seen.relocate(lens.line)?,
                    title: seen.marked(&lens.title),
                    task: lens.task.clone(),
                };
                Some((moved, seen.is_fresh()))
            }));
        }
        lenses
    }

    /// The titles of the header's lenses, and whether any is out of date.
    pub fn summary(&self, now: &Project) -> (String, bool) {
        let lenses: Vec<_> = self
            .lenses(now)
            .into_iter()
            .filter(|(lens, _)| lens.line == now.first_line())
            .collect();
        let titles: Vec<&str> = lenses
            .iter()
            .map(|(lens, _)| lens.title.trim_end_matches(OUT_OF_DATE))
            .collect();
        (
            titles.join(" · "),
            lenses.iter().any(|(_, is_fresh)| !is_fresh),
        )
    }

    /// With a budget that is spent from the start, this gives what is known without further work.
    pub fn hover_sections(&self, now: &Project, name: &str, budget: &Budget) -> Vec<String> {
        let section = |seen: Seen| {
            let (compute, node) = (seen.insight.hover.as_ref()?, seen.then.network.find(name)?);
            let (known, had_time) = (
                seen.sections.lock().get(&node).cloned(),
                budget.check().is_ok(),
            );
            let text = known.unwrap_or_else(|| compute(node, budget));
            if had_time && !budget.is_cancelled() {
                seen.sections.lock().insert(node, text.clone());
            }
            let text = text?;
            Some(if seen.is_fresh() {
                text
            } else {
                format!("{text}\n\n*{}*", OUT_OF_DATE.trim())
            })
        };
        self.seen(now).filter_map(section).collect()
    }
}

impl Seen<'_> {
    fn is_fresh(&self) -> bool {
        std::ptr::eq(self.then, self.now)
    }

    fn marked(&self, text: &str) -> String {
        [text, if self.is_fresh() { "" } else { OUT_OF_DATE }].concat()
    }

    /// Follows a rule by its node, and a directive by its text or, while it is being edited, by its place.
    fn relocate(&self, line: usize) -> Option<usize> {
        let Seen { then, now, .. } = self;
        if self.is_fresh() {
            return Some(line);
        }
        if then.header == Some(line) {
            return Some(now.first_line());
        }
        if let Some(rule) = then.rule_on(line) {
            return now
                .node(now.network.find(rule.target?.of(then.source.line(line)))?)
                .rule_line;
        }
        let is_in_place = then.lines.len() == now.lines.len()
            && now.source.line(line).trim_start().starts_with("#@");
        let directives = self.directives.get_or_init(|| {
            now.directives()
                .map(|(line, _)| (now.source.line(line), line))
                .collect()
        });
        directives
            .get(then.source.line(line))
            .copied()
            .or(is_in_place.then_some(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_model::project::testing::project;

    #[test]
    fn a_hover_section_is_kept_only_once_it_had_time() {
        let (project, mut results) = (project("B, A\n"), Results::default());
        let section = |_, budget: &Budget| {
            Some(
                if budget.check().is_ok() {
                    "full"
                } else {
                    "hasty"
                }
                .to_owned(),
            )
        };
        results.set(
            0,
            project.clone(),
            Insight {
                hover: Some(Box::new(section)),
                ..Insight::default()
            },
        );
        let spent = Budget::unlimited().within(std::time::Duration::ZERO);
        let shown = [&spent, &Budget::unlimited(), &spent]
            .map(|budget| results.hover_sections(&project, "A", budget).concat());
        assert_eq!(shown, ["hasty", "full", "full"]);
    }

    #[test]
    fn old_hints_follow_their_lines_and_old_errors_go() {
        let old = project("targets, factors\nB, A\n#@ expect no B\n");
        let mut results = Results::default();
        results.set(
            0,
            old.clone(),
            (STAGES[0].producer)(&old, &Budget::unlimited()),
        );
        assert_eq!(
            results.hints(&old, 0..=9, |_| true),
            [Hint {
                line: 2,
                label: "✗ fails".into()
            }]
        );
        assert_eq!(results.diagnostics(&old).len(), 1);
        let new = project("targets, factors\nB, A\nC, (\n#@ expect no B\n");
        assert_eq!(
            results.hints(&new, 0..=9, |_| true),
            [Hint {
                line: 3,
                label: "✗ fails (out of date)".into()
            }]
        );
        assert_eq!(results.diagnostics(&new), []);
    }
}
