//! Spreading numbered, independent jobs over threads and machines.

mod pool;
mod seed;
mod shard;

pub use pool::JobPool;
pub use seed::job_rng;
pub use shard::Shard;
