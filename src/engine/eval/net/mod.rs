//! The learned evaluator: line embeddings summed into cells, mixed over a graph of the threats, and
//! pooled for a value and a policy head.

mod accumulator;
mod file;
pub mod graph;
mod heads;
pub mod inputs;
mod judgement;
pub mod layer;
pub mod layout;
mod lineage;
pub mod matrix;
mod mixer;
pub mod narrow;
mod outlook;
pub mod shape;
pub mod simd;
#[cfg(test)]
mod tests;
pub mod weights;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use bytemuck::Zeroable;
pub use lineage::Lineage;
pub use outlook::Outlook;
pub use shape::Shape;

use self::accumulator::Accumulator;
use self::graph::Graph;
use self::heads::Heads;
use self::judgement::{Judgement, Judgements};
use self::mixer::{Mixer, Nodes};
use self::simd::{Backend, InstructionSet, Simd, with_simd};
use self::weights::Weights;
use super::{
    Evaluation, MoveList, RatedMove, Score, Uncertainty, pack_draw_rate, unpack_draw_rate,
};
use crate::game::{Bitboard, Board, PointList};
use crate::sys::files::checksum;
use crate::sys::memory::prefetch;

const REMEMBERED: usize = 1 << 15;

#[cfg(not(test))]
const EMBEDDED: &[u8] = include_bytes!("../../../../assets/mizi.net");
/// The unit tests have a small net of their own, so that shipping another breaks none of them.
#[cfg(test)]
const EMBEDDED: &[u8] = include_bytes!("../../../../tests/samples/net-v3.net");

pub struct Net {
    pub weights: Weights<i16>,
    pub lineage: Lineage,
    /// The length and the checksum of the file that it was read from.
    pub bytes: usize,
    pub checksum: u64,
    mixer: Option<Mixer>,
    heads: Box<Heads>,
}

impl Net {
    fn new(weights: Weights<i16>, lineage: Lineage, file: &[u8]) -> Self {
        let (mixer, heads) = (Mixer::new(&weights.layers), Box::new(Heads::new(&weights.layers)));
        Self { weights, lineage, bytes: file.len(), checksum: checksum(file), mixer, heads }
    }

    pub fn shipped() -> Arc<Self> {
        static SHIPPED: LazyLock<Arc<Net>> = LazyLock::new(|| {
            Arc::new(Net::decode(EMBEDDED).expect("the tests read the embedded net"))
        });
        SHIPPED.clone()
    }
}

impl fmt::Debug for Net {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Net({}, {:016x})", self.lineage, self.checksum)
    }
}

/// All that is known of the last position in which one side was to move.
#[derive(Clone)]
struct View {
    accumulator: Accumulator,
    graph: Graph,
    judgement: Judgement,
    hash: Option<u64>,
}

/// What the two views share.
struct Workspace {
    points: PointList,
    nodes: Nodes,
    recent: Judgements,
    /// That of all their judgements.
    outlook: Outlook,
}

impl View {
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, net: &Net, board: &Board, workspace: &mut Workspace) {
        let Workspace { points, nodes, recent, outlook } = workspace;
        let Self { accumulator, graph, judgement, hash } = self;
        if hash.replace(board.hash()) == Some(board.hash()) {
            return;
        }
        recent.prefetch(board.hash());
        accumulator.update(simd, board, &net.weights, points);
        if net.mixer.is_some() {
            graph.find_nodes(board);
        }
        if !recent.recall(board.hash(), judgement, graph.points.len()) {
            if let Some(mixer) = &net.mixer {
                mixer.run(simd, accumulator, &net.weights, graph, nodes);
            }
            net.heads.judge(simd, accumulator, nodes, board, *outlook, judgement);
            recent.keep(board.hash(), judgement, graph.points.len());
        }
    }
}

pub struct NetEvaluator {
    net: Arc<Net>,
    backend: Backend,
    /// By the side to move.
    views: Box<[View]>,
    workspace: Box<Workspace>,
    /// Recent values, under the high bits of their hashes. Many move orders lead to one position,
    /// and so do many threads, whose evaluators share this.
    values: Arc<[AtomicU64]>,
}

impl NetEvaluator {
    pub fn new(net: Arc<Net>, outlook: Outlook, widest: InstructionSet) -> Self {
        let values = (0..REMEMBERED).map(|_| AtomicU64::new(0)).collect();
        Self::with_caches(net, outlook, Backend::detect(widest), values, 0)
    }

    /// An evaluator for one thread of a search, which may keep `bytes` of recent positions.
    pub fn for_thread(&self, bytes: usize) -> Self {
        let outlook = self.workspace.outlook;
        Self::with_caches(self.net.clone(), outlook, self.backend, self.values.clone(), bytes)
    }

    fn with_caches(
        net: Arc<Net>,
        outlook: Outlook,
        backend: Backend,
        values: Arc<[AtomicU64]>,
        bytes: usize,
    ) -> Self {
        let (accumulator, graph) = (Accumulator::new(), Graph::new());
        let view = View { accumulator, graph, judgement: Judgement::zeroed(), hash: None };
        let workspace = Workspace {
            points: PointList::new(),
            nodes: Nodes::new(net.weights.layers.shape.graph),
            recent: Judgements::new(bytes),
            outlook,
        };
        Self { net, backend, views: vec![view; 2].into(), workspace: Box::new(workspace), values }
    }

    /// Starts looking up the value of the position with this `hash`.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.values[hash as usize % REMEMBERED]);
    }

    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> Evaluation {
        let (slot, check) = (board.hash() as usize % REMEMBERED, board.hash() >> 32);
        let mut word = self.values[slot].load(Relaxed);
        if word >> 32 != check {
            let Evaluation { score, draw_rate, uncertainty } =
                heads::evaluate(&self.view(board).judgement);
            word = check << 32
                | u64::from(uncertainty.0) << 24
                | u64::from(pack_draw_rate(draw_rate)) << 16
                | u64::from(score.to_bits());
            self.values[slot].store(word, Relaxed);
        }
        let draw_rate = unpack_draw_rate((word >> 16) as u8);
        let uncertainty = Uncertainty((word >> 24) as u8);
        Evaluation { score: Score::from_bits(word as u16), draw_rate, uncertainty }
    }

    #[inline(never)]
    fn view(&mut self, board: &Board) -> &View {
        let view = &mut self.views[board.side().index()];
        with_simd!(self.backend, |simd| view.update(simd, &self.net, board, &mut self.workspace));
        view
    }

    #[inline(never)]
    pub fn policy(&mut self, board: &Board, points: &Bitboard, moves: &mut MoveList) {
        self.workspace.points.fill(points, board.size());
        moves.fill(self.workspace.points.iter().map(|point| RatedMove::new(point, 0)));
        if moves.len() > 1 {
            self.view(board);
            let View { accumulator, graph, judgement, .. } = &self.views[board.side().index()];
            with_simd!(self.backend, |simd| self.net.heads.rate(
                simd,
                accumulator,
                graph,
                judgement,
                moves
            ));
        }
    }
}
