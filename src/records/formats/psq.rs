//! Piskvork's records. A `.psq` has a header, `x,y,milliseconds` from 1, then names and an ending
//! code. A `.rec` has two names, and then moves from 0.

use std::fmt::Write;
use std::iter::Peekable;

use anyhow::{Context, Result, bail, ensure};

use super::{find_marker, numbered_lines};
use crate::game::{Point, Rule, Size};
use crate::records::{GameInfo, GameResult, MainLine, WonBy};
use crate::sys::files::excerpt;

const MAGIC: &str = "Piskvorky";
/// A spreadsheet may have changed the commas.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Where the header is. A title may come before it.
pub fn find_start(text: &str) -> Option<usize> {
    let mut start = 0;
    text.split_inclusive('\n').find_map(|line| {
        start += line.len();
        let (magic, rest) = line.trim_start().split_at_checked(MAGIC.len())?;
        let has_size = rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
        (has_size && find_marker(magic, MAGIC).is_some()).then(|| start - line.len())
    })
}

pub fn parse(text: &str, file_stem: &str) -> Result<MainLine> {
    let skipped = text[..find_start(text).context("there is no header")?].lines().count();
    let mut lines = numbered_lines(text).skip_while(|&(number, _)| number <= skipped).peekable();
    let (_, header) = lines.next().context("there is no header")?;
    let fields: Vec<&str> = header[MAGIC.len()..].split(SEPARATORS).map(str::trim).collect();
    let size: Size = fields[0].parse().context("the header has no size that Mizi plays")?;
    let mut game = read_moves(&mut lines, size, 1)?;

    let trailer: Vec<(usize, &str)> = lines.take(5).collect();
    let (names, rest) = match trailer[..] {
        [(_, first), (_, second), (_, code), ..] if is_code(code) && !starts_as_move(first) => {
            ([first, second], &trailer[2..])
        }
        [(_, first), (_, second)]
            if !is_code(first) && ![first, second].map(starts_as_move).contains(&true) =>
        {
            ([first, second], &trailer[2..])
        }
        [(line, text), ..] if !is_code(text) || trailer.len() > 2 => return not_a_move(line, text),
        _ => (["", ""], &trailer[..]),
    };
    game.info.names = names.map(|name| if name == "-" { "" } else { name }.to_owned());
    if fields.iter().filter(|field| !field.is_empty()).nth(2) == Some(&"1") {
        game.info.names.reverse();
    }
    rest.first().into_iter().for_each(|(_, code)| read_code(code, &mut game));
    if let Some((_, event)) = rest.get(1).and_then(|(_, line)| line.split_once(SEPARATORS)) {
        read_judges_trailer(&mut game, event.trim(), file_stem);
    }
    Ok(game)
}

/// Gomocup's offsets come in pairs, so only the times, or the file's name, tell a `.rec` from them.
pub fn is_rec(text: &str, has_extension: bool) -> bool {
    let first_move = numbered_lines(text).take(4).find(|(_, line)| parse_move(line).is_some());
    first_move.is_some_and(|(number, line)| {
        let is_below_names = number > 2;
        has_extension || (is_below_names && fields(line).count() == 3)
    })
}

pub fn parse_rec(text: &str, size: Size) -> Result<MainLine> {
    let mut lines = numbered_lines(text).peekable();
    let is_words = |&(_, line): &(usize, &str)| parse_move(line).is_none() && !starts_as_move(line);
    let names = match std::iter::from_fn(|| lines.next_if(is_words)).collect::<Vec<_>>()[..] {
        [.., (_, first), (_, second)] => [first, second],
        // A person's name is an empty line.
        [(1, first)] => [first, ""],
        [(_, second)] => ["", second],
        [] => ["", ""],
    };
    let mut game = read_moves(&mut lines, size, 0)?;
    if let Some(point) = game.points().find(|&point| !size.contains(point)) {
        bail!("{point} is off the {size} board. A rec file does not give its size, so give --size");
    }
    game.info.names = names.map(str::to_owned);
    if let Some((_, code)) = lines.next_if(|(_, line)| is_code(line)) {
        read_code(code, &mut game);
    }
    lines.next().map_or(Ok(game), |(line, text)| not_a_move(line, text))
}

