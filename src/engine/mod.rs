//! The one way into the engine: options, a position and limits in; a move and a report out.

pub mod bench;
mod opening;
mod options;
mod ponder;
mod report;
mod swap2;
#[cfg(test)]
mod tests;

pub use options::{MAX_THREADS, OPTION_GROUPS, OptionError, Options, Spec, specs};
pub use report::Report;

use crate::eval::EvalSource;
use crate::files::MEGABYTE;
use crate::game::{self, Bitboard, Board, Outcome, Point, Position, Rule};
use crate::search::{
    Budget, Candidate, Limits, Mode, ScoutedSolver, Searcher, Settings, Source, StopSignal,
    Variation,
};
use crate::tactics::is_endgame;

/// The part of a memory limit that is kept for code, stacks, pattern tables and the runtime.
const PROCESS_RESERVE: u64 = 28 * MEGABYTE;
/// The same for each further thread's evaluator and stack.
const THREAD_RESERVE: u64 = MEGABYTE;
/// The nodes that each line of an analysis gets in its first round.
const FIRST_ROUND_NODES: u64 = 2_000;
const SOLVER_BYTES_PER_SECOND: f64 = 32e6;

/// There is no move to find, because the game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game is over. {0}")]
pub struct GameOver(pub Outcome);

/// A player. It keeps its tree and its table from one search to the next, so use one engine
/// for all the moves of a game.
#[derive(Default)]
pub struct Engine {
    options: Options,
    memory_limit: Option<u64>,
    /// Built by the first search, and again whenever its shape changes.
    searcher: Option<(Shape, Searcher)>,
}

#[derive(PartialEq)]
struct Shape {
    eval_source: EvalSource,
    allows_avx2: bool,
    mode: Mode,
    bytes: usize,
    threads: usize,
}

impl Engine {
    /// An engine with these options. It takes no memory until it searches.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// The options that the next search will use.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// Sizes the tables so that the whole process stays under `bytes`. With no limit, the
    /// `memory` option sizes them.
    pub fn set_memory_limit(&mut self, bytes: Option<u64>) {
        self.memory_limit = bytes;
    }

    /// Forgets every earlier search, as for a new game.
    pub fn clear(&mut self) {
        self.searcher = None;
    }

