//! An engine for each room, which a host keeps beside the desk.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Input, Room};
use crate::app::jobs::Order;
use crate::app::worker::Worker;
use crate::engine::store::Store;

#[derive(Default)]
pub struct Workers(BTreeMap<Room, Worker>);

impl Workers {
    /// A room's first order starts its worker, which keeps `store` and gives its news to `tell`.
    pub fn obey(
        &mut self,
        (room, order): (Room, Order),
        store: Option<&Store>,
        tell: impl Fn(Input) + Send + Sync + 'static,
    ) -> Result<()> {
        let start = || Worker::new(store.cloned(), move |news| tell(Input::News(room, news)));
        self.0.entry(room).or_insert_with(start).obey(order)
    }
}
