//! The Go Text Protocol: version 2 of the standard, and the Computer Olympiad relay's dialect.

use std::time::Duration;

use super::RawLine;
use super::reply::{printable, tagged};
use crate::game::{Color, Overtime, Point, Size};

/// The commands of [`Dialect::Standard`].
pub const COMMANDS: [&str; 17] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "rectangular_boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "undo",
    "time_settings",
    "time_left",
    "showboard",
    "final_score",
];
const SYNTAX_ERROR: &str = "syntax error";
/// The column whose letter standard GTP skips.
const COLUMN_I: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Replies of one line, players by number, and a column I.
    Relay,
    Standard,
}

impl Dialect {
    pub fn column(self, x: usize) -> char {
        char::from(b'A' + x as u8 + u8::from(self == Self::Standard && x >= COLUMN_I))
    }

    pub fn vertex(self, point: Point) -> String {
        format!("{}{}", self.column(point.x()), point.y() + 1)
    }
}

#[derive(Debug, PartialEq)]
pub enum Command {
    /// The name is in lower case, with hyphens between its words.
    Game(String),
    ClearBoard,
    BoardSize(Size),
    Komi,
    /// With no colour, the side to move plays. With no point, it passes.
    Play(Option<Color>, Option<Point>),
    GenMove(Color),
    /// With no main time, there is no clock.
    TimeSettings(Option<Duration>, Option<Overtime>),
    /// The number is of the stones still to play in a period of overtime.
    TimeLeft(Color, Duration, u32),
    Undo,
    Player,
    ShowBoard,
    FinalScore,
    Name,
    Version,
    ProtocolVersion,
    IsKnown(String),
    List,
    Quit,
}

pub struct Request {
    dialect: Dialect,
    /// A number before the command, which its reply repeats.
    id: Option<u64>,
    pub command: Result<Command, String>,
}

impl Request {
    /// `None` for a comment, which gets no reply.
    pub fn parse(line: &RawLine, dialect: Dialect) -> Option<Self> {
        let mut text = line.text.split('#').next()?.to_ascii_lowercase();
        text.retain(|c| dialect == Dialect::Relay || c == '\t' || !c.is_control());
        let words: Vec<&str> = text.split_whitespace().collect();
        let id = words.first()?.parse().ok();
        let words = &words[usize::from(id.is_some())..];
        let command = match dialect {
            _ if line.is_cut && !line.text.contains('#') => Err("the line is too long".to_owned()),
            Dialect::Relay => relay_command(words),
            Dialect::Standard => standard_command(words).map_err(str::to_owned),
        };
        Some(Self { dialect, id, command })
    }

    pub fn reply(&self, result: &Result<String, String>) -> String {
        let (sign, text) = match result {
            Ok(text) => ('=', text),
            Err(reason) => ('?', reason),
        };
        let tag = format!("{sign}{}", self.id.map(|id| id.to_string()).unwrap_or_default());
        match self.dialect {
            Dialect::Relay => format!("{}\n", tagged(&tag, text).trim_end()),
            Dialect::Standard => {
                let lines: Vec<String> = text.lines().map(printable).collect();
                format!("{tag} {}\n\n", lines.join("\n"))
            }
        }
    }
}

fn relay_command(words: &[&str]) -> Result<Command, String> {
    let player = |word| match word {
        "0" => Ok(Color::Black),
        "1" => Ok(Color::White),
        _ => color(word).ok_or("a player is 0 or 1"),
    };
    Ok(match *words {
        ["game", name] => Command::Game(name.replace('_', "-")),
        // After a crash the relay replays both sides' moves under its own player's number.
        ["play", who, point] => {
            player(who)?;
            Command::Play(None, Some(point.parse().map_err(|error| format!("{error}"))?))
        }
        ["genmove", who] => Command::GenMove(player(who)?),
        ["time_left", who, left] | ["time_left", who, left, _] => Command::TimeLeft(
            player(who)?,
            seconds(left).ok_or("a time is a number of seconds")?,
            0,
        ),
        ["player"] => Command::Player,
        ["game", ..] => return Err("game takes a name".to_owned()),
        ["play", ..] => return Err("play takes a player and a point".to_owned()),
        ["genmove", ..] => return Err("genmove takes a player".to_owned()),
        ["time_left", ..] => return Err("time_left takes a player and seconds".to_owned()),
        _ => common_command(words).ok_or("unknown command")?,
    })
}

/// The reasons for refusing are the standard's own words, which controllers compare.
fn standard_command(words: &[&str]) -> Result<Command, &'static str> {
    let color = |word| color(word).ok_or(SYNTAX_ERROR);
    let seconds = |word| seconds(word).ok_or(SYNTAX_ERROR);
    let count = |word: &str| word.parse::<u32>().map_err(|_| SYNTAX_ERROR);
    let size = |width, height| {
        Size::new(count(width)? as usize, count(height)? as usize).map_err(|_| "unacceptable size")
    };
    Ok(match *words {
        ["protocol_version"] => Command::ProtocolVersion,
        ["known_command", name] => Command::IsKnown(name.to_owned()),
        ["list_commands"] => Command::List,
        ["boardsize", side] => Command::BoardSize(size(side, side)?),
        ["rectangular_boardsize", width, height] => Command::BoardSize(size(width, height)?),
        ["komi", komi] if komi.parse::<f64>().is_ok() => Command::Komi,
        ["play", who, "pass"] => Command::Play(Some(color(who)?), None),
        ["play", who, at] => Command::Play(Some(color(who)?), Some(vertex(at)?)),
        ["genmove", who] => Command::GenMove(color(who)?),
        ["time_settings", main, time, stones] => {
            match (seconds(main)?, seconds(time)?, count(stones)?) {
                (main, Duration::ZERO, _) => Command::TimeSettings(Some(main), None),
                (_, _, 0) => Command::TimeSettings(None, None),
                (main, time, stones) => {
                    Command::TimeSettings(Some(main), Some(Overtime { time, stones }))
                }
            }
        }
        ["time_left", who, left, stones] => {
            Command::TimeLeft(color(who)?, seconds(left)?, count(stones)?)
        }
        ["showboard"] => Command::ShowBoard,
        ["final_score"] => Command::FinalScore,
        [name, ..] if COMMANDS.contains(&name) => common_command(words).ok_or(SYNTAX_ERROR)?,
        _ => return Err("unknown command"),
    })
}

fn common_command(words: &[&str]) -> Option<Command> {
    Some(match *words {
        ["clear_board"] => Command::ClearBoard,
        ["undo"] => Command::Undo,
        ["name"] => Command::Name,
        ["version"] => Command::Version,
        ["quit", ..] => Command::Quit,
        _ => return None,
    })
}

fn color(word: &str) -> Option<Color> {
    match word {
        "b" | "black" => Some(Color::Black),
        "w" | "white" => Some(Color::White),
        _ => None,
    }
}

fn vertex(word: &str) -> Result<Point, &'static str> {
    let x = match word.bytes().next() {
        Some(letter @ b'a'..=b'h') => letter - b'a',
        Some(letter @ b'j'..=b'z') => letter - b'a' - 1,
        _ => return Err(SYNTAX_ERROR),
    };
    let y = word[1..].parse::<usize>().ok().and_then(|row| row.checked_sub(1));
    Point::new(x.into(), y.ok_or(SYNTAX_ERROR)?).ok_or("illegal move")
}

fn seconds(word: &str) -> Option<Duration> {
    let seconds = word.parse::<f64>().ok().filter(|seconds| seconds.is_finite())?;
    Duration::try_from_secs_f64(seconds.max(0.0)).ok()
}
