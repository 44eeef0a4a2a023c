//! Telling a record's format by its content, and reading each of its games.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use super::formats::{bdt, contest, mizi_json, move_text, playok, psq, renju_net, renlib, yixin};
use super::study::Study;
use super::{Basis, Hints, MainLine, Notes, Record, WonBy, sgf};
use crate::game::Symmetry;
use crate::sys::files::{MEGABYTE, decode_as, excerpt};

pub(super) const MAX_DATABASE_BYTES: u64 = 64 * MEGABYTE;
const GZIP_MAGIC: &[u8] = b"\x1F\x8B\x08";
const UNKNOWN_FORMAT: &str = "the format is unknown. Mizi reads SGF, Piskvork's psq and rec, \
    Yixin-Board's sav, RenLib's lib, pos and bdt, PlayOK's text, C5 contest records, renju.net's \
    XML, its own JSON games, moves such as h8i9, and Gomocup's offsets";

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
    hints: Hints,
    notes: &mut Notes,
    visit: &mut dyn FnMut(Result<Record>) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader { origin, hints, visit, games: 0 };
    if bytes.starts_with(GZIP_MAGIC) && renlib::parse_pos(bytes).is_none() {
        reader.read(&unpack(bytes)?, notes)?;
    } else {
        reader.read(bytes, notes)?;
    }
    ensure!(reader.games > 0, "there is no game in it");
    Ok(())
}

/// An SGF that only Mizi has written.
pub fn read_own(bytes: &[u8]) -> Result<Record> {
    let (hints, mut first) = (Hints { is_own: true, ..Hints::default() }, None);
    parse(
        bytes,
        Origin::Upload(Path::new("own.sgf")),
        hints,
        &mut Notes::default(),
        &mut |record| {
            first.get_or_insert(record);
            Ok(())
        },
    )?;
    first.context("there is no game in it")?
}

/// renju.net publishes its database in gzip.
fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = MultiGzDecoder::new(packed).take(MAX_DATABASE_BYTES + 1).read_to_end(&mut bytes);
    read.context("the gzip file is damaged or cut short")?;
    let most = MAX_DATABASE_BYTES / MEGABYTE;
    ensure!(bytes.len() as u64 <= MAX_DATABASE_BYTES, "it unpacks to over the limit of {most} MB");
    Ok(bytes)
}

struct Reader<'a> {
    origin: Origin<'a>,
    hints: Hints,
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
    Bdt,
}

fn first_mark(text: &str) -> Option<Marked> {
    let sgf = sgf::find_start(text.as_bytes());
    let head = &text[..sgf.unwrap_or(text.len())];
    let starts = [
        (sgf, Marked::Sgf),
        (psq::find_start(head), Marked::Psq),
        (contest::find_start(head), Marked::Contest),
        (playok::find_start(head), Marked::PlayOk),
        (bdt::find_start(head), Marked::Bdt),
    ];
    starts.into_iter().filter_map(|(start, format)| Some((start?, format))).min().map(|it| it.1)
}

