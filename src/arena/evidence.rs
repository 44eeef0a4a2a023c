//! What the pairs of a match show. A pair with a game that has been played before shows nothing new.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;

use crate::arena::stats::ratings::{self, Elo, Pentanomial};
use crate::arena::stats::{Sprt, Verdict};

/// One game of a pair.
#[derive(Clone, Copy)]
pub struct Leg {
    /// The first engine's.
    pub half_points: usize,
    /// The same for two games only if one repeats the other.
    pub key: Option<u64>,
}

/// Where an SPRT stands.
#[derive(Serialize)]
pub struct SprtState {
    pub llr: f64,
    pub bounds: [f64; 2],
    pub verdict: Option<Verdict>,
    pub elo0: f64,
    pub elo1: f64,
    /// The pairs that it has taken as evidence.
    pub pairs: u32,
}

impl fmt::Display for SprtState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { llr, bounds: [lower, upper], elo0, elo1, .. } = self;
        write!(f, "SPRT [{elo0}, {elo1}] Elo: LLR {llr:.2} ({lower:.2}, {upper:.2})")?;
        self.verdict.map_or(Ok(()), |verdict| write!(f, ", {verdict:?} accepted"))
    }
}

#[derive(Default)]
struct Sample {
    pairs: Pentanomial,
    seen: HashSet<u64>,
}

impl Sample {
    fn add(&mut self, legs: [Leg; 2]) {
        let is_new = legs.map(|leg| leg.key.is_none_or(|key| self.seen.insert(key)));
        self.pairs[legs[0].half_points + legs[1].half_points] += u32::from(is_new == [true; 2]);
    }
}

#[derive(Default)]
pub struct Evidence {
    /// Every whole pair.
    pub pairs: Pentanomial,
    distinct: Sample,
    /// The games of the pairs that are not whole, or that the SPRT has yet to take.
    waiting: HashMap<usize, Vec<Leg>>,
    /// The SPRT takes pairs in the order of the schedule. In the order that they finish, quick
    /// wins would come first and bias it.
    tested: Sample,
    next_pair: usize,
    pub verdict: Option<Verdict>,
}

impl Evidence {
    pub fn add(&mut self, pair: usize, leg: Leg, sprt: Option<Sprt>) {
        let legs = self.waiting.entry(pair).or_default();
        legs.push(leg);
        if let [first, second] = legs[..] {
            self.pairs[first.half_points + second.half_points] += 1;
            self.distinct.add([first, second]);
        }
        while let Some(sprt) = sprt.filter(|_| self.verdict.is_none())
            && let Some(&[first, second]) = self.waiting.get(&self.next_pair).map(Vec::as_slice)
        {
            self.next_pair += 1;
            self.tested.add([first, second]);
            self.verdict = sprt.verdict(&self.tested.pairs);
        }
    }

    /// The first engine's lead, once a pair is complete.
    pub fn lead(&self) -> Option<Elo> {
        (self.distinct.pairs != [0; 5]).then(|| ratings::difference(&self.distinct.pairs))
    }

    pub fn state_of(&self, sprt: Sprt) -> SprtState {
        SprtState {
            llr: sprt.log_likelihood_ratio(&self.tested.pairs),
            bounds: sprt.bounds(),
            verdict: self.verdict,
            elo0: sprt.elo0,
            elo1: sprt.elo1,
            pairs: self.tested.pairs.iter().sum(),
        }
    }
}
