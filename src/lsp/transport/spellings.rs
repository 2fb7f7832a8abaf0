//! Some clients leave characters such as `[` or a space unescaped in a URI, which the library
//! refuses. Such a URI is escaped on the way in, and gets the client's spelling back on the way
//! out, since the client may not know the escaped one as the same document.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;

/// The keys under which the messages that we handle hold a URI.
const URI_KEYS: [&str; 3] = ["uri", "rootUri", "target"];
/// The key of an object that has URIs as its own keys.
const EDITS_BY_URI: &str = "changes";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// The client's spelling of each URI that we had to escape, by the escaped one.
#[derive(Default)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    pub fn escape_uris(&mut self, message: &mut Value) {
        visit_uris(message, &mut |uri| {
            if uri.parse::<Uri>().is_ok() {
                // The spelling that the client used last is the one that it gets back.
                self.0.remove(uri);
            } else if let Some(escaped) = escaped(uri) {
                self.0.insert(escaped.clone(), uri.clone());
                *uri = escaped;
            }
        });
    }

    pub fn restore_uris(&self, message: &mut Value) {
        if self.0.is_empty() {
            return;
        }
        visit_uris(message, &mut |uri| {
            if let Some(spelling) = self.0.get(uri) {
                uri.clone_from(spelling);
            }
        });
    }
}

fn escaped(uri: &str) -> Option<String> {
    let (scheme, rest) = uri.split_once(':')?;
    // Decoding first keeps what is escaped already from being escaped twice.
    let bytes: Vec<u8> = percent_decode_str(rest).collect();
    Some(format!("{scheme}:{}", percent_encode(&bytes, ESCAPED)))
}

fn visit_uris(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    if let Value::Array(items) = value {
        for item in items {
            visit_uris(item, visit);
        }
        return;
    }
    let Value::Object(fields) = value else {
        return;
    };
    for (key, field) in fields {
        match field {
            Value::String(uri) if URI_KEYS.contains(&key.as_str()) => visit(uri),
            Value::Object(edits_by_uri) if key == EDITS_BY_URI => {
                for (mut uri, edits) in std::mem::take(edits_by_uri) {
                    visit(&mut uri);
                    edits_by_uri.insert(uri, edits);
                }
            }
            _ => visit_uris(field, visit),
        }
    }
}
