//! A store as people use it: games go in, each position's moves are shown, and subtrees come out.

mod export;
mod import;
mod view;

pub use export::subtree;
pub use import::Importer;
pub use view::{Explored, ExploredMove, ListedGame, game_at, stored_game};

use crate::brain::Libraries;

/// For Yixin-Board's commands.
pub const LIBRARIES: Libraries =
    Libraries { import: import::import_library, export: export::export_library };
