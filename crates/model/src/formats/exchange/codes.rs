//! What can be wrong with another tool's model.

use crate::text::{Code, Severity};

pub const CODES: &[&Code] = &[&BAD_XML, &BAD_SBML, &BAD_FOREIGN_LINE, &UNSUPPORTED_MODEL];

pub const BAD_XML: Code = Code {
    name: "bad-xml",
    severity: Severity::Error,
    explanation: "The file is not well-formed XML, is too large, or has a document type \
        declaration. Such a declaration can define entities, which are never expanded, and SBML \
        needs none. Export the model again.",
    before: "",
    after: "",
};

pub const BAD_SBML: Code = Code {
    name: "bad-sbml",
    severity: Severity::Error,
    explanation: "The file breaks a rule of SBML-qual in a way that leaves its meaning open: a \
        transition names a species that does not exist, say, or gives one a level above its \
        highest. Correct it where it was made.",
    before: "",
    after: "",
};

pub const BAD_FOREIGN_LINE: Code = Code {
    name: "bad-foreign-line",
    severity: Severity::Error,
    explanation: "A line of a BooleanNet or AEON file has none of the forms that the format \
        allows, or gives a node a second rule.",
    before: "--- model.aeon\nEGF => Ras\n$Ras: EGF\n",
    after: "--- model.aeon\nEGF -> Ras\n$Ras: EGF\n",
};

pub const UNSUPPORTED_MODEL: Code = Code {
    name: "unsupported-model",
    severity: Severity::Error,
    explanation: "The model is valid in its own format but is no Boolean network with known rules: \
        it has reactions, tokens, random values or unknown functions. Write the rule out, or \
        remove it and calibrate the node.",
    before: "--- model.aeon\nEGF -> Ras\n$Ras: f(EGF)\n",
    after: "--- model.aeon\nEGF -> Ras\n$Ras: EGF\n",
};
