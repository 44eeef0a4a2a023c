//! The library's face on the layers above the engine. The bindings use nothing else of them.

mod error;
mod record;
#[cfg(feature = "app")]
mod review;
#[cfg(feature = "app")]
pub mod site;

pub use error::RecordError;
pub use record::{Reading, Record, Records, Writing};
#[cfg(feature = "app")]
pub use review::{Review, ReviewedMove};
