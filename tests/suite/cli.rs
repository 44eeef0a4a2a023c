//! The commands for playing and for studying a position, as a person runs them.
#![cfg(feature = "cli")]

use crate::common::program;

fn mizi(args: &str, input: &str) -> String {
    let output = program::mizi().args(args.split(' ')).write_stdin(input).assert().success();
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
fn completions_know_the_subcommands_and_their_flags() {
    assert!(mizi("completions bash", "").contains("--episodes"));
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    for (args, code) in [("options", 0), ("completions zsh", 0), ("book show", 0), ("solve z99", 1)]
    {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_mizi"));
        command.env("MIZI_GAMES", "off");
        command.args(args.split(' ')).stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(command.status().unwrap().code(), Some(code), "{args}");
    }
}

#[test]
fn brain_speaks_the_protocol() {
    assert!(mizi("brain", "START 15\nBEGIN\n").ends_with("\n7,7\n"));
}

#[test]
fn a_bad_option_is_a_usage_error() {
    let output = program::mizi().args(["play", "-o", "search=best"]).assert().code(2);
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

#[test]
fn solve_numbers_its_line_on_the_board() {
    let screen = mizi("solve --black f8g8h6h7 --white a1 --side black", "");
    assert!(
        screen.contains(" X  X  1 ") && screen.contains("Black (X) to move: win in 5"),
        "{screen}"
    );
    assert!(mizi("solve h8a1i8a3j8a5k8 --move 6", "").contains("Black (X) to move: win in 3"));
    assert!(mizi("solve h8a1i8a3j8a5k8", "").contains("loss in 2"));
    assert!(mizi("solve h8i9 --nodes 20000", "").contains("unknown"));
}

#[test]
fn every_board_has_row_1_at_the_bottom() {
    for args in ["solve h8 --nodes 1", "analyze h8 --nodes 1", "book show", "book show g2", "play"]
    {
        let screen = mizi(args, "");
        assert!(screen.find("\n15 ").unwrap() < screen.find("\n 1 ").unwrap(), "{screen}");
    }
}

#[test]
fn a_suite_gives_a_json_line_for_each_puzzle_and_names_a_bad_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let puzzle = |id, rule| {
        format!(
            r#"{{"id": "{id}", "rule": "{rule}", "size": 15, "side": "black", "black": "f8 g8 h6 h7 m13", "white": "i9 j10 k11 l12 a1"}}"#
        )
    };
    std::fs::write(
        &file,
        [puzzle("a", "renju"), puzzle("b", "go"), puzzle("c", "freestyle")].join("\r\n"),
    )
    .unwrap();
    let output =
        program::mizi().args(["solve", "--json", "--suite"]).arg(file.path()).assert().code(1);
    let output = output.get_output();
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 2: the rules are"));
    let lines =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let results: Vec<String> = lines
        .map(Result::unwrap)
        .map(|v| format!("{} {} {}", v["id"], v["result"], v["plies"]))
        .collect();
    assert_eq!(results, [r#""a" "loss" 2"#, r#""c" "win" 5"#]);
}

#[test]
fn analyze_lists_the_best_moves() {
    let screen = mizi("analyze h8g8i8h9j8i9k8a1 --nodes 50000", "");
    assert!(
        screen.contains(" 1. 100.0%  win in 1    l8\n 2. ") && screen.contains("\n 3. "),
        "{screen}"
    );
}

#[test]
fn review_marks_a_blunder_and_a_missed_win() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("review.html");
    // Black ignores an open three at move 7, and White then fails to use it.
    let mut command = program::mizi();
    command
        .args(["review", "h8i9j10i10g6i11o1a15", "--nodes", "20000", "--from", "7", "--html"])
        .arg(&page);
    let screen = String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap();
    assert!(screen.contains("7. Black o1  White: win in 3   blunder: i"), "{screen}");
    assert!(screen.lines().nth(8).unwrap().contains("missed win: "), "{screen}");
    assert!(screen.contains("Move 7, what follows o1: o1 i"), "{screen}");
    assert!(std::fs::read_to_string(page).unwrap().contains("<polyline"));
}
