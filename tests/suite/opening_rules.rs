//! The opening rules of renju and gomoku, through each command.

#![cfg(all(feature = "cli", unix))]

use serde_json::{Value, json};

use crate::common::desk::Desk;

const GAME: &str =
    "h8 h9 i9 takes-white a1 declares-2 takes-white offers-g7 offers-o1 picks-g7 j10";

fn last_json(text: &str) -> Value {
    serde_json::from_str(text.lines().last().unwrap()).unwrap()
}

#[test]
fn a_person_plays_each_step_in_the_terminal_and_a_slip_is_told_what_is_expected() {
    let typed = [
        "g7",
        "h8",
        "h9",
        "position h8 h9 h10 takes-black h7",
        "g8",
        "position h8 h9 h10 takes-white h7 declares-2",
        "stay",
        "h9",
        "offer g8 i8",
        "pass",
    ];
    let screen = Desk::new().type_in("play --rule soosyrv-8 --level 6", &(typed.join("\n") + "\n"));
    for told in [
        "g7 is not on the centre.",
        "Place a White stone in the central 3x3 square>",
        "The opening is D1 Kansei.",
        "Declare from 1 to 8 fifth moves> A number from 1 to 8 has to be declared.",
        "Offer a fifth move (2 to go)> h9 is occupied.",
        "i8 is the same move as g8, which is on offer.",
        "Another fifth move has to be offered.",
    ] {
        assert!(screen.contains(told), "{told} in {screen}");
    }
    let screen =
        Desk::new().type_in("play --rule renju --level 6", "position h8 a1 i8 o1 h9 a15\npass\n");
    assert!(screen.contains("Mizi passes.\nDraw: both players pass."), "{screen}");
    assert!(Desk::new().error("play --rule pro --swap2").contains("cannot go with Swap2"));
}

#[test]
fn a_match_keeps_each_decision_and_names_a_brain_that_does_not_know_the_rule() {
    let desk = Desk::new();
    for rule in ["taraguchi-10", "soosyrv-8", "long-pro"] {
        let args =
            format!("match --rule {rule} --games 2 --nodes 500 --draw-after 12 --out {rule}");
        assert_eq!(desk.summary(&args, &[])["forfeits"], json!([0, 0]));
        let sgf = desk.read(&format!("{rule}/games/00001.sgf"));
        assert_eq!(sgf.contains("TAKE["), rule != "long-pro", "{sgf}");
        let moves = |sgf: &str| sgf[sgf.find(";B[").unwrap()..].to_owned();
        assert_eq!(
            moves(&desk.succeed(&format!("convert {rule}/games/00001.json --to sgf"))),
            moves(&sgf)
        );
        assert_eq!(desk.summary(&args, &[])["games"], 2);
    }
    let output = desk.run("match --rule rif --games 2 --out rival", &["7,7"]);
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && error.contains("rif is not known to"), "{error}");
    assert!(!desk.path("rival/games/00001.json").exists());
}

#[test]
fn the_databases_give_their_swaps_and_offers() {
    let desk = Desk::new();
    let game = |rule, alt, swap, moves| {
        format!(r#"<game rule="{rule}" alt="{alt}" swap="{swap}"><move>{moves}</move></game>"#)
    };
    let rules = r#"<rule id="1" name="RIF"/><rule id="2" name="Soosõrv-8"/><rule id="3" name="Taraguchi-10"/>"#;
    let games = [
        game(1, "i8", "R", "h8 h9 h6 i10 i6 i9"),
        game(2, "g9,j9", "-R", "h8 h9 h6 i10 i6 i9"),
        game(3, "51", "R--R-", "h8 h9 i8 g8 g9 f7"),
        game(1, "", "R", "a1 h9 h6"),
    ];
    desk.write(
        "base.xml",
        format!("<database><rules>{rules}</rules>{}</database>", games.concat()),
    );
    desk.write("one.bdt", "Cup=[a,b,+,8889869A96,J8,R,]\n");
    let sgf = ["base.xml", "one.bdt"]
        .map(|file| desk.succeed(&format!("convert {file} --to sgf")))
        .concat()
        .replace('\n', "");
    for part in [
        ";B[hj]TAKE[B];W[if]OFFER[ij][ih];B[ij];W[ig])",
        ";B[hj]TAKE[W];W[if]DECLARE[3]TAKE[W]OFFER[ij][gg][jg];B[ij]",
        ";B[hh]TAKE[B];W[hg]TAKE[B];B[ih]TAKE[W];W[gh]TAKE[W];B[gg]TAKE[W];W[fi]",
        ";B[ao];W[hg];B[hj])",
        ";B[hj]TAKE[B];W[if]OFFER[ij][ih];B[ij])",
    ] {
        assert!(sgf.contains(part), "{part} in {sgf}");
    }
    assert!(desk.succeed("convert base.xml --to sgf --flip").contains("OFFER[if][ih]"));
}

#[test]
fn analysis_answers_the_present_step_and_names_the_opening() {
    let desk = Desk::new();
    let analyze = |moves: &str| {
        last_json(
            &desk.succeed(&format!("analyze '{moves}' --rule soosyrv-8 --nodes 200000 --json")),
        )
    };
    let topics = |found: &Value| {
        found["questions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["about"].clone())
            .collect::<Value>()
    };
    let found = analyze("h8 h9 i9 a1");
    assert_eq!(
        (&found["opening"], topics(&found)),
        (&json!("D4 Kagetsu"), json!(["number", "side", "offers"]))
    );
    let fifths = found["questions"][2]["options"].as_array().unwrap();
    let rates: Vec<f64> = fifths.iter().map(|it| it["black_win_rate"].as_f64().unwrap()).collect();
    assert!(rates.len() == 10 && rates.is_sorted_by(|a, b| a >= b) && rates[0] > 0.8, "{found}");
    assert_eq!(topics(&analyze("h8 h9 j10")), json!(["side", "stone"]));
    assert_eq!(
        analyze(GAME.split(" picks").next().unwrap())["questions"][0]["options"][0]["actions"],
        json!(["picks-o1"])
    );
    assert_eq!(topics(&analyze(GAME)), json!([]));
    assert!(desk.error("analyze h8a1 --rule rif").contains("a1 is not in the central 3x3 square"));
}

#[test]
fn a_review_judges_each_decision_and_its_sgf_keeps_them() {
    let desk = Desk::new();
    let text = desk.succeed(&format!(
        "review '{}' --rule soosyrv-8 --nodes 30000 --sgf r.sgf --html r.html",
        GAME.replace(" j10", "")
    ));
    let rulings: Vec<&str> =
        text.lines().filter_map(|line| line.trim().strip_prefix("The player of ")).collect();
    let starts = [
        "White takes white",
        "White declares 2",
        "Black takes white",
        "Black offers g7 o1",
        "White picks g7",
    ];
    assert!(
        rulings.len() == 5 && rulings.iter().zip(starts).all(|(it, start)| it.starts_with(start)),
        "{text}"
    );
    assert!(
        rulings[2].contains("A mistake: the best choice takes black")
            && rulings[4].contains("the best choice picks o1"),
        "{text}"
    );
    for file in ["r.sgf", "r.html"] {
        assert_eq!(desk.read(file).matches("The player of").count(), 5, "{file}");
    }
    desk.succeed("review r.sgf --nodes 3000 --sgf again.sgf");
    assert_eq!(desk.read("again.sgf").matches("The player of").count(), 5);
}
