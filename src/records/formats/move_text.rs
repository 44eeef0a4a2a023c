//! Moves as people type and paste them, and files with one such game a line.

use anyhow::{Context, Result, bail, ensure};

use super::{numbered_lines, offsets};
use crate::game::{Action, Bitboard, Color, Point, Rule, Size, parse_moves};
use crate::records::tree::MAX_DEPTH;
use crate::records::{GameResult, MainLine, Notes, Terms, WonBy};
use crate::sys::files::excerpt;

/// A file with more words than this above its moves is of some other format.
const MAX_TITLE_LINES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Stone(Point),
    Pass,
    MoveNumber(usize),
    /// The colour that a player takes in Swap2.
    Take(Color),
    /// A part of an opening, as Mizi words it.
    Decision(Action),
    Resign,
    Result(GameResult),
}

/// Reads points in any letter case, with any punctuation or none between them.
pub fn words(text: &str) -> Result<Vec<Word>> {
    let mut words = Vec::new();
    let mut rest = without_address(text.trim())?;
    let is_separator =
        |c: char| c.is_whitespace() || !(c.is_alphanumeric() || c.is_control() || c == '\u{FFFD}');
    loop {
        rest = rest.trim_start_matches(is_separator);
        if rest.is_empty() {
            return Ok(words);
        }
        ensure!(words.len() < 2 * MAX_DEPTH, "a game has at most {MAX_DEPTH} moves");
        let (word, length) = next_word(rest)?;
        words.extend(word);
        rest = &rest[length..];
    }
}

/// A link such as gomocalc's has the moves at its end. PlayOK's then has the move to show, as `#5`.
fn without_address(text: &str) -> Result<&str> {
    if !is_link(text) {
        return Ok(text);
    }
    let link = text.rsplit_once('#').filter(|(_, end)| end.bytes().all(|it| it.is_ascii_digit()));
    let end =
        link.map_or(text, |(link, _)| link).trim_end_matches('/').rsplit(['/', '#', '=']).next();
    let end = end.unwrap_or_default();
    let moves = ["gm+", "gm%2B", "gm%20"].iter().find_map(|it| end.strip_prefix(it)).unwrap_or(end);
    let has_moves = moves.get(..2).is_some_and(|start| start.parse::<Point>().is_ok());
    ensure!(
        has_moves,
        "the link has no moves in it, and Mizi fetches nothing: save the game as a file"
    );
    Ok(moves)
}

/// The terms that a line of moves has for itself, by its comment or by the site that it links to.
fn own_terms(line: &str) -> Option<Terms> {
    let is_playok = is_link(line) && line.to_ascii_lowercase().contains("playok.com/");
    let tagged = line.rsplit_once('#').and_then(|(_, comment)| Terms::from_tag(comment));
    tagged.or(is_playok.then(|| Terms::implied(Rule::Standard)))
}

fn is_link(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    first.contains("://") || first.contains("gomocalc.com")
}

/// The word at the start of `text`, if it means anything, and its length.
fn next_word(text: &str) -> Result<(Option<Word>, usize)> {
    let span = |text: &str, test: fn(&u8) -> bool| text.bytes().take_while(test).count();
    if text.len() <= "1/2-1/2".len()
        && let Some(result) = GameResult::from_score(text)
    {
        return Ok((Some(Word::Result(result)), text.len()));
    }
    if let digits @ 1.. = span(text, u8::is_ascii_digit) {
        return Ok((Some(Word::MoveNumber(text[..digits].parse().unwrap_or(usize::MAX))), digits));
    }
    let letters = span(text, u8::is_ascii_alphabetic);
    if ["takes", "declares", "offers", "picks", "adds", "proposes"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(&text[..letters]))
    {
        let length = span(text, |it| it.is_ascii_alphanumeric() || *it == b'-');
        let action = Action::parse_all(&text[..length], Color::Black)?[0];
        return Ok((Some(action.point().map_or(Word::Decision(action), Word::Stone)), length));
    }
    let word = match text[..letters].to_ascii_lowercase().as_str() {
        "pass" => Some(Word::Pass),
        "black" => Some(Word::Take(Color::Black)),
        "white" => Some(Word::Take(Color::White)),
        "resign" | "resigns" => Some(Word::Resign),
        "swap" => None,
        _ => {
            // The row may be set apart from its column, as in `H,8`.
            let row = text[letters..].trim_start_matches([' ', ',', '-']);
            let digits = span(row, u8::is_ascii_digit);
            let point =
                format!("{}{}", &text[..letters], &row[..digits]).parse().or_else(|_| {
                    // That is no point, so this fails too, and quotes the text as it was typed.
                    text.split_whitespace().next().unwrap_or(text).parse()
                })?;
            return Ok((Some(Word::Stone(point)), text.len() - row.len() + digits));
        }
    };
    Ok((word, letters))
}

