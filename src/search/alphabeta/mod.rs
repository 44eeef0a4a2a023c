//! Alpha-beta: iterative deepening over a principal variation search.

mod history;
mod node;
mod selectivity;
mod table;
#[cfg(test)]
mod tests;

pub use history::History;
pub use table::TranspositionTable;

use self::node::Window;
use self::selectivity::Rank;
use self::table::{Bound, Entry};
use super::team::{Helper, Team, Worker};
use super::{Budget, Settings, Source, Variation};
use crate::eval::{Evaluator, MoveList, PatternEvaluator, Score};
use crate::game::{Bitboard, Board, Point};
use crate::tactics::{Answer, Pressure, Proof, Reach, Replies, Solver, SolverTable, Vcf};

/// Depth in fractions of a ply, so that a forced reply can cost less than a free move.
type Depth = i32;
const PLY: Depth = 8;
const MAX_ITERATIONS: u32 = 100;
/// The furthest a line goes from the root, which bounds the stack.
const MAX_HEIGHT: usize = 160;
/// Half the width of the first window round the previous iteration's score.
const ASPIRATION: i32 = 25;
/// No iteration starts past this share of the effort, as it would not get far.
const LAST_START: f32 = 0.65;
/// Iterations spent looking for a shorter win or a longer defence after the first proof.
const ITERATIONS_AFTER_PROOF: u32 = 2;
/// The solver's check of the best move gets one node for this many of the iteration.
const CHECK_DIVISOR: u64 = 8;

pub struct AlphaBeta<'a> {
    pub board: &'a mut Board,
    pub evaluator: &'a mut Evaluator,
    pub table: &'a TranspositionTable,
    /// The solver's memory, if it is to keep our proofs and check each iteration's best move.
    pub proofs: Option<&'a SolverTable>,
    pub history: &'a mut History,
    pub settings: &'a Settings,
    pub budget: &'a mut Budget,
    pub root_ply: usize,
}

/// The root's moves, best first, and the best one's score.
struct Root {
    moves: Vec<Point>,
    pressure: Pressure,
    score: Score,
}

