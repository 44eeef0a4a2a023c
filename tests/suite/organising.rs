//! Amending, watching and publishing an event, and the evidence that it gives.
#![cfg(all(feature = "cli", unix))]

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::desk::{Desk, QUICK, ROW_0, ROW_9, SCRIPTED, program, signal};
use crate::common::wait::wait_until;

/// Each engine plays along its own row, so Black always wins.
fn league(desk: &Desk, head: &str, rows: &[usize]) {
    let engine = |row: &usize| {
        let moves = (0..5).map(|x| format!(" {x},{row}")).collect::<String>();
        format!("[[engine]]\nname = 'E{row}'\ncommand = \"{SCRIPTED}{moves}\"\n")
    };
    desk.write("l.toml", format!("{head}\n{}", rows.iter().map(engine).collect::<String>()));
}

fn games_begun(desk: &Desk) -> usize {
    fs::read_to_string(desk.path("heard")).unwrap_or_default().matches("BEGIN").count()
}

/// A file that is written again gets another inode.
fn game_files(desk: &Desk, folder: &str) -> BTreeSet<(String, u64)> {
    let entries = fs::read_dir(desk.path(folder).join("games")).unwrap().map(Result::unwrap);
    entries
        .map(|it| (it.file_name().into_string().unwrap(), it.metadata().unwrap().ino()))
        .collect()
}

fn game(desk: &Desk, number: usize) -> Value {
    serde_json::from_str(&desk.read(&format!("out/games/{number:05}.json"))).unwrap()
}

#[test]
fn an_amendment_plays_only_the_missing_games() {
    let (desk, mut files) = (Desk::new(), BTreeSet::new());
    for (head, rows, counted, begun) in [
        ("games = 1", &[0, 1, 2][..], 3, 3),
        ("games = 1", &[3, 0, 1, 2], 6, 6),
        ("games = 3\nname = 'Cup'", &[3, 0, 2], 9, 12),
        ("games = 3", &[0, 1, 2, 3], 18, 18),
    ] {
        league(&desk, head, rows);
        let summary = desk.summary("tournament l.toml --out out", &[]);
        assert_eq!((&summary["games"], games_begun(&desk)), (&json!(counted), begun));
        assert_eq!(summary["withdrawn"], if counted == 9 { json!(["E1"]) } else { json!([]) });
        assert_eq!(desk.read("out/report.html").contains("<h1>Cup</h1>"), counted == 9);
        let earlier = std::mem::replace(&mut files, game_files(&desk, "out"));
        assert!(earlier.is_subset(&files));
    }
    for (head, fault) in
        [("games = 2", "games was 3, now 2"), ("games = 3\nadjudicate = true", "adjudicate")]
    {
        league(&desk, head, &[0, 1, 2, 3]);
        assert!(desk.error("tournament l.toml --out out").contains(fault));
    }
}

