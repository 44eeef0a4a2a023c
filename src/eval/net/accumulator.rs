//! The features of every cell, from one side's point of view, and their sums by region.
//!
//! It catches up with a board by comparing stones, so it follows any jump in the search, and
//! pays only for the cells that can see a difference.

use super::inputs::{self, Content, FLANK_LENGTH, Flanks, REGIONS, ROWS, RowId, SLOTS};
use super::simd::{LANES, Simd};
use super::weights::{CHANNELS, MAX_CELL, Row, Weights};
use crate::game::{Bitboard, Board, Color, Direction, Point, Rule, Size};
use crate::memory::prefetch;

/// The channels in a cache line.
const LINE_WORDS: usize = 32;

/// A cell that is to be recomputed, and the rows of its lines.
#[derive(Clone, Copy)]
struct StaleCell {
    slot: u16,
    lines: [RowId; 4],
}

#[derive(Clone)]
pub struct Accumulator {
    pub cells: [Row<i16>; SLOTS],
    pub sums: [Row<i16>; REGIONS],
    /// A bit for each region whose sum has changed since the reader last cleared this.
    pub changed_regions: u16,
    /// These two are by [`Point::index`], which has room for points just off the board.
    pub flanks: [Flanks; Point::SLOTS],
    centres: [Content; Point::SLOTS],
    pub threats: [RowId; SLOTS],
    regions: [u8; SLOTS],
    stale: [StaleCell; Size::MAX_AREA],
    stones: [Bitboard; 2],
    double_threes: Bitboard,
    /// The rule, the size and the points that are not blocked.
    field: Option<(Rule, Size, Bitboard)>,
}

impl Accumulator {
    pub fn new() -> Self {
        Self {
            cells: [Row([0; _]); _],
            sums: [Row([0; _]); _],
            changed_regions: u16::MAX,
            flanks: [[[0; 4]; 2]; _],
            centres: [Content::Empty; _],
            threats: [0; _],
            regions: [0; _],
            stale: [StaleCell { slot: 0, lines: [0; 4] }; _],
            stones: [Bitboard::EMPTY; 2],
            double_threes: Bitboard::EMPTY,
            field: None,
        }
    }

    /// Catches up with `board`. The side to move must be the same on every call.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, board: &Board, weights: &Weights<i16>) {
        let stones = [board.stones(Color::Black), board.stones(Color::White)];
        let field = (board.rule(), board.size(), stones[0] | stones[1] | *board.empty_points());
        let (context, double_threes) = (inputs::context(board), inputs::double_threes(board));
        let stale = if self.field == Some(field) {
            let changed = (stones[0] ^ self.stones[0]) | (stones[1] ^ self.stones[1]);
            self.reread_flanks(board, &changed);
            // A stone far from a double three can make it true or false.
            let mut stale =
                changed | changed.union_jack(FLANK_LENGTH) | (double_threes ^ self.double_threes);
            // Under most rules a threat depends on one cell more than a line's row does.
            if board.reach() > FLANK_LENGTH {
                for point in ((changed.union_jack(FLANK_LENGTH + 1) - stale) & field.2).iter() {
                    if inputs::threat_row(board, point, context, &double_threes)
                        != self.threats[inputs::slot(point)]
                    {
                        stale.insert(point);
                    }
                }
            }
            stale
        } else {
            self.restart(board, field);
            field.2
        };
        (self.stones, self.double_threes) = (stones, double_threes);
        // Few of the rows are in the cache, so all are asked for before the first is used.
        let (rows, mut count) = (weights.rows(), 0);
        for point in (stale & field.2).iter() {
            let lines = inputs::line_rows(self.centres[point.index()], self.flanks[point.index()]);
            let threats = inputs::threat_row(board, point, context, &double_threes);
            for id in [lines[0], lines[1], lines[2], lines[3], threats] {
                rows[usize::from(id)].0.iter().step_by(LINE_WORDS).for_each(prefetch);
            }
            self.threats[inputs::slot(point)] = threats;
            self.stale[count] = StaleCell { slot: inputs::slot(point) as u16, lines };
            count += 1;
        }
        for index in 0..count {
            self.recompute(simd, self.stale[index], rows, &weights.layers.diagonal);
        }
    }

    #[cold]
    fn restart(&mut self, board: &Board, field: (Rule, Size, Bitboard)) {
        self.cells.fill(Row([0; _]));
        self.sums.fill(Row([0; _]));
        (self.field, self.changed_regions) = (Some(field), u16::MAX);
        for point in field.2.iter() {
            self.flanks[point.index()] = inputs::flanks_at(board, point);
            self.centres[point.index()] = inputs::content_at(board, point);
            self.regions[inputs::slot(point)] = inputs::region(point, board.size()) as u8;
        }
    }

    /// Rereads the flanks that hold one of `changed`. Four cells in a line are the left flank of
    /// the point after them, and the right flank of the one before.
    #[inline(always)]
    fn reread_flanks(&mut self, board: &Board, changed: &Bitboard) {
        for stone in changed.iter() {
            self.centres[stone.index()] = inputs::content_at(board, stone);
            for direction in Direction::ALL {
                let line = board.line(stone, direction);
                for after in 1..FLANK_LENGTH as i32 + 1 {
                    let first = after - FLANK_LENGTH as i32;
                    let [left, right] = inputs::flank_numbers(line.four(first), board.side());
                    self.flanks[stone.step(direction, after).index()][0][direction as usize] = left;
                    self.flanks[stone.step(direction, first - 1).index()][1][direction as usize] =
                        right;
                }
            }
        }
    }

    #[inline(always)]
    fn recompute<S: Simd>(
        &mut self,
        simd: S,
        StaleCell { slot, lines }: StaleCell,
        rows: &[Row<i16>; ROWS],
        gains: &[i16; CHANNELS],
    ) {
        let slot = usize::from(slot);
        let (region, threats) = (usize::from(self.regions[slot]), self.threats[slot]);
        let most = if inputs::sees_stone(lines) { MAX_CELL } else { 0 };
        let row = |id: RowId| rows[usize::from(id)].0.as_chunks::<LANES>().0;
        let [row, column, diagonal, anti_diagonal, threats] =
            [row(lines[0]), row(lines[1]), row(lines[2]), row(lines[3]), row(threats)];
        let gains = gains.as_chunks().0;
        let cell = self.cells[slot].0.as_chunks_mut().0;
        let sum = self.sums[region].0.as_chunks_mut().0;
        for i in 0..CHANNELS / LANES {
            let straight = simd.add(simd.load(&row[i]), simd.load(&column[i]));
            let slanted = simd.add(simd.load(&diagonal[i]), simd.load(&anti_diagonal[i]));
            let all_lines = simd.add(straight, simd.scale(slanted, simd.load(&gains[i])));
            let new = simd.clip(simd.add(all_lines, simd.load(&threats[i])), most);
            sum[i] = simd.store(simd.add(simd.load(&sum[i]), simd.sub(new, simd.load(&cell[i]))));
            cell[i] = simd.store(new);
        }
        self.changed_regions |= 1 << region;
    }
}
