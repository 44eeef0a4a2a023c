//! What a review has made of one move.

use serde::{Deserialize, Serialize};

use super::line::Line;
use crate::game::Color;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub mover: Color,
    /// The move of the game, and the best play after it.
    pub played: Line,
    pub best: Line,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// The opponent had a four, and it was not blocked.
    IgnoredFour,
    /// The move is proved to lose, and the position is proved neither way.
    Loses,
    /// A short win was there, and the move is no such win, though it may keep a longer one.
    WinPassedUp,
    /// A win was there, and the move loses, or the search sees no win after it.
    WinGone,
    Falls,
    FallsFar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Mark {
    Mistake,
    Blunder,
    #[display("missed win")]
    MissedWin,
}

impl Fault {
    pub fn mark(self) -> Mark {
        match self {
            Self::Falls => Mark::Mistake,
            Self::IgnoredFour | Self::Loses | Self::FallsFar => Mark::Blunder,
            Self::WinPassedUp | Self::WinGone => Mark::MissedWin,
        }
    }
}

impl Verdict {
    /// The mark, its reason and the better move, or nothing.
    pub fn advice(&self) -> String {
        let Some(fault) = self.fault else { return String::new() };
        let reason = match fault {
            Fault::IgnoredFour => "it ignores a four; ",
            Fault::Loses => "it loses by force; ",
            Fault::WinPassedUp => "it passes up a short win; ",
            Fault::WinGone => "the win is gone; ",
            Fault::Falls | Fault::FallsFar => "",
        };
        let (point, standing) = (self.best.point(), self.best.standing(self.mover));
        let better = if self.best.loses() { "blocks it" } else { "was better" };
        format!("{}: {reason}{point} {better} ({standing})", fault.mark())
    }

    pub fn words(&self) -> String {
        format!("{}. {}", self.played.standing(self.mover), self.advice()).trim_end().to_owned()
    }
}
