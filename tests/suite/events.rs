//! Outer-Open's first move, in every command.
#![cfg(feature = "cli")]

use assert_cmd::assert::Assert;

use crate::common::program;

fn mizi(args: &str, input: &str) -> Assert {
    program::mizi().args(args.split(' ')).write_stdin(input).assert()
}

fn screen(run: Assert) -> String {
    String::from_utf8(run.success().stderr("").get_output().stdout.clone()).unwrap()
}

#[test]
fn every_command_knows_outer_opens_first_move() {
    let is_outer = |text: &str| {
        let point: mizi::Point = text.parse().unwrap();
        [point.x(), point.y()].iter().any(|line| !(2..13).contains(line))
    };
    assert!(is_outer(screen(mizi("gtp", "genmove 0"))[2..].trim()));
    let table = screen(mizi("analyze --black= --rule outer-open --nodes 3000", ""));
    let firsts: Vec<_> = table
        .lines()
        .filter_map(|line| line.split_whitespace().nth(4).filter(|_| line.contains("%  ")))
        .collect();
    assert!(firsts.len() == 3 && firsts.into_iter().all(is_outer), "{table}");
    for command in ["solve", "analyze", "review"] {
        let run = mizi(&format!("{command} h8 --rule outer-open"), "").code(1);
        run.stderr("error: h8 is not on the outer two lines\n");
    }
}
