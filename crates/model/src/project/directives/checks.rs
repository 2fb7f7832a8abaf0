//! Turns `fixed` and `expect` lines into the engine's checks.

use super::DirectiveReader;
use crate::project::{CheckLine, InitialValues};
use crate::syntax::codes::BAD_DIRECTIVE;
use crate::syntax::{ClaimSyntax, LabelKind, PinSyntax, Quantifier, ScopeSyntax};
use bnet_engine::checks::{Among, Check, Claim, ProbabilityClaim, Update};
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
        let start = self.read_start(line, written_claim, scope);
        let claim = self.read_claim(line, written_claim, start.as_ref());
        let among = self.read_scope(written_claim, scope, start.as_ref());
        let when = self.read_own_pins(line, when);
        if is_name_taken {
            return None;
        }

        let mut update = Update::Asynchronous;
        let is_probability = matches!(written_claim, ClaimSyntax::Probability { .. });
        if self.settings.update == Some(Scheme::Synchronous) && !is_probability {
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

    fn read_claim(
        &mut self,
        line: usize,
        claim: &ClaimSyntax,
        start: Option<&InitialValues>,
    ) -> Option<Claim> {
        let claim = match claim {
            ClaimSyntax::Fixed { values, .. } => {
                let items: Vec<PinSyntax> = values.iter().copied().map(PinSyntax::Value).collect();
                Claim::Fixed(Subspace(self.read_values(line, &items)?.to_pins().0))
            }
            ClaimSyntax::Count(_, count) => Claim::Count(count.clone()),
            ClaimSyntax::Attractors(_, count) => Claim::AttractorCount(count.clone()),
            ClaimSyntax::Phenotypes(written) => {
                Claim::Phenotypes(self.read_phenotypes(line, written)?)
            }
            ClaimSyntax::Probability {
                expression,
                comparison,
                bound,
            } => {
                let expression = self.read_expression(line, expression);
                let mut value = Ok(bound.value);
                if bound.value > 1.0 {
                    value = Err("a probability is from 0 to 1.".to_owned());
                }
                let bound = self.unless_out_of_range(value, line, bound.span)?;
                Claim::Probability(ProbabilityClaim {
                    expression: expression?,
                    comparison: *comparison,
                    bound,
                    start: start?.probabilities(self.project.network.len(), &Pins::new()),
                    rates: self.rates.to_rates(),
                })
            }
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

    /// The start that a check names, or else the default start if the check needs one.
    fn read_start(
        &mut self,
        line: usize,
        claim: &ClaimSyntax,
        scope: Option<ScopeSyntax>,
    ) -> Option<InitialValues> {
        if let Some(ScopeSyntax::From(name)) = scope {
            let start = self.start_called(Some(self.text(line, name)));
            if start.is_none() {
                self.report_unknown_label(LabelKind::Start, line, name);
            }
            return start;
        }
        if !needs_start(claim) {
            return None;
        }
        if self.default_start.is_some() {
            return self.start_called(None);
        }
        // As in the commands, every node then starts on in half of the cells.
        if let ClaimSyntax::Probability { .. } = claim {
            return Some(InitialValues::default());
        }
        let message = "This check needs a start. Add `from NAME` after the expression, with a line \
            such as `#@ initial NAME: A=1, others=0`.";
        let span = self.project.code_span(line);
        self.diagnostics.push(BAD_DIRECTIVE.at(span, message));
        None
    }

    /// `None` asks for the `initial` line without a name.
    fn start_called(&self, name: Option<&str>) -> Option<InitialValues> {
        let mut starts = self.starts.iter();
        let start = starts.find(|start| start.name.as_deref() == name)?;
        Some(start.values.clone())
    }

    fn read_scope(
        &self,
        claim: &ClaimSyntax,
        scope: Option<ScopeSyntax>,
        start: Option<&InitialValues>,
    ) -> Option<Among> {
        match (scope, claim) {
            (Some(ScopeSyntax::FixedPoints(_)), _)
            | (None, ClaimSyntax::Fixed { .. } | ClaimSyntax::Count(..)) => {
                Some(Among::FixedPoints)
            }
            (None, _) if !needs_start(claim) => Some(Among::Attractors),
            _ => {
                // The judge starts a pinned node at its pin.
                let states = start?.possible_states(self.project.network.len(), &Pins::new());
                Some(Among::ReachedFrom(states))
            }
        }
    }
}

fn needs_start(claim: &ClaimSyntax) -> bool {
    matches!(
        claim,
        ClaimSyntax::Expect(Quantifier::Reachable | Quantifier::Unreachable, _)
            | ClaimSyntax::Probability { .. }
    )
}
