//! What a job began with, and how a rerun is held to that.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::files::excerpt;

const NOT_SET: &str = "not set";

/// What a recipe lacks was not recorded, and is taken from the rerun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, String>,
    /// The engine's options that the user chose.
    pub options: Option<BTreeMap<String, String>>,
    /// Checksums, by what they are of.
    #[serde(default)]
    pub inputs: BTreeMap<String, String>,
}

impl Recipe {
    /// The options, each as `KEY=VALUE`.
    pub fn assignments(&self) -> Vec<String> {
        self.options.iter().flatten().map(|(key, value)| format!("{key}={value}")).collect()
    }
}

/// Settles a job's settings one by one. What the user does not name stays as it began, even if its
/// default has changed, and what they do name has to agree. A new job has an empty recipe.
#[derive(Default)]
pub struct Rerun {
    pub recipe: Recipe,
    differences: Vec<String>,
    /// What the user should hear of, though the job goes on.
    pub notes: Vec<String>,
}

impl Rerun {
    pub fn of(recipe: Recipe) -> Self {
        Self { recipe, ..Self::default() }
    }

    pub fn setting<T: Clone + Display + FromStr>(
        &mut self,
        name: &str,
        given: Option<T>,
        default: T,
    ) -> T {
        self.settle(name, given, Some(default.clone())).unwrap_or(default)
    }

    pub fn optional<T: Display + FromStr>(&mut self, name: &str, given: Option<T>) -> Option<T> {
        self.settle(name, given, None)
    }

    pub fn settle<T: Display + FromStr>(
        &mut self,
        name: &str,
        given: Option<T>,
        default: Option<T>,
    ) -> Option<T> {
        let text = |value: &Option<T>| value.as_ref().map_or(NOT_SET.to_owned(), T::to_string);
        let held = self.recipe.settings.remove(name);
        let kept = held.as_ref().filter(|&held| given.is_none() && *held != text(&default));
        self.notes.extend(kept.map(|held| format!("{name} stays {held}")));
        let value = given.or_else(|| held.as_ref().map_or(default, |held| held.parse().ok()));
        held.into_iter().for_each(|held| self.same(name, held, Some(text(&value))));
        self.recipe.settings.insert(name.to_owned(), text(&value));
        value
    }

    /// For a setting that the job's file has a field of its own for.
    pub fn same<T: Display + PartialEq>(&mut self, name: &str, held: T, given: Option<T>) {
        let differing = given.filter(|given| *given != held);
        self.differences.extend(differing.map(|given| format!("{name} was {held}, now {given}")));
    }

    pub fn input(&mut self, name: &str, checksum: impl Display) {
        let held = self.recipe.inputs.insert(name.to_owned(), checksum.to_string());
        held.into_iter().for_each(|held| self.same(name, held, Some(checksum.to_string())));
    }

    /// For a part of Mizi itself, which an upgrade may change without stopping the job.
    pub fn built_in(&mut self, name: &str, checksum: impl Display) {
        let held = self.recipe.inputs.insert(name.to_owned(), checksum.to_string());
        let has_changed = held.is_some_and(|held| held != checksum.to_string());
        self.notes.extend(has_changed.then(|| format!("{name} has changed since it began")));
    }

    /// `may_change` knows the options that leave the results comparable.
    pub fn options(&mut self, given: BTreeMap<String, String>, may_change: impl Fn(&str) -> bool) {
        let mut held = self.recipe.options.take().unwrap_or_else(|| given.clone());
        let kept = held.iter().filter(|(key, _)| !given.contains_key(*key));
        self.notes.extend(kept.map(|(key, value)| format!("option {key} stays {value}")));
        for (key, value) in given {
            let before = held.insert(key.clone(), value.clone()).unwrap_or(NOT_SET.to_owned());
            let is_held = !may_change(&key) && !before.eq_ignore_ascii_case(&value);
            self.same(&format!("option {key}"), before, is_held.then_some(value));
        }
        self.recipe.options = Some(held);
    }

    /// For settings that are stored as one structure, of which `name` is the whole.
    pub fn compare(&mut self, name: &str, old: impl Serialize, new: impl Serialize) {
        match (json!(old), json!(new)) {
            (old, new) if old == new => {}
            (Value::Object(old), Value::Object(new)) => {
                for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                    let name = format!("{name} {}", excerpt(key));
                    self.compare(name.trim_start(), old.get(key), new.get(key));
                }
            }
            (Value::Array(old), Value::Array(new)) if old.len() != new.len() => {
                let (old, new) = (old.len(), new.len());
                self.differences.push(format!("there were {old} {name}, now {new}"));
            }
            (Value::Array(old), Value::Array(new)) => {
                // The first few items that differ make the point.
                let differing = (1..).zip(old.iter().zip(&new)).filter(|(_, (a, b))| a != b);
                for (number, (old, new)) in differing.take(3) {
                    self.compare(&format!("{} {number}", name.trim_end_matches('s')), old, new);
                }
            }
            (old, new) => {
                let [old, new] = [old, new]
                    .map(|it| if it.is_null() { NOT_SET.to_owned() } else { it.to_string() });
                self.same(name, old, Some(new));
            }
        }
    }

    /// Names all that differs. `otherwise` completes "Restore them, ...".
    pub fn check(&self, otherwise: &str) -> Result<()> {
        let list = self.differences.join("\n  ");
        let advice = format!("Restore them, {otherwise}.");
        ensure!(list.is_empty(), "it began with other settings:\n  {list}\n  {advice}");
        Ok(())
    }
}
