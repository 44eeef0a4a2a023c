//! Playing at an event: through the Computer Olympiad's relay, and through an operator.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;

fn mizi(folder: &Path, args: &str, input: &str) -> Assert {
    cargo_bin_cmd!("mizi").current_dir(folder).args(args.split(' ')).write_stdin(input).assert()
}

fn screen(run: Assert) -> String {
    String::from_utf8(run.success().stderr("").get_output().stdout.clone()).unwrap()
}

/// Each line is a command and, after `->`, the start of its reply.
fn converse(flags: &str, script: &str) {
    let lines = script.lines().filter_map(|line| line.split_once("->"));
    let (commands, expected): (Vec<_>, Vec<_>) = lines.map(|(a, b)| (a.trim(), b.trim())).unzip();
    let said = screen(mizi(Path::new("."), &format!("gtp {flags}"), &commands.join("\r\n")));
    assert_eq!(said.lines().count(), expected.len(), "{said}");
    for ((command, expected), reply) in commands.iter().zip(expected).zip(said.lines()) {
        assert!(reply.starts_with(expected), "{command} got {reply}");
    }
}

#[test]
fn a_refused_gtp_command_changes_nothing() {
    converse(
        "--nodes 500",
        "game go                 -> ? the game is outer-open-gomoku
         game Outer_Open_Gomoku  -> =
         undo                    -> ? there is no move to undo
         play 0 H8               -> ? illegal move: h8 is not on the outer two lines
         play 1 I2               -> ? it is player 0's turn
         play 0 I2 # column nine -> =
         play 1 i2               -> ? illegal move: i2 is occupied
         play 1 P1               -> ? illegal move: p1 is off the board
         play 1 pass             -> ? \"pass\" is not a point
         play 2 A1               -> ? a player is 0 or 1
         genmove 0               -> ? it is player 1's turn
         time_left 1 NaN         -> ? a time is a number
         fly                     -> ? unknown command
         7 player                -> =7 1
         time_left 1 -0.5        -> =
         genmove 1               -> =
         player                  -> = 0
         undo                    -> =
         player                  -> = 1
         clear_board             -> =
         player                  -> = 0
         quit                    -> =",
    );
}

#[test]
fn threads_and_pondering_add_nothing_to_what_the_relay_hears() {
    converse(
        "--nodes 5000 -o thread_num=2 -o pondering=on -o book=off",
        "genmove 0       -> = H2
         time_left 0 100 -> =
         play 1 A15      -> =
         genmove 0       -> =
         undo            -> =
         genmove 0       -> =
         clear_board     -> =
         player          -> = 0",
    );
}

#[test]
fn an_overline_wins_outer_open_unless_the_rule_is_exact() {
    let moves = ["A1", "A15", "B1", "C15", "C1", "E15", "E1", "G15", "F1", "I15", "D1"];
    let script: String =
        moves.iter().enumerate().map(|(ply, at)| format!("play {} {at} -> =\n", ply % 2)).collect();
    converse("--nodes 500", &format!("{script}genmove 1 -> ? the game is over"));
    converse("--nodes 500 --rule outer-open-exact", &format!("{script}genmove 1 -> ="));
}

#[test]
fn every_command_knows_outer_opens_first_move() {
    let here = Path::new(".");
    let is_outer = |text: &str| {
        let point: mizi::Point = text.parse().unwrap();
        [point.x(), point.y()].iter().any(|line| !(2..13).contains(line))
    };
    assert!(is_outer(screen(mizi(here, "gtp", "genmove 0"))[2..].trim()));
    let table = screen(mizi(here, "analyze --black= --rule outer-open --nodes 3000", ""));
    let firsts: Vec<_> = table
        .lines()
        .filter_map(|line| line.split_whitespace().nth(4).filter(|_| line.contains('%')))
        .collect();
    assert!(firsts.len() == 3 && firsts.into_iter().all(is_outer), "{table}");
    for command in ["solve", "analyze", "review"] {
        let run = mizi(here, &format!("{command} h8 --rule outer-open"), "").code(1);
        run.stderr("error: h8 is not on the outer two lines\n");
    }
}

#[test]
fn an_operators_game_resumes_with_its_moves_and_its_clock() {
    let folder = tempfile::tempdir().unwrap();
    let play = |flags: &str, input| {
        mizi(folder.path(), &format!("play --operator --level 2{flags}"), input)
    };
    let first = screen(play(" --rule outer-open", "h8\nb2\nclock 9:99\nclock 12:30\n"));
    for part in ["Mizi has 30:00.", "h8 is not on the outer", "Give the time as", "####", "o\n15 "]
    {
        assert!(first.contains(part), "{part} in {first}");
    }
    let second = screen(play("", "undo\n"));
    assert!(second.contains("after 2 moves") && second.contains("Mizi has 12:30."), "{second}");
    assert!(screen(play("", "")).contains("after 0 moves"));

    let refusal =
        "error: mizi-game.json holds another game, so give a new --save: its rule is outer-open\n";
    play(" --rule renju", "").code(1).stderr(refusal);
    let file = folder.path().join("mizi-game.json");
    fs::write(&file, "{").unwrap();
    play("", "").code(1);
    assert_eq!(fs::read_to_string(file).unwrap(), "{");
}

#[test]
fn a_saved_game_of_version_1_resumes_on_mizis_move() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.json"), include_str!("samples/game-v1.json")).unwrap();
    let said = screen(mizi(folder.path(), "play --save game.json", ""));
    assert!(said.contains("Mizi has 12:30.") && said.contains("Black plays e1"), "{said}");
}
