//! Whole lines with blanks to fill in.

use bnet_model::project::Project;

use super::{Cursor, Item, ItemKind};

struct Snippet {
    label: &'static str,
    meaning: &'static str,
    text: &'static str,
}

impl Snippet {
    fn item(&self, text: &'static str) -> Item<'static> {
        Item {
            snippet: Some(text),
            ..Item::new(ItemKind::Snippet, self.label, self.meaning)
        }
    }
}

const MODEL_SNIPPET: Snippet = Snippet {
    label: "model",
    meaning: "New model",
    text: "targets, factors\n${1:Signal}, $1\n${2:Response}, $1$0",
};

const DIRECTIVE_SNIPPETS: &[Snippet] = &[
    Snippet {
        label: "activates",
        meaning: "Activating edge",
        text: "#@ ${1:A} -> ${2:B}",
    },
    Snippet {
        label: "inhibits",
        meaning: "Inhibiting edge",
        text: "#@ ${1:A} -| ${2:B}",
    },
    Snippet {
        label: "pin",
        meaning: "Hold a node at a value",
        text: "#@ pin ${1:A}=${2|1,0|}",
    },
    Snippet {
        label: "fixed",
        meaning: "Check for a fixed point",
        text: "#@ fixed ${1:name}: ${2:A}=${3|1,0|}",
    },
    Snippet {
        label: "expect",
        meaning: "Check the attractors",
        text: "#@ expect ${1|all,some,no,oscillating|} ${2:A}",
    },
    Snippet {
        label: "mutant",
        meaning: "Check a mutant",
        text: "#@ expect ${1|all,some,no,oscillating|} ${2:A} when ${3:B}=${4|0,1|}",
    },
    Snippet {
        label: "count",
        meaning: "Check the number of attractors or fixed points",
        text: "#@ expect ${1:2} ${2|attractors,fixed points|}",
    },
    Snippet {
        label: "reachable",
        meaning: "Check what a start can reach",
        text: "#@ expect ${1|reachable,unreachable|} ${2:A} from ${3:start}",
    },
    Snippet {
        label: "probability",
        meaning: "Check how likely a fate is",
        text: "#@ expect P(${1:A}) ${2|>,<|} ${3:0.5}",
    },
    Snippet {
        label: "phenotypes",
        meaning: "Check what some nodes do in the attractors",
        text: "#@ expect phenotypes (${1:A}=${2:1}) or ($1=${3:0})",
    },
    Snippet {
        label: "outputs",
        meaning: "The nodes of a phenotype",
        text: "#@ outputs ${1:A}, ${2:B}",
    },
    Snippet {
        label: "condition",
        meaning: "Name a medium, a mutant or a drug",
        text: "#@ condition ${1:name}: ${2:A}=${3|0,1|}",
    },
    Snippet {
        label: "initial",
        meaning: "Say how cells start",
        text: "#@ initial ${1:name}: ${2:A}=${3:1}, others=${4:0}",
    },
    Snippet {
        label: "rate",
        meaning: "Say how quickly a node switches",
        text: "#@ rate ${1:A}: up=${2:1}, down=${3:1}",
    },
    Snippet {
        label: "score",
        meaning: "A number to rank by",
        text: "#@ score ${1:name}: ${2:A} - ${3:B}",
    },
    Snippet {
        label: "keep",
        meaning: "Protect an edge from calibration and repair",
        text: "#@ keep ${1:A} -> ${2:B}",
    },
    Snippet {
        label: "network",
        meaning: "Edges from a SIF file",
        text: "#@ network \"${1:prior.sif}\"",
    },
    Snippet {
        label: "data",
        meaning: "Time courses from a MIDAS table",
        text: "#@ data \"${1:course.csv}\"",
    },
];

/// A snippet writes a whole line, so it fits only on a line that has at most the marker so far.
pub(super) fn snippets(project: &Project, cursor: &Cursor) -> Vec<Item<'static>> {
    let mut items = Vec::new();
    if !cursor.after.trim().is_empty() {
        return items;
    }
    let written = cursor.before.trim_start();
    if written.is_empty() && project.header.is_none() {
        items.push(MODEL_SNIPPET.item(MODEL_SNIPPET.text));
    }
    for snippet in DIRECTIVE_SNIPPETS {
        if written.is_empty() {
            items.push(snippet.item(snippet.text));
        } else if written == "#@" {
            items.push(snippet.item(snippet.text.trim_start_matches("#@")));
        } else if written.trim_end() == "#@" {
            items.push(snippet.item(snippet.text.trim_start_matches("#@ ")));
        }
    }
    items
}
