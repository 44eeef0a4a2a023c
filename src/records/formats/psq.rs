//! Piskvork's records. A `.psq` has a header, `x,y,milliseconds` from 1, then names and an ending
//! code. Piskvork reads no further, so Mizi gives the rule and the ending's reason below that. A `.rec` has two names, and then moves from 0.

use std::fmt::Write;
use std::iter::Peekable;

use anyhow::{Context, Result, bail, ensure};

use super::{find_marker, numbered_lines};
use crate::game::{Point, Rule, Size};
use crate::records::{Basis, GameInfo, GameResult, MainLine, Terms, WonBy};
use crate::sys::files::excerpt;

const MAGIC: &str = "Piskvorky";
/// A spreadsheet may have changed the commas.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// What Piskvork calls the people among its players.
const PEOPLE: [&str; 2] = ["homo-1", "homo-2"];
const ENDING: &str = "Ending: ";
/// Piskvork opens a `.rec` on a board of at least this side.
const REC_SIDE: usize = 20;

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

pub fn parse(text: &str, file_stem: &str, usual: Terms) -> Result<MainLine> {
    let skipped = text[..find_start(text).context("there is no header")?].lines().count();
    let mut lines = numbered_lines(text).skip_while(|&(number, _)| number <= skipped).peekable();
    let (_, header) = lines.next().context("there is no header")?;
    let fields: Vec<&str> = header[MAGIC.len()..].split(SEPARATORS).map(str::trim).collect();
    let size: Size = fields[0].parse().context("the header has no size that Mizi plays")?;
    let mut game = read_moves(&mut lines, usual.stating(None, Some(size)), 1)?;

    let mut trailer: Vec<(usize, &str)> = lines.take(6).collect();
    // Mizi's own lines come below the names and the code.
    while let Some(&(_, line)) = trailer.last().filter(|_| trailer.len() > 3) {
        match (Terms::from_tag(line), find_marker(line, ENDING)) {
            (Some(terms), _) if terms.size == size => game.terms = terms,
            (None, Some(0)) => line[ENDING.len()..].clone_into(&mut game.info.comment),
            _ => break,
        }
        trailer.pop();
    }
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
    game.info.names = names.map(name_in);
    if fields.iter().filter(|field| !field.is_empty()).nth(2) == Some(&"1") {
        game.info.names.reverse();
    }
    rest.first().into_iter().for_each(|(_, code)| read_code(code, &mut game));
    if let Some((_, event)) = rest.get(1).and_then(|(_, line)| line.split_once(SEPARATORS)) {
        read_judges_trailer(&mut game, event.trim(), file_stem);
    }
    Ok(game)
}

fn name_in(line: &str) -> String {
    let is_nobody = line == "-" || PEOPLE.iter().any(|it| it.eq_ignore_ascii_case(line));
    if is_nobody { String::new() } else { line.to_owned() }
}

/// Gomocup's offsets come in pairs, so only the times, or the file's name, tell a `.rec` from them.
pub fn is_rec(text: &str, has_extension: bool) -> bool {
    let first_move = numbered_lines(text).take(4).find(|(_, line)| parse_move(line).is_some());
    first_move.is_some_and(|(number, line)| {
        let is_below_names = number > 2;
        has_extension || (is_below_names && fields(line).count() == 3)
    })
}

pub fn parse_rec(text: &str, usual: Terms) -> Result<MainLine> {
    let mut lines = numbered_lines(text).peekable();
    let is_words = |&(_, line): &(usize, &str)| parse_move(line).is_none() && !starts_as_move(line);
    let names = match std::iter::from_fn(|| lines.next_if(is_words)).collect::<Vec<_>>()[..] {
        [.., (_, first), (_, second)] => [first, second],
        // A person's name is an empty line.
        [(1, first)] => [first, ""],
        [(_, second)] => ["", second],
        [] => ["", ""],
    };
    let mut game = read_moves(&mut lines, usual, 0)?;
    if usual.size_basis.is_assumed() {
        let side = game.points().map(|at| at.x().max(at.y()) + 1).fold(REC_SIDE, usize::max);
        game.terms.size = Size::square(side)?;
    }
    game.info.names = names.map(name_in);
    if let Some((_, code)) = lines.next_if(|(_, line)| is_code(line)) {
        read_code(code, &mut game);
    }
    lines.next().map_or(Ok(game), |(line, text)| not_a_move(line, text))
}

fn read_moves<'a>(
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    terms: Terms,
    origin: usize,
) -> Result<MainLine> {
    let mut game = MainLine::new(terms);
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
        "-2" => {
            game.forfeit(game.next_mover(), WonBy::Forfeit);
            if game.info.comment.is_empty() {
                game.info.comment =
                    format!("{}'s brain failed, or sent no legal move", game.next_mover());
            }
        }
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
    if let Some(rule) = is_fastgame.then_some(Rule::Freestyle).or(league.parse().ok()) {
        (game.terms.variant, game.terms.rule_basis) = (rule.into(), Basis::Implied);
    }
    game.info.event = event.to_owned();
    game.info.result = match file_stem.split('_').collect::<Vec<_>>()[..] {
        [_, _, _, "0"] => Some(GameResult::Draw),
        [_, _, _, "1"] => Some(GameResult::Black),
        [_, _, _, "2"] => Some(GameResult::White),
        _ => None,
    };
    if let [earlier @ .., last] = &game.points().collect::<Vec<_>>()[..]
        && (earlier.contains(last) || !game.terms.size.contains(*last))
    {
        game.info.won_by = WonBy::Forfeit;
    }
}

pub fn write(moves: &[(Point, u64)], terms: Terms, info: &GameInfo, text: &mut String) {
    writeln!(text, "{MAGIC} {}, 11:11, 0", terms.size).ok();
    for (point, milliseconds) in moves {
        let milliseconds = (*milliseconds).min(i64::MAX as u64);
        writeln!(text, "{},{},{milliseconds}", point.x() + 1, point.y() + 1).ok();
    }
    let is_forfeited = matches!(info.won_by, WonBy::Time | WonBy::Forfeit);
    let tag = (terms.rule_basis != Basis::Assumed || terms.variant != Rule::Freestyle.into())
        .then(|| terms.tag());
    let ending = (is_forfeited && !info.comment.is_empty())
        .then(|| format!("{ENDING}{}", info.comment.replace(char::is_control, " ")));
    // Piskvork takes the two lines after the moves for its players, whatever they are.
    if tag.is_some() || ending.is_some() || info.names.iter().any(|name| !name.is_empty()) {
        for (name, person) in info.names.iter().zip(PEOPLE) {
            let name = name.replace(char::is_control, " ");
            let name = if starts_as_move(&name) { name.replace(SEPARATORS, " ") } else { name };
            writeln!(text, "{}", if name.trim().is_empty() { person } else { &name }).ok();
        }
    }
    text.push_str(match info.won_by {
        WonBy::Play | WonBy::Resignation => "0\n",
        WonBy::Time => "15\n",
        WonBy::Forfeit => "-2\n",
    });
    text.extend([tag, ending].into_iter().flatten().map(|line| line + "\n"));
}
