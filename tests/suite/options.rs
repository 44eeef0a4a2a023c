//! An option acts wherever it is accepted.
#![cfg(all(feature = "cli", unix))]

use std::fmt::Write;

use crate::common::desk::Desk;

#[test]
fn every_command_with_an_engine_keeps_a_log() {
    for (command, input) in [
        ("gtp --nodes 9", "genmove 0\n"),
        ("brain", "START 15\nBEGIN\n"),
        ("play --level 1", "h8\n"),
        ("analyze h8 --nodes 9", ""),
        ("solve h8 --nodes 9", ""),
        ("review h8i9 --nodes 9", ""),
        ("bench --nodes 9", ""),
        ("selfplay --size 9 --nodes 9 --games 1 --out a", ""),
        ("tune doubt --nodes 9 --size 9 --pairs 1 --out a", ""),
        ("book build --size 7 --nodes 99 --episodes 1 --out a", ""),
        ("match --size 9 --nodes 9 --games 1 --out a", ""),
    ] {
        let desk = Desk::new();
        let said = desk.type_in(&format!("{command} -o log=a.log"), input);
        assert!(desk.read("a.log").contains("DEBUG") && !said.contains("DEBUG"), "{command}");
    }
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    for command in [
        "solve h8 -o thread_num=2",
        "analyze h8 -o pondering=on",
        "gtp -o message_mode=ucilike",
        "gtp -o log=no/such/folder",
    ] {
        assert_eq!(Desk::new().run(command, &[]).status.code(), Some(2), "{command}");
    }
}

/// The sample, with positions of six stones added. With one on a1 and none on another edge, and
/// Black's second further along the rows than the columns, each is its own smallest image.
fn book(megabytes: usize) -> String {
    let mut text = include_str!("../samples/book-v1.book").replace("end\n", "");
    let inner =
        |row: usize| (3..13).map(move |column| format!("{}{row}", char::from(b'a' + column)));
    let rest = inner(5).flat_map(|a| inner(6).map(move |b| a.clone() + &b));
    let rest: Vec<_> =
        rest.flat_map(|ab| (7..14).flat_map(inner).map(move |c| ab.clone() + &c)).collect();
    for (white, black) in
        inner(3).chain(inner(4)).flat_map(|white| inner(2).map(move |it| (white.clone(), it)))
    {
        for rest in
            rest.iter().take_while(|_| text.len() < megabytes << 20).cloned().collect::<Vec<_>>()
        {
            writeln!(text, "a1{white}{black}{rest} 1000 0.5000 0.4000 0.6000 -").unwrap();
        }
    }
    text + "end\n"
}

#[test]
fn the_memory_limit_counts_a_large_book() {
    let desk = Desk::new();
    desk.write("big.book", book(27));
    assert!(desk.path("big.book").metadata().unwrap().len() > 27 << 20);
    // The clock is long, as a test build reads the book slowly, but the search fills its tables.
    let terms = "--rule outer-open --games 2 --draw-after 6 --nodes 150000 --turn-time 1h -o 1:book=big.book";
    let summary = desk.summary(&format!("match {terms} --memory 70MB --out out"), &[]);
    assert_eq!(
        (&summary["forfeits"], &summary["warnings"]),
        (&serde_json::json!([0, 0]), &serde_json::json!([]))
    );
    assert!(desk.read("out/games/00001.json").contains("by book"));

    let said = desk.type_in("brain -o book=big.book", "START 15\nINFO max_memory 40000000\n");
    assert!(
        said.contains("MESSAGE ignored the book, which needs a memory limit of 59 MB"),
        "{said}"
    );
}
