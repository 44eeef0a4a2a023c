//! No command destroys a file, takes over a folder, or lets out what should stay in.
#![cfg(all(feature = "cli", unix))]

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;

use crate::common::desk::{Desk, QUICK, ROW_0, signal};
use crate::common::wait::wait_until;

const PRECIOUS: &str = "(;SZ[15];B[hh]C[a year's work])\n";
const GAMES: &[u8] = include_bytes!("../samples/selfplay-v2.games");
/// Every way to write a file, each with its name left to add.
const WRITERS: [&str; 11] = [
    "convert h8i9 --to sgf --out",
    "openings -n 1 --nodes 500 --out",
    "analyze h8i9 --nodes 200 --sgf",
    "solve h8i9 --nodes 200 --sgf",
    "review h8i9 --nodes 200 --sgf",
    "review h8i9 --nodes 200 --html",
    "selfplay --size 9 --nodes 20 --games 1 --out",
    "train a.games --from random --shape cells=8,graph=32,rounds=1,trunk=32,hidden=32 --epochs 0 --out",
    "tune doubt --nodes 20 --size 9 --pairs 1 --out",
    "book build --size 7 --nodes 100 --episodes 1 --out",
    "play --level 1 --save",
];

fn mode(desk: &Desk, name: &str) -> u32 {
    desk.path(name).metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn every_writer_spares_a_file_unless_it_is_forced_and_then_keeps_its_permissions() {
    for writer in WRITERS {
        let desk = Desk::new();
        desk.write("a.games", GAMES);
        desk.write("mine", PRECIOUS);
        assert!(desk.error(&format!("{writer} mine")).contains("mine"), "{writer}");
        fs::set_permissions(desk.path("mine"), Permissions::from_mode(0o444)).unwrap();
        assert!(desk.error(&format!("{writer} mine --force")).contains("read-only"), "{writer}");
        assert_eq!(
            (desk.read("mine").as_str(), fs::read_dir(desk.path("")).unwrap().count()),
            (PRECIOUS, 2),
            "{writer}"
        );

        fs::set_permissions(desk.path("mine"), Permissions::from_mode(0o600)).unwrap();
        desk.succeed(&format!("{writer} mine --force"));
        assert!(
            fs::read(desk.path("mine")).unwrap() != PRECIOUS.as_bytes()
                && mode(&desk, "mine") == 0o600,
            "{writer}"
        );
    }
}

#[test]
fn a_forgotten_name_does_not_make_an_input_the_output() {
    let desk = Desk::new();
    ["a.games", "b.games"].into_iter().for_each(|name| desk.write(name, GAMES));
    ["g.sgf", "h.sgf"].into_iter().for_each(|name| desk.write(name, PRECIOUS));
    desk.write("g.pos", "h8i9\n");
    // Not even with the checkpoint that `--out a.net` would have left.
    desk.succeed(&format!("{} a.net", WRITERS[7].replace("a.games", "b.games")));
    for command in [
        "train --out a.games b.games",
        "convert --to pos --out g.sgf h.sgf",
        "convert g.pos --to sgf --out .",
    ] {
        assert!(desk.error(command).contains("is there already"), "{command}");
    }
    assert!(fs::read(desk.path("a.games")).unwrap() == GAMES && desk.read("g.sgf") == PRECIOUS);
}

#[test]
fn a_command_that_would_lose_nothing_can_be_repeated() {
    let desk = Desk::new();
    for command in [
        "convert h8i9 --to sgf --out a.sgf",
        "convert h8i9 --to psq --out .",
        "review h8i9 --nodes 200 --html a.html",
    ] {
        desk.succeed(command);
        desk.succeed(command);
    }
}

#[test]
fn an_analysis_is_not_replaced_and_a_second_one_adds_no_copy_of_its_branches() {
    let desk = Desk::new();
    let analyze =
        |source: &str, out: &str| format!("analyze {source} --move 3 --nodes 3000 --sgf {out}");
    desk.succeed(&analyze("h8i9j8", "rep.sgf"));
    let first = desk.read("rep.sgf");
    assert!(desk.error(&analyze("h8i9j8", "rep.sgf")).contains("--force"));
    desk.succeed(&analyze("rep.sgf", "again.sgf"));
    assert!(first.matches("(;").count() == 4 && desk.read("rep.sgf") == first, "{first}");
    assert_eq!(desk.read("again.sgf").matches(';').count(), first.matches(';').count());
}

#[test]
fn a_folder_of_other_files_is_not_taken_over() {
    let desk = Desk::new();
    desk.succeed(&format!("match {QUICK} --games 2 --out shard"));
    let commands = [
        &format!("match {QUICK} --games 2 --out"),
        "merge shard --out",
        "learn --time 0s --out",
        "board --no-open --state",
    ];
    for name in ["results.csv", "games/00001.sgf", "start.net", "study.sgf"] {
        desk.write(&format!("club/{name}"), PRECIOUS);
        for command in commands {
            assert!(
                desk.error(&format!("{command} club")).contains("club holds other files"),
                "{command}"
            );
        }
        assert_eq!(
            (
                desk.read(&format!("club/{name}")).as_str(),
                fs::read_dir(desk.path("club")).unwrap().count()
            ),
            (PRECIOUS, 1)
        );
        fs::remove_dir_all(desk.path("club")).unwrap();
    }
    for name in ["club/notes.txt", "club/.tmpNotes1"] {
        desk.write(name, PRECIOUS);
        fs::File::open(desk.path(name)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    desk.succeed(&format!("{} club --force", commands[0]));
    desk.succeed(&format!("{} club", commands[0]));
    assert!(desk.read("club/notes.txt") == PRECIOUS && desk.read("club/.tmpNotes1") == PRECIOUS);
}

#[test]
fn a_new_game_keeps_the_one_before_and_two_games_cannot_share_a_file() {
    let desk = Desk::new();
    let moves = |name: &str| {
        serde_json::from_str::<serde_json::Value>(&desk.read(name)).unwrap()["moves"].clone()
    };
    desk.type_in("play --operator --level 1", "position h8 i9\nresign\n");
    fs::set_permissions(desk.path("mizi-game.json"), Permissions::from_mode(0o600)).unwrap();
    let said = desk.type_in("play --operator", "new\nposition a1 b2\nresign\nposition c3 d4\n");
    assert!(said.contains("That game is kept in mizi-game.1.json."), "{said}");
    let kept = ["mizi-game.1.json", "mizi-game.2.json", "mizi-game.json"].map(moves);
    assert_eq!(kept, ["h8 i9 black-resigns", "a1 b2 black-resigns", "c3 d4"]);
    assert_eq!(mode(&desk, "mizi-game.1.json"), 0o600);

    let mut first = desk.start("play --save shared.json", &[]);
    wait_until("the game began", || desk.path("shared.json").exists());
    assert!(desk.error("play --save shared.json").contains("another run is using shared.json"));
    drop(first.stdin.take());
    assert!(first.wait().unwrap().success());
}

#[test]
fn text_that_cannot_be_decoded_is_not_written_over() {
    let desk = Desk::new();
    desk.write("gbk.sgf", b"(;GM[4]SZ[15]PB[\xD5\xC5\xC8\xFD];B[hh]C[\xBA\xDA\xC6\xE5];W[ig])");
    for command in [
        "convert gbk.sgf --to sgf --out",
        "convert gbk.sgf --to psq --out",
        "solve gbk.sgf --nodes 9 --sgf",
    ] {
        assert!(
            desk.error(&format!("{command} o")).contains("--encoding") && !desk.path("o").exists(),
            "{command}"
        );
        desk.succeed(&format!("{command} o --encoding gbk"));
        assert!(desk.read("o").contains("张三"));
        fs::remove_file(desk.path("o")).unwrap();
    }
    assert_eq!(desk.succeed("convert gbk.sgf --to pos"), "h8i9\n");
}

#[test]
fn openings_show_progress_keep_what_they_have_and_go_on() {
    let desk = Desk::new();
    let openings = |count: usize| format!("openings --nodes 2000 --count {count} --out f");
    let mut run = desk.start(&openings(1_000_000), &[]);
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.ends_with(" of 1000000 done.") && !line.starts_with("0 ")));
    signal("-INT", &run);
    assert_eq!(run.wait().unwrap().code(), Some(130));
    let kept = desk.read("f");
    let count = kept.lines().count();
    assert!(
        count > 0 && desk.error(&format!("{} --seed 1", openings(count + 1))).contains("--force")
    );
    desk.succeed(&openings(count + 1));
    assert!(desk.read("f").starts_with(&kept) && desk.read("f").lines().count() == count + 1);
}

#[test]
fn openings_that_run_out_are_kept_and_the_cause_is_named() {
    let desk = Desk::new();
    let args = "openings --size 7 --min-stones 1 --max-stones 1 --margin 50 --nodes 100 --out f";
    assert!(desk.error(&format!("{args} --count 11")).contains("no further even opening"));
    // Up to symmetry, that board has ten points.
    assert_eq!(desk.read("f").lines().count(), 10);
    desk.succeed(&format!("{args} --count 10"));
}

#[test]
fn an_interrupted_review_keeps_the_moves_that_it_judged() {
    let desk = Desk::new();
    let mut run = desk.start("review h8i9j8i8i7g9h9h10j7k6g10f11h7g7 --time 1s --sgf r.sgf", &[]);
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.ends_with(" done.") && !line.starts_with("0 ")));
    signal("-INT", &run);
    assert!(run.wait().unwrap().code() == Some(130) && desk.read("r.sgf").contains("C["));
}

