//! The tests' own small net. Whatever depends on a net's opinions uses it, so that shipping a net
//! breaks no test.

pub const OWN_NET: [&str; 2] =
    ["-o", concat!("net=", env!("CARGO_MANIFEST_DIR"), "/tests/samples/net-v3.net")];
