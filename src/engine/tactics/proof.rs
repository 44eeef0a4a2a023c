//! Proved results.

/// A proved result for the side to move, with the most plies it can take. The last of those
/// plies is the five, or the foul that Black cannot avoid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase", tag = "result", content = "plies")
)]
#[derive(derive_more::Display)]
pub enum Proof {
    /// The side to move wins.
    #[display("win in {_0}")]
    Win(u16),
    /// The side to move loses.
    #[display("loss in {_0}")]
    Loss(u16),
}

impl Proof {
    /// The same result one ply earlier, for the other side.
    pub(crate) const fn before(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    /// The same result one ply later, unless the game is over by then.
    #[cfg(feature = "records")]
    pub(crate) fn after(self) -> Option<Self> {
        let plies = self.plies().checked_sub(1).filter(|&it| it > 0)?;
        Some(if self.is_win() { Self::Loss(plies) } else { Self::Win(plies) })
    }

    /// The most plies that it can take.
    pub const fn plies(self) -> u16 {
        let (Self::Win(plies) | Self::Loss(plies)) = self;
        plies
    }

    /// Whether the side to move is the winner.
    pub const fn is_win(self) -> bool {
        matches!(self, Self::Win(_))
    }
}
