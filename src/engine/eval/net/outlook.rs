//! The net's two policies.

/// What a policy foretells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// The moves that a search will choose. Self-play needs this one, since its visits follow its
    /// priors, and any bias in them would be learned and then added again.
    Plain,
    /// The moves that could prove the value too low, which guide a search better.
    Optimistic,
}
