//! The best few moves of a position, for an analyst.

use super::query::{GameOver, Query, QueryError};
use super::{Engine, Report};
use crate::engine::search::{Budget, Limits, Mode, Settings, Source, StopSignal, Variation};
use crate::engine::tactics::is_endgame;
use crate::game::{Bitboard, Board, Point, Position, Symmetry};

/// The nodes that each line gets in the first round of an analysis by alpha-beta.
const FIRST_ROUND_NODES: u64 = 2_000;

impl Engine {
    /// Finds the best moves, with more care for each than [`Engine::search`] takes: each gets a
    /// fair share of the visits, and the solver tries to refute it. Mirror images count once, and
    /// the book is not used.
    ///
    /// The tree is kept for the next study, whether that is of a later position or an earlier one.
    /// It passes each interim result to `observe`. With no limit, it runs until `stop` is set or
    /// every line is proved.
    pub fn study(
        &mut self,
        position: &Position,
        limits: &Limits,
        query: &Query,
        stop: &StopSignal,
        mut observe: impl FnMut(&Report),
    ) -> Result<Report, QueryError> {
        let mut board = position.board().clone();
        let allowed = self.allowed_moves(position, query)?;
        let moves = distinct(&board, allowed);
        let settings = Settings { proof_backup: true, ..self.options.search.clone() };
        let mut budget = Budget::new(limits, &board, &settings, stop);
        let lines = query.more_lines + 1;
        #[cfg(feature = "app")]
        let mut scribe = self.scribe(position, allowed);
        let mut relay = |lines, budget: &Budget| {
            let report = Report::new(lines, budget).with_attacks(position);
            #[cfg(feature = "app")]
            let report = scribe.pass_on(report, false);
            observe(&report);
        };
        let lines = if settings.mode == Mode::AlphaBeta {
            self.lines_in_turn(&mut board, &moves, lines, &mut budget, &mut relay)
        } else {
            let (searcher, _) = self.searcher();
            searcher.analyse(&mut board, &moves, lines, &settings, &mut budget, &mut relay)
        };
        let report = Report::new(lines, &budget).with_attacks(position);
        #[cfg(feature = "app")]
        let report = scribe.pass_on(report, true);
        Ok(report)
    }

    /// The legal moves that the opening rule and `query` allow, or fouls if there are only those.
    pub(super) fn allowed_moves(
        &self,
        position: &Position,
        query: &Query,
    ) -> Result<Bitboard, QueryError> {
        position.outcome().map_or(Ok(()), |outcome| Err(GameOver(outcome)))?;
        let board = position.board();
        let legal = self.in_zone(board, board.legal_moves());
        let moves = if legal.is_empty() { *board.empty_points() } else { legal };
        let (size, symmetries) = (board.size(), Symmetry::keeping(board));
        let excluded = query.excluded.iter().filter(|&&point| size.contains(point));
        let excluded =
            excluded.flat_map(|&point| symmetries.iter().map(move |it| it.apply(point, size)));
        let only = query.only.as_ref().map_or(moves, |only| only.iter().copied().collect());
        let moves = (moves & only) - excluded.collect();
        if moves.is_empty() { Err(QueryError::NoMove) } else { Ok(moves) }
    }

    /// Those of `points` that the opening rule allows for the next stone, if it allows any.
    pub(super) fn in_zone(&self, board: &Board, points: Bitboard) -> Bitboard {
        let zone = self.options.opening.zone_of(board.ply());
        let allowed: Bitboard =
            points.iter().filter(|&it| zone.contains(it, board.size())).collect();
        if allowed.is_empty() { points } else { allowed }
    }

    /// What the book knows of `position`, best first, with mirror images once.
    #[cfg(feature = "app")]
    pub(crate) fn book_moves(&self, position: &Position) -> Vec<crate::engine::book::BookMove> {
        let board = position.board();
        let mut known =
            self.book_page(board).map_or(Vec::new(), |it| it.book.moves_after(&it.moves));
        let once = distinct(board, *board.empty_points());
        known.retain(|each| once.contains(each.point));
        known
    }

    /// Alpha-beta has no tree to share, so it searches for the best move, then for the best of the
    /// rest, and so on, in rounds that grow.
    fn lines_in_turn(
        &mut self,
        board: &mut Board,
        moves: &Bitboard,
        lines: usize,
        budget: &mut Budget,
        observe: &mut dyn FnMut(Vec<Variation>, &Budget),
    ) -> Vec<Variation> {
        let (mut finished, mut nodes) = (Vec::new(), FIRST_ROUND_NODES);
        loop {
            let (mut round, mut allowed) = (Vec::<Variation>::new(), *moves);
            while round.len() < lines && !allowed.is_empty() {
                let outer = budget.begin_slice(nodes);
                let mut variation = self.choose(board, &allowed, budget, &mut |_, _| {});
                if variation.proof.is_none() && variation.depth == 0 {
                    variation.source = Source::Unsearched;
                }
                budget.end_slice(outer);
                allowed.remove(variation.best_move());
                round.push(variation);
            }
            if budget.is_spent() && !finished.is_empty() {
                return finished;
            }
            round.sort_by(Variation::best_first);
            observe(round.clone(), budget);
            let is_settled = |v: &Variation| {
                v.proof.is_some() || v.source == Source::Force || v.depth >= budget.max_depth
            };
            let is_drawn = |v: &Variation| v.win_rate == 0.5 && is_endgame(board);
            let is_known = round.iter().all(|v| is_settled(v) || is_drawn(v));
            if budget.is_spent() || budget.progress(1.0) >= 1.0 || is_known {
                return round;
            }
            (finished, nodes) = (round, nodes.saturating_add(nodes / 2));
        }
    }
}

/// One of each set of `moves` that the position's symmetry makes equal.
pub(super) fn distinct(board: &Board, moves: Bitboard) -> Bitboard {
    let (size, symmetries) = (board.size(), Symmetry::keeping(board));
    let is_least = |&point: &Point| {
        let mut images = symmetries.iter().map(|symmetry| symmetry.apply(point, size));
        images.all(|image| image >= point || !moves.contains(image))
    };
    moves.iter().filter(is_least).collect()
}
