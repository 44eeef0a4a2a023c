//! What the user tells a reader, and what the reader has to tell the user.

use encoding_rs::Encoding;

use super::Terms;
use crate::game::{Size, Variant};

/// A collection can have something odd in every game, and the first few make the point.
const MAX_NOTES: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct Hints {
    /// For whichever the record does not give.
    pub terms: Terms,
    /// This overrules the record's rule.
    pub variant: Option<Variant>,
    /// Whether only Mizi writes this file, so that another program's `AP` in it says nothing.
    pub is_own: bool,
    /// Whether to mirror the rows.
    pub flip: bool,
    /// This overrules the charset that the file declares, but not a byte order mark.
    pub encoding: Option<&'static Encoding>,
}

impl Hints {
    pub fn stating(variant: Option<Variant>, size: Option<Size>) -> Self {
        Self { terms: Terms::default().stating(None, size), variant, ..Self::default() }
    }
}

/// Whatever was read in a way that the user might not expect, each thing once.
#[derive(Debug, Default)]
pub struct Notes(Vec<String>);

impl Notes {
    pub fn add(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.0.len() < MAX_NOTES && !self.0.contains(&note) {
            self.0.push(note);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}
