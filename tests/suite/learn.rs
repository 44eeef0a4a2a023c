//! Self-play, training and tuning, as a person runs them.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;

const QUICK: &str = "--size 11 --nodes 100";
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples");

fn mizi(folder: &Path, args: &str) -> Assert {
    cargo_bin_cmd!("mizi").current_dir(folder).args(args.split(' ')).assert()
}

fn output(folder: &Path, args: &str) -> String {
    String::from_utf8(mizi(folder, args).success().get_output().stdout.clone()).unwrap()
}

fn error(folder: &Path, args: &str) -> String {
    String::from_utf8(mizi(folder, args).code(1).get_output().stderr.clone()).unwrap()
}

/// The number that comes before `word`, or after it, on the last line that has that word.
fn number_by(text: &str, word: &str) -> f64 {
    let line = text.lines().rfind(|line| line.contains(word)).expect(text);
    let (before, after) = line.split_once(word).unwrap();
    let number = |text: Option<&str>| text?.trim_end_matches(',').parse().ok();
    number(after.split_whitespace().next())
        .or(number(before.split_whitespace().last()))
        .expect(line)
}

#[test]
fn shards_and_a_torn_file_come_to_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let play = |rest: &str| {
        output(folder.path(), &format!("selfplay {QUICK} --games 8 --games-per-opening 3 {rest}"))
    };
    let positions = |rest: &str| number_by(&play(rest), "games,");
    let whole = positions("--out whole.games -j 1");
    assert_eq!(
        positions("--out a.games --shard 1/2") + positions("--out b.games --shard 2/2"),
        whole
    );

    let bytes = fs::read(folder.path().join("whole.games")).unwrap();
    for length in [bytes.len() - 1, bytes.len() / 2] {
        fs::write(folder.path().join("torn.games"), &bytes[..length]).unwrap();
        assert_eq!(positions("--out torn.games"), whole);
        assert!(play("--out torn.games").contains(": 8 games"));
    }
}

#[test]
fn a_data_set_that_is_damaged_or_of_other_settings_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (command, path) =
        (format!("selfplay {QUICK} --games 3 --out a.games"), folder.path().join("a.games"));
    output(folder.path(), &command);
    let bytes = fs::read(&path).unwrap();
    assert!(error(folder.path(), &format!("{command} --seed 5")).contains("seed was 0, now 5"));
    let other = error(folder.path(), &format!("{command} -o exploration=2"));
    assert!(other.contains("option exploration was not set, now 2"), "{other}");
    for index in (0..bytes.len()).step_by(bytes.len() / 12).chain([8, 12, 15]) {
        let mut damaged = bytes.clone();
        damaged[index] ^= 0x40;
        fs::write(&path, &damaged).unwrap();
        assert!(error(folder.path(), &command).contains("a.games: "), "{index}");
        assert!(fs::read(&path).unwrap() == damaged);
    }
    assert!(error(folder.path(), "train a.games --out a.net").contains("the data set is damaged"));
    assert!(error(folder.path(), "train . --from a.games --out a.net").contains("not a Mizi net"));
}

#[test]
fn a_data_set_of_version_1_keeps_its_games_and_takes_more() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.games");
    fs::copy(format!("{SAMPLES}/selfplay-v1.games"), &path).unwrap();
    let play = |rest: &str| format!("selfplay {QUICK} --out a.games {rest}");
    assert!(error(folder.path(), &play("--seed 1")).contains("other settings"));
    assert!(fs::read(&path).unwrap() == include_bytes!("../samples/selfplay-v1.games"));

    let kept = output(folder.path(), &play("--games 1"));
    assert!(kept.contains(" 227 positions"), "{kept}");
    let games = number_by(&kept, "a.games:") + 2.0;
    for _ in 0..2 {
        let more = output(folder.path(), &play(&format!("--games {games}")));
        assert!(number_by(&more, "a.games:") == games && number_by(&more, "games,") > 227.0);
    }
}

#[test]
fn training_on_the_version_1_sample_lowers_the_loss_and_gives_a_net_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{SAMPLES}/selfplay-v1.games"), folder.path().join("a.games")).unwrap();
    let first = output(
        folder.path(),
        "train . --from random --epochs 120 --learning-rate 0.02 --out a.net",
    );
    let second = output(folder.path(), "train . --from a.checkpoint --epochs 10 --out b.net");
    let untrained = first.lines().next().unwrap();
    assert!(untrained.starts_with("0 examples") && second.contains(" units dead"), "{first}");
    assert!(number_by(&second, "policy") < 0.7 * number_by(untrained, "policy"), "{first}{second}");
    assert!(
        first.contains("a.net: generation 1, 227 positions") && second.contains("generation 2"),
        "{first}"
    );
    assert!(output(folder.path(), "analyze h8i9 --nodes 500 --option net=b.net").contains(" 3. "));

    let frozen = format!("--held-out {SAMPLES}/selfplay-v2.games");
    let tested = output(folder.path(), &format!("train . --epochs 1 --out c.net {frozen}"));
    assert!(number_by(&tested, "held out, value") > 0.0, "{tested}");
}

