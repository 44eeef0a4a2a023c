//! Choosing a move: MCTS, alpha-beta, the handover between them, and the clock.

mod alphabeta;
mod budget;
mod clock;
mod finding;
mod handover;
mod limits;
mod mcts;
mod root_proofs;
mod searcher;
mod settings;
mod solving;
mod team;

pub use budget::{Budget, StopSignal};
pub use finding::{Candidate, Source, Variation};
pub use limits::{Clock, Limits};
pub use searcher::Searcher;
pub use settings::{Mode, Selection, Settings, Simulation};
pub use solving::Solving;
pub use team::searching_thread;
