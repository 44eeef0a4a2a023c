//! The store of positions, through the commands and the brain.
#![cfg(all(feature = "cli", unix))]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::desk::{Desk, signal};
use crate::common::net::OWN_NET;

/// Black wins by threats, which takes far more than 1,000 nodes to prove.
const WON: &str = "h8 i9 j9 i10 i7 i11";
/// Its mirror image, by another order of moves.
const WON_AGAIN: &str = "g7 g11 h8 g10 f9 g9";
const GAMES: &str = "(;SZ[15]RU[0]PB[Ann]PW[Bo]RE[B+R]DT[2026-01-02];B[hh];W[ig];B[jh];W[aa])\
    (;SZ[15]RU[0]PB[Cy]PW[Ann]RE[W+R];B[hh];W[gi];B[fh]C[mine])\
    (;SZ[15]RU[0]PB[Di]PW[Bo]RE[0];B[hh];W[hg])";

fn last_json(desk: &Desk, args: &str) -> Value {
    serde_json::from_str(desk.succeed(&format!("{args} --json")).lines().last().unwrap()).unwrap()
}

fn analyze(desk: &Desk, args: &str) -> Value {
    last_json(desk, &format!("analyze {args} {}", shlex::try_join(OWN_NET).unwrap()))
}

fn show(desk: &Desk, moves: &str) -> Value {
    last_json(desk, &format!("store show {moves} --store s"))
}

fn counts(shown: &Value) -> Value {
    shown["moves"].as_array().unwrap().iter().map(|it| json!([it["games"], it["score"]])).collect()
}

#[test]
fn a_proof_is_known_in_a_mirror_image_by_another_order_and_before_it() {
    let desk = Desk::new();
    assert_eq!(
        analyze(&desk, &format!("{WON_AGAIN} --nodes 1000"))["lines"][0]["state"],
        "searched"
    );
    let solved = last_json(&desk, &format!("solve {WON} --store s --time 100s"));
    assert_eq!(solved["result"], "win");
    let line = analyze(&desk, &format!("{WON_AGAIN} --nodes 1000 --store s"))["lines"][0].take();
    assert_eq!((&line["state"], &line["proof"]["plies"]), (&json!("proved"), &solved["plies"]));
    let ended = last_json(
        &desk,
        &format!(
            "solve {WON_AGAIN} {} --nodes 100",
            line["line"].as_str().unwrap().rsplit_once(' ').unwrap().0
        ),
    );
    assert_eq!(ended["plies"], 1);

    assert_eq!(
        last_json(&desk, &format!("solve {WON_AGAIN} --nodes 1 --store s"))["result"],
        "win"
    );
    assert_eq!(
        last_json(&desk, &format!("solve {WON_AGAIN} --nodes 1 --store s --rule standard"))["result"],
        "unknown"
    );
    let before = analyze(&desk, "h8 i9 j9 i10 i7 --only i11 --nodes 1000 --store s");
    assert_eq!(before["lines"][0]["proof"]["result"], "loss");
    let brain =
        "START 15\nINFO max_node 10\nBOARD\n7,7,1\n8,8,2\n9,8,1\n8,9,2\n8,6,1\n8,10,2\nDONE\n";
    assert!(desk.type_in("brain -o store=s", brain).contains("by proof"));
    assert!(!desk.type_in("brain", brain).contains("by proof"));
}

#[test]
fn games_count_once_in_any_format_and_come_back_whole() {
    let desk = Desk::new();
    desk.write("games/a.sgf", GAMES);
    desk.write("games/deeper/b.pos", "h8g9f8o15\nh8h8\n");
    let output = desk.run("store import games --store s", &[]);
    let (out, error) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(out.contains("Added 3 games") && out.contains("Repeated games: 1"), "{out}{error}");
    assert!(output.status.code() == Some(1) && error.contains("h8 is occupied"), "{error}");
    assert!(desk.succeed("store import games/a.sgf --store s").contains("Added 0 games"));
    assert_eq!(counts(&show(&desk, "h8")), json!([[2, 0.5], [1, 0.5]]));
    assert_eq!(counts(&show(&desk, "h8 i7")), json!([[2, 0.5]]));
    assert_eq!(show(&desk, "h8 --rule renju")["games"], 0);

    let line = analyze(&desk, "h8 --only i9 --nodes 300 --store s")["lines"][0].take();
    assert_eq!((&line["games"], &line["score"]), (&json!(2), &json!(0.5)));
    assert!(
        desk.succeed("analyze h8 --only i9 --nodes 300 --store s")
            .contains("[games: 2, scoring 50%]")
    );
    let listed = desk.succeed("store games h8 g9 f8 --store s");
    assert!(listed.contains("Ann") && listed.contains("Cy") && !listed.contains("Di"), "{listed}");
    assert!(
        desk.succeed("store games --number 2 --to sgf --store s").contains(";W[gi]\n;B[fh]C[mine]")
    );

    desk.write("gbk.sgf", b"(;PB[\xBB\xA8];B[aa])");
    assert!(desk.error("store import gbk.sgf --store s").contains("--encoding"));
    desk.succeed("store import gbk.sgf --store s --encoding gbk");
    assert_eq!(counts(&show(&desk, "")).as_array().unwrap()[1][0], 1);

    desk.succeed("store import s --store copy");
    assert_eq!(last_json(&desk, "store show h8 --store copy"), show(&desk, "h8"));
    assert!(desk.error("store import s --store s").contains("is the store itself"));
}

