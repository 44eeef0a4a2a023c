//! The `.db` file of Yixin-Board's engines, as Rapfi reads and writes it: a count, and then for each
//! position a key and a value, each after its length. Numbers are little-endian.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};
use lz4_flex::frame::{FrameDecoder, FrameEncoder};

use super::kind::is_packed;
use super::{Backend, Claim, Entry, Store, Subtree};
use crate::game::{Color, Key, Point, Rule, Size, Symmetry};

/// By their numbers in a key.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
const PASS: [u8; 2] = [u8::MAX; 2];
/// The record that says the text is in UTF-8.
const CHARSET_KEY: &[u8] = &[0; 3];
const CHARSET: &[u8] = b"\0\0\0\0\0charset=\"UTF-8\"";
/// Starts a text that has labels, which end at a backspace.
const LABELS: &str = "@BTXT@";
const END_OF_LABELS: char = '\u{8}';
const CLAIM_BYTES: usize = 5;
const DAMAGED: &str = "it is not a database of Yixin's, or it is cut short";

/// What a file holds that Mizi could not write back.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Losses {
    /// Those of a rule or a size that Mizi does not play.
    pub positions: u64,
    /// Those that are not in the charset.
    pub texts: u64,
}

/// Adds the file's positions to `store`, unless `check` refuses what would be lost or the file is
/// damaged. `encoding` is for a file that names none. Returns how many there were.
pub fn import(
    store: &Store,
    path: &Path,
    encoding: Option<&'static Encoding>,
    check: impl FnOnce(Losses) -> Result<()>,
) -> Result<u64> {
    let read = |visit: &mut dyn FnMut(Key, Entry) -> Result<()>| {
        read(BufReader::new(File::open(path)?), encoding.unwrap_or(UTF_8), visit)
    };
    read(&mut |_, _| Ok(()))
        .and_then(check)
        .with_context(|| format!("cannot read {}", path.display()))?;
    store.merge_all(|visit| read(visit).map(drop))
}

pub fn read(
    mut file: impl BufRead,
    mut encoding: &'static Encoding,
    visit: &mut dyn FnMut(Key, Entry) -> Result<()>,
) -> Result<Losses> {
    let mut file: Box<dyn Read> = match is_packed(file.fill_buf()?) {
        true => Box::new(FrameDecoder::new(file)),
        false => Box::new(file),
    };
    let (mut count, mut losses) = ([0; 4], Losses::default());
    file.read_exact(&mut count).ok().context(DAMAGED)?;
    for _ in 0..u32::from_le_bytes(count) {
        let key = field(&mut file)?;
        if key.is_empty() {
            continue;
        }
        let value = field(&mut file)?;
        ensure!(key.len() >= 3 && key.len() % 2 == 1, DAMAGED);
        if key == CHARSET_KEY {
            encoding = if value == CHARSET { UTF_8 } else { encoding };
            continue;
        }
        let Some(key) = key_of(&key) else {
            losses.positions += 1;
            continue;
        };
        let (claim, text) = value.split_at(value.len().min(CLAIM_BYTES));
        let (text, is_mangled) = encoding.decode_without_bom_handling(text);
        losses.texts += u64::from(is_mangled);
        let entry = Entry { claim: claim_of(claim), ..notes_of(text.trim_end_matches('\0'), &key) };
        visit(key, entry)?;
    }
    ensure!(file.read(&mut [0]).is_ok_and(|more| more == 0), DAMAGED);
    Ok(losses)
}

fn field(file: &mut impl Read) -> Result<Vec<u8>> {
    let mut length = [0; 2];
    file.read_exact(&mut length).ok().context(DAMAGED)?;
    let mut bytes = vec![0; u16::from_le_bytes(length).into()];
    file.read_exact(&mut bytes).ok().context(DAMAGED).map(|()| bytes)
}

/// Black has the first half of the stones, and is to move if they are even. A pass makes them so.
fn key_of(bytes: &[u8]) -> Option<Key> {
    let (&[rule, width, height], stones) = bytes.split_first_chunk()?;
    let (rule, size) =
        (*RULES.get(usize::from(rule))?, Size::new(width.into(), height.into()).ok()?);
    let stones: &[[u8; 2]] = stones.as_chunks().0;
    let points = |stones: &[[u8; 2]]| -> Option<Vec<Point>> {
        stones
            .iter()
            .filter(|&&it| it != PASS)
            .map(|&[x, y]| Point::new(x.into(), y.into()))
            .collect()
    };
    let (black, white) = stones.split_at(stones.len().div_ceil(2));
    Key::new(rule, size, [&points(black)?, &points(white)?], Color::after(stones.len()))
}

