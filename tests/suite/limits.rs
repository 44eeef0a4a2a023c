//! Files that are too large, and disks that take no more.
#![cfg(all(feature = "cli", unix))]

use std::fs::{self, File};
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;

/// Runs `mizi` where no file can grow past `blocks` of 512 bytes, as on a disk that is filling up.
fn mizi(folder: &Path, blocks: Option<u32>, args: &str) -> Assert {
    let limit = blocks.map_or("unlimited".to_owned(), |blocks| blocks.to_string());
    let script = format!("trap '' XFSZ; ulimit -f {limit}; exec \"$0\" {args}");
    Command::new("sh")
        .current_dir(folder)
        .args(["-c", &script, env!("CARGO_BIN_EXE_mizi")])
        .assert()
}

fn assert_refused(run: Assert, reason: &str) {
    let error = String::from_utf8(run.failure().get_output().stderr.clone()).unwrap();
    assert!(error.contains(reason) && error.len() < 300, "{error}");
}

#[test]
fn a_file_past_its_limit_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    File::create(folder.path().join("huge")).unwrap().set_len(1 << 36).unwrap();
    for (args, megabytes) in [
        ("convert huge --to pos", 16),
        ("match --openings huge", 16),
        ("tournament huge", 16),
        ("solve --suite huge", 16),
        ("bench -o net=huge", 8),
        ("book show --book huge", 256),
        ("train huge --out a.net", 4096),
        ("selfplay --out huge", 4096),
    ] {
        let reason = format!("huge is over the limit of {megabytes} MB");
        assert_refused(mizi(folder.path(), None, args), &reason);
    }
}

#[test]
fn an_endless_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(mizi(folder.path(), None, "convert /dev/zero --to pos"), "over the limit");
    assert_refused(mizi(folder.path(), None, "train /dev/zero --out a.net"), "not a Mizi data set");
}

#[test]
fn a_full_disk_is_named_and_costs_nothing_that_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let run = |blocks, args: &str| mizi(folder.path(), blocks, args);

    let selfplay = "selfplay --size 11 --nodes 100 -j 1 --out a.games --games";
    run(None, &format!("{selfplay} 2")).success();
    let saved = read("a.games");
    let room = saved.len() as u32 / 512 + 1;
    assert_refused(run(Some(room), &format!("{selfplay} 12")), "cannot write a.games");
    run(None, &format!("{selfplay} 12")).success();
    assert!(read("a.games").starts_with(&saved));

    fs::write(folder.path().join("a.net"), "the net before").unwrap();
    assert_refused(
        run(Some(8), "train a.games --epochs 1 --out a.net --force"),
        "cannot write a.checkpoint",
    );
    assert_eq!(read("a.net"), b"the net before");

    let book = "book build --out a.book --nodes 100 -j 1 --episodes";
    run(None, &format!("{book} 5")).success();
    let saved = read("a.book");
    assert_refused(run(Some(0), &format!("{book} 10")), "cannot write a.book");
    assert_eq!(read("a.book"), saved);

    let event = "match --size 9 --nodes 50 --games 2 --out event";
    run(None, &format!("{event} --shard 1/2")).success();
    let saved = read("event/games/00001.json");
    fs::remove_file(folder.path().join("event/games/00002.json")).ok();
    assert_refused(run(Some(0), event), "cannot write event");
    run(None, event).success();
    assert_eq!(read("event/games/00001.json"), saved);

    let names = fs::read_dir(folder.path()).unwrap().count();
    assert_eq!(names, 4, "a temporary file was left behind");
}
