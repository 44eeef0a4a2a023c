//! Piskvork's `.psq`: a header, `x,y,milliseconds` from 1, then names and an ending code.

use std::fmt::Write;

use anyhow::{Context, Result, bail};

use super::{Forfeit, GameResult, Record};
use crate::game::{Point, Rule, Size};

const MAGIC: &str = "Piskvorky";

pub fn is_psq(text: &str) -> bool {
    text.get(..MAGIC.len()).is_some_and(|start| start.eq_ignore_ascii_case(MAGIC))
}

pub fn parse(text: &str, file_stem: &str) -> Result<Record> {
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).peekable();
    let (_, header) = lines.next().context("there is no header")?;
    let fields: Vec<&str> = header[MAGIC.len()..].split(',').map(str::trim).collect();
    let size: Size = fields[0].parse().context("the header has no size that Mizi plays")?;
    let mut record = Record { size, ..Record::default() };

    while let Some((line, (x, y, milliseconds))) =
        lines.peek().and_then(|&(n, text)| Some((n, parse_move(text)?)))
    {
        let point = x.checked_sub(1).zip(y.checked_sub(1)).and_then(|(x, y)| Point::new(x, y));
        record.moves.push(point.with_context(|| format!("line {line}: {x},{y} is off the board"))?);
        record.milliseconds.push(milliseconds.max(0).unsigned_abs());
        lines.next();
    }
    let trailer: Vec<(usize, &str)> = lines.collect();
    let is_code = |text: &str| text.parse::<i32>().is_ok();
    let (names, rest) = match trailer[..] {
        [(_, first), (_, second), (_, code), ..] if is_code(code) && !first.contains(',') => {
            ([first, second], &trailer[2..])
        }
        [(line, text), ..] if !is_code(text) || trailer.len() > 2 => {
            bail!("line {line}: {:?} is not a move", text.chars().take(24).collect::<String>());
        }
        _ => (["", ""], &trailer[..]),
    };
    record.names = names.map(|name| if name == "-" { "" } else { name }.to_owned());
    if fields.get(2) == Some(&"1") {
        record.names.reverse();
    }
    record.forfeit = match rest.first().map(|&(_, code)| code) {
        Some("15") => Some(Forfeit::Time),
        Some("-2") => Some(Forfeit::Other),
        _ => None,
    };
    if let Some((_, event)) = rest.get(1).and_then(|(_, line)| line.split_once(',')) {
        read_judges_trailer(&mut record, event, file_stem);
    }
    Ok(record)
}

fn parse_move(text: &str) -> Option<(usize, usize, i64)> {
    let mut fields = text.split(',').map(str::trim);
    let (x, y) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    Some((x, y, fields.next().map_or(Some(0), |ms| ms.parse().ok())?))
}

/// Gomocup names its leagues after their rules. The digit in the judge's last line is not a
/// colour, but the one that ends its file name, `round_i_j_result`, is.
fn read_judges_trailer(record: &mut Record, event: &str, file_stem: &str) {
    let league = event.trim().trim_end_matches(|c: char| !c.is_alphabetic());
    record.rule = if league.eq_ignore_ascii_case("fastgame") {
        Some(Rule::Freestyle)
    } else {
        league.parse().ok()
    };
    record.result = match file_stem.split('_').collect::<Vec<_>>()[..] {
        [_, _, _, "0"] => Some(GameResult::Draw),
        [_, _, _, "1"] => Some(GameResult::Black),
        [_, _, _, "2"] => Some(GameResult::White),
        _ => None,
    };
    if record
        .moves
        .split_last()
        .is_some_and(|(last, earlier)| earlier.contains(last) || !record.size.contains(*last))
    {
        record.forfeit = Some(Forfeit::Other);
    }
}

pub fn write(record: &Record) -> String {
    let mut text = format!("{MAGIC} {}, 11:11, 0\n", record.size);
    for (ply, point) in record.moves.iter().enumerate() {
        let milliseconds = record.milliseconds.get(ply).unwrap_or(&0);
        writeln!(text, "{},{},{milliseconds}", point.x() + 1, point.y() + 1).ok();
    }
    if record.names.iter().any(|name| !name.is_empty()) {
        for name in &record.names {
            // A comma could make a name read as a move.
            let name = name.replace(|c: char| c == ',' || c.is_control(), " ");
            writeln!(text, "{}", if name.trim().is_empty() { "-" } else { &name }).ok();
        }
    }
    text + match record.forfeit {
        None => "0\n",
        Some(Forfeit::Time) => "15\n",
        Some(Forfeit::Other) => "-2\n",
    }
}
