//! A finished game of an event, as it is stored.

use serde::{Deserialize, Serialize};

use crate::game::{Point, Size, Symmetry};
use crate::records::decisions::Decision;
use crate::records::{GameInfo, GameResult, MainLine, Terms, WonBy};
use crate::sys::files::checksum;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayedGame {
    pub version: u32,
    pub number: usize,
    /// The engines, by index in the event: Black, then White.
    pub seats: [usize; 2],
    /// What each said to `ABOUT`, if anything.
    pub about: [String; 2],
    #[serde(default)]
    pub conduct: [Conduct; 2],
    /// How many of the moves were given.
    pub opening: usize,
    pub moves: Vec<Move>,
    /// The opening's swaps, declarations and offers. Version 2 lacks them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
    pub result: GameResult,
    pub ending: Ending,
    /// The ending in words.
    pub reason: String,
    /// After a forfeit, the end of the exchange with the loser: `>` to it, `<` from it, `!` its stderr.
    pub last_lines: Vec<String>,
    /// The day on which it ended, in UTC. Version 2 lacks it.
    #[serde(default)]
    pub date: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub at: Point,
    pub ms: u64,
    /// The brain's last `MESSAGE` before the move.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// The mover's, if its messages gave an evaluation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub win_rate: Option<f32>,
}

/// How a brain kept to its terms in one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conduct {
    /// The most that it was seen to use, in bytes.
    pub memory: u64,
    /// Its moves that came after a limit, but within the tolerance.
    pub overruns: u32,
    /// What it said against any of its options.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub complaints: Vec<String>,
}

impl Move {
    pub fn given(at: Point) -> Self {
        Self { at, ms: 0, message: String::new(), win_rate: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Ending {
    Five,
    /// Black played a forbidden point. That is a way to lose at renju, not a forfeit.
    Foul,
    Draw,
    /// The solver proved the result.
    Adjudicated,
    Time,
    Crash,
    Flood,
    Illegal,
    Memory,
    /// The brain answered `START` with an error, or does not know Swap2.
    Refused,
    /// The brain answered a request for a move with `ERROR`.
    Error,
}

impl Ending {
    pub fn forfeit(self) -> Option<WonBy> {
        match self {
            Self::Five | Self::Foul | Self::Draw | Self::Adjudicated => None,
            Self::Time => Some(WonBy::Time),
            _ => Some(WonBy::Forfeit),
        }
    }
}

impl PlayedGame {
    pub const VERSION: u32 = 3;

    /// Black's, then White's.
    pub fn half_points(&self) -> [usize; 2] {
        match self.result {
            GameResult::Black => [2, 0],
            GameResult::Draw => [1, 1],
            GameResult::White => [0, 2],
        }
    }

    /// What it shares with any game in which the same engines made the same moves, or their mirror
    /// images. A crash or a late move is an event of its own, so such a game repeats none.
    pub fn repeat_key(&self, size: Size) -> Option<u64> {
        let is_on_board = self.moves.iter().all(|played| size.contains(played.at));
        let key = |symmetry: Symmetry| {
            let points = self.moves.iter().map(|played| symmetry.apply(played.at, size).index());
            let words = self.seats.into_iter().chain(points).flat_map(usize::to_le_bytes);
            checksum(&words.collect::<Vec<_>>())
        };
        let is_by_moves = self.ending.forfeit().is_none() || self.ending == Ending::Illegal;
        (is_by_moves && is_on_board).then(|| Symmetry::all(size).map(key).min())?
    }

    pub fn main_line(&self, terms: Terms, names: [String; 2]) -> MainLine {
        let info = GameInfo {
            names,
            result: Some(self.result),
            won_by: self.ending.forfeit().unwrap_or_default(),
            comment: self.reason.clone(),
            date: self.date.clone(),
            ..GameInfo::default()
        };
        let mut line = MainLine {
            terms,
            info,
            opening: self.opening,
            decisions: self.decisions.clone(),
            ..MainLine::default()
        };
        self.moves.iter().for_each(|played| line.push(Some(played.at), played.ms));
        line
    }
}
