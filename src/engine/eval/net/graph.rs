//! The graph that the net mixes over. Its nodes are the empty points where either side would make
//! two open twos or better. An edge joins two that one five could hold, so a node's edges lie on its
//! union jack, and stop where the line is blocked.

use std::sync::LazyLock;

use wide::u8x16;

use super::inputs::{Content, FLANK_CELLS, FLANK_LENGTH, FLANKS, Flanks};
use super::simd::cast;
use crate::game::bit_list::append_bits;
use crate::game::{Board, Direction, Point, PointList, Size, Threat, locate};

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

#[derive(Clone)]
pub struct Graph {
    /// The nodes.
    pub points: PointList,
    edges: Vec<Edge>,
    /// By [`Point::index`], which has room for points just off the board.
    numbers: Box<[u16; Point::SLOTS]>,
    /// For each node, the kind of each of its pairs.
    kinds: Vec<[[u8; FLANK_LENGTH]; 4]>,
    /// The pairs that are edges, as places among all of `kinds`.
    joined: Vec<u16>,
}

impl Graph {
    /// The number of a point that is no node.
    pub const NONE: u16 = Size::MAX_AREA as u16;

    pub fn new() -> Self {
        LazyLock::force(&KINDS);
        let (points, numbers) = (PointList::new(), Box::new([Self::NONE; _]));
        Self { points, edges: Vec::new(), numbers, kinds: Vec::new(), joined: Vec::new() }
    }

    #[inline(always)]
    pub fn find_nodes(&mut self, board: &Board) {
        for point in self.points.iter() {
            self.numbers[point.index()] = Self::NONE;
        }
        self.points.fill(&board.either_sides_threat_points(LEAST_THREAT), board.size());
        for (number, point) in self.points.iter().enumerate() {
            self.numbers[point.index()] = number as u16;
        }
    }

    /// Joins the nodes that [`Graph::find_nodes`] found. Each step is a loop of its own, with no
    /// branch in it, so that its waits for memory overlap.
    #[inline(always)]
    pub fn find_edges(&mut self, flanks_at: impl Fn(Point) -> Flanks) {
        let (table, numbers, count): (&KindTable, _, _) =
            (&KINDS, &*self.numbers, self.points.len());
        if self.kinds.len() < count {
            self.kinds.resize(count, [[0; _]; _]);
            self.joined.resize(count * PAIRS, 0);
        }
        let (kinds, joined) = (&mut self.kinds[..], &mut self.joined[..]);
        // A bit for each node along each line, so that one shift shows the next four cells.
        let mut lines = [[0_u32; 64]; 4];
        for (point, kinds) in self.points.iter().zip(&mut *kinds) {
            let [left, right] = flanks_at(point);
            for direction in Direction::ALL {
                let (d, (line, along)) = (direction as usize, locate(point, direction));
                lines[d][line] |= 1 << along;
                kinds[d] = table[usize::from(left[d])][usize::from(right[d])];
            }
        }
        let mut len = 0;
        for (node, (point, &kinds)) in self.points.iter().zip(&*kinds).enumerate() {
            let mut nodes = 0;
            for direction in Direction::ALL {
                let (d, (line, along)) = (direction as usize, locate(point, direction));
                nodes |= (lines[d][line] >> along >> 1 & 0xF) << (FLANK_LENGTH * d);
            }
            let kinds: u8x16 = cast(kinds);
            let open = kinds.max(u8x16::splat(BLOCKED_KINDS)).simd_eq(kinds).to_bitmask();
            let [low, high, ..] = (nodes & open).to_le_bytes();
            len = append_bits(joined, len, node * PAIRS, low);
            len = append_bits(joined, len, node * PAIRS + 8, high);
        }
        let kinds = kinds.as_flattened().as_flattened();
        self.edges.clear();
        self.edges.extend(joined[..len].iter().map(|&pair| {
            let (node, step) = (usize::from(pair) / PAIRS, STEPS[usize::from(pair) % PAIRS]);
            let to = (self.points.get(node).index() + usize::from(step)) % Point::SLOTS;
            Edge { ends: [node as u16, numbers[to]], kind: kinds[usize::from(pair)] }
        }));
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
