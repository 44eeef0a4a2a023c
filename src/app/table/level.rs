//! How strongly Mizi plays.

use std::str::FromStr;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::engine::Options;
use crate::engine::search::Limits;
use crate::game::Variant;

/// Each level searches three times as much as the one below. The lowest also overlook forced wins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[serde(try_from = "u8")]
pub struct Level(pub(super) u8);

impl Level {
    pub const TOP: Self = Self(10);

    /// The level's options, with the user's `KEY=VALUE` choices on top.
    pub(super) fn options(self, variant: Variant, chosen: &[String]) -> anyhow::Result<Options> {
        let mut options = Options::chosen(variant, &[])?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        options.set("seed", &now.subsec_nanos().to_string())?;
        if let Some(temperature) = ["9", "6", "3.5"].get(usize::from(self.0) - 1) {
            options.set("search", "mcts")?;
            options.set("vcf_nodes", "0")?;
            options.set("solver", "off")?;
            options.set("policy_temperature", temperature)?;
            options.set("root_noise", "1")?;
        }
        chosen.iter().try_for_each(|assignment| options.assign(assignment))?;
        Ok(options)
    }

    pub(super) fn limits(self) -> Limits {
        let nodes = (self != Self::TOP).then(|| 10 * 3_u64.pow(self.0.into()));
        Limits { nodes, ..Limits::default() }
    }
}

impl TryFrom<u8> for Level {
    type Error = &'static str;

    fn try_from(level: u8) -> Result<Self, Self::Error> {
        let is_valid = (1..=Self::TOP.0).contains(&level);
        is_valid.then_some(Self(level)).ok_or("a level is a number from 1 to 10")
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(0_u8).try_into()
    }
}
