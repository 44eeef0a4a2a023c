use super::learner::Learner;
use super::regret::{STATES, learner, regret_of, regret_of_model, true_values};
use super::tabular::{Method, Start, TabularGame};
use super::tictactoe::TicTacToe;
use super::value_table::{ROOT, ValueTable, least};
use crate::game::naive::rng;

/// The regret of playing as a book is played: by the score that the mover is sure of.
fn regret_of_bounds(table: &ValueTable<TicTacToe>) -> f64 {
    regret_of(table, &|id| {
        least(table.children(id), |child| {
            let bounds = table.values(child).bounds;
            if table.is_maximisers(id) { -bounds.low } else { bounds.high }
        })
    })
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

/// One move, whose reward is always its number of hundredths.
struct OneMove(&'static [u8]);

impl TabularGame for OneMove {
    type State = Vec<u8>;
    type Move = u8;

    /// The first player only passes, so that the choice is the second's.
    fn moves(&self, state: &Vec<u8>) -> Vec<u8> {
        [&[0], self.0, &[]][state.len()].to_vec()
    }

    fn after(&self, state: &Vec<u8>, played: u8) -> Vec<u8> {
        [&state[..], &[played]].concat()
    }

    fn reward(&self, state: &Vec<u8>, _: &mut impl rand::Rng) -> f64 {
        f64::from(state[1]) / 100.0
    }
}

#[test]
fn a_wide_book_shares_its_episodes_among_the_sound_moves_and_a_tight_one_does_not() {
    let visits = |method| {
        let game = OneMove(&[53, 50, 52, 65]);
        let table = ValueTable::new(&game, 0.2, |_| None);
        let (learner, rng) = (Learner::new(game, table), &mut rng(3));
        (0..900).for_each(|_| learner.play_episode(method, Start::ByMethod, rng));
        let table = learner.table();
        let moves = table.visited().filter(|(state, _)| state.len() == 2);
        moves.map(|(_, entry)| entry.visits).collect::<Vec<_>>()
    };
    let (wide, tight) = (visits(Method::Wide), visits(Method::Tight));
    assert!(wide[..3].iter().all(|visits| (295..=300).contains(visits)) && wide[3] < 6, "{wide:?}");
    assert!(tight[1] > 750, "{tight:?}");
}

#[test]
fn a_table_goes_on_from_what_it_remembers() {
    let bonus = 0.5;
    let (first, rng) =
        (Learner::new(TicTacToe, ValueTable::new(&TicTacToe, bonus, |_| None)), &mut rng(2));
    (0..300).for_each(|_| first.play_episode(Method::Ulcb, Start::ByMethod, rng));
    let recall = |wanted: &_| {
        first.table().visited().find(|(state, _)| *state == wanted).map(|(_, known)| known)
    };
    let second = Learner::new(TicTacToe, ValueTable::new(&TicTacToe, bonus, recall));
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
