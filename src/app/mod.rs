//! What people do with the engine, apart from any terminal or server.

pub mod board;
pub mod review;
pub mod table;
mod worker;