impl Reader<'_> {
    fn read(&mut self, bytes: &[u8], notes: &mut Notes) -> Result<()> {
        let (hints, usual) = (self.hints, self.hints.terms);
        let (path, is_pasted) = match self.origin {
            Origin::File(path) | Origin::Upload(path) => (Some(path), false),
            origin => (None, matches!(origin, Origin::Pasted)),
        };
        let has_extension = |wanted: &str| {
            path.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case(wanted))
        };
        let binary_pos = renlib::parse_pos(bytes).filter(|_| !is_pasted && !has_extension("lib"));
        if binary_pos.is_none() && renlib::is_library(bytes, has_extension("lib")) {
            let record = renlib::parse(bytes, hints.encoding.unwrap_or(UTF_8), notes);
            return self.emit_tree(record, notes);
        }
        let declared = || Encoding::for_label(renju_net::declared_charset(bytes)?);
        let encoding = hints.encoding.or_else(declared).filter(|_| !is_pasted);
        let text = decode_as(bytes, encoding.unwrap_or(UTF_8));
        if let Some(game) = binary_pos
            && (!bytes.is_ascii()
                || move_text::parse_game(&text, usual).is_err()
                || text.trim().is_empty())
        {
            return self.emit(Ok(game), notes);
        }
        ensure!(is_pasted || !text.trim().is_empty(), "the file is empty");
        let on_disk = path.filter(|_| matches!(self.origin, Origin::File(_)));
        if mizi_json::is_json(&text) {
            if let Some(mut puzzles) = mizi_json::puzzles(&text, usual) {
                return puzzles.try_for_each(|puzzle| self.emit(puzzle, notes));
            }
            let game = mizi_json::parse(&text, on_disk, usual, notes);
            return self.emit(game, notes);
        }
        if renju_net::is_database(&text) {
            return renju_net::games(&text, notes, |game, notes| self.emit(game, notes));
        }
        let stem = path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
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
            Some(Marked::Psq) => {
                let usual = on_disk.and_then(mizi_json::terms_beside).unwrap_or(usual);
                self.emit(psq::parse(&text, &stem, usual), notes)
            }
            Some(Marked::Contest) => {
                let size = (!usual.size_basis.is_assumed()).then_some(usual.size);
                contest::games(&text, size, |game| self.emit(game, notes))
            }
            Some(Marked::PlayOk) => playok::games(&text, usual, |game| self.emit(Ok(game), notes)),
            Some(Marked::Bdt) => bdt::games(&text, |game| self.emit(game, notes)),
            None if yixin::is_sav(&text) => self.emit(yixin::parse_sav(&text, usual), notes),
            None if psq::is_rec(&text, has_extension("rec")) => {
                self.emit(psq::parse_rec(&text, usual), notes)
            }
            None => self.read_moves(&text, notes),
        }
    }

    fn read_sgf(
        &mut self,
        bytes: &[u8],
        encoding: Option<&'static Encoding>,
        notes: &mut Notes,
    ) -> Result<()> {
        let hints = Hints { encoding, ..self.hints };
        sgf::games(bytes, hints, notes, |record, notes| self.emit_tree(record, notes))
    }

    fn read_moves(&mut self, text: &str, notes: &mut Notes) -> Result<()> {
        let usual = self.hints.terms;
        // Nodes that were copied from the middle of an SGF file lack their parentheses.
        let wrapped = format!("({})", text.trim());
        if sgf::find_start(wrapped.as_bytes()) == Some(0) {
            return self.read_sgf(wrapped.as_bytes(), Some(UTF_8), notes);
        }
        match self.origin {
            Origin::Pasted => self.emit(move_text::parse_game(text, usual), notes),
            Origin::Piped if move_text::is_column(text) && text.trim().contains('\n') => {
                self.emit(move_text::parse_column(text, usual), notes)
            }
            _ if !move_text::is_move_list(text, usual.size) => bail!(UNKNOWN_FORMAT),
            _ => move_text::games(text, usual, notes, |_, game, notes| self.emit(Ok(game), notes)),
        }
    }

    /// Takes a game of a format that has one line.
    fn emit(&mut self, game: Result<MainLine>, notes: &mut Notes) -> Result<()> {
        let record = game.and_then(|mut game| {
            game.check()?;
            let is_forfeited = matches!(game.info.won_by, WonBy::Time | WonBy::Forfeit);
            // An ending code can follow a five, which stands.
            let judged =
                || MainLine { terms: game.terms.stating(self.hints.variant, None), ..game.clone() };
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

    /// Settles the terms, applies what the user has said, checks the main line, and adds a result
    /// that it shows.
    fn complete(&self, mut record: Record, notes: &mut Notes) -> Result<Record> {
        let Hints { variant, flip, is_own, .. } = self.hints;
        let is_changed = variant.is_some_and(|it| record.set_variant(it, Basis::Stated));
        // A study turns the findings, and drops those of another rule or position.
        if flip || (record.tree.has_findings() && (is_changed || !is_own)) {
            let mut study = Study::new(&record);
            flip.then(|| study.transform(Symmetry::MIRROR_ROWS));
            record = study.to_annotated_record()?;
        }
        let mut line = record.main_line()?;
        if line.terms.rule_basis == Basis::Assumed
            && line.early_end(line.terms.variant.rule).is_some()
            && let Some(rule) = line.deduced_rule()
        {
            record.set_variant(rule.into(), Basis::Deduced);
            line.terms = record.terms;
        }
        if line.terms.rule_basis.is_assumed() && !line.rule_name.is_empty() {
            let name = excerpt(&line.rule_name);
            notes.add(format!("RU[{name}] is not a rule that Mizi knows: give --rule"));
        }
        if let Some(property) = record.tree.find_replaced(|_| true) {
            let place =
                if ["PB", "PW"].contains(&property.name) { "a player's name" } else { "its text" };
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
