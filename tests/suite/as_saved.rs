//! Records as other programs save them and as people paste them, through the command line.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;

use regex_lite::Regex;
use serde_json::Value;

use crate::common::program;

struct Run {
    is_ok: bool,
    stdout: String,
    stderr: String,
}

fn mizi(folder: &Path, args: &[&str], stdin: &str) -> Run {
    let output = program::mizi().current_dir(folder).args(args).write_stdin(stdin).output();
    let output = output.unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { is_ok: output.status.success(), stdout, stderr }
}

fn run(folder: &Path, args: &str) -> Run {
    mizi(folder, &args.split(' ').collect::<Vec<_>>(), "")
}

fn refusal(folder: &Path, args: &str) -> String {
    let run = run(folder, args);
    assert!(!run.is_ok && run.stderr.len() < 500, "{args}: {}", run.stderr);
    run.stderr
}

fn tests() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests"))
}

#[test]
fn each_sample_gives_its_answer() {
    let folder = tests().join("as-saved");
    let index = fs::read_to_string(folder.join("index.jsonl")).unwrap();
    assert_eq!(index.lines().count(), 26);
    for line in index.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let args: Vec<&str> =
            case["args"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
        let Run { is_ok, stdout, stderr } = mizi(&folder, &args, "");
        assert_eq!(is_ok, case["refused"].is_null(), "{line}: {stderr}");
        assert!(case["prints"].as_str().is_none_or(|it| it == stdout.trim()), "{line}: {stdout}");
        for (key, text) in [("matches", &stdout), ("warns", &stderr), ("refused", &stderr)] {
            let pattern = case[key].as_str().unwrap_or_default();
            assert!(Regex::new(pattern).unwrap().is_match(text), "{line}: {text}");
        }
    }
    assert!(run(&folder, "convert white-first.sgf --to pos").stderr.contains("swapped"));
    let contest = run(&folder, "convert contest-c5.txt --to sgf --encoding gbk");
    assert!(contest.stdout.contains("PB[甲队]") && contest.stdout.contains("RE[W+1]"));
}

#[test]
fn a_position_can_be_pasted_in_any_way() {
    let board = |args: &[&str], stdin| {
        let run = mizi(tests(), &[&["analyze", "--nodes", "10"], args].concat(), stdin);
        assert!(
            run.stdout.starts_with("freestyle") && run.stdout.contains("15x15"),
            "{}",
            run.stderr
        );
        run.stdout.split("to move").next().unwrap().to_owned()
    };
    let expected = board(&["h8i9j10"], "");
    for args in [
        &["1. h8 i9 2. j10"][..],
        &["1.", "h8", "i9", "2.", "j10"],
        &["h8/i9/j10"],
        &["https://www.gomocalc.com/#/h8i9j10"],
        &["(;GM[4];B[hh];W[ig];B[jf])"],
        &["-"],
    ] {
        assert_eq!(board(args, "h8\ni9\nj10\n"), expected, "{args:?}");
    }
    assert!(refusal(tests(), "solve missing.psq").contains("cannot read missing.psq"));
    let played = mizi(tests(), &["play"], "position (;B[hh];W[ig])\nmoves\n");
    assert!(played.stdout.contains("h8") && played.stdout.contains("i9"), "{}", played.stdout);
}

#[test]
fn a_records_rule_is_the_one_that_is_used() {
    let solved = run(tests(), "solve as-saved/opening-rule.sgf --nodes 1000 --json");
    assert!(
        solved.stdout.contains("\"rule\":\"renju\"") && !solved.stdout.contains("\"line\":\"h8")
    );

    let sgf = run(tests(), "convert g2h8i9 --rule outer-open --to sgf").stdout;
    let review = mizi(tests(), &["review", "-", "--nodes", "200"], &sgf).stdout;
    assert!(review.contains("outer-open") && !review.contains("h8 was better"), "{review}");
}

#[test]
fn an_events_game_has_the_events_terms() {
    let [json, sgf] = ["json", "sgf"].map(|kind| {
        run(tests(), &format!("convert samples/event-v1/games/00001.{kind} --to sgf")).stdout
    });
    let facts = Regex::new(r"EV\[.*?\]RO\[1\]|C\[opening move\]").unwrap();
    assert_eq!(facts.replace_all(&json, ""), sgf);
    assert!(
        run(tests(), "review samples/event-v1/games/00001.json --nodes 50 --from 11")
            .stdout
            .contains("renju")
    );
}

