//! The latest result of each background stage, shown on whatever the text has become since.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::insight::{Hint, Insight, Lens};
use super::stages::{STAGES, Stage};
use bnet_api::influence::Probabilities;
use bnet_engine::budget::Budget;
use bnet_engine::network::NodeId;
use bnet_model::findings::Allowances;
use bnet_model::project::Project;
use bnet_model::text::Diagnostic;

const OUT_OF_DATE: &str = "(out of date)";

/// One entry for each of [`STAGES`], which is empty until that stage has run.
#[derive(Clone, Default)]
pub struct Results([Option<Arc<StageResult>>; STAGES.len()]);

struct StageResult {
    stage: &'static Stage,
    /// The project that the stage ran on.
    project: Arc<Project>,
    insight: Insight,
    /// The hover sections that have been worked out in full. A node may have none.
    hover_sections: Mutex<FxHashMap<NodeId, Option<String>>>,
}

/// A lens on the line that it belongs to now.
pub struct ShownLens {
    pub lens: Lens,
    pub is_out_of_date: bool,
}

/// The titles of the header's lenses, in one line.
pub struct Summary {
    pub text: String,
    pub is_out_of_date: bool,
}

impl Results {
    /// `index` is the stage's place in [`STAGES`].
    pub fn set(&mut self, index: usize, project: Arc<Project>, insight: Insight) {
        self.0[index] = Some(Arc::new(StageResult {
            stage: &STAGES[index],
            project,
            insight,
            hover_sections: Mutex::default(),
        }));
    }

    fn finished(&self) -> impl DoubleEndedIterator<Item = &Arc<StageResult>> {
        self.0.iter().flatten()
    }

    /// Only the diagnostics that are up to date, since an error that may be gone must not show.
    pub fn diagnostics(&self, current: &Project) -> Vec<Diagnostic> {
        let allowances = Allowances::of(current);
        let mut diagnostics = Vec::new();
        for result in self.finished() {
            if !result.is_about(current) {
                continue;
            }
            for diagnostic in &result.insight.diagnostics {
                if !allowances.silence(diagnostic) {
                    diagnostics.push(diagnostic.clone());
                }
            }
        }
        diagnostics
    }

    /// Only if they are up to date.
    pub fn probabilities(&self, current: &Project) -> Option<Arc<Probabilities>> {
        let mut results = self.finished().filter(|result| result.is_about(current));
        results.find_map(|result| result.insight.probabilities.clone())
    }

    /// Whether the last verdicts had a failure, whichever text they were for.
    pub fn had_failed_checks(&self) -> bool {
        self.finished()
            .any(|result| result.insight.diagnostics.iter().any(Diagnostic::is_error))
    }

    /// The hints on some lines, from the stages that the user wants to see.
    pub fn hints(
        &self,
        current: &Project,
        lines: RangeInclusive<usize>,
        is_shown: impl Fn(&Stage) -> bool,
    ) -> Vec<Hint> {
        let tracker = LineTracker::to(current);
        let mut hints = Vec::new();
        for result in self.finished() {
            if !is_shown(result.stage) {
                continue;
            }
            for hint in &result.insight.hints {
                if let Some(line) = tracker.follow(&result.project, hint.line)
                    && lines.contains(&line)
                {
                    let label = result.marked(&hint.label, current);
                    hints.push(Hint { line, label });
                }
            }
        }
        hints
    }

    pub fn lenses(&self, current: &Project) -> Vec<ShownLens> {
        let tracker = LineTracker::to(current);
        let mut lenses = Vec::new();
        // The fixed points are shown before the entropy, though they are found after it.
        for result in self.finished().rev() {
            for lens in &result.insight.lenses {
                let Some(line) = tracker.follow(&result.project, lens.line) else {
                    continue;
                };
                lenses.push(ShownLens {
                    lens: Lens {
                        line,
                        title: result.marked(&lens.title, current),
                        task: lens.task.clone(),
                    },
                    is_out_of_date: !result.is_about(current),
                });
            }
        }
        lenses
    }

    pub fn summary(&self, current: &Project) -> Summary {
        let mut titles = Vec::new();
        let mut is_out_of_date = false;
        for shown in self.lenses(current) {
            if shown.lens.line != current.first_line() {
                continue;
            }
            // The client marks the summary as a whole.
            let title = shown.lens.title.trim_end_matches(OUT_OF_DATE).trim_end();
            titles.push(title.to_owned());
            is_out_of_date |= shown.is_out_of_date;
        }
        Summary {
            text: titles.join(" · "),
            is_out_of_date,
        }
    }