fn claim_of(bytes: &[u8]) -> Option<Claim> {
    let byte = |index: usize| bytes.get(index).copied().unwrap_or(0);
    let [value, depth] = [1, 3].map(|at| i16::from_le_bytes([byte(at), byte(at + 1)]));
    let claim =
        Claim { label: byte(0).cast_signed(), value, depth: depth >> 2, bound: (depth & 3) as u8 };
    (claim.label > 0 || (value, depth) != (0, 0)).then_some(claim)
}

/// A label is a digit for its column, one for its row, and its text.
fn notes_of(text: &str, key: &Key) -> Entry {
    let (labels, comment) = match text.strip_prefix(LABELS) {
        Some(rest) => rest.split_once(END_OF_LABELS).unwrap_or((rest, "")),
        None => ("", text),
    };
    let label = |line: &str| {
        let mut chars = line.chars();
        let [x, y] = [(); 2].map(|()| chars.next().and_then(|it| it.to_digit(36)));
        Some((key.size.point(x?.into(), y?.into())?, chars.as_str().to_owned()))
    };
    Entry {
        comment: comment.to_owned(),
        labels: labels.lines().filter_map(label).collect(),
        ..Entry::default()
    }
}

/// A file in the making. Its records are kept in the order that it has them in.
#[derive(Default)]
pub struct Writer {
    records: BTreeMap<([u8; 3], usize, Vec<u8>), Vec<u8>>,
    /// The positions that the format has no key for, such as caro's.
    pub left_out: u64,
}

impl Writer {
    /// Every entry, or those from `root` on.
    pub fn of(backend: &dyn Backend, root: Option<(&Key, Subtree)>) -> Result<Self> {
        let mut writer = Self::default();
        match root {
            Some((key, reach)) => {
                reach.walk(backend, key, |it| writer.add(it.key, it.page.entry.clone()))?
            }
            None => backend.each_entry(&mut |key, entry| writer.add(&key, entry))?,
        }
        Ok(writer)
    }

    pub fn positions(&self) -> usize {
        self.records.len()
    }

    fn add(&mut self, key: &Key, entry: Entry) -> Result<()> {
        let rule = RULES.iter().position(|&it| it == key.rule);
        let images = Symmetry::all(key.size).map(|it| Some((stones_of(key, it)?, it)));
        let least = images.flatten().min_by(|a, b| a.0.cmp(&b.0));
        let Some((rule, (stones, symmetry))) = rule.zip(least) else {
            self.left_out += 1;
            return Ok(());
        };
        let (Claim { label, value, depth, bound }, entry) =
            (entry.as_claim(), entry.turned(symmetry, key.size));
        let digit = |at: usize| char::from_digit(at as u32, 36).unwrap_or('0').to_ascii_uppercase();
        let labels = entry
            .labels
            .iter()
            .map(|(at, text)| format!("{}{}{text}", digit(at.x()), digit(at.y())));
        let text = match Vec::from_iter(labels).join("\n") {
            labels if labels.is_empty() => entry.comment,
            labels => format!("{LABELS}{labels}{END_OF_LABELS}{}", entry.comment),
        };
        let (value, depth) =
            (value.to_le_bytes(), (depth << 2 | i16::from(bound & 3)).to_le_bytes());
        let value = [&[label.cast_unsigned()], &value[..], &depth, text.as_bytes()].concat();
        ensure!(value.len() <= u16::MAX.into(), "a comment is over the 64 KB that a .db holds");
        let head = [rule, key.size.width(), key.size.height()].map(|it| it as u8);
        self.records.insert((head, stones.len(), stones), value);
        Ok(())
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let mut file = FrameEncoder::new(Vec::new());
        file.write_all(&u32::try_from(self.records.len() + 1)?.to_le_bytes())?;
        let records = self
            .records
            .into_iter()
            .map(|((head, _, stones), value)| [[&head, &stones[..]].concat(), value]);
        for field in [[CHARSET_KEY.to_vec(), CHARSET.to_vec()]].into_iter().chain(records).flatten()
        {
            file.write_all(&(field.len() as u16).to_le_bytes())?;
            file.write_all(&field)?;
        }
        Ok(file.finish()?)
    }
}

/// `None` if one pass cannot make the stones tell the side to move.
fn stones_of(key: &Key, symmetry: Symmetry) -> Option<Vec<u8>> {
    let [mut black, mut white] = Color::BOTH.map(|color| {
        let mut stones: Vec<_> =
            key.image(color, symmetry).iter().map(|at| [at.x() as u8, at.y() as u8]).collect();
        stones.sort_unstable();
        stones
    });
    match black.len() as isize - white.len() as isize - key.side().index() as isize {
        -1 => black.push(PASS),
        0 => {}
        1 => white.push(PASS),
        _ => return None,
    }
    Some([black, white].concat().concat())
}