impl AlphaBeta<'_> {
    /// Finds the best of `points`, which must not be empty. A proof of loss covers only those.
    ///
    /// Helpers search the same root, and all that they pass on is what they leave in the table.
    pub fn choose(
        &mut self,
        points: &Bitboard,
        workers: &mut [Worker],
        observe: &mut dyn FnMut(&Variation, &Budget),
    ) -> Variation {
        let Self { table, proofs, settings, root_ply, .. } = *self;
        let help = |Helper { worker, board, budget, .. }: &mut Helper<'_>| {
            let Worker { evaluator, history } = worker;
            AlphaBeta { board, evaluator, table, proofs, history, settings, budget, root_ply }
                .deepen(points, &mut |_, _| {});
        };
        Team::new(workers, self.board, self.budget).run(help, || self.deepen(points, observe))
    }

    fn deepen(
        &mut self,
        points: &Bitboard,
        observe: &mut dyn FnMut(&Variation, &Budget),
    ) -> Variation {
        let mut root = self.root(points);
        let (mut finished, mut since_proof, mut stretch) = (0, 0, 1.0_f32);
        let mut refuted = Bitboard::EMPTY;
        for iteration in 1..=self.budget.max_depth.clamp(1, MAX_ITERATIONS) {
            let (previous_move, previous_score) = (root.moves[0], root.score);
            let nodes_before = self.budget.nodes();
            self.search_with_aspiration(&mut root, iteration as Depth * PLY);
            let allowance = (self.budget.nodes() - nodes_before) / CHECK_DIVISOR;
            while !self.budget.is_spent()
                && !refuted.contains(root.moves[0])
                && self.is_refuted(root.moves[0], allowance)
            {
                refuted.insert(root.moves[0]);
                root.moves.rotate_left(1);
                self.search_with_aspiration(&mut root, iteration as Depth * PLY);
            }
            if self.budget.is_spent() {
                break;
            }
            finished = iteration;
            observe(&self.variation(&root, finished), self.budget);

            let is_troubled = root.moves[0] != previous_move || root.score < previous_score - 40;
            stretch = if is_troubled { 1.8 } else { (stretch * 0.8).max(0.8) };
            since_proof += u32::from(root.score.proof(self.board).is_some());
            let is_enough = match (self.settings.clock_by_position, self.budget.can_save_time()) {
                (true, true) => self.budget.progress(stretch) >= LAST_START,
                _ => self.budget.progress(1.0) >= 1.0,
            };
            if is_enough || since_proof > ITERATIONS_AFTER_PROOF {
                break;
            }
        }
        self.variation(&root, finished)
    }

    /// Has the solver look for a forced win against `point`, and tells the table if there is one.
    fn is_refuted(&mut self, point: Point, nodes: u64) -> bool {
        let Some(proofs) = self.proofs else { return false };
        self.board.make(point);
        let opponent = self.board.side();
        let answer = Solver::new(self.board, proofs, PatternEvaluator::default(), self.budget)
            .prove(opponent, Reach::Threats, nodes);
        if let Answer::Proved(proof) = answer {
            let (score, depth) = (Score::proved(proof, self.board), MAX_ITERATIONS as Depth * PLY);
            self.table
                .store(self.board.hash(), Entry { score, bound: Bound::Exact, depth, best: None });
        }
        self.board.unmake();
        matches!(answer, Answer::Proved(_))
    }

    /// Deepens until the position is proved or the budget is spent.
    pub fn prove(&mut self) -> Option<Proof> {
        let mut score = Score::DRAW;
        for iteration in 1..=MAX_ITERATIONS {
            let depth = iteration as Depth * PLY;
            let guess = Window { alpha: score - ASPIRATION, beta: score + ASPIRATION };
            score = self.search(guess, depth);
            if score <= guess.alpha || score >= guess.beta {
                score = self.search(Window::full(), depth);
            }
            if self.budget.is_spent() {
                return None;
            }
            if score.is_decisive() {
                break;
            }
        }
        score.proof(self.board)
    }

    fn root(&mut self, points: &Bitboard) -> Root {
        let mut rated = MoveList::default();
        self.evaluator.policy(self.board, points, &mut rated);
        let hint = self.table.get(self.board.hash()).and_then(|entry| entry.best);
        rated
            .sort_unstable_by_key(|&rated| std::cmp::Reverse((Some(rated.point()) == hint, rated)));
        Root {
            moves: rated.iter().map(|rated| rated.point()).collect(),
            pressure: Replies::complete(self.board).pressure,
            score: self.evaluator.value(self.board),
        }
    }

    fn search_with_aspiration(&mut self, root: &mut Root, depth: Depth) {
        let mut margin = ASPIRATION;
        let mut window = Window::full();
        if depth >= 4 * PLY && !root.score.is_decisive() {
            window = Window { alpha: root.score - margin, beta: root.score + margin };
        }
        loop {
            let score = self.search_root(root, window, depth);
            margin *= 3;
            let is_open = score.is_decisive() || margin > 2000;
            if self.budget.is_spent() {
                return;
            } else if score <= window.alpha {
                window.alpha = if is_open { -Score::INFINITE } else { score - margin };
            } else if score >= window.beta {
                window.beta = if is_open { Score::INFINITE } else { score + margin };
            } else {
                return;
            }
        }
    }

    /// Moves each new best move to the front at once, so that an unfinished pass still counts.
    fn search_root(&mut self, root: &mut Root, mut window: Window, depth: Depth) -> Score {
        let mut best = -Score::INFINITE;
        for index in 0..root.moves.len() {
            let rank = Rank { elders: index, gap: 0 };
            let score = self.search_move(root.moves[index], window, depth, root.pressure, rank);
            if self.budget.is_spent() {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                root.moves[..=index].rotate_right(1);
                // A loss is not proved until the pass is over.
                root.score = score.max(Score::likely_loss(self.board));
                window.alpha = score;
                if score >= window.beta {
                    return score;
                }
            }
        }
        if !self.budget.is_spent() && best == window.alpha && best > -Score::INFINITE {
            root.score = best;
        }
        best
    }

    fn variation(&mut self, root: &Root, depth: u32) -> Variation {
        let line = self.line_from(root.moves[0]);
        let variation = match root.score.proof(self.board) {
            Some(proof) => Variation::proved(line, proof),
            None => Variation::estimated(line, root.score.reward(), Source::AlphaBeta),
        };
        Variation { depth, ..variation }
    }

    /// Follows the table's best moves, and then any win by fours.
    fn line_from(&mut self, first: Point) -> Vec<Point> {
        let mut line = vec![first];
        self.board.make(first);
        loop {
            let mut vcf = Vcf::new(self.settings.vcf_nodes);
            if vcf.solve(self.board).is_some() {
                let made = line.len();
                line.extend(vcf.line());
                (0..made).for_each(|_| self.board.unmake());
                return line;
            }
            let replies = Replies::complete(self.board);
            let stored = self.table.get(self.board.hash()).and_then(|entry| entry.best);
            let forced = replies.points.first().filter(|_| replies.pressure == Pressure::Four);
            let Some(next) = stored.filter(|&best| replies.points.contains(best)).or(forced) else {
                line.iter().for_each(|_| self.board.unmake());
                return line;
            };
            line.push(next);
            self.board.make(next);
        }
    }
}
