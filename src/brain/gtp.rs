//! The loop that joins GTP to the engine. A controller waits for each reply, so nothing has to be
//! read during a search.

use std::io::{BufRead, Write};
use std::time::{Duration, Instant, SystemTime};

use super::output;
use super::time_control::DEFAULT_TURN_TIME;
use crate::brain::protocol::LineReader;
use crate::brain::protocol::gtp::{COMMANDS, Command, Dialect, Request};
use crate::engine::search::{Limits, StopSignal, Variation};
use crate::engine::{Engine, GameOver, Options};
use crate::game::{Action, Clock, Color, Game, Overtime, Point, Position, Size, Variant, diagram};
use crate::sys::logging;

/// What the controller does not say.
pub struct GtpSettings {
    pub dialect: Dialect,
    pub variant: Variant,
    pub size: Size,
    /// The time that the controller takes to pass on a move.
    pub lag: Duration,
    pub limits: Limits,
}

/// A game in which Mizi has moved, as far as it has come.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line keeps games"))]
pub struct Round<'a> {
    pub game: &'a Game,
    pub own: Color,
    pub started: SystemTime,
    /// For each action: how long it took, and what Mizi expected if it was its own.
    pub turns: &'a [(Duration, Option<Variation>)],
}

struct Session {
    settings: GtpSettings,
    engine: Engine,
    game: Game,
    /// What each game starts with, by `time_settings`.
    main_time: Option<Duration>,
    overtime: Option<Overtime>,
    /// By colour.
    clocks: [Option<Clock>; 2],
    /// The side that Mizi last moved for in this game.
    own: Option<Color>,
    started: SystemTime,
    turns: Vec<(Duration, Option<Variation>)>,
    /// When the latest action was made.
    moved: Instant,
}

