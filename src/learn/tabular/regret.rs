//! Both methods against minimax on tic-tac-toe.
//!
//! An episode's regret is the paper's: what the best reply to the second player's policy would
//! score, less what the best reply to the first player's would allow.

use maud::html;

use super::table::{ROOT, StateId, least};
use super::tictactoe::TicTacToe;
use super::{Game, Learner, Method, Start, Table};
use crate::game::naive::rng;

const STATES: usize = 765;
const ENDINGS: usize = 138;
/// The chance that any bound is wrong at any time in a run.
const FAILURE: f64 = 0.05;
/// VI-Explore explores for this many times `T^(2/3)` episodes.
const EXPLORATION: f64 = 10.0;

type Policy<'a> = &'a dyn Fn(StateId) -> Option<StateId>;

/// With every state in its table, so that a policy is complete from the first episode.
fn learner(episodes: u64) -> Learner<TicTacToe> {
    // Hoeffding's inequality, for every ending and every number of visits.
    let bonus = ((2.0 * ENDINGS as f64 * episodes as f64 / FAILURE).ln() / 2.0).sqrt();
    let mut table = Table::new(&TicTacToe, bonus, |_| None);
    (0..STATES).for_each(|id| table.expand(id, TicTacToe.moves(table.state(id)), &TicTacToe));
    Learner::new(TicTacToe, table)
}

