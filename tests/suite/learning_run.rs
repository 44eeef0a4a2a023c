//! `mizi learn` and its workers, as a person or a scheduler runs them.
#![cfg(all(unix, feature = "cli"))]

use std::collections::HashSet;
use std::fs;

use crate::common::desk::{Desk, signal};
use crate::common::wait::wait_until;
use serde_json::Value;

const QUICK: &str = "--size 11 --nodes 100 --games-per-opening 2";
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples");

/// From the tests' own net, which keeps its shape.
fn small(rest: &str) -> String {
    let shape = "cells=16,graph=64,rounds=3,trunk=64,hidden=32";
    format!("learn {QUICK} -o 'net={SAMPLES}/net-v3.net' --shape {shape} {rest}")
}

fn output(desk: &Desk, args: &str) -> String {
    let output = desk.run(args, &[]);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn history(desk: &Desk, run: &str) -> Value {
    serde_json::from_str(&desk.read(&format!("{run}/learn.json"))).unwrap()
}

fn copy_samples(desk: &Desk, copies: &[(&str, &str)]) {
    for (sample, name) in copies {
        desk.write(name, fs::read(format!("{SAMPLES}/{sample}")).unwrap());
    }
}

/// Each data set's name, and the seed that it names in its settings.
fn data_sets(desk: &Desk, run: &str) -> Vec<(String, String)> {
    let names =
        fs::read_dir(desk.path(run)).into_iter().flatten().map(|entry| entry.unwrap().file_name());
    let names =
        names.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".games"));
    let seed = |name: &str| {
        let text =
            String::from_utf8_lossy(&fs::read(desk.path(run).join(name)).unwrap()).into_owned();
        text.split_once("seed").unwrap().1.split('}').next().unwrap().to_owned()
    };
    names.map(|name| (name.clone(), seed(&name))).collect()
}

#[test]
fn a_run_resumes_and_one_that_starts_from_its_best_net_goes_on_with_new_seeds() {
    let desk = Desk::new();
    let first = output(&desk, &small("--out run --first-games 8 --games 4 --generations 2"));
    assert!(
        first.contains("Generation 3: ") && first.contains("Annealed into run/best.net"),
        "{first}"
    );
    // The run may be moved, and its old games deleted.
    fs::rename(desk.path("run"), desk.path("moved")).unwrap();
    let mut seeds = data_sets(&desk, "moved");
    fs::remove_file(desk.path("moved/0002-1.games")).unwrap();
    let second = output(&desk, &small("--out moved --games 4 --generations 3"));
    assert!(
        second.contains("Generation 4: ")
            && !second.contains("Generation 3")
            && !second.contains("Leaving"),
        "{second}"
    );
    assert_eq!(desk.read("moved/yardstick.svg").matches("<circle").count(), 4);
    assert!(!output(&desk, &small("--out moved --time 0s")).contains("Annealed"));

    let shipped = small("--out next --games 4 --generations 1 -o net=moved/best.net");
    assert!(output(&desk, &shipped).contains("Generation 5: "));
    let [before, after] = ["moved", "next"].map(|run| history(&desk, run));
    let (last, next) =
        (&before["generations"][2]["annealed"], &after["generations"][0]["annealed"]);
    assert_eq!(after["origin"], *last);
    // So few games move it next to nowhere, rather than far off.
    assert!(
        next["value"].as_f64().unwrap() < 1.005 * last["value"].as_f64().unwrap(),
        "{last} {next}"
    );
    seeds
        .extend(data_sets(&desk, "moved").into_iter().filter(|(name, _)| name.starts_with("0004")));
    seeds.extend(data_sets(&desk, "next"));
    assert_eq!(seeds.iter().map(|(_, seed)| seed).collect::<HashSet<_>>().len(), 4, "{seeds:?}");
}

