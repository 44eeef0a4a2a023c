//! A book as text: its terms, a line for each position, and a last line that shows it to be whole.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Book, BookTerms, Entry, Estimate, Purpose};
use crate::game::{Bitboard, Canonical, Point, format_moves, parse_moves};
use crate::sys::files::{MEGABYTE, into_text, read_bytes};

const MAGIC: &str = "mizi-book";
/// Version 1 lacks the line of the recipe.
const VERSION: u32 = 2;
const RECIPE: &str = "recipe ";
const END: &str = "end";
/// Stands for an empty list of moves.
const NO_MOVES: &str = "-";

impl BookTerms {
    pub const MAX_PLIES: usize = 20;

    pub fn check(&self) -> Result<()> {
        let most = Self::MAX_PLIES;
        ensure!((1..=most).contains(&self.plies), "plies must be from 1 to {most}");
        ensure!(self.width > 0 && self.nodes > 0, "width and nodes must be at least 1");
        ensure!(self.bonus > 0.0 && self.bonus.is_finite(), "the bonus must be above 0");
        // The canonical form forgets which of Black's stones was the first.
        ensure!(
            self.purpose == Purpose::Moves || !self.variant.opening.starts_outside(),
            "there are no books of Swap2 offers for Outer-Open"
        );
        Ok(())
    }
}

/// A book that stays text, in a sixth of the memory, and of which a move reads only its own lines.
#[derive(Debug)]
pub struct BookText {
    pub terms: BookTerms,
    pub text: Cow<'static, str>,
    /// Where each position's line starts, in the order of their stones' text.
    starts: Vec<u32>,
}

impl BookText {
    /// Some five million positions.
    pub const MAX_BYTES: u64 = 256 * MEGABYTE;

    pub fn read(path: &Path) -> Result<Self> {
        Self::new(into_text(read_bytes(path, Self::MAX_BYTES)?).into())
            .with_context(|| format!("cannot use the book {}", path.display()))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() as u64 <= Self::MAX_BYTES,
            "a book may have {} MB",
            Self::MAX_BYTES / MEGABYTE
        );
        Self::new(into_text(bytes.to_vec()).into())
    }

    /// The positions of a borrowed text, which is a shipped one, are left to the tests to check.
    pub fn new(mut text: Cow<'static, str>) -> Result<Self> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let is_skipped =
            |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with(RECIPE);
        let mut lines = lines.filter(|(_, line)| !is_skipped(line));
        let (terms, mut starts) =
            (parse_terms(&mut lines.by_ref().map(|(_, line)| line))?, Vec::new());
        loop {
            let (number, line) = lines.next().context("it is cut short")?;
            if line == END {
                ensure!(lines.next().is_none(), "there is more after its end, at line {number}");
                break;
            }
            if let Cow::Owned(_) = text {
                check_entry(line, &terms).with_context(|| format!("line {number}"))?;
            }
            starts.push((line.as_ptr().addr() - text.as_ptr().addr()) as u32);
        }
        if let (Cow::Owned(text), Some(&first)) = (&mut text, starts.first()) {
            text[first as usize..].make_ascii_lowercase();
        }
        let stones = |start: u32| stones_at(&text, start);
        starts.sort_unstable_by_key(|&start| (stones(start), start));
        if let Some(pair) = starts.windows(2).find(|pair| stones(pair[0]) == stones(pair[1])) {
            bail!("line {} repeats a position", text[..=pair[1] as usize].lines().count());
        }
        Ok(Self { terms, text, starts })
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.starts)
    }

    /// The positions that are `wanted`.
    pub fn part(&self, wanted: impl Fn(&Canonical, &Entry) -> bool) -> Book {
        let entries = self.starts.iter().filter_map(|&start| self.entry_at(start));
        let entries = entries.filter(|(stones, entry)| wanted(stones, entry)).collect();
        Book { terms: self.terms, entries }
    }

    /// Only what choosing a move after `moves` needs.
    pub fn after(&self, moves: &[Point]) -> Book {
        let size = self.terms.size;
        let next = size.points().map(|point| Canonical::after(moves, point, size));
        let find = |stones: Canonical| {
            let key = list(stones.moves());
            let index =
                self.starts.binary_search_by_key(&key.as_bytes(), |&it| stones_at(&self.text, it));
            self.entry_at(self.starts[index.ok()?])
        };
        let entries = next.chain([Canonical::new(moves, size)]).filter_map(find).collect();
        Book { terms: self.terms, entries }
    }

    fn entry_at(&self, start: u32) -> Option<(Canonical, Entry)> {
        let (stones, entry) = parse_entry(self.text[start as usize..].lines().next()?).ok()?;
        Some((Canonical::new(&stones, self.terms.size), entry))
    }

    /// How it was built, if it says.
    #[cfg(feature = "cli")]
    pub fn recipe(&self) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix(RECIPE))
    }
}

