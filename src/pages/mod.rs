//! The board drawing and the charts that reports and reviews share.

pub mod assets;
#[cfg(feature = "cli")]
pub mod chart;
#[cfg(feature = "cli")]
mod columns;
#[cfg(feature = "cli")]
pub mod viewer;

#[cfg(feature = "cli")]
pub use columns::columns;
