//! Choosing a move: MCTS, alpha-beta, the handover between them, and the clock.
//!
//! The Elo noted beside a heuristic is from `docs/measurements.md`, which has its interval and its
//! clock. A "bundle" is a set of changes that were only measured together.

mod alphabeta;
mod budget;
mod clock;
mod context;
mod depth;
mod history;
mod limits;
mod mcts;
mod root;
mod root_proofs;
mod scouted_solver;
mod searcher;
mod settings;
mod threads;
mod transposition;
mod variation;

pub use budget::{Budget, StopSignal};
pub use limits::{Clock, Limits};
pub use scouted_solver::ScoutedSolver;
pub use searcher::Searcher;
pub use settings::{Mode, Selection, Settings, Simulation};
pub use threads::searching_thread;
pub use variation::{Candidate, Source, Variation};
