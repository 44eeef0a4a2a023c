//! Building a book, looking into it, and playing from it.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;

const QUICK: &str = "--size 7 --plies 4 --width 2 --nodes 2000";

fn mizi(folder: &Path, args: &str, input: &str) -> Assert {
    cargo_bin_cmd!("mizi").current_dir(folder).args(args.split(' ')).write_stdin(input).assert()
}

fn screen(run: Assert) -> String {
    String::from_utf8(run.success().stderr("").get_output().stdout.clone()).unwrap()
}

/// A build says its terms on stderr, and nothing else.
fn progress(run: Assert, terms: &str) -> String {
    let run = run.success().stderr(format!("A book of {terms}.\n"));
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// The width of the interval in a line of progress, in percent.
fn uncertainty(line: &str) -> i32 {
    let numbers: Vec<i32> =
        line.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
    numbers[4] - numbers[3]
}

#[test]
fn a_book_resumes_narrows_its_interval_and_is_played_from() {
    let folder = tempfile::tempdir().unwrap();
    let mizi = |args: &str, input| mizi(folder.path(), args, input);
    let terms = "moves for outer-open on 7x7 (plies 4, width 2, nodes 2000, bonus 0.3)";
    let first =
        progress(mizi(&format!("book build --out b --episodes 10 -j 1 {QUICK}"), ""), terms);
    assert!(
        first.lines().count() == 10 && uncertainty(first.lines().next().unwrap()) == 100,
        "{first}"
    );

    let saved = fs::read(folder.path().join("b")).unwrap();
    let refusal = "error: cannot resume b: it began with other settings:\n  rule was outer-open, now renju\n  Restore them, name another file, or give --force to start again.\n";
    mizi("book build --out b --rule renju", "").code(1).stderr(refusal);
    assert_eq!(fs::read(folder.path().join("b")).unwrap(), saved);

    let second = progress(mizi("book build --out b --episodes 1200 -j 2", ""), terms);
    let last = second.lines().last().unwrap();
    assert!(last.starts_with("1200 episodes") && uncertainty(last) < 30, "{second}");
    let shown = screen(mizi("book show --book b", ""));
    assert!(
        shown.contains("by first move") && shown.contains("  .   .   . ") && shown.contains("\n* "),
        "{shown}"
    );

    let said = screen(mizi(
        "brain -o book=b -o opening=outer-open",
        "START 7\nINFO max_node 999\nTURN 3,1\n",
    ));
    assert!(said.contains("by book"), "{said}");
}

#[test]
fn a_book_of_offers_covers_every_first_stone_and_is_offered_from() {
    let folder = tempfile::tempdir().unwrap();
    let build = "book build --out b --swap2 --size 7 --width 1 --nodes 2000 --episodes 80 -j 1";
    let terms = "Swap2 offers for freestyle on 7x7 (plies 3, width 1, nodes 2000, bonus 0.3)";
    progress(mizi(folder.path(), build, ""), terms);
    let mizi = |args: &str, input| screen(mizi(folder.path(), args, input));
    let text = fs::read_to_string(folder.path().join("b")).unwrap();
    let rows =
        text.lines().map(|line| line.split(' ').collect::<Vec<_>>()).filter(|row| row.len() == 6);
    assert_eq!(rows.clone().filter(|row| row[0].len() == 2).count(), 10, "{text}");
    let visits: Vec<u32> =
        rows.filter(|row| row[5] == "-").map(|row| row[1].parse().unwrap()).collect();
    assert!(visits.iter().max().unwrap() - visits.iter().min().unwrap() <= 1, "{text}");
    assert!(mizi("book show --book b", "").contains("are even offers"));
    assert!(
        mizi("brain -o book=b", "START 7\nINFO max_node 999\nSWAP2BOARD\nDONE\n")
            .contains("by book")
    );
}

#[test]
fn a_file_that_is_no_book_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "my notes").unwrap();
    for command in ["book build --out notes", "book show --book notes"] {
        mizi(folder.path(), command, "")
            .code(1)
            .stderr("error: cannot use the book notes: it is not a Mizi book\n");
    }
    assert_eq!(fs::read_to_string(folder.path().join("notes")).unwrap(), "my notes");
}
