//! Both methods against minimax on tic-tac-toe.
//!
//! An episode's regret is the paper's: what the best reply to the second player's policy would
//! score, less what the best reply to the first player's would allow.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::learner::Learner;
use super::tabular::{Method, Start, TabularGame};
use super::tictactoe::TicTacToe;
use super::value_table::{ROOT, StateId, ValueTable, least};
use crate::pages::chart::{Axis, Chart, Dot, Ink};

pub(super) const STATES: usize = 765;
const ENDINGS: usize = 138;
/// The chance that any bound is wrong at any time in a run.
const FAILURE: f64 = 0.05;
/// VI-Explore explores for this many times `T^(2/3)` episodes.
const EXPLORATION: f64 = 10.0;
const SEEDS: u64 = 3;

type Policy<'a> = &'a dyn Fn(StateId) -> Option<StateId>;

/// With every state in its table, so that a policy is complete from the first episode.
pub(super) fn learner(episodes: u64) -> Learner<TicTacToe> {
    // Hoeffding's inequality, for every ending and every number of visits.
    let bonus = ((2.0 * ENDINGS as f64 * episodes as f64 / FAILURE).ln() / 2.0).sqrt();
    let mut table = ValueTable::new(&TicTacToe, bonus, |_| None);
    (0..STATES).for_each(|id| table.expand(id, TicTacToe.moves(table.state(id)), &TicTacToe));
    Learner::new(TicTacToe, table)
}

/// Each state's true value, where a side with a policy follows it and a side with none plays best.
pub(super) fn true_values(
    table: &ValueTable<TicTacToe>,
    policies: [Option<Policy<'_>>; 2],
) -> Vec<f64> {
    let mut values = vec![0.0; STATES];
    // The states were added ply by ply.
    for id in (0..STATES).rev() {
        let is_first = table.is_maximisers(id);
        let value = match policies[usize::from(!is_first)] {
            Some(policy) => policy(id).map(|child| values[child]),
            None => table.children(id).map(|child| values[child]).reduce(if is_first {
                f64::max
            } else {
                f64::min
            }),
        };
        values[id] = value.unwrap_or_else(|| TicTacToe::mean_reward(*table.state(id)));
    }
    values
}

pub(super) fn regret_of(table: &ValueTable<TicTacToe>, policy: Policy<'_>) -> f64 {
    true_values(table, [None, Some(policy)])[ROOT] - true_values(table, [Some(policy), None])[ROOT]
}

/// The regret of playing by the solution of the measured game.
pub(super) fn regret_of_model(table: &ValueTable<TicTacToe>) -> f64 {
    regret_of(table, &|id| {
        let sign = if table.is_maximisers(id) { -1.0 } else { 1.0 };
        least(table.children(id), |child| sign * table.values(child).measured.unwrap_or(0.5))
    })
}

fn total_regret(method: Method, episodes: u64, seed: u64) -> f64 {
    let (learner, rng) = (learner(episodes), &mut Xoshiro256PlusPlus::seed_from_u64(seed));
    let learning = match method {
        Method::Ulcb | Method::Tight | Method::Wide => episodes,
        Method::Explore => episodes.min((EXPLORATION * (episodes as f64).powf(2.0 / 3.0)) as u64),
    };
    let mut regret = 0.0;
    for _ in 0..learning {
        let table = learner.table();
        regret += regret_of(&table, &|id| table.policy(id, method));
        drop(table);
        learner.play_episode(method, Start::ByMethod, rng);
    }
    regret + (episodes - learning) as f64 * regret_of_model(&learner.table())
}

/// The slope and the intercept of the least-squares line.
fn fit(points: &[(f64, f64)]) -> (f64, f64) {
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(x, y)| term(x, y)).sum::<f64>() / points.len() as f64
    };
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let slope = mean(&|x, y| (x - mean_x) * (y - mean_y)) / mean(&|x, _| (x - mean_x).powi(2));
    (slope, mean_y - slope * mean_x)
}

/// How one method's total regret grows with its episodes.
pub struct Curve {
    /// The method.
    pub name: &'static str,
    /// Base-2 logarithms of the episodes and of the regret.
    pub points: Vec<(f64, f64)>,
    /// The slope of the line that fits them.
    pub exponent: f64,
    /// The most that the paper allows it to be.
    pub bound: f64,
}

/// Runs both methods for 2^12 to 2^19 episodes, which takes minutes.
pub fn measure() -> [Curve; 2] {
    let methods = [(Method::Ulcb, "VI-ULCB", 0.5), (Method::Explore, "VI-Explore", 2.0 / 3.0)];
    methods.map(|(method, name, bound)| {
        let point = |power: u32| {
            let total: f64 = (0..SEEDS).map(|seed| total_regret(method, 1 << power, seed)).sum();
            (f64::from(power), (total / SEEDS as f64).log2())
        };
        let points: Vec<(f64, f64)> = (12..=19).map(point).collect();
        Curve { name, exponent: fit(&points).0, points, bound }
    })
}

/// The curves as an SVG file.
pub fn plot(curves: &[Curve; 2]) -> String {
    let powers = |low: u8, high: u8| {
        let ticks = (low..=high).map(|power| (power.into(), (1 << power).to_string()));
        Axis::labelled(f64::from(low) - 0.3..=f64::from(high) + 0.3, ticks)
    };
    let mut chart = Chart::new(powers(12, 19), powers(10, 16), 360.0);
    for (curve, (ink, level)) in curves.iter().zip([(Ink::Blue, 15.2), (Ink::Red, 15.7)]) {
        let Curve { name, points, exponent, bound } = curve;
        let start = fit(points).1 + exponent * 12.0;
        chart.label(
            (12.0, level),
            &format!("{name}: exponent {exponent:.2}, against {bound:.2}"),
            ink,
        );
        chart.line([(12.0, start), (19.0, start + exponent * 7.0)], ink);
        chart.dashed_line([(12.0, start), (19.0, start + bound * 7.0)], ink);
        points.iter().for_each(|&at| chart.dot(Dot { ink, ..Dot::at(at) }));
    }
    chart.to_file(
        "Total regret by episodes, on log scales. Solid lines are fits; dashed lines have the paper's exponents.",
    )
}
