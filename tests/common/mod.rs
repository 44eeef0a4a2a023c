//! Outside test data, which a checkout may or may not have beside it.

use std::io::Write;
use std::path::{Path, PathBuf};

/// The path of `name` in the data folder, or `None` after saying that the test is skipped.
pub fn outside_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
    if !path.exists() {
        // Written directly, since the harness hides a passing test's `eprintln!`.
        writeln!(std::io::stderr(), "skipped: ../shared/data/{name} is not there").ok();
        return None;
    }
    Some(path)
}
