//! `mizi play`, `mizi brain` and `mizi bench`, as a person runs them.
#![cfg(feature = "cli")]

use assert_cmd::cargo::cargo_bin_cmd;

fn mizi(args: &str, input: &str) -> String {
    let output = cargo_bin_cmd!("mizi").args(args.split(' ')).write_stdin(input).assert().success();
    String::from_utf8(output.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_watched_game_runs_to_its_end() {
    let screen = mizi("play --watch --size 9x7 --rule renju --level 4", "");
    assert!(
        screen.contains("Black plays e4 (win rate 50%, by book).")
            && screen.contains("\nMoves: e4")
    );
}

#[test]
fn a_person_can_err_and_undo() {
    let screen = mizi("play --level 1", "undo\nz99\np1\nH8\nh8\nundo\nh8\nhint\nquit\n");
    for part in [
        "no move to undo",
        "> Type a move",
        "p1 is off the board",
        "h8 is occupied",
        "Mizi would play",
    ] {
        assert_eq!(screen.matches(part).count(), 1, "{part} in {screen}");
    }
    assert_eq!(screen.matches("White plays").count(), 2);
}

#[test]
fn brain_speaks_the_protocol() {
    assert!(mizi("brain", "START 15\nBEGIN\n").ends_with("\n7,7\n"));
}

#[test]
fn a_bad_option_is_a_usage_error() {
    let output = cargo_bin_cmd!("mizi").args(["play", "-o", "search=best"]).assert().code(2);
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("takes hybrid, mcts"));
}

#[test]
fn the_bench_signature_repeats_and_follows_the_search() {
    let signature = |extra: &str| {
        let json = mizi(&format!("bench --json --nodes 5000{extra}"), "");
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["signature"].as_u64().unwrap()
    };
    assert_eq!(signature(""), signature(""));
    assert_ne!(signature(""), signature(" -o minimax_backup=off"));
}
