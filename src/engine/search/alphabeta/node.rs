//! Principal variation search below the root.

use smallvec::SmallVec;

use super::selectivity::Rank;
use super::window::Window;
use super::{AlphaBeta, MAX_HEIGHT, selectivity};
use crate::engine::eval::{MoveList, Score};
use crate::engine::search::depth::{Depth, PLY};
use crate::engine::search::transposition::{Bound, Entry};
use crate::engine::tactics::{Pressure, Proof, Replies, Vcf, Verdict, verdict};
use crate::game::{Point, Threat};

impl AlphaBeta<'_> {
    /// The score of the side to move, fail-soft. It means nothing once the budget is spent.
    pub(super) fn search(&mut self, window: Window, mut depth: Depth) -> Score {
        match verdict(self.ctx.board) {
            Some(Verdict::Win(_, plies)) => {
                return Score::proved(Proof::Win(plies), self.ctx.board);
            }
            Some(Verdict::Draw) => return Score::DRAW,
            None => {}
        }
        let them = self.ctx.board.counts(!self.ctx.board.side());
        let (must_block, is_calm) = (them.of(Threat::Five) > 0, !them.any_from(Threat::OpenFour));
        if (depth <= 0 && !must_block) || self.ctx.board.ply() >= self.root_ply + MAX_HEIGHT {
            return self.leaf(window.beta);
        }
        let quickest_win = Score::proved(Proof::Win(2), self.ctx.board);
        if quickest_win <= window.alpha {
            return quickest_win;
        }

        let entry = self.ctx.shared.table.get(self.ctx.board.hash());
        if let Some(score) = entry.and_then(|entry| self.stored_score(entry, window, depth)) {
            return score;
        }
        let hint = entry.and_then(|entry| entry.best);
        if self.settings().pruning && !must_block {
            if window.is_null()
                && !window.beta.is_decisive()
                && let Some(score) = self.prune(window, depth, is_calm)
            {
                return score;
            }
            // Internal iterative reduction: a node with no table move is unlikely to matter.
            if hint.is_none() && depth >= 4 * PLY {
                depth -= PLY;
            }
        }
        if entry.is_none()
            && !must_block
            && self.settings().pruning
            && let Some(win) = self.win_by_fours()
        {
            return win;
        }
        self.search_moves(window, depth, hint)
    }

    /// The score at the horizon: a win by fours, or else the estimate.
    pub(super) fn leaf(&mut self, beta: Score) -> Score {
        let estimate = self.ctx.evaluator.value(self.ctx.board);
        if estimate >= beta { estimate } else { self.win_by_fours().unwrap_or(estimate) }
    }

    fn win_by_fours(&mut self) -> Option<Score> {
        let mut vcf = Vcf::new(self.settings().vcf_nodes);
        let plies = vcf.solve(self.ctx.board);
        self.ctx.budget.spend(vcf.nodes);
        plies.map(|plies| Score::proved(Proof::Win(plies), self.ctx.board))
    }

    fn stored_score(&self, entry: Entry, window: Window, depth: Depth) -> Option<Score> {
        let is_trusted = if self.settings().pruning {
            let is_proof = entry.score.proof(self.ctx.board).is_some_and(|proof| {
                entry.bound != if proof.is_win() { Bound::AtMost } else { Bound::AtLeast }
            });
            is_proof || (entry.depth >= depth && window.is_null())
        } else {
            entry.depth == depth
        };
        (is_trusted && entry.settles(window.alpha, window.beta)).then_some(entry.score)
    }

    /// A score for a node whose estimate is too far outside the window to be worth a search.
    fn prune(&mut self, window: Window, depth: Depth, is_calm: bool) -> Option<Score> {
        let estimate = self.ctx.evaluator.value(self.ctx.board);
        if is_calm && estimate - selectivity::futility_margin(self.settings(), depth) >= window.beta
        {
            return Some(estimate);
        }
        (estimate + selectivity::razor_margin(self.settings(), depth) <= window.alpha)
            .then(|| self.win_by_fours().unwrap_or(estimate))
    }

    fn search_moves(&mut self, mut window: Window, depth: Depth, hint: Option<Point>) -> Score {
        let Replies { pressure, mut points } =
            Replies::masked(self.ctx.board, self.settings().mask());
        let mut best = self.score_of_omitted(pressure, points.is_empty());
        let mut hint = hint.filter(|&hint| points.contains(hint));
        if pressure == Pressure::Four && hint.is_none() {
            hint = points.first();
        }
        let (mut best_move, mut moves, mut top_logit) = (None, MoveList::default(), None);
        let mut tried = SmallVec::<[Point; 32]>::new();

        for move_index in 0.. {
            // The hint often cuts off by itself, and then the other moves are never rated.
            let (point, gap) = if let Some(hint) = hint.take() {
                points.remove(hint);
                (hint, 0)
            } else {
                if self.is_past_move_limit(move_index, depth, pressure, best) {
                    best = best.max(Score::likely_loss(self.ctx.board));
                    break;
                }
                if top_logit.is_none() {
                    self.ctx.evaluator.policy(self.ctx.board, &points, &mut moves);
                    self.ctx.history.adjust(self.ctx.board, &mut moves);
                }
                let Some(rated) = moves.pop_best() else { break };
                let logit = i32::from(rated.logit());
                let gap = *top_logit.get_or_insert(logit) - logit;
                if self.is_past_gap_limit(gap, depth, best) {
                    break;
                }
                (rated.point(), gap)
            };

            let score = self.search_move(point, window, depth, pressure, Rank { move_index, gap });
            if self.ctx.budget.is_spent() {
                return score;
            }
            best = best.max(score);
            if best > window.alpha {
                best_move = Some(point);
                if best >= window.beta {
                    if pressure != Pressure::Four {
                        self.ctx.history.record_cutoff(self.ctx.board, point, &tried, depth);
                    }
                    break;
                }
                window.alpha = best;
            }
            if tried.len() < tried.inline_size() {
                tried.push(point);
            }
        }

        let bound = match best_move {
            _ if best >= window.beta => Bound::AtLeast,
            None if best <= window.alpha => Bound::AtMost,
            _ => Bound::Exact,
        };
        self.ctx
            .shared
            .table
            .store(self.ctx.board.hash(), Entry { score: best, bound, depth, best: best_move });
        if let (Some(proofs), Some(point), Some(Proof::Win(plies))) =
            (self.ctx.shared.proofs, best_move, best.proof(self.ctx.board))
        {
            proofs.record_win(self.ctx.board, point, plies);
        }
        best
    }

    /// What the moves outside a node's list are worth. A mask proves nothing about them.
    pub(super) fn score_of_omitted(&self, pressure: Pressure, has_no_reply: bool) -> Score {
        if pressure == Pressure::None && self.settings().union_jack && !has_no_reply {
            Score::likely_loss(self.ctx.board)
        } else {
            Score::proved(Proof::Loss(pressure.plies_to_loss()), self.ctx.board)
        }
    }

    fn is_past_move_limit(
        &self,
        move_index: usize,
        depth: Depth,
        pressure: Pressure,
        best: Score,
    ) -> bool {
        self.settings().pruning
            && pressure == Pressure::None
            && move_index >= selectivity::move_limit(depth, best <= -Score::DECISIVE)
    }

    fn is_past_gap_limit(&self, gap: i32, depth: Depth, best: Score) -> bool {
        self.settings().pruning
            && best > -Score::DECISIVE
            && gap > selectivity::gap_limit(self.settings(), depth)
    }

    /// Searches one move: the first in full, later ones with a cheap test before that.
    pub(super) fn search_move(
        &mut self,
        point: Point,
        window: Window,
        depth: Depth,
        pressure: Pressure,
        rank: Rank,
    ) -> Score {
        let threat = self.ctx.board.threat(point, self.ctx.board.side());
        let rest = depth - selectivity::move_cost(pressure);
        if rest > 0 {
            self.ctx.shared.table.prefetch(self.ctx.board.hash_after(point));
        }
        self.ctx.evaluator.prefetch(self.ctx.board.hash_after(point));
        self.ctx.budget.spend(1);
        self.ctx.board.make(point);

        let mut score = Score::INFINITE;
        if rank.move_index > 0 {
            let test = Window::above(window.alpha).flipped();
            let reduction = selectivity::reduction(depth, rank, threat, pressure);
            if self.settings().pruning && reduction > 0 && rest > 0 {
                score = -self.search(test, rest - reduction);
            }
            if score > window.alpha && !window.is_null() {
                score = -self.search(test, rest);
            }
        }
        if score > window.alpha {
            score = -self.search(window.flipped(), rest);
        }
        self.ctx.board.unmake();
        score
    }
}
