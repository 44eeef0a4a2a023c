//! Where and how the runner starts brains, and `mizi check`.
#![cfg(all(feature = "cli", unix))]

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::desk::{Desk, QUICK, ROW_0, ROW_9, SCRIPTED, counts, program, signal};
use crate::common::wait::wait_until;

const MIZI: &str = env!("CARGO_BIN_EXE_mizi");
const BRAIN: &str = env!("CARGO_BIN_EXE_pbrain-mizi");
const NET: &[u8] = include_bytes!("../samples/net-v1.net");

#[test]
fn a_brain_runs_in_its_own_folder_and_still_finds_the_callers_files() {
    let desk = Desk::new();
    desk.write("engines/a/pbrain-a", program("[ -f data -a -f \"$1\" ] || exit 1", ROW_0));
    ["engines/a/data", "run/best.net", "other/data"].iter().for_each(|name| desk.write(name, ""));
    let args = "match --games 1 --engine 'engines/a/pbrain-a run/best.net' -o 1:net=run/best.net";
    assert_eq!(
        counts(&desk.summary(&format!("{args} --out out"), &[ROW_9])),
        json!([1, 1, 0, 0, [0, 0]])
    );
    let heard = desk.read("engines/a/heard");
    let told = |key: &str| heard.lines().find_map(|line| line.strip_prefix(key)).unwrap();
    assert!(fs::exists(told("INFO net ")).unwrap() && told("INFO net ").starts_with('/'));
    assert!(
        told("INFO folder ").ends_with("out/brains/1/saved")
            && desk.path("out/brains/1/saved").is_dir()
    );
    assert!(desk.read("heard").contains("out/brains/2/saved"));

    desk.summary(&format!("{args} --dir 1:other --out moved"), &[ROW_9]);
    assert!(desk.read("other/heard").contains("BEGIN"));
}

