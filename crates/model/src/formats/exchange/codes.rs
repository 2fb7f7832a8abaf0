//! What can be wrong with another tool's model.

use crate::text::{Code, Severity};

pub const CODES: &[&Code] = &[
    &BAD_XML,
    &BAD_SBML,
    &BAD_GINML,
    &BAD_MABOSS,
    &BAD_FOREIGN_LINE,
    &UNSUPPORTED_MODEL,
    &AMBIGUOUS_MODEL,
];

pub const BAD_XML: Code = Code {
    name: "bad-xml",
    severity: Severity::Error,
    explanation: "The file is not well-formed XML, is too large, or has a document type \
        declaration other than the one that GINsim writes. Such a declaration can define \
        entities, which are never expanded. Export the model again.",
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

pub const BAD_GINML: Code = Code {
    name: "bad-ginml",
    severity: Severity::Error,
    explanation: "A GINsim file is damaged, or leaves its meaning open: an expression names a node \
        that has no edge to its target, say. Open it in GINsim, correct it and save it again.",
    before: "",
    after: "",
};

pub const BAD_MABOSS: Code = Code {
    name: "bad-maboss",
    severity: Severity::Error,
    explanation: "MaBoSS would not run this `.bnd` or `.cfg` file: its syntax is broken, it uses a \
        node that it does not declare, or a parameter has no value.",
    before: "--- model.bnd\nnode Ras { logic = EGF; }\n",
    after: "--- model.bnd\nnode EGF {}\nnode Ras { logic = EGF; }\n",
};

pub const BAD_FOREIGN_LINE: Code = Code {
    name: "bad-foreign-line",
    severity: Severity::Error,
    explanation: "A line of a BooleanNet, AEON or `.cnet` file has none of the forms that the \
        format allows, or gives a node a second rule.",
    before: "--- model.aeon\nEGF => Ras\n$Ras: EGF\n",
    after: "--- model.aeon\nEGF -> Ras\n$Ras: EGF\n",
};

pub const UNSUPPORTED_MODEL: Code = Code {
    name: "unsupported-model",
    severity: Severity::Error,
    explanation: "The model is valid in its own format but is no Boolean network with known rules: \
        it has reactions, tokens, random values, unknown functions or rates that vary with other \
        nodes. Write the rule out, or remove it and calibrate the node.",
    before: "--- model.aeon\nEGF -> Ras\n$Ras: f(EGF)\n",
    after: "--- model.aeon\nEGF -> Ras\n$Ras: EGF\n",
};

pub const AMBIGUOUS_MODEL: Code = Code {
    name: "ambiguous-model",
    severity: Severity::Warning,
    explanation: "A file can be read in two ways. In GINsim's, the expressions for two levels of a \
        node hold at once, or an edge has a `maxvalue` that GINsim no longer obeys. In MaBoSS's, \
        `logic` or a rate has capital letters. The message says which reading is taken. Compare \
        it with the publication.",
    before: "",
    after: "",
};
