//! How strongly Mizi plays.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::app::message::{Message, say};
use crate::engine::options::TOP_LEVEL;

/// A value of the engine's option `level`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(try_from = "u8")]
pub struct Level(pub(super) u8);

impl Level {
    pub const FIRST: Self = Self(1);
    pub const TOP: Self = Self(TOP_LEVEL);

    pub fn next(self) -> Option<Self> {
        (self.0 + 1).try_into().ok()
    }
}

impl TryFrom<u8> for Level {
    type Error = Message;

    fn try_from(level: u8) -> Result<Self, Message> {
        (1..=TOP_LEVEL).contains(&level).then_some(Self(level)).ok_or(say!("give-level"))
    }
}

impl FromStr for Level {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        text.parse().unwrap_or(0_u8).try_into()
    }
}