#[test]
fn a_subtree_goes_out_as_sgf_and_lib_and_a_proof_comes_back_as_a_claim() {
    let desk = Desk::new();
    desk.write("a.sgf", GAMES);
    desk.write("tree.sgf", "(;SZ[15]RU[0];B[hh]LB[gg:A](;W[aa]C[far])(;W[hg]))");
    desk.succeed("store import a.sgf tree.sgf --store s");
    desk.succeed("solve h8 a1 i8 c2 j8 e1 --store s");
    let sgf = desk.succeed("store export h8 --to sgf --store s");
    for part in ["Games: 3, in which Black scored 50%", "far", ":A]", "win in 3"] {
        assert!(sgf.contains(part), "{part}: {sgf}");
    }
    assert_eq!(
        desk.succeed("store export h8 --to sgf --store s --plies 1 --least-games 2")
            .matches(";W[")
            .count(),
        3
    );
    desk.succeed("store export --to lib --out a.lib --store s");
    assert!(desk.succeed("convert a.lib --to sgf").contains("far"));

    desk.succeed("store export --to db --out a.db --store s");
    assert!(
        desk.error("store export h8 --plies 1 --to db --out a.db --store s")
            .contains("there already")
    );
    fs::remove_file(desk.path("s")).unwrap();
    desk.succeed("store import a.db --store s");
    let claimed = show(&desk, "h8 a1 i8 c2 j8 e1")["moves"][0].take();
    assert_eq!((&claimed["claim"], &claimed["line"]), (&json!("w3"), &Value::Null));
}

#[test]
fn a_file_that_is_no_store_or_a_newer_one_is_refused_untouched() {
    let desk = Desk::new();
    let sample = include_bytes!("../samples/store-v1.sqlite");
    let changed = |at: usize, byte: u8| [&sample[..at], &[byte], &sample[at + 1..]].concat();
    for (bytes, reason) in [
        (b"x".to_vec(), "not a store"),
        (GAMES.repeat(30).into_bytes(), "not a store"),
        (changed(71, 0), "not a store"),
        (changed(63, 2), "version 2 needs a newer Mizi"),
    ] {
        desk.write("s", &bytes);
        for command in [
            "solve h8 --nodes 9",
            "analyze h8 --nodes 9",
            "review h8 --nodes 9",
            "store import h8",
            "store deepen",
        ] {
            assert!(desk.error(&format!("{command} --store s")).contains(reason), "{command}");
        }
        assert!(desk.type_in("brain", "START 15\nINFO store s\n").contains(reason));
        assert!(fs::read(desk.path("s")).unwrap() == bytes);
        assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
    }
    assert!(
        desk.error("store show --store missing").contains("there is no store")
            && !desk.path("missing").exists()
    );
}

#[test]
fn a_store_of_version_1_opens_whole() {
    let desk = Desk::new();
    desk.write("s", include_bytes!("../samples/store-v1.sqlite"));
    let shown = show(&desk, "h8");
    assert_eq!(
        (&shown["games"], &shown["latest"][0]["black"], &shown["comment"]),
        (&json!(3), &json!("Di"), &json!("the centre"))
    );
    assert!(
        shown["moves"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["nodes"].as_u64() > Some(0) && it["net"].is_string())
    );
    assert_eq!(show(&desk, WON_AGAIN)["moves"][0]["line"]["proof"]["result"], "win");
}

