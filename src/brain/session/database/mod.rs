//! Yixin-Board's database, which is the engine's store.

mod files;
mod positions;
