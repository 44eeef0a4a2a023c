//! Lookup tables from cells to patterns and from patterns to threats, built on first use.

use std::sync::OnceLock;

use super::line::{LINE_RADIUS, Line, cell};
use super::pattern::{Classifier, Ray, Window};
use super::{Color, Pattern, Rule, Star, Threat};

/// The distinct sets of five cells, once all that lies behind a wall is ignored.
const FLANKS: usize = 364;

type Threats = [Threat; 1 << 16];

pub struct Tables {
    /// Ten bits of a line to a flank number; the left one is premultiplied by [`FLANKS`].
    left: [u32; 1024],
    right: [u16; 1024],
    /// Two flanks to Black's pattern (low nibble) and White's (high nibble).
    patterns: Box<[u8; FLANKS * FLANKS]>,
    threats: [&'static Threats; 2],
    /// How far away a stone can change a pattern.
    pub reach: usize,
}

impl Tables {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Tables>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    /// Both colours' patterns at the cell `offset` steps along `line`, a nibble each.
    #[inline]
    pub fn pattern_pair(&self, line: Line, offset: i32) -> u8 {
        let (left, right) = line.flanks(offset);
        self.patterns[self.left[left] as usize + usize::from(self.right[right])]
    }

    #[inline]
    pub fn pattern(&self, line: Line, offset: i32, color: Color) -> Pattern {
        Pattern::from_nibble(usize::from(self.pattern_pair(line, offset)) >> (4 * color.index()))
    }

    #[inline]
    pub fn threat(&self, star: Star, color: Color) -> Threat {
        self.threats[color.index()][star.index()]
    }

    fn build(rule: Rule) -> Self {
        log::debug!("building the tables of {rule}");
        let mut flanks: Vec<[u64; LINE_RADIUS]> =
            (0..1024).map(|bits| visible(unpack(bits))).collect();
        flanks.sort_unstable();
        flanks.dedup();
        let number = |cells| flanks.binary_search(&visible(cells)).expect("every flank is listed");

        let mut patterns = vec![0; FLANKS * FLANKS];
        for color in Color::BOTH {
            let mut classifier = Classifier::new(rule, color);
            let rays: Vec<Ray> = flanks.iter().map(|&cells| Ray::new(cells, color)).collect();
            for (row, &left) in patterns.chunks_mut(FLANKS).zip(&rays) {
                for (pair, &right) in row.iter_mut().zip(&rays) {
                    *pair |=
                        (classifier.classify(Window(left, right)) as u8) << (4 * color.index());
                }
            }
        }
        Self {
            left: std::array::from_fn(|bits| {
                let mut cells = unpack(bits);
                cells.reverse();
                (number(cells) * FLANKS) as u32
            }),
            right: std::array::from_fn(|bits| number(unpack(bits)) as u16),
            patterns: patterns.try_into().expect("the length matches"),
            threats: Color::BOTH.map(|color| threats(rule.has_fouls(color))),
            // Only a rule that cares how a run ends needs to see the cell after it.
            reach: if rule == Rule::Freestyle { LINE_RADIUS - 1 } else { LINE_RADIUS },
        }
    }
}

/// Builds a rule's tables now, so that no move has to wait for them. With no rule, it builds the
/// one that they all share.
pub fn build_tables(rule: Option<Rule>) {
    match rule {
        Some(rule) => _ = Tables::of(rule),
        None => _ = threats(false),
    }
}

/// The slowest table to build, so rules and colours share it.
fn threats(has_fouls: bool) -> &'static Threats {
    static THREATS: [OnceLock<Box<Threats>>; 2] = [const { OnceLock::new() }; _];
    THREATS[usize::from(has_fouls)]
        .get_or_init(|| Star::tabulate(|star| Threat::of(star, has_fouls)))
}

fn unpack(bits: usize) -> [u64; LINE_RADIUS] {
    std::array::from_fn(|i| (bits >> (2 * i) & 3) as u64)
}

/// `cells`, nearest first, with everything behind the first wall walled off too.
fn visible(mut cells: [u64; LINE_RADIUS]) -> [u64; LINE_RADIUS] {
    let wall = cells.iter().position(|&c| c == cell::WALL).unwrap_or(LINE_RADIUS);
    cells[wall..].fill(cell::WALL);
    cells
}
