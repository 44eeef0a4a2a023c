//! Runs the one of `mizi::fuzz::TARGETS` that `MIZI_FUZZ_TARGET` names.
#![no_main]

use std::sync::LazyLock;

use mizi::fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("MIZI_FUZZ_TARGET").expect("MIZI_FUZZ_TARGET names a target");
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("there is such a target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
