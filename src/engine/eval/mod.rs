//! What a position is worth, and which moves look good, without searching.

mod evaluation;
mod moves;
pub mod net;
mod patterns;
mod score;

use std::sync::Arc;

pub use evaluation::{
    Evaluation, Uncertainty, pack_draw_rate, relative_variance, result_variance, unpack_draw_rate,
};
pub use moves::{Logit, MoveList, RatedMove};
pub use net::Outlook;
pub use net::simd::InstructionSet;
pub use patterns::PatternEvaluator;
pub use score::Score;

use self::net::{Net, NetEvaluator};
use crate::game::{Bitboard, Board};

/// Where an evaluator's knowledge comes from.
#[derive(Clone, Debug, Default)]
pub enum EvalSource {
    #[default]
    ShippedNet,
    Net(Arc<Net>),
    Patterns,
}

impl EvalSource {
    pub fn net(&self) -> Option<Arc<Net>> {
        match self {
            // A page has to start before a net of megabytes has come, so the embedder brings one.
            Self::ShippedNet if cfg!(target_family = "wasm") => None,
            Self::ShippedNet => Some(Net::shipped()),
            Self::Net(net) => Some(net.clone()),
            Self::Patterns => None,
        }
    }
}

impl PartialEq for EvalSource {
    fn eq(&self, other: &Self) -> bool {
        self.net().as_ref().map(Arc::as_ptr) == other.net().as_ref().map(Arc::as_ptr)
    }
}

/// The seam between search and evaluation.
///
/// There are no make and unmake hooks. The net catches up with the board when it is asked, so
/// that the many moves of a threat search cost it nothing.
pub enum Evaluator {
    Patterns(PatternEvaluator),
    Net(NetEvaluator),
}

impl Evaluator {
    pub fn new(eval_source: &EvalSource, outlook: Outlook, widest: InstructionSet) -> Self {
        match eval_source.net() {
            Some(net) => Self::Net(NetEvaluator::new(net, outlook, widest)),
            None => Self::Patterns(PatternEvaluator::default()),
        }
    }

    /// One for a thread of a search, which may keep `bytes` of recent positions.
    pub fn for_thread(&self, bytes: usize) -> Self {
        match self {
            Self::Patterns(patterns) => Self::Patterns(*patterns),
            Self::Net(net) => Self::Net(net.for_thread(bytes)),
        }
    }

    /// The worth of a position to the side to move.
    #[inline]
    pub fn value(&mut self, board: &Board) -> Score {
        self.evaluate(board).score
    }

    /// Gets ready to evaluate the position with this `hash`.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        if let Self::Net(net) = self {
            net.prefetch(hash);
        }
    }

    /// The patterns foresee no draws, and are as sure of one position as of another.
    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> Evaluation {
        match self {
            Self::Patterns(patterns) => Evaluation {
                score: patterns.value(board),
                draw_rate: 0.0,
                uncertainty: Uncertainty::ORDINARY,
            },
            Self::Net(net) => net.evaluate(board),
        }
    }

    /// Fills `moves` with the members of `points`, each rated for the side to move.
    #[inline]
    pub fn policy(&mut self, board: &Board, points: &Bitboard, moves: &mut MoveList) {
        match self {
            Self::Patterns(patterns) => patterns.policy(board, points, moves),
            Self::Net(net) => net.policy(board, points, moves),
        }
    }

    /// What the temperature of the priors is multiplied by, so that one setting suits both.
    pub fn temperature(&self) -> f32 {
        match self {
            Self::Patterns(_) => PatternEvaluator::TEMPERATURE,
            Self::Net(_) => 1.0,
        }
    }
}
