//! Where a store's contents are kept.

use std::time::Duration;

use anyhow::Result;

use super::{Entry, Listing, Tally};
use crate::game::{Key, Point};

/// Another process was writing for longer than a change would wait.
#[derive(Debug, thiserror::Error)]
#[error("another process is writing to {0}")]
pub struct Busy(pub String);

/// Entries go in and come out as their key's own position has them, whichever image was stored.
pub trait Backend: Send {
    fn get(&self, key: &Key) -> Result<Option<Entry>>;
    fn put(&self, key: &Key, entry: &Entry) -> Result<()>;
    fn remove(&self, key: &Key) -> Result<()>;
    fn each_entry(&self, visit: &mut dyn FnMut(Key, Entry) -> Result<()>) -> Result<()>;
    /// Every entry's [`Key::id`], in any order.
    fn ids(&self) -> Result<Vec<u64>>;

    /// Runs `work` on one state of the store. With `patience` it may write, and waits that long for
    /// other writers. Its changes are kept whole, or not at all.
    fn transact(
        &self,
        patience: Option<Duration>,
        work: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()>;
    /// A count that grows with each change that is made through this backend.
    fn changes(&self) -> u64;

    /// The games through `key`, by the [`Key::form_of`] their next move. A pass or an end has none.
    fn tallies(&self, key: &Key) -> Result<Vec<(Option<Point>, Tally)>>;
    /// The `most` of them that were added last.
    fn games(&self, key: &Key, most: usize) -> Result<Vec<Listing>>;
    /// As SGF.
    fn game(&self, number: u32) -> Result<Option<String>>;
}
