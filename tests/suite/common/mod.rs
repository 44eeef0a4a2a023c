//! What the tests share.

pub mod brain;
#[cfg(all(feature = "cli", unix))]
pub mod desk;
#[cfg(feature = "cli")]
pub mod net;
#[cfg(feature = "cli")]
pub mod program;
#[cfg(any(all(feature = "cli", unix), target_os = "linux"))]
pub mod wait;

use std::path::{Path, PathBuf};

/// Test data that a checkout may or may not have beside it. A test that needs it is `#[ignore]`d,
/// and `.ci/run` runs those too where the data is there.
pub fn outside_data(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
    assert!(path.exists(), "../shared/data/{name} is not there");
    path
}
