//! A book as text: its terms, a line for each position, and a last line that shows it to be whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Display, Write};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Book, BookTerms, Entry, Estimate, Purpose};
use crate::game::{Bitboard, Canonical, Point, format_moves, parse_moves};
use crate::sys::files::{MEGABYTE, decode_text, read_bytes};

const MAGIC: &str = "mizi-book";
const VERSION: u32 = 1;
/// Some five million positions.
const MAX_BYTES: u64 = 256 * MEGABYTE;
const END: &str = "end";
/// Stands for an empty list of moves.
const NO_MOVES: &str = "-";

impl BookTerms {
    pub const MAX_PLIES: usize = 20;

    pub fn check(&self) -> Result<()> {
        ensure!(
            (1..=Self::MAX_PLIES).contains(&self.plies),
            "plies must be from 1 to {}",
            Self::MAX_PLIES
        );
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

impl Book {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&decode_text(&read_bytes(path, MAX_BYTES)?))
            .with_context(|| format!("cannot use the book {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_part(text, |_| None)
    }

    /// Only what choosing a move after `moves` needs, which is quick enough to read for each move.
    /// The text has to be as [`Book::to_text`] wrote it.
    pub(super) fn parse_after(text: &str, moves: &[Point]) -> Result<Self> {
        Self::parse_part(text, |terms| {
            let next = terms.size.points().map(|point| Canonical::after(moves, point, terms.size));
            let positions = next.chain([Canonical::new(moves, terms.size)]);
            Some(positions.map(|stones| list(stones.moves())).collect())
        })
    }

    /// `wanted` names the positions to read, or `None` for all.
    fn parse_part(
        text: &str,
        wanted: impl Fn(&BookTerms) -> Option<BTreeSet<String>>,
    ) -> Result<Self> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let terms = parse_terms(&mut lines.by_ref().map(|(_, line)| line))?;
        let (wanted, mut entries) = (wanted(&terms), BTreeMap::new());
        for (number, line) in lines.by_ref() {
            if line == END {
                ensure!(lines.next().is_none(), "there is more after its end, at line {number}");
                return Ok(Self { terms, entries });
            }
            let stones = line.split(' ').next().unwrap_or_default();
            if wanted.as_ref().is_some_and(|wanted| !wanted.contains(stones)) {
                continue;
            }
            let (stones, entry) =
                parse_entry(line, &terms).with_context(|| format!("line {number}"))?;
            ensure!(entries.insert(stones, entry).is_none(), "line {number} repeats a position");
        }
        bail!("it is cut short")
    }

    pub fn to_text(&self) -> String {
        let BookTerms { purpose, variant, size, plies, width, nodes, bonus } = self.terms;
        let purpose = if purpose == Purpose::Moves { "moves" } else { "offers" };
        let mut text = format!(
            "{MAGIC} {VERSION}\npurpose {purpose}\nrule {variant}\nsize {size}\nplies {plies}\n\
             width {width}\nnodes {nodes}\nbonus {bonus}\n# stones, visits, Black's score, low, high, moves\n"
        );
        for (stones, Entry { visits, score: Estimate { value, low, high }, moves }) in &self.entries
        {
            let (stones, moves) = (list(stones.moves()), list(moves));
            writeln!(text, "{stones} {visits} {value:.4} {low:.4} {high:.4} {moves}").ok();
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

fn parse_entry(line: &str, terms: &BookTerms) -> Result<(Canonical, Entry)> {
    let [stones, visits, value, low, high, moves] =
        line.split_whitespace().take(7).collect::<Vec<_>>()[..]
    else {
        bail!("a position has six fields");
    };
    let list = |text: &str| if text == NO_MOVES { Ok(Vec::new()) } else { parse_moves(text) };
    let (stones, moves) = (list(stones)?, list(moves)?);
    ensure!(
        stones.len() + usize::from(!moves.is_empty()) <= terms.plies,
        "it goes past the horizon"
    );
    let mut taken = Bitboard::EMPTY;
    for &point in stones.iter().chain(&moves) {
        ensure!(terms.size.contains(point), "{point} is off the board");
        ensure!(!taken.contains(point), "{point} is there twice");
        taken.insert(point);
    }
    let firsts = if stones.len() <= 1 {
        stones.first().map_or(&moves[..], std::slice::from_ref)
    } else {
        &[]
    };
    firsts.iter().try_for_each(|&first| terms.variant.check_start(&[first], terms.size))?;
    let form = Canonical::new(&stones, terms.size);
    ensure!(form.moves() == stones, "its stones should read {}", format_moves(form.moves(), ""));

    let share = |text: &str| {
        let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
        share.context("a score is from 0 to 1")
    };
    let score = Estimate { value: share(value)?, low: share(low)?, high: share(high)? };
    let visits = visits.parse::<u32>().ok().filter(|&visits| visits > 0);
    let visits = visits.context("visits are a whole number from 1")?.into();
    Ok((form, Entry { visits, score, moves }))
}
