//! What a person can type.

use std::time::Duration;

use anyhow::{Result, bail};

use super::{Player, Request, Span};
use crate::app::message::say;
use crate::game::{Action, Color, Size};
use crate::records::{Hints, Notes, Source, parse_points};

pub const HELP: &str = "\
h8               Play your move, or Mizi's while it waits.
now              Make Mizi move at once.
undo, redo       Take back your last move and Mizi's answer, or play them again.
undo 1, redo 1   The same by one stone, or by any number.
black h8 i9      Place stones of a colour, in turn or not. So does white.
position h8 i9   Replace the game with these moves.
go               Let Mizi think, after the board has been edited.
black, white     Take that colour, where an opening rule asks. So do swap and stay.
add              In Swap2, place two more stones instead.
declare 5        Say how many fifth moves are to be offered.
offer g7 i7      Offer fifth moves. To pick one, type it as a move.
pass             In renju, give up your move. Two passes in a row draw.
moves, board     Show the moves so far, or the board.
hint             Ask what Mizi would play at full strength.
level 4          Set Mizi's strength, from 1 to 10.
clock 12:30      Set Mizi's time. clock opponent 12:30 sets the other.
resign           Give up. resign black or resign white does so for that side.
draw, flag       End the game in a draw, or in a loss on time, as resign does.
event, opponent  Name either, for the game's record.
new              Start again. new black or new white also sets your colour.
quit             Leave.";

#[derive(Debug, PartialEq)]
pub enum Command {
    Act(Request),
    ShowBoard,
    ShowMoves,
    ShowClock,
    ShowLevel,
    Help,
    Quit,
}

impl Command {
    pub fn parse(typed: &str) -> Result<Self> {
        let line = typed.to_ascii_lowercase();
        let letters = line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len());
        let (word, rest) = (&line[..letters], line[letters..].trim());
        if let Ok(point) = format!("{word}{rest}").parse() {
            return Ok(Self::Act(Request::Stone(point)));
        }
        let request = match (word, rest) {
            ("quit" | "q" | "exit", "") => return Ok(Self::Quit),
            ("help", _) | ("", "?") => return Ok(Self::Help),
            ("board", "") => return Ok(Self::ShowBoard),
            ("moves", "") => return Ok(Self::ShowMoves),
            ("clock", "") => return Ok(Self::ShowClock),
            ("level", "") => return Ok(Self::ShowLevel),
            ("now" | "stop", "") | ("move", "now") => Request::MoveNow,
            ("go", "") => Request::Go,
            ("hint", "") => Request::Hint,
            ("undo", _) | ("u", "") => Request::Undo(span(rest)?),
            ("redo", _) => Request::Redo(span(rest)?),
            ("swap", "") => Request::Swap(true),
            ("stay", "") => Request::Swap(false),
            ("pass", "") => Request::Pass,
            ("offer", _) => Request::Offer(parse_points(rest)?),
            ("pick", _) => Request::Stone(rest.parse()?),
            ("declare", _) => {
                Request::Choose(Action::Declare(rest.parse().or(Err(say!("give-declared")))?))
            }
            ("", _) => Request::Choose(Action::Declare(rest.parse().or(Err(say!("type-a-move")))?)),
            ("add", "") => Request::Choose(Action::Decline),
            ("black" | "white", "") => Request::Choose(Action::Take(color(word)?)),
            ("black" | "white", _) => Request::Place(color(word)?, parse_points(rest)?),
            ("position", "") => bail!(say!("give-moves")),
            ("position", _) => Request::SetPosition(actions(rest)?),
            ("resign", "") => Request::Resign(None),
            ("resign", _) => Request::Resign(Some(color(rest)?)),
            ("flag", "") => Request::Flag(None),
            ("flag", _) => Request::Flag(Some(color(rest)?)),
            ("draw", "") => Request::Draw,
            ("event", _) => Request::SetEvent(typed[letters..].trim().to_owned()),
            ("opponent", _) => Request::SetOpponent(typed[letters..].trim().to_owned()),
            ("new", "" | "game") => Request::NewGame(None),
            ("new", _) => Request::NewGame(Some(color(rest)?)),
            ("level", _) => Request::SetLevel(rest.parse()?),
            ("clock", _) => match rest.strip_prefix("opponent") {
                Some(rest) => Request::SetClock(Player::Person, time(rest.trim())?),
                None => Request::SetClock(Player::Mizi, time(rest)?),
            },
            _ => bail!(say!("type-a-move")),
        };
        Ok(Self::Act(request))
    }
}

/// Actions as `moves` shows them, or a game as it is pasted from elsewhere.
fn actions(text: &str) -> Result<Vec<Action>> {
    Action::parse_all(text, Color::Black).or_else(|_| {
        // The table itself refuses a stone that is off its board. SGF counts its rows from the top.
        let hints =
            Hints::stating(None, Size::square(Size::MAX_SIDE).ok().filter(|_| !text.contains('[')));
        let (record, _) =
            Source::Text(text.to_owned()).read_one(1, hints, &mut Notes::default())?;
        record.main_line()?.stones()
    })
}

fn color(word: &str) -> Result<Color> {
    match word {
        "black" => Ok(Color::Black),
        "white" => Ok(Color::White),
        _ => bail!(say!("give-color")),
    }
}

fn span(text: &str) -> Result<Span> {
    match (text, text.parse()) {
        ("", _) => Ok(Span::Turn),
        (_, Ok(count @ 1..)) => Ok(Span::Actions(count)),
        _ => bail!(say!("give-count")),
    }
}

/// As a game clock shows it, or with units.
pub fn time(text: &str) -> Result<Duration> {
    Ok(parse_time(text).ok_or(say!("give-time"))?)
}

fn parse_time(text: &str) -> Option<Duration> {
    let Some((first, rest)) = text.split_once(':') else {
        return humantime::parse_duration(text).ok();
    };
    let add = |sum: u64, part: &str| Some(sum * 60 + part.parse().ok().filter(|&n: &u64| n < 60)?);
    rest.splitn(2, ':').try_fold(first.parse::<u32>().ok()?.into(), add).map(Duration::from_secs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_read_as_any_clock_shows_it() {
        let seconds = |text| parse_time(text).map(|time| time.as_secs());
        let read =
            ["12:30", "1:02:03", "90:00", "12m 30s", "9:99", "1:2:3:4", "12", ":"].map(seconds);
        assert_eq!(read, [Some(750), Some(3723), Some(5400), Some(750), None, None, None, None]);
    }
}
