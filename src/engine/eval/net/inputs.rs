//! What the net sees of a board. Everything is relative to the side to move, and unchanged by
//! turning or mirroring the board, so the net is exactly symmetric.

use std::ops::Range;

use wide::i16x8;

use super::simd::cast;
use crate::game::{Bitboard, Board, Color, Direction, Point, Rule, Size, Threat, cell};

/// How far along a line a cell sees.
pub const FLANK_LENGTH: usize = 4;
/// The distinct sets of four cells, once all that lies behind a wall is ignored.
pub const FLANKS: usize = 121;
const FLANK_PAIRS: usize = FLANKS * (FLANKS + 1) / 2;
/// The flanks with no stone come first, and so do the lines.
const BARE_FLANKS: usize = FLANK_LENGTH + 1;
const BARE_LINES: usize = BARE_FLANKS * (BARE_FLANKS + 1) / 2;

/// A row of the embedding table. Lines come first, then pairs of threats as a cell sees them, then
/// the same pairs as a node of the graph does.
pub type RowId = u16;
pub const LINE_ROWS: usize = 3 * FLANK_PAIRS;
pub const THREAT_PAIRS: usize = Threat::COUNT * Threat::COUNT;
/// A block of pairs for each context, then two for a true double three: White or Black to move.
pub const THREAT_ROWS: usize = (CONTEXTS + 2) * THREAT_PAIRS;
pub const CELL_ROWS: usize = LINE_ROWS + THREAT_ROWS;
pub const ROWS: usize = CELL_ROWS + THREAT_ROWS;
/// One for each rule, and one more because renju differs by colour.
pub const CONTEXTS: usize = Rule::ALL.len() + 1;
/// Renju's contexts, with White and with Black to move.
pub const RENJU_CONTEXTS: [usize; 2] = [Rule::Renju as usize, CONTEXTS - 1];

/// The board in thirds each way: four corners, four edges and the centre.
pub const REGIONS: usize = 9;
pub const CORNERS: Range<usize> = 0..4;
pub const EDGES: Range<usize> = 4..8;
pub const CENTRE: usize = 8;

/// Which layer sums up a region: 0 for the corners, 1 for the edges and 2 for the centre.
#[cfg(feature = "cli")]
pub fn region_kind(region: usize) -> usize {
    usize::from(region >= CORNERS.end) + usize::from(region >= EDGES.end)
}

/// Cells are laid out with an empty border, so that the policy's rays need no bounds.
const BORDER: usize = 3;
const STRIDE: usize = Size::MAX_SIDE + BORDER;
pub const SLOTS: usize = (Size::MAX_SIDE + 2 * BORDER) * STRIDE + BORDER;

/// The slots from a point's farthest upper left to its farthest lower right.
const SPAN: usize = 2 * BORDER * (STRIDE + 1) + 1;

/// The policy reads a union jack round each move, as places in its [`span`]. The cells of a ring
/// share their weights.
pub const RINGS: [&[usize]; 5] = {
    const fn at(steps: usize) -> [usize; 8] {
        let (centre, above, below) =
            (SPAN / 2, SPAN / 2 - steps * STRIDE, SPAN / 2 + steps * STRIDE);
        [
            centre - steps,
            centre + steps,
            above,
            below,
            above - steps,
            above + steps,
            below - steps,
            below + steps,
        ]
    }
    const NEXT: [usize; 8] = at(1);
    [&[SPAN / 2], NEXT.split_at(4).0, NEXT.split_at(4).1, &at(2), &at(3)]
};
/// Those that a node of the graph reads round itself.
pub const NODE_RINGS: [&[usize]; 3] = [RINGS[1], RINGS[2], RINGS[3]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Empty,
    Own,
    Enemy,
    Wall,
}

/// Nearest cell first.
pub type Flank = [Content; FLANK_LENGTH];

/// The cells of each flank.
pub static FLANK_CELLS: [Flank; FLANKS] = {
    let mut flanks = [[Content::Wall; FLANK_LENGTH]; FLANKS];
    let mut bits = 0;
    while bits < 256 {
        let cells = unpack(bits, Color::Black, false);
        flanks[number(cells)] = cells;
        bits += 1;
    }
    flanks
};

static FLANK_NUMBERS: [[[u8; 2]; 256]; 2] = {
    let mut numbers = [[[0; 2]; 256]; 2];
    let mut i = 0;
    while i < 1024 {
        let (side, half, bits) = (i / 512, i / 256 % 2, i % 256);
        numbers[side][bits][half] = number(unpack(bits, Color::BOTH[side], half == 0)) as u8;
        i += 1;
    }
    numbers
};

const fn content(bits: usize, side: Color) -> Content {
    match bits as u64 & 3 {
        cell::WALL => Content::Wall,
        cell::EMPTY => Content::Empty,
        stone if stone == cell::stone(side) => Content::Own,
        _ => Content::Enemy,
    }
}

const fn unpack(bits: usize, side: Color, is_left: bool) -> Flank {
    let (mut cells, mut i) = ([Content::Wall; FLANK_LENGTH], 0);
    while i < FLANK_LENGTH {
        cells[i] = content(bits >> (2 * if is_left { FLANK_LENGTH - 1 - i } else { i }), side);
        if matches!(cells[i], Content::Wall) {
            break;
        }
        i += 1;
    }
    cells
}

