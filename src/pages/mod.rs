//! The board drawing and the charts that reports and reviews share.

pub mod assets;
pub mod chart;
mod columns;
pub mod viewer;

pub use columns::columns;
