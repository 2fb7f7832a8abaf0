//! The command `bnet.ask`, which runs an action by its name on the current text of a model.

use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::ProgressToken;

use super::protocol::{Ask, Pick, RunTask};
use super::server::{Context, Server};
use crate::ide::actions::cursor_at;
use crate::ide::errors::first_error;
use crate::ide::menu::{Entry, Menu};
use bnet_model::text::listed;

const NO_MODEL: &str = "This needs an open model. \"Start a model\" makes one from another file.";
const MOST_NAMES_IN_MESSAGE: usize = 12;

impl Server {
    pub async fn run_named(&self, ask: Ask, token: Option<ProgressToken>) -> Result<()> {
        let Some(revision) = self.workspace.revision(&ask.uri) else {
            self.warn(NO_MODEL).await;
            return Ok(());
        };
        let asked = ask.clone();
        let menu = self.work_on(revision.clone(), move |context| menu_for(context, &asked));
        let menu = match menu.await? {
            Ok(menu) => menu,
            Err(reason) => {
                self.warn(&reason).await;
                return Ok(());
            }
        };
        let Some(entry) = self.choose_entry(&menu, ask.argument.as_deref()).await else {
            return Ok(());
        };
        let run = RunTask {
            uri: ask.uri,
            version: Some(revision.version),
            title: menu.title.to_owned(),
            task: entry.task.clone(),
        };
        self.run_task(run, token).await
    }

    async fn choose_entry<'a>(&self, menu: &'a Menu, wanted: Option<&str>) -> Option<&'a Entry> {
        let names: Vec<&str> = menu.entries.iter().map(|entry| &*entry.name).collect();
        let name = match wanted.or(menu.at_cursor.as_deref()) {
            Some(wanted) => wanted,
            None if names.len() == 1 => names[0],
            None if self.abilities().picks => {
                let question = Pick {
                    title: menu.title.to_owned(),
                    items: names.iter().map(|&name| name.to_owned()).collect(),
                };
                let index = self.client.send_request::<Pick>(question).await.ok()??;
                names.get(index)?
            }
            None => self.ask_with_buttons(menu.title, &names).await?,
        };
        let entry = menu.entries.iter().find(|entry| entry.name == name);
        if entry.is_none() {
            let choices = match names[..] {
                [""] => "It takes no argument.".to_owned(),
                _ => format!("Choose among {}.", listed(&names, MOST_NAMES_IN_MESSAGE)),
            };
            let title = menu.title;
            self.warn(&format!("{title}: `{name}` is no choice. {choices}"))
                .await;
        }
        entry
    }
}

/// Fails with the reason why the document allows no action.
fn menu_for(context: &Context, ask: &Ask) -> std::result::Result<Menu, String> {
    let offset = ask.position.map_or(0, |position| context.offset(position));
    let Some(cursor) = cursor_at(context.document, offset, &[]) else {
        return Err(NO_MODEL.to_owned());
    };
    if let Some(refusal) = first_error(cursor.project.findings()) {
        return Err(refusal);
    }
    if cursor.project.network.is_empty() {
        return Err("The model has no node yet.".to_owned());
    }
    Ok(ask.action.menu(&cursor))
}
