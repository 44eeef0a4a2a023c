//! A store as people use it: games go in, each position's moves are shown, and subtrees come out.

#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod import;
mod view;

#[cfg(feature = "cli")]
pub use export::subtree;
#[cfg(feature = "cli")]
pub use import::Importer;
pub use view::{Explored, ExploredMove, ListedGame, game_at, stored_game};

#[cfg(feature = "cli")]
use crate::brain::Libraries;

/// For Yixin-Board's commands.
#[cfg(feature = "cli")]
pub const LIBRARIES: Libraries =
    Libraries { import: import::import_library, export: export::export_library };
