//! Several lines from one tree, for analysis.
//!
//! Most visits go where an ordinary search would put them, so the first line is the move that it
//! would find. The rest make sure that no move is shown on thin evidence: each gets a fair share of
//! visits, and the solver tries to refute it.

use std::ops::ControlFlow;
use std::time::Duration;

use super::node::{Node, point_of};
use super::refute::Ledger;
use super::root::{MOST_VISITS, Thinning};
use super::{MOST_IN_A_BATCH, Mcts};
use crate::engine::search::context::{SearchContext, Worker};
use crate::engine::search::threads::SearchThreads;
use crate::engine::search::{LinesObserver, Source, Variation};
use crate::engine::tactics::Proof;
use crate::game::{Bitboard, Threat};

/// The fair shares of the lines together, as a part of the root's visits. Fewer lines than
/// `FEWEST_SHARES` get no more each.
const FAIR_SHARES: f32 = 0.4;
const FEWEST_SHARES: usize = 5;
/// From this progress on, a line that is owed anything comes before the ordinary search.
const CLOSING: f32 = 0.85;
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// What is asked for.
#[derive(Clone, Copy)]
struct Brief {
    points: Bitboard,
    lines: usize,
    /// The moves that alpha-beta believes to lose. They rank just above those that are proved to.
    doomed: Bitboard,
}

/// What the leading thread knows besides the tree.
#[derive(Default)]
struct Leader {
    ledger: Ledger,
    turn: u64,
    next_report: Duration,
}

