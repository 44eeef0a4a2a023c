//! `mizi play`, as a player and as an operator use it.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;
use std::time::Duration;

use assert_cmd::assert::Assert;
use tempfile::tempdir;

use crate::common::net::OWN_NET;
use crate::common::program;

/// Far less than an operator's Mizi thinks about a move.
const PATIENCE: Duration = Duration::from_secs(30);

fn run(folder: &Path, flags: &str, input: &str) -> Assert {
    let mut command = program::mizi();
    command.current_dir(folder).arg("play").args(OWN_NET).args(flags.split(' '));
    command.timeout(PATIENCE).write_stdin(input).assert()
}

fn screen(folder: &Path, flags: &str, input: &str) -> String {
    let run = run(folder, flags, input).success().stderr("");
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn saved(folder: &Path) -> serde_json::Value {
    serde_json::from_slice(&fs::read(folder.join("mizi-game.json")).unwrap()).unwrap()
}

#[track_caller]
fn assert_shows(screen: &str, parts: &[&str]) {
    for part in parts {
        assert!(screen.contains(part), "{part} in {screen}");
    }
}

#[test]
fn a_scripts_undo_does_not_wait_for_a_long_search() {
    let folder = tempdir().unwrap();
    screen(folder.path(), "--operator", "h9\nundo\nh8\nnow\n");
    assert!(saved(folder.path())["moves"].as_str().unwrap().starts_with("h8 "));
}

#[test]
fn an_operators_hands_are_charged_to_mizis_clock() {
    let folder = tempdir().unwrap();
    screen(folder.path(), "--operator --level 1", "h8\nundo 1\nblack a1\nwhite a15\n");
    assert!(saved(folder.path())["clock_ms"].as_u64().unwrap() <= 1_790_000);
}

#[test]
fn mizi_can_be_matched_to_the_real_board() {
    let folder = tempdir().unwrap();
    let play = |input| {
        screen(folder.path(), "--operator --level 1", input);
        saved(folder.path())["moves"].as_str().unwrap().to_owned()
    };
    let first = play("h1\n");
    for _ in 0..5 {
        assert_eq!(play("undo\nh1\n"), first);
    }
    assert_eq!(play("undo 1\no15\n"), "h1 o15");
    assert_eq!(play("position 1. H8 2. i9, j10\nk11\n"), "h8 i9 j10 k11");
    assert_eq!(play("position a1 a1\nwhite h8\nredo\n"), "h8 i9 j10 k11");
}

#[test]
fn the_rule_and_mizis_move_fit_a_screen_of_80_by_24() {
    let folder = tempdir().unwrap();
    let said = screen(folder.path(), "--operator --color white", "clock 1:02:03\n");
    let (shown, _) = said.split_once("Your move> ").unwrap();
    let last: Vec<&str> = shown.lines().rev().take(24).collect();
    assert!(said.lines().take(3).chain(last.clone()).all(|line| line.len() <= 80), "{said}");
    assert_shows(&last.join("\n"), &["[freestyle]", "Black plays h8", "####", "\n15 ", "\n 1 "]);
    assert_shows(&said, &["The rule is freestyle", "Mizi has 1:02:03."]);
}

#[test]
fn the_level_and_the_mode_are_saved() {
    let folder = tempdir().unwrap();
    screen(folder.path(), "--operator --level 1 --save g.json", "");
    let said = screen(folder.path(), "--save g.json", "h8\nlevel 3\n");
    assert_shows(&said, &["Mizi is at level 1.", "####"]);
    assert_shows(&screen(folder.path(), "--save g.json", ""), &["level 3."]);
    assert_shows(&screen(folder.path(), "--save g.json --level 5", ""), &["level 5."]);
}

#[test]
fn a_hint_finds_a_long_forced_win_at_the_lowest_level() {
    let (folder, moves) = (tempdir().unwrap(), "h8 g8 i10 i9 j9 h11 h7 g9 h6 h9 g6 i8");
    let game = serde_json::json!({
        "version": 1, "rule": "freestyle", "size": "15", "color": "black", "moves": moves
    });
    fs::write(folder.path().join("g.json"), game.to_string()).unwrap();
    let said = screen(folder.path(), "--level 1 --save g.json --turn-time 15s", "hint\n");
    let (hint, _) = said.split_once("Mizi would play ").unwrap().1.split_once('.').unwrap();
    let after = format!("{moves} {hint}");
    let solved = program::mizi().args(["solve", &after, "--nodes", "20000"]).output();
    assert_shows(&String::from_utf8(solved.unwrap().stdout).unwrap(), &["to move: loss"]);
}

#[test]
fn swap2_is_played_from_either_seat() {
    let here = Path::new(".");
    let said =
        screen(here, "--swap2 --level 7", "h8\na1\ni8\nresign\nnew white\nh1\nwhite\nmoves\n");
    let parts = [
        "You make the offer",
        "Mizi takes Black. You are White",
        "Black wins: White resigns",
        "Mizi places",
        "A colour has to be chosen first",
        "takes-white\n",
    ];
    assert_shows(&said, &parts);
    assert_shows(&screen(here, "--swap2 --watch --size 7 --level 3", ""), &["Mizi take", "Moves:"]);
}

#[test]
fn an_operators_game_resumes_with_its_moves_and_its_clock() {
    let folder = tempdir().unwrap();
    let play =
        |flags: &str, input| screen(folder.path(), &format!("--operator --level 2{flags}"), input);
    let first = play(" --rule outer-open", "h8\nb2\nclock 9:99\nclock 12:30\n");
    for part in ["Mizi has 30:00.", "h8 is not on the outer", "Give the time as", "####", "o\n15 "]
    {
        assert!(first.contains(part), "{part} in {first}");
    }
    let second = play("", "undo\n");
    assert!(second.contains("after 2 moves") && second.contains("Mizi has 12:30."), "{second}");
    assert!(play("", "").contains("after 0 moves"));

    let refusal = "error: cannot resume mizi-game.json: it began with other settings:\n  rule was outer-open, now renju\n  Restore them, name another file, or give --force to start again.\n";
    run(folder.path(), "--operator --rule renju", "").code(1).stderr(refusal);
    let file = folder.path().join("mizi-game.json");
    fs::write(&file, "{").unwrap();
    run(folder.path(), "--operator", "").code(1);
    assert_eq!(fs::read_to_string(file).unwrap(), "{");
}

#[test]
fn a_saved_game_of_version_1_resumes_on_mizis_move() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("game.json"), include_str!("../samples/game-v1.json")).unwrap();
    let said = screen(folder.path(), "--save game.json", "");
    assert!(said.contains("Mizi has 12:30.") && said.contains("Black plays e1"), "{said}");
}

