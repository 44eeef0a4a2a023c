//! Alpha-beta: iterative deepening over a principal variation search.

mod node;
mod selectivity;
#[cfg(test)]
mod tests;
mod window;

use self::selectivity::Rank;
use self::window::Window;
use super::context::{SearchContext, Worker};
use super::depth::{Depth, PLY};
use super::threads::SearchThreads;
use super::transposition::{Bound, Entry};
use super::{Budget, Settings, Source, Variation};
use crate::engine::eval::{MoveList, Score};
use crate::engine::tactics::{AttackKind, Pressure, Proof, Replies, Vcf};
use crate::game::{Bitboard, Point};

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
    ctx: SearchContext<'a>,
    root_ply: usize,
}

/// The root's moves, best first, and the best one's score.
struct RootMoves {
    moves: Vec<Point>,
    pressure: Pressure,
    score: Score,
}

impl<'a> AlphaBeta<'a> {
    /// Its root is the position on the context's board.
    pub fn new(ctx: SearchContext<'a>) -> Self {
        Self { root_ply: ctx.board.ply(), ctx }
    }

    fn settings(&self) -> &'a Settings {
        self.ctx.shared.settings
    }

    /// Finds the best of `points`, which must not be empty. A proof of loss covers only those.
    ///
    /// Helpers search the same root, and all that they pass on is what they leave in the table.
    pub fn choose(
        &mut self,
        points: &Bitboard,
        workers: &mut [Worker],
        observe: &mut dyn FnMut(&Variation, &Budget),
    ) -> Variation {
        let help =
            |ctx: SearchContext<'_>, _| _ = AlphaBeta::new(ctx).deepen(points, &mut |_, _| {});
        SearchThreads::new(workers, &self.ctx).run(help, || self.deepen(points, observe))
    }

    fn deepen(
        &mut self,
        points: &Bitboard,
        observe: &mut dyn FnMut(&Variation, &Budget),
    ) -> Variation {
        let mut root = self.root(points);
        let (mut finished, mut since_proof, mut stretch) = (0, 0, 1.0_f32);
        let mut refuted = Bitboard::EMPTY;
        for iteration in 1..=self.ctx.budget.max_depth.clamp(1, MAX_ITERATIONS) {
            let (previous_move, previous_score) = (root.moves[0], root.score);
            let nodes_before = self.ctx.budget.nodes();
            self.search_with_aspiration(&mut root, iteration as Depth * PLY);
            let allowance = (self.ctx.budget.nodes() - nodes_before) / CHECK_DIVISOR;
            while !self.ctx.budget.is_spent()
                && !refuted.contains(root.moves[0])
                && self.is_refuted(root.moves[0], allowance)
            {
                refuted.insert(root.moves[0]);
                root.moves.rotate_left(1);
                self.search_with_aspiration(&mut root, iteration as Depth * PLY);
            }
            if self.ctx.budget.is_spent() {
                break;
            }
            finished = iteration;
            observe(&self.variation(&root, finished), self.ctx.budget);

            let is_troubled = root.moves[0] != previous_move || root.score < previous_score - 40;
            stretch = if is_troubled { 1.8 } else { (stretch * 0.8).max(0.8) };
            since_proof += u32::from(root.score.proof(self.ctx.board).is_some());
            let is_enough =
                match (self.settings().clock_by_position, self.ctx.budget.can_save_time()) {
                    (true, true) => self.ctx.budget.progress(stretch) >= LAST_START,
                    _ => self.ctx.budget.progress(1.0) >= 1.0,
                };
            if is_enough || since_proof > ITERATIONS_AFTER_PROOF {
                break;
            }
        }
        self.variation(&root, finished)
    }

    /// Has the solver look for a forced win against `point`, and tells the table if there is one.
    fn is_refuted(&mut self, point: Point, nodes: u64) -> bool {
        self.ctx.board.make(point);
        let opponent = self.ctx.board.side();
        let solver = self.ctx.solver();
        let proof =
            solver.and_then(|mut it| it.prove(opponent, AttackKind::Threats, nodes).proof());
        if let Some(proof) = proof {
            let (score, depth) =
                (Score::proved(proof, self.ctx.board), MAX_ITERATIONS as Depth * PLY);
            self.ctx.shared.table.store(
                self.ctx.board.hash(),
                Entry { score, bound: Bound::Exact, depth, best: None },
            );
        }
        self.ctx.board.unmake();
        proof.is_some()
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
            if self.ctx.budget.is_spent() {
                return None;
            }
            if score.is_decisive() {
                break;
            }
        }
        score.proof(self.ctx.board)
    }

    fn root(&mut self, points: &Bitboard) -> RootMoves {
        let mut rated = MoveList::default();
        self.ctx.evaluator.policy(self.ctx.board, points, &mut rated);
        let hint = self.ctx.shared.table.get(self.ctx.board.hash()).and_then(|entry| entry.best);
        rated
            .sort_unstable_by_key(|&rated| std::cmp::Reverse((Some(rated.point()) == hint, rated)));
        RootMoves {
            moves: rated.iter().map(|rated| rated.point()).collect(),
            pressure: Replies::complete(self.ctx.board).pressure,
            score: self.ctx.evaluator.value(self.ctx.board),
        }
    }

    fn search_with_aspiration(&mut self, root: &mut RootMoves, depth: Depth) {
        let mut margin = ASPIRATION;
        let mut window = Window::full();
        if depth >= 4 * PLY && !root.score.is_decisive() {
            window = Window { alpha: root.score - margin, beta: root.score + margin };
        }
        loop {
            let score = self.search_root(root, window, depth);
            margin *= 3;
            let is_open = score.is_decisive() || margin > 2000;
            if self.ctx.budget.is_spent() {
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
    fn search_root(&mut self, root: &mut RootMoves, mut window: Window, depth: Depth) -> Score {
        let mut best = -Score::INFINITE;
        for index in 0..root.moves.len() {
            let rank = Rank { move_index: index, gap: 0 };
            let score = self.search_move(root.moves[index], window, depth, root.pressure, rank);
            if self.ctx.budget.is_spent() {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                root.moves[..=index].rotate_right(1);
                // A loss is not proved until the pass is over.
                root.score = score.max(Score::likely_loss(self.ctx.board));
                window.alpha = score;
                if score >= window.beta {
                    return score;
                }
            }
        }
        if !self.ctx.budget.is_spent() && best == window.alpha && best > -Score::INFINITE {
            root.score = best;
        }
        best
    }

    fn variation(&mut self, root: &RootMoves, depth: u32) -> Variation {
        let line = self.line_from(root.moves[0]);
        let variation = match root.score.proof(self.ctx.board) {
            Some(proof) => Variation::proved(line, proof),
            None => Variation::estimated(line, root.score.reward(), Source::AlphaBeta),
        };
        Variation { depth, ..variation }
    }

    /// Follows the table's best moves, and then any win by fours.
    fn line_from(&mut self, first: Point) -> Vec<Point> {
        let mut line = vec![first];
        self.ctx.board.make(first);
        loop {
            let mut vcf = Vcf::new(self.settings().vcf_nodes);
            if vcf.solve(self.ctx.board).is_some() {
                let made = line.len();
                line.extend(vcf.line());
                (0..made).for_each(|_| self.ctx.board.unmake());
                return line;
            }
            let replies = Replies::complete(self.ctx.board);
            let stored =
                self.ctx.shared.table.get(self.ctx.board.hash()).and_then(|entry| entry.best);
            let forced = replies.points.first().filter(|_| replies.pressure == Pressure::Four);
            let Some(next) = stored.filter(|&best| replies.points.contains(best)).or(forced) else {
                line.iter().for_each(|_| self.ctx.board.unmake());
                return line;
            };
            line.push(next);
            self.ctx.board.make(next);
        }
    }
}