#[test]
fn a_kill_at_any_moment_leaves_a_store_that_the_same_command_completes() {
    let desk = Desk::new();
    let game = |index: usize| {
        let point = |ply: usize| {
            format!(
                "{}{}",
                char::from(b'a' + (index / 15_usize.pow(ply as u32 % 3) % 15) as u8),
                ply + 1
            )
        };
        (0..15).map(point).collect::<String>() + "\n"
    };
    desk.write("many.pos", (0..3375).map(game).collect::<String>());
    let started = std::time::Instant::now();
    desk.succeed("store import many.pos --store whole");
    let (time, whole) = (started.elapsed(), last_json(&desk, "store show c1 --store whole"));
    for share in [0.0, 0.02, 0.3, 0.6, 0.8, 0.9] {
        let mut children =
            ["store import many.pos --store s", "store deepen c1 --nodes 1000 --store s"]
                .map(|it| desk.start(it, &[]));
        std::thread::sleep(time.mul_f32(share).max(Duration::from_millis(5)));
        children
            .iter_mut()
            .for_each(|child| (signal("-KILL", child), child.wait().map(drop)).1.unwrap());
        if desk.path("s").exists() {
            let games = show(&desk, "c1")["games"].take();
            assert!(games.as_u64() <= whole["games"].as_u64(), "{games}");
        }
    }
    desk.succeed("store import many.pos --store s");
    let played = |shown: &Value| {
        shown["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["games"].as_u64().unwrap())
            .sum::<u64>()
    };
    let shown = show(&desk, "c1");
    assert_eq!((&shown["games"], played(&shown)), (&whole["games"], played(&whole)));
    assert!(played(&whole) > 100);
}

#[test]
fn deepening_goes_below_the_position_and_ends_with_a_proof() {
    let desk = Desk::new();
    let net = shlex::try_join(OWN_NET).unwrap();
    let said = desk.succeed(&format!(
        "store deepen h8 i9 j10 i10 g6 --store s --nodes 2000 --analyses 30 {net}"
    ));
    assert!(said.contains("Analyses: 30"), "{said}");
    let moves = show(&desk, "h8 i9 j10 i10 g6")["moves"].take();
    let most = moves.as_array().unwrap().iter().max_by_key(|it| it["nodes"].as_u64()).unwrap();
    assert!(most["nodes"].as_u64() > Some(8000), "{moves}");
    let below = show(&desk, &format!("h8 i9 j10 i10 g6 {}", most["move"].as_str().unwrap()));
    assert!(below["moves"].as_array().unwrap().len() >= 2, "{below}");
    assert!(
        desk.succeed("store deepen h8 a1 i8 c2 j8 --store s --nodes 50000 --time 100s")
            .contains("is proved")
    );
}

#[test]
fn a_book_can_start_from_a_position() {
    let desk = Desk::new();
    let build = "book build --size 9 --nodes 300 --plies 5 --width 2 --out a.book -j 1";
    desk.succeed(&format!("{build} --from 'e5 f6 b2' --episodes 60"));
    assert!(desk.succeed(&format!("{build} --episodes 70")).contains("70 episodes"));
    assert!(desk.error(&format!("{build} --from e5")).contains("from was"));
    assert!(desk.succeed("book show --book a.book").contains("White's score"));
    assert!(
        desk.succeed("analyze h8 d4 e5 --size 9 --nodes 9 -o book=a.book").contains("Book, with")
    );
}

/// The lines that the brain says of its database, after `script` in Yixin-Board's words.
fn yixin(desk: &Desk, script: &str) -> Vec<String> {
    let mut child = desk.start("brain", &[]);
    // The input stays open until the answer to ABOUT, since its end would hurry a search.
    let (mut input, script) = (child.stdin.take(), script.replace("; ", "\n"));
    write!(input.as_ref().unwrap(), "yxshowinfo\nSTART 15\nINFO rule 2\n{script}\nABOUT\n")
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().skip(3).map(Result::unwrap);
    let lines = lines.filter(|line| input.take_if(|_| line.starts_with("name=")).is_none());
    let said = lines
        .map(|it| {
            it.trim_start_matches("MESSAGE ").trim_start_matches("DATABASE ").trim_end().to_owned()
        })
        .collect();
    assert!(child.wait().unwrap().success());
    said
}

#[test]
fn yixin_board_edits_a_db_that_is_saved_and_opened_again() {
    for name in ["my games.db", "mine.sqlite"] {
        let desk = Desk::new();
        let open = format!("yxsetdatabase; {name}");
        let edits = "yxedittvddatabase 1 87 0 0; 7,7; 6,8; 2,3; done; yxedittvddatabase 2 -1 -200 0; 7,7; 6,8; 0,1; done; \
            yxeditlabeldatabase 9,4 甲; 7,7; 6,8; done; yxedittextdatabase \"Plan: \\\"a\\\"\r\n\r\n  花月\\\\\"7,7; 6,8; done";
        let said = yixin(&desk, &format!("{open}; {edits}"));
        assert!(
            said.contains(&"ONE 119 0 0 0 w*".to_owned())
                && said.contains(&"ONE -1 -200 0 3 73%".to_owned()),
            "{said:?}"
        );

        // The mirror image, which keeps its rows.
        let said = yixin(&desk, &format!("{open}; yxquerydatabaseallt; 7,7; 6,6; done"));
        let [won, rated] = [0x772A, 0x373325].map(|tag: i32| tag.to_string());
        for line in [
            format!("2 11 {won} 0 0 0 0"),
            format!("0 13 {rated} -200 0 3 0"),
            "9 10 -1 0 0 0 0 甲".to_owned(),
        ] {
            assert!(said.contains(&line), "{line}: {said:?}");
        }
        assert!(
            said[..3] == [format!("LOAD START {name}"), "LOAD DONE".into(), "REFRESH".into()],
            "{said:?}"
        );
        assert!(
            said.ends_with(
                &["DONE", "TEXT \"Plan: \\\"a\\\"", "", "  花月\\\\\""].map(String::from)
            ),
            "{said:?}"
        );

        let query = "yxquerydatabaseone; 7,7; 6,8; 2,3; done";
        let refused = yixin(
            &desk,
            &format!("{open}; info database_readonly 1; yxdeletedatabaseall; 7,7; done; {query}"),
        );
        assert!(
            refused.ends_with(&["the database is read-only", "ONE 119 0 0 0 w*"].map(String::from)),
            "{refused:?}"
        );
        let files = "yxboard; 7,7,2; done; yxdbsplit; part.db; yxdbsplit; part.db; yxdbtolib; a.lib; yxdbtotxt; a.csv";
        let said = yixin(
            &desk,
            &format!("{open}; {files}; yxdeletedatabaseall wlrecursive; 7,7; done; {query}"),
        )
        .join("\n");
        assert!(
            said.contains("part.db is there already")
                && said.contains("deleted positions: 1")
                && said.contains("ONE 0 0 0 0"),
            "{said}"
        );
        assert!(desk.read("a.csv").contains("花月"));
        assert!(
            yixin(&desk, &format!("{open}; yxdbmerge; part.db; {query}"))
                .contains(&"ONE 119 0 0 0 w*".to_owned())
        );
        let said = yixin(
            &desk,
            "yxsetdatabase; new.db; yxlibtodb; a.lib; yxquerydatabasetext; 7,7; 6,8; done",
        )
        .join("\n");
        assert!(said.contains("花月"), "{said}");
    }
}

#[test]
fn yixin_boards_searches_are_kept_and_a_db_that_cannot_be_read_is_left_alone() {
    let desk = Desk::new();
    let search = "INFO max_node 3000; yxboard; 7,7,2; 6,8,1; 5,5,2; done; yxnbest 2";
    let said =
        yixin(&desk, &format!("yxsetdatabase; a.db; {search}; yxsavedatabase; yxsavedatabase"));
    assert!(said.ends_with(&["SAVE START a.db", "SAVE DONE"].map(String::from)), "{said:?}");
    assert!(
        yixin(&desk, "yxsetdatabase; a.db; yxquerydatabaseall; 7,7; 6,8; 5,5; done").len() >= 6
    );
    assert_eq!(
        yixin(&desk, "yxsetdatabase; a.db; info usedatabase 0; yxquerydatabaseall; 7,7; done")
            .len(),
        2
    );
    assert!(
        !yixin(
            &desk,
            &format!(
                "yxsetdatabase; a.db; info database_readonly 1; {}",
                search.replace("5,5", "4,4")
            )
        )
        .contains(&"SAVE DONE".into())
    );

    let cut = fs::read(desk.path("a.db")).unwrap()[..40].to_vec();
    desk.write("a.db", &cut);
    let said =
        yixin(&desk, "yxsetdatabase; a.db; yxedittvddatabase 1 87 0 0; 7,7; done").join("\n");
    assert!(
        said.contains("LOAD DONE")
            && said.contains("cut short")
            && said.contains("no database is open"),
        "{said}"
    );
    assert_eq!(fs::read(desk.path("a.db")).unwrap(), cut);
}
