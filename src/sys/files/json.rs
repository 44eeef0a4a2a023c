//! Our own JSON files, each of which carries its format's version.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

use super::read_text;

pub fn read_versioned<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T> {
    parse_versioned(&read_text(path)?, newest)
        .with_context(|| format!("cannot read {}", path.display()))
}

pub fn parse_versioned<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T> {
    let value: serde_json::Value = serde_json::from_str(text)?;
    let version = value["version"].as_u64().context("there is no version")?;
    ensure!(version <= newest.into(), "version {version} needs a newer Mizi");
    Ok(serde_json::from_value(value)?)
}
