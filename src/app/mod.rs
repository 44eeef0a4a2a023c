//! What people do with the engine, apart from any terminal or server.

pub mod board;
pub mod jobs;
pub mod message;
pub mod review;
pub mod table;
pub mod worker;