#[test]
fn a_script_is_named_by_its_about() {
    let desk = Desk::new();
    desk.write("brain.sh", program("echo 'name=\"Ada\", version=\"2.1\", author=\"=A\"'", ROW_0));
    desk.write("mute.sh", program("", ROW_9));
    let summary =
        desk.summary("match --games 1 --engine 'sh brain.sh' --engine 'sh mute.sh' --out out", &[]);
    assert_eq!(summary["engines"], json!(["Ada", "mute"]));
    assert!(desk.read("out/report.html").contains(">2.1</td><td class=\"wraps\">=A</td>"));
    assert!(desk.read("out/standings.csv").contains("1,Ada,'2.1,'=A,1,"));
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_gomocup_zip_plays_with_the_leagues_program() {
    let desk = Desk::new();
    let (renju, other) = (program("[ -f data/book ] || exit 1", ROW_0), program("exit 1", ""));
    let files = [
        ("pbrain-a.exe", other.as_bytes()),
        ("pbrain-a_renju.exe", renju.as_bytes()),
        ("data/book", b""),
    ];
    desk.write("A.zip", zip(&files));
    let result =
        |rule| desk.summary(&format!("match --games 1 --engine A.zip --rule {rule}"), &[ROW_9]);
    assert_eq!(
        (&result("renju")["wins"], &result("renju")["engines"][0]),
        (&json!(1), &json!("A"))
    );
    assert_eq!(result("standard")["forfeits"], json!([1, 0]));

    desk.write("nested.zip", zip(&[("a/pbrain-a.exe", b"MZ")]));
    assert!(desk.error("match --engine nested.zip").contains("no pbrain-NAME.exe at its root"));
    desk.write("astray.zip", zip(&[("pbrain-a.exe", b"#!"), ("../../x", b"")]));
    assert!(desk.error("match --engine astray.zip").contains("leads out of the zip"));
}

#[test]
fn a_windows_brain_runs_through_wine_if_there_is_one() {
    let desk = Desk::new();
    desk.write("a/pbrain-a.exe", "MZ");
    desk.write("bin/wine", program("PATH=/usr/bin:/bin; echo \"$1\" > started", ROW_0));
    let run = |path: &str| {
        let mut command = Command::new(MIZI);
        command.args(["match", "--games", "1", "--nodes", "9", "--engine", "a/pbrain-a.exe"]);
        command.current_dir(desk.path("")).env("PATH", desk.path(path)).output().unwrap()
    };
    assert!(String::from_utf8_lossy(&run("none").stderr).contains("needs Wine"));
    assert!(run("bin").status.success() && desk.read("a/started").ends_with("a/pbrain-a.exe\n"));
}

#[test]
fn a_waiting_brain_is_suspended_on_request_and_still_dies_with_the_runner() {
    let state = |desk: &Desk| {
        let output =
            Command::new("ps").args(["-o", "stat=", "-p", desk.read("pid").trim()]).output();
        output.unwrap().stdout.trim_ascii().first().copied()
    };
    for (flag, is_suspended) in [("", false), ("--suspend", true)] {
        let desk = Desk::new();
        let scripts = ["'echo $$ > pid; echo 0,0'", "'touch thinking; sleep 60'"];
        let mut runner = desk.start(&format!("match --turn-time 60s {flag}"), &scripts);
        wait_until("White is thinking", || desk.path("thinking").exists());
        wait_until("Black is as it should be", || (state(&desk) == Some(b'T')) == is_suspended);
        runner.kill().and_then(|()| runner.wait()).unwrap();
        wait_until("Black has ended", || state(&desk).is_none_or(|letter| letter == b'Z'));
    }
    assert_eq!(Desk::new().game("--suspend", ROW_0, ROW_9)["ending"], "five");
}

#[test]
fn stopping_the_runner_costs_no_brain_its_game() {
    let desk = Desk::new();
    let black =
        "'touch thinking; while [ ! -e go ]; do sleep 0.02; done; echo 0,0' 1,0 2,0 3,0 4,0";
    let runner =
        desk.start("match --games 1 --turn-time 2s --tolerance 0s --json", &[black, ROW_9]);
    wait_until("Black is thinking", || desk.path("thinking").exists());
    signal("-STOP", &runner);
    std::thread::sleep(Duration::from_millis(2500));
    desk.write("go", "");
    signal("-CONT", &runner);
    let summary = serde_json::from_slice(&runner.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(counts(&summary), json!([1, 1, 0, 0, [0, 0]]));
}

#[test]
fn a_net_is_found_from_the_tournament_file_or_not_at_all() {
    let desk = Desk::new();
    desk.write(
        "ev/n.toml",
        "games = 1\nsize = 7\n[each]\nnodes = 9\n[[engine]]\noptions.net = 'a.net'\n[[engine]]",
    );
    desk.write("a.net", NET);
    assert!(desk.error("tournament ev/n.toml").contains("ev/a.net"));
    fs::rename(desk.path("a.net"), desk.path("ev/a.net")).unwrap();
    assert_eq!(desk.summary("tournament ev/n.toml", &[])["warnings"], json!([]));

    let output = desk
        .run(&format!("match --games 1 {QUICK} --engine '{BRAIN}' -o 1:net=none.net --json"), &[]);
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("mizi rejected an option"),
        "{output:?}"
    );
    assert!(String::from_utf8_lossy(&output.stdout).contains("none.net"));
}

#[test]
fn a_mizi_conf_is_recorded_and_shown() {
    let desk = Desk::new();
    desk.write("bin/mizi", fs::read(MIZI).unwrap());
    let run = |conf: &str| {
        desk.write("bin/mizi.conf", conf);
        let mut command = Command::new(desk.path("bin/mizi"));
        command.args(format!("match --games 1 {QUICK} --out out").split(' '));
        command.current_dir(desk.path("")).output().unwrap()
    };
    assert!(
        String::from_utf8_lossy(&run("# mine\nnet off\n").stdout).contains("mizi.conf: net off")
    );
    assert!(
        desk.read("out/event.json").contains("net off")
            && desk.read("out/report.html").contains("net off")
    );
    assert!(
        String::from_utf8_lossy(&run("search mcts").stderr).contains("mizi.conf was \"net off\"")
    );
}

#[test]
fn an_error_is_named_without_waiting_for_the_clock() {
    let game = Desk::new().game("--turn-time 1h", ROW_0, "'echo ERROR no such board'");
    assert_eq!(game["reason"], "White answered a request for a move with ERROR no such board");
    let late = "'echo ERROR unknown INFO key; sleep 1.5; echo 0,0' 1,0 2,0 3,0 4,0";
    assert_eq!(Desk::new().game("--turn-time 1h", late, ROW_9)["ending"], "five");
}

#[test]
fn the_log_has_every_line_and_overruns_are_counted() {
    let desk = Desk::new();
    let black = "'echo noise >&2; echo MESSAGE eval 200; sleep 0.3; echo 0,0' 1,0 2,0 3,0 4,0";
    let game = desk.game(
        "--log --name 1:Ann --turn-time 1:100ms --turn-time 2:1m --tolerance 1m",
        black,
        ROW_9,
    );
    let log = desk.read("out/games/00001.log");
    for line in ["Ann > START 15", "Ann ! noise", "Ann < 4,0", "Ann > END", "> TURN 3,0"] {
        assert!(log.contains(line), "{log}");
    }
    let [ann, other] = [0, 1].map(|seat| game["conduct"][seat]["overruns"].as_u64().unwrap());
    assert!(ann >= 1 && other == 0 && game["conduct"][0]["memory"].as_u64() > Some(0), "{game}");
    assert!((game["moves"][0]["win_rate"].as_f64().unwrap() - 0.731).abs() < 0.001);
}

/// The trials that a brain does not pass, with their grades.
fn faults(desk: &Desk, brain: &str) -> (bool, Vec<String>) {
    let output = desk.run(&format!("check --json {brain}"), &[]);
    let lines = String::from_utf8(output.stdout).unwrap();
    let findings: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(findings.len() > 10, "{}", String::from_utf8_lossy(&output.stderr));
    let faults = findings.iter().filter(|finding| finding["grade"] != "pass");
    (
        output.status.success(),
        faults.map(|it| format!("{} {} {}", it["grade"], it["trial"], it["detail"])).collect(),
    )
}

#[test]
fn check_passes_mizi() {
    assert_eq!(
        faults(&Desk::new(), &format!("'{BRAIN}' --rule renju -o max_node=500")),
        (true, vec![])
    );
}

#[test]
fn check_finds_what_would_forfeit() {
    let desk = Desk::new();
    desk.write("noisy", format!("#!/bin/sh\necho ready >&2\nexec '{BRAIN}'"));
    let (is_ok, found) = faults(&desk, "./noisy -o max_node=50");
    assert!(!is_ok && found.len() == 1 && found[0].contains("on stderr"), "{found:?}");

    desk.write("blind", format!("#!/bin/sh\nsed -u 's/\\r//' | {SCRIPTED} 7,7 7,7"));
    let found = faults(&desk, "./blind --rule renju").1.join("\n");
    for fault in ["7,7, which is occupied", "forbidden to Black", "\"warning\" \"ABOUT"] {
        assert!(found.contains(fault), "{found}");
    }
}

#[test]
fn any_brains_options_can_be_tuned_and_the_run_extended() {
    let desk = Desk::new();
    let tune = |pairs: u32| {
        let args = format!(
            "tune --engine '{BRAIN}' vcf_nodes=60:20:0..1000 doubt=0.5:0.1:0..1 -o memory=1"
        );
        let output =
            desk.run(&format!("{args} --nodes 30 --size 9 -j 1 --out t.json --pairs {pairs}"), &[]);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(tune(2).contains("After 2 of 2 pairs"));
    let longer = tune(3);
    assert!(
        longer.contains("After 3 of 3") && longer.contains("\nvcf_nodes ") && longer.contains('±'),
        "{longer}"
    );
    let refused = desk
        .error(&format!("tune --engine '{BRAIN}' doubt=5.0:1 --nodes 30 --size 9 --out u.json"));
    assert!(refused.contains("rejected an option"), "{refused}");
}
