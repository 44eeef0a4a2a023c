//! Telling a record's format by its content, and reading each of its games.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::formats::{contest, mizi_json, move_text, playok, psq, renju_net, renlib, yixin};
use super::{Assumed, MainLine, Notes, Record, WonBy, sgf};
use crate::sys::files::{decode_as, excerpt};

const UNKNOWN_FORMAT: &str = "the format is unknown. Mizi reads SGF, Piskvork's psq and rec, \
    Yixin-Board's sav and pos, RenLib's lib, PlayOK's text, C5 contest records, renju.net's XML, \
    its own JSON games, moves such as h8i9, and Gomocup's offsets";

/// Where some bytes came from, which settles what their content leaves open.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    File(&'a Path),
    /// A file of which only the name is known, so that no other is looked for beside it.
    Upload(&'a Path),
    /// Like a file, except that a column of moves is one game.
    Piped,
    /// A list of moves is one game, whatever its lines.
    Pasted,
}

/// Hands `visit` each game in turn, or the fault that spoils that game alone.
pub fn parse(
    bytes: &[u8],
    origin: Origin<'_>,
    assumed: Assumed,
    notes: &mut Notes,
    visit: &mut dyn FnMut(Result<Record>) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader { origin, assumed, visit, games: 0 };
    reader.read(bytes, notes)?;
    ensure!(reader.games > 0, "there is no game in it");
    Ok(())
}

struct Reader<'a> {
    origin: Origin<'a>,
    assumed: Assumed,
    visit: &'a mut dyn FnMut(Result<Record>) -> Result<()>,
    games: usize,
}

/// The formats whose start is marked. Any can quote another, so the first mark decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Marked {
    Sgf,
    Psq,
    Contest,
    PlayOk,
}

fn first_mark(text: &str) -> Option<Marked> {
    let sgf = sgf::find_start(text.as_bytes());
    let head = &text[..sgf.unwrap_or(text.len())];
    let starts = [
        (sgf, Marked::Sgf),
        (psq::find_start(head), Marked::Psq),
        (contest::find_start(head), Marked::Contest),
        (playok::find_start(head), Marked::PlayOk),
    ];
    starts.into_iter().filter_map(|(start, format)| Some((start?, format))).min().map(|it| it.1)
}

