//! How alpha-beta counts depth.

/// Depth in fractions of a ply, so that a forced reply can cost less than a free move.
pub type Depth = i32;
pub const PLY: Depth = 8;