fn stones_at(text: &str, start: u32) -> &[u8] {
    text.as_bytes()[start as usize..].split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

#[cfg(any(feature = "cli", test))]
impl Book {
    /// `recipe` is one line.
    pub fn to_text(&self, recipe: &str) -> String {
        let BookTerms { purpose, variant, size, plies, width, nodes, bonus } = self.terms;
        let purpose = if purpose == Purpose::Moves { "moves" } else { "offers" };
        let mut text = format!(
            "{MAGIC} {VERSION}\npurpose {purpose}\nrule {variant}\nsize {size}\nplies {plies}\nwidth {width}\n\
             nodes {nodes}\nbonus {bonus}\n{RECIPE}{recipe}\n# stones, visits, Black's score, low, high, moves\n"
        );
        for (stones, Entry { visits, score: Estimate { value, low, high }, moves }) in &self.entries
        {
            let (stones, moves) = (list(stones.moves()), list(moves));
            text += &format!("{stones} {visits} {value:.4} {low:.4} {high:.4} {moves}\n");
        }
        text + END + "\n"
    }
}

fn list(moves: &[Point]) -> String {
    if moves.is_empty() { NO_MOVES.to_owned() } else { format_moves(moves, "") }
}

fn parse_terms<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Result<BookTerms> {
    fn field<T: FromStr<Err: Display>>(line: Option<&str>, key: &str) -> Result<T> {
        let value = line
            .and_then(|line| line.strip_prefix(key))
            .with_context(|| format!("its {key} is missing"))?;
        value.trim().parse().map_err(|error| anyhow!("its {key} is wrong: {error}"))
    }
    let version: u32 = field(lines.next(), MAGIC).ok().context("it is not a Mizi book")?;
    ensure!(version <= VERSION, "version {version} needs a newer Mizi");
    let terms = BookTerms {
        purpose: match field::<String>(lines.next(), "purpose")?.as_str() {
            "moves" => Purpose::Moves,
            "offers" => Purpose::Offers,
            _ => bail!("its purpose is neither moves nor offers"),
        },
        variant: field(lines.next(), "rule")?,
        size: field(lines.next(), "size")?,
        plies: field(lines.next(), "plies")?,
        width: field(lines.next(), "width")?,
        nodes: field(lines.next(), "nodes")?,
        bonus: field(lines.next(), "bonus")?,
    };
    terms.check().map(|()| terms)
}

fn check_entry(line: &str, terms: &BookTerms) -> Result<()> {
    let (stones, Entry { moves, .. }) = parse_entry(line)?;
    let plies = stones.len() + usize::from(!moves.is_empty());
    ensure!(plies <= terms.plies, "it goes past the horizon");
    let mut taken = Bitboard::EMPTY;
    for &point in stones.iter().chain(&moves) {
        ensure!(terms.size.contains(point), "{point} is off the board");
        ensure!(!taken.contains(point), "{point} is there twice");
        taken.insert(point);
    }
    let firsts =
        if stones.is_empty() { &moves[..] } else { &stones[..usize::from(stones.len() == 1)] };
    firsts.iter().try_for_each(|&first| terms.variant.check_start(&[first], terms.size))?;
    let form = list(Canonical::new(&stones, terms.size).moves());
    let is_canonical = stones_at(line, 0).eq_ignore_ascii_case(form.as_bytes());
    ensure!(is_canonical, "its stones should read {form}");
    Ok(())
}

fn parse_entry(line: &str) -> Result<(Vec<Point>, Entry)> {
    let fields: Vec<&str> = line.split_ascii_whitespace().take(7).collect();
    let [stones, visits, value, low, high, moves] = fields[..] else {
        bail!("a position has six fields");
    };
    let list = |text: &str| if text == NO_MOVES { Ok(Vec::new()) } else { parse_moves(text) };
    let share = |text: &str| {
        let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
        share.context("a score is from 0 to 1")
    };
    let score = Estimate { value: share(value)?, low: share(low)?, high: share(high)? };
    let visits = visits.parse::<u32>().ok().filter(|&visits| visits > 0);
    let visits = visits.context("visits are a whole number from 1")?.into();
    Ok((list(stones)?, Entry { visits, score, moves: list(moves)? }))
}
