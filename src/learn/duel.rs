//! Pairs of games between two sets of options, with no processes or referee.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::adjudication::{Adjudicator, Ending, draw_rate};
use crate::engine::search::Limits;
use crate::engine::{Engine, Options};
use crate::game::{Clock, Color, Position};

/// More than a move's share of a clock comes to, for sizing the tables.
const NODES_PER_CLOCK_SECOND: f64 = 100_000.0;

/// What limits each side's thinking.
#[derive(Clone, Copy, derive_more::Display)]
pub enum GameLimit {
    #[display("{_0} nodes a move")]
    NodesPerMove(u64),
    /// Running out costs no game, but leaves the remaining moves no time.
    #[display("{} a game", humantime::format_duration(*_0))]
    TimePerGame(Duration),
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
        let (nodes, clock) = match self {
            Self::NodesPerMove(nodes) => (nodes, None),
            Self::TimePerGame(time) => {
                ((time.as_secs_f64() * NODES_PER_CLOCK_SECOND) as u64, Some(Clock::new(time)))
            }
        };
        let mut players = seats.map(|options| {
            let mut options = options.with_small_tables(nodes);
            options.search.move_overhead_ms = 0;
            (
                Engine::new(options),
                Limits { clock, nodes: clock.is_none().then_some(nodes), ..Limits::default() },
            )
        });
        let mut adjudicator = Adjudicator::new(Ending::EarlyDraws);
        loop {
            let (engine, limits) = &mut players[position.side_to_move().index()];
            let started = Instant::now();
            let report = engine.search(&position, limits)?;
            limits.clock.iter_mut().for_each(|clock| clock.charge(started.elapsed()));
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
}
