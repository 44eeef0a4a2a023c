//! The board that the search runs on: make and unmake, with every pattern kept current.

use std::mem;

use wide::i8x16;

use super::line::{LINE_RADIUS, Line, Lines};
use super::tables::Tables;
use super::threat::CountChange;
use super::{Bitboard, Color, Direction, Point, Rule, Size, Star, Threat, ThreatCounts, zobrist};

/// The points whose patterns one stone can change.
const NEIGHBOURS: usize = 8 * LINE_RADIUS;

/// Stones, line patterns, threat counts and hash. Nothing here checks that a move is legal,
/// and nothing allocates after [`Board::new`].
#[derive(Clone)]
pub struct Board {
    rule: Rule,
    size: Size,
    pub(super) tables: &'static Tables,
    side: Color,
    hash: u64,
    stones: [Bitboard; 2],
    empty: Bitboard,
    pub(super) lines: Lines,
    /// Black's [`Star`] in the low half, White's in the high. Stale under a stone.
    stars: [u32; Point::SLOTS],
    /// A byte a point, so that a vector compare scans a row. `None` under a stone.
    threats: [[Threat; Point::SLOTS]; 2],
    counts: [ThreatCounts; 2],
    /// One entry for each point that can be played; the first `ply` are in use.
    history: Box<[Undo]>,
    ply: usize,
}

/// What a move overwrote.
#[derive(Clone, Copy)]
struct Undo {
    counts: [ThreatCounts; 2],
    played: Saved,
    changed: usize,
    neighbours: [Saved; NEIGHBOURS],
}

#[derive(Clone, Copy)]
struct Saved {
    stars: u32,
    point: Point,
    threats: [Threat; 2],
}

