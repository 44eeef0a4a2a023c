//! The score of an event so far.

use std::collections::HashMap;
use std::fmt;
use std::iter::Sum;

use serde::Serialize;

use super::Event;
use super::game::PlayedGame;
use super::schedule::pair_of;
use crate::records::GameResult;
use crate::stats::Verdict;
use crate::stats::ratings::{self, Elo, Meeting, Pentanomial};

/// One engine's results. Forfeits count among the losses too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub forfeits: u32,
}

impl Tally {
    pub fn points(self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }

    /// From 0 to 1.
    pub fn score(self) -> f64 {
        if self.games == 0 { 0.5 } else { self.points() / f64::from(self.games) }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("+{} ={} -{}", self.wins, self.draws, self.losses))
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            games: a.games + b.games,
            wins: a.wins + b.wins,
            draws: a.draws + b.draws,
            losses: a.losses + b.losses,
            forfeits: a.forfeits + b.forfeits,
        })
    }
}

/// A line of the table.
#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(skip)]
    pub engine: usize,
    pub name: &'a str,
    #[serde(flatten)]
    pub tally: Tally,
    pub elo: Elo,
}

/// Where an SPRT stands.
#[derive(Serialize)]
pub struct SprtState {
    pub llr: f64,
    pub bounds: [f64; 2],
    pub verdict: Option<Verdict>,
}

impl fmt::Display for SprtState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLR {:.2} ({:.2}, {:.2})", self.llr, self.bounds[0], self.bounds[1])?;
        self.verdict.map_or(Ok(()), |verdict| write!(f, ", {verdict:?} accepted"))
    }
}

pub struct Standings<'a> {
    pub event: &'a Event,
    /// `crosstable[a][b]` is how `a` did against `b`.
    pub crosstable: Vec<Vec<Tally>>,
    /// Whole pairs, for the first engine of a match.
    pub pairs: Pentanomial,
    /// The first engine's half points in each game of the pairs that the SPRT has yet to take.
    waiting: HashMap<usize, Vec<usize>>,
    /// The SPRT takes pairs in the order of the schedule. In the order that they finish, quick
    /// wins would come first and bias it.
    tested: Pentanomial,
    verdict: Option<Verdict>,
}

impl<'a> Standings<'a> {
    pub fn new(event: &'a Event, games: &[PlayedGame]) -> Self {
        let crosstable = vec![vec![Tally::default(); event.engines.len()]; event.engines.len()];
        let mut standings = Self {
            event,
            crosstable,
            pairs: [0; 5],
            waiting: HashMap::new(),
            tested: [0; 5],
            verdict: None,
        };
        games.iter().for_each(|game| standings.add(game));
        standings
    }

    pub fn add(&mut self, game: &PlayedGame) {
        let blacks_half_points = match game.result {
            GameResult::Black => 2,
            GameResult::Draw => 1,
            GameResult::White => 0,
        };
        let [black, white] = game.seats;
        for (engine, opponent, half_points) in
            [(black, white, blacks_half_points), (white, black, 2 - blacks_half_points)]
        {
            let tally = &mut self.crosstable[engine][opponent];
            tally.games += 1;
            *[&mut tally.losses, &mut tally.draws, &mut tally.wins][half_points] += 1;
            tally.forfeits += u32::from(half_points == 0 && game.ending.forfeit().is_some());
            if engine == 0 && self.is_match() {
                self.add_to_pair(pair_of(game.number), half_points);
            }
        }
    }

    fn add_to_pair(&mut self, pair: usize, half_points: usize) {
        let games = self.waiting.entry(pair).or_default();
        games.push(half_points);
        if let [first, second] = games[..] {
            self.pairs[first + second] += 1;
        }
        while let Some(sprt) = self.event.sprt.filter(|_| self.verdict.is_none())
            && let next = self.tested.iter().sum::<u32>() as usize
            && let Some(&[first, second]) = self.waiting.get(&next).map(Vec::as_slice)
        {
            self.tested[first + second] += 1;
            self.verdict = sprt.verdict(&self.tested);
        }
    }

    pub fn is_match(&self) -> bool {
        self.event.engines.len() == 2
    }

    pub fn is_decided(&self) -> bool {
        self.verdict.is_some()
    }

    pub fn games(&self) -> u32 {
        self.crosstable.iter().flatten().map(|tally| tally.games).sum::<u32>() / 2
    }

    pub fn total(&self, engine: usize) -> Tally {
        self.crosstable[engine].iter().copied().sum()
    }

    /// The first engine's lead in a match, once a pair is complete.
    pub fn lead(&self) -> Option<Elo> {
        (self.pairs != [0; 5]).then(|| ratings::difference(&self.pairs))
    }

    pub fn sprt(&self) -> Option<SprtState> {
        let sprt = self.event.sprt?;
        Some(SprtState {
            llr: sprt.log_likelihood_ratio(&self.tested),
            bounds: sprt.bounds(),
            verdict: self.verdict,
        })
    }

    /// Strongest first.
    pub fn table(&self) -> Vec<Row<'a>> {
        let meeting = |engines @ [a, b]: [usize; 2]| {
            let tally = self.crosstable[a][b];
            Meeting { engines, games: tally.games.into(), points: tally.points() }
        };
        let meetings: Vec<Meeting> = self.event.pairings().into_iter().map(meeting).collect();
        let row = |(engine, elo): (usize, Elo)| Row {
            engine,
            name: &self.event.engines[engine].name,
            tally: self.total(engine),
            elo,
        };
        let ratings = ratings::fit(self.event.engines.len(), &meetings);
        let mut rows: Vec<Row<'a>> = ratings.into_iter().enumerate().map(row).collect();
        rows.sort_by(|a, b| b.elo.estimate.total_cmp(&a.elo.estimate));
        rows
    }
}
