//! One game between two brains.

use std::mem::take;
use std::path::Path;

use anyhow::{Context, Result};

use super::Event;
use super::brain::{Answer, Brain, Fault};
use super::event::FORMAT_VERSION;
use super::game::{Ending, Move, PlayedGame};
use super::process::Process;
use super::schedule::Fixture;
use crate::game::{Color, Decision, Outcome, Phase, Position};
use crate::protocol::Xy;
use crate::search::StopSignal;

struct Referee<'a> {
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
) -> Result<Option<PlayedGame>> {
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
    let mut referee = Referee {
        event,
        brains: [launch(fixture.seats[0])?, launch(fixture.seats[1])?],
        seats: fixture.seats,
        position: Position::from_moves(event.rule.rule, event.size, &opening)?,
        opening: opening.len(),
        moves: opening.iter().map(|&at| Move { at, ms: 0, message: String::new() }).collect(),
    };

    let mut last_lines = Vec::new();
    let (winner, ending, reason) = match referee.play_out(fixture.round) {
        Ok(Some(outcome @ Outcome::Five(color))) => {
            (Some(color), Ending::Five, outcome.to_string())
        }
        Ok(Some(Outcome::Foul)) => (Some(Color::White), Ending::Foul, Outcome::Foul.to_string()),
        Ok(_) => (None, Ending::Draw, format!("Draw after {} moves", referee.moves.len())),
        Err((_, Fault::Interrupted)) => return Ok(None),
        // A signal sent to every process, as at a shutdown, must not be held against a brain.
        Err(_) if interrupt.is_stopped() => return Ok(None),
        Err((loser, Fault::Forfeit(ending, what))) => {
            last_lines.extend(referee.brains[loser.index()].last_lines.drain(..));
            (Some(!loser), ending, format!("{loser} {what}"))
        }
    };
    referee.brains.iter_mut().for_each(Brain::say_end);
    referee.brains.iter_mut().for_each(Brain::let_go);
    Ok(Some(PlayedGame {
        version: FORMAT_VERSION,
        number: fixture.number,
        seats: referee.seats,
        about: referee.brains.map(|brain| brain.about),
        opening: referee.opening,
        moves: referee.moves,
        result: winner.into(),
        ending,
        reason,
        last_lines,
    }))
}

impl Referee<'_> {
    /// The outcome on the board, `None` at the draw limit, or who failed and how.
    fn play_out(&mut self, round: usize) -> Result<Option<Outcome>, (Color, Fault)> {
        for color in Color::BOTH {
            self.brains[color.index()].start(round).map_err(|fault| (color, fault))?;
        }
        self.open()?;
        let has_opening = !self.moves.is_empty();
        while self.position.outcome().is_none() && self.moves.len() < self.event.draw_after {
            let side = self.position.side_to_move();
            let answer = self.brains[side.index()].ask(self.position.moves(), has_opening);
            answer.and_then(|answer| self.accept(answer)).map_err(|fault| (side, fault))?;
        }
        Ok(self.position.outcome())
    }

    /// Takes the brains through the opening rule, which may have them change colours.
    fn open(&mut self) -> Result<(), (Color, Fault)> {
        let mut phase = self.event.rule.opening.with_swap2(self.event.swap2).first_phase();
        while let Some(seat) = phase.seat() {
            let decision = self.ask_swap2(phase, seat).map_err(|fault| (seat, fault))?;
            if decision == Decision::Take(!seat) {
                self.brains.reverse();
                self.seats.reverse();
            }
            phase = Phase::after(decision);
        }
        Ok(())
    }

    fn ask_swap2(&mut self, phase: Phase, seat: Color) -> Result<Decision, Fault> {
        let answer = self.brains[seat.index()].ask_swap2(self.position.moves())?;
        let (placed, shown) = (answer.moves.len(), self.moves.len());
        let decision = phase.decision(placed).ok_or_else(|| {
            let reason = format!("answered {shown} stones of Swap2 with {placed}");
            Fault::Forfeit(Ending::Illegal, reason)
        })?;
        self.accept(answer).map(|()| decision)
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
