//! The threat solver: wins by fours (VCF), by threats (VCT), and by threats with quiet moves
//! among them. One side attacks throughout, and every legal defence is accounted for.

mod dfpn;
mod goal;
mod moves;
mod proof_replay;
mod table;
#[cfg(test)]
pub mod tests;

pub use goal::AttackKind;
pub use table::SolverTable;

use self::goal::Goal;
use self::table::{ProofNumbers, State};
use super::{Proof, Replies, Vcf, five_blocks};
use crate::game::{Bitboard, Board, Color, Point, Threat};

/// The budget of the quick search for fours that runs at each new node.
const VCF_NODES: u32 = 60;
const RECOVERY_NODES: u64 = 20_000;

/// Knows which moves look good. It affects how soon a proof is found, never whether it is true.
pub trait MoveOrder {
    fn rate(&mut self, board: &Board, points: &Bitboard, rated: impl FnMut(Point, i32));

    /// Whether the ratings are a learned policy's logits, which say more of a move than its threat.
    fn is_policy(&self) -> bool {
        false
    }

    /// A move that is believed to win, whatever it threatens.
    fn likely_win(&self, _board: &Board) -> Option<Point> {
        None
    }
}

/// Counts the solver's nodes, and can call it off.
pub trait Meter {
    fn spend(&mut self, nodes: u32);
    fn is_spent(&self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Proved(Proof),
    /// The solver has tried every attack of that kind. That proves nothing about the position.
    Exhausted,
    /// The budget ran out. Asking again goes on from where this stopped.
    Unfinished,
}

impl Answer {
    pub const fn proof(self) -> Option<Proof> {
        if let Self::Proved(proof) = self { Some(proof) } else { None }
    }
}

#[derive(Clone, Copy)]
struct Child {
    point: Point,
    state: State,
    /// Added to the proof number for as long as the move is open, so that an endless run of
    /// forcing moves that lead nowhere does not look like progress.
    pn_penalty: u32,
    rating: i32,
    is_four: bool,
    is_untried: bool,
}

pub struct Solver<'a, O, M> {
    board: &'a mut Board,
    table: &'a SolverTable,
    order: O,
    meter: &'a mut M,
    /// The children of every node on the current line, the deepest last.
    children: Vec<Child>,
    nodes: u64,
    node_limit: u64,
}

impl<'a, O: MoveOrder, M: Meter> Solver<'a, O, M> {
    pub fn new(board: &'a mut Board, table: &'a SolverTable, order: O, meter: &'a mut M) -> Self {
        Self { board, table, order, meter, children: Vec::new(), nodes: 0, node_limit: 0 }
    }

    /// Spends up to `nodes` on proving that `attacker` wins. The proof is for the side to move.
    pub fn prove(&mut self, attacker: Color, kind: AttackKind, nodes: u64) -> Answer {
        self.pursue(Goal { attacker, kind, last_ply: Goal::NO_DEADLINE }, nodes)
    }

    /// Spends up to `nodes` on quicker ways to the same result as `proof`.
    pub fn shorten(&mut self, mut proof: Proof, kind: AttackKind, nodes: u64) -> Proof {
        let attacker = if proof.is_win() { self.board.side() } else { !self.board.side() };
        let node_limit = self.nodes.saturating_add(nodes);
        while proof.plies() > 4 {
            let goal =
                Goal { attacker, kind, last_ply: self.board.ply() as u16 + proof.plies() - 1 };
            let Answer::Proved(quicker) = self.pursue(goal, node_limit.saturating_sub(self.nodes))
            else {
                break;
            };
            proof = quicker;
        }
        proof
    }

    /// The play of a win that has been proved, against the longest defence, up to the five or the
    /// foul. It is shorter only if part of the proof is forgotten and cannot be found again in time.
    pub fn line(&mut self, attacker: Color) -> Vec<Point> {
        let mut line = Vec::new();
        while let Some(point) = self.next_in_line(attacker) {
            let side = self.board.side();
            let is_last = self.board.threat(point, side) == Threat::Five
                || self.board.is_forbidden(point, side);
            line.push(point);
            self.board.make(point);
            if is_last {
                break;
            }
        }
        line.iter().for_each(|_| self.board.unmake());
        line
    }

    fn next_in_line(&mut self, attacker: Color) -> Option<Point> {
        let stored = self.table.win(self.board.hash(), attacker);
        if self.board.side() == attacker {
            let by_fours = self.win_by_fours(stored.map_or(Goal::NO_DEADLINE, |(end, _)| end));
            let known = by_fours.and_then(|(vcf, _)| vcf.line().next()).or_else(|| stored?.1);
            return known.or_else(|| self.recover_fours());
        }
        let legal = self.board.legal_moves();
        let threatens_five = self.board.counts(attacker).of(Threat::Five) > 0;
        let block = || {
            if threatens_five {
                five_blocks(self.board)
            } else {
                Replies::complete(self.board).points
            }
            .first()
        };
        let in_vain = || legal.iter().max_by_key(|&point| self.board.threat(point, attacker));
        let any = || block().or_else(in_vain).or(self.board.empty_points().first());
        stored
            .and_then(|(_, best)| best)
            .or_else(|| (threatens_five || stored.is_some()).then(any)?)
    }

    /// Only the first move of a quick win by fours is stored, and the quick search need not find
    /// the rest again from further along. The full one does.
    fn recover_fours(&mut self) -> Option<Point> {
        let node_limit = self.node_limit;
        self.prove(self.board.side(), AttackKind::Fours, RECOVERY_NODES);
        self.node_limit = node_limit;
        self.table.winning_move(self.board)
    }

    fn pursue(&mut self, goal: Goal, nodes: u64) -> Answer {
        self.node_limit = self.nodes.saturating_add(nodes);
        self.spend(1);
        match self.search(goal, ProofNumbers::UNLIMITED) {
            State::Won { end, .. } => {
                let plies = end - self.board.ply() as u16;
                Answer::Proved(if self.board.side() == goal.attacker {
                    Proof::Win(plies)
                } else {
                    Proof::Loss(plies)
                })
            }
            State::Failed => Answer::Exhausted,
            State::Open(_) => Answer::Unfinished,
        }
    }

    /// A quick win by fours for the side to move, and the ply at which it ends, if that is in time.
    fn win_by_fours(&mut self, last_ply: u16) -> Option<(Vcf, u16)> {
        let mut vcf = Vcf::new(VCF_NODES);
        let plies = vcf.solve(self.board);
        self.spend(vcf.nodes);
        let end = self.board.ply() as u16 + plies?;
        (end <= last_ply).then_some((vcf, end))
    }

    fn after<T>(&mut self, point: Point, search: impl FnOnce(&mut Self) -> T) -> T {
        self.spend(1);
        self.board.make(point);
        let result = search(self);
        self.board.unmake();
        result
    }

    fn spend(&mut self, nodes: u32) {
        self.nodes += u64::from(nodes);
        self.meter.spend(nodes);
    }

    fn is_spent(&self) -> bool {
        self.nodes >= self.node_limit || self.meter.is_spent()
    }
}
