//! One game between two brains.

use std::fs::File;
use std::mem::take;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};

use super::brain::{Answer, Brain, Fault, Said};
use super::transcript::Log;
use super::{Event, Fixture, Launcher};
use crate::arena::live::GameInProgress;
use crate::brain::protocol::{Xy, actions};
use crate::engine::search::{Limits, StopSignal};
use crate::engine::{Engine, Options};
use crate::game::{Action, Color, Game, IllegalMove, Outcome, RefusedMove, Swap2};
use crate::records::decisions;
use crate::records::played::{Ending, Move, PlayedGame};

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
    live: GameInProgress,
    game: Game,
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
            live: GameInProgress { number, seats, opening: opening.len(), moves },
            game: Game::after(event.rule.with_swap2(event.swap2), event.size, &opening)?,
        })
    }

    /// How the game ended on the board, or who failed and how.
    fn play_out(&mut self, round: usize) -> Result<Conclusion, (Color, Fault)> {
        let event = self.venue.event;
        (self.venue.on_move)(&self.live);
        for color in Color::BOTH {
            self.brains[color.index()].start(round).map_err(|fault| (color, fault))?;
        }
        let has_opening = !self.live.moves.is_empty() || !self.game.is_settled();
        let solver = event
            .adjudicate
            .then(|| Engine::new(Options::default().with_small_tables(ADJUDICATION_NODES)));
        while let Some((side, _)) = self.game.expected() {
            let is_settled = self.game.is_settled();
            if is_settled && self.live.moves.len() >= event.draw_after {
                break;
            }
            if let Some(conclusion) =
                solver.as_ref().filter(|_| is_settled).and_then(|it| self.adjudicate(it))
            {
                return Ok(conclusion);
            }
            let (brain, moves) = (&mut self.brains[side.index()], self.game.position().moves());
            let answer = match is_settled {
                true => brain.ask(moves, has_opening),
                false if event.swap2 => brain.ask_swap2(moves),
                false => brain.ask_opening(&self.game),
            };
            answer.and_then(|answer| self.accept(answer)).map_err(|fault| (side, fault))?;
        }
        Ok(match self.game.position().outcome() {
            Some(five @ Outcome::Five(color)) => (Some(color), Ending::Five, five.to_string()),
            Some(Outcome::Foul) => (Some(Color::White), Ending::Foul, Outcome::Foul.to_string()),
            _ => (None, Ending::Draw, format!("Draw after {} moves", self.live.moves.len())),
        })
    }

    /// A proof counts only if its five comes before the draw limit.
    fn adjudicate(&self, solver: &Engine) -> Option<Conclusion> {
        let limits = Limits::default().nodes(ADJUDICATION_NODES);
        let proof = solver.solve(self.game.position(), &limits).ok()??.proof?;
        let (side, plies) = (self.game.position().side_to_move(), usize::from(proof.plies()));
        let winner = if proof.is_win() { side } else { !side };
        let reason = format!("{winner} wins by adjudication: a proved win in {plies}");
        (self.live.moves.len() + plies <= self.venue.event.draw_after).then_some((
            Some(winner),
            Ending::Adjudicated,
            reason,
        ))
    }

    /// The answer's time and message go with its first move.
    fn accept(&mut self, mut answer: Answer) -> Result<(), Fault> {
        let win_rate = answer.win_rate.filter(|_| self.game.is_settled());
        // The game changes only if the whole turn is legal, so that a forfeit falls on the right colour.
        let (mut game, mover) = (self.game.clone(), self.game.mover());
        for action in self.actions_of(&answer.said)? {
            let is_its_turn = game.mover() == mover;
            let applied = if is_its_turn { game.apply(action) } else { Err(RefusedMove::Over) };
            applied.map_err(|refusal| match (action, refusal) {
                _ if !is_its_turn => {
                    Fault::Forfeit(Ending::Illegal, format!("went on with {action} after its turn"))
                }
                (Action::Stone(_, at), RefusedMove::NotOuter(_)) => {
                    illegal(at.into(), "not on the outer two lines")
                }
                (Action::Stone(_, at), RefusedMove::Illegal(IllegalMove::Occupied(_))) => {
                    illegal(at.into(), "occupied")
                }
                _ => Fault::Forfeit(Ending::Illegal, format!("answered {action}, but {refusal}")),
            })?;
            let Some(at) = action.point() else { continue };
            let (ms, message) =
                (take(&mut answer.time).as_millis() as u64, take(&mut answer.message));
            self.live.moves.push(Move { at, ms, message, win_rate });
        }
        let before = std::mem::replace(&mut self.game, game);
        if self.game.seat_of(Color::Black) != before.seat_of(Color::Black) {
            self.brains.reverse();
            self.live.seats.reverse();
        }
        (self.venue.on_move)(&self.live);
        Ok(())
    }

    fn actions_of(&self, said: &Said) -> Result<Vec<Action>, Fault> {
        let (game, forfeit) = (&self.game, |what: String| Fault::Forfeit(Ending::Illegal, what));
        let moves = match said {
            Said::Moves(moves) => moves,
            Said::Actions(text) => {
                let is_turn = |all: &Vec<Action>| {
                    !all.is_empty() && all.iter().all(|it| it.is_decision() || it.at().is_some())
                };
                let turn = actions::read(text, game.position().side_to_move()).filter(is_turn);
                return turn.ok_or_else(|| forfeit("answered OPENING with no turn".to_owned()));
            }
        };
        let on_board =
            |&xy: &Xy| xy.on(self.venue.event.size).ok_or_else(|| illegal(xy, "off the board"));
        let (points, shown) =
            (moves.iter().map(on_board).collect::<Result<Vec<_>, _>>()?, self.live.moves.len());
        let actions = match game.is_settled() {
            true => Some(points.iter().map(|&at| game.stone(at)).collect()),
            false => Swap2::Place(points).actions(game),
        };
        actions.ok_or_else(|| {
            forfeit(format!("answered {shown} stones of Swap2 with {}", moves.len()))
        })
    }

    fn finish(
        mut self,
        (winner, ending, reason): Conclusion,
        last_lines: Vec<String>,
    ) -> PlayedGame {
        self.brains.iter_mut().for_each(Brain::say_end);
        self.brains.iter_mut().for_each(Brain::let_go);
        let GameInProgress { number, seats, opening, moves } = self.live;
        PlayedGame {
            version: PlayedGame::VERSION,
            number,
            seats,
            about: self.brains.each_mut().map(|brain| take(&mut brain.about)),
            conduct: self.brains.map(|brain| brain.conduct),
            opening,
            moves,
            decisions: decisions::of(self.game.actions()),
            result: winner.into(),
            ending,
            reason,
            last_lines,
            date: humantime::format_rfc3339(std::time::SystemTime::now()).to_string()[..10]
                .to_owned(),
        }
    }
}

fn illegal(Xy(x, y): Xy, why: &str) -> Fault {
    Fault::Forfeit(Ending::Illegal, format!("played {x},{y}, which is {why}"))
}
