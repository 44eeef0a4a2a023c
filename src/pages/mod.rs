//! The board drawing and the charts that reports and reviews share.

pub mod chart;
pub mod viewer;
