//! What we and BoolNet read, but other common tools refuse or misread.

use crate::project::Project;
use crate::syntax::{HEADER, RuleLine, Statement};
use crate::text::{Code, Diagnostic, Edit, Severity, Span, quoted};

pub const UNUSUAL_HEADER: Code = Code {
    name: "unusual-header",
    severity: Severity::Warning,
    explanation: "mpbn, PyBoolNet and bioLQM know only the header `targets, factors`, in lower case. They read any other \
        as a rule, and add two nodes to the model.",
    before: "Targets, Functions\nRas, EGF\n",
    after: "targets, factors\nRas, EGF\n",
};

pub const TRAILING_COMMENT: Code = Code {
    name: "trailing-comment",
    severity: Severity::Hint,
    explanation: "AEON cannot load a file with a comment after a rule. Only the first is reported; the fix moves each of \
        them above its rule.",
    before: "targets, factors\nRas, EGF  # through SOS\n",
    after: "targets, factors\n# through SOS\nRas, EGF\n",
};

pub const BOOLNET_ONLY: Code = Code {
    name: "boolnet-only",
    severity: Severity::Hint,
    explanation: "Functions such as `maj`, and the column of probabilities, are BoolNet's own. AEON, mpbn, PyBoolNet and \
        bioLQM cannot load them. `bnet convert` writes a copy without them.",
    before: "targets, factors\nRaf, any(Ras, PKC)\n",
    after: "targets, factors\nRaf, Ras | PKC\n",
};

pub const OPERATOR_NAME: Code = Code {
    name: "operator-name",
    severity: Severity::Warning,
    explanation: "mpbn reads `and`, `or` and `not` as operators and `none` as 0, in any case, so it misreads a node of \
        that name. Rename the node.",
    before: "targets, factors\nNot, Wnt\nTbx, Not\n",
    after: "targets, factors\nXnot, Wnt\nTbx, Xnot\n",
};

pub const UNPORTABLE_BYTES: Code = Code {
    name: "unportable-bytes",
    severity: Severity::Hint,
    explanation: "After a byte order mark, AEON, mpbn and PyBoolNet read the header as a rule. bioLQM needs a line end \
        after the last rule. Save the file as plain UTF-8, with a final line end.",
    before: "targets, factors\nRas, EGF",
    after: "targets, factors\nRas, EGF\n",
};

pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let mut commented = Vec::new();
    for (line, parsed) in project.lines.iter().enumerate() {
        match &parsed.statement {
            Statement::Header(span) if project.header == Some(line) => {
                found.extend(header(project, project.locate(line, *span)))
            }
            Statement::Rule(rule) if rule.body.is_some() => {
                found.extend(boolnet_only(project, line, rule));
                // Moving a `#@` comment to a line of its own would make it a directive.
                commented.extend(
                    parsed
                        .comment
                        .filter(|comment| !comment.of(project.source.line(line)).starts_with("#@"))
                        .map(|comment| (line, comment)),
                );
            }
            _ => {}
        }
    }
    found.extend(trailing_comments(project, &commented));
    let network = &project.network;
    for node in network.nodes().filter(|&node| {
        ["and", "or", "not", "none"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(network.name(node)))
    }) {
        let message = format!(
            "mpbn does not read `{}` as a name. Rename the node.",
            network.name(node)
        );
        found.push(OPERATOR_NAME.at(project.node(node).definition, message));
    }
    if let Some(encoding) = project.source.marked_encoding {
        let message = format!(
            "The file starts with a {} byte order mark, which other tools misread. Save it as plain UTF-8.",
            encoding.name()
        );
        found.push(UNPORTABLE_BYTES.at(Span::at(0), message));
    }
    if project
        .rule_on(project.lines.len() - 1)
        .is_some_and(|rule| rule.body.is_some())
    {
        let end = project.source.text.len();
        let hint = UNPORTABLE_BYTES.at(
            Span::at(end),
            "bioLQM needs a line end after the last rule.",
        );
        found.push(hint.with_safe_fix(
            "Add a line end",
            [Edit::insert(end, project.source.line_end())],
        ));
    }
}

fn header(project: &Project, span: Span) -> Option<Diagnostic> {
    let written = span.of(&project.source.text);
    if written.split(',').map(str::trim).eq(["targets", "factors"]) {
        return None;
    }
    let warning = UNUSUAL_HEADER.at(
        span,
        format!(
            "Other tools read {} as a rule. Write `{HEADER}`.",
            quoted(written)
        ),
    );
    let has_probabilities = project
        .lines
        .iter()
        .any(|line| line.rule().is_some_and(|rule| rule.probability.is_some()));
    Some(if has_probabilities {
        warning
    } else {
        warning.with_safe_fix(format!("Write `{HEADER}`"), [Edit::replace(span, HEADER)])
    })
}

fn boolnet_only(project: &Project, line: usize, rule: &RuleLine) -> Option<Diagnostic> {
    let (text, body) = (project.source.line(line), rule.body.as_ref()?);
    if let Some((span, _)) = rule.probability {
        let removal = Edit::delete(project.locate(line, Span::new(body.span().end(), span.end())));
        let hint = BOOLNET_ONLY.at(
            project.locate(line, span),
            "A probability of 1 changes nothing, and only BoolNet can load it.",
        );
        return Some(hint.with_safe_fix("Remove the probability", [removal]));
    }
    let call = body.first_call?;
    let message = format!(
        "Only BoolNet has {}; other tools need `!`, `&` and `|`.",
        quoted(call.of(text))
    );
    let hint = BOOLNET_ONLY.at(project.locate(line, call), message);
    Some(
        match Some(body)
            .filter(|body| body.names.len() <= 8)
            .and_then(|body| body.short_text(text))
        {
            Some(plain) => hint.with_fix(
                "Spell it out",
                [Edit::replace(project.locate(line, body.span()), plain)],
            ),
            None => hint,
        },
    )
}

fn trailing_comments(project: &Project, commented: &[(usize, Span)]) -> Option<Diagnostic> {
    let &(line, first) = commented.first()?;
    let moves = commented.iter().flat_map(|&(line, comment)| {
        let (comment, start) = (
            project.locate(line, comment),
            project.source.line_span(line).start(),
        );
        let above = Edit::insert(
            start,
            [comment.of(&project.source.text), project.source.line_end()].concat(),
        );
        [
            above,
            Edit::delete(Span::new(project.code_span(line).end(), comment.end())),
        ]
    });
    let hint = TRAILING_COMMENT.at(
        project.locate(line, first),
        "AEON cannot load a file with comments after rules. Put them on lines of their own.",
    );
    Some(hint.with_safe_fix("Move comments above their rules", moves.collect::<Vec<_>>()))
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::{fixed, messages};

    #[test]
    fn fixes_leave_what_every_tool_reads() {
        assert_eq!(
            fixed("trailing-comment", "X, A # one\nY, X#two\nZ, Y #@ pin A=1").0,
            "# one\nX, A\n#two\nY, X\nZ, Y #@ pin A=1"
        );
        assert_eq!(fixed("boolnet-only", "X, !(all (A, B))").0, "X, !A | !B");
        assert_eq!(fixed("boolnet-only", "X, A , 1.0").0, "X, A");
        assert!(messages("boolnet-only", "X, (A & true) | (B)").is_empty());
    }
}