#[test]
fn a_run_from_nothing_learns_from_the_patterns_and_then_from_its_own_net() {
    let desk = Desk::new();
    let flags = "--first-games 30 --games 2 --generations 2 --reuse 20 --learning-rate 0.02 --shape graph=32,rounds=1";
    output(&desk, &format!("learn {QUICK} -o net=off {flags}"));
    let history = history(&desk, "mizi-run");
    let policy =
        |index: usize| history["generations"][index]["averaged"]["policy"].as_f64().unwrap();
    // A net that knows nothing has a loss of 3.47.
    assert!(history["start"].is_null() && policy(0).max(policy(1)) < 3.0, "{history}");
    let first = fs::read(desk.path("mizi-run/0001-1.games")).unwrap();
    let second = fs::read(desk.path("mizi-run/0002-1.games")).unwrap();
    let is_by_patterns = |bytes: &[u8]| bytes.windows(15).any(|it| it == br#""the net":"off""#);
    assert!(is_by_patterns(&first) && !is_by_patterns(&second));
}

#[test]
fn workers_feed_the_run_and_follow_its_net_and_one_that_is_killed_leaves_its_games() {
    let desk = Desk::new();
    let [mut doomed, worker] =
        [(); 2].map(|()| desk.start("learn --out run --worker -j 1 --time 3m", &[]));
    output(&desk, &small("--out run --generations 0"));
    let length = |name: &str| fs::metadata(desk.path(name)).map_or(0, |file| file.len());
    wait_until("both workers play", || {
        length("run/0002-1.games").min(length("run/0002-2.games")) > 10_000
    });
    doomed.kill().unwrap();
    doomed.wait().unwrap();

    // Four games of its own would not have as many positions.
    let said = output(&desk, &small("--out run --games 4 --generations 1"));
    assert!(!said.contains("Leaving"), "{said}");
    assert!(history(&desk, "run")["generations"][0]["positions"].as_u64().unwrap() > 200, "{said}");
    wait_until("the worker takes up the new net", || length("run/0003-1.games") > 1000);
    signal("-TERM", &worker);
    assert_eq!(worker.wait_with_output().unwrap().status.code(), Some(130));
    let seeds = data_sets(&desk, "run");
    assert_eq!(seeds.iter().map(|(_, seed)| seed).collect::<HashSet<_>>().len(), seeds.len());
    assert!(fs::read(desk.path("run/0003-1.games")).unwrap().windows(5).any(|it| it == b"11x11"));
    assert_eq!(desk.run("learn --out run --worker --nodes 5", &[]).status.code(), Some(2));
}

#[test]
fn a_damaged_data_set_is_named_once_and_stops_no_run() {
    let desk = Desk::new();
    let mut bytes = fs::read(format!("{SAMPLES}/selfplay-v2.games")).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    desk.write("run/theirs.games", &bytes);
    let said = output(&desk, &small("--out run --games 2 --generations 2"));
    assert_eq!(said.matches("theirs.games").count(), 1, "{said}");
    assert!(history(&desk, "run")["generations"][0]["positions"].as_u64().unwrap() > 200, "{said}");
    assert!(fs::read(desk.path("run/theirs.games")).unwrap() == bytes);
}

#[test]
fn a_folder_with_someone_elses_net_is_refused() {
    let desk = Desk::new();
    desk.write("club/best.net", "mine");
    assert!(desk.error(&small("--out club")).contains("holds other files, such as best.net"));
    assert_eq!(desk.read("club/best.net"), "mine");
}

#[test]
fn a_run_of_version_1_goes_on_from_its_last_net_and_keeps_its_gates() {
    let desk = Desk::new();
    let released = include_str!("../samples/learn-v1.json");
    desk.write("run/learn.json", released.replace("\"number\": 1", "\"number\": 21"));
    copy_samples(&desk, &[("net-v2.net", "run/0021.net"), ("selfplay-v2.games", "run/0021.games")]);
    // It was cut off in the self-play of the next generation.
    copy_samples(&desk, &[("selfplay-v1.games", "run/0022.games")]);
    let said = output(&desk, &format!("learn {QUICK} --out run --games 2 --generations 2"));
    assert!(
        said.contains("Going on from generation 21")
            && said.contains("Generation 22: 227 new positions"),
        "{said}"
    );
    let history = history(&desk, "run");
    let old = &history["generations"][0];
    assert!(
        history["version"] == 2 && old["gate"][0] == 6 && old["is_promoted"] == false,
        "{history}"
    );
    assert!(output(&desk, "yardstick run/best.net").contains("generation 22, 23992170 positions"));
}

#[test]
fn a_history_of_version_2_is_kept_as_it_grows() {
    let desk = Desk::new();
    copy_samples(&desk, &[("learn-v2.json", "run/learn.json"), ("net-v2.net", "run/latest.net")]);
    let before = history(&desk, "run");
    output(&desk, &format!("learn {QUICK} --out run --games 2 --generations 3"));
    let after = history(&desk, "run");
    assert_eq!(after["origin"], before["origin"]);
    assert_eq!(after["generations"][0], before["generations"][0]);
}
