//! The shipped settings, each read the way that its manager reads it.
#![cfg(feature = "cli")]

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use mizi::{Options, Point, Position, Rule, Size};

use crate::common::program;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("manager-configs").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// Neither the relay nor the judge takes a line with a second `=`. A later line wins.
fn assignments<'a>(lines: impl Iterator<Item = &'a str>) -> HashMap<&'a str, &'a str> {
    let pair = |line: &'a str| match line.split('=').collect::<Vec<_>>()[..] {
        [key, value] => (key.trim(), value.trim()),
        _ => panic!("{line:?} has more than one ="),
    };
    lines.filter(|line| line.contains('=')).map(pair).collect()
}

#[test]
fn the_relay_can_start_mizi_with_and_without_the_advised_options() {
    let shipped = read("olympiad-relay/parameters.conf");
    let advised = shipped.replace("\n#program_arguments", "\nprogram_arguments");
    for (text, has_threads) in [(shipped, false), (advised, true)] {
        let settings = assignments(text.lines().filter_map(|line| line.split('#').next()));
        assert_eq!((settings["program_name"], settings["program_directory"]), ("mizi", ""));
        assert_eq!(settings["program_arguments"].contains("thread_num"), has_threads);
        program::mizi()
            .args(shlex::split(settings["program_arguments"]).unwrap())
            .write_stdin("game outer_open_gomoku\nplay 0 H8\nplay 0 B2\nplayer\nquit\n")
            .assert()
            .stdout("=\n? illegal move: h8 is not on the outer two lines\n=\n= 1\n=\n");
    }
}

#[test]
fn the_judge_finds_every_key_and_can_play_every_opening() {
    let text = read("gomocup-judge/mizi.txt");
    let settings = assignments(text.lines());
    let numbers = "board rule tournament time_turn time_match tolerance memory real_time_pos real_time_message";
    for key in numbers.split(' ') {
        assert!(settings[key].parse::<u64>().is_ok(), "{key}");
    }
    assert!(settings.contains_key("name") && settings.contains_key("remote"));
    assert!(settings["engines"].split(' ').all(|name| name.ends_with(".zip")));

    let side: usize = settings["board"].parse().unwrap();
    // It has no comments: every line that is not blank is an opening.
    for line in read(&format!("gomocup-judge/{}.txt", settings["opening"])).lines() {
        let place = |offset: &str| (side / 2).strict_add_signed(offset.trim().parse().unwrap());
        let places: Vec<usize> = line.split(',').map(place).collect();
        let moves: Vec<Point> =
            places.chunks(2).map(|xy| Point::new(xy[0], xy[1]).unwrap()).collect();
        let position = Position::from_moves(Rule::Freestyle, Size::square(side).unwrap(), &moves);
        assert_eq!(position.unwrap().outcome(), None, "{line}");
    }
}

#[test]
fn piskvorks_registry_files_hold_their_leagues() {
    // The side, Piskvork's code for the rule, and the seconds for a move and for a game.
    let leagues = [
        ("caro", [15, 8, 30, 180]),
        ("fastgame", [20, 0, 5, 120]),
        ("freestyle15", [15, 0, 30, 180]),
        ("freestyle20", [20, 0, 30, 180]),
        ("renju", [15, 2, 30, 180]),
        ("standard", [15, 1, 30, 180]),
    ];
    for (league, [side, rule, turn, game]) in leagues {
        let text = read(&format!("piskvork/{league}.reg"));
        assert!(text.starts_with("REGEDIT4\r\n"));
        assert!(text.contains("\n[HKEY_CURRENT_USER\\Software\\Petr Lastovicka\\piskvorky]\r\n"));
        let settings = assignments(text.lines().filter(|line| !line.starts_with(';')));
        let expected = [
            ("sirka", side),
            ("height", side),
            ("exactFive", rule),
            ("timeMove0", turn * 1000),
            ("timeMove1", turn * 1000),
            ("timeGame0", game),
            ("timeGame1", game),
            ("maxMemory", 350),
        ];
        for (name, value) in expected {
            assert_eq!(settings[&*format!("\"{name}\"")], format!("dword:{value:08x}"), "{league}");
        }
    }
}

#[test]
fn every_setting_in_a_mizi_conf_is_an_option() {
    for (name, count) in [("piskvork/mizi.conf", 6), ("piskvork/outer-open/mizi.conf", 1)] {
        let text = read(name);
        let lines = text.lines().filter_map(|line| line.trim_start_matches("# ").split_once(' '));
        let settings: Vec<_> = lines.filter(|(_, value)| !value.contains(' ')).collect();
        assert_eq!(settings.len(), count, "{settings:?}");
        settings.iter().for_each(|(key, value)| Options::default().set(key, value).unwrap());
    }
}

#[cfg(unix)]
#[test]
fn the_match_script_passes_only_what_c_gomoku_cli_knows() {
    let script = read("c-gomoku-cli/match.sh").replace("exec c-gomoku-cli", "printf '%s\\n'");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script]).arg(path("c-gomoku-cli/match.sh")).args(["mizi", "rival"]);
    let words = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    let flags = "-each -engine -rule -boardsize -games -repeat -concurrency -openings -sgf";
    let keys = ["tc", "maxmemory", "name", "cmd", "option.search", "file", "type"];
    for word in words.lines() {
        let is_known = match word.split_once('=') {
            Some((key, _)) => keys.contains(&key),
            None => !word.starts_with('-') || flags.split(' ').any(|flag| flag == word),
        };
        assert!(is_known, "{word}");
    }
    // Under `type=pos` it takes bare moves, with no comments.
    let openings = fs::read_to_string(assignments(words.lines())["file"]).unwrap();
    assert!(openings.lines().all(|line| !mizi::parse_moves(line).unwrap().is_empty()));
}
