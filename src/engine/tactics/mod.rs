//! Forced play: which replies a threat leaves, and searches that prove wins with them.
//!
//! Everything here is exact. A reported win or loss is a proof; anything else means unknown.

mod endgame;
mod proof;
mod replies;
mod solver;
#[cfg(test)]
mod tests;
mod vcf;
mod zone;

pub use endgame::{drawing_moves, is_endgame};
pub use proof::Proof;
pub use replies::{Pressure, Replies, Verdict, five_blocks, verdict};
#[cfg(all(test, feature = "cli"))]
pub use solver::tests::checked_proof;
pub use solver::{Answer, AttackKind, Meter, MoveOrder, Solver, SolverTable};
pub use vcf::Vcf;
