//! What counts as five. Every pattern table is derived from [`Rule::wins`].

use std::fmt;
use std::str::FromStr;

use super::Color;

/// A rule set of Gomocup. Its text form is its name or its protocol number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// `freestyle`, 0: five or more in a row win.
    #[default]
    Freestyle,
    /// `standard`, 1: exactly five win.
    Standard,
    /// `renju`, 4: Black needs exactly five, and loses by a double three, double four or overline.
    Renju,
    /// `caro`, 8: five win unless enemy stones block both ends; six or more always win.
    Caro,
    /// `caro-exact`, 9: exactly five win, unless enemy stones block both ends.
    CaroExact,
}

/// A name or number that stands for no [`Rule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules are freestyle (0), standard (1), renju (4), caro (8) and caro-exact (9)")]
#[non_exhaustive]
pub struct UnknownRule;

impl Rule {
    pub(crate) const ALL: [Self; 5] =
        [Self::Freestyle, Self::Standard, Self::Renju, Self::Caro, Self::CaroExact];

    /// The number that `INFO rule` gives this rule.
    pub const fn code(self) -> u8 {
        match self {
            Self::Freestyle => 0,
            Self::Standard => 1,
            Self::Renju => 4,
            Self::Caro => 8,
            Self::CaroExact => 9,
        }
    }

    const fn name(self) -> &'static str {
        match self {
            Self::Freestyle => "freestyle",
            Self::Standard => "standard",
            Self::Renju => "renju",
            Self::Caro => "caro",
            Self::CaroExact => "caro-exact",
        }
    }

    /// Whether an unbroken run of `length` stones wins. It is `enclosed` if an enemy stone
    /// touches each end; the edge encloses nothing.
    pub(super) fn wins(self, color: Color, length: u32, enclosed: bool) -> bool {
        match self {
            Self::Freestyle => length >= 5,
            Self::Standard => length == 5,
            Self::Renju => length == 5 || (length > 5 && color == Color::White),
            Self::Caro => length > 5 || (length == 5 && !enclosed),
            Self::CaroExact => length == 5 && !enclosed,
        }
    }

    /// Whether `color` can lose by a foul.
    pub(crate) fn has_fouls(self, color: Color) -> bool {
        self == Self::Renju && color == Color::Black
    }

    /// Whether a five can be stopped from its ends as well as from its last point.
    pub(crate) const fn is_caro(self) -> bool {
        matches!(self, Self::Caro | Self::CaroExact)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(text: &str) -> Result<Self, UnknownRule> {
        Self::ALL
            .into_iter()
            .find(|rule| text.eq_ignore_ascii_case(rule.name()) || text.parse() == Ok(rule.code()))
            .ok_or(UnknownRule)
    }
}
