//! Choosing a move: MCTS, alpha-beta, the handover between them, and the clock.
//!
//! The Elo noted beside a heuristic is from `docs/measurements.md`, which has its interval and its
//! clock. A "bundle" is a set of changes that were only measured together, with the net of their
//! time, and the commit that made them has that match.

mod alphabeta;
mod budget;
mod clock;
mod context;
mod depth;
mod history;
mod limits;
mod mcts;
mod prover;
mod recall;
mod root;
mod root_proofs;
mod scouted_solver;
mod searcher;
mod settings;
mod threads;
mod transposition;
mod variation;

pub use budget::{Budget, StopSignal};
pub use limits::Limits;
pub use prover::{Defence, Prover};
pub use recall::{Recall, Recalled};
use scouted_solver::ScoutedSolver;
pub use searcher::Searcher;
pub use settings::{Mode, Selection, Settings, Simulation};
pub use threads::{STACK_BYTES, searching_thread};
use variation::LinesObserver;
pub use variation::{Attack, Candidate, Source, Variation};
