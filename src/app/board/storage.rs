//! Where the board's files are, which only its host knows.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::app::message::{Message, say};

/// The folders of finished games and of earlier studies.
pub const GAMES: &str = "games";
pub const STUDIES: &str = "studies";

/// A name is a file's, or `folder/file`. Writing is an effect, and is not here.
pub trait Storage {
    /// `None` if there is no such file.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>>;
    /// The names in `folder`, each with the folder before it.
    fn list(&self, folder: &str) -> Vec<String>;
    /// Moves a file out of the way, and says where it is now.
    fn set_aside(&mut self, name: &str) -> Result<String>;
}

/// What `parse` makes of a file. One that it refuses is set aside, so that the rest can start.
pub fn load<T>(
    storage: &mut dyn Storage,
    name: &str,
    troubles: &mut Vec<Message>,
    parse: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<Option<T>> {
    storage.read(name).and_then(|bytes| bytes.as_deref().map(parse).transpose()).or_else(|error| {
        let kept = storage.set_aside(name)?;
        troubles.push(say!("set-aside", file = name, kept = kept, reason = format!("{error:#}")));
        Ok(None)
    })
}

/// The files that are on their way to the storage. One that fails is tried again until it is there.
#[derive(Default)]
pub struct Saves(BTreeMap<String, Save>);

struct Save {
    text: String,
    is_sent: bool,
    failure: Option<String>,
}

impl Saves {
    pub fn add(&mut self, name: &str, text: String) {
        let failure = self.0.remove(name).and_then(|it| it.failure);
        self.0.insert(name.to_owned(), Save { text, is_sent: false, failure });
    }

    pub fn is_waiting(&self, folder: &str) -> bool {
        self.0.keys().any(|name| name.starts_with(&format!("{folder}/")))
    }

    pub fn read(&self, storage: &dyn Storage, name: &str) -> Result<Option<Vec<u8>>> {
        self.0
            .get(name)
            .map_or_else(|| storage.read(name), |it| Ok(Some(it.text.clone().into_bytes())))
    }

    pub fn list(&self, storage: &dyn Storage, folder: &str) -> Vec<String> {
        let mut names = storage.list(folder);
        names.extend(self.0.keys().filter(|name| name.starts_with(&format!("{folder}/"))).cloned());
        names.sort();
        names.dedup();
        names
    }

    pub fn retry(&mut self) {
        self.0.values_mut().filter(|it| it.failure.is_some()).for_each(|it| it.is_sent = false);
    }

    /// Each name and text that has to be written now.
    pub fn take_due(&mut self) -> Vec<(String, String)> {
        let due = self.0.iter_mut().filter_map(|(name, save)| {
            (!std::mem::replace(&mut save.is_sent, true)).then(|| (name.clone(), save.text.clone()))
        });
        due.collect()
    }

    pub fn hear(&mut self, name: &str, failure: Option<String>) {
        if let Some(save) = self.0.get_mut(name) {
            save.failure = failure;
        }
        self.0.retain(|own, save| own != name || !save.is_sent || save.failure.is_some());
    }

    pub fn troubles(&self) -> impl Iterator<Item = Message> {
        let failures = self
            .0
            .iter()
            .filter_map(|(name, save)| Some((name.as_str(), save.failure.as_deref()?)));
        failures.map(|(name, reason)| say!("not-saved", file = name, reason = reason))
    }
}
