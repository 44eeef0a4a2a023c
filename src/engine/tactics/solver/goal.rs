//! What the solver is asked to prove.

use crate::game::Color;

/// The kinds of move that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttackKind {
    Fours,
    /// Also threes, and any move that threatens a win by fours.
    Threats,
    /// Also this many quiet moves in any one line, each threatening a win by threats.
    Quiet(u8),
}

#[derive(Clone, Copy)]
pub struct Goal {
    pub attacker: Color,
    pub kind: AttackKind,
    /// The win has to be complete with at most this many stones on the board.
    pub last_ply: u16,
}

impl Goal {
    pub const NO_DEADLINE: u16 = 1000;

    pub fn after_quiet_move(self) -> Option<Self> {
        match self.kind {
            AttackKind::Fours | AttackKind::Threats | AttackKind::Quiet(0) => None,
            AttackKind::Quiet(1) => Some(Self { kind: AttackKind::Threats, ..self }),
            AttackKind::Quiet(moves) => Some(Self { kind: AttackKind::Quiet(moves - 1), ..self }),
        }
    }

    /// Never 0, and under 256 if there is no deadline.
    pub fn code(self) -> u64 {
        let kind = match self.kind {
            AttackKind::Fours => 1,
            AttackKind::Threats => 2,
            AttackKind::Quiet(moves) => 3 + u64::from(moves.min(100)),
        };
        u64::from(Self::NO_DEADLINE - self.last_ply) << 8 | kind
    }
}