    /// Finds a move for the side to move.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Result<Report, GameOver> {
        self.analyze(position, limits, 1, &StopSignal::default(), |_| {})
    }

    /// Finds the best `lines` moves. It passes each interim result to `observe`, and ends early
    /// when `stop` is set.
    pub fn analyze(
        &mut self,
        position: &Position,
        limits: &Limits,
        lines: usize,
        stop: &StopSignal,
        mut observe: impl FnMut(&Report),
    ) -> Result<Report, GameOver> {
        if let Some(outcome) = position.outcome() {
            return Err(GameOver(outcome));
        }
        let mut board = position.board().clone();
        let mut budget = Budget::new(limits, &board, &self.options.search, stop);
        let variations = if lines > 1 {
            self.best_lines(&mut board, lines, &mut budget, &mut observe)
        } else if let Some(known) = self.opening_move(&mut board, limits, &mut budget) {
            vec![known]
        } else {
            let allowed = *board.empty_points();
            let mut relay = |best: &Variation, budget: &Budget| {
                observe(&Report::new(vec![best.clone()], budget));
            };
            vec![self.choose(&mut board, &allowed, &mut budget, &mut relay)]
        };
        Ok(Report::new(variations, &budget))
    }

    /// Tries to prove that the side to move wins or loses. `None` means unknown.
    ///
    /// It neither reads nor changes what the engine remembers.
    pub fn solve(
        &self,
        position: &Position,
        limits: &Limits,
    ) -> Result<Option<Variation>, GameOver> {
        if let Some(outcome) = position.outcome() {
            return Err(GameOver(outcome));
        }
        let mut board = position.board().clone();
        let settings = Settings {
            move_overhead_ms: 0,
            clock_by_position: false,
            ..self.options.search.clone()
        };
        let mut budget = Budget::new(limits, &board, &settings, &StopSignal::default());
        // A table that is far too large for the time only costs page faults.
        let fillable = limits
            .turn_time
            .map_or(usize::MAX, |time| (time.as_secs_f64() * SOLVER_BYTES_PER_SECOND) as usize);
        let bytes = self.table_bytes().min(fillable.max(MEGABYTE as usize));
        Ok(ScoutedSolver::new(&mut board, self.options.evaluator(), &settings, &mut budget, bytes)
            .solve())
    }

    /// Does the work that is needed once in a process, which would take all of a 20 ms move.
    pub(crate) fn warm_up(&self, rule: Option<Rule>) {
        game::build_tables(rule);
        self.options.evaluator();
    }

    /// The moves that MCTS visited in the latest search, if it decided that one.
    pub(crate) fn candidates(&self) -> Vec<Candidate> {
        self.searcher.as_ref().map(|(_, searcher)| searcher.candidates()).unwrap_or_default()
    }

    /// Searches for the best move, then the best of the rest, and so on, in rounds that grow.
    fn best_lines(
        &mut self,
        board: &mut Board,
        lines: usize,
        budget: &mut Budget,
        observe: &mut dyn FnMut(&Report),
    ) -> Vec<Variation> {
        let start = self.variant(board);
        let may_start =
            |&point: &Point| board.ply() > 0 || start.allows_first_move(point, board.size());
        let legal: Bitboard = board.legal_moves().iter().filter(may_start).collect();
        let moves = if legal.is_empty() { *board.empty_points() } else { legal };
        let (mut finished, mut nodes) = (Vec::new(), FIRST_ROUND_NODES);
        loop {
            let (mut round, mut allowed) = (Vec::<Variation>::new(), moves);
            while round.len() < lines && !allowed.is_empty() {
                let outer = budget.begin_slice(nodes);
                let variation = self.choose(board, &allowed, budget, &mut |_, _| {});
                budget.end_slice(outer);
                allowed.remove(variation.best_move());
                round.push(variation);
            }
            if budget.is_spent() && !finished.is_empty() {
                return finished;
            }
            round.sort_by(|a, b| b.win_rate.total_cmp(&a.win_rate));
            observe(&Report::new(round.clone(), budget));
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

    fn choose(
        &mut self,
        board: &mut Board,
        allowed: &Bitboard,
        budget: &mut Budget,
        observe: &mut dyn FnMut(&Variation, &Budget),
    ) -> Variation {
        let (searcher, settings) = self.searcher();
        searcher.choose(board, allowed, settings, budget, observe)
    }

    fn searcher(&mut self) -> (&mut Searcher, &Settings) {
        let Options { eval_source, allows_avx2, threads, .. } = &self.options;
        let shape = Shape {
            eval_source: eval_source.clone(),
            allows_avx2: *allows_avx2,
            mode: self.options.search.mode,
            bytes: self.table_bytes(),
            threads: *threads,
        };
        // Free the old tables first: both together could break the memory limit.
        self.searcher.take_if(|(built, _)| *built != shape);
        let (_, searcher) = self.searcher.get_or_insert_with(|| {
            log::debug!("allocating {} MB of tables", shape.bytes as u64 / MEGABYTE);
            let searcher =
                Searcher::new(self.options.evaluator(), shape.mode, shape.bytes, shape.threads);
            (shape, searcher)
        });
        (searcher, &self.options.search)
    }

    fn table_bytes(&self) -> usize {
        let bytes = match self.memory_limit {
            // A generous limit is no reason to spread a short search over gigabytes.
            Some(limit) => limit
                .saturating_sub(
                    PROCESS_RESERVE + THREAD_RESERVE * (self.options.threads as u64 - 1),
                )
                .min(self.options.memory_mb.max(1024) * MEGABYTE),
            None => self.options.memory_mb * MEGABYTE,
        };
        usize::try_from(bytes).unwrap_or(usize::MAX / 4)
    }
}
