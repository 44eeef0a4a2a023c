//! What a stone would make along one line, derived from the rule's definition of five.

use super::line::{LINE_RADIUS, cell};
use super::{Color, Direction, Rule};

/// What a stone on an empty point would make along one line, from least to most.
///
/// Each shape is one move short of the shape above it: a `Two` can become a `Three`, an
/// `OpenTwo` an `OpenThree`. A wide shape is an open one with several ways to grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Pattern {
    /// No five through the point is possible.
    Dead,
    /// Six or more, where that is a foul.
    Overline,
    One,
    OpenOne,
    Two,
    OpenTwo,
    WideTwo,
    Three,
    OpenThree,
    WideThree,
    /// Two fours on one line, where that is a foul.
    DoubleFour,
    /// Threatens five, and one stone stops it.
    Four,
    /// Threatens five, and no stone stops it.
    OpenFour,
    Five,
}

impl Pattern {
    #[rustfmt::skip]
    const BY_NIBBLE: [Self; 16] = [
        Self::Dead, Self::Overline, Self::One, Self::OpenOne, Self::Two, Self::OpenTwo,
        Self::WideTwo, Self::Three, Self::OpenThree, Self::WideThree, Self::DoubleFour,
        Self::Four, Self::OpenFour, Self::Five, Self::Dead, Self::Dead,
    ];

    pub(super) const fn from_nibble(bits: usize) -> Self {
        Self::BY_NIBBLE[bits % 16]
    }

    pub const fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::WideThree)
    }
}

/// One colour's patterns on the four lines through a point, a nibble each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Star(pub(super) u16);

impl Star {
    /// A table with one entry for each star, to be read with [`Star::index`].
    pub fn tabulate<T>(entry: impl Fn(Self) -> T) -> Box<[T; 1 << 16]> {
        let entries: Box<[T]> = (0..=u16::MAX).map(Self).map(entry).collect();
        entries.try_into().ok().expect("a u16 has 65,536 values")
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn along(self, direction: Direction) -> Pattern {
        Pattern::from_nibble(self.index() >> (4 * direction as usize))
    }

    pub fn patterns(self) -> [Pattern; 4] {
        Direction::ALL.map(|direction| self.along(direction))
    }

    pub(super) const fn with(self, direction: Direction, pattern: Pattern) -> Self {
        let shift = 4 * direction as usize;
        Self(self.0 & !(0xF << shift) | (pattern as u16) << shift)
    }
}

/// One side of a point as one colour sees it: nothing past the first obstacle matters.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    /// Own stones; bit 0 is next to the point.
    stones: u32,
    /// The cells before the obstacle.
    room: u32,
    ends_at_enemy: bool,
}

impl Ray {
    const CODES: usize = 128;

    /// Reads five cells, nearest first.
    pub fn new(cells: [u64; LINE_RADIUS], color: Color) -> Self {
        let own = cell::stone(color);
        let room = cells.iter().take_while(|&&cell| cell & own != 0).count();
        Self {
            stones: (0..room).map(|i| u32::from(cells[i] == own) << i).sum(),
            room: room as u32,
            ends_at_enemy: cells.get(room) == Some(&cell::stone(!color)),
        }
    }

    fn code(self) -> usize {
        (u32::from(self.ends_at_enemy) << 6 | 1 << self.room | self.stones) as usize
    }

    fn run(self) -> u32 {
        self.stones.trailing_ones()
    }

    fn run_meets_enemy(self) -> bool {
        self.ends_at_enemy && self.run() == self.room
    }

    fn gaps(self) -> impl Iterator<Item = u32> {
        (0..self.room).filter(move |gap| self.stones >> gap & 1 == 0)
    }

    fn with_own(self, gap: u32) -> Self {
        Self { stones: self.stones | 1 << gap, ..self }
    }

    fn with_enemy(self, gap: u32) -> Self {
        Self { stones: self.stones & ((1 << gap) - 1), room: gap, ends_at_enemy: true }
    }
}

/// Both sides of a point that holds an own stone.
#[derive(Clone, Copy)]
pub(super) struct Window(pub Ray, pub Ray);

impl Window {
    fn run(self) -> u32 {
        self.0.run() + 1 + self.1.run()
    }

    /// The windows that follow from `place` on each empty cell.
    fn after_each(self, place: fn(Ray, u32) -> Ray) -> impl Iterator<Item = Self> {
        let Self(left, right) = self;
        let on_left = left.gaps().map(move |gap| Self(place(left, gap), right));
        on_left.chain(right.gaps().map(move |gap| Self(left, place(right, gap))))
    }
}

/// Classifies windows for one colour by playing them out, remembering each answer.
pub(super) struct Classifier {
    rule: Rule,
    color: Color,
    known: Vec<Option<Pattern>>,
}

impl Classifier {
    pub fn new(rule: Rule, color: Color) -> Self {
        Self { rule, color, known: vec![None; Ray::CODES * Ray::CODES] }
    }

    pub fn classify(&mut self, window: Window) -> Pattern {
        let code = window.0.code() * Ray::CODES + window.1.code();
        self.known[code].unwrap_or_else(|| {
            let pattern = self.derive(window);
            self.known[code] = Some(pattern);
            pattern
        })
    }

    fn derive(&mut self, window: Window) -> Pattern {
        let has_fouls = self.rule.has_fouls(self.color);
        if self.wins(window) {
            Pattern::Five
        } else if has_fouls && window.run() > 5 {
            Pattern::Overline
        } else if !self.threatens_five(window) {
            self.derive_from_best_move(window)
        } else if window.after_each(Ray::with_enemy).any(|blocked| !self.threatens_five(blocked)) {
            Pattern::Four
        } else if has_fouls && window.run() != 4 {
            Pattern::DoubleFour
        } else {
            Pattern::OpenFour
        }
    }

    fn derive_from_best_move(&mut self, window: Window) -> Pattern {
        let (mut best, mut open_fours, mut open_threes) = (Pattern::Dead, 0, 0);
        for grown in window.after_each(Ray::with_own) {
            let pattern = self.classify(grown);
            best = best.max(pattern);
            open_fours += u32::from(pattern == Pattern::OpenFour);
            open_threes += u32::from(pattern.is_open_three());
        }
        match best {
            Pattern::OpenFour if open_fours >= 2 => Pattern::WideThree,
            Pattern::OpenFour => Pattern::OpenThree,
            Pattern::Four | Pattern::DoubleFour => Pattern::Three,
            Pattern::OpenThree | Pattern::WideThree if open_threes >= 4 => Pattern::WideTwo,
            Pattern::OpenThree | Pattern::WideThree => Pattern::OpenTwo,
            Pattern::Three => Pattern::Two,
            Pattern::OpenTwo | Pattern::WideTwo => Pattern::OpenOne,
            Pattern::Dead | Pattern::Overline => Pattern::Dead,
            _ => Pattern::One,
        }
    }

    fn wins(&self, window: Window) -> bool {
        let enclosed = window.0.run_meets_enemy() && window.1.run_meets_enemy();
        self.rule.wins(self.color, window.run(), enclosed)
    }

    fn threatens_five(&self, window: Window) -> bool {
        window.after_each(Ray::with_own).any(|grown| self.wins(grown))
    }
}
