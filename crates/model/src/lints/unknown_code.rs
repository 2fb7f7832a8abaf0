//! `allow` lines that silence nothing.

use crate::project::Project;
use crate::syntax::Directive;
use crate::text::{Code, Diagnostic, Edit, Severity, names, quoted};

pub const UNKNOWN_CODE: Code = Code {
    name: "unknown-code",
    severity: Severity::Warning,
    explanation: "An `allow` line names no lint, or names an error, which cannot be silenced. `bnet explain` lists the codes.",
    before: "targets, factors\n#@ allow constant_rule\nRaf, Ras | !Ras\n",
    after: "targets, factors\n#@ allow constant-rule\nRaf, Ras | !Ras\n",
};

pub(super) fn check(project: &Project, known_codes: &[&Code], found: &mut Vec<Diagnostic>) {
    for (line, directive) in project.directives() {
        let Directive::Allow(codes) = directive else {
            continue;
        };
        for span in codes.iter().map(|&code| project.locate(line, code)) {
            let name = span.of(&project.source.text);
            found.push(match known_codes.iter().find(|code| code.name == name) {
                Some(code) if code.severity != Severity::Error => continue,
                Some(_) => UNKNOWN_CODE.at(
                    span,
                    format!("`{name}` is an error, and errors cannot be silenced."),
                ),
                None => match names::closest(name, known_codes.iter().map(|code| code.name)) {
                    Some(code) => UNKNOWN_CODE
                        .at(
                            span,
                            format!("{} is not a lint. Did you mean `{code}`?", quoted(name)),
                        )
                        .with_fix(format!("Write `{code}`"), [Edit::replace(span, code)]),
                    None => UNKNOWN_CODE.at(
                        span,
                        format!("{} is not a lint. `bnet explain` lists them.", quoted(name)),
                    ),
                },
            });
        }
    }
}
