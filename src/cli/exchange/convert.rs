//! `bnet convert`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bnet_api::Model;
use bnet_api::convert::ConvertQuestion;
use bnet_api::files::not_rewritable;
use bnet_model::formats::exchange::Format;
use bnet_model::output::{is_same_file, is_standard_output};
use bnet_model::text::Source;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::console::Console;
use crate::cli::failure::CommandResult;
use crate::cli::load;

/// Convert a model to or from SBML-qual, AEON, BooleanNet, SIF or GraphML
#[derive(clap::Args)]
pub struct Convert {
    /// A .bnet, .sbml, .xml, .aeon or .sif file, or BooleanNet rules; `-` reads standard input
    input: PathBuf,
    /// A .bnet, .sbml, .xml, .aeon, .sif or .graphml file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The input's format [default: by its extension, or else its content]
    #[arg(long, value_name = "FORMAT", value_parser = formats_where(Format::is_readable))]
    from: Option<Format>,
    /// The output's format [default: by its extension; bnet on standard output]
    #[arg(long, value_name = "FORMAT", value_parser = formats_where(|format| format.writer().is_some()))]
    to: Option<Format>,
    #[command(flatten)]
    config: load::ConfigFlag,
}

fn formats_where(test: fn(Format) -> bool) -> impl TypedValueParser<Value = Format> {
    let mut names = Vec::new();
    for (name, format) in Format::NAMES {
        if format == Format::Bnet || test(format) {
            names.push(name);
        }
    }
    PossibleValuesParser::new(names).map(|name| Format::named(&name).expect("a listed name"))
}

impl Convert {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let question = ConvertQuestion {
            to: self.to,
            output: self.output_file().map(Path::to_owned),
        };
        let to = question.format()?;
        let source = load::source(&self.input)?;
        let model = match self.config.open(&source, console)? {
            Some(model) => model,
            None => Model::for_conversion(source.clone(), self.from)?,
        };
        console.protect_model(&self.input, model.project())?;
        if let Some(path) = &question.output {
            // Only the model itself may be rewritten in place, and only in its own format.
            if model.format() == to {
                self.plan_rewrite(path, &source, console)?;
            } else {
                console.plan_output(Some(path))?;
            }
        }

        let answer = model.convert(&question)?;
        let conversion = &answer.value;
        if let Some(path) = &question.output {
            if console.save(path, &conversion.text) && !console.wants_json {
                writeln!(console, "{}", conversion.saved_sentence(path))?;
            }
        } else if !console.wants_json {
            console.write_all(conversion.text.as_bytes())?;
        }
        if console.wants_json {
            return console.json(&answer);
        }
        console.caveats(&answer.caveats);
        Ok(())
    }

    /// `None` stands for standard output, by whatever name.
    fn output_file(&self) -> Option<&Path> {
        let path = self.output.as_deref()?;
        if path == Path::new("-") || is_standard_output(path) {
            return None;
        }
        Some(path)
    }

    /// Plans an output that may be the input itself.
    fn plan_rewrite(
        &self,
        path: &Path,
        source: &Arc<Source>,
        console: &mut Console,
    ) -> CommandResult {
        console.plan_model_output(path, &self.input, source)?;
        if source.is_lossy && is_same_file(path, load::file_behind(&self.input)) {
            return Err(not_rewritable(source).into());
        }
        Ok(())
    }
}
