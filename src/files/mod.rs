//! Files as people save them, and as crashes leave them.

#[cfg(feature = "cli")]
mod atomic;
mod text;

#[cfg(feature = "cli")]
pub use atomic::write_atomically;
pub use text::read_text;
