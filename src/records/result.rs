//! Who won a game and how, and SGF's `RE` property, which says both.

use serde::{Deserialize, Serialize};

use crate::game::Color;

/// Who won a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    /// Black won.
    Black,
    /// White won.
    White,
    /// Nobody did.
    Draw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WonBy {
    /// On the board, or in a way that is not recorded.
    #[default]
    Play,
    Resignation,
    Time,
    /// By any other fault of the loser's, such as a crash or an illegal move.
    Forfeit,
}

impl From<Option<Color>> for GameResult {
    fn from(winner: Option<Color>) -> Self {
        match winner {
            Some(Color::Black) => Self::Black,
            Some(Color::White) => Self::White,
            None => Self::Draw,
        }
    }
}

impl GameResult {
    pub(crate) fn won_by(winner: Color) -> Self {
        Some(winner).into()
    }

    /// The result with the colours exchanged.
    pub(crate) fn swapped(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
            Self::Draw => Self::Draw,
        }
    }

    /// Reads `1-0`, `0-1` or `1/2-1/2`, where the first score is Black's.
    pub(super) fn from_score(text: &str) -> Option<Self> {
        match text {
            "1-0" | "1:0" => Some(Self::Black),
            "0-1" | "0:1" => Some(Self::White),
            "1/2-1/2" | "1/2" | "½-½" | "0.5-0.5" | "0.5:0.5" => Some(Self::Draw),
            _ => None,
        }
    }

    pub(super) fn from_sgf(value: &str) -> Option<(Self, WonBy)> {
        let value = value.to_uppercase();
        let (winner, how) = value.split_once('+').unwrap_or((&value, ""));
        let result = match winner.trim() {
            // The servers that RenLib reads write a draw so.
            _ if how.trim() == "DRAW" => Self::Draw,
            "B" | "BLACK" => Self::Black,
            "W" | "WHITE" => Self::White,
            "0" | "DRAW" | "JIGO" => Self::Draw,
            score => Self::from_score(score)?,
        };
        let how = match how.trim().chars().next() {
            Some('R') => WonBy::Resignation,
            Some('T') => WonBy::Time,
            Some('F') => WonBy::Forfeit,
            _ => WonBy::Play,
        };
        Some((result, how))
    }

    pub(super) fn to_sgf(self, how: WonBy) -> String {
        let how = match how {
            WonBy::Play => '1',
            WonBy::Resignation => 'R',
            WonBy::Time => 'T',
            WonBy::Forfeit => 'F',
        };
        match self {
            Self::Black => format!("B+{how}"),
            Self::White => format!("W+{how}"),
            Self::Draw => "0".to_owned(),
        }
    }
}
