//! Random networks, as the text of a model.

use bnet_engine::influence::Family;
use bnet_model::syntax::HEADER;

use crate::error::Error;

/// The model starts with a comment that gives the command for making it again.
pub fn random_network(family: &Family, seed: u64) -> Result<String, Error> {
    let network = family
        .generate(seed)
        .map_err(|error| Error::usage(format!("There is no such network: {error}.")))?;
    let Family {
        size,
        in_degree,
        bias,
    } = family;
    let mut text = format!(
        "# bnet generate network --size {size} --in-degree {in_degree} --bias {bias} --seed {seed}\n\
         {HEADER}\n"
    );
    for (name, rule) in network.names().iter().zip(network.rules()) {
        let formula = rule.function.short_formula();
        let formula = formula.expect("a table of limited size has a formula");
        let expression = formula.text(|variable| network.name(rule.regulators[variable]));
        text += &format!("{name}, {expression}\n");
    }
    Ok(text)
}
