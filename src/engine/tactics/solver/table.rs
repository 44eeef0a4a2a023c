//! What the solver knows of a position, and where it keeps that.

use super::goal::Goal;
use crate::game::{Board, Color, Point};
use crate::sys::memory::HashTable;

/// Estimates of the work left: to prove the attacker's win, and to see the attack fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofNumbers {
    pub proof: u32,
    pub disproof: u32,
}

impl ProofNumbers {
    pub const MAX: u32 = (1 << 22) - 1;
    pub const UNLIMITED: Self = Self { proof: Self::MAX + 1, disproof: Self::MAX + 1 };

    pub fn capped(self) -> Self {
        Self { proof: self.proof.min(Self::MAX), disproof: self.disproof.min(Self::MAX) }
    }

    pub fn have_reached(self, limit: Self) -> bool {
        self.proof >= limit.proof || self.disproof >= limit.disproof
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Open(ProofNumbers),
    /// The attacker wins by the time that `end` stones are on the board. `best` is the winning
    /// move, or the longest defence.
    Won {
        end: u16,
        best: Option<Point>,
    },
    /// There is no win within the goal, among the moves that the solver tries. That proves nothing.
    Failed,
}

impl State {
    fn pack(self) -> u64 {
        match self {
            Self::Open(ProofNumbers { proof, disproof }) => {
                1 | u64::from(proof.min(ProofNumbers::MAX)) << 2
                    | u64::from(disproof.min(ProofNumbers::MAX)) << 24
            }
            Self::Won { end, best } => 2 | u64::from(end) << 2 | u64::from(Point::pack(best)) << 24,
            Self::Failed => 3,
        }
    }

    fn unpack(bits: u64) -> Self {
        let (low, high) = ((bits >> 2) as u32 & ProofNumbers::MAX, (bits >> 24) as u32);
        match bits & 3 {
            1 => Self::Open(ProofNumbers { proof: low, disproof: high }),
            2 => Self::Won { end: low as u16, best: Point::unpack(high as u16) },
            _ => Self::Failed,
        }
    }
}

/// A proof holds whatever was being looked for, so it is filed under the position and the
/// attacker alone. Anything less is filed under the goal too.
pub struct SolverTable(HashTable);

/// A proof outlasts this many doublings of other work, so that a win is not forgotten.
const PROOF_WORTH: u8 = 40;

impl SolverTable {
    pub fn new(bytes: usize) -> Self {
        Self(HashTable::new(bytes))
    }

    pub fn next_move(&self) {
        self.0.next_move();
    }

    /// The move by which the side to move is known to win.
    pub fn winning_move(&self, board: &Board) -> Option<Point> {
        self.win(board.hash(), board.side())?.1
    }

    /// Keeps a win for the side to move that another search has proved, unless one as quick is known.
    pub fn record_win(&self, board: &Board, point: Point, plies: u16) {
        let (attacker, end) = (board.side(), board.ply() as u16 + plies);
        if self.win(board.hash(), attacker).is_none_or(|(known, _)| end < known) {
            let won = State::Won { end, best: Some(point) };
            self.0.store(key(board.hash(), attacker, 0), won.pack(), PROOF_WORTH);
        }
    }

    pub(super) fn prefetch(&self, hash: u64, goal: Goal) {
        self.0.prefetch(key(hash, goal.attacker, goal.code()));
    }

    pub(super) fn win(&self, hash: u64, attacker: Color) -> Option<(u16, Option<Point>)> {
        match State::unpack(self.0.get(key(hash, attacker, 0))?) {
            State::Won { end, best } => Some((end, best)),
            _ => None,
        }
    }

    pub(super) fn get(&self, hash: u64, goal: Goal) -> Option<State> {
        match self.win(hash, goal.attacker) {
            Some((end, best)) if end <= goal.last_ply => Some(State::Won { end, best }),
            _ => self.0.get(key(hash, goal.attacker, goal.code())).map(State::unpack),
        }
    }

    pub(super) fn store(&self, hash: u64, goal: Goal, state: State, nodes: u64) {
        let worth = 2 * (nodes + 1).ilog2() as u8;
        let (code, bonus) =
            if matches!(state, State::Won { .. }) { (0, PROOF_WORTH) } else { (goal.code(), 0) };
        self.0.store(key(hash, goal.attacker, code), state.pack(), worth + bonus);
    }
}

/// The high bits choose the bucket. They are left alone for the commonest goals, so that one
/// cache line answers both look-ups.
fn key(hash: u64, attacker: Color, goal_code: u64) -> u64 {
    let deadline = goal_code >> 8;
    hash ^ (goal_code << 1 | attacker.index() as u64) ^ deadline.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
