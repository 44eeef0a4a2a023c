//! The manager's side of the protocol, for one brain in one game.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::chatter::{self, kept, keyword};
use super::event::Player;
use super::host::{FLOOD_BYTES, Output, Process};
use super::stall::StallWatch;
use super::transcript::{LINES_ON_RECORD, Log, Transcript};
use super::{Event, Launcher};
use crate::brain::protocol::{Xy, actions};
use crate::engine::search::StopSignal;
use crate::game::{Clock, Game, Point, Rule, Size};
use crate::records::played::{Conduct, Ending};

/// A brain that has said `ERROR`, and then done nothing for this long, is not going to move.
const IDLE_AFTER_ERROR: Duration = Duration::from_secs(1);
const MAX_COMPLAINTS: usize = 5;
/// How often a waiting referee checks the brain's memory and whether the run is being stopped.
const POLL: Duration = Duration::from_millis(100);
/// What managers send as `time_left` when there is no match clock.
const NO_CLOCK_MS: u128 = i32::MAX as u128;

/// Why a game cannot go on.
pub enum Fault {
    /// The brain loses, and this completes "Black ...".
    Forfeit(Ending, String),
    /// The run is being stopped, through no fault of the brain's.
    Interrupted,
    /// The referee was stopped for a while, so the clocks are wrong.
    Stalled,
}

pub enum Said {
    /// One move; or in Swap2 any number, where none means `SWAP`.
    Moves(Vec<Xy>),
    /// The words after `ACTIONS`.
    Actions(String),
}

pub struct Answer {
    pub said: Said,
    pub time: Duration,
    pub message: String,
    pub win_rate: Option<f32>,
}

pub struct Brain<'a> {
    process: Process,
    launcher: &'a Launcher,
    player: &'a Player,
    event: &'a Event,
    interrupt: &'a StopSignal,
    /// What it owes eats into the tolerance.
    clock: Option<Clock>,
    has_moved: bool,
    has_answered: bool,
    is_suspended: bool,
    error: Option<PendingError>,
    pub stalls: StallWatch,
    pub about: String,
    pub conduct: Conduct,
    pub transcript: Transcript<'a>,
}

/// An `ERROR` that came after a request. It may have been meant for an `INFO` before that, and then
/// the move is still to come.
struct PendingError {
    text: String,
    /// When the brain was last seen at work, and its processor time then.
    seen_busy: (Instant, Duration),
}

impl<'a> Brain<'a> {
    pub fn launch(
        launcher: &'a Launcher,
        player: &'a Player,
        event: &'a Event,
        interrupt: &'a StopSignal,
        log: Option<&'a Log>,
    ) -> Result<Self> {
        Ok(Self {
            process: Process::launch(launcher)?,
            launcher,
            player,
            event,
            interrupt,
            clock: player
                .match_time
                .map(|left| Clock { increment: player.increment, ..Clock::new(left) }),
            has_moved: false,
            has_answered: false,
            is_suspended: false,
            error: None,
            stalls: StallWatch::new(),
            about: String::new(),
            conduct: Conduct::default(),
            transcript: Transcript::new(&player.name, log),
        })
    }

    /// Sends `START`, awaits `OK`, and sends the settings. Many brains never answer `ABOUT`, so
    /// that is asked but not awaited.
    pub fn start(&mut self, round: usize) -> Result<(), Fault> {
        let (event, player) = (self.event, self.player);
        self.send(vec![start_line(event.size)]);
        self.stalls.resume();
        let deadline = Instant::now() + event.start_time;
        loop {
            let late = || format!("did not answer START within {:?}", event.start_time);
            let (text, _) = self.receive(deadline, late)?;
            match keyword(&text).0.as_str() {
                "OK" => break,
                "ERROR" | "UNKNOWN" => {
                    return Err(Fault::Forfeit(
                        Ending::Refused,
                        format!("refused to start: {}", kept(&text)),
                    ));
                }
                _ => {}
            }
        }

        let times = [player.turn_time, player.match_time.unwrap_or_default()];
        let mut settings = league_settings(times, player.memory, 2, event.rule.rule);
        settings.extend(
            (!player.increment.is_zero())
                .then(|| format!("time_increment {}", player.increment.as_millis())),
        );
        settings.extend(player.nodes.map(|nodes| format!("max_node {nodes}")));
        if player.command.is_none() {
            // A seed for each round keeps our own brain from repeating a game.
            settings.push(format!("seed {round}"));
        }
        // The protocol has no word for this rule, and tells brains to ignore keys that they lack.
        settings
            .extend(event.rule.opening.starts_outside().then(|| "opening outer-open".to_owned()));
        let info = self.launcher.info_lines(settings);
        self.send(std::iter::once("ABOUT".to_owned()).chain(info).collect());
        self.set_suspended(true);
        Ok(())
    }

