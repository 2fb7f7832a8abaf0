//! What can be said of a node without an analysis: its role, its neighbours and its polynomial.

use bnet_engine::logic::Sign;
use bnet_engine::network::NodeId;
use bnet_model::formats::sif::Sif;
use bnet_model::text::{listed, plural};
use serde::Serialize;

use crate::{Answer, Error, Model};

/// The most regulators, and the most targets, in a line.
const MOST_NEIGHBOURS: usize = 16;
/// The most terms of a polynomial that are written out.
const MOST_TERMS: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub struct NodeFacts {
    pub role: Role,
    #[serde(flatten)]
    pub wiring: Wiring,
    /// An input has none, nor has a rule that is missing, broken or too large.
    pub polynomial: Option<Polynomial>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Pinned(bool),
    Uncalibrated,
    Input,
    Regulated,
}

/// The names are signed, as in `+EGF`. The loop by which an input keeps its value is left out.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Wiring {
    pub regulators: Vec<String>,
    pub targets: Vec<String>,
}

/// A rule as an exclusive or of products, its Zhegalkin polynomial.
#[derive(Clone, Debug, Serialize)]
pub struct Polynomial {
    /// It shows only the first few terms.
    pub text: String,
    /// `None` if there are too many to count.
    pub terms: Option<u128>,
    pub degree: usize,
}

/// `+A`, `-A` or `?A`.
pub fn signed_name(name: &str, sign: Sign) -> String {
    let mark = match sign {
        Sign::Activates => "+",
        Sign::Inhibits => "-",
        Sign::Unknown => "?",
    };
    [mark, name].concat()
}

impl Model {
    /// It answers for a model with errors too, from the rules that are sound.
    pub fn node_facts(&self, name: &str) -> Result<Answer<NodeFacts>, Error> {
        let node = self.node(name, "--node")?;
        let facts = NodeFacts {
            role: self.role(node),
            wiring: self.wiring(node),
            polynomial: self.polynomial(node),
        };
        Ok(Answer::whole(facts, Vec::new()))
    }

    /// What follows the name of a node with levels in a sentence. Other names get `None`.
    pub fn describe_levels(&self, name: &str) -> Option<String> {
        let whole = self.project().whole_node(name)?;
        if !whole.has_levels() {
            return None;
        }
        Some(format!(
            "has the levels 0 to {}. Its part `{}` is on at level 1 and above, and so on.",
            whole.parts.len(),
            self.network().name(whole.parts[0])
        ))
    }

    fn role(&self, node: NodeId) -> Role {
        let project = self.project();
        if let Some(&value) = project.pins.get(&node) {
            Role::Pinned(value)
        } else if project.is_uncalibrated(node) {
            Role::Uncalibrated
        } else if project.is_input(node) {
            Role::Input
        } else {
            Role::Regulated
        }
    }

    fn wiring(&self, node: NodeId) -> Wiring {
        let (project, network) = (self.project(), self.network());
        let is_input = project.is_input(node);
        let mut wiring = Wiring::default();
        if !is_input {
            for edge in project.regulators(node) {
                let regulator = signed_name(network.name(edge.source), edge.sign);
                wiring.regulators.push(regulator);
            }
        }
        for edge in project.targets(node) {
            if edge.target != node || !is_input {
                let target = signed_name(network.name(edge.target), edge.sign);
                wiring.targets.push(target);
            }
        }
        wiring
    }

    fn polynomial(&self, node: NodeId) -> Option<Polynomial> {
        let (project, network) = (self.project(), self.network());
        if project.is_input(node) {
            return None;
        }
        let function = &project.body(node)?.meaning.function;
        let polynomial = function.zhegalkin(MOST_TERMS).ok()?;
        let regulators = &network.rule(node).regulators;
        Some(Polynomial {
            text: polynomial.text(|variable| network.name(regulators[variable])),
            terms: (polynomial.total != u128::MAX).then_some(polynomial.total),
            degree: polynomial.degree,
        })
    }
}

impl Role {
    /// The words that follow the node's name, such as `is an input`.
    pub fn description(self) -> Option<String> {
        match self {
            Self::Pinned(value) => Some(format!("is pinned to {}", u8::from(value))),
            Self::Uncalibrated => Some("is uncalibrated, and analysed as an input".to_owned()),
            Self::Input => Some("is an input".to_owned()),
            Self::Regulated => None,
        }
    }
}

impl NodeFacts {
    /// A line for each fact but the role. Backticks mark code.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.wiring.lines();
        if let Some(polynomial) = &self.polynomial {
            let mut size = format!("degree {}", polynomial.degree);
            if let Some(terms) = polynomial.terms {
                size = format!("{}, {size}", plural(terms, "term"));
            }
            let text = &polynomial.text;
            lines.push(format!("Zhegalkin polynomial ({size}): `{text}`"));
        }
        lines
    }
}

impl Wiring {
    pub fn in_sif(sif: &Sif, name: &str) -> Self {
        let mut wiring = Self::default();
        for (&(source, target), edge) in &sif.edges {
            let sign = edge.sign;
            let (source, target) = (sif.name(source), sif.name(target));
            if target == name {
                wiring.regulators.push(signed_name(source, sign));
            }
            if source == name {
                wiring.targets.push(signed_name(target, sign));
            }
        }
        wiring
    }

    /// A line for the regulators and one for the targets, if there are any. Node names are letters,
    /// digits and `_`, so inside backticks they stay text.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (heading, names) in [("Regulators", &self.regulators), ("Targets", &self.targets)] {
            if !names.is_empty() {
                let names = names.iter().map(|name| format!("`{name}`"));
                lines.push(format!("{heading}: {}", listed(names, MOST_NEIGHBOURS)));
            }
        }
        lines
    }
}
