//! RenjuBase's `.bdt`, which RenLib reads and writes. A line is a game of renju:
//! `event=[black,white,result,moves,other fifth move,swap,comment]`.

use anyhow::{Context, Result, ensure};

use super::numbered_lines;
use crate::game::{OpeningRule, Point, Rule};
use crate::records::{GameResult, MainLine, Terms};
use crate::sys::files::excerpt;

const FIELDS: usize = 7;
/// A spreadsheet may have changed the commas.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

fn split(line: &str) -> Option<(&str, Vec<&str>)> {
    let (event, rest) = line.split_once("=[")?;
    let body = rest.rsplit_once(']')?.0;
    let separator = SEPARATORS.into_iter().find(|&it| body.matches(it).count() >= FIELDS - 1)?;
    let fields: Vec<&str> = body.splitn(FIELDS, separator).map(str::trim).collect();
    Some((event, fields))
}

/// Where the first game is. A title may come before it.
pub fn find_start(text: &str) -> Option<usize> {
    let first = text.lines().find(|line| split(line).is_some())?;
    Some(first.as_ptr().addr() - text.as_ptr().addr())
}

pub fn games(text: &str, mut visit: impl FnMut(Result<MainLine>) -> Result<()>) -> Result<()> {
    let mut lines = numbered_lines(text).skip_while(|(_, line)| split(line).is_none());
    lines.try_for_each(|(number, line)| visit(game(line).with_context(|| format!("line {number}"))))
}

fn game(line: &str) -> Result<MainLine> {
    let (event, fields) =
        split(line).with_context(|| format!("\"{}\" is not a game", excerpt(line)))?;
    let mut game = MainLine::new(Terms::implied(Rule::Renju));
    game.info.event = event.trim_matches([',', ' ']).to_owned();
    game.info.names = [fields[0], fields[1]].map(str::to_owned);
    game.info.result = match fields[2] {
        "+" => Some(GameResult::Black),
        "-" => Some(GameResult::White),
        "=" => Some(GameResult::Draw),
        _ => None,
    };
    let remarks = [("5A: ", fields[4]), ("Reverse: ", fields[5]), ("", fields[6])];
    let remarks = remarks.iter().filter(|(_, text)| !["", "?"].contains(text));
    game.info.comment =
        remarks.map(|(title, text)| format!("{title}{text}")).collect::<Vec<_>>().join("\n");

    // Each move is its column and its row in hexadecimal, from 1. A pass is 00.
    let digits = fields[3].chars().map(|digit| digit.to_digit(16).map(|it| it as usize));
    let digits: Vec<usize> =
        digits.collect::<Option<_>>().context("the moves are not in hexadecimal")?;
    let (pairs, rest) = digits.as_chunks();
    ensure!(rest.is_empty(), "the last move is cut short");
    for (number, &[x, y]) in (1..).zip(pairs) {
        ensure!((x == 0) == (y == 0), "move {number} is off the board");
        game.push((x > 0).then(|| Point::at(x - 1, y - 1)), 0);
    }
    // The format has fields for RIF's opening alone. Its letters skip I.
    let other =
        fields[4].parse().ok().map(|at: Point| Point::at(at.x() - usize::from(at.x() > 8), at.y()));
    if other.is_some() || ["R", "r", "+", "-"].contains(&fields[5]) {
        game.adopt(OpeningRule::Rif, fields[5], other.as_slice());
    }
    Ok(game)
}
