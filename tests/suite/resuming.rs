//! A rerun goes on as its job began, or else names what differs and changes nothing.
#![cfg(all(feature = "cli", unix))]

use std::fs;

use crate::common::desk::{Desk, ROW_0, ROW_9, SCRIPTED};

const NETS: [&[u8]; 2] =
    [include_bytes!("../samples/net-v3.net"), include_bytes!("../samples/net-v1.net")];
const TRAIN: &str = "train a.games --out a.net";
const SMALL: &str = "--from random --shape cells=8,graph=32,rounds=1,trunk=32,hidden=32";

fn told(desk: &Desk, args: &str) -> String {
    let output = desk.run(args, &[]);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn each_job_keeps_its_options_and_knows_its_net_by_its_contents() {
    for job in [
        "play --level 1 --save job",
        "book build --size 7 --nodes 100 --episodes 2 --out job",
        "selfplay --size 9 --nodes 20 --games 1 --out job",
        "tune doubt --nodes 20 --size 9 --pairs 1 --out job",
    ] {
        let desk = Desk::new();
        desk.write("a.net", NETS[0]);
        desk.succeed(&format!("{job} -o book=off -o net=a.net"));
        let first = fs::read(desk.path("job")).unwrap();
        let said = told(&desk, job);
        // Only a game changes by being opened, since it notes when it was saved.
        let saved = fs::read(desk.path("job")).unwrap();
        assert!(saved == first || job.starts_with("play"), "{job}");
        assert!(
            said.contains("option book stays off") && said.contains("option net stays a.net"),
            "{job}: {said}"
        );
        for (change, named) in [
            ("-o book=shipped", "the book was off, now shipped"),
            ("-o net=off", "the net was "),
            ("-o solver=off", "option solver was not set, now off"),
            ("--rule renju", "rule was "),
        ] {
            let error = desk.error(&format!("{job} {change}"));
            assert!(error.contains(named), "{job}: {error}");
        }
        desk.write("a.net", NETS[1]);
        assert!(desk.error(job).contains("the net was "), "{job}");
        assert!(fs::read(desk.path("job")).unwrap() == saved, "{job}");

        desk.write("moved.net", NETS[0]);
        desk.succeed(&format!("{job} -o net=moved.net -o memory=9"));
        desk.succeed(&format!("{job} -o net=off --force"));
    }
}

#[test]
fn a_resumed_game_is_played_with_the_options_that_it_began_with() {
    let desk = Desk::new();
    let play =
        |rest: &str| desk.type_in(&format!("play --rule outer-open --level 7 {rest}"), "g2\n");
    assert!(play("--save with.json").contains("by book"));
    desk.succeed("play --rule outer-open --save without.json -o book=off");
    assert!(!play("--save without.json").contains("by book"));
    assert!(
        desk.succeed("play --save without.json -o book=shipped --force").contains("after 2 moves")
    );
}

#[test]
fn a_training_does_not_start_again_over_its_files() {
    let desk = Desk::new();
    desk.write("a.games", include_bytes!("../samples/selfplay-v2.games"));
    desk.write("b.games", include_bytes!("../samples/selfplay-v1.games"));
    desk.succeed(&format!("{TRAIN} {SMALL} --epochs 2"));
    let files = || ["a.net", "a.checkpoint"].map(|name| fs::read(desk.path(name)).unwrap());
    let saved = files();
    for (change, named) in [
        ("--epochs 3", "epochs was 2, now 3"),
        ("--learning-rate 0.1", "learning rate was 0.004, now 0.1"),
        ("--seed 1", "seed was 0, now 1"),
        ("--from shipped", "the start was "),
        ("b.games", "the data was "),
    ] {
        assert!(desk.error(&format!("{TRAIN} {change}")).contains(named), "{change}");
    }
    assert!(files() == saved);
    assert!(!desk.succeed(TRAIN).starts_with("0 examples"));
    assert!(desk.succeed(&format!("{TRAIN} {SMALL} --epochs 1 --force")).starts_with("0 examples"));
}

#[test]
fn a_tuning_resumes_after_its_options_default_has_changed() {
    let (desk, tune) =
        (Desk::new(), "--pairs 60 --size 11 --nodes 100 --rule freestyle -o net=off --out t.json");
    // The sample began from 9, which is no longer the default.
    for sample in [include_str!("../samples/tune-v2.json"), include_str!("../samples/tune-v3.json")]
    {
        desk.write("t.json", sample);
        assert!(
            desk.error(&format!("tune policy_temperature=3 {tune}"))
                .contains("policy_temperature start was 9.0, now 3.0")
        );
        assert!(desk.succeed(&format!("tune policy_temperature {tune}")).contains("60 of 60"));
    }
}

#[test]
fn a_data_set_of_each_version_takes_more_games_on_its_own_settings() {
    for sample in [
        &include_bytes!("../samples/selfplay-v2.games")[..],
        include_bytes!("../samples/selfplay-v3.games"),
    ] {
        let desk = Desk::new();
        desk.write("a.games", sample);
        assert!(desk.error("selfplay --out a.games --deep 9").contains("deep was 8, now 9"));
        let games = |said: String| said.split(' ').nth(1).unwrap().parse::<u32>().unwrap();
        let held = games(desk.succeed("selfplay --out a.games --games 0"));
        let more = format!("selfplay --out a.games --games {}", held + 1);
        assert!(held > 0 && told(&desk, &more).contains("seed stays 5"));
        assert_eq!(games(desk.succeed(&more)), held + 1);
    }
}

#[test]
fn a_brain_that_names_another_version_is_not_pooled_with_itself() {
    let desk = Desk::new();
    desk.write("pbrain-rival", format!("#!/bin/sh\necho \"name=\\\"R\\\", version=\\\"$(cat data)\\\"\"\nexec {SCRIPTED} {ROW_9}\n"));
    let play = |rest: &str| {
        format!("match --engine ./pbrain-rival --engine \"{SCRIPTED} {ROW_0}\" {rest}")
    };
    desk.write("data", "1");
    desk.succeed(&play("--games 2 --out out"));
    desk.succeed(&play("--games 4 --out first --shard 1/2"));
    desk.write("data", "2");
    desk.succeed(&play("--games 4 --out second --shard 2/2"));
    for command in [&play("--games 4 --out out"), "merge first second --out whole"] {
        assert!(
            desk.error(command)
                .contains("ABOUT was R 1, now R 2: restore it, or give --allow-rebuilt"),
            "{command}"
        );
    }
    assert!(!desk.path("out/games/00003.json").exists());
    desk.succeed(&play("--games 4 --out out --allow-rebuilt"));
    assert!(desk.read("out/report.html").contains("ABOUT was R 1, now R 2"));
}