impl Board {
    /// An empty board with Black to move. Neither colour can use a `blocked` point.
    pub fn new(rule: Rule, size: Size, blocked: Bitboard) -> Self {
        let empty = size.points().collect::<Bitboard>() - blocked;
        let counts = [ThreatCounts::default(); 2];
        let unused = Saved { stars: 0, point: size.centre(), threats: [Threat::None; 2] };
        let undo = Undo { counts, played: unused, changed: 0, neighbours: [unused; NEIGHBOURS] };
        let mut board = Self {
            rule,
            size,
            tables: Tables::of(rule),
            side: Color::Black,
            hash: zobrist::empty_board(rule, size, blocked.iter()),
            stones: [Bitboard::EMPTY; 2],
            empty,
            lines: Lines::new(empty.iter()),
            stars: [0; Point::SLOTS],
            threats: [[Threat::None; Point::SLOTS]; 2],
            counts,
            history: vec![undo; empty.len()].into(),
            ply: 0,
        };
        for point in empty.iter() {
            for direction in Direction::ALL {
                let pair = board.tables.pattern_pair(board.lines.through(point, direction), 0);
                board.stars[point.index()] |= spread(pair, direction);
            }
            // With no stones every threat is `None`, as the array already says.
            board.counts.iter_mut().for_each(|counts| counts.add(Threat::None));
        }
        board
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The colour to move.
    pub fn side(&self) -> Color {
        self.side
    }

    /// Covers the rule, the size, every point and the side to move.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The hash that [`Board::make`] would give, for prefetching.
    pub fn hash_after(&self, point: Point) -> u64 {
        Self::hash_with_move(self.hash, point, self.side)
    }

    pub fn hash_with_pass(hash: u64) -> u64 {
        hash ^ zobrist::WHITE_TO_MOVE
    }

    pub fn hash_with_move(hash: u64, point: Point, color: Color) -> u64 {
        hash ^ zobrist::stone(point, color) ^ zobrist::WHITE_TO_MOVE
    }

    /// The number of stones. A position has the same ply by whatever route it is reached.
    pub fn ply(&self) -> usize {
        self.ply
    }

    pub fn is_full(&self) -> bool {
        self.ply == self.history.len()
    }

    pub fn stones(&self, color: Color) -> Bitboard {
        self.stones[color.index()]
    }

    pub fn occupied(&self) -> Bitboard {
        self.stones[0] | self.stones[1]
    }

    pub fn empty_points(&self) -> &Bitboard {
        &self.empty
    }

    /// The stone placed `plies_ago` before the latest one.
    pub fn recent_move(&self, plies_ago: usize) -> Option<Point> {
        Some(self.history[self.ply.checked_sub(plies_ago + 1)?].played.point)
    }

    #[inline]
    pub fn line(&self, point: Point, direction: Direction) -> Line {
        self.lines.through(point, direction)
    }

    /// How far away a stone can change a threat.
    pub fn reach(&self) -> usize {
        self.tables.reach
    }

    /// What `color` would make on each line by playing the empty `point`.
    #[inline]
    pub fn star(&self, point: Point, color: Color) -> Star {
        star_of(self.stars[point.index()], color)
    }

    #[inline]
    pub fn threat(&self, point: Point, color: Color) -> Threat {
        self.threats[color.index()][point.index()]
    }

    /// Each [`Board::threat`] of `color`, by [`Point::index`].
    #[inline]
    pub fn threats(&self, color: Color) -> &[Threat; Point::SLOTS] {
        &self.threats[color.index()]
    }

    #[inline]
    pub fn counts(&self, color: Color) -> &ThreatCounts {
        &self.counts[color.index()]
    }

    /// The empty points where either side would make `least` or better.
    #[inline(always)]
    pub(crate) fn either_sides_threat_points(&self, least: Threat) -> Bitboard {
        self.threat_points(Color::Black, least) | self.threat_points(Color::White, least)
    }

    /// The empty points where `color` would make `least` or better.
    #[inline]
    pub fn threat_points(&self, color: Color, least: Threat) -> Bitboard {
        debug_assert_ne!(least, Threat::None);
        let (half_rows, _) = self.threats[color.index()].as_chunks::<16>();
        let scan = |half_row: usize| {
            // A loop, since `map` is inlined only by a build with one code unit.
            let mut threats = [0; 16];
            for (byte, threat) in threats.iter_mut().zip(half_rows[half_row]) {
                *byte = threat as i8;
            }
            i8x16::from_array(threats).simd_gt(i8x16::splat(least as i8 - 1)).to_bitmask()
        };
        if self.size.width() <= 16 {
            Bitboard::from_rows(self.size.height(), |y| scan(2 * y))
        } else {
            Bitboard::from_rows(self.size.height(), |y| scan(2 * y) | scan(2 * y + 1) << 16)
        }
    }

    /// The points where one enemy stone leaves `color` less than `least` at `point`.
    pub fn spoilers(&self, point: Point, color: Color, least: Threat) -> Bitboard {
        let star = self.star(point, color);
        let mut spoilers = Bitboard::single(point);
        for direction in Direction::ALL {
            let falls_short =
                |pattern| self.tables.threat(star.with(direction, pattern), color) < least;
            if !falls_short(super::Pattern::Dead) {
                continue;
            }
            let line = self.lines.through(point, direction);
            for offset in line.gaps(self.tables.reach) {
                if falls_short(self.tables.pattern(line.with_stone(offset, !color), 0, color)) {
                    spoilers.insert(point.step(direction, offset));
                }
            }
        }
        spoilers
    }

    /// Hands the move to the other side. Passing again undoes it.
    #[inline]
    pub fn pass(&mut self) {
        self.side = !self.side;
        self.hash ^= zobrist::WHITE_TO_MOVE;
    }

    /// Plays the empty `point` for the side to move.
    pub fn make(&mut self, point: Point) {
        debug_assert!(self.empty.contains(point), "{point} is not empty");
        self.lines.toggle(point, self.side);
        self.stones[self.side.index()].insert(point);
        self.empty.remove(point);
        self.hash ^= zobrist::stone(point, self.side);
        self.pass();
        self.update_patterns(point);
        self.ply += 1;
    }

    /// Takes back the latest [`Board::make`].
    pub fn unmake(&mut self) {
        self.ply -= 1;
        let undo = &self.history[self.ply];
        self.counts = undo.counts;
        for saved in std::iter::once(&undo.played).chain(&undo.neighbours[..undo.changed]) {
            let index = saved.point.index();
            self.stars[index] = saved.stars;
            [self.threats[0][index], self.threats[1][index]] = saved.threats;
        }
        let point = undo.played.point;
        self.pass();
        self.hash ^= zobrist::stone(point, self.side);
        self.empty.insert(point);
        self.stones[self.side.index()].remove(point);
        self.lines.toggle(point, self.side);
    }

    #[inline]
    fn update_patterns(&mut self, point: Point) {
        let Self { tables, ref mut stars, ref mut threats, ref mut counts, ref lines, .. } = *self;
        let undo = &mut self.history[self.ply];
        let played =
            [0, 1].map(|color| mem::replace(&mut threats[color][point.index()], Threat::None));
        undo.played = Saved { stars: stars[point.index()], point, threats: played };
        undo.counts = *counts;

        let mut changes = played.map(CountChange::losing);
        let mut changed = 0;
        // Written out so that each direction's step and shift become constants.
        macro_rules! update_line {
            ($($direction:ident),*) => {$(
                let direction = Direction::$direction;
                let line = lines.through(point, direction);
                for offset in line.gaps(tables.reach) {
                    let point = point.step(direction, offset);
                    let old = stars[point.index()];
                    let pair = tables.pattern_pair(line, offset);
                    let new = old & !spread(0xFF, direction) | spread(pair, direction);
                    stars[point.index()] = new;
                    let old_threats = [Color::Black, Color::White].map(|color| {
                        let threat = tables.threat(star_of(new, color), color);
                        let old = mem::replace(&mut threats[color.index()][point.index()], threat);
                        changes[color.index()].replace(old, threat);
                        old
                    });
                    undo.neighbours[changed] = Saved { stars: old, point, threats: old_threats };
                    changed += 1;
                }
            )*};
        }
        update_line!(Row, Column, Diagonal, AntiDiagonal);
        undo.changed = changed;
        counts[0].apply(changes[0]);
        counts[1].apply(changes[1]);
    }
}

#[inline]
const fn star_of(stars: u32, color: Color) -> Star {
    Star((stars >> (16 * color.index())) as u16)
}

/// Moves a pair of pattern nibbles to their places in a pair of stars.
#[inline]
const fn spread(pair: u8, direction: Direction) -> u32 {
    ((pair as u32 * 0x1001) & 0x000F_000F) << (4 * direction as u32)
}
