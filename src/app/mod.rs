//! What people do with the engine, apart from any terminal or server.

pub mod board;
pub mod explorer;
pub mod jobs;
pub mod message;
pub mod puzzles;
pub mod review;
pub mod table;
pub mod worker;
