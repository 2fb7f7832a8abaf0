//! The declarations of a `.bnd` file.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::expression::{self, Step};
use super::tokens::{Cursor, Kind, Token};
use crate::formats::exchange::codes::{BAD_MABOSS, UNSUPPORTED_MODEL};
use crate::formats::exchange::notes::wrapped;
use crate::text::{Diagnostic, Span, quoted};

pub struct Declaration<'a> {
    /// Where its name stands.
    pub span: Span,
    /// Of two with one name, the later counts.
    pub attributes: IndexMap<&'a str, Vec<Step<'a>>, FxBuildHasher>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Declarations<'a> {
    pub by_name: IndexMap<&'a str, Declaration<'a>, FxBuildHasher>,
    /// The comments before the first node and after the last.
    pub notes: Vec<String>,
}

pub fn parse(text: &str) -> Result<Declarations<'_>, Vec<Diagnostic>> {
    let mut cursor = Cursor::new(text);
    let mut declarations = Declarations {
        notes: cursor.take_comments_before(usize::MAX),
        ..Declarations::default()
    };
    let mut errors = Vec::new();
    while cursor.next.kind != Kind::End {
        if let Err(error) = declarations.read_one(&mut cursor) {
            errors.push(error);
            // The next `node` is the first place from which reading is sure again.
            while !matches!(cursor.next.kind, Kind::Node | Kind::End) {
                cursor.advance();
            }
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let last_comments = cursor.take_comments_before(usize::MAX);
    declarations.notes.extend(last_comments);
    Ok(declarations)
}

impl<'a> Declarations<'a> {
    /// Reads `node A { ... }`, or `A : rule`.
    fn read_one(&mut self, cursor: &mut Cursor<'a>) -> Result<(), Diagnostic> {
        let has_block = cursor.next.kind == Kind::Node;
        if has_block {
            cursor.advance();
        }
        let name = cursor.expect_name("the name of a node")?;
        let mut declaration = Declaration {
            span: name.span,
            attributes: IndexMap::default(),
            notes: cursor.take_comments_before(name.span.start()),
        };
        if has_block {
            declaration.read_block(cursor)?;
        } else {
            let logic = read_short_form(cursor, name)?;
            if name.text == "targets" && matches!(logic[..], [Step::Name("factors")]) {
                return Ok(());
            }
            declaration.attributes.insert("logic", logic);
        }
        if let Some(earlier) = self.by_name.insert(name.text, declaration) {
            let message = format!("{} is declared twice.", quoted(name.text));
            let error = BAD_MABOSS.at(name.span, message);
            return Err(error.with_related(earlier.span, "the other"));
        }
        Ok(())
    }
}

fn read_short_form<'a>(cursor: &mut Cursor<'a>, name: Token) -> Result<Vec<Step<'a>>, Diagnostic> {
    if ["division", "death"].contains(&name.text.to_ascii_lowercase().as_str())
        && cursor.next.text == "{"
    {
        return Err(population_error(name));
    }
    if !cursor.eat(",") {
        cursor.expect(":")?;
    }
    let logic = expression::parse(cursor)?;
    cursor.eat(";");
    Ok(logic)
}

/// The error for a word that only PopMaBoSS knows.
pub fn population_error(word: Token) -> Diagnostic {
    let message = format!(
        "{} makes this a model of a population. Only models of one cell can be read.",
        quoted(word.text)
    );
    UNSUPPORTED_MODEL.at(word.span, message)
}

impl<'a> Declaration<'a> {
    fn read_block(&mut self, cursor: &mut Cursor<'a>) -> Result<(), Diagnostic> {
        cursor.expect("{")?;
        while cursor.next.text != "}" {
            let name = cursor.expect_name("an attribute such as `logic`, or `}`")?;
            cursor.expect("=")?;
            if cursor.next.kind != Kind::Text {
                let value = expression::parse(cursor)?;
                self.attributes.insert(name.text, value);
            } else if matches!(name.text, "logic" | "rate_up" | "rate_down") {
                return Err(cursor.unexpected("an expression"));
            } else {
                let text = cursor.advance().text.trim_matches('"');
                self.notes
                    .extend(wrapped(&format!("{}: {text}", name.text)));
            }
            cursor.expect(";")?;
        }
        let end = cursor.advance().span.start();
        self.notes.extend(cursor.take_comments_before(end));
        Ok(())
    }
}
