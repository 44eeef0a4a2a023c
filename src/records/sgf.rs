//! Smart Game Format. Gomoku is `GM[4]`, but editors save it under other numbers too.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use sgf_parse::{GameTree, SgfNode, SgfProp};

use super::{Assumed, Forfeit, GameResult, Record};
use crate::game::{Color, Point};

/// The longest chain of nodes. The parser recurses along one, and no game has 500 moves.
const MAX_DEPTH: usize = 2000;

pub fn parse(text: &str, assumed: Assumed) -> Result<Vec<Record>> {
    ensure!(depth(text) <= MAX_DEPTH, "nodes are nested more than {MAX_DEPTH} deep");
    let trees = sgf_parse::parse(text).context("this is not well-formed SGF")?;
    let read = |tree: &GameTree| match tree {
        GameTree::GoGame(root) => main_line(root, assumed),
        GameTree::Unknown(root) => main_line(root, assumed),
    };
    trees.iter().map(read).collect()
}

fn depth(text: &str) -> usize {
    let (mut branches, mut depth, mut deepest) = (Vec::new(), 0, 0);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next().filter(|_| deepest <= MAX_DEPTH) {
        match byte {
            b'(' => branches.push(depth),
            b')' => depth = branches.pop().unwrap_or(0),
            b';' => depth += 1,
            b'[' => {
                while let Some(inside) = bytes.next().filter(|&byte| byte != b']') {
                    if inside == b'\\' {
                        bytes.next();
                    }
                }
            }
            _ => {}
        }
        deepest = deepest.max(depth).max(branches.len());
    }
    deepest
}

fn main_line<P: SgfProp>(root: &SgfNode<P>, assumed: Assumed) -> Result<Record> {
    let mut record = Record { size: assumed.size.unwrap_or_default(), ..Record::default() };
    for property in root.main_variation().flat_map(SgfNode::properties) {
        let value = value_of(property);
        match property.identifier().as_str() {
            "SZ" => record.size = value.replace(':', "x").parse().context("SZ")?,
            "RU" => record.rule = value.parse().ok(),
            "PB" => record.names[0] = value,
            "PW" => record.names[1] = value,
            "TE" | "GC" if !value.starts_with(|c: char| c.is_ascii_digit()) => {
                record.ending = value
            }
            "RE" => (record.result, record.forfeit) = parse_result(&value.to_uppercase()),
            "B" => push_move(&mut record, Color::Black, &value)?,
            "W" => push_move(&mut record, Color::White, &value)?,
            setup @ ("AB" | "AW" | "AE") => {
                bail!("{setup} sets up stones, which a list of moves cannot hold")
            }
            _ => {}
        }
    }
    Ok(record)
}

/// The text between a property's brackets. The parser gives each game its own property type,
/// and their text form is all that they have in common.
fn value_of(property: &impl SgfProp) -> String {
    let text = property.to_string();
    let inside = text.split_once('[').and_then(|(_, rest)| rest.strip_suffix(']'));
    let mut chars = inside.unwrap_or_default().chars();
    let unescaped = std::iter::from_fn(|| {
        chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })
    });
    unescaped.collect::<String>().trim().to_owned()
}

fn parse_result(value: &str) -> (Option<GameResult>, Option<Forfeit>) {
    let (winner, how) = value.split_once('+').unwrap_or((value, ""));
    let result = match winner {
        "B" => Some(GameResult::Black),
        "W" => Some(GameResult::White),
        "0" | "DRAW" => Some(GameResult::Draw),
        _ => None,
    };
    let forfeit = match how.chars().next() {
        Some('T') => Some(Forfeit::Time),
        Some('F') => Some(Forfeit::Other),
        _ => None,
    };
    (result, forfeit)
}

fn push_move(record: &mut Record, color: Color, value: &str) -> Result<()> {
    let (number, turn) = (record.moves.len() + 1, Color::after(record.moves.len()));
    ensure!(color == turn, "move {number} is {color}'s, but it is {turn}'s turn");
    let point = match *value.to_ascii_lowercase().as_bytes() {
        [] => bail!("move {number} is a pass, which Gomoku does not have"),
        [x @ b'a'..=b'z', y @ b'a'..=b'z'] => Point::new((x - b'a').into(), (y - b'a').into()),
        _ => None,
    };
    record
        .moves
        .push(point.with_context(|| format!("move {number}, [{value:.12}], is not a point"))?);
    Ok(())
}

pub fn write(record: &Record) -> String {
    let (width, height) = (record.size.width(), record.size.height());
    let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
    let how = match record.forfeit {
        None => "1",
        Some(Forfeit::Time) => "T",
        Some(Forfeit::Other) => "F",
    };
    let result = record.result.map(|result| match result {
        GameResult::Black => format!("B+{how}"),
        GameResult::White => format!("W+{how}"),
        GameResult::Draw => "0".to_owned(),
    });
    let rule = record.rule.map(|rule| rule.code().to_string());
    let properties = [
        ("SZ", &size),
        ("RU", &rule.unwrap_or_default()),
        ("PB", &record.names[0]),
        ("PW", &record.names[1]),
        ("RE", &result.unwrap_or_default()),
        ("GC", &record.ending),
    ];

    let mut text = "(;FF[4]GM[4]CA[UTF-8]".to_owned();
    for (key, value) in properties.into_iter().filter(|(_, value)| !value.is_empty()) {
        write!(text, "{key}[{}]", value.replace('\\', "\\\\").replace(']', "\\]")).ok();
    }
    for (ply, point) in record.moves.iter().enumerate() {
        let [x, y] = [point.x(), point.y()].map(|at| char::from(b'a' + at as u8));
        write!(text, "\n;{}[{x}{y}]", ["B", "W"][ply % 2]).ok();
        if let Some(milliseconds @ 1..) = record.milliseconds.get(ply) {
            write!(text, "C[{milliseconds}ms]").ok();
        }
    }
    text + ")\n"
}
