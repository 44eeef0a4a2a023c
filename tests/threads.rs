//! The brain with several threads and pondering, under a manager that keeps interrupting it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use mizi::{Point, Position, Rule, Size};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A brain that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(30);

struct Brain {
    process: Child,
    lines: Receiver<String>,
}

impl Brain {
    fn launch() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-mizi"));
        command.args(["-o", "thread_num=3", "-o", "pondering=on", "-o", "log=debug"]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines }
    }

    fn send(&mut self, lines: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    /// The next reply. The log shows any panic, even one that the brain gets over.
    fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        loop {
            let line = self.lines.recv_timeout(PATIENCE).expect("the brain answers");
            assert!(!line.contains("panicked"), "{line}");
            if !line.starts_with("MESSAGE") && !line.starts_with("DEBUG") {
                return line;
            }
        }
    }

    fn end(mut self) {
        self.send("END");
        // The channel closes with the brain's output.
        let error =
            std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(error, Some(std::sync::mpsc::RecvTimeoutError::Disconnected));
        assert!(self.process.wait().unwrap().success());
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn xy(point: Point) -> String {
    format!("{},{}", point.x(), point.y())
}

#[test]
fn stopping_pondering_and_restarting_bring_no_hang_and_no_illegal_move() {
    let games = std::env::var("MIZI_STRESS_GAMES").map_or(40, |games| games.parse().unwrap());
    let (mut brain, rng) = (Brain::launch(), &mut Xoshiro256PlusPlus::seed_from_u64(7));
    let mut moves = 0;
    for _ in 0..games {
        let (rule, code) =
            [(Rule::Freestyle, 0), (Rule::Renju, 4), (Rule::Caro, 8)][rng.random_range(0..3)];
        let side = [6, 9, 15][rng.random_range(0..3)];
        let search = ["hybrid", "mcts", "alphabeta"][rng.random_range(0..3)];
        let net = ["off", "off", "shipped"][rng.random_range(0..3)];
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
            let reply = if rng.random_bool(0.5) {
                brain.send(&format!("INFO timeout_turn 600000\nTURN {}", xy(theirs)));
                thread::sleep(Duration::from_micros(rng.random_range(0..15_000)));
                brain.ask("INFO timeout_turn 0")
            } else {
                brain.ask(&format!(
                    "INFO timeout_turn {}\nTURN {}",
                    rng.random_range(0..60),
                    xy(theirs)
                ))
            };
            let (x, y) = reply.split_once(',').unwrap_or_else(|| panic!("{reply}"));
            let ours = Point::new(x.parse().unwrap(), y.parse().unwrap()).unwrap();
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
    let mut brain = Brain::launch();
    let stat = format!("/proc/{}/stat", brain.process.id());
    let ticks = || -> u64 {
        let text = std::fs::read_to_string(&stat).unwrap();
        text.rsplit(") ")
            .next()
            .unwrap()
            .split(' ')
            .skip(11)
            .take(2)
            .flat_map(str::parse::<u64>)
            .sum()
    };
    let is_busy = || {
        let before = ticks();
        thread::sleep(Duration::from_millis(500));
        ticks() > before + 1
    };
    brain.ask("START 15");
    brain.ask("INFO timeout_turn 50\nTURN 0,0");
    brain.send("INFO time_left 99000");
    assert!(is_busy());
    assert_eq!(brain.ask("RESTART"), "OK");
    assert!(!is_busy());
    brain.end();
}
