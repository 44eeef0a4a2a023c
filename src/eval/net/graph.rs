//! The graph that the net mixes over. Its nodes are the empty points where either side would make
//! two open twos or better. An edge joins two that one five could hold, so a node's edges lie on its
//! union jack, and stop where the line is blocked.

use std::sync::LazyLock;

use wide::u8x16;

use super::inputs::{Content, FLANK_CELLS, FLANK_LENGTH, FLANKS, Flanks};
use crate::game::{Board, Color, Direction, Point, Size, Threat, locate};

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

/// The pairs that a node is the first of: four along each direction.
const PAIRS: usize = 4 * FLANK_LENGTH;
/// What each pair's second point adds to the index of its first.
const STEPS: [u16; PAIRS] = {
    let (mut steps, mut pair) = ([0; PAIRS], 0);
    while pair < PAIRS {
        let (direction, length) = (Direction::ALL[pair / FLANK_LENGTH], pair % FLANK_LENGTH + 1);
        steps[pair] = Point::at(0, 0).step(direction, length as i32).index() as u16;
        pair += 1;
    }
    steps
};
/// The nodes whose pairs fit in one word.
const NODES_IN_A_WORD: usize = u64::BITS as usize / PAIRS;

#[derive(Clone)]
pub struct Graph {
    /// The nodes.
    pub points: Vec<Point>,
    edges: Vec<Edge>,
    /// By [`Point::index`], which has room for points just off the board.
    numbers: Box<[u16; Point::SLOTS]>,
}

impl Graph {
    /// The number of a point that is no node.
    pub const NONE: u16 = Size::MAX_AREA as u16;

    pub fn new() -> Self {
        LazyLock::force(&KINDS);
        Self { points: Vec::new(), edges: Vec::new(), numbers: Box::new([Self::NONE; _]) }
    }

    #[inline(always)]
    pub fn find_nodes(&mut self, board: &Board) {
        for point in self.points.drain(..) {
            self.numbers[point.index()] = Self::NONE;
        }
        let nodes = board.threat_points(Color::Black, LEAST_THREAT)
            | board.threat_points(Color::White, LEAST_THREAT);
        for point in nodes.iter() {
            self.numbers[point.index()] = self.points.len() as u16;
            self.points.push(point);
        }
    }

    /// Joins the nodes that [`Graph::find_nodes`] found.
    #[inline(always)]
    pub fn find_edges(&mut self, flanks_at: impl Fn(Point) -> Flanks) {
        let (table, numbers): (&KindTable, _) = (&KINDS, &*self.numbers);
        // A bit for each node along each line, so that one shift shows the next four cells.
        let mut lines = [[0_u32; 64]; 4];
        for &point in &self.points {
            for direction in Direction::ALL {
                let (line, along) = locate(point, direction);
                lines[direction as usize][line] |= 1 << along;
            }
        }
        self.edges.clear();
        // One loop over the edges of several nodes is mispredicted less than a loop for each.
        for (chunk, points) in self.points.chunks(NODES_IN_A_WORD).enumerate() {
            let (mut kinds, mut joined) = ([[[0; FLANK_LENGTH]; 4]; NODES_IN_A_WORD], 0_u64);
            let mut firsts = [0; NODES_IN_A_WORD];
            for (index, &point) in points.iter().enumerate() {
                firsts[index] = point.index() as u16;
                let ([left, right], mut nodes) = (flanks_at(point), 0);
                for direction in Direction::ALL {
                    let (d, (line, along)) = (direction as usize, locate(point, direction));
                    kinds[index][d] = table[usize::from(left[d])][usize::from(right[d])];
                    nodes |= (lines[d][line] >> along >> 1 & 0xF) << (FLANK_LENGTH * d);
                }
                let kinds: u8x16 = bytemuck::cast(kinds[index]);
                let open = kinds.max(u8x16::splat(BLOCKED_KINDS)).simd_eq(kinds).to_bitmask();
                joined |= u64::from(nodes & open) << (PAIRS * index);
            }
            self.edges.extend((0..joined.count_ones()).map(|_| {
                let bit = joined.trailing_zeros() as usize % 64;
                joined &= joined - 1;
                let to = usize::from(firsts[bit / PAIRS] + STEPS[bit % PAIRS]) % Point::SLOTS;
                let ends = [(NODES_IN_A_WORD * chunk + bit / PAIRS) as u16, numbers[to]];
                Edge { ends, kind: kinds.as_flattened().as_flattened()[bit] }
            }));
        }
    }

    /// Each once, in one of its two directions.
    #[inline(always)]
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Its place in [`Graph::points`], or [`Graph::NONE`].
    #[inline(always)]
    pub fn number_of(&self, point: Point) -> usize {
        self.numbers[point.index()].into()
    }
}
