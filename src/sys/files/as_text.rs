//! Reads a value from its text form, as people write that in a file.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// What people write for a text value: `size = 15` and `pruning = false` need no quotes.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected text, a number, true or false")]
pub enum Scalar {
    Text(String),
    Integer(i64),
    Real(f64),
    Switch(bool),
}

impl Scalar {
    pub fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Integer(number) => number.to_string(),
            Self::Real(number) => number.to_string(),
            Self::Switch(on) => u8::from(on).to_string(),
        }
    }
}

pub fn deserialize<'de, T, D>(deserializer: D) -> Result<T, D::Error>
where
    T: FromStr<Err: Display>,
    D: Deserializer<'de>,
{
    Scalar::deserialize(deserializer)?.into_text().parse().map_err(D::Error::custom)
}
