//! A store in one SQLite file, which several processes can use at once.

mod codec;
mod connection;
mod games;
mod positions;

pub use connection::Sqlite;
