//! The decisions of an opening rule: making them, and advising on them.

use rand::seq::{IndexedRandom, IteratorRandom};

use super::balance::NODES_DIVISOR;
use super::planner::{Plan, Planner};
use super::{Engine, Query};
use crate::engine::options::OpeningPlay;
use crate::engine::search::{Budget, Limits, StopSignal};
use crate::game::{Action, Color, Game, Point, Step, Zone};

/// Another pass, with three times the nodes, starts only before this share of the limits is used.
const LAST_START: f32 = 0.25;
/// The share of the limits that ranks all the stones of a step. The rest is for the finals.
const RANKING_SHARE: f32 = 0.33;
/// For each final, the stones that are in it and its share of what the limits have left.
const FINALS: [(usize, f32); 2] = [(4, 0.4), (2, 0.8)];
/// Past this share of the limits, a final would be no deeper than the ranking.
const LAST_FINAL: f32 = 0.8;
/// Where an analysis starts, so that it soon has something to show.
#[cfg(feature = "app")]
const FIRST_ADVICE_NODES: u64 = 50_000;
/// No pass is planned on more, so that one ends even when everything is proved.
const MOST_NODES: u64 = 1 << 40;
/// An analysis lists at least this many fifth moves.
#[cfg(feature = "app")]
const LISTED_FIFTHS: usize = 10;
/// Options whose scores differ by less than this are as good as each other, which gives variety.
const EQUAL_SCORES: f32 = 0.01;
/// What it is worth, in win rate, to leave a Swap2 offer that the opponent has prepared. Adding two
/// stones gives up our choice of side and hands over another, and has to cost less than this.
const PREPARATION: f32 = 0.06;
/// Two stones that were weighed with fewer nodes than this are only a guess.
const LEAST_ADDING_NODES: u64 = 2_000;

/// A decision that turns on several fifth moves gets the time of this many moves.
const WEIGHT_OF_OFFERS: u32 = 2;

/// A step of an opening rule, with its options from the best.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the commands ask for advice"))]
pub struct Question {
    /// The best answers to the questions that come first.
    pub before: Vec<Action>,
    pub holder: Color,
    pub step: Step,
    pub options: Vec<Plan>,
}

impl Engine {
    /// The mover's actions up to the opponent's next, or to the end of the opening, and the plan
    /// that they are part of, if there is one.
    pub(super) fn opening_actions(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopSignal,
    ) -> (Vec<Action>, Option<Plan>) {
        let (mut game, mover, mut actions) = (game.clone(), game.mover(), Vec::new());
        let is_forced = matches!(
            game.steps(),
            [(Color::Black, Step::Stone(Zone::Centre)), (Color::White, _), ..]
        );
        let plan = (self.options.opening_play == OpeningPlay::Minimax && !is_forced)
            .then(|| self.plan(&game, limits, stop));
        let mut planned =
            plan.iter().flat_map(|plan| plan.actions.clone()).collect::<Vec<_>>().into_iter();
        while !game.is_settled() && game.mover() == mover {
            let action = planned.find(|&action| game.allows(action));
            let action = action.or_else(|| self.unplanned(&game, &limits.halved().halved(), stop));
            let Some(action) = action.filter(|&it| game.apply(it).is_ok()) else { break };
            actions.push(action);
        }
        (actions, plan)
    }

    fn plan(&mut self, game: &Game, limits: &Limits, stop: &StopSignal) -> Plan {
        let (mut planner, (holder, step)) = (self.planner(game, limits, stop, 0), game.steps()[0]);
        // Only for a choice of its own: to be wary for the opponent would hand that a good side.
        planner.is_wary = matches!(step, Step::Choice(_));
        if let Step::Offers(_) = step {
            let count = game.offers().count() + game.offers_due();
            return deepened(&mut planner, limits, 1.0, None, |planner, nodes| {
                planner.offer(count, nodes)
            });
        }
        if let Step::Stone(_) = step {
            return plan_stones(&mut planner, game, limits);
        }
        let mut options = deepened(&mut planner, limits, 1.0, None, |planner, nodes| {
            options_in(planner, game, nodes, 1)
        });
        let may_add = planner.budget.nodes() >= LEAST_ADDING_NODES;
        let appeal = |plan: &Plan| match plan.actions[0] {
            Action::Decline if may_add && plan.reply.is_some() => plan.score(holder) + PREPARATION,
            Action::Decline => 0.0,
            _ => plan.score(holder),
        };
        if let Step::Declaration(_) = step {
            options.truncate(1);
        }
        any_of_best(options, appeal, 0.0, &mut planner)
    }

