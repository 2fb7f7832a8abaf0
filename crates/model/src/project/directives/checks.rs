//! Turns `fixed` and `expect` lines into the engine's checks.

use super::DirectiveReader;
use crate::project::CheckLine;
use crate::syntax::codes::BAD_DIRECTIVE;
use crate::syntax::{ClaimSyntax, LabelKind, PinSyntax, Quantifier, ScopeSyntax};
use bnet_engine::checks::{Among, Check, Claim, Update};
use bnet_engine::dynamics::Scheme;
use bnet_engine::network::{Pins, Subspace};

impl DirectiveReader<'_> {
    pub(super) fn read_check(
        &mut self,
        line: usize,
        written_claim: &ClaimSyntax,
        scope: Option<ScopeSyntax>,
        when: &[PinSyntax],
    ) -> Option<CheckLine> {
        // Every part is read before any is given up on, so that each reports its errors.
        let mut name = None;
        let mut is_name_taken = false;
        if let ClaimSyntax::Fixed { name: span, .. } = written_claim {
            name = self.add_state_name(line, *span);
            is_name_taken = name.is_none();
        }
        let claim = self.read_claim(line, written_claim);
        let among = self.read_scope(line, written_claim, scope);
        let when = self.read_own_pins(line, when);
        if is_name_taken {
            return None;
        }

        let mut update = Update::Asynchronous;
        if self.settings.update == Some(Scheme::Synchronous) {
            update = Update::Synchronous;
        }
        let check = match among? {
            Among::FixedPoints => Check::of_fixed_points(claim?, when?),
            among => Check {
                claim: claim?,
                among,
                when: when?,
                update,
            },
        };
        Some(CheckLine { line, name, check })
    }

    fn read_claim(&mut self, line: usize, claim: &ClaimSyntax) -> Option<Claim> {
        let claim = match claim {
            ClaimSyntax::Fixed { values, .. } => {
                let items: Vec<PinSyntax> = values.iter().copied().map(PinSyntax::Value).collect();
                Claim::Fixed(Subspace(self.read_values(line, &items)?.to_pins().0))
            }
            ClaimSyntax::Count(_, count) => Claim::Count(count.clone()),
            ClaimSyntax::Attractors(_, count) => Claim::AttractorCount(count.clone()),
            ClaimSyntax::Expect(quantifier, expression) => {
                let rule = self.read_expression(line, expression)?;
                match quantifier {
                    Quantifier::All => Claim::All(rule),
                    Quantifier::Some => Claim::Some(rule),
                    Quantifier::No => Claim::No(rule),
                    Quantifier::Oscillating => Claim::Oscillating(rule),
                    Quantifier::Reachable => Claim::Reachable(rule),
                    Quantifier::Unreachable => Claim::Unreachable(rule),
                }
            }
        };
        Some(claim)
    }

    fn read_scope(
        &mut self,
        line: usize,
        claim: &ClaimSyntax,
        scope: Option<ScopeSyntax>,
    ) -> Option<Among> {
        match (scope, claim) {
            (Some(ScopeSyntax::FixedPoints(_)), _)
            | (None, ClaimSyntax::Fixed { .. } | ClaimSyntax::Count(..)) => {
                Some(Among::FixedPoints)
            }
            (Some(ScopeSyntax::From(name)), _) => {
                let among = self.reached_from(Some(self.text(line, name)));
                if among.is_none() {
                    self.report_unknown_label(LabelKind::Start, line, name);
                }
                among
            }
            (None, ClaimSyntax::Expect(Quantifier::Reachable | Quantifier::Unreachable, _)) => {
                if self.default_start.is_none() {
                    let message = "This check needs a start. Add `from NAME` after the \
                        expression, with a line such as `#@ initial NAME: A=1, others=0`.";
                    let span = self.project.code_span(line);
                    self.diagnostics.push(BAD_DIRECTIVE.at(span, message));
                }
                self.reached_from(None)
            }
            (None, ClaimSyntax::Expect(..) | ClaimSyntax::Attractors(..)) => {
                Some(Among::Attractors)
            }
        }
    }

    /// `None` asks for the `initial` line without a name.
    fn reached_from(&self, name: Option<&str>) -> Option<Among> {
        let start = self
            .starts
            .iter()
            .find(|start| start.name.as_deref() == name)?;
        // The judge starts a pinned node at its pin.
        let states = start
            .values
            .possible_states(self.project.network.len(), &Pins::new());
        Some(Among::ReachedFrom(states))
    }
}
