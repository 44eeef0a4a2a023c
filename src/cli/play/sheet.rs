//! The score sheet: all of a game that has to outlive a crash.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::arena::as_text;
use crate::cli::position::Side;
use crate::files::{read_versioned, write_atomically};
use crate::game::{Position, Size, Variant, format_moves, parse_moves};

const VERSION: u32 = 1;

pub struct Sheet {
    pub variant: Variant,
    pub position: Position,
    pub person: Side,
    /// What Mizi has left, if it plays on a clock.
    pub clock: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    #[serde(with = "as_text")]
    rule: Variant,
    #[serde(with = "as_text")]
    size: Size,
    color: Side,
    clock_ms: Option<u64>,
    moves: String,
}

impl Sheet {
    pub fn new(variant: Variant, size: Size, person: Side, clock: Option<Duration>) -> Self {
        Self { variant, position: Position::new(variant.rule, size), person, clock }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let Saved { rule, size, color, clock_ms, moves, .. } = read_versioned(path, VERSION)?;
        let replay = || -> Result<Position> {
            Ok(Position::from_moves(rule.rule, size, &parse_moves(&moves)?)?)
        };
        let position = replay().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self {
            variant: rule,
            position,
            person: color,
            clock: clock_ms.map(Duration::from_millis),
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let saved = Saved {
            version: VERSION,
            rule: self.variant,
            size: self.position.size(),
            color: self.person,
            clock_ms: self.clock.map(|left| left.as_millis().try_into().unwrap_or(u64::MAX)),
            moves: format_moves(self.position.moves(), " "),
        };
        write_atomically(path, serde_json::to_string_pretty(&saved)? + "\n")
    }
}
