//! The score of an event so far.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::Event;
use super::evidence::{Evidence, Leg, SprtState};
use super::schedule::pair_of;
use super::versions::Versions;
use crate::records::played::PlayedGame;

const MAX_COMPLAINTS: usize = 5;

/// One engine's results. Forfeits count among the losses too.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    derive_more::Display,
    derive_more::Sum,
    derive_more::Add,
)]
#[display("+{wins} ={draws} -{losses}")]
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

    /// From 0 to 1, once there is a game.
    pub fn score(self) -> Option<f64> {
        (self.games > 0).then(|| self.points() / f64::from(self.games))
    }

    fn count(&mut self, half_points: usize, is_forfeit: bool) {
        self.games += 1;
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        self.forfeits += u32::from(half_points == 0 && is_forfeit);
    }
}

/// What an engine's games show of it, besides their results.
#[derive(Clone, Default)]
pub struct Profile {
    pub about: String,
    /// As Black, and as White.
    pub by_color: [Tally; 2],
    pub moves: u64,
    pub milliseconds: u64,
    pub longest_ms: u64,
    pub memory: u64,
    pub overruns: u32,
    pub complaints: BTreeSet<String>,
}

pub struct Standings<'a> {
    pub event: &'a Event,
    /// The engines that have not withdrawn.
    pub field: Vec<usize>,
    /// `crosstable[a][b]` is how `a` did against `b`.
    pub crosstable: Vec<Vec<Tally>>,
    /// The same without the games that repeat another.
    pub distinct: Vec<Vec<Tally>>,
    pub profiles: Vec<Profile>,
    /// Black's results, by the opening's index.
    pub by_opening: BTreeMap<usize, Tally>,
    pub repeated: u32,
    /// For the first engine of a match.
    pub evidence: Evidence,
    pub versions: Versions,
    seen: HashSet<u64>,
}

impl<'a> Standings<'a> {
    pub fn new(event: &'a Event) -> Self {
        let crosstable = vec![vec![Tally::default(); event.engines.len()]; event.engines.len()];
        Self {
            event,
            field: event.field(),
            distinct: crosstable.clone(),
            crosstable,
            profiles: vec![Profile::default(); event.engines.len()],
            by_opening: BTreeMap::new(),
            repeated: 0,
            evidence: Evidence::default(),
            versions: Versions::default(),
            seen: HashSet::new(),
        }
    }

    /// Takes in a game from the opening with this index, and returns whether it is a repeat.
    pub fn add(&mut self, game: &PlayedGame, opening: Option<usize>) -> bool {
        let key = game.repeat_key(self.event.size);
        let is_repeat = key.is_some_and(|key| !self.seen.insert(key));
        self.versions.add(game, self.event);
        self.repeated += u32::from(is_repeat);
        let is_forfeit = game.ending.forfeit().is_some();
        for (seat, half_points) in game.half_points().into_iter().enumerate() {
            let (engine, opponent) = (game.seats[seat], game.seats[1 - seat]);
            let profile = &mut self.profiles[engine];
            profile.add(game, seat);
            let tallies = [
                Some(&mut self.crosstable[engine][opponent]),
                Some(&mut profile.by_color[seat]),
                (!is_repeat).then_some(&mut self.distinct[engine][opponent]),
                opening.filter(|_| seat == 0).map(|it| self.by_opening.entry(it).or_default()),
            ];
            tallies.into_iter().flatten().for_each(|tally| tally.count(half_points, is_forfeit));
            if engine == self.field[0] && self.is_match() {
                self.evidence.add(pair_of(game.number), Leg { half_points, key }, self.event.sprt);
            }
        }
        is_repeat
    }

    pub fn is_match(&self) -> bool {
        self.field.len() == 2
    }

    pub fn is_decided(&self) -> bool {
        self.evidence.verdict.is_some()
    }

    pub fn games(&self) -> u32 {
        self.crosstable.iter().flatten().map(|tally| tally.games).sum::<u32>() / 2
    }

    pub fn total(&self, engine: usize) -> Tally {
        self.crosstable[engine].iter().copied().sum()
    }

    pub fn sprt(&self) -> Option<SprtState> {
        self.event.sprt.map(|sprt| self.evidence.state_of(sprt))
    }

    /// By index in the event.
    pub fn names(&self) -> Vec<String> {
        let abouts: Vec<String> = self.profiles.iter().map(|it| it.about.clone()).collect();
        self.event.shown_names(&abouts)
    }

    /// The options that brains have refused, and their changes of version, in words.
    pub fn warnings(&self) -> Vec<String> {
        let of_engine = |(profile, name): (&Profile, String)| {
            let warning =
                |line| format!("{name} rejected an option, and played without it: {line}");
            profile.complaints.iter().map(warning).collect::<Vec<_>>()
        };
        self.profiles
            .iter()
            .zip(self.names())
            .flat_map(of_engine)
            .chain(self.versions.changes.clone())
            .collect()
    }
}

impl Profile {
    fn add(&mut self, game: &PlayedGame, seat: usize) {
        if !game.about[seat].is_empty() {
            self.about.clone_from(&game.about[seat]);
        }
        let own =
            game.moves.iter().enumerate().skip(game.opening).filter(|(ply, _)| ply % 2 == seat);
        for (_, played) in own {
            (self.moves, self.longest_ms) = (self.moves + 1, self.longest_ms.max(played.ms));
            self.milliseconds = self.milliseconds.saturating_add(played.ms);
        }
        let conduct = &game.conduct[seat];
        self.memory = self.memory.max(conduct.memory);
        self.overruns = self.overruns.saturating_add(conduct.overruns);
        let room = MAX_COMPLAINTS.saturating_sub(self.complaints.len());
        self.complaints.extend(conduct.complaints.iter().take(room).cloned());
    }
}
