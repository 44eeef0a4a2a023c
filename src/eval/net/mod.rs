//! The learned evaluator: line embeddings summed into cells, mixed over a graph of the threats, and
//! pooled for a value and a policy head.

mod accumulator;
mod file;
pub mod graph;
mod heads;
pub mod inputs;
mod judgement;
mod layer;
mod lineage;
mod mixer;
pub mod simd;
#[cfg(test)]
mod tests;
mod version_1;
pub mod weights;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use bytemuck::Zeroable;
pub use lineage::Lineage;

use self::accumulator::Accumulator;
use self::heads::{Heads, Summaries};
use self::judgement::{Judgement, Judgements};
use self::mixer::{Mixer, Nodes};
use self::simd::{Simd, with_simd};
use self::weights::Weights;
use super::{Evaluation, MoveList, RatedMove, Score};
use crate::game::{Bitboard, Board};
use crate::memory::prefetch;

const REMEMBERED: usize = 1 << 15;

pub struct Net {
    pub weights: Weights<i16>,
    pub lineage: Lineage,
    mixer: Option<Box<Mixer>>,
    heads: Box<Heads>,
}

impl Net {
    pub fn new(weights: Weights<i16>, lineage: Lineage) -> Self {
        let (mixer, heads) = (Mixer::new(&weights.layers), Box::new(Heads::new(&weights.layers)));
        Self { weights, lineage, mixer, heads }
    }

    pub fn shipped() -> Arc<Self> {
        static SHIPPED: LazyLock<Arc<Net>> = LazyLock::new(|| {
            let net = Net::decode(include_bytes!("../../../assets/mizi.net"));
            Arc::new(net.expect("the tests read the embedded net"))
        });
        SHIPPED.clone()
    }
}

impl fmt::Debug for Net {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Net({})", self.lineage)
    }
}

/// All that is known of the last position in which one side was to move.
#[derive(Clone)]
struct View {
    accumulator: Accumulator,
    nodes: Nodes,
    summaries: Summaries,
    judgement: Judgement,
    hash: Option<u64>,
}

impl View {
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, net: &Net, board: &Board, recent: &mut Judgements) {
        let Self { accumulator, nodes, summaries, judgement, hash } = self;
        if hash.replace(board.hash()) == Some(board.hash()) {
            return;
        }
        recent.prefetch(board.hash());
        accumulator.update(simd, board, &net.weights);
        if net.mixer.is_some() {
            nodes.graph.find_nodes(board);
        }
        if !recent.recall(board.hash(), judgement) {
            if let Some(mixer) = &net.mixer {
                mixer.run(simd, accumulator, &net.weights, nodes);
            }
            net.heads.judge(simd, accumulator, summaries, nodes, board, judgement);
            recent.keep(board.hash(), judgement, nodes.graph.points.len());
        }
    }
}

#[derive(Clone)]
pub struct NetEvaluator {
    net: Arc<Net>,
    allows_avx2: bool,
    /// By the side to move.
    views: Box<[View]>,
    recent: Judgements,
    /// Recent values, under the high bits of their hashes. Many move orders lead to one position,
    /// and so do many threads, whose clones of the evaluator share this.
    values: Arc<[AtomicU64]>,
}

impl NetEvaluator {
    pub fn new(net: Arc<Net>, allows_avx2: bool) -> Self {
        let (accumulator, nodes) = (Accumulator::new(), Nodes::new());
        let (summaries, judgement) = ([[0; _]; _], Judgement::zeroed());
        let view = View { accumulator, nodes, summaries, judgement, hash: None };
        let values = (0..REMEMBERED).map(|_| AtomicU64::new(0)).collect();
        Self { net, allows_avx2, views: vec![view; 2].into(), recent: Judgements::new(), values }
    }

    /// Starts looking up the value of the position with this `hash`.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.values[hash as usize % REMEMBERED]);
    }

    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> Evaluation {
        let (slot, check) = (board.hash() as usize % REMEMBERED, board.hash() >> 24);
        let mut word = self.values[slot].load(Relaxed);
        if word >> 24 != check {
            let Evaluation { score, draw_rate } = heads::evaluate(&self.view(board).judgement);
            let draws = (draw_rate * 255.0 + 0.5) as u8;
            word = check << 24 | u64::from(draws) << 16 | u64::from(score.to_bits());
            self.values[slot].store(word, Relaxed);
        }
        let draw_rate = f32::from((word >> 16) as u8) * (1.0 / 255.0);
        Evaluation { score: Score::from_bits(word as u16), draw_rate }
    }

    #[inline(never)]
    fn view(&mut self, board: &Board) -> &View {
        let view = &mut self.views[board.side().index()];
        with_simd!(self.allows_avx2, |simd| view.update(simd, &self.net, board, &mut self.recent));
        view
    }

    #[inline(never)]
    pub fn policy(&mut self, board: &Board, points: &Bitboard, moves: &mut MoveList) {
        moves.fill(points.iter().map(|point| RatedMove::new(point, 0)));
        if moves.len() > 1 {
            self.view(board);
            let View { accumulator, nodes, judgement, .. } = &self.views[board.side().index()];
            with_simd!(self.allows_avx2, |simd| self.net.heads.rate(
                simd,
                accumulator,
                &nodes.graph,
                judgement,
                moves
            ));
        }
    }
}
