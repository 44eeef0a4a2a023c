//! What the embedding's rows have in common.
//!
//! Most lines are too rare to learn alone. So in training a row is the sum of a few terms that it
//! shares with similar rows, and of a residual that decays unless the data keeps it up.

use std::collections::HashMap;

use crate::eval::net::inputs::{
    Content, FLANK_CELLS, FLANKS, LINE_ROWS, ROWS, SIGHT, THREAT_PAIRS, row_of,
};
use crate::game::Threat;

pub const TERMS_PER_ROW: usize = 6;

/// The most stones that one side has in a possible five through the centre, in how many such
/// fives it has them, and how many fives are possible at all.
type Prospect = (usize, usize, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Prospect {
        centre: usize,
        is_own: bool,
        prospect: Prospect,
    },
    Prospects {
        centre: usize,
        own: (usize, usize),
        enemy: (usize, usize),
    },
    Flank {
        centre: usize,
        flank: usize,
    },
    /// The two nearest cells of each flank.
    Core {
        centre: usize,
        flanks: [[usize; 2]; 2],
    },
    Threat {
        context: Option<usize>,
        is_own: bool,
        threat: usize,
    },
    Threats(usize),
    Bias,
}

pub struct Factors {
    pub terms_of: Vec<[usize; TERMS_PER_ROW]>,
    pub terms: usize,
}

impl Factors {
    pub fn new() -> Self {
        let mut numbers = HashMap::new();
        let mut number = |term: Term| {
            let next = numbers.len();
            *numbers.entry(term).or_insert(next)
        };
        let mut terms_of = vec![[0; TERMS_PER_ROW]; ROWS];
        for centre in [Content::Empty, Content::Own, Content::Enemy] {
            for (left, right) in
                (0..FLANKS).flat_map(|left| (0..=left).map(move |right| (left, right)))
            {
                terms_of[usize::from(row_of(centre, left, right))] =
                    line_terms(centre, left, right).map(&mut number);
            }
        }
        for (index, terms) in terms_of[LINE_ROWS..].iter_mut().enumerate() {
            *terms = threat_terms(index / THREAT_PAIRS, index % THREAT_PAIRS).map(&mut number);
        }
        Self { terms_of, terms: numbers.len() }
    }
}

fn line_terms(middle: Content, left: usize, right: usize) -> [Term; TERMS_PER_ROW] {
    let flanks = [FLANK_CELLS[left], FLANK_CELLS[right]];
    let line: Vec<Content> = flanks[0].into_iter().rev().chain([middle]).chain(flanks[1]).collect();
    let [own, enemy] = [Content::Own, Content::Enemy].map(|side| prospect(&line, side));
    let mut cores = flanks.map(|flank| [flank[0] as usize, flank[1] as usize]);
    cores.sort_unstable();
    let centre = middle as usize;
    [
        Term::Prospect { centre, is_own: true, prospect: own },
        Term::Prospect { centre, is_own: false, prospect: enemy },
        Term::Prospects { centre, own: (own.0, own.1), enemy: (enemy.0, enemy.1) },
        Term::Flank { centre, flank: left },
        Term::Flank { centre, flank: right },
        Term::Core { centre, flanks: cores },
    ]
}

fn prospect(line: &[Content], side: Content) -> Prospect {
    let is_possible =
        |five: &&[Content]| five.iter().all(|&cell| cell == side || cell == Content::Empty);
    let stones = |five: &[Content]| five.iter().filter(|&&cell| cell == side).count();
    let fives: Vec<usize> = line.windows(SIGHT + 1).filter(is_possible).map(stones).collect();
    let most = fives.iter().copied().max().unwrap_or(0);
    (most, fives.iter().filter(|&&count| count == most).count(), fives.len())
}

fn threat_terms(context: usize, pair: usize) -> [Term; TERMS_PER_ROW] {
    let (own, enemy) = (pair / Threat::COUNT, pair % Threat::COUNT);
    [
        Term::Bias,
        Term::Threat { context: None, is_own: true, threat: own },
        Term::Threat { context: None, is_own: false, threat: enemy },
        Term::Threats(pair),
        Term::Threat { context: Some(context), is_own: true, threat: own },
        Term::Threat { context: Some(context), is_own: false, threat: enemy },
    ]
}
