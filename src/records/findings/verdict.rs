//! What a review has made of one move.

use serde::{Deserialize, Serialize};

use super::line::Line;
use crate::game::Color;

/// What a review has made of one move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Who made it. Both lines are as this side sees them.
    pub mover: Color,
    /// The move of the game, and the best play after it.
    pub played: Line,
    /// The best move, and the play after that.
    pub best: Line,
    /// Set if the move was bad.
    pub fault: Option<Fault>,
}

/// Why a move was bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fault {
    /// The opponent had a four, and it was not blocked.
    IgnoredFour,
    /// The move is proved to lose, and the position is proved neither way.
    Loses,
    /// A short win was there, and the move is no such win, though it may keep a longer one.
    WinPassedUp,
    /// A win was there, and the move loses, or the search sees no win after it.
    WinGone,
    /// The win rate falls.
    Falls,
    /// It falls far.
    FallsFar,
}

/// The kind of a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Mark {
    /// The move is worse than the best.
    Mistake,
    /// It is far worse, or loses.
    Blunder,
    /// A proved win was there.
    #[display("missed win")]
    MissedWin,
}

impl Fault {
    /// Its kind.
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

    /// How the game stands after the move, and any advice.
    pub fn words(&self) -> String {
        format!("{}. {}", self.played.standing(self.mover), self.advice()).trim_end().to_owned()
    }
}
