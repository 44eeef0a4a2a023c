//! One game between two brains.

use std::fs::File;
use std::mem::take;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};

use super::brain::{Answer, Brain, Fault};
use super::event::FORMAT_VERSION;
use super::game::{Ending, GameInProgress, Move, PlayedGame};
use super::transcript::Log;
use super::{Event, Fixture, Launcher};
use crate::brain::protocol::Xy;
use crate::engine::search::{Limits, StopSignal};
use crate::engine::{Engine, Options};
use crate::game::{Color, Decision, Outcome, Phase, Position};

/// What the solver gets after each move, when games are adjudicated.
const ADJUDICATION_NODES: u64 = 5_000;
/// On an overloaded machine the referee is always late, and a loss on time has to stand in the end.
const MAX_BENEFITS_OF_DOUBT: usize = 3;

/// All that a game needs besides its fixture.
pub struct Venue<'a> {
    pub event: &'a Event,
    /// For the fixture's seats.
    pub launchers: [&'a Launcher; 2],
    pub interrupt: &'a StopSignal,
    /// Where to write every line that is exchanged.
    pub log: Option<&'a Path>,
    pub on_move: &'a dyn Fn(&GameInProgress),
}

struct Referee<'a> {
    venue: &'a Venue<'a>,
    /// By colour, as are the game's seats.
    brains: [Brain<'a>; 2],
    game: GameInProgress,
    position: Position,
}

/// The winner, the ending, and that in words.
type Conclusion = (Option<Color>, Ending, String);

impl Venue<'_> {
    /// Plays a game with a fresh process for each brain, so that no game affects another. If the
    /// referee is stopped meanwhile, the game starts again.
    ///
    /// `None` if it was interrupted. A brain that cannot be launched at all is an error, not a loss.
    pub fn play(&self, fixture: Fixture) -> Result<Option<PlayedGame>> {
        let mut doubts = 0;
        loop {
            let log = self.log.map(|path| {
                let file =
                    File::create(path).with_context(|| format!("cannot write {}", path.display()));
                file.map(|file| Log { file, started: Instant::now() })
            });
            let log = log.transpose()?;
            let mut referee = Referee::new(self, fixture, log.as_ref())?;
            let was_delayed = |referee: &Referee<'_>, color: Color| {
                referee.brains[color.index()].stalls.was_delayed()
            };
            let (conclusion, last_lines) = match referee.play_out(fixture.round) {
                Ok(conclusion) => (conclusion, Vec::new()),
                // A signal sent to every process, as at a shutdown, must not be held against a brain.
                Err(_) if self.interrupt.is_stopped() => return Ok(None),
                Err((_, Fault::Interrupted)) => return Ok(None),
                Err((_, Fault::Stalled)) => continue,
                Err((loser, Fault::Forfeit(Ending::Time, _)))
                    if was_delayed(&referee, loser) && doubts < MAX_BENEFITS_OF_DOUBT =>
                {
                    doubts += 1;
                    continue;
                }
                Err((loser, Fault::Forfeit(ending, what))) => {
                    let lines = take(&mut referee.brains[loser.index()].transcript.last_lines);
                    ((Some(!loser), ending, format!("{loser} {what}")), lines.into())
                }
            };
            return Ok(Some(referee.finish(conclusion, last_lines)));
        }
    }
}

impl<'a> Referee<'a> {
    fn new(venue: &'a Venue<'a>, fixture: Fixture, log: Option<&'a Log>) -> Result<Self> {
        let Venue { event, launchers, interrupt, .. } = *venue;
        let launch = |seat: usize| {
            let player = &event.engines[fixture.seats[seat]];
            let brain = Brain::launch(launchers[seat], player, event, interrupt, log);
            brain.with_context(|| format!("engine {}", player.name))
        };
        let opening = event.opening(fixture.round)?;
        let moves = opening.iter().map(|&at| Move::given(at)).collect();
        let Fixture { number, seats, .. } = fixture;
        Ok(Self {
            venue,
            brains: [launch(0)?, launch(1)?],
            game: GameInProgress { number, seats, opening: opening.len(), moves },
            position: Position::from_moves(event.rule.rule, event.size, &opening)?,
        })
    }

