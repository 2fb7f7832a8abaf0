//! Prints fixed points or trap spaces as they are found.

use bnet_api::dynamics::{Detail, Listing};

use super::flags::Form;
use crate::cli::console::Console;
use crate::cli::failure::CommandResult;

pub fn print(listing: Listing, form: Form, detail: Detail, console: &mut Console) -> CommandResult {
    console.caveats(listing.caveats());
    if console.is_embedded() {
        return console.keep_listing(listing.finish());
    }
    match form {
        Form::Table => listing.write_tables(console, detail)?,
        Form::Json => listing.write_json(&mut console.paced())?,
        Form::Csv => {
            let ending = listing.write_csv(&mut console.paced())?;
            console.note_shortfall(&ending);
        }
    }
    Ok(())
}