fn read_moves<'a>(
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    size: Size,
    origin: usize,
) -> Result<MainLine> {
    let mut game = MainLine { size, ..MainLine::default() };
    while let Some((line, (x, y, milliseconds))) =
        lines.peek().and_then(|&(number, text)| Some((number, parse_move(text)?)))
    {
        ensure!(x.min(y) >= origin, "line {line}: {x},{y} is off the board, as psq counts from 1");
        let point = Point::new(x - origin, y - origin);
        let point = point.with_context(|| format!("line {line}: {x},{y} is off the board"))?;
        game.push(Some(point), milliseconds.max(0).unsigned_abs());
        lines.next();
    }
    Ok(game)
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(SEPARATORS).map(str::trim).filter(|field| !field.is_empty())
}

fn parse_move(line: &str) -> Option<(usize, usize, i64)> {
    let mut fields = fields(line);
    let (x, y) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    Some((x, y, fields.next().map_or(Some(0), |ms| ms.parse().ok())?))
}

/// Such a line is a move with a mistake in it, not a name.
fn starts_as_move(line: &str) -> bool {
    line.contains(SEPARATORS) && fields(line).take(2).any(is_code)
}

fn is_code(line: &str) -> bool {
    line.parse::<i32>().is_ok()
}

fn not_a_move<T>(line: usize, text: &str) -> Result<T> {
    bail!("line {line}: \"{}\" is not a move", excerpt(text))
}

/// Piskvork ends a game with these codes while it waits for a move.
fn read_code(code: &str, game: &mut MainLine) {
    match code {
        "15" => game.forfeit(game.next_mover(), WonBy::Time),
        "-2" => game.forfeit(game.next_mover(), WonBy::Forfeit),
        _ => {}
    }
}

/// Whether an ending code can give the game's result.
pub fn holds_forfeit(game: &MainLine) -> bool {
    matches!(game.info.won_by, WonBy::Time | WonBy::Forfeit)
        && game.info.result == Some(GameResult::won_by(!game.next_mover()))
}

/// Gomocup names its leagues after their rules. The digit in the judge's last line is not a
/// colour, but the one that ends its file name, `round_i_j_result`, is.
fn read_judges_trailer(game: &mut MainLine, event: &str, file_stem: &str) {
    let league = event.trim_end_matches(|c: char| !c.is_alphabetic());
    let is_fastgame = league.eq_ignore_ascii_case("fastgame");
    game.variant = is_fastgame.then_some(Rule::Freestyle).or(league.parse().ok()).map(Into::into);
    game.info.event = event.to_owned();
    game.info.result = match file_stem.split('_').collect::<Vec<_>>()[..] {
        [_, _, _, "0"] => Some(GameResult::Draw),
        [_, _, _, "1"] => Some(GameResult::Black),
        [_, _, _, "2"] => Some(GameResult::White),
        _ => None,
    };
    if let [earlier @ .., last] = &game.points().collect::<Vec<_>>()[..]
        && (earlier.contains(last) || !game.size.contains(*last))
    {
        game.info.won_by = WonBy::Forfeit;
    }
}

pub fn write(moves: &[(Point, u64)], size: Size, info: &GameInfo, text: &mut String) {
    writeln!(text, "{MAGIC} {size}, 11:11, 0").ok();
    for (point, milliseconds) in moves {
        let milliseconds = (*milliseconds).min(i64::MAX as u64);
        writeln!(text, "{},{},{milliseconds}", point.x() + 1, point.y() + 1).ok();
    }
    if info.names.iter().any(|name| !name.is_empty()) {
        for name in &info.names {
            let name = name.replace(char::is_control, " ");
            let name = if starts_as_move(&name) { name.replace(SEPARATORS, " ") } else { name };
            writeln!(text, "{}", if name.trim().is_empty() { "-" } else { &name }).ok();
        }
    }
    text.push_str(match info.won_by {
        WonBy::Play | WonBy::Resignation => "0\n",
        WonBy::Time => "15\n",
        WonBy::Forfeit => "-2\n",
    });
}