#[test]
fn the_terminal_and_gtp_keep_each_game_with_its_names_times_and_result() {
    let folder = tempfile::tempdir().unwrap();
    let names = "--event Cup --opponent Rival -o level=6";
    screen(
        folder.path(),
        &format!("--games typed {names}"),
        "c3\ndraw\nnew\nopponent Rival\nd4\nflag white\n",
    );
    let mut gtp = program::mizi();
    gtp.current_dir(folder.path()).args(format!("gtp --games relayed {names}").split(' '));
    let round = |first| format!("game outer_open_gomoku\nplay 0 {first}\ngenmove 1\n");
    gtp.args(["-o", "book=off"]).write_stdin(round("A1") + &round("B2")).assert().success();
    for (kept, marks) in [("typed", ["RE[0]", "RE[B+T]"]), ("relayed", [";B[ao]", ";B[bn]"])] {
        let files = fs::read_dir(folder.path().join(kept)).unwrap();
        let games: Vec<_> =
            files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        assert_eq!(games.len(), 2);
        assert!(marks.iter().all(|mark| games.iter().any(|it| it.contains(mark))), "{games:?}");
        for part in ["EV[Cup]", "PB[Rival]", "PW[Mizi]", "DT[20", "ms", "SBKV["] {
            assert!(games.iter().all(|it| it.contains(part)), "{part} in {games:?}");
        }
    }
}
