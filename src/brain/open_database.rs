//! A `.db` that Yixin-Board has opened.

use crate::engine::store::Store;
use crate::sys::files::Output;

pub struct OpenFile {
    pub output: Output,
    pub store: Store,
    /// The store's changes when the file last held all of it.
    pub saved: u64,
}
