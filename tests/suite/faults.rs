//! Inputs that once got a wrong answer without a word, each with the right one.
#![cfg(all(feature = "cli", unix))]

use std::fs;
use std::io::Write;

use serde_json::{Value, json};

use crate::common::desk::{Desk, QUICK, ROW_0};
use crate::common::net::OWN_NET;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

fn desk() -> Desk {
    let desk = Desk::new();
    for entry in fs::read_dir(format!("{TESTS}/faults")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), desk.path("").join(entry.file_name())).unwrap();
    }
    desk
}

fn think(desk: &Desk, args: &str) -> String {
    desk.succeed(&format!("{args} {}", shlex::try_join(OWN_NET).unwrap()))
}

fn objects(desk: &Desk, args: &str) -> Vec<Value> {
    think(desk, &format!("{args} --json"))
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect()
}

fn last(desk: &Desk, args: &str) -> Value {
    objects(desk, args).pop().unwrap()
}

fn terms(desk: &Desk, source: &str) -> Value {
    let found = last(desk, &format!("solve {source} --move 1 --nodes 1"));
    json!([found["rule"], found["size"], found["assumed"]])
}

/// Each marked move's number and reason.
fn marks(args: &str) -> Vec<(u64, String)> {
    let moves = objects(&Desk::new(), &format!("review {args} --time 1h"));
    let mark = |it: &Value| Some((it["number"].as_u64()?, it["reason"].as_str()?.to_owned()));
    moves.iter().filter_map(mark).collect()
}

#[test]
fn other_programs_records_give_their_moves() {
    let desk = desk();
    for (file, moves) in [
        ("sgf-rows.sgf", "h8h9j10i9g7"),
        ("lib-branch.lib", "h8i9j7g9i7"),
        ("lib-headerless.lib", "h8i9j7g9i7"),
        ("pos-transposed.pos", "h8h9j10i9g7"),
        ("pos-pass.pos", "h8 i9 j7 pass g9"),
        ("bdt.bdt", "h8i9j7g9i7"),
        ("sgf-5a.sgf", "h8h9j10i9g9g8"),
        ("sgf-quest.sgf", "h8i9i7g7i8g8j8k8"),
        ("playok-link.txt", "h8i9j7g9i7"),
        ("'https://www.playok.com/p/?g=gm+h8i9j7g9i7#5'", "h8i9j7g9i7"),
    ] {
        assert_eq!(desk.succeed(&format!("convert {file} --to pos")).trim_end(), moves, "{file}");
    }
    let sgf = |file: &str| desk.succeed(&format!("convert {file} --to sgf")).replace('\n', "");
    assert!(sgf("lib-branch.lib").contains(";B[ji](;W[gg];B[ii])(;W[ii];B[gi])"));
    assert!(sgf("lib-oldcomment.lib").contains("C[Sure win]"));
    assert!(sgf("h8h9a1").contains("AP[Mizi:") && sgf("h8h9a1").ends_with(";B[hh];W[hg];B[ao])"));
    assert!(sgf("sgf-drawn.sgf").contains("RE[0]"));
    assert!(think(&desk, "review sgf-drawn.sgf --nodes 50 --from 4").contains("\nDraw."));
}

#[test]
fn what_carries_no_game_of_ours_is_refused() {
    let desk = desk();
    desk.write("link.txt", "https://www.playok.com/p/?g=gm148862421#38\n");
    desk.write("result.txt", "0-1\n");
    for (source, reason) in [
        ("link.txt", "has no moves"),
        ("'https://www.renju.net/game/12345/'", "has no moves"),
        ("https://www.gomocalc.com/#/", "has no moves"),
        ("...", "has no moves"),
        ("0-1", "has no moves"),
        ("result.txt", "no game"),
        ("'(;GM[11]SZ[11];B[aa])'", "GM[11] is another game"),
        ("'(;GM[4];QSLW[gi];B[hh])'", "QSLW is not where"),
    ] {
        assert!(desk.error(&format!("convert {source} --to sgf")).contains(reason), "{source}");
    }
}

#[test]
fn a_format_gives_its_own_rule_and_size() {
    let desk = desk();
    for file in ["lib-rule.lib", "pos-transposed.pos", "bdt.bdt", "sgf-katagomo.sgf", "sgf-5a.sgf"]
    {
        assert_eq!(terms(&desk, file), json!(["renju", "15x15", []]), "{file}");
    }
    let solved = last(&desk, "solve lib-rule.lib --nodes 20000");
    assert!(!solved["line"].as_str().unwrap().starts_with("j8"), "{solved}");
    assert!(
        last(&desk, "solve lib-rule.lib --rule freestyle")["line"]
            .as_str()
            .unwrap()
            .starts_with("j8")
    );
    let edge = last(&desk, "solve edge.rec");
    assert_eq!(
        json!([edge["size"], edge["plies"], edge["assumed"]]),
        json!(["20x20", 3, ["rule", "size"]])
    );
}