    /// Asks for the move that follows `moves`, which did not start from a plain empty board if `has_opening`.
    pub fn ask(&mut self, moves: &[Point], has_opening: bool) -> Result<Answer, Fault> {
        let request =
            move_request(moves, !std::mem::replace(&mut self.has_moved, true) && has_opening);
        self.exchange(request, |line| Some(Said::Moves(vec![parse_move(line)?])))
    }

    pub fn ask_swap2(&mut self, moves: &[Point]) -> Result<Answer, Fault> {
        let stones = moves.iter().map(|point| format!("{},{}", point.x(), point.y()));
        let request =
            ["SWAP2BOARD".to_owned()].into_iter().chain(stones).chain(["DONE".to_owned()]);
        self.exchange(request.collect(), |line| parse_swap2(line).map(Said::Moves))
    }

    pub fn ask_opening(&mut self, game: &Game) -> Result<Answer, Fault> {
        let request =
            format!("OPENING {} {}", game.variant().opening, actions::write(game.actions()));
        self.exchange(vec![request.trim_end().to_owned()], |line| {
            let (word, rest) = keyword(line);
            (word == "ACTIONS").then(|| Said::Actions(rest.to_owned()))
        })
    }

    /// Whether it says that it knows the event's opening rule. `START` after the question shows that
    /// a brain which says nothing has heard it.
    pub fn knows_opening(&mut self) -> Result<bool, Fault> {
        let Event { rule, size, start_time, .. } = self.event;
        self.send(vec![format!("OPENINGRULE {}", rule.opening), start_line(*size)]);
        self.stalls.resume();
        let deadline = Instant::now() + *start_time;
        loop {
            let (text, _) = self.receive(deadline, String::new)?;
            match keyword(&text).0.as_str() {
                "OPENINGRULE" => return Ok(true),
                "OK" | "ERROR" | "UNKNOWN" => return Ok(false),
                _ => {}
            }
        }
    }

    /// Sends `question`, and runs the clock until a line comes that `parse` takes.
    fn exchange(
        &mut self,
        question: Vec<String>,
        parse: fn(&str) -> Option<Said>,
    ) -> Result<Answer, Fault> {
        // What was said out of turn is no answer to this request.
        while let Ok(output) = self.process.output.try_recv() {
            self.note(output)?;
        }
        let left_ms = self.clock.map_or(NO_CLOCK_MS, |clock| clock.left.as_millis());
        let mut request = vec![format!("INFO time_left {}", left_ms.min(NO_CLOCK_MS))];
        request.extend(question);

        let tolerance = self.event.tolerance;
        let allowed = self
            .clock
            .unwrap_or(Clock::new(Duration::MAX))
            .allows(self.player.turn_time, tolerance);
        let limit = allowed.saturating_sub(tolerance);
        self.set_suspended(false);
        self.stalls.resume();
        let (asked, mut message, mut win_rate) = (Instant::now(), String::new(), None);
        self.send(request);
        loop {
            let late = || {
                format!(
                    "lost on time: no move within {} ms, tolerance included",
                    allowed.as_millis()
                )
            };
            let (text, at) =
                self.receive(asked + allowed, late).map_err(|fault| self.blame_error(fault))?;
            match (keyword(&text), parse(&text)) {
                (_, Some(said)) => {
                    let time = at.saturating_duration_since(asked);
                    self.set_suspended(true);
                    (self.has_answered, self.error) = (true, None);
                    self.conduct.overruns += u32::from(time > limit);
                    self.clock.iter_mut().for_each(|clock| clock.charge(time));
                    self.check_memory()?;
                    return Ok(Answer { said, time, message, win_rate });
                }
                ((word, rest), _) if word == "MESSAGE" => {
                    (message, win_rate) = (kept(rest), chatter::win_rate(rest).or(win_rate));
                }
                ((word, _), _) if word == "ERROR" && !self.is_about_a_setting(&text) => {
                    let seen_busy = (Instant::now(), self.process.cpu_time());
                    self.error = Some(PendingError { text: kept(&text), seen_busy });
                }
                // A bare UNKNOWN may be the late answer to ABOUT.
                ((word, rest), _)
                    if word == "UNKNOWN" && rest.to_ascii_uppercase().contains("SWAP2") =>
                {
                    return Err(Fault::Forfeit(Ending::Refused, "does not play Swap2".to_owned()));
                }
                ((word, rest), _) if word == "SUGGEST" => {
                    self.send(vec![format!("PLAY {}", kept(rest))])
                }
                _ => {}
            }
        }
    }