    /// What the stages add to the hover on a node, in Markdown. With a budget that is spent from
    /// the start, this gives what is known without further work.
    pub fn hover_sections(&self, current: &Project, name: &str, budget: &Budget) -> Vec<String> {
        let mut sections = Vec::new();
        for result in self.finished() {
            let Some(section) = result.hover_section(name, budget) else {
                continue;
            };
            if result.is_about(current) {
                sections.push(section);
            } else {
                sections.push(format!("{section}\n\n*{OUT_OF_DATE}*"));
            }
        }
        sections
    }
}

impl StageResult {
    fn is_about(&self, project: &Project) -> bool {
        std::ptr::eq(&*self.project, project)
    }

    /// Adds to a label that it is out of date, if it is.
    fn marked(&self, label: &str, current: &Project) -> String {
        if self.is_about(current) {
            label.to_owned()
        } else {
            format!("{label} {OUT_OF_DATE}")
        }
    }

    fn hover_section(&self, name: &str, budget: &Budget) -> Option<String> {
        let work_out = self.insight.hover.as_ref()?;
        let node = self.project.network.find(name)?;
        if let Some(known) = self.hover_sections.lock().get(&node) {
            return known.clone();
        }
        let had_time = budget.check().is_ok();
        let section = work_out(node, budget);
        // A section that used up its whole time limit is kept too: more tries would add nothing.
        if had_time && !budget.is_cancelled() {
            self.hover_sections.lock().insert(node, section.clone());
        }
        section
    }
}

/// Finds where the lines of an earlier project are in the current one.
struct LineTracker<'a> {
    current: &'a Project,
    /// The line of each current directive, by its text. It is built on first use.
    directive_lines: OnceCell<FxHashMap<&'a str, usize>>,
}

impl<'a> LineTracker<'a> {
    fn to(current: &'a Project) -> Self {
        Self {
            current,
            directive_lines: OnceCell::new(),
        }
    }

    /// A rule is followed by its node, and a directive by its text.
    fn follow(&self, earlier: &Project, line: usize) -> Option<usize> {
        let current = self.current;
        if std::ptr::eq(earlier, current) {
            return Some(line);
        }
        if earlier.header == Some(line) {
            return Some(current.first_line());
        }
        let text = earlier.source.line(line);
        if let Some(rule) = earlier.rule_on(line) {
            let node = current.network.find(rule.target?.of(text))?;
            return current.node(node).rule_line;
        }
        if let Some(&moved) = self.directive_lines().get(text) {
            return Some(moved);
        }
        // A directive that is being edited has other text, but is still in its place.
        let has_same_length = earlier.lines.len() == current.lines.len();
        if has_same_length && current.source.line(line).trim_start().starts_with("#@") {
            return Some(line);
        }
        None
    }

    fn directive_lines(&self) -> &FxHashMap<&'a str, usize> {
        self.directive_lines.get_or_init(|| {
            let mut lines = FxHashMap::default();
            for (line, _) in self.current.directives() {
                lines.insert(self.current.source.line(line), line);
            }
            lines
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use bnet_model::project::testing::project;

    fn section_that_needs_time(_: NodeId, budget: &Budget) -> Option<String> {
        if budget.check().is_ok() {
            Some("full".to_owned())
        } else {
            Some("partial".to_owned())
        }
    }

    #[test]
    fn a_hover_section_is_kept_only_once_it_had_time() {
        let project = project("B, A\n");
        let insight = Insight {
            hover: Some(Box::new(section_that_needs_time)),
            ..Insight::default()
        };
        let mut results = Results::default();
        results.set(0, project.clone(), insight);

        let unlimited = Budget::unlimited();
        let spent = unlimited.within(Duration::ZERO);
        assert_eq!(results.hover_sections(&project, "A", &spent), ["partial"]);
        assert_eq!(results.hover_sections(&project, "A", &unlimited), ["full"]);
        assert_eq!(results.hover_sections(&project, "A", &spent), ["full"]);
    }

    fn hint(line: usize, label: &str) -> Hint {
        let label = label.to_owned();
        Hint { line, label }
    }

    #[test]
    fn old_hints_follow_their_lines_and_old_errors_go() {
        let old = project("targets, factors\nB, A\n#@ expect no B\n");
        let verdicts = (STAGES[0].producer)(&old, &Budget::unlimited());
        let mut results = Results::default();
        results.set(0, old.clone(), verdicts);
        assert_eq!(results.hints(&old, 0..=9, |_| true), [hint(2, "✗ fails")]);
        assert_eq!(results.diagnostics(&old).len(), 1);

        let new = project("targets, factors\nB, A\nC, (\n#@ expect no B\n");
        let moved = hint(3, "✗ fails (out of date)");
        assert_eq!(results.hints(&new, 0..=9, |_| true), [moved]);
        assert_eq!(results.diagnostics(&new), []);
    }
}