#[test]
fn what_convert_writes_it_reads_back() {
    let desk = Desk::new();
    let game = format!("(;C[{}];B[hh];W[ig])", "x".repeat(60));
    desk.write("big.sgf", game.repeat(15_600_000 / game.len()));
    desk.succeed("convert big.sgf --to sgf --out all.sgf");
    assert!(desk.path("all.sgf").metadata().unwrap().len() > 16 << 20);
    assert_eq!(desk.succeed("convert all.sgf --to pos --game 7"), "h8i9\n");
    assert!(desk.error("convert big.sgf --to sgf --out all.txt").contains("could not read it"));
}

#[test]
fn control_characters_reach_only_a_file() {
    let desk = Desk::new();
    desk.write("escape.sgf", "(;SZ[15]PB[a\u{1b}[31m\u{7}\u{9b}];B[hh]C[\u{1b}[2J\ttab])");
    for out in ["", "--out /dev/stdout"] {
        let shown = desk.succeed(&format!("convert escape.sgf --to sgf {out}"));
        assert!(
            !shown.contains(|c: char| c.is_control() && c != '\n' && c != '\t')
                && shown.contains("[2J\ttab"),
            "{shown:?}"
        );
    }
    desk.succeed("convert escape.sgf --to sgf --out o.sgf");
    assert!(desk.read("o.sgf").contains("\u{1b}[2J"));
}

#[test]
fn a_report_names_no_local_folder() {
    let desk = Desk::new();
    desk.write("data", "");
    let option = format!("-o 'weights={}'", desk.path("data").display());
    desk.summary(&format!("match --games 1 --out out {option}"), &[ROW_0, "0,0"]);
    let (report, folder) = (desk.read("out/report.html"), desk.path("").canonicalize().unwrap());
    assert!(report.contains("INFO folder …/saved") && report.contains("…/data"));
    assert!(
        !report.contains(folder.file_name().unwrap().to_str().unwrap())
            && !report.contains(env!("CARGO_MANIFEST_DIR"))
    );
}
