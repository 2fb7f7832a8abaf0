//! What edge tables call their columns.

// The titles of each column, without case and punctuation. An earlier one wins over a later one.
// OmniPath has gene symbols beside the accessions in `source` and `target`; SIGNOR has entities.
pub const SOURCE_TITLES: [&str; 12] = [
    "sourcegenesymbol",
    "sourcename",
    "entitya",
    "source",
    "sourcenode",
    "sourcegene",
    "from",
    "node1",
    "nodea",
    "regulator",
    "tf",
    "src",
];
pub const TARGET_TITLES: [&str; 11] = [
    "targetgenesymbol",
    "targetname",
    "entityb",
    "target",
    "targetnode",
    "targetgene",
    "to",
    "node2",
    "nodeb",
    "regulated",
    "tgt",
];
pub const SIGN_TITLES: [&str; 14] = [
    "sign",
    "effect",
    "mor",
    "polarity",
    "regulation",
    "modeofregulation",
    "interaction",
    "interactiontype",
    "relation",
    "relationship",
    "edgetype",
    "edge",
    "mode",
    "type",
];

/// A title in lower case, with its letters and digits alone.
pub fn key(title: &str) -> String {
    let mut key = title.to_lowercase();
    key.retain(char::is_alphanumeric);
    key
}

/// The position of each of these titles that the header has, in the order of `wanted`.
pub fn positions(keys: &[String], wanted: &[&str]) -> Vec<usize> {
    let mut positions = Vec::new();
    for title in wanted {
        if let Some(position) = keys.iter().position(|key| key == title) {
            positions.push(position);
        }
    }
    positions
}

/// The header of RACIPE's `.topo` files, in which the type 1 activates and 2 inhibits.
pub const RACIPE_TITLES: [&str; 3] = ["source", "target", "type"];
