//! Minimax over the steps that remain of an opening rule, on searched values.
//!
//! A swap only changes who holds a colour, so one search of a position serves both answers. Each
//! step is given some nodes, and shares them among its options. With few to go round, the net
//! alone judges the positions at the end, and fewer stones are tried.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IteratorRandom, SliceRandom};

use super::Engine;
use super::analysis::distinct;
use super::balance::{ROUNDS, halve};
use crate::engine::book::moves_to;
use crate::engine::eval::{Evaluator, MoveList};
use crate::engine::search::{Budget, Variation};
use crate::game::{
    Action, Bitboard, Board, Canonical, Color, Point, Step, Steps, Zone, is_same_shape,
};

/// What the net's word on one position costs, in nodes.
const GLANCE_NODES: u64 = 6;
/// A search of fewer nodes knows no more than the net.
const LEAST_SEARCH_NODES: u64 = 120;
/// Beyond those that may be offered, this many more fifth moves are weighed.
const SPARE_OFFERS: usize = 4;
/// Past this, no position has enough good fifth moves for a declaration to be even.
const MOST_DECLARED: u8 = 12;
/// The farthest that a stone which may go anywhere is tried from the others.
const SPREAD: usize = 4;
/// So few stones are tried at a step only when there is next to no time.
const FEWEST_TRIED: usize = 3;

/// The error of a win rate that has had this many nodes. It falls with their fourth root.
const ERROR: f32 = 0.06;
const NODES_OF_ERROR: f32 = 2000.0;
/// What a far longer search may find in a position of ordinary uncertainty.
const HIDDEN_LEAD: f32 = 0.09;

/// One way through the rest of an opening, with both players at their best after its first decision.
#[derive(Clone, Debug)]
pub struct Plan {
    pub actions: Vec<Action>,
    /// The expected score of the player who holds Black before it.
    worth: f32,
    /// Black's win rate where it ends.
    pub black: f32,
    /// The net's uncertainty there, or its mean over the likely offers.
    uncertainty: f32,
    /// The search of that position, unless the net alone has judged it.
    pub reply: Option<Variation>,
}

impl Plan {
    /// The expected score of the player who holds `color` before it.
    pub fn score(&self, color: Color) -> f32 {
        if color == Color::Black { self.worth } else { 1.0 - self.worth }
    }

    /// The same, if the opponent then chooses a side and sees more than the plan did. Whichever way
    /// the plan errs is the opponent's gain, so of two even positions the quieter is worth more.
    pub fn cautious_score(&self, color: Color) -> f32 {
        let (lead, hidden) = (self.worth - 0.5, HIDDEN_LEAD * self.uncertainty);
        self.score(color) + lead.abs() - (lead * lead + hidden * hidden).sqrt()
    }

    pub(super) fn after(mut self, actions: impl IntoIterator<Item = Action>) -> Self {
        self.actions.splice(..0, actions);
        self
    }
}

pub(super) struct Planner<'a> {
    engine: &'a mut Engine,
    pub board: Board,
    pub budget: Budget,
    evaluator: Evaluator,
    pub rng: Xoshiro256PlusPlus,
    /// The most offers that may be asked for.
    width: usize,
    /// Whether a set of offers is marked down for the chance that any of them is misjudged.
    pub is_wary: bool,
    /// By a position's hash, the nodes that it has had and what they found: as the end of the
    /// opening, and as the place for offers.
    ends: BTreeMap<u64, (u64, Plan)>,
    fifths: BTreeMap<u64, (u64, Vec<Plan>)>,
}

impl<'a> Planner<'a> {
    pub fn new(
        engine: &'a mut Engine,
        board: Board,
        budget: Budget,
        rng: Xoshiro256PlusPlus,
        width: usize,
    ) -> Self {
        let (evaluator, ends, fifths) =
            (engine.options.evaluator(), BTreeMap::new(), BTreeMap::new());
        Self { engine, board, budget, evaluator, rng, width, is_wary: false, ends, fifths }
    }

