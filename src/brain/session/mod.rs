//! What each command does.

mod analysis;
#[cfg(feature = "cli")]
mod database;
mod opening;
mod swap2;

use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::game::BrainGame;
use super::input::{Context, Request};
use super::libraries::Libraries;
use super::time_control::TimeControl;
use crate::brain::protocol::{AtPosition, Command, Dialect, Info, Owner, Reply, Xy};
use crate::engine::{Engine, Options, Query, Report, by_urgency};
use crate::game::{Bitboard, Color, Point, Position, Rule, Size};

/// The least time between two live updates, so that a GUI is not swamped.
const LIVE_INTERVAL: Duration = Duration::from_millis(100);

/// The reason for an `ERROR` reply. A command that fails has changed nothing.
type Refusal = String;

pub struct Session {
    output: fn(&Reply<'_>, Dialect),
    engine: Engine,
    game: Option<BrainGame>,
    rule: Rule,
    /// Managers name the rule after `START`, or never.
    is_rule_known: bool,
    time: TimeControl,
    dialect: Dialect,
    /// Yixin-Board's `show_detail`.
    detail: i64,
    /// The moves that Yixin-Board's user has ruled out.
    blocked: Bitboard,
    self_play: SelfPlay,
    /// Faults in the settings, held back until a manager is ready to show them.
    warnings: Vec<String>,
    last_move_sent: Instant,
    /// The position after our move, for as long as the opponent may be thinking about it.
    pondered: Option<Position>,
    #[cfg(feature = "cli")]
    database: Option<super::open_database::OpenFile>,
    pub libraries: Option<Libraries>,
}

/// In qpiskvork's continuous game one brain plays both colours, and each `time_left` asks for
/// the next move. Only qpiskvork sends `ABOUT` after `START`, which tells it from Piskvork's.
#[derive(Default)]
struct SelfPlay {
    is_continuous: bool,
    is_qpiskvork: bool,
    is_running: bool,
}

impl Session {
    pub fn new(options: Options, warnings: Vec<String>, output: fn(&Reply<'_>, Dialect)) -> Self {
        Self {
            output,
            engine: Engine::new(options),
            game: None,
            rule: Rule::default(),
            is_rule_known: false,
            time: TimeControl::default(),
            dialect: Dialect::default(),
            detail: 0,
            blocked: Bitboard::EMPTY,
            self_play: SelfPlay::default(),
            warnings,
            last_move_sent: Instant::now(),
            pondered: None,
            #[cfg(feature = "cli")]
            database: None,
            libraries: None,
        }
    }

    /// `None` once the input has closed.
    pub fn await_request(&mut self, requests: &Receiver<Request>) -> Option<Request> {
        let wait = || requests.recv().ok();
        requests.try_recv().ok().or_else(|| self.engine.ponder_while(self.pondered.as_ref(), wait))
    }

    pub fn handle(&mut self, Request { command, context }: Request) -> ControlFlow<()> {
        if command == Command::End || context.is_abandoned() {
            return ControlFlow::Break(());
        }
        self.dialect = context.dialect;
        // Yixin-Board asks for the fouls and the database after every move.
        if !matches!(
            command,
            Command::Info(_)
                | Command::ShowForbidden
                | Command::AtPosition(AtPosition::Moves(_), _)
        ) {
            self.pondered = None;
        }
        if let Err(reason) = self.obey(command, &context) {
            self.send(Reply::Error(&reason));
        }
        ControlFlow::Continue(())
    }

    fn obey(&mut self, command: Command, context: &Context) -> Result<(), Refusal> {
        match command {
            Command::Start(size) => self.start(size),
            Command::Restart => {
                let size = self.game()?.size;
                self.start(size);
            }
            Command::Begin if self.game()?.is_empty() => self.move_as_it_stands(1, context)?,
            Command::Begin => return Err("BEGIN needs an empty board".to_owned()),
            Command::Turn(xy) => {
                let mut game = self.game()?.clone();
                game.place(xy, Owner::Opponent)?;
                self.move_in(game, 1, context)?;
            }
            Command::Board(stones) => self.move_on_board(&stones, context)?,
            Command::Swap2(moves) => self.swap2(moves, false, context)?,
            Command::Swap2Step(stones) => self.swap2_step(stones, context)?,
            Command::SoosyrvStep { step, count, moves } => {
                self.soosyrv_step(step, count, &moves, context)?
            }
            Command::Opening(rule, actions) => self.opening(rule, &actions, context)?,
            Command::OpeningRule(rule) => self.send(Reply::OpeningRule(rule)),
            Command::Takeback(xy) => {
                self.game()?.take_back(xy)?;
                self.send(Reply::Ok);
            }
            Command::Play(xy) => {
                let point = self.game()?.place(xy, Owner::Own)?;
                self.send(Reply::Move(point));
            }
            Command::Info(info) => {
                if let Err(reason) = self.apply(info, context) {
                    self.send(Reply::Message(&reason));
                }
            }
            Command::About => {
                self.self_play.is_qpiskvork = self.game.is_some();
                self.send(Reply::About);
            }
            Command::ShowInfo => self.send(Reply::Capabilities),
            Command::SetBoard(stones) => {
                self.game = Some(BrainGame::from_stones(self.game()?.size, &stones)?)
            }
            Command::BestMoves(lines) => self.move_as_it_stands(lines, context)?,
            Command::SearchDefences => self.search_defences(context)?,
            Command::Balance(stones, bias) => self.balance(stones, bias, context)?,
            Command::Block(points) => self.block(&points, true)?,
            Command::Unblock(points) => self.block(&points, false)?,
            Command::UnblockAll => self.blocked = Bitboard::EMPTY,
            Command::ShowForbidden => self.show_forbidden()?,
            Command::ClearHash => self.engine.clear(),
            Command::AtPosition(..) | Command::OnFile(..) | Command::SaveDatabase => {
                self.use_database(command)
            }
            Command::Invalid(reason) => return Err(reason),
            Command::Unknown(word) => self.send(Reply::Unknown(&word)),
            // The input thread has acted on these already.
            Command::Stop | Command::End => {}
        }
        Ok(())
    }

    /// A fault is only a message, since the GUI waits for no answer to these.
    #[cfg(feature = "cli")]
    fn use_database(&mut self, command: Command) {
        let done = match command {
            Command::AtPosition(command, moves) => self.at_position(command, &moves),
            Command::OnFile(command, name) => self.on_file(command, &name),
            _ => self.save_database(),
        };
        done.unwrap_or_else(|error| self.send(Reply::Message(&format!("{error:#}"))));
    }

    #[cfg(not(feature = "cli"))]
    fn use_database(&mut self, command: Command) {
        if !matches!(command, Command::AtPosition(AtPosition::Moves(_), _) | Command::SaveDatabase)
        {
            self.send(Reply::Message("this brain is built for Gomocup, with no database"));
        }
    }

    /// Saves what has to be, and leaves the tables to the system, which takes them back faster.
    pub fn close(mut self) {
        self.use_database(Command::SaveDatabase);
        #[cfg(feature = "cli")]
        {
            self.engine.set_aside_store();
            self.database = None;
        }
        std::mem::forget(self);
    }

    fn send(&self, reply: Reply<'_>) {
        (self.output)(&reply, self.dialect);
    }

    fn game(&mut self) -> Result<&mut BrainGame, Refusal> {
        self.game.as_mut().ok_or_else(|| "there is no board: send START first".to_owned())
    }

    fn start(&mut self, size: Size) {
        self.game = Some(BrainGame::new(size));
        self.self_play.is_running = false;
        // Yixin-Board sends START before every position of the same game.
        if self.dialect == Dialect::Piskvork {
            self.engine.clear();
            // Most managers start the clock only after the OK.
            self.engine.warm_up(self.is_rule_known.then_some(self.rule));
            self.time.new_game();
        }
        for warning in std::mem::take(&mut self.warnings) {
            self.send(Reply::Message(&warning));
        }
        self.send(Reply::Ok);
    }

    fn apply(&mut self, info: Info, context: &Context) -> Result<(), Refusal> {
        match info {
            Info::TurnTime(time) => self.time.turn_time = Some(time),
            Info::MatchTime(time) => {
                self.time.match_time = time;
                self.time.new_game();
            }
            Info::TimeLeft(left) => {
                self.time.announced = Some(left);
                if self.self_play.is_running {
                    let game = self.game()?.clone();
                    self.move_for_either_side(game, context)?;
                }
            }
            Info::Increment(time) => self.time.increment = time,
            Info::MaxMemory(bytes) => {
                self.engine.set_memory_limit(bytes);
                self.engine.fit_book()?;
            }
            Info::MaxNodes(nodes) => self.time.max_nodes = nodes,
            Info::MaxDepth(plies) => self.time.max_depth = plies,
            Info::Rule { rule, is_continuous } => {
                (self.rule, self.self_play.is_continuous) = (rule, is_continuous);
                self.is_rule_known = true;
                self.engine.warm_up(Some(rule));
            }
            Info::HashSize(megabytes) => self.set_option("memory", &megabytes.to_string())?,
            Info::Detail(detail) => self.detail = detail,
            Info::UsesDatabase(is_used) => self.engine.options_mut().reads_store = is_used,
            Info::IsReadOnly(is_so) => self.engine.options_mut().writes_store = !is_so,
            Info::Option { key, value } => self.set_option(&key, &value)?,
            Info::Ignored => {}
            Info::Invalid(reason) => return Err(reason),
        }
        Ok(())
    }

    fn set_option(&mut self, key: &str, value: &str) -> Result<(), Refusal> {
        self.engine.options_mut().set(key, value).map_err(|error| error.to_string())?;
        self.engine.fit_book()
    }

    fn show_forbidden(&mut self) -> Result<(), Refusal> {
        let rule = self.rule;
        let position = self.game()?.for_side_to_move().position(rule)?;
        let is_foul = |&point: &Point| position.board().is_forbidden(point, Color::Black);
        let fouls: Vec<Point> = position.size().points().filter(is_foul).collect();
        self.send(Reply::Forbidden(&fouls));
        Ok(())
    }

    fn move_on_board(&mut self, stones: &[(Xy, Owner)], context: &Context) -> Result<(), Refusal> {
        let game = BrainGame::from_stones(self.game()?.size, stones)?;
        self.self_play.is_running = self.self_play.is_continuous
            && self.self_play.is_qpiskvork
            && stones.iter().all(|&(_, owner)| owner == Owner::Neither);
        if self.self_play.is_running {
            self.move_for_either_side(game, context)
        } else {
            self.move_in(game, 1, context)
        }
    }

    fn move_as_it_stands(&mut self, lines: usize, context: &Context) -> Result<(), Refusal> {
        let game = self.game()?.for_side_to_move();
        self.move_in(game, lines, context)
    }

    fn move_for_either_side(
        &mut self,
        mut game: BrainGame,
        context: &Context,
    ) -> Result<(), Refusal> {
        game.take_the_side_to_move();
        self.move_in(game, 1, context)
    }

    /// Thinks, replies, and only then makes `game` the current one.
    fn move_in(
        &mut self,
        mut game: BrainGame,
        lines: usize,
        context: &Context,
    ) -> Result<(), Refusal> {
        // A request that had to wait behind another search is charged from that one's end.
        let started = context.received.max(self.last_move_sent);
        let mut position = game.position(self.rule)?;
        let emergency_move = *by_urgency(&position).first().ok_or("the board is full")?;
        let thought = self.think(&position, lines, started, context).map(Report::searched);
        if context.is_abandoned() {
            return Ok(());
        }
        let point = thought.as_ref().map_or(emergency_move, Report::best_move);
        self.summarise(thought.as_ref(), game.size);
        self.send(Reply::Move(point));
        log::debug!("played {point} after {:?}", started.elapsed());
        #[cfg(feature = "cli")]
        let searched = (crate::game::Key::of(position.board()), game.points());
        game.place_own(point);
        self.pondered = position.play(point).is_ok().then_some(position);
        self.end_turn(game, started);
        #[cfg(feature = "cli")]
        self.save_search(searched.0, &searched.1);
        Ok(())
    }

    fn end_turn(&mut self, game: BrainGame, started: Instant) {
        self.last_move_sent = Instant::now();
        self.time.charge(started.elapsed());
        self.game = Some(game);
    }

    fn summarise(&self, report: Option<&Report>, size: Size) {
        self.send(match report {
            None => Reply::Message("the search failed, so this move is by force"),
            Some(report) if self.engine.options().is_uci_like => Reply::UciLike(report),
            Some(report) => Reply::Summary(report, size),
        });
    }

    fn think(
        &mut self,
        position: &Position,
        lines: usize,
        started: Instant,
        context: &Context,
    ) -> Option<Report> {
        let (is_live, is_detailed) =
            (self.dialect == Dialect::Yixin && self.detail >= 1, self.detail >= 2);
        let show = |report: &Report| {
            if is_live && !context.is_abandoned() {
                (self.output)(&Reply::Live { report, is_detailed }, Dialect::Yixin);
            }
        };
        let is_uci_like = self.engine.options().is_uci_like;
        let mut next_update = LIVE_INTERVAL;
        let mut observe = |report: &Report| {
            if report.elapsed >= next_update {
                next_update = report.elapsed + LIVE_INTERVAL;
                let report = &report.clone().searched();
                show(report);
                if is_uci_like && !context.is_abandoned() {
                    (self.output)(&Reply::UciLike(report), self.dialect);
                }
            }
        };
        let limits = self.time.limits(started.elapsed());
        let query = Query::default().lines(lines).exclude(self.blocked.iter());
        let has_block = !(self.blocked & *position.board().empty_points()).is_empty();
        let search = |engine: &mut Engine| {
            let stop = &context.hurry;
            let studied =
                has_block.then(|| engine.study(position, &limits, &query, stop, &mut observe));
            // If every move is blocked, the GUI still needs one.
            studied
                .and_then(Result::ok)
                .or_else(|| engine.analyze(position, &limits, lines, stop, observe).ok())
        };
        self.engine.guarded(search).flatten().inspect(show)
    }
}