#[test]
fn many_files_make_one_collection_or_one_file_each() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, read) =
        (folder.path(), |name| fs::read_to_string(folder.path().join(name)).unwrap());
    fs::write(folder.join("a.txt"), "h8i9\nh8h9\n").unwrap();
    fs::write(folder.join("b.sgf"), "(;B[ao])").unwrap();
    fs::write(folder.join("bad.sgf"), "(;B[ao];W[ao])(;B[bn])").unwrap();
    fs::create_dir(folder.join("out")).unwrap();

    assert!(run(folder, "convert a.txt b.sgf --to sgf --out all.sgf").is_ok);
    assert_eq!(run(folder, "convert all.sgf --to pos").stdout, "h8i9\nh8h9\na1\n");
    assert!(run(folder, "convert a.txt b.sgf --to psq --out out").is_ok);
    assert!(read("out/a-2.psq").contains("8,9,0") && read("out/b.psq").contains("1,1,0"));
    assert!(refusal(folder, "convert all.sgf --to psq").contains("3 games"));
    assert!(refusal(folder, "convert bad.sgf --to pos").contains("game 1: move 2: a1 is occupied"));
    assert_eq!(run(folder, "convert bad.sgf --to pos --skip-bad").stdout, "b2\n");
}

#[test]
fn no_output_replaces_an_input_and_a_bad_one_is_found_first() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("g.sgf"), "(;B[hh])").unwrap();
    fs::copy(tests().join("samples/selfplay-v2.games"), folder.join("a.games")).unwrap();
    for args in [
        "convert g.sgf --to pos --out ./g.sgf",
        "convert g.sgf --to sgf --out .",
        "review g.sgf --html g.sgf",
        "train a.games --out a.games",
        "train . --out a.games",
    ] {
        assert!(refusal(folder, args).contains("is an input"), "{args}");
    }
    assert_eq!(fs::read_to_string(folder.join("g.sgf")).unwrap(), "(;B[hh])");
    // Each of these would work for hours.
    for args in [
        "train a.games --epochs 100000 --out none/x",
        "openings --count 100000 --out none/x",
        "review g.sgf --time 9h --html none/x",
    ] {
        assert!(refusal(folder, args).contains("cannot write none/x"), "{args}");
    }
}

#[test]
fn a_second_run_on_one_file_is_refused() {
    for args in ["book build --out x --episodes 1000000 -j 1", "tune exploration --out x -j 1"] {
        let folder = tempfile::tempdir().unwrap();
        let mut first = std::process::Command::new(env!("CARGO_BIN_EXE_mizi"));
        let first = first.current_dir(&folder).args(args.split(' '));
        let mut first = first.stderr(std::process::Stdio::null()).spawn().unwrap();
        while !folder.path().join("x").exists() && first.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let second = run(folder.path(), args);
        first.kill().and_then(|()| first.wait()).unwrap();
        assert!(second.stderr.contains("another run is using x"), "{}", second.stderr);
    }
}

#[test]
fn a_data_set_that_ends_in_zeros_keeps_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let (args, path) =
        ("selfplay --size 11 --nodes 50 -j 1 --games 3 --out a", folder.path().join("a"));
    assert!(run(folder.path(), args).is_ok);
    let whole = fs::read(&path).unwrap();
    for lost in [0, 20] {
        fs::write(&path, [&whole[..whole.len() - lost], &[0; 4096]].concat()).unwrap();
        let resumed = run(folder.path(), args);
        assert!(resumed.stdout.contains("3 games"), "{}", resumed.stderr);
        assert!(fs::read(&path).unwrap().starts_with(&whole[..whole.len() / 2]));
    }
}

#[test]
fn other_peoples_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("p.jsonl"), r#"{"id":"a\u001b[2J\nb","black":"h8","white":""}"#).unwrap();
    assert!(run(folder, "solve --suite p.jsonl --nodes 1").stdout.starts_with("a\\u{1b}[2J\\nb: "));
    let engines = "[each]\nnodes = 10\n[[engine]]\nname = \"x\\u001b\\ny\"\n[[engine]]\n";
    fs::write(
        folder.join("t.toml"),
        format!("name = \"e\\u001b\"\ngames = 1\nsize = 7\n{engines}"),
    )
    .unwrap();
    let Run { is_ok, stdout, stderr } = run(folder, "tournament t.toml");
    assert!(is_ok && stdout.contains("x\\u{1b}\\ny") && !(stdout + &stderr).contains('\x1B'));
}

#[test]
fn a_toml_error_is_short_and_says_what_to_do() {
    let folder = tempfile::tempdir().unwrap();
    let error = |text: &str| {
        fs::write(folder.path().join("t.toml"), text).unwrap();
        refusal(folder.path(), "tournament t.toml")
    };
    assert!(error(&"a,".repeat(7_000_000)).contains("line 1 is over the limit"));
    assert!(error(&format!("\ngames = \"{}\"", "x".repeat(50_000))).contains("line 2"));
    for path in [r"C:\Users\me\pbrain.exe", r"C:\temp\brain.exe", r"D:\go\pbrain.exe"] {
        assert!(
            error(&format!("[[engine]]\ncommand = \"{path}\"\n[[engine]]"))
                .contains("single quotes")
        );
    }
}
