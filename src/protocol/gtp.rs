//! The Computer Olympiad relay's dialect of GTP: one line in, one line out.

use std::time::Duration;

use super::RawLine;
use super::reply::tagged;
use crate::game::{Color, Point};

#[derive(Debug, PartialEq)]
pub enum Command {
    /// The name is in lower case, with hyphens between its words.
    Game(String),
    ClearBoard,
    Play(Color, Point),
    GenMove(Color),
    TimeLeft(Color, Duration),
    Undo,
    Player,
    Name,
    Version,
    Quit,
}

pub struct Request {
    /// A number before the command, which its reply repeats.
    id: Option<u64>,
    pub command: Result<Command, String>,
}

impl Request {
    /// `None` for a comment, which gets no reply.
    pub fn parse(line: &RawLine) -> Option<Self> {
        let text = line.text.split('#').next()?.to_ascii_lowercase();
        let words: Vec<&str> = text.split_whitespace().collect();
        let id = words.first()?.parse().ok();
        let command = match line.is_cut && !line.text.contains('#') {
            true => Err("the line is too long".to_owned()),
            false => command(&words[usize::from(id.is_some())..]),
        };
        Some(Self { id, command })
    }

    pub fn reply(&self, result: &Result<String, String>) -> String {
        let (sign, text) = match result {
            Ok(text) => ('=', text),
            Err(reason) => ('?', reason),
        };
        let id = self.id.map(|id| id.to_string()).unwrap_or_default();
        format!("{}\n", tagged(&format!("{sign}{id}"), text).trim_end())
    }
}

fn command(words: &[&str]) -> Result<Command, String> {
    Ok(match *words {
        ["game", name] => Command::Game(name.replace('_', "-")),
        ["clear_board"] => Command::ClearBoard,
        ["play", player, point] => {
            Command::Play(color(player)?, point.parse().map_err(|error| format!("{error}"))?)
        }
        ["genmove", player] => Command::GenMove(color(player)?),
        // Plain GTP adds a count of stones.
        ["time_left", player, left] | ["time_left", player, left, _] => {
            Command::TimeLeft(color(player)?, seconds(left)?)
        }
        ["undo"] => Command::Undo,
        ["player"] => Command::Player,
        ["name"] => Command::Name,
        ["version"] => Command::Version,
        ["quit", ..] => Command::Quit,
        ["game", ..] => return Err("game takes a name".to_owned()),
        ["play", ..] => return Err("play takes a player and a point".to_owned()),
        ["genmove", ..] => return Err("genmove takes a player".to_owned()),
        ["time_left", ..] => return Err("time_left takes a player and seconds".to_owned()),
        _ => return Err("unknown command".to_owned()),
    })
}

fn color(word: &str) -> Result<Color, String> {
    match word {
        "0" | "b" | "black" => Ok(Color::Black),
        "1" | "w" | "white" => Ok(Color::White),
        _ => Err("a player is 0 or 1".to_owned()),
    }
}

fn seconds(word: &str) -> Result<Duration, String> {
    let seconds = word.parse::<f64>().ok().filter(|seconds| seconds.is_finite());
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).ok());
    time.ok_or_else(|| "a time is a number of seconds".to_owned())
}