#[test]
fn a_folder_of_each_version_can_be_amended() {
    for sample in ["event-v1", "event-v2", "event-v3"] {
        let (desk, tests) = (Desk::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests"));
        let copy = format!("cp -r '{tests}/samples' '{tests}/scripted-brain.sh' .");
        assert!(
            Command::new("sh")
                .args(["-c", &copy])
                .current_dir(desk.path(""))
                .status()
                .unwrap()
                .success()
        );
        let (folder, file) = (format!("samples/{sample}"), desk.read("samples/event-v1.toml"));
        let before = game_files(&desk, &folder);
        let late = "[[engine]]\nname = 'Late'\ncommand = 'false'\n";
        desk.write("samples/event-v1.toml", file.replace("games = 2", "games = 4") + late);
        let summary = desk.summary(
            &format!("tournament samples/event-v1.toml --out {folder} --allow-rebuilt"),
            &[],
        );
        assert_eq!(
            (&summary["games"], &summary["engines"]),
            (&json!(8), &json!(["Top", "Diagonal", "Late"]))
        );
        assert!(before.is_subset(&game_files(&desk, &folder)));
    }
}

#[test]
fn shards_merge_however_they_came_to_be_the_same_event() {
    let desk = Desk::new();
    league(&desk, "games = 4", &[0, 1]);
    desk.summary("tournament l.toml --out amended", &[]);
    league(&desk, "games = 4", &[0, 1, 2]);
    let whole = desk.summary("tournament l.toml --out amended", &[]);
    desk.summary("tournament l.toml --out fresh", &[]);
    (1..=12).for_each(|number| {
        fs::remove_file(desk.path(&format!("fresh/games/{number:05}.json"))).unwrap()
    });
    assert_eq!(desk.summary("merge fresh amended --out out", &[]), whole);
}

#[test]
fn a_rebuilt_engine_is_refused_until_the_user_agrees() {
    let desk = Desk::new();
    desk.write("pbrain-a", program("", ROW_0));
    desk.summary("match --engine ./pbrain-a --engine false --games 1 --out out", &[]);
    desk.write("pbrain-a", program("# better", ROW_0));
    let longer = "match --engine ./pbrain-a --engine false --games 2 --out out";
    assert!(desk.error(longer).contains("a's file ./pbrain-a has changed"));
    assert_eq!(desk.summary(&format!("{longer} --allow-rebuilt"), &[])["games"], 2);
    assert!(
        desk.read("out/report.html").contains("After 1 games: a's file ./pbrain-a has changed")
    );

    desk.write("pbrain-b", program("echo '# again' >> pbrain-b", ROW_9));
    assert!(
        desk.error("match --engine ./pbrain-a --engine ./pbrain-b")
            .contains("pbrain-b has changed")
    );
}

#[test]
fn repeated_games_are_no_evidence() {
    let desk = Desk::new();
    let (winner, loser) = (ROW_0, "0,9 2,9 4,9 6,9 8,9");
    let output = desk.run("match --sprt 0,200 --games 30 --out out", &[winner, loser]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("+30 =0 -0") && text.contains("28 of 30 games are repeated"), "{text}");
    assert!(text.contains("undecided") && !text.contains("accepted"), "{text}");
    let longer = desk.summary("match --sprt 0,200 --games 32 --out out", &[winner, loser]);
    assert_eq!(
        (&longer["repeated"], &longer["sprt"]["pairs"], games_begun(&desk)),
        (&json!(30), &json!(1), 32)
    );
}

#[test]
fn merge_finishes_an_sprt_over_shards() {
    let desk = Desk::new();
    let mizi = env!("CARGO_BIN_EXE_mizi");
    let args =
        format!("match --sprt 0,200 --games 40 {QUICK} --engine '{mizi} brain' --engine false");
    for shard in 1..=2 {
        let part = desk.summary(&format!("{args} --shard {shard}/2 --out part{shard}"), &[]);
        assert_eq!(part["sprt"]["verdict"], Value::Null);
    }
    let (merged, whole) =
        (desk.summary("merge part1 part2 --out out", &[]), desk.summary(&args, &[]));
    assert_eq!((&merged["sprt"], &merged["sprt"]["verdict"]), (&whole["sprt"], &json!("H1")));
}

#[test]
fn an_sprt_is_legible_on_80_columns() {
    let output =
        Desk::new().run(&format!("match --sprt 0,20 --games 2 {QUICK} -o 2:search=mcts"), &[]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("Mizi (2), with search=mcts") && text.contains("SPRT [0, 20] Elo: LLR"),
        "{text}"
    );
    assert!(text.lines().all(|line| line.len() <= 80), "{text}");
}

#[test]
fn a_running_event_is_in_its_report_and_keeps_its_games_to_itself() {
    let desk = Desk::new();
    let args = "match --games 10000000 --turn-time 60s --out out";
    let scripts = ["'[ -e out/games/00002.json ] || echo 0,0' 1,0 2,0 3,0 4,0", ROW_9];
    desk.write("out/.mizi-tmp-AbC123", "left by a kill");
    fs::File::open(desk.path("out/.mizi-tmp-AbC123"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    let mut runner = desk.start(args, &scripts);
    wait_until("the report shows game 3", || {
        let page = fs::read_to_string(desk.path("out/report.html")).unwrap_or_default();
        page.contains("2 of 10000000 games")
            && page.contains("\"number\":3")
            && page.contains("\"isRunning\":true")
    });
    assert!(!desk.path("out/.mizi-tmp-AbC123").exists());
    let shard = desk.run(&format!("{args} --shard 1/2"), &scripts);
    assert!(String::from_utf8_lossy(&shard.stderr).contains("would play the same games"));
    signal("-TERM", &runner);
    assert_eq!(runner.wait().unwrap().code(), Some(130));
    assert!(desk.read("out/report.html").contains("\"isRunning\":false"));
}

#[test]
fn level_engines_share_a_rank_and_one_with_no_games_has_no_score() {
    let desk = Desk::new();
    let column = |summary: Value, key: &str| -> Value {
        summary["standings"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
    };
    league(&desk, "games = 2", &[0, 1, 2]);
    let part = || desk.summary("tournament l.toml --shard 1/3 --out out", &[]);
    assert_eq!(
        (column(part(), "rank"), column(part(), "score")),
        (json!([1, 1, null]), json!([0.5, 0.5, null]))
    );
    assert_eq!(column(desk.summary("tournament l.toml --out out", &[]), "rank"), json!([1, 1, 1]));

    // Black wins, so E0 and E2 have two points each, and E2 had Black in their game.
    league(&desk, "games = 1", &[0, 1, 2, 3]);
    let summary = desk.summary("tournament l.toml --out four", &[]);
    assert_eq!(column(summary.clone(), "points"), json!([2.0, 2.0, 1.0, 1.0]));
    assert_eq!(column(summary, "name"), json!(["E2", "E0", "E3", "E1"]));
}

#[test]
fn memory_needs_a_unit() {
    let desk = Desk::new();
    assert!(
        String::from_utf8_lossy(&desk.run("match --memory 350", &[]).stderr).contains("350MiB")
    );
    league(&desk, "each.memory = 350", &[0, 1]);
    assert!(desk.error("tournament l.toml").contains("350MiB"));
    assert_eq!(desk.game("--memory 367001600", ROW_0, ROW_9)["ending"], "five");
}

#[test]
fn a_seed_shuffles_the_openings_and_mirrors_them_each_time_round() {
    let desk = Desk::new();
    desk.write("openings", "a2\nb4\nc7\nd5\ne7\n");
    let firsts = |seed: &str| -> Vec<String> {
        fs::remove_dir_all(desk.path("out")).ok();
        desk.summary(
            &format!("match --games 20 --openings openings --draw-after 1 --out out {seed}"),
            &["", ""],
        );
        (1..=20)
            .map(|number| game(&desk, number)["moves"][0]["at"].as_str().unwrap().to_owned())
            .collect()
    };
    let (plain, seeded) = (firsts(""), firsts("--seed 1"));
    assert_eq!(plain[..4], ["a2", "a2", "b4", "b4"]);
    assert!(seeded == firsts("--seed 1") && seeded != firsts("--seed 2"));
    assert!(seeded.chunks(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(seeded.iter().collect::<BTreeSet<_>>().len(), 10);
}

#[test]
fn a_proved_game_is_adjudicated_unless_the_draw_comes_first() {
    let rows = ["3,3 4,3 5,3 6,3 7,3", "0,9 2,9 4,9 6,9"];
    let game = |args| Desk::new().game(args, rows[0], rows[1]);
    let judged = game("--adjudicate");
    assert_eq!((&judged["ending"], &judged["result"]), (&json!("adjudicated"), &json!("black")));
    assert!(judged["moves"].as_array().unwrap().len() <= 6);
    assert_eq!(game("--adjudicate --draw-after 8")["ending"], "draw");
}

#[test]
fn results_are_exported_with_names_as_text() {
    let desk = Desk::new();
    desk.game("--name '1:=1+2' --name '2:a,\"b\"'", ROW_0, ROW_9);
    assert_eq!(
        desk.read("out/results.csv").lines().nth(1),
        Some("1,'=1+2,\"a,\"\"b\"\"\",black,five,9,,false")
    );
    assert!(
        desk.read("out/results.pgn")
            .contains("[White \"=1+2\"]\n[Black \"a,'b'\"]\n[Result \"1-0\"]\n\n1-0\n")
    );
}
