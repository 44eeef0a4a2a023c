//! Outside test data, which a checkout may or may not have beside it. A test that needs it is
//! `#[ignore]`d, and `.ci/run` runs those too where the data is there.

use std::path::{Path, PathBuf};

pub fn outside_data(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
    assert!(path.exists(), "../shared/data/{name} is not there");
    path
}
