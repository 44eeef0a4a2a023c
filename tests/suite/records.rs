//! Real records and opening files, through `mizi convert`.
#![cfg(feature = "cli")]

use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use mizi::{Outcome, Point, Position, Size};

use crate::common::outside_data;

fn convert(path: &Path, args: &[&str]) -> Result<String, String> {
    let output = cargo_bin_cmd!("mizi").arg("convert").arg(path).args(args).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(stdout) } else { Err(stderr) }
}

fn moves(pos: &str) -> Vec<Point> {
    mizi::parse_moves(pos).unwrap()
}

#[test]
#[ignore = "needs ../shared/data"]
fn tournament_games_replay_to_their_results() {
    let index = outside_data("records/psq/index.tsv");
    let mut fives = 0;
    for line in std::fs::read_to_string(&index).unwrap().lines().skip(1) {
        let [file, rule, length, winner, ending, _] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        let path = index.with_file_name(file);
        let played = moves(&convert(&path, &["--to", "pos"]).unwrap());
        assert_eq!(
            played.len() + usize::from(ending == "illegal"),
            length.parse::<usize>().unwrap(),
            "{file}"
        );

        let sgf = convert(&path, &["--to", "sgf"]).unwrap();
        let size = Size::square(if sgf.contains("SZ[20]") { 20 } else { 15 }).unwrap();
        let outcome = Position::from_moves(rule.parse().unwrap(), size, &played).unwrap().outcome();
        if ending == "five" {
            assert!(
                matches!(outcome, Some(Outcome::Five(c)) if c.to_string().eq_ignore_ascii_case(winner)),
                "{file}"
            );
            fives += 1;
        } else if ending != "?" {
            assert_eq!(outcome.and_then(Outcome::winner), None, "{file}");
        }
        let result = match winner {
            "black" => "RE[B+",
            "white" => "RE[W+",
            "draw" => "RE[0]",
            _ => continue,
        };
        assert!(sgf.contains(result), "{file}: {sgf}");
    }
    assert!(fives > 100);
}

#[test]
#[ignore = "needs ../shared/data"]
fn study_files_give_their_main_lines() {
    let folder = outside_data("records/sgf");
    let main_line = |name: &str| convert(&folder.join(name), &["--to", "pos"]);
    assert_eq!(main_line("convert5.sgf").unwrap(), "h8i9i7g9j7g8j9g7g6h10\n");
    assert_eq!(main_line("gowrite1.sgf").unwrap(), "h8i8\n");
    assert_eq!(main_line("gowrite2.sgf").unwrap(), "j10j11j12\n");
    assert!(main_line("convert_test.sgf").unwrap().lines().count() > 1);
    for entry in folder.read_dir().unwrap() {
        assert!(!moves(&convert(&entry.unwrap().path(), &["--to", "pos"]).unwrap()).is_empty());
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn opening_files_read_back_as_they_are_written() {
    let folder = outside_data("openings");
    let squeezed = |text: &str| -> Vec<String> {
        text.lines()
            .map(|line| line.split_whitespace().collect())
            .filter(|line: &String| !line.is_empty())
            .collect()
    };
    for (kind, format) in [("gomocup", "offsets"), ("balanced", "pos")] {
        for path in folder.join(kind).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let size = if path.to_string_lossy().ends_with("20.txt") { "20" } else { "15" };
            let converted = convert(&path, &["--size", size, "--to", format]).unwrap();
            assert_eq!(
                squeezed(&converted),
                squeezed(&std::fs::read_to_string(&path).unwrap()),
                "{path:?}"
            );
        }
    }
}

#[test]
fn offsets_count_from_the_centre_and_psq_from_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "0,0, 1,-1, -2,0\r\n").unwrap();
    assert_eq!(convert(file.path(), &["--to", "pos"]).unwrap(), "h8i7f8\n");
    assert_eq!(
        convert(file.path(), &["--to", "psq", "--size", "20"]).unwrap(),
        "Piskvorky 20x20, 11:11, 0\n11,11,0\n12,10,0\n9,11,0\n0\n"
    );
}

#[test]
fn generated_openings_are_distinct_legal_and_seeded() {
    let generate = |threads| {
        let args = "openings --rule outer-open --count 6 --nodes 5000 --seed 3 -j".split(' ');
        let output = cargo_bin_cmd!("mizi").args(args).arg(threads).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let text = generate("1");
    assert_eq!(text, generate("5"));
    assert_eq!(text.lines().collect::<std::collections::HashSet<_>>().len(), 6);
    for opening in text.lines().map(moves) {
        assert!([opening[0].x(), opening[0].y()].iter().any(|at| !(2..13).contains(at)));
        assert_eq!(
            Position::from_moves(mizi::Rule::Freestyle, Size::default(), &opening)
                .unwrap()
                .outcome(),
            None
        );
    }
}
