//! One game between two brains.

use std::mem::take;
use std::path::Path;

use anyhow::{Context, Result};

use super::Event;
use super::brain::{Answer, Brain, Fault};
use super::event::FORMAT_VERSION;
use super::game::{Ending, Game, Move};
use super::process::Process;
use super::schedule::Fixture;
use crate::game::{Color, Outcome, Position};
use crate::protocol::Xy;
use crate::search::StopSignal;

struct Table<'a> {
    event: &'a Event,
    /// By colour, as are the engines' indices in `seats`.
    brains: [Brain<'a>; 2],
    seats: [usize; 2],
    position: Position,
    opening: usize,
    moves: Vec<Move>,
}

/// Plays a game with a fresh process for each brain, so that no game affects another.
/// `None` if it was interrupted. A brain that cannot be launched at all is an error, not a loss.
pub fn play(
    event: &Event,
    fixture: Fixture,
    base: &Path,
    interrupt: &StopSignal,
) -> Result<Option<Game>> {
    let launch = |engine: usize| -> Result<Brain<'_>> {
        let player = &event.engines[engine];
        let process = Process::launch(player.command.as_deref(), base);
        Ok(Brain::new(
            process.with_context(|| format!("engine {}", player.name))?,
            player,
            event,
            interrupt,
        ))
    };
    let opening = event.opening(fixture.round)?;
    let mut table = Table {
        event,
        brains: [launch(fixture.seats[0])?, launch(fixture.seats[1])?],
        seats: fixture.seats,
        position: Position::from_moves(event.rule.rule, event.size, &opening)?,
        opening: opening.len(),
        moves: opening.iter().map(|&at| Move { at, ms: 0, message: String::new() }).collect(),
    };

    let mut last_lines = Vec::new();
    let (winner, ending, reason) = match table.play_out(fixture.round) {
        Ok(Some(outcome @ Outcome::Five(color))) => {
            (Some(color), Ending::Five, outcome.to_string())
        }
        Ok(Some(Outcome::Foul)) => (Some(Color::White), Ending::Foul, Outcome::Foul.to_string()),
        Ok(_) => (None, Ending::Draw, format!("Draw after {} moves", table.moves.len())),
        Err((_, Fault::Interrupted)) => return Ok(None),
        // A signal sent to every process, as at a shutdown, must not be held against a brain.
        Err(_) if interrupt.is_stopped() => return Ok(None),
        Err((loser, Fault::Forfeit(ending, what))) => {
            last_lines.extend(table.brains[loser.index()].last_lines.drain(..));
            (Some(!loser), ending, format!("{loser} {what}"))
        }
    };
    table.brains.iter_mut().for_each(Brain::say_end);
    table.brains.iter_mut().for_each(Brain::let_go);
    Ok(Some(Game {
        version: FORMAT_VERSION,
        number: fixture.number,
        seats: table.seats,
        about: table.brains.map(|brain| brain.about),
        opening: table.opening,
        moves: table.moves,
        result: winner.into(),
        ending,
        reason,
        last_lines,
    }))
}

impl Table<'_> {
    /// The outcome on the board, `None` at the draw limit, or who failed and how.
    fn play_out(&mut self, round: usize) -> Result<Option<Outcome>, (Color, Fault)> {
        for color in Color::BOTH {
            self.brains[color.index()].start(round).map_err(|fault| (color, fault))?;
        }
        if self.event.swap2 {
            self.swap2()?;
        }
        let has_opening = !self.moves.is_empty();
        while self.position.outcome().is_none() && self.moves.len() < self.event.draw_after {
            let side = self.position.side_to_move();
            let answer = self.brains[side.index()].ask(self.position.moves(), has_opening);
            answer.and_then(|answer| self.accept(answer)).map_err(|fault| (side, fault))?;
        }
        Ok(self.position.outcome())
    }

    /// The first seat offers three stones. The second takes a side, or adds two and lets the first.
    fn swap2(&mut self) -> Result<(), (Color, Fault)> {
        self.ask_swap2(Color::Black, &[3])?;
        let is_swapped = match self.ask_swap2(Color::White, &[0, 1, 2])? {
            2 => self.ask_swap2(Color::Black, &[0, 1])? == 1,
            placed => placed == 0,
        };
        if is_swapped {
            self.brains.reverse();
            self.seats.reverse();
        }
        Ok(())
    }

    /// How many stones the brain in `seat` placed, which has to be one of `counts`.
    fn ask_swap2(&mut self, seat: Color, counts: &[usize]) -> Result<usize, (Color, Fault)> {
        let mut ask = || {
            let answer = self.brains[seat.index()].ask_swap2(self.position.moves())?;
            let (placed, shown) = (answer.moves.len(), self.moves.len());
            if !counts.contains(&placed) {
                let reason = format!("answered {shown} stones of Swap2 with {placed}");
                return Err(Fault::Forfeit(Ending::Illegal, reason));
            }
            self.accept(answer).map(|()| placed)
        };
        ask().map_err(|fault| (seat, fault))
    }

    /// The answer's time and message go with its first move.
    fn accept(&mut self, Answer { moves, mut time, mut message }: Answer) -> Result<(), Fault> {
        for xy @ Xy(x, y) in moves {
            let illegal = |why: &str| {
                Fault::Forfeit(Ending::Illegal, format!("played {x},{y}, which is {why}"))
            };
            let at = xy.on(self.event.size).ok_or_else(|| illegal("off the board"))?;
            if self.moves.is_empty() && !self.event.rule.allows_first_move(at, self.event.size) {
                return Err(illegal("not on the outer two lines"));
            }
            self.position.play(at).map_err(|_| illegal("occupied"))?;
            let ms = take(&mut time).as_millis() as u64;
            self.moves.push(Move { at, ms, message: take(&mut message) });
        }
        Ok(())
    }
}
