//! Each fuzz target on its stored inputs, and on seeded changes to them.
#![cfg(feature = "cli")]

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

/// Cuts a stretch out of `input`, and puts in a byte, a huge number or a stretch of `donor`.
fn mutate(input: &[u8], donor: &[u8], rng: &mut impl Rng) -> Vec<u8> {
    let mut stretch = |length: usize| {
        let start = rng.random_range(0..=length);
        start..length.min(start + rng.random_range(0..12))
    };
    let (cut, borrowed) = (stretch(input.len()), stretch(donor.len()));
    let grafts: [&[u8]; 3] = [&[rng.random()], b"18446744073709551615", &donor[borrowed]];
    [&input[..cut.start], grafts.choose(rng).unwrap(), &input[cut.end..]].concat()
}

#[test]
fn no_input_makes_a_parser_panic() {
    for (name, target) in mizi::fuzz::TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz-inputs").join(name);
        let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut inputs: Vec<Vec<u8>> = files.map(|path| fs::read(path).unwrap()).collect();
        inputs.sort();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..if name == "net" { 10 } else { 200 } {
            let [input, donor] = [(); 2].map(|()| inputs.choose(rng).unwrap());
            inputs.push(mutate(input, donor, rng));
        }
        for input in inputs {
            assert!(catch_unwind(|| target(&input)).is_ok(), "{name}: {}", input.escape_ascii());
        }
    }
}
