//! The features of every cell, from one side's point of view, and their sums by region.
//!
//! It catches up with a board by comparing stones, so it follows any jump in the search, and
//! pays only for the cells that can see a difference.

use super::inputs::{self, FLANK_LENGTH, Flanks, REGIONS, ROWS, RowId, SLOTS, ThreatRows};
use super::layer::Aligned;
use super::shape::CHANNELS;
use super::simd::{LANES, Simd};
use super::weights::{MAX_CELL, Row, Weights, bits};
use crate::game::{Bitboard, Board, Color, Direction, Point, PointList, Rule, Size};

/// What a point's features are made of, and where they go.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Site {
    pub flanks: Flanks,
    /// Where the rows of lines start, for what is on the point.
    first_line: RowId,
    pub threats: RowId,
    pub slot: u16,
    region: u8,
}

#[derive(Clone)]
pub struct Accumulator {
    pub cells: [Row<i16>; SLOTS],
    pub sums: Aligned<[[i16; CHANNELS]; REGIONS]>,
    /// By [`Point::index`], which has room for points just off the board.
    pub sites: [Site; Point::SLOTS],
    stones: [Bitboard; 2],
    double_threes: Bitboard,
    /// The rule, the size and the points that are not blocked.
    field: Option<(Rule, Size, Bitboard)>,
}

impl Accumulator {
    pub fn new() -> Self {
        Self {
            cells: [Row([0; _]); _],
            sums: Aligned([[0; _]; _]),
            sites: [Site::default(); _],
            stones: [Bitboard::EMPTY; 2],
            double_threes: Bitboard::EMPTY,
            field: None,
        }
    }

    /// Catches up with `board`. The side to move must be the same on every call. `list` is
    /// only room to work in.
    #[inline(always)]
    pub fn update<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        weights: &Weights<i16>,
        list: &mut PointList,
    ) {
        let stones = [board.stones(Color::Black), board.stones(Color::White)];
        let field = (board.rule(), board.size(), stones[0] | stones[1] | *board.empty_points());
        let threats = ThreatRows::new(board);
        let stale = if self.field == Some(field) {
            let changed = (stones[0] ^ self.stones[0]) | (stones[1] ^ self.stones[1]);
            self.reread_flanks(board, &changed);
            // A stone far from a double three can make it true or false.
            let turned = threats.double_threes ^ self.double_threes;
            let mut stale = changed | changed.union_jack(FLANK_LENGTH) | turned;
            // Under most rules a threat depends on one cell more than a line's row does.
            if board.reach() > FLANK_LENGTH {
                for point in ((changed.union_jack(FLANK_LENGTH + 1) - stale) & field.2).iter() {
                    if threats.at(point) != self.sites[point.index()].threats {
                        stale.insert(point);
                    }
                }
            }
            stale
        } else {
            self.restart(board, field);
            field.2
        };
        (self.stones, self.double_threes) = (stones, threats.double_threes);
        let (rows, gains) = (weights.rows(), &weights.layers.diagonal.as_chunks().0[0]);
        list.fill(&(stale & field.2), board.size());
        for point in list.iter() {
            self.recompute(simd, point, threats.at(point), rows, gains);
        }
    }

    #[cold]
    fn restart(&mut self, board: &Board, field: (Rule, Size, Bitboard)) {
        self.cells.fill(Row([0; _]));
        self.sums.0.fill([0; _]);
        self.field = Some(field);
        for point in field.2.iter() {
            self.sites[point.index()] = Site {
                flanks: inputs::flanks_at(board, point),
                first_line: inputs::first_line(board, point),
                threats: 0,
                slot: inputs::slot(point) as u16,
                region: inputs::region(point, board.size()) as u8,
            };
        }
    }

    /// Rereads the flanks that hold one of `changed`. Four cells in a line are the left flank of
    /// the point after them, and the right flank of the one before.
    #[inline(always)]
    fn reread_flanks(&mut self, board: &Board, changed: &Bitboard) {
        for stone in changed.iter() {
            self.sites[stone.index()].first_line = inputs::first_line(board, stone);
            for direction in Direction::ALL {
                let (line, d) = (board.line(stone, direction), direction as usize);
                for after in 1..FLANK_LENGTH as i32 + 1 {
                    let first = after - FLANK_LENGTH as i32;
                    let [left, right] = inputs::flank_numbers(line.four(first), board.side());
                    self.sites[stone.step(direction, after).index()].flanks[0][d] = left;
                    self.sites[stone.step(direction, first - 1).index()].flanks[1][d] = right;
                }
            }
        }
    }

    #[inline(always)]
    fn recompute<S: Simd>(
        &mut self,
        simd: S,
        point: Point,
        threats: RowId,
        rows: &[Row<i16>; ROWS],
        gains: &[i16; CHANNELS],
    ) {
        let site = &mut self.sites[point.index()];
        site.threats = threats;
        let lines = inputs::line_rows(site.first_line, site.flanks);
        let most = if inputs::sees_stone(lines) { MAX_CELL } else { 0 };
        let row = |id: RowId| rows[usize::from(id)].0.as_chunks::<LANES>().0;
        let [row, column, diagonal, anti_diagonal, threats] =
            [row(lines[0]), row(lines[1]), row(lines[2]), row(lines[3]), row(threats)];
        let gains = gains.as_chunks().0;
        let cell = self.cells[usize::from(site.slot)].0.as_chunks_mut().0;
        let sum = self.sums.0[usize::from(site.region)].as_chunks_mut().0;
        for i in 0..CHANNELS / LANES {
            let straight = simd.add(simd.load(&row[i]), simd.load(&column[i]));
            let slanted = simd.add(simd.load(&diagonal[i]), simd.load(&anti_diagonal[i]));
            let all_lines = simd.add(straight, simd.scale(slanted, simd.load(&gains[i])));
            let new = simd.clip(simd.add(all_lines, simd.load(&threats[i])), most);
            sum[i] = simd.store(simd.add(simd.load(&sum[i]), simd.sub(new, simd.load(&cell[i]))));
            cell[i] = simd.store(new);
        }
    }
}

/// In units, one vector of the channels of the cells at the places of `ring`, summed and weighed.
#[inline(always)]
pub fn weigh_ring<S: Simd>(
    simd: S,
    around: &[Row<i16>],
    ring: &[usize],
    vector: usize,
    weights: S::Words,
) -> S::Words {
    let mut sum = simd.repeat([0; 2]);
    for &at in ring {
        sum = simd.add(sum, simd.load(&around[at].0.as_chunks().0[vector]));
    }
    simd.scale(simd.shift_left(sum, bits::RING_BOOST), weights)
}
