//! The soak: the brain plays itself under the worst terms that a manager sets, and any fault fails.
//!
//! `cargo bench --bench soak` runs it on Linux. With `--profile dev` the brain has debug assertions
//! and overflow checks. Arguments go after `--`.

#[path = "../../tests/suite/common/brain.rs"]
mod brain;
mod game;
mod player;

use std::time::{Duration, Instant};

use clap::Parser;
use mizi::{Position, Rule, Size};
use rayon::prelude::*;

use self::game::{Tally, Terms};
use self::player::Player;

const SMALLEST_MEMORY: u64 = 70_000_000;
const GOMOCUP_MEMORY: u64 = 350 << 20;
/// A reused brain may hold this much more after its last game than after a tenth of them.
const TOLERATED_GROWTH: u64 = 1 << 20;

#[derive(Parser)]
struct Args {
    /// Games between new processes.
    #[arg(long, default_value_t = 3000)]
    games: u64,
    /// Games between the same two processes.
    #[arg(long, default_value_t = 500)]
    reused_games: u64,
    /// The limit for one long move, at 70 MB and at 350 MiB.
    #[arg(long, default_value = "300s", value_parser = humantime::parse_duration)]
    long_move: Duration,
    /// A move this far past its limit fails the soak. Gomocup's judge allows 1s.
    #[arg(long, default_value = "100ms", value_parser = humantime::parse_duration)]
    tolerance: Duration,
    /// The number of the first game, which seeds its terms.
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// There is a job for every core, so each brain shares the machine with busy ones.
fn main() {
    let args = Args::parse();
    let fresh_games = || {
        let numbers = (args.first..args.first + args.games).par_bridge();
        numbers.map(play_afresh).reduce(Tally::default, Tally::join)
    };
    let (reused, fresh) = rayon::join(|| play_reusing(args.first, args.reused_games), fresh_games);
    println!("New processes: {fresh}\nReused processes: {reused}");
    [SMALLEST_MEMORY, GOMOCUP_MEMORY]
        .par_iter()
        .for_each(|&bytes| think_long(args.long_move, bytes));
    assert!(fresh.join(reused).worst_overrun <= args.tolerance, "a clock was lost");
}

fn play_afresh(number: u64) -> Tally {
    let mut players = [(); 2].map(|()| Player::launch(SMALLEST_MEMORY));
    let tally = Terms::of_game(number).play(&mut players);
    players.into_iter().for_each(Player::dismiss);
    tally
}

fn play_reusing(first: u64, games: u64) -> Tally {
    let mut players = [(); 2].map(|()| Player::launch(SMALLEST_MEMORY));
    read_the_book(&mut players[0]);
    let (mut tally, mut at_rest) = (Tally::default(), Vec::new());
    for number in first..first + games {
        tally = tally.join(Terms::of_game(number).play(&mut players));
        assert_eq!(players[0].awake(|brain| brain.ask("RESTART")), "OK");
        at_rest.push(players[0].resident_bytes());
    }
    if let (Some(&early), Some(&late)) =
        (at_rest[..at_rest.len() / 10].iter().max(), at_rest.last())
    {
        let [before, after] = [early, late].map(game::megabytes);
        println!("Between games: at most {before} in the first tenth, and {after} at the end");
        assert!(late <= early + TOLERATED_GROWTH, "the brain's memory grows");
    }
    players.into_iter().for_each(Player::dismiss);
    tally
}

/// A brain keeps the book from its first use on, which must not pass for growth.
fn read_the_book(player: &mut Player) {
    player.start(Size::default(), "INFO opening outer-open");
    player.awake(|brain| brain.ask_for_move("BEGIN"));
}

fn think_long(limit: Duration, memory: u64) {
    // An even position, which no proof cuts short.
    let moves = mizi::parse_moves("h15 j13 i14 g14").unwrap();
    let mut game = Position::from_moves(Rule::Freestyle, Size::default(), &moves).unwrap();
    let mut player = Player::launch(memory);
    let settings = format!("INFO timeout_turn {}\nINFO clock_by_position off", limit.as_millis());
    player.start(game.size(), &settings);
    let started = Instant::now();
    let point = player.awake(|brain| {
        brain.patience += limit;
        brain.ask_for_move(&game::board_request(&game))
    });
    let (time, peak) = (started.elapsed(), game::megabytes(player.peak_bytes()));
    println!(
        "One move in {}: {point} after {time:.2?}, with a peak of {peak}",
        game::megabytes(memory)
    );
    assert!(game.play(point).is_ok() && time <= limit);
    assert!(time >= limit * 3 / 4, "the move came too early to test its limit");
    player.dismiss();
}