    /// How the game ended on the board, or who failed and how.
    fn play_out(&mut self, round: usize) -> Result<Conclusion, (Color, Fault)> {
        let event = self.venue.event;
        (self.venue.on_move)(&self.game);
        for color in Color::BOTH {
            self.brains[color.index()].start(round).map_err(|fault| (color, fault))?;
        }
        self.open()?;
        let has_opening = !self.game.moves.is_empty();
        let solver = event
            .adjudicate
            .then(|| Engine::new(Options::default().with_small_tables(ADJUDICATION_NODES)));
        while self.position.outcome().is_none() && self.game.moves.len() < event.draw_after {
            if let Some(conclusion) = solver.as_ref().and_then(|solver| self.adjudicate(solver)) {
                return Ok(conclusion);
            }
            let side = self.position.side_to_move();
            let answer = self.brains[side.index()].ask(self.position.moves(), has_opening);
            answer.and_then(|answer| self.accept(answer)).map_err(|fault| (side, fault))?;
        }
        Ok(match self.position.outcome() {
            Some(five @ Outcome::Five(color)) => (Some(color), Ending::Five, five.to_string()),
            Some(Outcome::Foul) => (Some(Color::White), Ending::Foul, Outcome::Foul.to_string()),
            _ => (None, Ending::Draw, format!("Draw after {} moves", self.game.moves.len())),
        })
    }

    /// A proof counts only if its five comes before the draw limit.
    fn adjudicate(&self, solver: &Engine) -> Option<Conclusion> {
        let limits = Limits::default().nodes(ADJUDICATION_NODES);
        let proof = solver.solve(&self.position, &limits).ok()??.proof?;
        let (side, plies) = (self.position.side_to_move(), usize::from(proof.plies()));
        let winner = if proof.is_win() { side } else { !side };
        let reason = format!("{winner} wins by adjudication: a proved win in {plies}");
        (self.game.moves.len() + plies <= self.venue.event.draw_after).then_some((
            Some(winner),
            Ending::Adjudicated,
            reason,
        ))
    }

    /// Takes the brains through the opening rule, which may have them change colours.
    fn open(&mut self) -> Result<(), (Color, Fault)> {
        let event = self.venue.event;
        let mut phase = event.rule.opening.with_swap2(event.swap2).first_phase();
        while let Some(seat) = phase.seat() {
            let decision = self.ask_swap2(phase, seat).map_err(|fault| (seat, fault))?;
            if decision == Decision::Take(!seat) {
                self.brains.reverse();
                self.game.seats.reverse();
            }
            phase = Phase::after(decision);
        }
        Ok(())
    }

    fn ask_swap2(&mut self, phase: Phase, seat: Color) -> Result<Decision, Fault> {
        let answer = self.brains[seat.index()].ask_swap2(self.position.moves())?;
        let (placed, shown) = (answer.moves.len(), self.game.moves.len());
        let decision = phase.decision(placed).ok_or_else(|| {
            let reason = format!("answered {shown} stones of Swap2 with {placed}");
            Fault::Forfeit(Ending::Illegal, reason)
        })?;
        self.accept(Answer { win_rate: None, ..answer }).map(|()| decision)
    }

    /// The answer's time and message go with its first move.
    fn accept(&mut self, mut answer: Answer) -> Result<(), Fault> {
        let event = self.venue.event;
        for xy @ Xy(x, y) in answer.moves {
            let illegal = |why: &str| {
                Fault::Forfeit(Ending::Illegal, format!("played {x},{y}, which is {why}"))
            };
            let at = xy.on(event.size).ok_or_else(|| illegal("off the board"))?;
            if self.game.moves.is_empty() && !event.rule.allows_first_move(at, event.size) {
                return Err(illegal("not on the outer two lines"));
            }
            self.position.play(at).map_err(|_| illegal("occupied"))?;
            let (ms, message) =
                (take(&mut answer.time).as_millis() as u64, take(&mut answer.message));
            self.game.moves.push(Move { at, ms, message, win_rate: answer.win_rate });
        }
        (self.venue.on_move)(&self.game);
        Ok(())
    }

    fn finish(
        mut self,
        (winner, ending, reason): Conclusion,
        last_lines: Vec<String>,
    ) -> PlayedGame {
        self.brains.iter_mut().for_each(Brain::say_end);
        self.brains.iter_mut().for_each(Brain::let_go);
        let GameInProgress { number, seats, opening, moves } = self.game;
        PlayedGame {
            version: FORMAT_VERSION,
            number,
            seats,
            about: self.brains.each_mut().map(|brain| take(&mut brain.about)),
            conduct: self.brains.map(|brain| brain.conduct),
            opening,
            moves,
            result: winner.into(),
            ending,
            reason,
            last_lines,
        }
    }
}