#[test]
fn a_matchs_records_read_back_under_its_rule() {
    let desk = desk();
    desk.succeed(&format!("match {QUICK} --rule renju --games 1 --out out"));
    for kind in ["psq", "sgf"] {
        fs::copy(desk.path(&format!("out/games/00001.{kind}")), desk.path("alone")).unwrap();
        assert_eq!(terms(&desk, "alone"), json!(["renju", "9x9", []]), "{kind}");
    }
    // This one names no rule, but its event does.
    let earlier = format!("'{TESTS}/samples/event-v2/games/00001.psq'");
    assert_eq!(terms(&desk, &earlier), json!(["renju", "15x15", []]));
}

#[test]
fn every_output_says_what_was_assumed_and_only_that() {
    let desk = desk();
    for (number, (flags, assumed)) in [
        ("", json!(["rule", "size"])),
        ("--size 15", json!(["rule"])),
        ("--rule standard --size 15", json!([])),
    ]
    .into_iter()
    .enumerate()
    {
        let count = assumed.as_array().unwrap().len();
        for (index, command) in
            ["analyze", "solve", "solve --defences", "review --from 6"].into_iter().enumerate()
        {
            let (args, file) = (
                format!("{command} h8a1i8a3j8a5 --nodes 300 {flags}"),
                format!("{number}{index}.sgf"),
            );
            assert_eq!(last(&desk, &args)["assumed"], assumed, "{args}");
            assert_eq!(
                think(&desk, &format!("{args} --sgf {file}")).matches("(assumed").count(),
                count,
                "{args}"
            );
            assert_eq!(
                desk.read(&file).contains("took this to be freestyle (assumed)"),
                count > 0,
                "{args}"
            );
            assert_eq!(terms(&desk, &file)[2], assumed, "{args}");
        }
        think(&desk, &format!("review h8 --nodes 50 {flags} --html page.html"));
        assert_eq!(desk.read("page.html").matches("(assumed)").count(), count);
    }
    desk.write("suite.jsonl", r#"{"black":"h8","white":"","size":9}"#);
    assert_eq!(last(&desk, "solve --suite suite.jsonl --nodes 1")["assumed"], json!(["rule"]));
}

#[test]
fn a_game_that_goes_on_after_six_in_a_row_is_not_cut_short() {
    let desk = desk();
    let said = think(&desk, "review plays-on.pos --nodes 200 --from 13");
    assert!(
        said.contains("play goes on after six in a row, so the rule is not freestyle"),
        "{said}"
    );
    assert!(
        said.starts_with("standard (assumed")
            && said.contains(" 14. White o3")
            && !said.contains("in a row: "),
        "{said}"
    );
    let said = think(&desk, "review plays-on.pos --nodes 200 --from 11 --rule freestyle");
    assert!(said.contains("the game ends at move 11, but the record goes on to move 14"), "{said}");
}

#[test]
fn an_earlier_mizis_sgf_keeps_the_names_of_its_points() {
    let desk = desk();
    let pos = |source: &str| desk.succeed(&format!("convert {source} --to pos"));
    let game = format!("'{TESTS}/samples/event-v2/games/00001");
    assert_eq!(pos(&format!("{game}.sgf'")), pos(&format!("{game}.json'")));
    let reviewed = include_str!("../samples/review-v1.sgf");
    for text in [
        reviewed.to_owned(),
        reviewed.replace('\n', "\r\n"),
        reviewed.replace("SZ[15]", "SZ[15]AP[Other]"),
    ] {
        desk.write("old.sgf", text);
        desk.write("new.sgf", desk.succeed("convert old.sgf --to sgf"));
        assert_eq!([pos("old.sgf"), pos("new.sgf")], ["h8i9j9i10i7i11o1a15\n"; 2]);
    }
    // Another program's, with the same header.
    for text in
        ["(;FF[4]GM[4]CA[UTF-8]SZ[15];B[aa])", "(;FF[4]GM[4]CA[UTF-8]SZ[15]AP[Other]\n;B[aa])"]
    {
        assert_eq!(pos(&format!("'{text}'")), "a15\n");
    }
}

#[test]
fn renju_nets_database_is_read_in_gzip() {
    let (desk, mut packer) =
        (desk(), flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    packer
        .write_all(b"<database><games><game id=\"1\"><move>h8 h9</move></game></games></database>")
        .unwrap();
    let packed = packer.finish().unwrap();
    desk.write("games.rif.gz", &packed);
    desk.write("cut.gz", &packed[..30]);
    assert_eq!(desk.succeed("convert games.rif.gz --to pos"), "h8h9\n");
    assert!(desk.error("convert cut.gz --to pos").contains("cut short"));
}

#[test]
fn a_conversion_that_would_lose_stones_or_text_names_its_flag() {
    let desk = desk();
    desk.write("text.sgf", "(;B[hh]C[黑棋])");
    for (args, flag) in [
        ("pos-pass.pos --to psq", "--lossy"),
        ("'(;B[hh];W[ii];AB[aa];W[bb])' --to pos", "--lossy"),
        ("'(;RU[renju];W[hh];B[ii])' --to offsets", "--lossy"),
        ("text.sgf --to lib", "--to-encoding"),
        ("text.sgf --to lib --to-encoding windows-1251", "--to-encoding"),
        ("edge.rec --to lib", "--to sgf"),
    ] {
        let error = desk.error(&format!("convert {args} --out new --force"));
        assert!(error.contains(flag) && !desk.path("new").exists(), "{args}: {error}");
    }
    assert!(desk.succeed("convert pos-pass.pos --to psq --lossy").contains("10,7,0\nhomo-1"));
    desk.succeed("convert text.sgf --to lib --to-encoding gbk --out text.lib");
    assert!(desk.succeed("convert text.lib --to sgf --encoding gbk").contains("C[黑棋]"));
}

#[test]
fn a_move_that_was_not_searched_has_no_rate() {
    let found = last(&desk(), "analyze h8i9j10 --nodes 1 -n 225");
    let lines = found["lines"].as_array().unwrap();
    assert!(lines.len() > 100);
    for line in lines {
        let is_searched = line["visits"] != 0;
        assert_eq!(
            (line["state"] == "searched", line["win_rate"].is_f64()),
            (is_searched, is_searched)
        );
    }
    assert!(think(&desk(), "analyze h8i9j10 --nodes 1").contains("unsearched"));
}

#[test]
fn a_balanced_rate_is_what_a_direct_search_finds() {
    let desk = desk();
    let rate = |line: &Value| line["lines"][0]["win_rate"].as_f64().unwrap();
    let found = last(&desk, "analyze --rule renju h8h9i9 --balance one --nodes 400000 --time 1h");
    let point = found["lines"][0]["move"].as_str().unwrap();
    let direct =
        last(&desk, &format!("analyze --rule renju h8h9i9{point} -n 1 --nodes 200000 --time 1h"));
    assert!((rate(&found) + rate(&direct) - 1.0).abs() < 0.05, "{found} {direct}");
    assert!(found["lines"][0]["visits"].as_u64() > Some(1000), "{found}");
}

#[test]
fn excluding_a_move_excludes_its_mirror_image() {
    let found = last(&desk(), "analyze --rule renju h8h9h10 --exclude g9 -n 225 --nodes 500");
    let has = |name: &str| found["lines"].as_array().unwrap().iter().any(|it| it["move"] == name);
    assert!(!has("g9") && !has("i9") && (has("g8") || has("i8")));
    assert_eq!(last(&desk(), "solve g8h1h8h3i8h15 --fours --exclude f8")["result"], "unknown");
}

#[test]
fn a_review_looks_at_proofs_first() {
    assert!(marks("h8l7g8l9f7h10j9 --nodes 100000 --from 7").is_empty());
    assert!(marks("h8h9i8g9j8i10c3k8 --nodes 20000 --from 6").contains(&(6, "loses".into())));
    let found = marks("h8a1i8a3j8a5b1a7b3a9k8a11b5a13 --nodes 5000 --from 7");
    for (number, reason) in
        [(7, "win-passed-up"), (12, "ignored-four"), (13, "win-passed-up"), (14, "ignored-four")]
    {
        assert!(found.iter().any(|it| it.0 == number && it.1 == reason), "{number}: {found:?}");
    }
}

#[test]
fn a_forfeit_says_why_the_game_ended() {
    let desk = desk();
    desk.summary("match --games 1 --out out", &[ROW_0, "0,0"]);
    for kind in ["json", "sgf", "psq"] {
        let said = think(&desk, &format!("review out/games/00001.{kind} --nodes 50"));
        assert!(
            said.contains("Black wins by forfeit: ") && said.contains("occupied"),
            "{kind}: {said}"
        );
    }
}

#[test]
fn a_comment_of_yixin_boards_is_never_a_command() {
    let long = format!("{}\\\"\"7,7", "x".repeat(20_000));
    let given = include_str!("../faults/yixin-comment.txt");
    for script in [
        given.to_owned(),
        given.replace("End with", "\\\"quoted\\\"\n\nBegin\ndone\nturn 7,7\nend\nback\\\\"),
        given.replace("End with a four-three\"7,7", &long),
        given.replace("Plan:\nEnd with a four-three\"7,7", &long),
        "yxshowinfo\nSTART 15\nyxsetdatabase\nend games.db\nyxdbmerge\nbegin\nABOUT\n".to_owned(),
    ] {
        let said = Desk::new().type_in("brain", &script);
        let replies =
            said.lines().filter(|it| !it.starts_with("MESSAGE") && !it.starts_with("UNKNOWN"));
        assert!(
            matches!(replies.collect::<Vec<_>>()[..], ["OK", about] if about.starts_with("name=")),
            "{said}"
        );
    }
}
