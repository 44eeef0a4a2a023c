//! What `analyze`, `solve` and `review` print and save, and the library's serde.
#![cfg(feature = "cli")]

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use mizi::{
    Color, Engine, Limits, OpeningRule, Options, Position, Report, Rule, Setup, Size, StopSignal,
    Swap2,
};
use serde_json::{Value, json};

use crate::common::net::OWN_NET;
use crate::common::outside_data;

/// In an even game Black ignores an open three at move 7, and White then fails to use it.
const CARELESS: &str = "h8i9j10i10g6i11o1a15";

fn mizi(args: &str) -> String {
    let net: &[&str] = if args.starts_with("convert") { &[] } else { &OWN_NET };
    let run = cargo_bin_cmd!("mizi").args(shlex::split(args).unwrap()).args(net).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn json_lines(args: &str) -> Vec<Value> {
    mizi(&format!("{args} --json"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// What a command writes with `--sgf`, which has to read back as it is.
fn sgf(args: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    mizi(&format!("{args} --sgf '{}'", file.path().display()));
    let text = fs::read_to_string(&file).unwrap();
    assert_eq!(mizi(&format!("convert '{}' --to sgf", file.path().display())), text);
    // What any editor shows.
    let data = regex_lite::Regex::new(r"MIZI[A-Z]*\[(\\.|[^\]])*\]|SBKV\[\d+\]").unwrap();
    data.replace_all(&text, "").replace('\n', "")
}

#[test]
fn analyze_prints_an_object_a_line_and_the_last_is_final() {
    let objects = json_lines("analyze c3e5d6 --nodes 60000 --time 1h -n 4 --exclude 'e6 e4'");
    let (last, interim) = objects.split_last().unwrap();
    assert!(
        !interim.is_empty()
            && interim.iter().all(|it| it["final"] == false)
            && last["final"] == true
    );
    let lines = last["lines"].as_array().unwrap();
    assert_eq!(lines.len(), 4);
    for line in lines {
        let first = line["move"].as_str().unwrap();
        assert!(
            line["line"].as_str().unwrap().starts_with(first) && !["e6", "e4"].contains(&first)
        );
        assert!(
            line["win_rate"].is_f64()
                && line["draw_rate"].is_f64()
                && line["visits"].as_u64() > Some(100)
        );
    }
    let won = json_lines("analyze h8a1i8a3j8a5 --infinite -n 1").pop().unwrap();
    assert_eq!(won["lines"][0]["proof"], json!({ "result": "win", "plies": 3, "by": "fours" }));
}

#[test]
fn analyze_shows_the_book_and_can_balance() {
    assert!(
        mizi("analyze '' --rule outer-open --nodes 100").contains("Book, with scores in 100: ")
    );
    assert!(
        json_lines("analyze g2 --rule outer-open --nodes 100").pop().unwrap()["book"][0]["move"]
            .is_string()
    );
    assert!(mizi("analyze h8 --balance 2 --nodes 5000").contains("The game is most even after "));
}

#[test]
fn solve_lists_every_defence() {
    let found = json_lines("solve h8a1i8a3j8 --defences --nodes 300000").remove(0);
    let defences = found["defences"].as_array().unwrap();
    let of = |name: &str| defences.iter().find(|it| it["move"] == name).unwrap();
    assert_eq!(
        (defences.len(), &of("o15")["result"], &of("o15")["plies"]),
        (220, &json!("loss"), &json!(4))
    );
    assert!(of("g8")["plies"].as_u64().is_none_or(|plies| plies > 4));
    assert!(mizi("solve h8a1i8a3j8a5k8 --defences").contains("218 of 218 moves lose"));
}

#[test]
fn the_readmes_example_is_solved_at_once() {
    let readme = include_str!("../../README.md");
    let example = readme.lines().find_map(|line| line.strip_prefix("mizi solve ")).unwrap();
    assert_ne!(
        json_lines(&format!("solve {} --nodes 200000", example.split(' ').next().unwrap()))[0]["result"],
        "unknown"
    );
}

#[test]
fn findings_are_saved_beside_all_that_the_record_had() {
    let record = "'(;PB[Ann];B[hh]C[mine](;W[ii];B[jj])(;W[aa]XX[1]))'";
    let analysed = sgf(&format!("analyze {record} --move 1 --nodes 3000 -n 2"));
    assert!(
        analysed.contains("PB[Ann]") && analysed.contains(";B[hh]C[mineMizi, after"),
        "{analysed}"
    );
    assert!(
        analysed.contains("(;W[ii];B[jj])(;W[aa]XX[1])(;W[")
            && analysed.matches("(;W[").count() == 4
    );

    let solved = sgf("solve --black f8g8h6h7 --white a1 --side black");
    assert!(
        solved.contains("AW[ao]PL[B]C[")
            && solved.contains("Black to move: win in 5 by threats")
            && solved.contains(";B[hh]"),
        "{solved}"
    );
    assert!(sgf("solve h8g8i10i9j9h11h7g9h6h9g6i8").matches("(;").count() > 2);

    let reviewed = sgf(&format!("review {CARELESS} --nodes 5000 --from 7"));
    assert!(
        reviewed.contains(";B[oo]C[White: win in 3. blunder")
            && reviewed.contains("BM[2]")
            && reviewed.contains("C[Better than o1. "),
        "{reviewed}"
    );
    assert_eq!(mizi(&format!("convert '{reviewed}' --to pos")).trim(), CARELESS);
}

#[test]
fn a_review_has_one_point_of_view_and_leaves_the_opening_alone() {
    let moves = json_lines(&format!("review {CARELESS} --nodes 5000 --from 7"));
    assert_eq!(
        moves.iter().map(|it| it["mark"].clone()).collect::<Value>(),
        json!([null, null, null, null, null, null, "blunder", "missed win"])
    );
    assert!(
        moves[5]["black_win_rate"].is_null()
            && moves[6]["black_win_rate"] == 0.0
            && moves[7]["final"] == true
    );
    assert_eq!(
        (&moves[6]["lines"][1]["move"], &moves[7]["lines"][0]["proof"]["result"]),
        (&json!("o1"), &json!("win"))
    );

    let psq = "'Piskvorky 15x15, 11:11, 0\n1,1,0\n8,8,0\n15,1,0\n9,9,12\n'";
    assert_eq!(mizi(&format!("review {psq} --nodes 500")).matches("not judged").count(), 3);
    let won = mizi("review h8a1i8a3j8a5k8a7l8 --nodes 500 --from 8");
    assert!(
        won.contains("Black: win in 1") && won.contains("five in a row: h8 i8 j8 k8 l8."),
        "{won}"
    );
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_move_is_called_better_only_if_the_solver_cannot_refute_it() {
    let path = outside_data("records/psq/2021_renju/2_0_10_2.psq");
    let review = mizi(&format!("review '{}' --nodes 20000 --time 1h --from 17", path.display()));
    assert!(review.contains(" 17. Black") && !review.contains("j10 was better"), "{review}");
}

#[test]
fn the_librarys_types_go_through_serde() {
    let points = |text| mizi::parse_moves(text).unwrap();
    let setup = Setup {
        black: points("a1"),
        white: points("b2 c3"),
        blocked: points("d4"),
        side: Color::White,
    };
    let mut position = Position::from_setup(Rule::Renju, Size::new(9, 7).unwrap(), &setup).unwrap();
    position.play(points("e5")[0]).unwrap();
    let text = serde_json::to_string(&position).unwrap();
    let again: Position = serde_json::from_str(&text).unwrap();
    assert_eq!(
        (again.legal_moves(), again.moves(), again.side_to_move()),
        (position.legal_moves(), position.moves(), Color::Black)
    );
    assert!(
        again.legal_moves().len() == 58
            && serde_json::from_str::<Position>(&text.replace("e5", "a1")).is_err()
    );

    let report = Engine::default().search(&position, &Limits::default().nodes(500)).unwrap();
    assert_eq!(serde_json::from_value::<Report>(json!(report)).unwrap(), report);
}

#[test]
fn the_library_plays_outer_open_and_swap2() {
    let (mut options, empty) =
        (Options::default(), Position::new(Rule::Freestyle, Size::default()));
    options.set_opening(OpeningRule::OuterOpenSwap2);
    let (offer, _) = Engine::new(options)
        .swap2(&empty, &Limits::default().nodes(5000), &StopSignal::default())
        .unwrap();
    let Swap2::Place(stones) = offer else { panic!("there is nothing to swap") };
    assert!(stones.len() == 3 && OpeningRule::OuterOpen.allows_first_move(stones[0], empty.size()));
}
