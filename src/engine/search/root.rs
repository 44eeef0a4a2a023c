//! The root's decision: which moves need no search, and whether MCTS or alpha-beta gets the rest.

use super::alphabeta::AlphaBeta;
use super::context::{SearchContext, Worker};
use super::mcts::{Mcts, Tree};
use super::root_proofs::RootProofs;
use super::{Budget, LinesObserver, Mode, Recalled, Settings, Source, Variation};
use crate::engine::eval::MoveList;
use crate::engine::tactics::{Pressure, Proof, Replies, Vcf, drawing_moves};
use crate::game::{Bitboard, Point, Threat};

/// The root can afford this many times a leaf's search for a win by fours.
const ROOT_VCF_FACTOR: u32 = 24;
/// A forced move, or a drawn ending, is searched only as far as it takes to report a line.
const FORCED_MOVE_NODES: u64 = 500;
/// The share of a move's nodes for proving a draw, and the most, which keeps that within 5 MB.
const DRAW_DIVISOR: u64 = 4;
const MOST_DRAW_NODES: u64 = 100_000;

/// Called with the best line so far.
pub type Observer<'a> = &'a mut dyn FnMut(&Variation, &Budget);

pub struct Root<'a> {
    pub ctx: SearchContext<'a>,
    pub tree: &'a mut Tree,
    pub helpers: &'a mut [Worker],
    /// Whether the last search proved a win, which alpha-beta's table is then the place to find.
    pub was_winning: bool,
    pub observe: Observer<'a>,
}

impl<'a> Root<'a> {
    /// The best of `allowed`, which must be empty points, and at least one.
    pub fn decide(&mut self, allowed: &Bitboard) -> Variation {
        if let Some(win) = self.quick_win(allowed) {
            return self
                .proofs()
                .and_then(|mut proofs| proofs.quicker_than(&win, allowed))
                .unwrap_or(win);
        }
        let Replies { pressure, points } = Replies::complete(self.ctx.board);
        let all = points & *allowed;
        if all.is_empty() {
            return self.resist(allowed, pressure);
        }
        self.tree.advance_to(self.ctx.board);
        let (stored, refuted) = self.stored_proofs(&all);
        let is_win = |it: &Variation| it.proof.is_some_and(Proof::is_win);
        match stored {
            None => self.decide_among(&all, pressure),
            Some(best) if is_win(&best) || refuted == all => best,
            Some(longest) => match self.decide_among(&(all - refuted), pressure) {
                Variation { proof: Some(Proof::Loss(plies)), .. }
                    if longest.proof.map(Proof::plies) > Some(plies) =>
                {
                    longest
                }
                variation => variation,
            },
        }
    }

    fn decide_among(&mut self, all: &Bitboard, pressure: Pressure) -> Variation {
        let is_ahead = self.root_value() > 0.0;
        if let Some(win) = self.proofs().and_then(|mut proofs| proofs.win_among(all, is_ahead)) {
            return win;
        }
        let variation = self.search_replies(all, pressure);
        match (variation.proof, self.proofs()) {
            (Some(Proof::Loss(_)), Some(mut proofs)) if all.len() > 1 => {
                proofs.longest_defence(all).unwrap_or(variation)
            }
            _ => variation,
        }
    }

    /// The store's quickest win among `points`, or else its longest loss, and all that it has refuted.
    fn stored_proofs(&self, points: &Bitboard) -> (Option<Variation>, Bitboard) {
        let fives = self.ctx.board.threat_points(self.ctx.board.side(), Threat::Five);
        let known = self.ctx.shared.store.map(|it| it.after(self.ctx.board, &(*points - fives)));
        let proofs = known.iter().flatten().filter_map(|&(point, recalled)| match recalled {
            Recalled::Proof(proof) => Some((point, proof.before())),
            Recalled::Estimate(..) => None,
        });
        let merit = |proof: Proof| if proof.is_win() { !proof.plies() } else { proof.plies() };
        let best = proofs.clone().max_by_key(|it| merit(it.1));
        let refuted = proofs.filter(|it| !it.1.is_win()).map(|it| it.0).collect();
        (best.map(|(point, proof)| Variation::proved(vec![point], proof)), refuted)
    }