    /// The best plan from here. `declared` is the number of offers, once that is known.
    fn best(&mut self, steps: Steps, declared: u8, nodes: u64) -> Plan {
        let [(holder, step), rest @ ..] = steps else { return self.end(nodes) };
        match *step {
            // Going on only to let the opponent choose is worth a half at most, and choosing is worth that at least.
            Step::Choice([.., (_, Step::Choice(_))]) => {
                self.takes(*holder, rest, declared, nodes).swap_remove(0)
            }
            Step::Offers(count) => self.offer(count.unwrap_or(declared).into(), nodes),
            _ => self.options(steps, declared, nodes, 1).swap_remove(0),
        }
    }

    /// The options at the first of `steps`, from the best, of which `kept` get equal care. For offers
    /// they are the single moves.
    pub fn options(&mut self, steps: Steps, declared: u8, nodes: u64, kept: usize) -> Vec<Plan> {
        let [(holder, step), rest @ ..] = steps else { return vec![self.end(nodes)] };
        let plans = match (*step, step.other_way()) {
            (Step::Stone(_), _) => return self.stones(steps, declared, nodes, kept),
            (Step::Choice(other), Some(action)) => {
                let mut plans = self.takes(*holder, rest, declared, nodes / 2);
                plans.push(self.best(other, declared, nodes / 2).after([action]));
                plans
            }
            (Step::Choice(_), None) => self.takes(*holder, rest, declared, nodes),
            (Step::Declaration(most), _) => {
                // Each number has its own best fourth move, if that is still to come.
                let share = if has_stone(rest) { nodes / 4 } else { nodes };
                let counts = 1..=most.min(MOST_DECLARED.max(self.width as u8));
                let declare = |count| self.best(rest, count, share).after([Action::Declare(count)]);
                let mut plans = Vec::from_iter(counts.map(declare));
                // Of numbers that tie while Black is ahead, the highest is likeliest to even the game.
                if plans.last().is_some_and(|plan| plan.black > 0.5) {
                    plans.reverse();
                }
                plans
            }
            (Step::Offers(_) | Step::Pick, _) => return self.fifths(nodes).to_vec(),
        };
        best_first(plans, *holder)
    }

    fn takes(&mut self, holder: Color, rest: Steps, declared: u8, nodes: u64) -> Vec<Plan> {
        let stay = self.best(rest, declared, nodes);
        let swap = Plan { worth: 1.0 - stay.worth, ..stay.clone() };
        best_first(
            vec![stay.after([Action::Take(holder)]), swap.after([Action::Take(!holder)])],
            holder,
        )
    }

    /// The best `count` moves, of which the opponent picks the worst.
    pub fn offer(&mut self, count: usize, nodes: u64) -> Plan {
        let each = (nodes / (self.width + SPARE_OFFERS) as u64).max(LEAST_SEARCH_NODES * 4);
        let error = self.is_wary.then(|| ERROR * (NODES_OF_ERROR / each as f32).powf(0.25));
        let fifths = self.fifths(nodes);
        let offered = &fifths[..count.clamp(1, fifths.len())];
        let (mut worst, offers) =
            (offered[offered.len() - 1].clone(), offered.iter().map(|it| it.actions[0]));
        // The opponent picks the one that is truly worst. With errors, that is a soft minimum.
        if let Some(error) = error {
            let rivals: f32 =
                offered.iter().map(|it| ((worst.worth - it.worth) / error).exp()).sum();
            worst.worth = (worst.worth - error * rivals.ln()).max(worst.worth / 2.0);
        }
        worst.uncertainty =
            fifths.iter().map(|it| it.uncertainty).sum::<f32>() / fifths.len() as f32;
        worst.actions = offers.chain(worst.actions[0].at().map(Action::Pick)).collect();
        worst
    }