    fn is_about_a_setting(&self, line: &str) -> bool {
        let options = self.launcher.options.keys().map(String::as_str);
        ["info", "about", "folder", "time_left"]
            .into_iter()
            .chain(options)
            .any(|word| chatter::mentions(line, word))
    }

    /// A brain that goes silent after an `ERROR` has lost by that, not on time.
    fn blame_error(&mut self, fault: Fault) -> Fault {
        match (fault, self.error.take()) {
            (Fault::Forfeit(Ending::Time, _), Some(PendingError { text, .. })) => {
                Fault::Forfeit(Ending::Error, format!("answered a request for a move with {text}"))
            }
            (fault, _) => fault,
        }
    }

    fn is_idle_after_error(&mut self) -> bool {
        let Some(PendingError { seen_busy, .. }) = &mut self.error else { return false };
        let cpu_time = self.process.cpu_time();
        if cpu_time > seen_busy.1 {
            *seen_busy = (Instant::now(), cpu_time);
        }
        seen_busy.0.elapsed() >= IDLE_AFTER_ERROR
    }

    fn set_suspended(&mut self, is_suspended: bool) {
        if self.event.suspend
            && std::mem::replace(&mut self.is_suspended, is_suspended) != is_suspended
        {
            self.process.set_suspended(is_suspended);
        }
    }

    pub fn say_end(&mut self) {
        self.set_suspended(false);
        self.send(vec!["END".to_owned()]);
    }

    pub fn let_go(&mut self) {
        self.process.let_go();
    }

    fn send(&mut self, lines: Vec<String>) {
        lines.iter().for_each(|line| self.transcript.add('>', line));
        let end = if cfg!(windows) { "\r\n" } else { "\n" };
        self.process.write(lines.join(end) + end);
    }

    /// The next line on stdout, and when it came.
    fn receive(
        &mut self,
        deadline: Instant,
        late: impl Fn() -> String,
    ) -> Result<(String, Instant), Fault> {
        loop {
            if self.interrupt.is_stopped() {
                return Err(Fault::Interrupted);
            }
            let wait = deadline.saturating_duration_since(Instant::now());
            let received = self.process.output.recv_timeout(wait.min(POLL));
            self.stalls.tick(wait.min(POLL));
            if self.stalls.was_stopped() {
                return Err(Fault::Stalled);
            }
            let output = match received {
                Ok(output) => output,
                Err(RecvTimeoutError::Timeout) if wait.is_zero() || self.is_idle_after_error() => {
                    return Err(Fault::Forfeit(Ending::Time, late()));
                }
                // A child of the brain may hold its output open after it has died.
                Err(RecvTimeoutError::Timeout)
                    if self.process.exit_status(Duration::ZERO).is_none() =>
                {
                    self.check_memory()?;
                    continue;
                }
                Err(_) => self.process.output.recv_timeout(POLL).unwrap_or(Output::Closed),
            };
            match self.note(output)? {
                Some((_, at)) if at > deadline => return Err(Fault::Forfeit(Ending::Time, late())),
                Some(line) => return Ok(line),
                None => {}
            }
        }
    }