    /// The best `lines` of `allowed`. A five, a foul and a move that ignores a threat need no search.
    pub fn analyse(
        &mut self,
        allowed: &Bitboard,
        lines: usize,
        observe: LinesObserver<'_>,
    ) -> Vec<Variation> {
        let fives = self.ctx.board.threat_points(self.ctx.board.side(), Threat::Five) & *allowed;
        let Replies { pressure, points } = Replies::complete(self.ctx.board);
        let (open, mut lost) = ((points & *allowed) - fives, *allowed - points - fives);
        let wins: Vec<_> =
            fives.iter().take(lines).map(|it| Variation::proved(vec![it], Proof::Win(1))).collect();
        let mut losses = Vec::new();
        while wins.len() + open.len() + losses.len() < lines && !lost.is_empty() {
            let loss = self.resist(&lost, pressure);
            lost.remove(loss.best_move());
            losses.push(self.with_punishment(loss));
        }
        let with_known = |searched: Vec<Variation>| [&wins[..], &searched, &losses].concat();
        self.tree.step_to(self.ctx.board);
        if open.is_empty() || wins.len() == lines {
            return with_known(Vec::new());
        }
        // The tree proves no draw, so it would search a drawn ending for ever.
        let (draws, wanted) = (self.drawing_moves(&open), lines - wins.len());
        let open = draws.filter(|draws| draws.len() >= wanted).unwrap_or(open);
        let nodes = draws.map_or(u64::MAX, |_| FORCED_MOVE_NODES * wanted as u64 * 8);
        let mut relay = |searched, budget: &Budget| observe(with_known(searched), budget);
        let outer = self.ctx.budget.begin_slice(nodes);
        let mut mcts = Mcts::new(self.ctx.reborrow(), self.tree, 0);
        let mut searched = mcts.analyse(&open, wanted, self.helpers, &mut relay);
        self.ctx.budget.end_slice(outer);
        if let Some(draws) = draws {
            for line in &mut searched {
                let is_draw = draws.contains(line.best_move());
                (line.win_rate, line.draw_rate) =
                    if is_draw { (0.5, 1.0) } else { (line.win_rate.min(0.001), 0.0) };
            }
            searched.sort_by(|a, b| b.win_rate.total_cmp(&a.win_rate));
        }
        with_known(searched)
    }

    /// Adds to a move that ignores a threat the way in which that is carried out.
    fn with_punishment(&mut self, mut loss: Variation) -> Variation {
        if loss.proof != Some(Proof::Loss(1)) {
            self.ctx.board.make(loss.best_move());
            loss.line.extend(self.win_by_fours().into_iter().flat_map(|(_, line)| line));
            self.ctx.board.unmake();
        }
        loss
    }

