//! The loop that joins GTP to the engine. The relay waits for each reply, so nothing has to be read
//! during a search.

use std::io::BufRead;
use std::time::{Duration, Instant};

use super::time_control::DEFAULT_TURN_TIME;
use super::{output, safety_net};
use crate::engine::{Engine, Options};
use crate::game::{Color, Position, Size, Variant};
use crate::protocol::LineReader;
use crate::protocol::gtp::{Command, Request};
use crate::search::Limits;

/// What the relay does not say.
pub struct Terms {
    pub variant: Variant,
    pub size: Size,
    /// The time that the relay takes to pass on a move.
    pub lag: Duration,
    pub limits: Limits,
}

struct Session {
    terms: Terms,
    engine: Engine,
    position: Position,
    /// By colour.
    clocks: [Option<Duration>; 2],
    /// The side that Mizi last moved for in this game.
    own: Option<Color>,
}

/// Plays until `quit` or the end of the input.
pub fn run(terms: Terms, options: Options) {
    safety_net::silence_panics();
    converse(terms, options, std::io::stdin().lock(), |reply| _ = output::print(reply));
}

pub fn converse(terms: Terms, options: Options, input: impl BufRead, send: fn(&str)) {
    let position = Position::new(terms.variant.rule, terms.size);
    let mut session =
        Session { terms, engine: Engine::new(options), position, clocks: [None; 2], own: None };
    let mut requests = LineReader(input).filter_map(|line| Request::parse(&line));
    while let Some(request) = session.ponder_while(|| requests.next()) {
        let command = request.command.as_ref().map_err(String::clone);
        send(&request.reply(&command.and_then(|command| session.obey(command))));
        if request.command == Ok(Command::Quit) {
            break;
        }
    }
}

impl Session {
    fn ponder_while<T>(&mut self, wait: impl FnOnce() -> T) -> T {
        let is_their_turn = self.own == Some(!self.position.side_to_move());
        self.engine.ponder_while(is_their_turn.then_some(&self.position), wait)
    }

    /// The text of the reply. A command that fails has changed nothing.
    fn obey(&mut self, command: &Command) -> Result<String, String> {
        match *command {
            Command::Game(ref name) if name == self.game_name() => self.clear(),
            Command::Game(_) => return Err(format!("the game is {}", self.game_name())),
            Command::ClearBoard => self.clear(),
            Command::Play(color, point) => {
                self.check_turn(color)?;
                let played = self.terms.variant.play(&mut self.position, point);
                played.map_err(|refusal| format!("illegal move: {refusal}"))?;
            }
            Command::GenMove(color) => return self.generate(color),
            Command::TimeLeft(color, left) => self.clocks[color.index()] = Some(left),
            Command::Undo => drop(self.position.undo().ok_or("there is no move to undo")?),
            Command::Player => return Ok(self.position.side_to_move().index().to_string()),
            Command::Name => return Ok("Mizi".to_owned()),
            Command::Version => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            Command::Quit => {}
        }
        Ok(String::new())
    }

    fn game_name(&self) -> &'static str {
        if self.terms.variant.is_outer_open { "outer-open-gomoku" } else { "gomoku" }
    }

    fn clear(&mut self) {
        self.position = Position::new(self.terms.variant.rule, self.terms.size);
        (self.clocks, self.own) = ([None; 2], None);
        self.engine.clear();
    }

    fn check_turn(&self, color: Color) -> Result<(), String> {
        let side = self.position.side_to_move();
        if color == side { Ok(()) } else { Err(format!("it is player {}'s turn", side.index())) }
    }

    fn generate(&mut self, color: Color) -> Result<String, String> {
        self.check_turn(color)?;
        let (started, clock) = (Instant::now(), &mut self.clocks[color.index()]);
        let limits = self.terms.limits.clone();
        let limits = match *clock {
            Some(left) => limits.relayed_match_time(left, self.terms.lag, self.position.board()),
            None if limits == Limits::default() => limits.turn_time(DEFAULT_TURN_TIME),
            None => limits,
        };
        let search = || self.engine.search(&self.position, &limits);
        let point = match safety_net::catch(&self.position, search) {
            Ok(report) => report.map_err(|over| over.to_string())?.best_move(),
            Err(emergency_move) => {
                self.engine.clear();
                emergency_move
            }
        };
        self.position.play(point).map_err(|error| error.to_string())?;
        self.own = Some(color);
        *clock = clock.map(|left| left.saturating_sub(started.elapsed()));
        Ok(point.to_string().to_ascii_uppercase())
    }
}
