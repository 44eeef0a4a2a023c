//! The levels against someone who has just learned the rules.

use mizi::{Color, Engine, Limits, Options, Point, Position, Rule, Size};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

/// The longest unbroken line that a stone of `color` on `at` would make, with room to become a five
/// at one end or both, as a score that counts its open ends.
fn line_at(position: &Position, at: Point, color: Color) -> u32 {
    let look = |(dx, dy): (isize, isize), steps: isize| {
        let point = Point::new(
            at.x().checked_add_signed(dx * steps)?,
            at.y().checked_add_signed(dy * steps)?,
        )?;
        position.size().contains(point).then(|| position.stone_at(point))
    };
    let score = |(dx, dy): (isize, isize)| {
        let ends = [(dx, dy), (-dx, -dy)].map(|way| {
            let run = (1..).take_while(|&steps| look(way, steps) == Some(Some(color))).count();
            (run as u32, u32::from(look(way, run as isize + 1) == Some(None)))
        });
        match (1 + ends[0].0 + ends[1].0, ends[0].1 + ends[1].1) {
            (5.., _) => 100,
            (_, 0) => 0,
            (length, open) => 10 * length + open,
        }
    };
    [(1, 0), (0, 1), (1, 1), (1, -1)].map(score).into_iter().max().unwrap()
}

/// It only blocks threes and fours, and extends its own lines.
fn beginners_move(position: &Position, rng: &mut impl Rng) -> Point {
    let us = position.side_to_move();
    let merit = |at: Point| match (line_at(position, at, us), line_at(position, at, !us)) {
        (100, _) => 400,
        (_, 100) => 300,
        (42, _) => 200,
        (own, 42) => 100 + own,
        (own, _) => own,
    };
    let from_centre = |at: Point| at.x().abs_diff(7).max(at.y().abs_diff(7));
    let rated = position
        .legal_moves()
        .into_iter()
        .map(|at| (merit(at), from_centre(at) < 4, rng.random::<u32>(), at));
    rated.max().unwrap().3
}

/// Of 40 games, half of them as Black.
fn beginners_wins(level: u8) -> usize {
    let is_won = |&seed: &u64| {
        let (mut options, beginner) =
            (Options::default(), [Color::Black, Color::White][seed as usize % 2]);
        for (name, value) in [("level", level.into()), ("seed", seed), ("memory", 1)] {
            options.set(name, &value.to_string()).unwrap();
        }
        let (mut engine, rng) =
            (Engine::new(options), &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut position = Position::new(Rule::Freestyle, Size::default());
        while position.outcome().is_none() {
            let point = match position.side_to_move() == beginner {
                true => beginners_move(&position, rng),
                false => {
                    engine.search(&position, &Limits::default().nodes(100_000)).unwrap().best_move()
                }
            };
            position.play(point).unwrap();
        }
        position.outcome().unwrap().winner() == Some(beginner)
    };
    (0..40).filter(is_won).count()
}

#[test]
fn a_beginner_beats_level_1_and_not_level_5() {
    let wins = [1, 2, 3, 4, 5].map(beginners_wins);
    println!("Of 40 games against each level from 1, the beginner won {wins:?}");
    assert!(wins[0] >= 24 && wins[4] <= 4, "{wins:?}");
}