#[test]
fn a_net_keeps_its_opinions_through_no_epochs_and_grows_but_never_shrinks() {
    let folder = tempfile::tempdir().unwrap();
    let (old, games) = (format!("{SAMPLES}/net-v1.net"), format!("{SAMPLES}/selfplay-v2.games"));
    let train =
        format!("train {games} --from {old} --epochs 0 --out a.net --shape graph=96,rounds=3");
    output(folder.path(), &train);
    let [old, new] = [&old, "a.net"].map(|net| output(folder.path(), &format!("yardstick {net}")));
    assert!(new.contains("graph=96,rounds=3,") && old.contains("graph=32,rounds=1,"), "{old}{new}");
    assert!(old.lines().skip(1).eq(new.lines().skip(1)) && new.lines().count() == 7, "{old}{new}");
    let shrink = format!("train {games} --from a.net --out b.net --shape graph=64");
    assert!(error(folder.path(), &shrink).contains("a net can only grow"));
}

#[test]
fn a_probe_keeps_one_position_of_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let played =
        output(folder.path(), &format!("selfplay {QUICK} --games 12 --probe 500 --out a.games"));
    assert!(
        played.contains(" 12 games") && (6.0..=12.0).contains(&number_by(&played, "games,")),
        "{played}"
    );
}

#[test]
fn tuning_climbs_from_a_bad_value_and_resumes_only_its_own_run() {
    let folder = tempfile::tempdir().unwrap();
    let tune = |rest: &str| {
        format!(
            "tune policy_temperature=9:4 --pairs 60 {QUICK} --rule freestyle -o net=off -j 1 {rest}"
        )
    };
    let tuned = output(folder.path(), &tune("--out new.json"));
    assert!(number_by(&tuned, "policy_temperature") < 7.0, "{tuned}");

    // A run of version 1, with one pair to go.
    fs::copy(format!("{SAMPLES}/tune-v1.json"), folder.path().join("old.json")).unwrap();
    assert!(
        error(folder.path(), &tune("--out old.json -o solver=off")).contains("net=off, solver=off")
    );
    let resumed = output(folder.path(), &tune("--out old.json"));
    assert!(
        resumed.contains("60 of 60")
            && (number_by(&resumed, "policy_temperature") - 2.5).abs() < 0.3,
        "{resumed}"
    );
    // One of version 2 keeps its record of the noise.
    fs::copy(format!("{SAMPLES}/tune-v2.json"), folder.path().join("kept.json")).unwrap();
    assert!(output(folder.path(), &tune("--out kept.json")).contains("60 of 60"));
    let kept = fs::read(folder.path().join("kept.json")).unwrap();
    let kept: serde_json::Value = serde_json::from_slice(&kept).unwrap();
    assert!((0.25..0.3).contains(&kept["noise"].as_f64().unwrap()), "{kept}");
    assert!((2.2..2.8).contains(&kept["values"][0].as_f64().unwrap()), "{kept}");
}

#[test]
fn tuning_on_positions_climbs_from_a_bad_value_and_resumes_only_on_the_same_positions() {
    let folder = tempfile::tempdir().unwrap();
    let net = format!("-o net={SAMPLES}/net-v3.net");
    output(folder.path(), &format!("selfplay --games 40 --out a.games {net}"));
    let tune = format!("tune policy_temperature=0.1:2 --nodes 400 --pairs 800 -j 1 {net}");
    let tuned = output(folder.path(), &format!("{tune} --positions a.games --out a.json"));
    assert!(number_by(&tuned, "policy_temperature") > 2.0, "{tuned}");
    assert!(tuned.contains("800 of 800 pairs at 400 nodes a move, hard positions"), "{tuned}");
    let by_games = error(folder.path(), &format!("{tune} --out a.json"));
    assert!(by_games.contains("was Mizi on positions, now Mizi"), "{by_games}");
    let again = "tune policy_temperature --pairs 810 --out a.json --positions";
    output(folder.path(), &format!("selfplay --games 8 --seed 1 --out b.games {net}"));
    let other_data = error(folder.path(), &format!("{again} b.games"));
    assert!(other_data.contains("the data was "), "{other_data}");
    let longer = output(folder.path(), &format!("{again} a.games"));
    assert!(longer.contains("810 of 810 pairs at 400 nodes a move"), "{longer}");
    let no_nodes = error(folder.path(), "tune doubt --positions a.games --out b.json");
    assert!(no_nodes.contains("--positions needs --nodes"), "{no_nodes}");
    let games = fs::read(folder.path().join("a.games")).unwrap();
    error(folder.path(), &format!("{tune} --positions . --out a.games --force"));
    assert_eq!(fs::read(folder.path().join("a.games")).unwrap(), games);
}

#[test]
fn screening_tells_a_bad_setting_from_the_same_one_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let net = format!("-o net={SAMPLES}/net-v3.net");
    let games = "--games 30 --games-per-opening 1 --rule freestyle";
    output(folder.path(), &format!("selfplay {games} --out a.games {net}"));
    let screen =
        format!("screen a.games --nodes 600 --try seed=0 --try selection=ucb1,net=off {net}");
    let table = output(folder.path(), &format!("{screen} --positions 150 -j 1"));
    let excess = |name: &str| {
        let row = table.lines().find(|line| line.contains(name)).unwrap();
        let (excess, margin) = row.split('|').nth(3).unwrap().split_once('±').unwrap();
        [excess, margin].map(|number| number.trim().parse::<f64>().unwrap())
    };
    assert_eq!(excess("seed=0"), [0.0; 2], "{table}");
    assert!(excess("ucb1")[0] > excess("ucb1")[1], "{table}");
    assert_eq!(output(folder.path(), &format!("{screen} --positions 150 -j 2")), table);
    assert!(
        error(folder.path(), &format!("{screen} --positions 0"))
            .contains("none of the 0 positions")
    );
    let refused = mizi(folder.path(), "screen a.games --try luck=1").code(2);
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains("no option \"luck\""));
}
