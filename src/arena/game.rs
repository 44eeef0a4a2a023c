//! A finished game, as it is stored.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Event;
use crate::files::as_text;
use crate::game::Point;
use crate::records::{GameInfo, GameResult, MainLine, WonBy};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayedGame {
    pub version: u32,
    pub number: usize,
    /// The engines, by index in the event: Black, then White.
    pub seats: [usize; 2],
    /// What each said to `ABOUT`, if anything.
    pub about: [String; 2],
    /// How many of the moves were given.
    pub opening: usize,
    pub moves: Vec<Move>,
    pub result: GameResult,
    pub ending: Ending,
    /// The ending in words.
    pub reason: String,
    /// After a forfeit, the end of the exchange with the loser: `>` to it, `<` from it, `!` its stderr.
    pub last_lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    #[serde(with = "as_text")]
    pub at: Point,
    pub ms: u64,
    /// The brain's last `MESSAGE` before the move.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Five,
    /// Black played a forbidden point. That is a way to lose at renju, not a forfeit.
    Foul,
    Draw,
    Time,
    Crash,
    Flood,
    Illegal,
    Memory,
    /// The brain answered `START` with an error, or does not know Swap2.
    Refused,
}

impl Ending {
    pub fn forfeit(self) -> Option<WonBy> {
        match self {
            Self::Five | Self::Foul | Self::Draw => None,
            Self::Time => Some(WonBy::Time),
            _ => Some(WonBy::Forfeit),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl PlayedGame {
    pub fn main_line(&self, event: &Event) -> MainLine {
        let info = GameInfo {
            names: self.seats.map(|engine| event.engines[engine].name.clone()),
            result: Some(self.result),
            won_by: self.ending.forfeit().unwrap_or_default(),
            comment: self.reason.clone(),
            ..GameInfo::default()
        };
        let variant = Some(event.rule.with_swap2(event.swap2));
        let mut line = MainLine { size: event.size, variant, info, ..MainLine::default() };
        self.moves.iter().for_each(|played| line.push(Some(played.at), played.ms));
        line
    }
}
