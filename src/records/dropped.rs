//! What a conversion has left out, or written as something else.

use std::collections::BTreeSet;
use std::fmt;

use super::formats::Format;
use super::points::{OPENING_COMMENT, time_in};
use super::tree::{FINDINGS, Property};
use super::{Terms, decisions};
use crate::sys::files::excerpt;

/// The most kinds of dropped thing that are listed.
const MAX_LISTED: usize = 20;

#[derive(Default)]
pub struct Dropped {
    pub(super) variations: usize,
    kinds: BTreeSet<String>,
    changes: BTreeSet<&'static str>,
}

impl Dropped {
    pub(super) fn add(&mut self, kind: &str) {
        if self.kinds.len() < MAX_LISTED && !self.kinds.contains(kind) {
            self.kinds.insert(kind.to_owned());
        }
    }

    pub(super) fn add_change(&mut self, change: &'static str) {
        self.changes.insert(change);
    }

    pub(super) fn add_terms(&mut self, Terms { variant, size, .. }: Terms) {
        if variant != Terms::default().variant {
            self.add(&format!("the rule (read it with --rule {variant})"));
        }
        if size != Terms::default().size {
            self.add(&format!("the size (read it with --size {size})"));
        }
    }

    pub(super) fn add_property(&mut self, property: Property<'_>, format: Format) {
        let is_time = property.name == "C" && time_in(&property.value()).is_some();
        let kind = match property.name {
            "AB" | "AW" if format == Format::Lib => {
                return self.add_change("the setup stones are written as moves");
            }
            "B" | "W" | "AB" | "AW" | "AE" | "PL" | "ST" | "RU" => return,
            "C" if property.value() == OPENING_COMMENT => return,
            "C" if is_time && format == Format::Psq => return,
            "C" if is_time => "the moves' times",
            "HO" if format == Format::Lib => return,
            name if format.holds_text(name) => return,
            "C" | "GC" | "N" | "TE" => "comments",
            "LB" | "CR" | "MA" | "SQ" | "TR" | "AR" | "LN" | "HO" | "BM" => "marks and labels",
            "PB" | "PW" => "the players",
            "RE" => "the result",
            "DT" => "the date",
            "EV" | "RO" | "PC" => "the event",
            name if decisions::PROPERTIES.contains(&name) => "the opening's swaps and offers",
            FINDINGS | "SBKV" => "the evaluations",
            name => &format!("the property {}", excerpt(name)),
        };
        self.add(kind);
    }

    pub fn is_empty(&self) -> bool {
        self.variations == 0 && self.kinds.is_empty() && self.changes.is_empty()
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variations = match self.variations {
            0 => None,
            1 => Some("1 variation".to_owned()),
            count => Some(format!("{count} variations")),
        };
        let lost: Vec<&str> = variations.iter().chain(&self.kinds).map(String::as_str).collect();
        let lost = (!lost.is_empty()).then(|| format!("dropped {}", lost.join(", ")));
        let parts: Vec<&str> = self.changes.iter().copied().chain(lost.as_deref()).collect();
        f.write_str(&parts.join("; "))
    }
}
