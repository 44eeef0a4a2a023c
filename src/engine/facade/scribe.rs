//! Between a search and its reader: each report goes into the store, and gains what that knows.

use std::time::Duration;

use super::Report;
use crate::engine::search::{Source, Variation};
use crate::engine::store::{Entry, Estimate, Patience, Proved, Store};
use crate::engine::tactics::Proof;
use crate::game::{Key, Position, Threat};

/// A shorter search says little more than the net, and an opening's decision makes hundreds.
const LEAST_NODES: u64 = 500;
/// A move's results are saved once it has been sent, or else when this many are waiting.
const MOST_WAITING: usize = 2000;
/// An analysis is saved as it goes, each time that it has run a quarter longer.
pub const FIRST_INTERIM: Duration = Duration::from_secs(2);

pub struct Scribe<'a> {
    pub store: Option<(Store, Key)>,
    pub writes: bool,
    pub position: &'a Position,
    /// Whether every legal move is searched, so that the best one's worth is the position's.
    pub is_whole: bool,
    pub net: u32,
    pub due: Duration,
}

/// Another process may be writing, and then it is left to the next save.
pub fn save_if_free(store: &Store) {
    store.save(Patience::Hurried).unwrap_or_else(|error| log::debug!("not saved yet: {error:#}"));
}

pub fn proved(variation: &Variation) -> Option<Proved> {
    Some(Proved { proof: variation.proof?, line: variation.line.clone() })
}

impl Scribe<'_> {
    pub fn pass_on(&mut self, report: Report, is_final: bool) -> Report {
        let report = self.with_stored_lines(report);
        if let Some((store, _)) =
            self.store.as_ref().filter(|_| is_final || report.elapsed >= self.due)
        {
            self.remember(&report);
            save_if_free(store);
            self.due = report.elapsed + report.elapsed / 4;
        }
        report
    }

    /// This one is on the clock, so it does not wait for the disk.
    pub fn pass_on_move(&self, report: Report) -> Report {
        let report = self.with_stored_lines(report);
        if self.store.is_some() {
            self.remember(&report);
        }
        report
    }

    fn remember(&self, Report { variations, nodes, playouts, .. }: &Report) {
        let estimate = |it: &Variation| {
            let is_searched = matches!(it.source, Source::Mcts | Source::AlphaBeta | Source::Force);
            let (win_rate, draw_rate, line) = (it.win_rate, it.draw_rate, it.line.clone());
            let estimate = Estimate { win_rate, draw_rate, nodes: *nodes, net: self.net, line };
            (is_searched && *nodes >= LEAST_NODES).then_some(estimate)
        };
        // A tree that was kept has more visits than this search made.
        let visits = variations.iter().map(|it| it.visits).sum::<u64>().max(*playouts);
        let after = |it: &Variation| {
            let estimate = estimate(it)?;
            let share = match it.visits {
                0 => 0.5 / variations.len() as f64,
                own => own as f64 / visits as f64,
            };
            let (nodes, line) = ((*nodes as f64 * share).ceil() as u64, it.line[1..].to_vec());
            Some(Estimate { win_rate: 1.0 - it.win_rate, nodes, line, ..estimate }.into())
        };
        let own = match variations[0].proof {
            Some(Proof::Loss(_)) => variations
                .iter()
                .filter_map(proved)
                .max_by_key(|it| it.proof.plies())
                .map(Entry::from),
            _ => estimate(&variations[0]).map(Entry::from),
        };
        self.note(own.filter(|_| self.is_whole), variations, after);
    }

    /// Notes the position's `own` entry, and one after the move of each of `lines`.
    pub fn note(
        &self,
        own: Option<Entry>,
        lines: &[Variation],
        estimate_after: impl Fn(&Variation) -> Option<Entry>,
    ) {
        let Some((store, key)) = self.store.as_ref().filter(|_| self.writes) else { return };
        let after = |line: &Variation| {
            let point = line.best_move();
            let entry = match line.proof {
                _ if self.position.board().threat(point, key.side()) == Threat::Five => {
                    return None;
                }
                _ if self.position.is_forbidden(point) => return None,
                Some(proof) => {
                    Proved { proof: proof.after()?, line: line.line[1..].to_vec() }.into()
                }
                None => estimate_after(line)?,
            };
            Some((key.after(point), entry))
        };
        let own = own.map(|entry| (key.clone(), entry));
        let found: Vec<_> = own.into_iter().chain(lines.iter().filter_map(after)).collect();
        // The way here is stored too, for proofs to back up along and for an export to follow.
        let mut moves = self.position.moves().iter().rev();
        let way = std::iter::successors(Some(key.clone()), |key| key.before(*moves.next()?));
        if !found.is_empty()
            && store.remember(way.map(|it| (it, Entry::default())).chain(found)) >= MOST_WAITING
        {
            save_if_free(store);
        }
    }

    /// A search has no need to look below a stored result, so the play there comes from the store.
    fn with_stored_lines(&self, mut report: Report) -> Report {
        let Some((store, key)) = &self.store else { return report };
        let get =
            |key: &Key| store.read(|backend| backend.get(key)).ok().flatten().unwrap_or_default();
        let loss = get(key).proof().filter(|it| !it.is_win());
        for variation in &mut report.variations {
            let point = variation.best_move();
            let known = match (get(&key.after(point)), variation.proof) {
                (Entry { proved: Some(it), .. }, Some(own)) if it.proof.before() == own => it.line,
                (Entry { estimate: Some(it), .. }, None) if it.nodes > report.nodes => it.line,
                _ => Vec::new(),
            };
            if known.len() >= variation.line.len() {
                variation.line = [&[point], &known[..]].concat();
                variation.depth = variation.line.len() as u32;
            }
            if let (None, Some(loss)) = (variation.proof, loss) {
                *variation = Variation {
                    visits: variation.visits,
                    ..Variation::proved(variation.line.clone(), loss)
                };
            }
        }
        report.with_attacks(self.position)
    }
}
