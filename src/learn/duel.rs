//! Pairs of games between two sets of options, with no processes or referee.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::adjudication::{Adjudicator, Ending, draw_rate};
use crate::engine::search::Limits;
use crate::engine::{Engine, Options};
use crate::game::{Color, Position};

/// More than a move's share of a clock comes to, for sizing the tables.
const NODES_PER_CLOCK_SECOND: f64 = 100_000.0;

/// What limits each side's thinking.
#[derive(Clone, Copy)]
pub enum GameLimit {
    NodesPerMove(u64),
    /// Running out costs no game, but leaves the remaining moves no time.
    TimePerGame(Duration),
}

impl fmt::Display for GameLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NodesPerMove(nodes) => write!(f, "{nodes} nodes a move"),
            Self::TimePerGame(time) => write!(f, "{} a game", humantime::format_duration(time)),
        }
    }
}

impl GameLimit {
    /// The first side's half points, from 0 to 4, in a game with each colour from `opening`.
    pub fn play_pair(self, opening: &Position, [first, second]: [&Options; 2]) -> Result<usize> {
        let as_black = self.play_game(opening.clone(), [first, second])?;
        let as_white = self.play_game(opening.clone(), [second, first])?;
        let half_points =
            |winner: Option<Color>, own| winner.map_or(1, |winner| 2 * usize::from(winner == own));
        Ok(half_points(as_black, Color::Black) + half_points(as_white, Color::White))
    }

    fn play_game(self, mut position: Position, seats: [&Options; 2]) -> Result<Option<Color>> {
        let mut players = seats.map(|options| (self.engine(options), Duration::ZERO));
        let mut adjudicator = Adjudicator::new(Ending::EarlyDraws);
        loop {
            let (engine, spent) = &mut players[position.side_to_move().index()];
            let started = Instant::now();
            let report = engine.search(&position, &self.limits(*spent))?;
            *spent += started.elapsed();
            let draws = draw_rate(report.best(), &engine.candidates());
            if let Some(winner) = adjudicator.decide(&position, report.best(), draws) {
                return Ok(winner);
            }
            position.play(report.best_move())?;
            if let Some(outcome) = position.outcome() {
                return Ok(outcome.winner());
            }
        }
    }

    fn engine(self, options: &Options) -> Engine {
        let nodes = match self {
            Self::NodesPerMove(nodes) => nodes,
            Self::TimePerGame(time) => (time.as_secs_f64() * NODES_PER_CLOCK_SECOND) as u64,
        };
        let mut options = options.with_small_tables(nodes);
        options.search.move_overhead_ms = 0;
        Engine::new(options)
    }

    fn limits(self, spent: Duration) -> Limits {
        match self {
            Self::NodesPerMove(nodes) => Limits::default().nodes(nodes),
            Self::TimePerGame(time) => {
                Limits::default().match_time(time.saturating_sub(spent), Duration::ZERO)
            }
        }
    }
}
