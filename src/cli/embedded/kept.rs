//! An answer with the ways to show it. Each view is made only when it is asked for, since a picture
//! can take far longer than the answer did.

use std::io;
use std::sync::Arc;

use bnet_api::page::Page;
use bnet_api::{Answer, Budget, Error, Model};
use serde::Serialize;
use serde_json::Value;

use super::records;

type View<T> = Option<Box<dyn Fn() -> T + Send + Sync>>;
type Picture = Box<dyn Fn(&Budget) -> Result<String, Error> + Send + Sync>;

#[derive(Default)]
pub(super) struct Views {
    pub json: View<String>,
    pub page: View<Page>,
    pub csv: View<String>,
    pub picture: Option<Picture>,
    /// The models that a fit made.
    pub models: View<Result<Vec<Model>, Error>>,
    /// Sentences on what the CSV lacks, and that only the page would tell.
    pub shortfall: Vec<String>,
}

pub struct Kept<T> {
    pub(super) answer: Arc<Answer<T>>,
    pub(super) views: Views,
}

impl<T: Serialize + Send + Sync + 'static> Kept<T> {
    pub fn new(
        answer: Answer<T>,
        page: impl Fn(&Answer<T>) -> Page + Send + Sync + 'static,
    ) -> Self {
        let mut kept = Self {
            answer: Arc::new(answer),
            views: Views::default(),
        };
        kept.views.shortfall = incomplete(kept.answer.shortfall());
        kept.views.json = kept.view(|answer| serde_json::to_string(answer).expect("valid JSON"));
        kept.views.page = kept.view(page);
        kept
    }

    pub fn with_csv(mut self, csv: impl Fn(&Answer<T>) -> String + Send + Sync + 'static) -> Self {
        self.views.csv = self.view(csv);
        self
    }

    pub fn with_csv_writer(
        self,
        write: impl Fn(&Answer<T>, &mut Vec<u8>) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.with_csv(move |answer| written(|out| write(answer, out)))
    }

    /// The CSV has a line for each object under this key of the JSON. `label` heads a first column
    /// with the object's index.
    pub fn with_records(self, key: &'static str, label: Option<&'static str>) -> Self {
        self.with_csv(move |answer| records::csv(&json_of(answer)[key], label))
    }

    /// The CSV has a line for each list under this key of the JSON.
    pub fn with_lists(self, key: &'static str, header: &'static [&'static str]) -> Self {
        self.with_csv(move |answer| records::csv_of_lists(&json_of(answer)[key], header))
    }

    /// For an answer that says better than its completeness does what its CSV lacks.
    pub fn with_shortfall(mut self, sentences: impl IntoIterator<Item = String>) -> Self {
        self.views.shortfall = sentences.into_iter().collect();
        self
    }

    pub fn with_picture(self, draw: impl Fn(&Answer<T>) -> String + Send + Sync + 'static) -> Self {
        self.with_slow_picture(move |answer, _| Ok(draw(answer)))
    }

    /// A picture that takes work of its own, which can fail or be cancelled.
    pub fn with_slow_picture(
        mut self,
        draw: impl Fn(&Answer<T>, &Budget) -> Result<String, Error> + Send + Sync + 'static,
    ) -> Self {
        let answer = self.answer.clone();
        self.views.picture = Some(Box::new(move |budget| draw(&answer, budget)));
        self
    }

    pub fn with_models(
        mut self,
        make: impl Fn(&Answer<T>) -> Result<Vec<Model>, Error> + Send + Sync + 'static,
    ) -> Self {
        self.views.models = self.view(make);
        // A fit lists as many networks as were asked for, and its page says whether there are more.
        self.views.shortfall.clear();
        self
    }

    fn view<V>(&self, make: impl Fn(&Answer<T>) -> V + Send + Sync + 'static) -> View<V> {
        let answer = self.answer.clone();
        Some(Box::new(move || make(&answer)))
    }
}

/// The sentence for a list that ended early, if it did.
pub(super) fn incomplete(reason: Option<&str>) -> Vec<String> {
    Vec::from_iter(reason.map(|reason| format!("Incomplete: {reason}")))
}

fn json_of(answer: &impl Serialize) -> Value {
    serde_json::to_value(answer).expect("valid JSON")
}

/// The text that a function writes.
pub(super) fn written<T>(write: impl FnOnce(&mut Vec<u8>) -> io::Result<T>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}
