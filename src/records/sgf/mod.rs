//! Smart Game Format. Gomoku is `GM[4]`, but editors save it under other numbers too.

mod charset;
mod dialects;
mod read;
mod write;

pub use read::{find_start, games};
pub use write::write;
