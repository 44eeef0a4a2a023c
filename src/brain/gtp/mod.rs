//! The loop that joins GTP to the engine. A controller waits for each reply, so nothing has to be
//! read during a search.

mod clock;

use std::io::BufRead;
use std::time::{Duration, Instant};

use self::clock::Clock;
use super::time_control::DEFAULT_TURN_TIME;
use super::{output, safety_net};
use crate::brain::protocol::LineReader;
use crate::brain::protocol::gtp::{COMMANDS, Command, Dialect, Overtime, Request};
use crate::engine::search::Limits;
use crate::engine::{Engine, Options};
use crate::game::{Color, Point, Position, Size, Variant, diagram};

/// What the controller does not say.
pub struct GtpSettings {
    pub dialect: Dialect,
    pub variant: Variant,
    pub size: Size,
    /// The time that the controller takes to pass on a move.
    pub lag: Duration,
    pub limits: Limits,
}

struct Session {
    settings: GtpSettings,
    engine: Engine,
    /// Standard GTP lets a colour pass, or move twice running.
    moves: Vec<(Color, Option<Point>)>,
    position: Position,
    /// What each game starts with, by `time_settings`.
    main_time: Option<Duration>,
    overtime: Option<Overtime>,
    /// By colour.
    clocks: [Option<Clock>; 2],
    /// The side that Mizi last moved for in this game.
    own: Option<Color>,
}

/// Plays until `quit` or the end of the input.
pub fn run(settings: GtpSettings, options: Options) {
    safety_net::silence_panics();
    converse(settings, options, std::io::stdin().lock(), |reply| _ = output::print(reply));
}

pub fn converse(settings: GtpSettings, options: Options, input: impl BufRead, send: fn(&str)) {
    let dialect = settings.dialect;
    let mut session = Session {
        engine: Engine::new(options),
        moves: Vec::new(),
        position: Position::new(settings.variant.rule, settings.size),
        main_time: None,
        overtime: None,
        clocks: [None; 2],
        own: None,
        settings,
    };
    let mut requests = LineReader(input).filter_map(|line| Request::parse(&line, dialect));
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
        let side = self.position.side_to_move();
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
                self.clocks[color.index()] = Some(Clock::new(left, stones, self.overtime));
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
        self.moves.clear();
        self.replay();
        self.reset_clocks();
        self.own = None;
        self.engine.clear();
    }

    fn reset_clocks(&mut self) {
        self.clocks = [self.main_time.map(|time| Clock::new(time, 0, self.overtime)); 2];
    }

    fn replay(&mut self) {
        self.position = Position::new(self.settings.variant.rule, self.settings.size);
        for (color, point) in std::mem::take(&mut self.moves) {
            self.record(color, point);
        }
    }

    fn record(&mut self, color: Color, point: Option<Point>) {
        self.moves.push((color, point));
        self.position.give_move_to(color);
        match point {
            Some(point) => self.position.play(point).expect("the move has been checked"),
            None => self.position.give_move_to(!color),
        }
    }

    fn position_for(&self, color: Color) -> Position {
        let mut position = self.position.clone();
        position.give_move_to(color);
        position
    }

    fn play(&mut self, color: Color, point: Option<Point>) -> Result<(), String> {
        let GtpSettings { variant, dialect, .. } = self.settings;
        let played = point.map(|point| variant.play(&mut self.position_for(color), point));
        played.transpose().map_err(|refusal| match dialect {
            Dialect::Relay => format!("illegal move: {refusal}"),
            Dialect::Standard => "illegal move".to_owned(),
        })?;
        self.record(color, point);
        Ok(())
    }

    fn undo(&mut self) -> Result<(), String> {
        self.moves.pop().ok_or(match self.settings.dialect {
            Dialect::Relay => "there is no move to undo",
            Dialect::Standard => "cannot undo",
        })?;
        self.replay();
        Ok(())
    }

    fn draw(&self) -> String {
        let board = diagram::draw_lettered(&self.position, |x| self.settings.dialect.column(x));
        format!("\n{board}")
    }

    fn score(&self) -> Result<String, String> {
        let score = match self.position.outcome().ok_or("cannot score")?.winner() {
            Some(Color::Black) => "B+1",
            Some(Color::White) => "W+1",
            None => "0",
        };
        Ok(score.to_owned())
    }

    fn generate(&mut self, color: Color) -> Result<String, String> {
        let side = self.position.side_to_move();
        match (self.settings.dialect, self.position.outcome()) {
            (Dialect::Relay, _) if color != side => {
                return Err(format!("it is player {}'s turn", side.index()));
            }
            // A Go controller knows nothing of fives: its games end on a resignation or two passes.
            (Dialect::Standard, Some(end)) if end.winner() == Some(!color) => {
                return Ok("resign".to_owned());
            }
            (Dialect::Standard, Some(_)) => {
                self.record(color, None);
                return Ok("pass".to_owned());
            }
            _ => {}
        }
        let (started, position) = (Instant::now(), self.position_for(color));
        let (limits, clock) = (self.settings.limits.clone(), &mut self.clocks[color.index()]);
        let limits = match clock {
            Some(clock) => clock.limit(limits, self.settings.lag, position.board()),
            None if limits == Limits::default() => limits.turn_time(DEFAULT_TURN_TIME),
            None => limits,
        };
        let point = match safety_net::catch(&position, || self.engine.search(&position, &limits)) {
            Ok(report) => report.map_err(|over| over.to_string())?.best_move(),
            Err(emergency_move) => {
                self.engine.clear();
                emergency_move
            }
        };
        if let Some(clock) = clock {
            clock.charge(started.elapsed().saturating_add(self.settings.lag));
        }
        self.record(color, Some(point));
        self.own = Some(color);
        Ok(self.settings.dialect.vertex(point))
    }
}
