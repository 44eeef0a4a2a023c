//! A game's rule and size, and how each is known.

use std::fmt;

use super::rule_name;
use crate::game::{Rule, Size, Variant};

/// What comes before the terms, in a format that has no field for them.
const TAG: &str = "Mizi: ";
const ASSUMED: &str = "assumed";
const GOES_ON: &str = "play goes on after";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Basis {
    /// By the record, or by the user.
    Stated,
    /// The program that the format belongs to knows no other.
    Implied,
    #[default]
    Assumed,
    /// Assumed, because the game goes on where freestyle would have ended it.
    Deduced,
}

impl Basis {
    pub fn is_assumed(self) -> bool {
        matches!(self, Self::Assumed | Self::Deduced)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Terms {
    pub variant: Variant,
    pub size: Size,
    pub rule_basis: Basis,
    pub size_basis: Basis,
}

impl Terms {
    pub fn stated(variant: Variant, size: Size) -> Self {
        Self { variant, size, rule_basis: Basis::Stated, size_basis: Basis::Stated }
    }

    /// These terms, but for whichever is given.
    pub fn stating(mut self, variant: Option<Variant>, size: Option<Size>) -> Self {
        if let Some(variant) = variant {
            (self.variant, self.rule_basis) = (variant, Basis::Stated);
        }
        if let Some(size) = size {
            (self.size, self.size_basis) = (size, Basis::Stated);
        }
        self
    }

    /// Those of a format that is only for `rule`, on 15x15.
    pub fn implied(rule: Rule) -> Self {
        let (variant, size) = (rule.into(), Size::default());
        Self { variant, size, rule_basis: Basis::Implied, size_basis: Basis::Implied }
    }

    /// `rule`, `size`, both or neither.
    pub fn assumed(self) -> Vec<&'static str> {
        let parts = [("rule", self.rule_basis), ("size", self.size_basis)];
        parts.into_iter().filter(|(_, basis)| basis.is_assumed()).map(|(name, _)| name).collect()
    }

    /// The rule and the size in words. After each that is assumed comes its part of `advice`.
    pub fn words(self, advice: [&str; 2]) -> [String; 2] {
        let run = if self.variant.rule.is_caro() { "a blocked five" } else { "six in a row" };
        let word = |name: String, basis, advice| match basis {
            Basis::Stated | Basis::Implied => name,
            Basis::Assumed => format!("{name} ({ASSUMED}{advice})"),
            Basis::Deduced => {
                format!("{name} ({ASSUMED}: {GOES_ON} {run}, so the rule is not freestyle{advice})")
            }
        };
        [
            word(self.variant.title(), self.rule_basis, advice[0]),
            word(self.size.to_string(), self.size_basis, advice[1]),
        ]
    }

    /// Reads what `Display` writes.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let (rule, size) = text.rsplit_once(" on ")?;
        let [(rule, rule_basis), (size, size_basis)] = [rule, size].map(|part| {
            let Some((name, remark)) = part.split_once('(') else { return (part, Basis::Stated) };
            (name, if remark.contains(GOES_ON) { Basis::Deduced } else { Basis::Assumed })
        });
        let (variant, size) = (rule_name::parse(rule)?, size.trim().parse().ok()?);
        Some(Self { variant, size, rule_basis, size_basis })
    }

    /// A line of text that gives a format the terms that it has no field for.
    pub(super) fn tag(self) -> String {
        format!("{TAG}{self}")
    }

    pub(super) fn from_tag(line: &str) -> Option<Self> {
        let (start, rest) = line.trim_start().split_at_checked(TAG.len())?;
        Self::parse(rest).filter(|_| start.eq_ignore_ascii_case(TAG))
    }
}

impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words(["", ""]).join(" on "))
    }
}
