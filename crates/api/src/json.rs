//! JSON for lists that are written while they are still being found.

use std::io::{self, Write};

use serde::Serialize;

/// An object whose first key holds a list. Each item is passed on as soon as it is known.
pub(crate) struct List<'a, W> {
    out: &'a mut W,
    is_empty: bool,
}

impl<'a, W: Write> List<'a, W> {
    pub fn start(out: &'a mut W, key: &'static str) -> io::Result<Self> {
        write!(out, "{{\"{key}\":[")?;
        Ok(Self {
            out,
            is_empty: true,
        })
    }

    /// Adds an item that has been serialised already.
    pub fn push(&mut self, json: &[u8]) -> io::Result<()> {
        if !self.is_empty {
            self.out.write_all(b",")?;
        }
        self.is_empty = false;
        self.out.write_all(json)?;
        self.out.flush()
    }

    /// Ends the object with the keys of `rest`, which must have some.
    pub fn finish(self, rest: &impl Serialize) -> io::Result<()> {
        let rest = serde_json::to_string(rest)?;
        let keys = rest.strip_prefix('{').expect("an answer is an object");
        writeln!(self.out, "],{keys}")
    }
}