/// Plays until `quit` or the end of the input. `keep` is shown the game after each reply that changed it.
pub fn run(settings: GtpSettings, options: Options, keep: impl Fn(Round<'_>)) {
    logging::keep_off_stderr(|line| _ = writeln!(std::io::stderr(), "{line}"));
    converse(settings, options, std::io::stdin().lock(), |reply| _ = output::print(reply), keep);
}

pub fn converse(
    settings: GtpSettings,
    options: Options,
    input: impl BufRead,
    send: fn(&str),
    keep: impl Fn(Round<'_>),
) {
    let dialect = settings.dialect;
    let mut session = Session {
        engine: Engine::new(options),
        game: Game::new(settings.variant, settings.size),
        main_time: None,
        overtime: None,
        clocks: [None; 2],
        own: None,
        started: SystemTime::now(),
        turns: Vec::new(),
        moved: Instant::now(),
        settings,
    };
    let lines = LineReader(input).inspect(|line| log::debug!("received {:?}", line.text));
    let mut requests = lines.filter_map(|line| Request::parse(&line, dialect));
    while let Some(request) = session.ponder_while(|| requests.next()) {
        let before = session.turns.len();
        let command = request.command.as_ref().map_err(String::clone);
        let reply = request.reply(&command.and_then(|command| session.obey(command)));
        log::debug!("sent {reply:?}");
        send(&reply);
        // A controller does not say that a game is over, and a crash should not cost it.
        if let Some(own) = session.own.filter(|_| session.turns.len() > before) {
            keep(Round {
                game: &session.game,
                own,
                started: session.started,
                turns: &session.turns,
            });
        }
        if request.command == Ok(Command::Quit) {
            break;
        }
    }
}

impl Session {
    fn ponder_while<T>(&mut self, wait: impl FnOnce() -> T) -> T {
        let is_their_turn = self.own == Some(!self.game.position().side_to_move());
        self.engine.ponder_while(is_their_turn.then_some(self.game.position()), wait)
    }

    /// The text of the reply. A command that fails has changed nothing.
    fn obey(&mut self, command: &Command) -> Result<String, String> {
        let side = self.game.position().side_to_move();
        match *command {
            Command::Game(ref name) if name == self.game_name() => self.clear(),
            Command::Game(_) => return Err(format!("the game is {}", self.game_name())),
            Command::ClearBoard => self.clear(),
            Command::BoardSize(size) => {
                self.settings.size = size;
                self.clear();
            }
            Command::Play(color, point) => self.play(color.unwrap_or(side), point)?,
            Command::GenMove(color) => return self.generate(color),
            Command::TimeSettings(main_time, overtime) => {
                (self.main_time, self.overtime) = (main_time, overtime);
                self.reset_clocks();
            }
            Command::TimeLeft(color, left, stones) => {
                self.clocks[color.index()] = Some(Clock { stones, ..self.clock(left) });
            }
            Command::Undo => self.undo()?,
            Command::Player => return Ok(side.index().to_string()),
            Command::ShowBoard => return Ok(self.draw()),
            Command::FinalScore => return self.score(),
            Command::Name => return Ok("Mizi".to_owned()),
            Command::Version => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            Command::ProtocolVersion => return Ok("2".to_owned()),
            Command::IsKnown(ref name) => return Ok(COMMANDS.contains(&name.as_str()).to_string()),
            Command::List => return Ok(COMMANDS.join("\n")),
            Command::Komi | Command::Quit => {}
        }
        Ok(String::new())
    }

    fn game_name(&self) -> &'static str {
        if self.settings.variant.opening.starts_outside() { "outer-open-gomoku" } else { "gomoku" }
    }

    fn clear(&mut self) {
        self.game = Game::new(self.settings.variant, self.settings.size);
        self.reset_clocks();
        (self.own, self.turns, self.started, self.moved) =
            (None, Vec::new(), SystemTime::now(), Instant::now());
        self.engine.clear();
    }

    fn reset_clocks(&mut self) {
        self.clocks = [self.main_time.map(|time| self.clock(time)); 2];
    }

    fn clock(&self, left: Duration) -> Clock {
        Clock { lag: self.settings.lag, overtime: self.overtime, ..Clock::new(left) }
    }

    fn play(&mut self, color: Color, point: Option<Point>) -> Result<(), String> {
        let action = point.map_or(Action::Pass(color), |point| Action::Stone(color, point));
        self.game.enter(action).map_err(|refusal| match self.settings.dialect {
            Dialect::Relay => format!("illegal move: {refusal}"),
            Dialect::Standard => "illegal move".to_owned(),
        })?;
        self.note(None);
        Ok(())
    }

    fn note(&mut self, expected: Option<Variation>) {
        self.turns.push((std::mem::replace(&mut self.moved, Instant::now()).elapsed(), expected));
    }

    fn undo(&mut self) -> Result<(), String> {
        self.game.undo().ok_or(match self.settings.dialect {
            Dialect::Relay => "there is no move to undo",
            Dialect::Standard => "cannot undo",
        })?;
        self.turns.pop();
        Ok(())
    }

    fn draw(&self) -> String {
        let board =
            diagram::draw_lettered(self.game.position(), |x| self.settings.dialect.column(x));
        format!("\n{board}")
    }

    fn score(&self) -> Result<String, String> {
        let score = match self.game.position().outcome().ok_or("cannot score")?.winner() {
            Some(Color::Black) => "B+1",
            Some(Color::White) => "W+1",
            None => "0",
        };
        Ok(score.to_owned())
    }

    fn generate(&mut self, color: Color) -> Result<String, String> {
        let side = self.game.position().side_to_move();
        match (self.settings.dialect, self.game.position().outcome()) {
            (Dialect::Relay, _) if color != side => {
                return Err(format!("it is player {}'s turn", side.index()));
            }
            // A Go controller knows nothing of fives: its games end on a resignation or two passes.
            (Dialect::Standard, Some(end)) if end.winner() == Some(!color) => {
                return Ok("resign".to_owned());
            }
            (Dialect::Standard, Some(_)) => {
                return self.play(color, None).map(|()| "pass".to_owned());
            }
            (Dialect::Relay, Some(end)) => return Err(GameOver(end).to_string()),
            (_, None) => {}
        }
        let (started, mut game) = (Instant::now(), self.game.clone());
        if color != side {
            game.apply(Action::Pass(side)).map_err(|refusal| refusal.to_string())?;
            // Nobody has passed, so there is no draw to take.
            game = Position::from(game).into();
        }
        let (limits, clock) = (self.settings.limits.clone(), &mut self.clocks[color.index()]);
        let limits = match clock {
            Some(clock) => limits.on_clock(*clock),
            None if limits == Limits::default() => limits.turn_time(DEFAULT_TURN_TIME),
            None => limits,
        };
        let turn = self.engine.decide(&game, &limits, &StopSignal::default(), |_| {});
        let action = turn.actions[0];
        self.engine.save_if_free();
        clock.iter_mut().for_each(|clock| clock.charge(started.elapsed()));
        self.game.apply(action).map_err(|refusal| refusal.to_string())?;
        self.note(turn.report.map(|report| report.best().clone()));
        self.own = Some(color);
        Ok(action
            .point()
            .map(|point| self.settings.dialect.vertex(point))
            .unwrap_or("pass".to_owned()))
    }
}
