//! Random numbers that do not depend on which thread or machine runs a job.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::sys::files::checksum;

pub fn job_rng(seed: u64, number: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(checksum([seed, number].map(u64::to_le_bytes).as_flattened()))
}