    /// Puts `output` on record, and passes it on if it is a line of the protocol.
    fn note(&mut self, output: Output) -> Result<Option<(String, Instant)>, Fault> {
        match output {
            Output::Line { text, at } => {
                self.transcript.add('<', &text);
                if chatter::is_about(&text) {
                    self.about = kept(&text);
                } else if !self.has_answered && self.conduct.complaints.len() < MAX_COMPLAINTS {
                    let mut options = self.launcher.options.iter();
                    let rejects = options.any(|(key, value)| chatter::rejects(&text, key, value));
                    self.conduct.complaints.extend(rejects.then(|| kept(&text)));
                }
                return Ok(Some((text, at)));
            }
            Output::Stderr(text) => self.transcript.add('!', &text),
            Output::Flood => {
                let reason = format!("printed over {} MB for one move", FLOOD_BYTES >> 20);
                return Err(Fault::Forfeit(Ending::Flood, reason));
            }
            Output::Closed => {
                let status =
                    self.process.exit_status(POLL).unwrap_or("its output is closed".to_owned());
                // Its dying words come by another pipe, and may be a moment behind.
                for _ in 0..LINES_ON_RECORD {
                    let Ok(Output::Stderr(text)) = self.process.output.recv_timeout(POLL) else {
                        break;
                    };
                    self.transcript.add('!', &text);
                }
                return Err(Fault::Forfeit(Ending::Crash, format!("crashed ({status})")));
            }
        }
        Ok(None)
    }

    fn check_memory(&mut self) -> Result<(), Fault> {
        let (used, limit) = (self.process.memory(), self.player.memory);
        self.conduct.memory = self.conduct.memory.max(used);
        if limit > 0 && used > limit {
            let reason =
                format!("used {} MiB of memory, with {} MiB allowed", used >> 20, limit >> 20);
            return Err(Fault::Forfeit(Ending::Memory, reason));
        }
        Ok(())
    }
}

pub(super) fn start_line(size: Size) -> String {
    match (size.width(), size.height()) {
        (width, height) if width == height => format!("START {width}"),
        (width, height) => format!("RECTSTART {width},{height}"),
    }
}

/// What every manager sends as `INFO`, with the limits for a turn and for a game.
pub(super) fn league_settings(
    times: [Duration; 2],
    memory: u64,
    game_type: u8,
    rule: Rule,
) -> Vec<String> {
    let [turn, game] = times.map(|time| time.as_millis());
    let values = [turn, game, memory.into(), game_type.into(), rule.code().into()];
    let keys = ["timeout_turn", "timeout_match", "max_memory", "game_type", "rule"];
    keys.iter().zip(values).map(|(key, value)| format!("{key} {value}")).collect()
}

/// In `BOARD`, 1 is the receiver's stone and 2 the opponent's, whatever their colours.
pub(super) fn move_request(moves: &[Point], needs_board: bool) -> Vec<String> {
    match moves.last() {
        None => vec!["BEGIN".to_owned()],
        Some(last) if !needs_board => vec![format!("TURN {},{}", last.x(), last.y())],
        Some(_) => {
            let stone = |(ply, p): (usize, &Point)| {
                format!("{},{},{}", p.x(), p.y(), 1 + (moves.len() - ply) % 2)
            };
            let stones = moves.iter().enumerate().map(stone);
            ["BOARD".to_owned()].into_iter().chain(stones).chain(["DONE".to_owned()]).collect()
        }
    }
}

/// Piskvork tolerates text after a move, so some brains print it.
pub(super) fn parse_move(line: &str) -> Option<Xy> {
    Xy::parse(line).or_else(|| Xy::parse(line.split_whitespace().next()?))
}

fn parse_swap2(line: &str) -> Option<Vec<Xy>> {
    if line.eq_ignore_ascii_case("SWAP") {
        return Some(Vec::new());
    }
    line.split_whitespace()
        .map(Xy::parse)
        .collect::<Option<Vec<_>>>()
        .filter(|moves| !moves.is_empty())
}
