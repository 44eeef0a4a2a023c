//! `mizi gtp`, behind the Computer Olympiad's relay and behind a Go-style controller.
#![cfg(feature = "cli")]

use crate::common::net::OWN_NET;
use crate::common::program;

fn gtp(flags: &str, input: &str) -> String {
    let run =
        program::mizi().arg("gtp").args(OWN_NET).args(flags.split(' ')).write_stdin(input).assert();
    String::from_utf8(run.success().stderr("").get_output().stdout.clone()).unwrap()
}

/// Each line is a command and, after `->`, its reply. A final `*` stands for any text.
fn converse(flags: &str, script: &str) {
    let lines = script.lines().filter_map(|line| line.split_once("->"));
    let (commands, expected): (Vec<_>, Vec<_>) = lines.map(|(a, b)| (a.trim(), b.trim())).unzip();
    let said = gtp(flags, &commands.join("\r\n"));
    let end = if flags.contains("--standard") { "\n\n" } else { "\n" };
    let replies: Vec<&str> = said.strip_suffix(end).unwrap().split(end).collect();
    assert_eq!(replies.len(), expected.len(), "{said}");
    for ((command, expected), reply) in commands.iter().zip(expected).zip(replies) {
        let is_start = expected.strip_suffix('*').is_some_and(|start| reply.starts_with(start));
        assert!(is_start || reply.trim_end() == expected, "{command} got {reply}");
    }
}

#[test]
fn the_relays_engine_test_gets_its_answers() {
    converse("--nodes 500", include_str!("../../protocol-tests/gtp/relay-engine-test.txt"));
}

#[test]
fn the_relay_continues_a_game_under_one_players_number() {
    converse("--nodes 500", include_str!("../../protocol-tests/gtp/relay-continue.txt"));
}

#[test]
fn a_standard_controller_plays_a_game_out() {
    converse("--standard --nodes 500", include_str!("../../protocol-tests/gtp/standard-game.txt"));
}

#[test]
fn standard_refusals_use_the_standards_words() {
    converse("--standard", include_str!("../../protocol-tests/gtp/standard-refusals.txt"));
}

#[test]
fn every_listed_command_is_understood() {
    let list = gtp("--standard", "list_commands");
    let names: Vec<&str> = list[2..].split_whitespace().filter(|&name| name != "quit").collect();
    let said = gtp("--standard", &names.join("\n"));
    assert!(said.matches("\n\n").count() == 16 && !said.contains("unknown"), "{said}");
}

#[test]
fn showboard_has_no_column_i_and_row_1_at_the_bottom() {
    let said = gtp("--standard --size 9x5", "play b J1\n# a comment\n\n3\tshow\x07board\n");
    let lines: Vec<&str> = said.lines().collect();
    assert_eq!(lines[2..4], ["=3 ", "    A  B  C  D  E  F  G  H  J"]);
    assert_eq!(lines[8], " 1  .  .  .  .  .  .  .  . [X] 1");
}

#[test]
fn a_refused_gtp_command_changes_nothing() {
    converse(
        "--nodes 500",
        "game go                 -> ? the game is outer-open-gomoku
         game Outer_Open_Gomoku  -> =
         undo                    -> ? there is no move to undo
         play 0 H8               -> ? illegal move: h8 is not on the outer two lines
         play 0 I2 # column nine -> =
         play 1 i2               -> ? illegal move: i2 is occupied
         play 1 P1               -> ? illegal move: p1 is off the board
         play 1 pass             -> ? \"pass\" is not a point*
         play 2 A1               -> ? a player is 0 or 1
         genmove 0               -> ? it is player 1's turn
         time_left 1 NaN         -> ? a time is a number of seconds
         fly                     -> ? unknown command
         7 player                -> =7 1
         time_left 1 -0.5        -> =
         genmove 1               -> = *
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
         genmove 0       -> = *
         undo            -> =
         genmove 0       -> = *
         clear_board     -> =
         player          -> = 0",
    );
}

#[test]
fn an_overline_wins_outer_open_unless_the_rule_is_exact() {
    let moves = ["A1", "A15", "B1", "C15", "C1", "E15", "E1", "G15", "F1", "I15", "D1"];
    let script: String =
        moves.iter().enumerate().map(|(ply, at)| format!("play {} {at} -> =\n", ply % 2)).collect();
    converse("--nodes 500", &format!("{script}genmove 1 -> ? the game is over*"));
    converse("--nodes 500 --rule outer-open-exact", &format!("{script}genmove 1 -> = *"));
}
