//! The brain as a process: where it finds its files, and how much memory it takes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

const BRAIN: &str = env!("CARGO_BIN_EXE_pbrain-mizi");

/// Sends `script` and returns all that is said up to the first move, leaving the brain running.
fn converse(program: &Path, script: &[u8]) -> (Child, String) {
    let mut command = Command::new(program);
    command.current_dir(std::env::temp_dir()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut brain = command.spawn().unwrap();
    let said = ask(&mut brain, script);
    (brain, said)
}

fn ask(brain: &mut Child, script: &[u8]) -> String {
    brain.stdin.as_mut().unwrap().write_all(script).unwrap();
    let mut said = String::new();
    for line in BufReader::new(brain.stdout.as_mut().unwrap()).lines().map(Result::unwrap) {
        said.extend([&line, "\n"]);
        if line.starts_with(|c: char| c.is_ascii_digit()) {
            break;
        }
    }
    said
}

#[test]
fn it_reads_a_notepad_config_beside_itself_from_a_path_with_spaces() {
    let folder = tempfile::Builder::new()
        .prefix("my brains ")
        .tempdir_in(env!("CARGO_TARGET_TMPDIR"))
        .unwrap();
    let program = folder.path().join(Path::new(BRAIN).file_name().unwrap());
    std::fs::hard_link(BRAIN, &program).unwrap();
    let log = folder.path().join("a log.txt");
    let config = format!("\u{FEFF}# Mine\r\nSEARCH alphabeta\r\ndepht 9\r\nlog {}", log.display());
    let bytes: Vec<u8> = config.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path().join("mizi.conf"), bytes).unwrap();

    let (mut brain, said) = converse(&program, b"START 15\nINFO max_node 3000\nTURN 7,7\n");
    assert!(brain.wait().unwrap().success());
    assert!(
        said.starts_with("MESSAGE skipped mizi.conf line 3: there is no option \"depht\"\nOK\n"),
        "{said}"
    );
    assert!(said.contains("by alphabeta") && !said.contains("DEBUG"), "{said}");
    assert!(std::fs::read_to_string(log).unwrap().contains("received TURN 7,7"));
}

#[test]
fn only_the_tables_of_the_rule_in_play_are_built() {
    let script = b"INFO log debug\nSTART 15\nINFO rule 4\nINFO max_node 1\nTURN 7,7\n";
    let (mut brain, said) = converse(Path::new(BRAIN), script);
    assert!(brain.wait().unwrap().success());
    let built = said.lines().filter_map(|line| Some(line.split_once("building the tables of ")?.1));
    assert_eq!(built.collect::<Vec<_>>(), ["renju"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_line_and_a_long_search_stay_under_the_smallest_memory_limit() {
    let mut script = vec![b'x'; 200 << 20];
    script.extend(b"\nSTART 20\nINFO max_memory 70000000\nINFO clock_by_position off\n");
    script.extend(b"INFO max_node 3000\nTURN 9,9\n");
    let (mut brain, said) = converse(Path::new(BRAIN), &script);
    // The net stays loaded, and the patterns fill the tables much sooner than it would.
    ask(&mut brain, b"INFO net off\nINFO max_node 3000000\nBOARD\n9,9,2\nDONE\n");
    let peak_bytes = memory_of(&brain, "VmHWM:");
    assert!(brain.wait().unwrap().success());
    assert!(said.starts_with("UNKNOWN command xxx") && said.len() < 500, "{said}");
    assert!((30_000_000..70_000_000).contains(&peak_bytes), "{peak_bytes}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_later_game_starts_on_untouched_tables() {
    let game = b"START 15\nINFO max_memory 70000000\nINFO max_node 1\nTURN 7,7\n";
    let (mut brain, _) = converse(Path::new(BRAIN), game);
    let first = memory_of(&brain, "VmRSS:");
    (0..4).for_each(|_| drop(ask(&mut brain, game)));
    let last = memory_of(&brain, "VmRSS:");
    assert!(brain.wait().unwrap().success());
    assert!(last < first + 12_000_000, "{first} {last}");
}

#[cfg(target_os = "linux")]
#[test]
fn game_after_game_leaves_no_memory_behind() {
    let (mut brain, _) = converse(Path::new(BRAIN), b"START 15\nINFO max_node 300\nTURN 4,4\n");
    let mut held_after = |games: usize| {
        for game in 0..games {
            ask(&mut brain, format!("START {}\nTURN 4,4\n", 9 + game % 14).as_bytes());
        }
        // `PLAY` is answered like a move, and takes no tables.
        ask(&mut brain, b"RESTART\nPLAY 0,0\n");
        memory_of(&brain, "RssAnon:")
    };
    let (first, last) = (held_after(0), held_after(60));
    assert!(brain.wait().unwrap().success());
    assert!(last < first + 300_000, "{first} {last}");
}

#[cfg(target_os = "linux")]
fn memory_of(brain: &Child, key: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", brain.id())).unwrap();
    let value = status.lines().find_map(|line| line.strip_prefix(key)).unwrap();
    value.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
}