    fn planner(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopSignal,
        least_width: usize,
    ) -> Planner<'_> {
        let board = game.position().board().clone();
        let (mut settings, steps) = (self.options.search.clone(), game.steps());
        let stones = steps.iter().filter(|it| matches!(it.1, Step::Stone(_))).count();
        if game.likely_offers() > 1 && stones <= 1 {
            settings.moves_to_go = (settings.moves_to_go / WEIGHT_OF_OFFERS).max(1);
        }
        let budget = Budget::new(&self.at_level(limits), &board, &settings, stop);
        let rng = self.variety(limits, &board);
        Planner::new(self, board, budget, rng, game.likely_offers().max(least_width))
    }

    /// One action with no thought for the steps to come: a random one, or else the strongest stone,
    /// no swap, and the number that suits the colour held.
    fn unplanned(&mut self, game: &Game, limits: &Limits, stop: &StopSignal) -> Option<Action> {
        let ((holder, step), legal, position) =
            (game.expected()?, game.legal_actions(), game.position());
        if self.options.opening_play == OpeningPlay::Random {
            let mut rng = self.variety(limits, position.board());
            // The board is the same for each offer and choice.
            (0..game.actions().len()).for_each(|_| _ = rand::Rng::next_u64(&mut rng));
            return legal.choose(&mut rng).copied();
        }
        match step {
            _ if legal.len() == 1 => Some(legal[0]),
            Step::Choice(_) => Some(Action::Take(holder)),
            Step::Declaration(_) if holder == Color::White => legal.last().copied(),
            Step::Declaration(_) => legal.first().copied(),
            Step::Pick => Some(self.plan(game, limits, stop).actions[0]),
            Step::Offers(_) => {
                let limits = (0..game.likely_offers().ilog2().saturating_sub(1))
                    .fold(limits.clone(), |it, _| it.halved());
                let mut planned = self.plan(game, &limits, stop).actions.into_iter();
                planned.find(|it| legal.contains(it)).or(legal.first().copied())
            }
            Step::Stone(_) => {
                let others =
                    position.size().points().filter(|&at| !legal.contains(&game.stone(at)));
                let query = Query::default().exclude(others);
                let best = self.study(position, &self.at_level(limits), &query, stop, |_| {});
                best.ok().map(|it| game.stone(it.best_move())).or(legal.first().copied())
            }
        }
    }

    /// The question of the present step, and each that follows until something is placed, with `lines`
    /// stones or more. It passes each interim result to `observe`, and with no limit runs until `stop`.
    #[cfg(feature = "app")]
    pub(crate) fn advise(
        &mut self,
        game: &Game,
        limits: &Limits,
        lines: usize,
        stop: &StopSignal,
        mut observe: impl FnMut(&[Question]),
    ) -> Vec<Question> {
        let mut planner = self.planner(game, limits, stop, LISTED_FIFTHS);
        deepened(&mut planner, limits, 1.0, Some(FIRST_ADVICE_NODES), |planner, nodes| {
            let mut questions = Vec::new();
            ask(planner, game.clone(), Vec::new(), (nodes, lines), &mut questions);
            (!planner.budget.is_spent()).then(|| observe(&questions));
            questions
        })
    }

    /// What `made` is worth as the present decision, and the best option. Several actions are offers.
    #[cfg(feature = "app")]
    pub(crate) fn assess(
        &mut self,
        game: &Game,
        made: &[Action],
        limits: &Limits,
        stop: &StopSignal,
    ) -> Option<[Plan; 2]> {
        let declared = if let [Action::Declare(count)] = made { usize::from(*count) } else { 0 };
        let mut planner = self.planner(game, limits, stop, declared);
        deepened(&mut planner, limits, 1.0, None, |planner, nodes| {
            if let [Action::Offer(_), ..] = made {
                let (points, best) = (
                    made.iter().filter_map(|it| it.at()).collect::<Vec<_>>(),
                    planner.offer(made.len(), nodes / 2),
                );
                let mut worst = planner.weigh_each(
                    &points,
                    nodes / 2 / made.len() as u64,
                    Action::Pick,
                    Color::White,
                );
                return Some([worst.swap_remove(0).after(made.iter().copied()), best]);
            }
            let options = options_in(planner, game, nodes, 1);
            Some([
                options.iter().find(|it| it.actions.starts_with(made))?.clone(),
                options[0].clone(),
            ])
        })
    }
}