    fn settings(&self) -> &'a Settings {
        self.ctx.shared.settings
    }

    fn proofs(&mut self) -> Option<RootProofs<'_>> {
        Some(RootProofs {
            table: self.ctx.shared.proofs?,
            board: self.ctx.board,
            budget: self.ctx.budget,
        })
    }

    fn search_replies(&mut self, all: &Bitboard, pressure: Pressure) -> Variation {
        let all = *all;
        if self.settings().clock_by_position {
            if all.len() == 1 {
                let variation = self.glance(&all, pressure);
                let source = if variation.proof.is_some() { Source::Proof } else { Source::Force };
                return Variation { source, ..variation };
            }
            if let Some(draws) = self.drawing_moves(&all) {
                return Variation { win_rate: 0.5, ..self.glance(&draws, pressure) };
            }
        }

        let masked = Replies::masked(self.ctx.board, self.settings().mask()).points & all;
        if masked.is_empty() || masked == all {
            return self.search(&all, pressure);
        }
        let variation = self.search(&masked, pressure);
        if !matches!(variation.proof, Some(Proof::Loss(_))) {
            return variation;
        }
        // The mask may have hidden the defence. If time runs out before that is known, the
        // longest resistance inside it is still better than an untried move outside.
        let widened = self.search(&all, pressure);
        if widened.proof.is_none() && self.ctx.budget.is_spent() {
            return Variation::estimated(variation.line, -1.0, widened.source);
        }
        widened
    }

    fn drawing_moves(&mut self, points: &Bitboard) -> Option<Bitboard> {
        let nodes = (self.ctx.budget.expected_nodes() / DRAW_DIVISOR).min(MOST_DRAW_NODES);
        let outer = self.ctx.budget.begin_slice(nodes);
        let draws = drawing_moves(self.ctx.board, points, self.ctx.budget);
        self.ctx.budget.end_slice(outer);
        draws
    }

    fn glance(&mut self, points: &Bitboard, pressure: Pressure) -> Variation {
        let outer = self.ctx.budget.begin_slice(FORCED_MOVE_NODES);
        let variation = self.search(points, pressure);
        self.ctx.budget.end_slice(outer);
        variation
    }

    /// A five, or a win by fours.
    fn quick_win(&mut self, allowed: &Bitboard) -> Option<Variation> {
        let fives = self.ctx.board.threat_points(self.ctx.board.side(), Threat::Five) & *allowed;
        if let Some(five) = fives.first() {
            return Some(Variation::proved(vec![five], Proof::Win(1)));
        }
        let (plies, line) = self.win_by_fours()?;
        allowed.contains(line[0]).then(|| Variation::proved(line, Proof::Win(plies)))
    }

    fn win_by_fours(&mut self) -> Option<(u16, Vec<Point>)> {
        let mut vcf = Vcf::new(self.settings().vcf_nodes * ROOT_VCF_FACTOR);
        let plies = vcf.solve(self.ctx.board);
        self.ctx.budget.spend(vcf.nodes);
        Some((plies?, vcf.line().collect()))
    }

    /// The likeliest move in a position where nothing helps. It is a foul only if all moves are.
    fn resist(&mut self, allowed: &Bitboard, pressure: Pressure) -> Variation {
        let legal = self.ctx.board.legal_moves() & *allowed;
        let (points, plies) =
            if legal.is_empty() { (allowed, 1) } else { (&legal, pressure.plies_to_loss()) };
        let mut moves = MoveList::default();
        self.ctx.evaluator.policy(self.ctx.board, points, &mut moves);
        let best = moves.pop_best().expect("some move is allowed");
        Variation::proved(vec![best.point()], Proof::Loss(plies))
    }

    /// How the game stands before any search, from -1 to 1: by the tree, if it reaches this far.
    fn root_value(&mut self) -> f32 {
        match self.tree.root.visits() {
            0 => self.ctx.evaluator.value(self.ctx.board).reward(),
            _ => self.tree.root.value(),
        }
    }

    /// Whether the next few moves are a matter of calculation rather than judgement: we are
    /// playing out a win, or one side is close to it and the opponent has a three or would win by
    /// fours if we passed.
    ///
    /// "Close" is `|root value| >= decisive_lead`. The handover measures as no gain over MCTS alone.
    fn is_tactical(&mut self, pressure: Pressure) -> bool {
        if self.was_winning {
            return true;
        }
        if self.root_value().abs() < self.settings().decisive_lead {
            return false;
        }
        if pressure != Pressure::None {
            return true;
        }
        self.ctx.board.pass();
        let is_threatened = self.win_by_fours().is_some();
        self.ctx.board.pass();
        is_threatened
    }

    fn search(&mut self, points: &Bitboard, pressure: Pressure) -> Variation {
        let use_alphabeta = match self.settings().mode {
            Mode::Hybrid => !self.tree.knows_win(points) && self.is_tactical(pressure),
            Mode::Mcts => false,
            Mode::AlphaBeta => true,
        };
        let ctx = self.ctx.reborrow();
        if use_alphabeta {
            AlphaBeta::new(ctx).choose(points, self.helpers, self.observe)
        } else {
            Mcts::new(ctx, self.tree, 0).choose(points, self.helpers, self.observe)
        }
    }
}