impl Reader<'_> {
    fn read(&mut self, bytes: &[u8], notes: &mut Notes) -> Result<()> {
        let (assumed, size) = (self.assumed, self.assumed.size.unwrap_or_default());
        let (path, is_pasted) = match self.origin {
            Origin::File(path) | Origin::Upload(path) => (Some(path), false),
            origin => (None, matches!(origin, Origin::Pasted)),
        };
        if bytes.starts_with(renlib::MAGIC) {
            return self.emit_tree(renlib::parse(bytes, assumed.encoding.unwrap_or(UTF_8)), notes);
        }
        let declared = || Encoding::for_label(renju_net::declared_charset(bytes)?);
        let encoding = assumed.encoding.or_else(declared).filter(|_| !is_pasted);
        let text = decode_as(bytes, encoding.unwrap_or(UTF_8));
        if let Some(game) = yixin::parse_pos(bytes)
            && (!bytes.is_ascii()
                || move_text::parse_game(&text, size).is_err()
                || text.trim().is_empty())
            && !is_pasted
        {
            return self.emit(Ok(game), notes);
        }
        ensure!(is_pasted || !text.trim().is_empty(), "the file is empty");
        if mizi_json::is_json(&text) {
            let path = path.filter(|_| matches!(self.origin, Origin::File(_)));
            let game = mizi_json::parse(&text, path, assumed, notes);
            return self.emit(game, notes);
        }
        if renju_net::is_database(&text) {
            return renju_net::games(&text, notes, |game, notes| self.emit(game, notes));
        }
        let stem = path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
        let is_rec =
            path.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case("rec"));
        match first_mark(&text) {
            Some(Marked::Sgf)
                if is_pasted || encoding.is_some() || Encoding::for_bom(bytes).is_some() =>
            {
                self.read_sgf(text.as_bytes(), Some(UTF_8), notes)
            }
            Some(Marked::Sgf) => {
                drop(text);
                self.read_sgf(bytes, None, notes)
            }
            Some(Marked::Psq) => self.emit(psq::parse(&text, &stem), notes),
            Some(Marked::Contest) => contest::games(&text, size, |game| self.emit(game, notes)),
            Some(Marked::PlayOk) => playok::games(&text, size, |game| self.emit(Ok(game), notes)),
            None if yixin::is_sav(&text) => self.emit(yixin::parse_sav(&text), notes),
            None if psq::is_rec(&text, is_rec) => self.emit(psq::parse_rec(&text, size), notes),
            None => self.read_moves(&text, notes),
        }
    }

    fn read_sgf(
        &mut self,
        bytes: &[u8],
        encoding: Option<&'static Encoding>,
        notes: &mut Notes,
    ) -> Result<()> {
        let assumed = Assumed { encoding, ..self.assumed };
        sgf::games(bytes, assumed, notes, |record, notes| self.emit_tree(record, notes))
    }

    fn read_moves(&mut self, text: &str, notes: &mut Notes) -> Result<()> {
        let size = self.assumed.size.unwrap_or_default();
        // Nodes that were copied from the middle of an SGF file lack their parentheses.
        let wrapped = format!("({})", text.trim());
        if sgf::find_start(wrapped.as_bytes()) == Some(0) {
            return self.read_sgf(wrapped.as_bytes(), Some(UTF_8), notes);
        }
        match self.origin {
            Origin::Pasted => self.emit(move_text::parse_game(text, size), notes),
            Origin::Piped if move_text::is_column(text) => {
                self.emit(move_text::parse_game(text, size), notes)
            }
            _ if !move_text::is_move_list(text, size) => bail!(UNKNOWN_FORMAT),
            _ => move_text::games(text, size, notes, |_, game, notes| self.emit(Ok(game), notes)),
        }
    }

    /// Takes a game of a format that has one line.
    fn emit(&mut self, game: Result<MainLine>, notes: &mut Notes) -> Result<()> {
        let record = game.and_then(|mut game| {
            game.check()?;
            let is_forfeited = matches!(game.info.won_by, WonBy::Time | WonBy::Forfeit);
            // An ending code can follow a five, which stands.
            let judged =
                || MainLine { variant: self.assumed.variant.or(game.variant), ..game.clone() };
            if is_forfeited && let Some(result) = judged().result_on_board() {
                (game.info.result, game.info.won_by) = (Some(result), WonBy::Play);
            }
            Record::from_line(&game)
        });
        self.emit_tree(record, notes)
    }

    fn emit_tree(&mut self, record: Result<Record>, notes: &mut Notes) -> Result<()> {
        self.games += 1;
        let record = record.and_then(|record| self.complete(record, notes));
        (self.visit)(record)
    }

    /// Applies what the user has said, checks the main line, and adds a result that it shows.
    fn complete(&self, mut record: Record, notes: &mut Notes) -> Result<Record> {
        if self.assumed.flip {
            record.flip();
        }
        self.assumed.variant.into_iter().for_each(|variant| record.set_variant(variant));
        let line = record.main_line()?;
        if line.variant.is_none() && !line.rule_name.is_empty() {
            let name = excerpt(&line.rule_name);
            notes.add(format!("RU[{name}] is not a rule that Mizi knows: give --rule"));
        }
        if record.tree.has_replaced_text() {
            let is_in_name = line.info.names.iter().any(|name| name.contains('\u{FFFD}'));
            let place = if is_in_name { "a player's name" } else { "its text" };
            notes.add(format!(
                "bytes that could not be decoded were replaced in {place}: \
                 name the charset with --encoding, such as gbk, shift_jis or windows-1252"
            ));
        }
        if record.tree.find("RE").is_none()
            && let Some(result) = line.info.result.or_else(|| line.result_on_board())
        {
            record.tree.add_to_root("RE", &result.to_sgf(line.info.won_by));
        }
        Ok(record)
    }
}
