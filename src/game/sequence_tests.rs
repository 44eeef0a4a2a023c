//! Games under opening rules, whose rules `app/table/opening_tests.rs` checks against their text.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Color::{Black, White};
use super::naive::rng;
use super::*;

fn game(steps: Steps, text: &str) -> Result<Game, RefusedMove> {
    let mut game = Game::by_steps(Position::new(Rule::Renju, Size::default()), steps);
    Action::parse_all(text, Black)
        .unwrap()
        .into_iter()
        .try_for_each(|it| game.apply(it))
        .map(|()| game)
}

/// The seat that made each action, as a letter.
fn actors(game: &Game) -> String {
    game.actors().map(|seat| if seat == Black { '1' } else { '2' }).collect()
}

#[test]
fn each_action_falls_to_the_right_player() {
    let swap2 = OpeningRule::Swap2.steps();
    for (steps, text, seats) in [
        (swap2, "h8 h9 j10 takes-white g7 k7", "111221"),
        (swap2, "h8 h9 j10 takes-black g7 k7", "111212"),
        (swap2, "h8 h9 j10 adds-two g7 k7 takes-white i9 +a1 black-passes", "1112221112"),
        (
            OpeningRule::Soosyrv(8).steps(),
            "h8 h9 j10 takes-black g7 declares-2 takes-white offers-a1 offers-b1 picks-b1 c1 d1",
            "111211211221",
        ),
        (
            OpeningRule::Taraguchi(2).steps(),
            "h8 takes-black h9 takes-black j10 takes-white g7 proposes offers-a1 offers-b1 picks-a1 c1",
            "121221122211",
        ),
    ] {
        let game = game(steps, text).unwrap();
        assert_eq!((actors(&game).as_str(), game.is_settled()), (seats, true), "{text}");
        assert_eq!(Action::words(game.actions(), Black).join(" "), text);
    }
}

#[test]
fn an_action_out_of_place_is_told_what_is_expected() {
    let (swap2, four) = (OpeningRule::Swap2.steps(), "h8 h9 j10 takes-white g7");
    for (steps, text, refusal) in [
        (
            OpeningRule::OuterOpen.steps(),
            "black-passes h8".into(),
            "h8 is not on the outer two lines",
        ),
        (swap2, "h8 +h9".into(), "the opening's stones take turns, Black first, with no pass"),
        (swap2, "h8 h9 j10 g7".into(), "a colour has to be chosen first"),
        (swap2, "h8 h9 j10 adds-two g7 k7 adds-two".into(), "a colour has to be chosen first"),
        (
            swap2,
            format!("{four} takes-black"),
            "there is nothing to choose now: a stone is expected",
        ),
        (swap2, "h8 draw h9".into(), "the game is over"),
        (
            OpeningRule::Soosyrv(8).steps(),
            format!("{four} declares-9"),
            "a number from 1 to 8 has to be declared",
        ),
        (
            OpeningRule::Soosyrv(8).steps(),
            format!("{four} declares-2 takes-black offers-h8"),
            "h8 is occupied",
        ),
        (
            OpeningRule::Soosyrv(8).steps(),
            format!("{four} declares-2 takes-black offers-a1 offers-a1"),
            "a1 is the same move as a1, which is on offer",
        ),
        (
            OpeningRule::Soosyrv(8).steps(),
            format!("{four} declares-1 takes-black offers-a1 picks-b1"),
            "one of the offers has to be picked",
        ),
    ] {
        assert_eq!(game(steps, &text).unwrap_err().to_string(), refusal, "{text}");
    }
    for (text, winner) in
        [("h8 white-resigns", Some(Black)), ("black-times-out", Some(White)), ("draw", None)]
    {
        assert_eq!(game(&[], text).unwrap().ending().unwrap().0, winner);
    }
}

#[test]
fn a_refusal_changes_nothing_and_an_undo_restores_everything() {
    let state = |game: &Game| {
        let offers: Vec<Point> = game.offers().collect();
        (
            game.position().board().hash(),
            game.expected(),
            game.seat_of(Black),
            game.ending(),
            offers,
        )
    };
    for seed in 0..200 {
        let (rng, size) = (&mut rng(seed), Size::square(5).unwrap());
        let steps = [
            &[],
            OpeningRule::OuterOpenSwap2.steps(),
            OpeningRule::Soosyrv(8).steps(),
            OpeningRule::Taraguchi(2).steps(),
        ][seed as usize % 4];
        let (mut game, mut states) =
            (Game::by_steps(Position::new(Rule::Renju, size), steps), Vec::new());
        for _ in 0..300 {
            let (at, color) = (
                Point::at(rng.random_range(0..5), rng.random_range(0..6)),
                Color::after(rng.random_range(0..2)),
            );
            let actions = [
                Action::Stone(color, at),
                game.stone(at),
                Action::Pass(color),
                Action::Take(color),
                Action::Decline,
                Action::Propose,
                Action::Declare(rng.random_range(0..4)),
                Action::Offer(at),
                Action::Pick(at),
            ];
            let is_ending = rng.random_bool(0.01);
            let (action, before) = (
                if is_ending { Action::Resign(color) } else { *actions.choose(rng).unwrap() },
                state(&game),
            );
            if rng.random_bool(0.05) {
                assert_eq!(game.undo().map(|_| state(&game)), states.pop());
            } else if game.apply(action).is_ok() {
                states.push(before);
            } else {
                assert_eq!(state(&game), before);
            }
        }
        let text = Action::words(game.actions(), Black).join(" ");
        assert!(game.actions().eq(Action::parse_all(&text, Black).unwrap()), "{text}");
        while let Some(before) = states.pop() {
            assert_eq!(game.undo().map(|_| state(&game)), Some(before));
        }
    }
}