    /// Offers from the best, of which no two make the same shape.
    fn fifths(&mut self, nodes: u64) -> &[Plan] {
        let hash = self.board.hash();
        if self.fifths.get(&hash).is_none_or(|(had, _)| *had < nodes / 2 && !self.budget.is_spent())
        {
            let kept = self.width + SPARE_OFFERS;
            let is_searched = nodes / kept as u64 >= LEAST_SEARCH_NODES;
            let (mut points, mut likeliest) =
                (Vec::<Point>::new(), self.by_policy(self.board.legal_moves()).into_iter());
            while let Some(point) = likeliest
                .next()
                .filter(|_| points.len() < if is_searched { 3 * kept } else { kept })
            {
                points.extend(
                    points
                        .iter()
                        .all(|&it| !is_same_shape(&self.board, it, point))
                        .then_some(point),
                );
            }
            let mut plans = self.weigh_each(&points, 0, Action::Offer, Color::Black);
            if is_searched {
                points = plans.iter().take(kept).filter_map(|it| it.actions[0].at()).collect();
                plans = self.weigh_each(&points, nodes / kept as u64, Action::Offer, Color::Black);
            }
            self.fifths.insert(hash, (nodes, plans));
        }
        &self.fifths[&hash].1
    }

    /// Each of `points` as the opening's last stone, from the best for `holder`.
    pub fn weigh_each(
        &mut self,
        points: &[Point],
        nodes: u64,
        action: fn(Point) -> Action,
        holder: Color,
    ) -> Vec<Plan> {
        let plan =
            |&point: &Point| self.with_stones(&[point], |it| it.end(nodes)).after([action(point)]);
        best_first(points.iter().map(plan).collect(), holder)
    }

    fn by_policy(&mut self, points: Bitboard) -> Vec<Point> {
        let mut moves = MoveList::default();
        self.evaluator.policy(&self.board, &points, &mut moves);
        self.budget.spend(GLANCE_NODES as u32);
        let mut moves: Vec<_> = moves.iter().map(|it| (it.logit(), it.point())).collect();
        moves.sort_unstable_by(|a, b| b.cmp(a));
        moves.into_iter().map(|(_, point)| point).collect()
    }

    /// All the stones that one player places in a row are weighed as a set.
    fn stones(&mut self, steps: Steps, declared: u8, nodes: u64, kept: usize) -> Vec<Plan> {
        let (holder, zones) = (steps[0].0, first_zones(steps));
        let rest = &steps[zones.len()..];
        // A stone that a swap follows has to be even, and any other strong.
        let is_judged = Step::has_choice(rest);
        let mut sets = if let [zone] = zones[..] {
            let mut points = self.by_policy(distinct(&self.board, self.points_in(zone)));
            is_judged.then(|| points.shuffle(&mut self.rng));
            points.into_iter().map(|point| vec![point]).collect()
        } else {
            self.scatter(&zones)
        };
        let least = self.least_nodes(rest);
        sets.truncate(((nodes / 2 / least) as usize).max(FEWEST_TRIED).max(kept).min(2 << ROUNDS));
        // A round that could not afford a closer look than the last would only repeat it.
        let rounds =
            (nodes / least / 2).checked_ilog2().unwrap_or(0).clamp(1, sets.len().ilog2().max(1));
        let weigh = |stones: &Vec<Point>, share| {
            let plan = self.best_after(stones, rest, declared, share);
            (plan.score(holder), plan, self.budget.is_spent())
        };
        halve(sets, nodes, (rounds, kept.max(2)), weigh).into_iter().map(|(_, plan)| plan).collect()
    }

    /// Shares `nodes` among `plans` for `steps`, which start with a stone.
    pub fn weigh_again(
        &mut self,
        plans: &[Plan],
        steps: Steps,
        declared: u8,
        nodes: u64,
    ) -> Vec<Plan> {
        let (count, share) = (first_zones(steps).len(), nodes / plans.len() as u64);
        let weigh = |plan: &Plan| {
            let stones = Vec::from_iter(plan.actions.iter().take(count).filter_map(|it| it.at()));
            self.best_after(&stones, &steps[count..], declared, share)
        };
        plans.iter().map(weigh).collect()
    }

    fn best_after(&mut self, stones: &[Point], rest: Steps, declared: u8, nodes: u64) -> Plan {
        let colors = [self.board.side(), !self.board.side()].into_iter().cycle();
        let placed = colors.zip(stones).map(|(color, &at)| Action::Stone(color, at));
        self.with_stones(stones, |it| it.best(rest, declared, nodes)).after(placed)
    }