const fn number(cells: Flank) -> usize {
    let (mut room, mut digits, mut shorter) = (0, 0, 0);
    while room < FLANK_LENGTH && !matches!(cells[room], Content::Wall) {
        digits = 3 * digits + cells[room] as usize;
        shorter += 3_usize.pow(room as u32) - 1;
        room += 1;
    }
    if digits == 0 { room } else { BARE_FLANKS + shorter + digits - 1 }
}

/// The row of a line, whichever way it is read.
pub fn row_of(centre: Content, left: usize, right: usize) -> RowId {
    let (low, high) = (left.min(right), left.max(right));
    (centre as usize * FLANK_PAIRS + high * (high + 1) / 2 + low) as RowId
}

/// The numbers of a cell's flanks: to the left in each direction, then to the right.
pub type Flanks = [[u8; 4]; 2];

/// The number of the four cells in `bits` as a left flank, and as a right one.
#[inline(always)]
pub fn flank_numbers(bits: u8, side: Color) -> [u8; 2] {
    FLANK_NUMBERS[side.index()][usize::from(bits)]
}

#[inline(always)]
pub fn flanks_at(board: &Board, point: Point) -> Flanks {
    let mut flanks = [[0; 4]; 2];
    for direction in Direction::ALL {
        let line = board.line(point, direction);
        flanks[0][direction as usize] =
            flank_numbers(line.four(-(FLANK_LENGTH as i32)), board.side())[0];
        flanks[1][direction as usize] = flank_numbers(line.four(1), board.side())[1];
    }
    flanks
}

/// Where the rows start of the lines whose centre is what `point` holds.
#[inline(always)]
pub fn first_line(board: &Board, point: Point) -> RowId {
    row_of(content(board.line(point, Direction::Row).four(0).into(), board.side()), 0, 0)
}

/// [`row_of`] in all four directions at once.
#[inline(always)]
pub fn line_rows(first_line: RowId, flanks: Flanks) -> [RowId; 4] {
    let widen = |half: [u8; 4]| i16x8::from_u8x16_low(cast([half, [0; 4], [0; 4], [0; 4]]));
    let (left, right) = (widen(flanks[0]), widen(flanks[1]));
    let (low, high) = (left.min(right), left.max(right));
    let first = i16x8::splat(first_line as i16);
    let rows: i16x8 = first + ((high * high + high) >> 1) + low;
    cast::<_, [[RowId; 4]; 2]>(rows)[0]
}

/// A cell that sees no stone counts for nothing, so the board's size makes no difference.
#[inline(always)]
pub fn sees_stone(lines: [RowId; 4]) -> bool {
    // Adding this to a row that is not bare carries into its top bit, and no further.
    const CARRY: RowId = (1 << 15) - BARE_LINES as RowId;
    let word = |lanes: [RowId; 4]| cast::<_, u64>(lanes);
    (word(lines) + word([CARRY; 4])) & word([1 << 15; 4]) != 0
}

/// The rows for both sides' threats. They are exact for the rule, where the lines know of none.
pub struct ThreatRows<'a> {
    own: &'a [Threat; Point::SLOTS],
    enemy: &'a [Threat; Point::SLOTS],
    pub double_threes: Bitboard,
    /// Where the rows start for an ordinary point, and for one of `double_threes`.
    firsts: [usize; 2],
}

impl<'a> ThreatRows<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board) -> Self {
        let (context, first) = (context(board), |block| LINE_ROWS + block * THREAT_PAIRS);
        Self {
            own: board.threats(board.side()),
            enemy: board.threats(!board.side()),
            double_threes: double_threes(board),
            firsts: [first(context), first(CONTEXTS + usize::from(context == RENJU_CONTEXTS[1]))],
        }
    }

    #[inline(always)]
    pub fn at(&self, point: Point) -> RowId {
        let [own, enemy] = [self.own[point.index()], self.enemy[point.index()]];
        let first = self.firsts[usize::from(self.double_threes.contains(point))];
        (first + own as usize * Threat::COUNT + enemy as usize) as RowId
    }
}

/// The points that renju forbids for a true double three. A [`Threat`] cannot tell those from
/// the false ones, which are often Black's best moves.
#[inline(always)]
pub fn double_threes(board: &Board) -> Bitboard {
    if !board.rule().has_fouls(Color::Black) {
        return Bitboard::EMPTY;
    }
    let suspects = board.threat_points(Color::Black, Threat::DoubleThree);
    suspects.iter().filter(|&point| board.is_forbidden(point, Color::Black)).collect()
}

#[inline(always)]
pub fn context(board: &Board) -> usize {
    if board.rule().has_fouls(board.side()) { RENJU_CONTEXTS[1] } else { board.rule() as usize }
}

/// The points that are left and the stones that are down, each from 0 to 256.
#[inline(always)]
pub fn room(board: &Board) -> [i16; 2] {
    [board.size().area() - board.ply(), 2 * board.ply()].map(|count| count.min(256) as i16)
}

#[inline(always)]
pub const fn slot(point: Point) -> usize {
    (point.y() + BORDER) * STRIDE + point.x() + BORDER
}

#[inline(always)]
pub fn span(point: Point) -> Range<usize> {
    slot(point) - SPAN / 2..slot(point) + SPAN / 2 + 1
}

pub fn region(point: Point, size: Size) -> usize {
    let third = |at: usize, side: usize| {
        let outer = (side + 1) / 3;
        usize::from(at >= outer) + usize::from(at >= side - outer)
    };
    [[0, 4, 1], [5, CENTRE, 6], [2, 7, 3]][third(point.y(), size.height())]
        [third(point.x(), size.width())]
}
