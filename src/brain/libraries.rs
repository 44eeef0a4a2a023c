//! What the brain is handed from a later layer.

#[cfg(feature = "cli")]
use std::path::Path;

#[cfg(feature = "cli")]
use crate::engine::store::Store;
#[cfg(feature = "cli")]
use crate::game::{Key, Rule};

/// RenLib's files into a store and out of it, for Yixin-Board.
#[derive(Clone, Copy)]
pub struct Libraries {
    #[cfg(feature = "cli")]
    pub(crate) import: fn(&Store, &Path, Rule) -> anyhow::Result<u64>,
    #[cfg(feature = "cli")]
    pub(crate) export: fn(&Store, &Key) -> anyhow::Result<Vec<u8>>,
}