impl<'a> Mcts<'a> {
    /// The best `lines` of `points`, which must not be empty or make five.
    pub fn analyse(
        &mut self,
        points: &Bitboard,
        lines: usize,
        workers: &mut [Worker],
        observe: LinesObserver<'_>,
    ) -> Vec<Variation> {
        let tree = self.tree;
        self.is_shared = !workers.is_empty();
        self.expand_root(points);
        self.catch_up_children(points);
        self.try_open_fours(points);
        let (mut state, mut thinning) = (Leader::default(), Thinning::default());
        loop {
            let brief = Brief { points: *points, lines, doomed: state.ledger.doomed() };
            let threads = SearchThreads::new(workers, &self.ctx);
            let help = |ctx: SearchContext<'_>, thread| {
                let mut helper = Mcts::new(ctx, tree, thread);
                (0..).take_while(|&turn| helper.grow_lines(&brief, turn, false)).count();
            };
            if threads.run(help, || self.lead_lines(&brief, &mut state, observe)).is_break() {
                return self.shown_lines(&brief, &state.ledger);
            }
            if self.is_full {
                self.make_room(&mut thinning);
            }
        }
    }

    /// Takes in what was learned of the root's moves while the analyst was further down.
    fn catch_up_children(&mut self, points: &Bitboard) {
        for child in self.options(points).filter(|it| it.visits() > 0 && it.proof().is_none()) {
            self.ctx.board.make(point_of(child));
            self.adopt(child);
            self.tree.root.add_visits(self.catch_up(child, u32::MAX));
            self.ctx.board.unmake();
        }
    }

    /// An analysis ends once all its lines are proved, so slower wins must not come before these.
    fn try_open_fours(&mut self, points: &Bitboard) {
        let fours = self.ctx.board.threat_points(self.ctx.board.side(), Threat::OpenFour) & *points;
        for child in self.options(&fours).filter(|child| child.visits() == 0) {
            self.tree.root.add_visits(self.descend(child, 1));
        }
    }

    /// Analyses until it is done, or else until the arena is full or the brief is out of date.
    fn lead_lines(
        &mut self,
        brief: &Brief,
        Leader { ledger, turn, next_report }: &mut Leader,
        observe: LinesObserver<'_>,
    ) -> ControlFlow<()> {
        while !self.is_full {
            let (shortlist, progress) = (self.shortlist(brief), self.ctx.budget.progress(1.0));
            if self.ctx.budget.is_spent() || progress >= 1.0 || self.is_exhausted(&shortlist) {
                return ControlFlow::Break(());
            }
            let is_closing = progress >= CLOSING;
            *turn += 1;
            if !self.attempt_proof(&shortlist, ledger, is_closing) {
                if shortlist.iter().all(|child| child.proof().is_some()) {
                    return ControlFlow::Break(());
                }
                self.grow_lines(brief, *turn, is_closing);
            }
            if ledger.doomed() != brief.doomed {
                break;
            }
            if self.ctx.budget.elapsed() >= *next_report && self.tree.root.visits() > 64 {
                *next_report = self.ctx.budget.elapsed() + REPORT_INTERVAL;
                observe(self.shown_lines(brief, ledger), self.ctx.budget);
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether the depth limit is reached, or so little is left to play that all of it is known.
    fn is_exhausted(&self, shortlist: &[&'a Node]) -> bool {
        let enough = 8_u32.checked_pow(self.ctx.board.empty_points().len() as u32 + 1);
        let is_deep = |child: &&'a Node| child.proof().is_some() || self.is_deep_enough(child);
        self.tree.root.visits() >= enough.unwrap_or(MOST_VISITS)
            || (self.ctx.budget.max_depth < u32::MAX && shortlist.iter().all(is_deep))
    }

    pub(super) fn fair_share(&self, lines: usize) -> u32 {
        (self.tree.root.visits() as f32 * FAIR_SHARES / lines.max(FEWEST_SHARES) as f32) as u32 + 1
    }

    /// The moves to show: wins, the move that would be played, the best of the rest, and then losses.
    fn shortlist(&self, brief: &Brief) -> Vec<&'a Node> {
        let (open, fair) = (self.open(brief), self.fair_share(brief.lines) as f32);
        let leader = (!open.is_empty()).then(|| self.first_line(&open).point());
        let merit = |child: &Node| match child.proof() {
            Some(Proof::Loss(plies)) => (4, -f32::from(plies)),
            None if Some(child.point()) == leader => (3, 0.0),
            None if brief.doomed.contains(point_of(child)) => (0, -child.value()),
            None if child.visits() == 0 => (1, child.prior()),
            None => {
                let thinness = (fair / child.visits() as f32).max(1.0).sqrt();
                (2, -child.value() - self.settings().lcb_margin * thinness)
            }
            Some(Proof::Win(plies)) => (-1, f32::from(plies)),
        };
        let mut rated: Vec<_> =
            self.options(&brief.points).map(|child| (merit(child), child)).collect();
        rated.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        rated.into_iter().take(brief.lines).map(|(_, child)| child).collect()
    }

    /// The moves that are neither proved nor doomed, or else the doomed ones.
    fn open(&self, brief: &Brief) -> Bitboard {
        let unproved = self.options(&brief.points).filter(|child| child.proof().is_none());
        let unproved: Bitboard = unproved.map(point_of).collect();
        Some(unproved - brief.doomed).filter(|open| !open.is_empty()).unwrap_or(unproved)
    }

    /// Spends one round of visits, and returns whether there is reason to go on. At most every
    /// second round goes to a line that is owed visits, or new lines could starve the first.
    fn grow_lines(&mut self, brief: &Brief, turn: u64, is_closing: bool) -> bool {
        let (root, open) = (&self.tree.root, self.open(brief));
        let mut shortlist = self.shortlist(brief);
        shortlist.retain(|child| child.proof().is_none());
        let Some((&first, others)) = shortlist.split_first() else { return false };
        // A line that looks better than the first gets the visits to take its place.
        let due = |child: &Node| match child.value() < first.value() {
            true => self.fair_share(brief.lines).max(first.visits() / 2),
            false => self.fair_share(brief.lines),
        };
        let owed = shortlist.iter().filter(|child| child.visits() < due(child));
        match owed.min_by_key(|child| child.visits()) {
            Some(child) if is_closing || turn % 2 == 1 => {
                let mut left = (root.visits() / 8)
                    .clamp(4, MOST_IN_A_BATCH)
                    .min(due(child).saturating_sub(child.visits()));
                while left > 0
                    && child.proof().is_none()
                    && !self.ctx.budget.is_spent()
                    && !self.is_full
                {
                    let taken = self.descend(child, left);
                    root.add_visits(taken);
                    left = left.saturating_sub(taken);
                }
                self.back_up(root);
            }
            // Some move that is not shown may deserve the last place.
            _ if turn % 8 == 4 && !others.is_empty() => {
                let safe: Bitboard =
                    shortlist[..others.len()].iter().copied().map(point_of).collect();
                self.run_round(&(open - safe));
            }
            _ => self.run_round(&open),
        }
        self.ctx.budget.spend(1);
        !self.ctx.budget.is_spent() && !self.is_full && root.visits() < MOST_VISITS
    }

    fn shown_lines(&self, brief: &Brief, ledger: &Ledger) -> Vec<Variation> {
        let mut shortlist = self.shortlist(brief);
        // Of wins that are equally quick, the first to be proved keeps its place.
        let is_kept =
            |it: &&Node| it.point() == ledger.first_win && it.proof() == shortlist[0].proof();
        if let Some(index) = shortlist.iter().position(is_kept) {
            shortlist[..=index].rotate_right(1);
        }
        let is_tried = |child: &Node| {
            child.proof().is_some() || child.visits() >= self.fair_share(brief.lines) / 2
        };
        // Search may be stopped just as a move comes up. It is then no better than the lines above.
        let mut ceiling = 1.0_f32;
        // Nor is a line shown above the first for a lead that its visits do not bear out.
        let mut first = None;
        let variation = |child: &'a Node| {
            let (point, mut variation) = (point_of(child), self.variation_of(child));
            if let Some(line) = ledger.proved_lines.get(&point) {
                variation.line = [&[point], &line[..]].concat();
                variation.depth = variation.line.len() as u32;
            }
            if let (None, Some(reply)) = (variation.proof, ledger.likely_refutation(point)) {
                variation =
                    Variation { visits: variation.visits, ..reply.clone().preceded_by(point) };
            }
            if let (None, Some(loss @ Proof::Loss(_))) = (variation.proof, ledger.root_proof) {
                return Variation {
                    visits: variation.visits,
                    ..Variation::proved(variation.line, loss)
                };
            }
            if variation.source == Source::Mcts && child.visits() == 0 {
                variation.source = Source::Unsearched;
            }
            if !is_tried(child) {
                let guess = if child.visits() == 0 {
                    f32::midpoint(self.tree.root.value(), 1.0)
                } else {
                    1.0
                };
                variation.win_rate = variation.win_rate.min(ceiling).min(guess).clamp(0.001, 0.999);
            }
            if variation.proof.is_none() {
                variation.win_rate =
                    variation.win_rate.min(*first.get_or_insert(variation.win_rate));
            }
            // Where the two searches disagree, neither is known to be right.
            if let (None, Some(other)) = (variation.proof, ledger.suspicion(child)) {
                variation.win_rate = variation.win_rate.min(variation.win_rate.midpoint(other));
            }
            ceiling = ceiling.min(variation.win_rate);
            variation
        };
        let mut variations: Vec<Variation> = shortlist.into_iter().map(variation).collect();
        variations.sort_by(Variation::best_first);
        variations
    }
}
