//! Victory by continuous fours: the quick search that runs at every leaf.

use smallvec::SmallVec;

use super::{Verdict, five_blocks, verdict};
use crate::game::{Bitboard, Board, Point, Threat};

/// One search for a win by fours alone.
///
/// It follows only fours that build something new, each in line with the one before. That
/// misses a few wins, but never searches the permutations of unrelated fours.
pub struct Vcf {
    budget: u32,
    /// Moves made so far.
    pub nodes: u32,
    /// The winning line, last move first.
    line: SmallVec<[Point; 64]>,
}

impl Vcf {
    pub fn new(budget: u32) -> Self {
        Self { budget, nodes: 0, line: SmallVec::new() }
    }

    /// The plies in which the side to move wins, if a win is found within the budget.
    #[inline]
    pub fn solve(&mut self, board: &mut Board) -> Option<u16> {
        self.attack(board, None)
    }

    /// The start of the win that [`Vcf::solve`] found, up to its unstoppable four.
    pub fn line(&self) -> impl Iterator<Item = Point> {
        self.line.iter().rev().copied()
    }

    fn attack(&mut self, board: &mut Board, previous: Option<Point>) -> Option<u16> {
        let (us, them) = (board.side(), !board.side());
        if !board.counts(us).any_from(Threat::Four) {
            return None;
        }
        if let Some(Verdict::Win(point, plies)) = verdict(board) {
            self.line.clear();
            self.line.push(point);
            return Some(plies);
        }
        if board.counts(them).of(Threat::Five) > 0 {
            let blocking_fours = five_blocks(board) & board.threat_points(us, Threat::Four);
            return self.try_fours(board, &blocking_fours, |_| true);
        }

        // Against a side with forbidden points, even a bare four can win.
        let traps = board.rule().has_fouls(them) && board.counts(them).any_from(Threat::Foul);
        let least = if traps { Threat::Four } else { Threat::FourOpenTwo };
        if !board.counts(us).any_from(least) {
            return None;
        }
        let mut tried = Bitboard::EMPTY;
        if board.counts(us).of(Threat::FourThree) > 0 {
            tried = board.threat_points(us, Threat::FourThree);
            if let Some(plies) = self.try_fours(board, &tried, |_| true) {
                return Some(plies);
            }
        }
        let fours = board.threat_points(us, least) - tried;
        self.try_fours(board, &fours, |four| previous.is_none_or(|p| p.shares_five_with(four)))
    }

    fn try_fours(
        &mut self,
        board: &mut Board,
        fours: &Bitboard,
        is_relevant: impl Fn(Point) -> bool,
    ) -> Option<u16> {
        for four in fours.iter().filter(|&four| is_relevant(four)) {
            if self.nodes >= self.budget {
                return None;
            }
            if board.is_forbidden(four, board.side()) {
                continue;
            }
            self.nodes += 1;
            board.make(four);
            let result = self.defend(board, four);
            board.unmake();
            if let Some(plies) = result {
                self.line.push(four);
                return Some(plies + 1);
            }
        }
        None
    }

    /// The plies in which the side to move loses, whichever way it blocks `four`.
    fn defend(&mut self, board: &mut Board, four: Point) -> Option<u16> {
        self.line.clear();
        let mut longest = 2;
        for block in five_blocks(board).iter() {
            self.nodes += 1;
            board.make(block);
            let result = self.attack(board, Some(four));
            board.unmake();
            longest = longest.max(result? + 1);
            self.line.push(block);
        }
        Some(longest)
    }
}