/// Points with no order of play, such as the stones of one colour.
pub fn parse_points(text: &str) -> Result<Vec<Point>> {
    let point = |word| match word {
        Word::Stone(point) => Ok(point),
        _ => bail!("\"{}\" is not a list of points", excerpt(text)),
    };
    words(text)?.into_iter().map(point).collect()
}

/// Adds `words` to a game whose names and result are so far by seat.
pub fn play(words: &[Word], line: &mut MainLine) -> Result<()> {
    for &word in words {
        match word {
            Word::Stone(point) => line.push(Some(point), 0),
            Word::Pass => line.push(None, 0),
            Word::MoveNumber(_) => {}
            Word::Take(color) => line.take(color)?,
            Word::Decision(action) => line.decide(action),
            Word::Resign => line.forfeit(line.next_mover(), WonBy::Resignation),
            Word::Result(result) => drop(line.info.result.get_or_insert(result)),
        }
    }
    Ok(())
}

/// One game, over any number of lines. Only a blank text is the empty board.
pub fn parse_game(text: &str, usual: Terms) -> Result<MainLine> {
    let mut game = MainLine::new(own_terms(text).unwrap_or(usual));
    let moves = text.rsplit_once('#').filter(|(_, it)| Terms::from_tag(it).is_some());
    play(&line_words(moves.map_or(text, |it| it.0), game.terms.size)?, &mut game)?;
    let is_game = !game.entries.is_empty() || moves.is_some() || text.trim().is_empty();
    ensure!(is_game, "\"{}\" has no moves in it", excerpt(text.trim()));
    Ok(game)
}

/// The same, with a move on each line.
pub fn parse_column(text: &str, usual: Terms) -> Result<MainLine> {
    parse_game(&content(text).map(|(_, line, _)| line).collect::<Vec<_>>().join("\n"), usual)
}

/// A line with no letter is Gomocup's offsets, unless it is only a move number or a result.
fn line_words(line: &str, size: Size) -> Result<Vec<Word>> {
    let is_number = line.strip_suffix('.').is_some_and(|number| number.parse::<u16>().is_ok());
    let is_offsets = line.contains(|c: char| c.is_ascii_digit())
        && !line.contains(char::is_alphabetic)
        && !is_number
        && GameResult::from_score(line).is_none();
    if is_offsets {
        return Ok(offsets::parse(line, size)?.into_iter().map(Word::Stone).collect());
    }
    words(line)
}

/// Whether `text` has a line that can only be meant as moves.
pub fn is_move_list(text: &str, size: Size) -> bool {
    content(text).take(MAX_TITLE_LINES + 1).any(|(_, line, _)| !is_title(line, size))
}

/// Each line with its number and its own terms. Comments run from `#` to the end of a line.
fn content(text: &str) -> impl Iterator<Item = (usize, &str, Option<Terms>)> {
    numbered_lines(text).filter_map(|(number, whole)| {
        let has_comment = whole.contains('#') && (!is_link(whole) || whole.starts_with('#'));
        let line = if has_comment { whole.split('#').next()?.trim() } else { whole };
        line.contains(char::is_alphanumeric).then(|| (number, line, own_terms(whole)))
    })
}

