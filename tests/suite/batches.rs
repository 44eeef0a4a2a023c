//! Many games or positions in one command, puzzles and diagrams.
#![cfg(all(feature = "cli", unix))]

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::common::desk::Desk;

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_folder_is_reviewed_and_each_player_summed_up_past_a_bad_game() {
    let desk = Desk::new();
    let game = |black, white, end| {
        format!(
            "(;SZ[15]RU[0]PB[{black}]PW[{white}];B[hh];W[aa];B[ih];W[ca];B[jh];W[ea];B[kh];W[gh]{end})"
        )
    };
    desk.write(
        "games/a.sgf",
        game("Ann", "Bo\u{1b}", ";B[oo]") + &game("Cy", "ann", ";B[lh]") + "(;B[hh];W[hh])",
    );
    desk.write("games/b.sgf", game("Ann", "Cy", ";B[lh]"));
    desk.write("games/b.psq", "the same game in another format");
    desk.write("games/notes.txt", "no game");
    let output = desk.run("review games --from 9 --nodes 500 --json --sgf all.sgf", &[]);
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("a.sgf: game 3"),
        "{output:?}"
    );
    let lines = objects(&String::from_utf8(output.stdout).unwrap());
    let ann = lines.iter().find(|it| it["player"] == "Ann").unwrap();
    let counts =
        ["games", "wins", "losses", "moves", "missed_wins"].map(|it| ann[it].as_u64().unwrap());
    assert_eq!(counts, [3, 1, 1, 2, 1]);
    assert_eq!(
        lines.iter().filter(|it| it["final"] == true).map(|it| &it["game"]).collect::<Vec<_>>(),
        [1, 2, 1]
    );
    assert!(
        desk.read("all.sgf").matches("GM[4]").count() == 3
            && desk.read("all.sgf").contains("missed win")
    );

    let text =
        String::from_utf8(desk.run("review games/a.sgf --from 9 --nodes 500", &[]).stdout).unwrap();
    assert!(
        text.contains("Missed wins")
            && text.contains("  9. Black o1  missed win")
            && !text.contains('\u{1b}'),
        "{text}"
    );
    assert!(
        !desk.succeed("review games/a.sgf --game 2 --from 9 --nodes 500").contains("Missed wins")
    );
}

#[test]
fn a_suite_answers_each_line_as_it_comes_and_goes_on_after_a_bad_one() {
    let desk = Desk::new();
    let mut child = desk.start("analyze --suite - --nodes 400 -n 2 --rule renju", &[]);
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |line: &str| {
        write!(input, "{line}\r\n\r\n").unwrap();
        serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()
    };
    let first = ask("\u{FEFF}H8 i9 j7");
    assert_eq!(
        (&first["id"], &first["rule"], first["lines"].as_array().unwrap().len()),
        (&json!(1), &json!("renju"), 2)
    );
    assert!(first["lines"][0]["prior"].as_f64() > Some(0.0) && first["raw"]["win_rate"].is_f64());
    assert!(ask("h8 h8")["error"].as_str().unwrap().contains("occupied"));
    assert!(ask("{\"moves\": ")["error"].is_string());
    let only =
        ask(r#"{"id": "x", "moves": "h8", "only": "a1", "rule": 0, "size": 20, "nodes": 50}"#);
    assert_eq!(
        (&only["id"], &only["size"], &only["rule"]),
        (&json!("x"), &json!("20x20"), &json!("freestyle"))
    );
    assert_eq!(
        only["lines"].as_array().unwrap().iter().map(|it| &it["move"]).collect::<Vec<_>>(),
        ["a1"]
    );
    assert_eq!(
        ask(r#"{"black": "h8 i8 j8 k8", "white": "a1", "side": "black"}"#)["lines"][0]["proof"]["plies"],
        1
    );
    assert_eq!(ask(r#"{"moves": ""}"#)["side"], "black");
    assert_eq!(ask("h8i9j7")["lines"], first["lines"]);
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));

    let all =
        objects(&desk.succeed("analyze e5f6a2 --size 9 -n 81 --nodes 50 --json")).pop().unwrap();
    let total: f64 =
        all["lines"].as_array().unwrap().iter().map(|it| it["prior"].as_f64().unwrap()).sum();
    assert!((total - 1.0).abs() < 0.01, "{total}");
    assert!(desk.error("analyze h8 --only h8").contains("h8 is occupied"));
}

#[test]
fn a_win_with_one_first_move_is_a_puzzle_and_one_with_two_is_none() {
    let desk = Desk::new();
    // White has two open threes, so any move that is not a four loses.
    desk.write(
        "one.jsonl",
        r#"{"black": "e8 f8 g8 h6 h7", "white": "d8 b2 c2 d2 k13 l13 m13", "side": "black"}"#,
    );
    desk.write("two.pos", "h8 a1 i8 c2 h9 e1 i9 g2\n");
    assert!(
        desk.succeed("puzzles one.jsonl two.pos one.jsonl --out found.jsonl -j 2")
            .contains("Found 1 puzzle in 3 games")
    );
    let found = objects(&desk.read("found.jsonl")).remove(0);
    assert_eq!(
        (&found["move"], &found["plies"], &found["by"]),
        (&json!("h8"), &json!(5), &json!("fours"))
    );
    assert_eq!(
        found["grade"],
        1 + (-found["prior"].as_f64().unwrap().max(1e-4).log(4.0)).min(4.0) as u8
    );
    assert!(desk.succeed("solve --suite found.jsonl").contains("Proved 1 of 1; 0 against"));
    assert!(desk.error("puzzles one.jsonl --out found.jsonl").contains("there already"));
}

#[test]
fn a_diagram_has_row_1_at_the_bottom_and_names_as_text() {
    let desk = Desk::new();
    let svg = desk.succeed("convert '(;SZ[9]PB[<b>&];B[ai];W[ia];B[ee])' --to svg --move 2");
    assert!(svg.contains("<title>&lt;b&gt;&amp; – ") && !svg.contains("id=\"e5\""), "{svg}");
    assert!(svg.contains(r##"<circle id="a1" cx="40" cy="280" r="15" fill="#111""##), "{svg}");
    assert!(svg.contains(r##"<circle id="i9" cx="296" cy="24" r="15" fill="#fff""##), "{svg}");
    assert!(desk.error("convert '(;B[hh])(;B[hh])' --to svg").contains("file holds one"));
}
