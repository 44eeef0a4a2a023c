//! The graph that the net mixes over. Its nodes are the empty points where either side would make
//! two open twos or better. An edge joins two that one five could hold, so a node's edges lie on its
//! union jack, and stop where the line is blocked.

use std::sync::LazyLock;

use super::inputs::{Content, FLANK_CELLS, FLANK_LENGTH, FLANKS, Flanks};
use crate::game::{Board, Color, Direction, Point, Size, Threat};

/// Taking in closed threes as well doubles the edges, and lowers no loss.
pub const LEAST_THREAT: Threat = Threat::DoubleOpenTwo;
/// What one side has in the fives that hold both ends of an edge: 0 if there is no such five, and
/// else 1, plus 2 for each stone in the best, plus 1 if several are that good.
pub const PROSPECTS: usize = 8;
/// By the own side's prospect, then the enemy's, then the length.
pub const EDGE_KINDS: usize = PROSPECTS * PROSPECTS * FLANK_LENGTH;
/// The kinds in which neither side has a prospect come first.
const BLOCKED_KINDS: u8 = FLANK_LENGTH as u8;

/// By a point's left and right flanks, the kind of its edge to each cell of the right one.
type KindTable = [[[u8; FLANK_LENGTH]; FLANKS]];

static KINDS: LazyLock<Box<KindTable>> = LazyLock::new(|| {
    // For each side, the cells that it has a stone on and those that it cannot use, as bits.
    let masks = |flank: usize, bit: fn(usize) -> usize| {
        let having = |wanted: Content| -> u32 {
            (0..FLANK_LENGTH).map(|i| u32::from(FLANK_CELLS[flank][i] == wanted) << bit(i)).sum()
        };
        let [own, enemy, wall] = [Content::Own, Content::Enemy, Content::Wall].map(having);
        [(own, enemy | wall), (enemy, own | wall)]
    };
    let rights: [_; FLANKS] = std::array::from_fn(|flank| masks(flank, |i| FLANK_LENGTH + 1 + i));
    let kinds = |left: [(u32, u32); 2], right: [(u32, u32); 2]| {
        let [own, enemy] =
            [0, 1].map(|i| prospects(left[i].0 | right[i].0, left[i].1 | right[i].1));
        std::array::from_fn(|i| ((own[i] * PROSPECTS + enemy[i]) * FLANK_LENGTH + i) as u8)
    };
    let lefts = (0..FLANKS).map(|flank| masks(flank, |i| FLANK_LENGTH - 1 - i));
    lefts.map(|left| rights.map(|right| kinds(left, right))).collect()
});

/// One side's prospect with each of the cells after the middle of a line of nine.
fn prospects(stones: u32, obstacles: u32) -> [usize; FLANK_LENGTH] {
    let (mut prospects, mut best) = ([0; FLANK_LENGTH], 0);
    // Each five that starts a cell earlier holds one fewer of those cells.
    for i in (0..FLANK_LENGTH).rev() {
        let five = 0b11111 << (i + 1);
        if obstacles & five == 0 {
            let alone = 1 + 2 * (stones & five).count_ones() as usize;
            best = if alone == best { best + 1 } else { best.max(alone) };
        }
        prospects[i] = best.min(PROSPECTS - 1);
    }
    prospects
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
pub struct Edge {
    pub ends: [u16; 2],
    pub kind: u8,
}

#[derive(Clone)]
pub struct Graph {
    /// The nodes.
    pub points: Vec<Point>,
    /// Only the first `edge_count` are in use.
    edges: Vec<Edge>,
    edge_count: usize,
    /// By [`Point::index`], which has room for points just off the board.
    numbers: Box<[u16; Point::SLOTS]>,
}

impl Graph {
    /// The number of a point that is no node.
    pub const NONE: u16 = Size::MAX_AREA as u16;

    pub fn new() -> Self {
        LazyLock::force(&KINDS);
        let numbers = Box::new([Self::NONE; _]);
        Self { points: Vec::new(), edges: Vec::new(), edge_count: 0, numbers }
    }

    #[inline(always)]
    pub fn read(&mut self, board: &Board, flanks_at: impl Fn(Point) -> Flanks) {
        for point in self.points.drain(..) {
            self.numbers[point.index()] = Self::NONE;
        }
        let nodes = board.threat_points(Color::Black, LEAST_THREAT)
            | board.threat_points(Color::White, LEAST_THREAT);
        for point in nodes.iter() {
            self.numbers[point.index()] = self.points.len() as u16;
            self.points.push(point);
        }

        const MOST_FROM_A_NODE: usize = 4 * FLANK_LENGTH;
        let (table, mut count): (&KindTable, _) = (&KINDS, 0);
        if self.edges.len() < MOST_FROM_A_NODE * self.points.len() {
            self.edges.resize(MOST_FROM_A_NODE * self.points.len(), Edge::default());
        }
        for (from, &point) in self.points.iter().enumerate() {
            let flanks = flanks_at(point);
            let (edges, mut kept) = (&mut self.edges[count..][..MOST_FROM_A_NODE], 0);
            // Written out so that each direction's step becomes a constant.
            macro_rules! join_along {
                ($($direction:ident),*) => {$(
                    let direction = Direction::$direction;
                    let [left, right] = [flanks[0][direction as usize], flanks[1][direction as usize]];
                    let kinds = &table[usize::from(left)][usize::from(right)];
                    for (index, &kind) in kinds.iter().enumerate() {
                        let to = self.numbers[point.step(direction, index as i32 + 1).index()];
                        // Every pair is written and only an edge kept, as a branch would be mispredicted.
                        edges[kept] = Edge { ends: [from as u16, to], kind };
                        kept += usize::from((to != Self::NONE) & (kind >= BLOCKED_KINDS));
                    }
                )*};
            }
            join_along!(Row, Column, Diagonal, AntiDiagonal);
            count += kept;
        }
        self.edge_count = count;
    }

    /// Each once, in one of its two directions.
    #[inline(always)]
    pub fn edges(&self) -> &[Edge] {
        &self.edges[..self.edge_count]
    }

    /// Its place in [`Graph::points`], or [`Graph::NONE`].
    #[inline(always)]
    pub fn number_of(&self, point: Point) -> usize {
        self.numbers[point.index()].into()
    }
}