    pub fn points_in(&self, zone: Zone) -> Bitboard {
        let (size, legal) = (self.board.size(), self.board.legal_moves());
        let allowed: Bitboard = legal.iter().filter(|&point| zone.contains(point, size)).collect();
        let near: Bitboard =
            self.board.occupied().iter().flat_map(|stone| size.around(stone, SPREAD)).collect();
        Some(allowed & near).filter(|it| !it.is_empty()).unwrap_or(allowed)
    }

    /// Random sets with a stone in each of `zones`, and no two alike.
    fn scatter(&mut self, zones: &[Zone]) -> Vec<Vec<Point>> {
        let (mut sets, mut seen) = (Vec::new(), BTreeSet::new());
        for _ in 0..4 << ROUNDS {
            let mut stones = Vec::new();
            for &zone in zones {
                stones.extend(
                    self.points_in(zone)
                        .iter()
                        .choose(&mut self.rng)
                        .inspect(|&at| self.board.make(at)),
                );
            }
            let form = moves_to(&self.board).map(|it| Canonical::new(&it, self.board.size()));
            stones.iter().for_each(|_| self.board.unmake());
            sets.extend(form.is_none_or(|form| seen.insert(form)).then_some(stones));
            if sets.len() == 1 << ROUNDS {
                break;
            }
        }
        sets
    }

    /// About what the hastiest look through `steps` costs.
    fn least_nodes(&self, steps: Steps) -> u64 {
        let options = |(_, step): &(Color, Step)| match step {
            Step::Stone(_) => FEWEST_TRIED as u64,
            Step::Offers(_) => (self.width + SPARE_OFFERS) as u64,
            Step::Choice([(_, Step::Offers(_)), ..]) => {
                (self.width + SPARE_OFFERS).div_ceil(FEWEST_TRIED) as u64
            }
            _ => 1,
        };
        GLANCE_NODES * steps.iter().map(options).product::<u64>()
    }

    fn with_stones<T>(&mut self, stones: &[Point], work: impl FnOnce(&mut Self) -> T) -> T {
        stones.iter().for_each(|&stone| self.board.make(stone));
        let result = work(self);
        stones.iter().for_each(|_| self.board.unmake());
        result
    }

    /// The position as the opening's last.
    fn end(&mut self, nodes: u64) -> Plan {
        let (hash, is_searched) =
            (self.board.hash(), nodes >= LEAST_SEARCH_NODES && !self.budget.is_spent());
        if let Some((_, plan)) =
            self.ends.get(&hash).filter(|(had, _)| *had >= nodes / 2 || !is_searched)
        {
            return plan.clone();
        }
        let reply =
            is_searched.then(|| self.engine.judge(&mut self.board, &[], &mut self.budget, nodes));
        let glance = self.evaluator.evaluate(&self.board);
        let rate =
            reply.as_ref().map_or(f32::midpoint(glance.score.reward(), 1.0), |it| it.win_rate);
        self.budget.spend(GLANCE_NODES as u32);
        let black = if self.board.side() == Color::Black { rate } else { 1.0 - rate };
        let uncertainty = glance.uncertainty.get();
        let plan = Plan { actions: Vec::new(), worth: black, black, uncertainty, reply };
        self.ends.extend(is_searched.then(|| (hash, (nodes, plan.clone()))));
        plan
    }
}

/// Of the stones that the first player places in a row.
fn first_zones(steps: Steps) -> Vec<Zone> {
    let zone = |&(by, step): &(Color, Step)| match step {
        Step::Stone(zone) if by == steps[0].0 => Some(zone),
        _ => None,
    };
    steps.iter().map_while(zone).collect()
}

fn has_stone(steps: Steps) -> bool {
    steps.iter().any(|(_, step)| matches!(step, Step::Stone(_)))
}

fn best_first(mut plans: Vec<Plan>, holder: Color) -> Vec<Plan> {
    plans.sort_by(|a, b| b.score(holder).total_cmp(&a.score(holder)));
    plans
}
