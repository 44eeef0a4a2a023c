//! Waiting for something to happen, however busy the machine is.

use std::time::{Duration, Instant};

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "never saw that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
