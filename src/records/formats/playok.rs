//! PlayOK's text, after chess's PGN: tags such as `[Black "ann"]`, then numbered moves.
//!
//! The tags name the seats. `Black` made the first move, but may have ended up with White by Swap2,
//! and `1-0` is a win for that seat.

use anyhow::{Context, Result, bail};

use super::move_text::{self, Word};
use super::numbered_lines;
use crate::game::Rule;
use crate::records::{GameResult, MainLine, Terms, rule_name};

/// PlayOK's number for its gomoku, in which exactly five win.
const GOMOKU: &str = "61";

/// Where the first tag is.
pub fn find_start(text: &str) -> Option<usize> {
    let mut start = 0;
    text.split_inclusive('\n').find_map(|line| {
        start += line.len();
        split_tag(line).map(|_| start - line.len())
    })
}

/// A tag's name and value, and what follows it on the line.
fn split_tag(line: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = line.trim_start().strip_prefix('[')?.split_once('"')?;
    let (value, rest) = rest.split_once('"')?;
    let name = Some(name.trim())
        .filter(|name| !name.is_empty() && name.chars().all(char::is_alphanumeric))?;
    Some((name, value.trim(), rest.split_once(']')?.1))
}

pub fn games(
    text: &str,
    usual: Terms,
    mut visit: impl FnMut(MainLine) -> Result<()>,
) -> Result<()> {
    let skipped = text[..find_start(text).unwrap_or(0)].lines().count();
    let new_game = || MainLine::new(usual);
    let (mut game, mut has_moves) = (new_game(), false);
    for (number, mut line) in numbered_lines(text).skip_while(|&(number, _)| number <= skipped) {
        let at_line = || format!("line {number}");
        while let Some((name, value, rest)) = split_tag(line) {
            if std::mem::take(&mut has_moves) {
                visit(std::mem::replace(&mut game, new_game()))?;
            }
            read_tag(name, value, &mut game).with_context(at_line)?;
            line = rest;
        }
        let words = move_text::words(line).with_context(at_line)?;
        has_moves |= !words.is_empty();
        if words.iter().any(|word| matches!(word, Word::Take(_))) {
            game.terms.variant = game.terms.variant.with_swap2(!game.terms.rule_basis.is_assumed());
        }
        move_text::play(&words, &mut game).with_context(at_line)?;
    }
    // Tags alone are a game only if it had a result, as one that was forfeited at once has.
    if has_moves || game.info.result.is_some() { visit(game) } else { Ok(()) }
}

fn read_tag(name: &str, value: &str, game: &mut MainLine) -> Result<()> {
    let field = match name.to_ascii_lowercase().as_str() {
        _ if value == "?" || value == "-" => return Ok(()),
        "black" => &mut game.info.names[0],
        "white" => &mut game.info.names[1],
        "event" => &mut game.info.event,
        "site" => &mut game.info.place,
        "round" => &mut game.info.round,
        "date" => {
            game.info.date = value.replace('.', "-");
            return Ok(());
        }
        "result" => {
            game.info.result = GameResult::from_score(value);
            return Ok(());
        }
        "rule" | "variant" => {
            game.terms = game.terms.stating(rule_name::parse(value), None);
            return Ok(());
        }
        "gametype" => return read_game_type(value, game),
        _ => return Ok(()),
    };
    value.clone_into(field);
    Ok(())
}

/// The kind of game, and the side of the board.
fn read_game_type(value: &str, game: &mut MainLine) -> Result<()> {
    let mut fields = value.split([',', ';']).map(str::trim);
    if fields.next() != Some(GOMOKU) {
        bail!("this is not a game of gomoku, whose GameType is {GOMOKU}");
    }
    game.terms =
        Terms::implied(Rule::Standard).stating(None, fields.next().map(str::parse).transpose()?);
    Ok(())
}
