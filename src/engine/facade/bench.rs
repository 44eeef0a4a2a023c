//! The benchmark: speeds, and a signature that changes whenever the search does.

use std::fmt;
use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;

use super::{Engine, Options};
use crate::engine::search::Limits;
use crate::game::{Position, Rule, Size, parse_moves};
use crate::sys::platform::Instant;

/// Quiet openings under each kind of rule.
const POSITIONS: [(Rule, usize, &str); 8] = [
    (Rule::Freestyle, 15, "h8i9k7f10"),
    (Rule::Freestyle, 15, "d4f5c7e8g3f7"),
    (Rule::Freestyle, 15, "m3k4l6j7m8k6k5l4"),
    (Rule::Freestyle, 20, "p4n6q7o8m4"),
    (Rule::Standard, 15, "e11g10d8f8h12"),
    (Rule::Renju, 15, "h8h9j10i8g10i10"),
    (Rule::Renju, 15, "k4i5l7j8h3"),
    (Rule::Caro, 15, "h8i7g6j9f9"),
];
const MAKE_ROUNDS: u32 = 4000;

/// Each figure with its JSON key and its label.
pub struct Bench(pub [(&'static str, &'static str, u64); 5]);

impl Bench {
    /// For each position and kind of search.
    pub const DEFAULT_NODES: u64 = 100_000;
}

impl fmt::Display for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(_, label, figure)| writeln!(f, "{label:20}{figure:>10}"))
    }
}

#[derive(Default)]
struct Totals {
    nodes: u64,
    playouts: u64,
    elapsed: Duration,
}

/// Gives each kind of search `nodes` on each position.
pub fn run(options: &Options, nodes: u64) -> Result<Bench> {
    let position = |(rule, side, moves)| {
        Ok(Position::from_moves(rule, Size::square(side)?, &parse_moves(moves)?)?)
    };
    let positions = POSITIONS.into_iter().map(position).collect::<Result<Vec<_>>>()?;
    let makes = make_unmake_rate(&positions);
    let mut signature = 0;
    let mut search = |mode| search_all(&positions, mode, options, nodes, &mut signature);
    let (alphabeta, mcts, hybrid) = (search("alphabeta")?, search("mcts")?, search("hybrid")?);
    Ok(Bench([
        ("make_unmake_per_second", "make/unmake/s", makes),
        (
            "alphabeta_nodes_per_second",
            "alpha-beta nodes/s",
            rate(alphabeta.nodes, alphabeta.elapsed),
        ),
        ("playouts_per_second", "MCTS playouts/s", rate(mcts.playouts, mcts.elapsed)),
        ("hybrid_nodes_per_second", "hybrid nodes/s", rate(hybrid.nodes, hybrid.elapsed)),
        ("signature", "signature", signature),
    ]))
}

fn make_unmake_rate(positions: &[Position]) -> u64 {
    let (started, mut pairs) = (Instant::now(), 0);
    for position in positions {
        let mut board = position.board().clone();
        let points = board.occupied().union_jack(3) & *board.empty_points();
        for point in (0..MAKE_ROUNDS).flat_map(|_| points.iter()) {
            board.make(point);
            black_box(&mut board).unmake();
            pairs += 1;
        }
    }
    rate(pairs, started.elapsed())
}

/// Folds what each search did into `signature`. Node counts alone would miss most changes, as
/// the limit fixes them.
fn search_all(
    positions: &[Position],
    mode: &str,
    options: &Options,
    nodes: u64,
    signature: &mut u64,
) -> Result<Totals> {
    let mut options = options.clone();
    options.set("memory", "64")?;
    options.set("search", mode)?;
    let mut totals = Totals::default();
    for position in positions {
        let report =
            Engine::new(options.clone()).search(position, &Limits::default().nodes(nodes))?;
        totals.nodes += report.nodes;
        totals.playouts += report.playouts;
        totals.elapsed += report.elapsed;
        let line = report.best().line.iter().map(|point| point.index() as u64);
        for fact in
            line.chain([report.nodes, report.playouts, report.best().win_rate.to_bits().into()])
        {
            *signature = (*signature * 1_000_003 + fact) % 99_999_989;
        }
    }
    Ok(totals)
}

fn rate(count: u64, elapsed: Duration) -> u64 {
    (count as f64 / elapsed.as_secs_f64().max(1e-9)) as u64
}