fn options_in(planner: &mut Planner<'_>, game: &Game, nodes: u64, kept: usize) -> Vec<Plan> {
    let offers: Vec<Point> = game.offers().collect();
    match game.steps() {
        &[(holder, Step::Pick), ..] => {
            planner.weigh_each(&offers, nodes / offers.len() as u64, Action::Pick, holder)
        }
        steps => planner.options(steps, game.declared(), nodes, kept),
    }
}

/// The best of many brief looks is likely to be the luckiest, so most of the limits go to the leaders.
fn plan_stones(planner: &mut Planner<'_>, game: &Game, limits: &Limits) -> Plan {
    let (holder, steps) = (game.steps()[0].0, game.steps());
    let score = if Step::has_choice(steps) { Plan::cautious_score } else { Plan::score };
    let mut ranked = deepened(planner, limits, RANKING_SHARE, None, |planner, nodes| {
        options_in(planner, game, nodes, 1)
    });
    for (count, share) in FINALS {
        ranked.truncate(count);
        let (spent, progress) = (planner.budget.nodes() as f32, planner.budget.progress(1.0));
        if progress < LAST_FINAL {
            let left = if progress > 0.0 { spent / progress - spent } else { spent };
            let nodes = ((share * left) as u64).min(MOST_NODES);
            let deeper = planner.weigh_again(&ranked, steps, game.declared(), nodes);
            if !planner.budget.is_spent() {
                ranked = deeper;
                ranked.sort_by(|a, b| score(b, holder).total_cmp(&score(a, holder)));
            }
        }
    }
    any_of_best(ranked, |plan| score(plan, holder), EQUAL_SCORES, planner)
}

fn any_of_best(
    plans: Vec<Plan>,
    score: impl Fn(&Plan) -> f32,
    margin: f32,
    planner: &mut Planner<'_>,
) -> Plan {
    let best = plans.iter().map(&score).fold(f32::MIN, f32::max);
    let near = plans.into_iter().filter(|it| score(it) >= best - margin);
    near.choose(&mut planner.rng).expect("the best is among them")
}

#[cfg(feature = "app")]
fn ask(
    planner: &mut Planner<'_>,
    game: Game,
    before: Vec<Action>,
    (nodes, lines): (u64, usize),
    questions: &mut Vec<Question>,
) {
    let Some((holder, step)) = game.expected().filter(|_| !game.is_settled()) else { return };
    let mut options = options_in(planner, &game, nodes, lines);
    options.truncate(match step {
        Step::Stone(_) => lines,
        Step::Offers(_) => LISTED_FIFTHS.max(game.likely_offers()),
        _ => usize::MAX,
    });
    // Both colours lead to the same question, and Taraguchi's offers to another.
    let firsts = || {
        options
            .iter()
            .map(|it| it.actions[0])
            .filter(|it| it.at().is_none() && *it != Action::Decline)
    };
    let next: Vec<Action> = firsts()
        .find(|&it| it != Action::Propose)
        .into_iter()
        .chain(firsts().find(|&it| it == Action::Propose))
        .collect();
    questions.push(Question { before: before.clone(), holder, step, options });
    for action in next {
        let mut game = game.clone();
        if game.apply(action).is_ok() {
            ask(planner, game, [&before[..], &[action]].concat(), (nodes, lines), questions);
        }
    }
}

/// The last `pass` that was not cut short, or else the first. With no `first` count of nodes, it
/// plans on `share` of what the limits allow.
fn deepened<T>(
    planner: &mut Planner<'_>,
    limits: &Limits,
    share: f32,
    first: Option<u64>,
    mut pass: impl FnMut(&mut Planner<'_>, u64) -> T,
) -> T {
    let planned = (share * (planner.budget.expected_nodes() / NODES_DIVISOR) as f32) as u64;
    let has_end = limits.nodes.is_some() || limits.turn_time.is_some() || limits.clock.is_some();
    let mut nodes = planned.clamp(1, first.unwrap_or(u64::MAX));
    let mut found = pass(planner, nodes);
    while (has_end || first.is_some())
        && nodes < MOST_NODES
        && !planner.budget.is_spent()
        && planner.budget.progress(1.0) < share * LAST_START
    {
        nodes *= 3;
        let deeper = pass(planner, nodes);
        if !planner.budget.is_spent() {
            found = deeper;
        }
    }
    found
}
