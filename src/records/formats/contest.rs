//! The notation of China's computer games contests, which play renju:
//! `{[C5][black][white][result][date place][event];B(H,8);W(I,9)}`.

use anyhow::{Context, Result, bail};

use super::find_marker;
use crate::game::{Action, Color, Rule, Size};
use crate::records::{Entry, GameResult, MainLine, Terms};
use crate::sys::files::excerpt;

const MARKER: &str = "[C5]";

/// Where the first game's `[C5]` is.
pub fn find_start(text: &str) -> Option<usize> {
    find_marker(text, MARKER).filter(|&at| text[..at].trim_end().ends_with('{'))
}

pub fn games(
    mut text: &str,
    size: Option<Size>,
    mut visit: impl FnMut(Result<MainLine>) -> Result<()>,
) -> Result<()> {
    while let Some(start) = find_start(text) {
        text = &text[start + MARKER.len()..];
        let mut fields = Vec::new();
        while let Some(field) = text.trim_start().strip_prefix('[') {
            let (field, rest) = field.split_once(']').context("a field lacks its ]")?;
            fields.push(field.trim());
            text = rest;
        }
        let (moves, rest) =
            text.split_once('}').context("the game is cut short: it lacks its }")?;
        visit(game(&fields, moves, size))?;
        text = rest;
    }
    Ok(())
}

fn game(fields: &[&str], moves: &str, size: Option<Size>) -> Result<MainLine> {
    let field = |index: usize| fields.get(index).copied().unwrap_or_default();
    let mut game = MainLine::new(Terms::implied(Rule::Renju).stating(None, size));
    game.info.names = [field(0), field(1)].map(str::to_owned);
    game.info.result = match field(2) {
        "先手胜" => Some(GameResult::Black),
        "后手胜" => Some(GameResult::White),
        "平局" | "和棋" => Some(GameResult::Draw),
        _ => None,
    };
    let (date, place) = field(3).rsplit_once(' ').unwrap_or((field(3), ""));
    (game.info.date, game.info.place) = (date.replace('.', "-"), place.to_owned());
    game.info.event = field(4).to_owned();
    for text in moves.split(';').map(str::trim).filter(|text| !text.is_empty()) {
        let number = game.entries.len() + 1;
        let Some(entry) = parse_move(text) else {
            bail!("move {number}, \"{}\", is not written like B(H,8)", excerpt(text));
        };
        game.entries.push(entry);
    }
    Ok(game)
}

/// A move may be followed by the contest's mark of its worth, as in `B(H,8)MARK[1]`.
fn parse_move(text: &str) -> Option<Entry> {
    let (color, rest) = text.split_once('(')?;
    let (point, after) = rest.split_once(')')?;
    let color = match color.trim() {
        "B" | "b" => Color::Black,
        "W" | "w" => Color::White,
        _ => return None,
    };
    let point = point.replace(|c: char| c == ',' || c.is_whitespace(), "").parse().ok()?;
    (!after.contains('(')).then_some(Entry::Act(Action::Stone(color, point), 0))
}