/// Each state's true value, where a side with a policy follows it and a side with none plays best.
fn true_values(table: &Table<TicTacToe>, policies: [Option<Policy<'_>>; 2]) -> Vec<f64> {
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

fn regret_of(table: &Table<TicTacToe>, policy: Policy<'_>) -> f64 {
    true_values(table, [None, Some(policy)])[ROOT] - true_values(table, [Some(policy), None])[ROOT]
}

/// The regret of playing by the solution of the measured game.
fn regret_of_model(table: &Table<TicTacToe>) -> f64 {
    regret_of(table, &|id| {
        let sign = if table.is_maximisers(id) { -1.0 } else { 1.0 };
        least(table.children(id), |child| sign * table.values(child).measured.unwrap_or(0.5))
    })
}

/// The regret of playing as a book is played: by the score that the mover is sure of.
fn regret_of_bounds(table: &Table<TicTacToe>) -> f64 {
    regret_of(table, &|id| {
        least(table.children(id), |child| {
            let bounds = table.values(child).bounds;
            if table.is_maximisers(id) { -bounds.low } else { bounds.high }
        })
    })
}

fn total_regret(method: Method, episodes: u64, seed: u64) -> f64 {
    let (learner, rng) = (learner(episodes), &mut rng(seed));
    let learning = match method {
        Method::Ulcb | Method::Tight => episodes,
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

#[test]
fn the_bounds_hold_every_true_value_as_they_close() {
    for method in [Method::Ulcb, Method::Tight, Method::Explore] {
        let (learner, rng) = (learner(60_000), &mut rng(1));
        let truth = true_values(&learner.table(), [None, None]);
        assert_eq!(truth[ROOT], 0.5);
        for episode in 0..60_000 {
            learner.play_episode(method, Start::ByMethod, rng);
            let table = learner.table();
            for (id, &value) in
                truth.iter().enumerate().take(if episode % 200 == 0 { STATES } else { 1 })
            {
                let (played, bounds) = (table.values(id).played, table.values(id).bounds);
                let chain = [played.low, bounds.low, value, bounds.high, played.high];
                assert!(chain.is_sorted(), "{method:?}, episode {episode}, state {id}: {chain:?}");
            }
        }
        let table = learner.table();
        let (bounds, most) =
            (table.values(ROOT).bounds, if method == Method::Explore { 0.35 } else { 0.07 });
        assert!(bounds.high - bounds.low < most, "{method:?}: {} to {}", bounds.low, bounds.high);
        // Optimism leaves refuted lines unmeasured, so only its bounds are safe to play by.
        let regret = if method == Method::Explore { regret_of_model } else { regret_of_bounds };
        assert_eq!(regret(&table), 0.0, "{method:?}");
    }
}

#[test]
fn a_table_goes_on_from_what_it_remembers() {
    let bonus = 0.5;
    let (first, rng) =
        (Learner::new(TicTacToe, Table::new(&TicTacToe, bonus, |_| None)), &mut rng(2));
    (0..300).for_each(|_| first.play_episode(Method::Ulcb, Start::ByMethod, rng));
    let recall = |wanted: &_| {
        first.table().visited().find(|(state, _)| *state == wanted).map(|(_, known)| known)
    };
    let second = Learner::new(TicTacToe, Table::new(&TicTacToe, bonus, recall));
    let [first, second] = [first, second].map(|learner| {
        let rng = &mut rng.clone();
        (0..300).for_each(|_| learner.play_episode(Method::Ulcb, Start::ByMethod, rng));
        let mut known: Vec<_> = learner
            .table()
            .visited()
            .map(|(&state, known)| (state, known.visits, known.score))
            .collect();
        known.sort_by_key(|&(state, ..)| state);
        known
    });
    assert!(first == second && first[0].1 == 600 && first.len() > 50);
}

#[test]
#[ignore = "takes minutes, and writes target/regret.svg for the manual"]
fn regret_grows_no_faster_than_the_paper_says() {
    const SEEDS: u64 = 3;
    let curves =
        [(Method::Ulcb, "VI-ULCB", 0.5, "1/2"), (Method::Explore, "VI-Explore", 2.0 / 3.0, "2/3")]
            .map(|(method, name, bound, bound_text)| {
                let point = |power: u32| {
                    let total: f64 =
                        (0..SEEDS).map(|seed| total_regret(method, 1 << power, seed)).sum();
                    (f64::from(power), (total / SEEDS as f64).log2())
                };
                let points: Vec<(f64, f64)> = (12..=19).map(point).collect();
                let (exponent, _) = fit(&points);
                println!(
                    "{name}: exponent {exponent:.3}, regret {:.0?}",
                    points.iter().map(|point| point.1.exp2()).collect::<Vec<_>>()
                );
                assert!(exponent < bound + 0.02, "{name}: {exponent}");
                Curve {
                    label: format!("{name}: exponent {exponent:.2}, against {bound_text}"),
                    points,
                    bound,
                }
            });
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/target/regret.svg"), plot(&curves))
        .unwrap();
}

struct Curve {
    label: String,
    /// Base-2 logarithms of the episodes and of the regret.
    points: Vec<(f64, f64)>,
    bound: f64,
}

fn plot(curves: &[Curve; 2]) -> String {
    let x = |power: f64| (80.0 + (power - 12.0) * 80.0).round();
    let y = |power: f64| (330.0 - (power - 10.0) * 44.0).round();
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 690 390" font-family="sans-serif" font-size="13" {
            rect width="690" height="390" fill="white" {}
            text x="20" y="24" { "Total regret by episodes, on log scales. Solid lines are fits; dashed lines have the paper's exponents." }
            @for power in 10..=16 {
                line x1=(x(12.0)) x2=(x(19.0)) y1=(y(power.into())) y2=(y(power.into())) stroke="#ddd" {}
                text x=(x(12.0) - 12.0) y=(y(power.into()) + 4.0) text-anchor="end" { (1 << power) }
            }
            @for power in 12..=19 {
                text x=(x(power.into())) y="360" text-anchor="middle" { (1 << power) }
            }
            @for (curve, (ink, top)) in curves.iter().zip([("#2563b0", 102), ("#c2570c", 84)]) {
                @let (slope, intercept) = fit(&curve.points);
                @let start = intercept + slope * 12.0;
                text x=(x(12.1)) y=(top) fill=(ink) { (curve.label) }
                @for (slope, dashes) in [(slope, "none"), (curve.bound, "5 5")] {
                    line x1=(x(12.0)) y1=(y(start)) x2=(x(19.0)) y2=(y(start + slope * 7.0)) stroke=(ink) stroke-dasharray=(dashes) {}
                }
                @for &(episodes, regret) in &curve.points {
                    circle cx=(x(episodes)) cy=(y(regret)) r="4" fill=(ink) {}
                }
            }
        }
    };
    picture.into_string() + "\n"
}
