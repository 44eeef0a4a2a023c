//! What the embedding's rows have in common.
//!
//! Most lines are too rare to learn alone. So in training a row is the sum of a few terms that it
//! shares with similar rows, and of a residual that decays unless the data keeps it up.

use std::collections::HashMap;

use crate::engine::eval::net::inputs::{
    CELL_ROWS, CONTEXTS, Content, FLANK_CELLS, FLANK_LENGTH, FLANKS, LINE_ROWS, RENJU_CONTEXTS,
    ROWS, THREAT_PAIRS, row_of,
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
    /// One for all the rows of threats, but for those of true double threes.
    Bias {
        is_foul: bool,
    },
}

#[derive(Clone)]
pub struct Factors {
    pub terms_of: Vec<[usize; TERMS_PER_ROW]>,
    pub terms: usize,
    /// The terms of the cells' rows come first, and the rest are the nodes'.
    pub cell_terms: usize,
}

impl Factors {
    pub fn new() -> Self {
        let mut numbers = HashMap::new();
        let mut number = |term: Term| {
            let next = numbers.len();
            *numbers.entry(term).or_insert(next)
        };
        let mut terms_of = vec![[0; TERMS_PER_ROW]; CELL_ROWS];
        for centre in [Content::Empty, Content::Own, Content::Enemy] {
            for (left, right) in
                (0..FLANKS).flat_map(|left| (0..=left).map(move |right| (left, right)))
            {
                terms_of[usize::from(row_of(centre, left, right))] =
                    line_terms(centre, left, right).map(&mut number);
            }
        }
        for (index, terms) in terms_of[LINE_ROWS..CELL_ROWS].iter_mut().enumerate() {
            *terms = threat_terms(index / THREAT_PAIRS, index % THREAT_PAIRS).map(&mut number);
        }
        let (cell_terms, first) = (numbers.len(), terms_of[LINE_ROWS][0]);
        let of_nodes =
            terms_of[LINE_ROWS..].iter().map(|terms| terms.map(|term| term - first + cell_terms));
        terms_of.extend(of_nodes.collect::<Vec<_>>());
        debug_assert_eq!(terms_of.len(), ROWS);
        Self { terms_of, terms: 2 * cell_terms - first, cell_terms }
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
    let fives: Vec<usize> =
        line.windows(FLANK_LENGTH + 1).filter(is_possible).map(stones).collect();
    let most = fives.iter().copied().max().unwrap_or(0);
    (most, fives.iter().filter(|&&count| count == most).count(), fives.len())
}

/// A true double three shares its terms with the other fouls.
fn threat_terms(block: usize, pair: usize) -> [Term; TERMS_PER_ROW] {
    let (own, enemy, foul) = (pair / Threat::COUNT, pair % Threat::COUNT, Threat::Foul as usize);
    let (context, own, enemy) = match block.checked_sub(CONTEXTS) {
        None => (block, own, enemy),
        Some(0) => (RENJU_CONTEXTS[0], own, foul),
        Some(_) => (RENJU_CONTEXTS[1], foul, enemy),
    };
    [
        Term::Bias { is_foul: block >= CONTEXTS },
        Term::Threat { context: None, is_own: true, threat: own },
        Term::Threat { context: None, is_own: false, threat: enemy },
        Term::Threats(own * Threat::COUNT + enemy),
        Term::Threat { context: Some(context), is_own: true, threat: own },
        Term::Threat { context: Some(context), is_own: false, threat: enemy },
    ]
}