/// Whether a line is words, rather than moves with a mistake in them.
fn is_title(line: &str, size: Size) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let start = |word: &str| word.get(..2).is_some_and(|start| start.parse::<Point>().is_ok());
    let points = line.split(|c: char| !c.is_alphanumeric()).flat_map(parse_moves).flatten();
    let is_numbers =
        line.chars().all(|c| !c.is_alphabetic() && (c.is_whitespace() || !c.is_control()));
    let has_offset = first.split([',', ';']).filter(|part| part.parse::<i8>().is_ok()).count() > 1;
    let is_meant_as_moves = start(first)
        || is_link(line)
        || points.count() > 1
        || has_offset
        || (is_numbers && line.contains(','));
    !is_meant_as_moves && line_words(line, size).is_err()
}

/// Hands `visit` each game with the number of its first line. A game is one line, unless it has
/// move numbers and the next lines carry on from them.
pub fn games(
    text: &str,
    usual: Terms,
    notes: &mut Notes,
    mut visit: impl FnMut(usize, MainLine, &mut Notes) -> Result<()>,
) -> Result<()> {
    let mut lines = content(text).peekable();
    while let Some((number, title, _)) = lines.next_if(|(_, line, _)| is_title(line, usual.size)) {
        notes.add(format!("line {number}, \"{}\", is skipped as a title", excerpt(title)));
    }
    let mut open: Option<(usize, MainLine, bool)> = None;
    let has_moves = |(_, game, _): &(usize, MainLine, bool)| !game.entries.is_empty();
    for (number, line, own) in lines {
        let terms @ Terms { size, .. } = own.unwrap_or(usual);
        let at_line = || format!("line {number}");
        let words = line_words(line, size).with_context(at_line)?;
        if let Some(point) = stones(&words).find(|&point| !size.contains(point)) {
            bail!("line {number}: {}", MainLine::new(terms).off_board(point));
        }
        let is_over = |(_, game, is_numbered): &mut (usize, MainLine, bool)| {
            stones(&words).next().is_some() && !(*is_numbered && carries_on(game, &words))
        };
        if let Some((first, game, _)) = open.take_if(is_over).filter(has_moves) {
            visit(first, game, notes)?;
        }
        let (_, game, _) = open.get_or_insert_with(|| {
            let is_numbered = words.first() == Some(&Word::MoveNumber(1));
            (number, MainLine::new(terms), is_numbered)
        });
        play(&words, game).with_context(at_line)?;
        ensure!(game.entries.len() < MAX_DEPTH, "a game has at most {MAX_DEPTH} moves");
    }
    open.filter(has_moves).map_or(Ok(()), |(first, game, _)| visit(first, game, notes))
}

fn stones(words: &[Word]) -> impl Iterator<Item = Point> {
    words.iter().filter_map(|word| if let Word::Stone(point) = word { Some(*point) } else { None })
}

/// Whether `words` go on with `game`, rather than being the next of a numbered list of games.
fn carries_on(game: &MainLine, words: &[Word]) -> bool {
    let plies = game.entries.len();
    if let Some(&Word::MoveNumber(number)) = words.first() {
        let taken: Bitboard = game.points().collect();
        // Moves are numbered one by one, or in pairs.
        let fits = number == plies + 1 || (plies.is_multiple_of(2) && number == plies / 2 + 1);
        let has_swap = words.iter().any(|word| matches!(word, Word::Take(_)));
        return (fits || has_swap) && !stones(words).any(|point| taken.contains(point));
    }
    true
}

/// Whether no line has more than one move, as when a game is pasted from a column.
pub fn is_column(text: &str) -> bool {
    content(text).all(|(_, line, _)| words(line).is_ok_and(|words| stones(&words).count() == 1))
}
