//! What an analyst asks for, and why it may be refused.

use crate::game::{IllegalMove, Outcome, Point};

/// There is no move to find, because the game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game is over. {0}")]
pub struct GameOver(pub Outcome);

/// The terms of an analysis or a proof. The default asks for one line, with no restriction.
///
/// ```
/// let query = mizi::Query::default().lines(5).exclude(mizi::parse_moves("h8 i9")?);
/// # Ok::<(), mizi::NotationError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Query {
    /// Besides the best.
    pub(super) more_lines: usize,
    pub(super) excluded: Vec<Point>,
    pub(super) only: Option<Vec<Point>>,
    pub(super) is_by_fours: bool,
    pub(super) is_shortest: bool,
    pub(super) defences: Vec<Point>,
}

impl Query {
    /// Analyse this many moves, or as many as there are.
    pub fn lines(self, lines: usize) -> Self {
        Self { more_lines: lines.saturating_sub(1), ..self }
    }

    /// The side to move may not start with any of `points`, or with a mirror image of one that
    /// the position's symmetry makes the same move.
    pub fn exclude(mut self, points: impl IntoIterator<Item = Point>) -> Self {
        self.excluded.extend(points);
        self
    }

    /// The side to move has to start with one of `points`.
    pub fn only(self, points: impl IntoIterator<Item = Point>) -> Self {
        Self { only: Some(points.into_iter().collect()), ..self }
    }

    /// Prove only wins in which every move is a four.
    pub fn by_fours(self) -> Self {
        Self { is_by_fours: true, ..self }
    }

    /// Go on after a proof, until the limits end or the solver finds none that is shorter.
    pub fn shortest(self) -> Self {
        Self { is_shortest: true, ..self }
    }

    /// Show a proof's answers to `defences`, which the losing side plays one after another.
    pub fn against(self, defences: impl IntoIterator<Item = Point>) -> Self {
        Self { defences: defences.into_iter().collect(), ..self }
    }
}

/// Why a [`Query`] has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// The game has ended.
    #[error(transparent)]
    GameOver(#[from] GameOver),
    /// The query leaves no move to choose.
    #[error("every move is excluded")]
    NoMove,
    /// A defence cannot be played where it comes.
    #[error("the defence {0}")]
    Defence(#[from] IllegalMove),
}

/// How many stones `Engine::balance` places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Balance {
    /// A move for the side to move.
    #[cfg_attr(feature = "cli", value(alias = "1"))]
    One,
    /// That, and the opponent's reply.
    #[cfg_attr(feature = "cli", value(alias = "2"))]
    Two,
}

impl Balance {
    pub(crate) fn stones(self) -> usize {
        self as usize + 1
    }
}
