//! What `mizi solve` says of one position.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use crate::engine::search::{Attack, Variation};
use crate::engine::tactics::Proof;
use crate::game::{Rule, Size, format_moves};
use crate::records::Terms;

#[derive(Serialize)]
pub struct Solution {
    pub id: Option<Value>,
    pub result: &'static str,
    line: String,
    pub plies: Option<u16>,
    ms: u64,
    by: Option<Attack>,
    rule: Rule,
    size: Size,
    assumed: Vec<&'static str>,
}

impl Solution {
    pub fn new(terms: Terms, proved: Option<&Variation>, time: Duration) -> Self {
        let proof = proved.and_then(|variation| variation.proof);
        Self {
            id: None,
            result: proof.map_or("unknown", |proof| if proof.is_win() { "win" } else { "loss" }),
            line: proved.map(|variation| format_moves(&variation.line, " ")).unwrap_or_default(),
            plies: proof.map(Proof::plies),
            ms: time.as_millis() as u64,
            by: proved.and_then(|variation| variation.attack),
            rule: terms.variant.rule,
            size: terms.size,
            assumed: terms.assumed(),
        }
    }

    pub fn summary(&self) -> String {
        let Self { result, ms, line, .. } = self;
        match self.plies.zip(self.by) {
            Some((plies, by)) => format!("{result} in {plies} {by} ({ms} ms): {line}"),
            None => format!("{result} ({ms} ms)"),
        }
    }
}
