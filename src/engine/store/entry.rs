//! All that is known of one position. Every result is for the side to move.

use std::collections::BTreeMap;

use super::claim::{Claim, SCALE};
use crate::engine::tactics::Proof;
use crate::game::{Point, Size, Symmetry};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub proved: Option<Proved>,
    pub estimate: Option<Estimate>,
    pub claim: Option<Claim>,
    pub comment: String,
    /// Text to show on free points.
    pub labels: BTreeMap<Point, String>,
}

/// One of Mizi's own proofs. The line only shows it: a move is known to win by the entry after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Proved {
    pub proof: Proof,
    pub line: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    pub win_rate: f32,
    pub draw_rate: f32,
    pub nodes: u64,
    /// The low half of the net's checksum, or 0 for the hand-scored patterns.
    pub net: u32,
    pub line: Vec<Point>,
}

impl From<Proved> for Entry {
    fn from(proved: Proved) -> Self {
        Self { proved: Some(proved), ..Self::default() }
    }
}

impl From<Estimate> for Entry {
    fn from(estimate: Estimate) -> Self {
        Self { estimate: Some(estimate), ..Self::default() }
    }
}

impl From<&Estimate> for Claim {
    /// A tree has no one depth, so the logarithm of its nodes stands in.
    fn from(&Estimate { win_rate, nodes, .. }: &Estimate) -> Self {
        let value = (SCALE * (win_rate / (1.0 - win_rate)).ln()).clamp(-6000.0, 6000.0) as i16;
        Self { value, depth: nodes.max(1).ilog2() as i16, bound: Self::EXACT, ..Self::default() }
    }
}

impl Entry {
    /// The one result that Yixin's database has room for. A claim gives way only to a proof of
    /// something else, so that a database which is opened and saved loses nothing.
    pub fn as_claim(&self) -> Claim {
        let proved = self.proof().map(Claim::from);
        let stands = |claim: &Claim| match proved {
            Some(proved) => claim.letter() == proved.letter(),
            None => claim.label > 0 || claim.bound > 0 || self.estimate.is_none(),
        };
        let estimated = self.estimate.as_ref().map(Claim::from);
        self.claim.filter(stands).or(proved).or(estimated).unwrap_or_default()
    }

    pub fn proof(&self) -> Option<Proof> {
        self.proved.as_ref().map(|it| it.proof)
    }

    /// Keeps the quicker proof, the deeper estimate, the surer claim and both comments.
    pub fn merge(&mut self, other: Self) {
        fn keep_best<T, M: PartialOrd>(own: &mut Option<T>, other: Option<T>, merit: fn(&T) -> M) {
            if other.as_ref().map(merit) > own.as_ref().map(merit) {
                *own = other;
            }
        }
        keep_best(&mut self.proved, other.proved, |it| (!it.proof.plies(), it.line.len()));
        keep_best(&mut self.estimate, other.estimate, |it| it.nodes);
        keep_best(&mut self.claim, other.claim, |it| (it.label > 0, it.bound > 0, it.depth));
        if other.comment.contains(&self.comment) {
            self.comment = other.comment;
        } else if !self.comment.contains(&other.comment) {
            self.comment = format!("{}\n{}", self.comment, other.comment);
        }
        for (point, label) in other.labels {
            self.labels.entry(point).or_insert(label);
        }
    }

    pub fn lines_mut(&mut self) -> impl Iterator<Item = &mut Vec<Point>> {
        let proved = self.proved.iter_mut().map(|it| &mut it.line);
        proved.chain(self.estimate.iter_mut().map(|it| &mut it.line))
    }

    pub fn turned(mut self, symmetry: Symmetry, size: Size) -> Self {
        self.lines_mut().flatten().for_each(|point| *point = symmetry.apply(*point, size));
        let labels = self.labels.into_iter().map(|(at, text)| (symmetry.apply(at, size), text));
        Self { labels: labels.collect(), ..self }
    }
}
