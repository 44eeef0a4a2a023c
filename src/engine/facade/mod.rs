//! The one way into the engine: options, a position and limits in; a move and a report out.

mod analysis;
#[cfg(test)]
mod analysis_tests;
mod balance;
pub mod bench;
mod book_play;
pub mod decide;
#[cfg(feature = "cli")]
pub mod deepening;
mod level;
#[cfg(feature = "app")]
mod memory;
pub mod opening;
#[cfg(test)]
mod opening_tests;
pub mod opinion;
pub mod planner;
mod ponder;
mod proving;
mod query;
mod report;
#[cfg(feature = "app")]
mod scribe;
mod swap2;
#[cfg(test)]
mod tests;

pub use query::{Balance, GameOver, Query, QueryError};
pub use report::{ProofTree, Report};

use crate::engine::Options;
use crate::engine::book::BookSource;
use crate::engine::eval::{EvalSource, InstructionSet, Outlook};
use crate::engine::search::{
    Budget, Candidate, Limits, Mode, Searcher, Settings, StopSignal, Variation,
};
use crate::game::{self, Bitboard, Board, Position, Rule};
use crate::sys::files::MEGABYTE;

/// The part of a memory limit that is kept for code, stacks, pattern tables and the runtime.
const PROCESS_RESERVE: u64 = 28 * MEGABYTE;
/// The same for each further thread's evaluator and stack.
const THREAD_RESERVE: u64 = MEGABYTE;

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
    outlook: Outlook,
    widest_instructions: InstructionSet,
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
    /// when `stop` is set. One line is the move that it would play, and more are a
    /// [study](Engine::study).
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
        if lines > 1 {
            let report =
                self.study(position, limits, &Query::default().lines(lines), stop, observe);
            return Ok(report.expect("the game goes on, and no move is excluded"));
        }
        let mut board = position.board().clone();
        let mut budget = Budget::new(&self.at_level(limits), &board, &self.options.search, stop);
        if let Some(seen) = self.glance(position, limits, &mut budget) {
            return Ok(Report::new(vec![seen], &budget));
        }
        let page = self.book_page(&board);
        let known = self.opening_move(page.as_ref(), &mut board, limits, &mut budget);
        let allowed = self.in_zone(&board, *board.empty_points());
        let best = known.unwrap_or_else(|| {
            let mut relay = |best: &Variation, budget: &Budget| {
                observe(&Report::new(vec![best.clone()], budget));
            };
            let searched = self.choose(&mut board, &allowed, &mut budget, &mut relay);
            self.varied(searched, page.as_ref(), &board, limits)
        });
        let report = Report::new(vec![best], &budget).with_attacks(position);
        #[cfg(feature = "app")]
        let report = self.scribe(position, allowed).pass_on_move(report);
        Ok(report)
    }

    /// Does `work` under the opening rule of `variant`, if that has one.
    pub(crate) fn following<T>(
        &mut self,
        variant: game::Variant,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let own = self.options.opening;
        self.options.follow(variant);
        let result = work(self);
        self.options.opening = own;
        result
    }

    /// Does the work that is needed once in a process, which would take all of a 20 ms move.
    pub(crate) fn warm_up(&self, rule: Option<Rule>) {
        game::build_tables(rule);
        self.options.evaluator();
    }

    /// Every move that MCTS visited in the latest search or study, if it decided that one.
    pub fn candidates(&self) -> Vec<Candidate> {
        self.searcher.as_ref().map(|(_, searcher)| searcher.candidates()).unwrap_or_default()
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
        let Options { eval_source, threads, .. } = &self.options;
        let shape = Shape {
            eval_source: eval_source.clone(),
            outlook: self.options.outlook,
            widest_instructions: self.options.widest_instructions(),
            mode: self.options.search.mode,
            bytes: self.table_bytes(),
            threads: *threads,
        };
        #[cfg(feature = "app")]
        let store = self.recall();
        // Free the old tables first: both together could break the memory limit.
        self.searcher.take_if(|(built, _)| *built != shape);
        let (_, searcher) = self.searcher.get_or_insert_with(|| {
            log::debug!("allocating {} MB of tables", shape.bytes as u64 / MEGABYTE);
            let searcher =
                Searcher::new(&self.options.evaluator(), shape.mode, shape.bytes, shape.threads);
            (shape, searcher)
        });
        #[cfg(feature = "app")]
        {
            searcher.store = store;
        }
        (searcher, &self.options.search)
    }

    /// Gives up a book with which the process would pass its memory limit, and says so.
    pub(crate) fn fit_book(&mut self) -> Result<(), String> {
        let needed = self.reserve() / MEGABYTE + 2;
        let fits = self.memory_limit.is_none_or(|limit| limit >= needed * MEGABYTE);
        if !fits && let BookSource::Only(_) = self.options.books {
            self.options.books = BookSource::Shipped;
            return Err(format!("ignored the book, which needs a memory limit of {needed} MB"));
        }
        Ok(())
    }

    fn reserve(&self) -> u64 {
        let helpers = self.options.threads as u64 - 1;
        PROCESS_RESERVE + THREAD_RESERVE * helpers + self.options.loaded_bytes()
    }

    fn table_bytes(&self) -> usize {
        let chosen = self.options.memory_mb * MEGABYTE;
        // A generous limit is no reason to spread a short search over gigabytes.
        let within = |limit: u64| limit.saturating_sub(self.reserve()).min(chosen.max(1 << 30));
        let bytes = self.memory_limit.map_or(chosen, within);
        usize::try_from(bytes).unwrap_or(usize::MAX / 4)
    }
}
