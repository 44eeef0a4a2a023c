//! The brain with several threads and pondering, under a manager that keeps interrupting it.

use std::thread;
use std::time::Duration;

use mizi::{Point, Position, Rule, Size};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::common::brain::{Brain, xy};
#[cfg(target_os = "linux")]
use crate::common::wait::wait_until;

const OPTIONS: [&str; 3] = ["thread_num=3", "pondering=on", "log=debug"];

#[test]
fn stopping_pondering_and_restarting_bring_no_hang_and_no_illegal_move() {
    let games = std::env::var("MIZI_STRESS_GAMES").map_or(40, |games| games.parse().unwrap());
    let (mut brain, rng) = (Brain::launch(&OPTIONS), &mut Xoshiro256PlusPlus::seed_from_u64(7));
    let mut moves = 0;
    for _ in 0..games {
        let (rule, code) =
            [(Rule::Freestyle, 0), (Rule::Renju, 4), (Rule::Caro, 8)][rng.random_range(0..3)];
        let side = [6, 9, 15][rng.random_range(0..3)];
        let search = ["hybrid", "mcts", "alphabeta"][rng.random_range(0..3)];
        let net = ["off", "shipped", "shipped"][rng.random_range(0..3)];
        // One megabyte fills up, so the helpers are stopped for thinning too.
        brain.send(&format!(
            "INFO rule {code}\nINFO search {search}\nINFO net {net}\nINFO memory 1"
        ));
        assert_eq!(brain.ask(&format!("START {side}")), "OK");
        let mut game = Position::new(rule, Size::square(side).unwrap());
        while game.outcome().is_none() && game.moves().len() < 30 {
            thread::sleep(Duration::from_micros(rng.random_range(0..8000)));
            let theirs = Point::new(rng.random_range(0..side), rng.random_range(0..side)).unwrap();
            if game.play(theirs).is_err() || game.outcome().is_some() {
                continue;
            }
            if rng.random_bool(0.05) {
                brain.send(&format!("INFO thread_num {}", rng.random_range(1..=6)));
            }
            let ours = if rng.random_bool(0.5) {
                brain.send(&format!("INFO timeout_turn 600000\nTURN {}", xy(theirs)));
                thread::sleep(Duration::from_micros(rng.random_range(0..15_000)));
                brain.ask_for_move("INFO timeout_turn 0")
            } else {
                brain.ask_for_move(&format!(
                    "INFO timeout_turn {}\nTURN {}",
                    rng.random_range(0..60),
                    xy(theirs)
                ))
            };
            game.play(ours).unwrap();
            moves += 1;
            match rng.random_range(0..12) {
                0 => {
                    assert_eq!(brain.ask("RESTART"), "OK");
                    game = Position::new(rule, game.size());
                }
                1 => (0..2).for_each(|_| {
                    assert_eq!(brain.ask(&format!("TAKEBACK {}", xy(game.undo().unwrap()))), "OK")
                }),
                _ => {}
            }
        }
    }
    assert!(moves > 3 * games, "{moves}");
    brain.ask("START 15");
    brain.ask("INFO timeout_turn 50\nTURN 0,0");
    brain.end();
}

#[cfg(target_os = "linux")]
#[test]
fn pondering_runs_after_a_move_and_not_after_restart() {
    let mut brain = Brain::launch(&OPTIONS);
    let tasks = format!("/proc/{}/task", brain.process.id());
    // For each thread, the fields of its `stat` that follow its name.
    let threads = || {
        let read = |task: std::fs::DirEntry| std::fs::read_to_string(task.path().join("stat")).ok();
        let stats = std::fs::read_dir(&tasks).unwrap().flatten().filter_map(read);
        stats.map(|stat| stat.rsplit(')').next().unwrap().trim().to_owned())
    };
    let user_ticks = |stat: String| stat.split(' ').nth(11).unwrap().parse::<u64>().unwrap();
    let ticks = || threads().map(user_ticks).sum::<u64>();
    brain.ask("START 15");
    brain.ask("INFO timeout_turn 50\nTURN 0,0");
    brain.send("INFO time_left 99000");
    let before = ticks();
    wait_until("the brain pondered", || ticks() > before + 20);
    assert_eq!(brain.ask("RESTART"), "OK");
    wait_until("the brain rested", || threads().all(|stat| stat.starts_with('S')));
    brain.end();
}
