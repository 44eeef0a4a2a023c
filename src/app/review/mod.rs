//! Going over a game, to find where it was won and lost.

mod decisions;
mod faults;
#[cfg(feature = "cli")]
pub mod page;
mod remark;
mod reviewer;
mod summary;
mod whole;

pub use self::remark::Remark;
pub use self::reviewer::Reviewer;
pub use self::summary::{PlayerSummary, Summaries};
pub use self::whole::{Review, first_judged};
