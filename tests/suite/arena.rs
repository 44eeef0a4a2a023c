//! The tournament runner, against brains that behave and brains that do not.
#![cfg(all(feature = "cli", unix))]

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::desk::{Desk, QUICK, ROW_0, ROW_9, counts};
use crate::common::wait::wait_until;

#[test]
fn each_brain_hears_the_rule_and_a_board_from_its_own_side() {
    let desk = Desk::new();
    fs::write(desk.path("openings"), "h8").unwrap();
    let args =
        "--rule standard --openings openings --turn-time 1:3s --match-time 9s -o 2:x=y --nodes 2:7";
    desk.game(args, ROW_0, ROW_9);
    let heard = desk.read("heard");
    let (before_moves, moves) = heard.split_once("BOARD\n").unwrap();
    assert!(
        moves.starts_with("7,7,2\nDONE\n") && moves.contains("BOARD\n7,7,1\n0,9,2\nDONE\n"),
        "{heard}"
    );
    assert_eq!(heard.matches("INFO rule 1\n").count(), 2);
    assert!(before_moves.contains("INFO rule 1\n"));
    for once in ["timeout_turn 3000", "timeout_turn 9000", "INFO x y", "max_node 7"] {
        assert_eq!(heard.matches(once).count(), 1, "{once} in {heard}");
    }
}

#[test]
fn a_brain_that_exits_at_start_loses_both_games_from_either_seat() {
    let mizi = format!("'{} brain'", env!("CARGO_BIN_EXE_mizi"));
    let summary =
        |engines: String| counts(&Desk::new().summary(&format!("match --games 2 {engines}"), &[]));
    assert_eq!(summary(format!("--engine false --engine {mizi}")), json!([2, 0, 0, 2, [2, 0]]));
    assert_eq!(summary(format!("--engine {mizi} --engine false")), json!([2, 2, 0, 0, [0, 2]]));
}

#[test]
fn draws_count_as_games_and_half_points() {
    let desk = Desk::new();
    // In the first opening both colours have a four, which only the first brain will complete.
    // In the others there is no time to win.
    fs::write(
        desk.path("openings"),
        "a1a10b1b10c1c10d1d10\n".to_owned() + &"a3c3e3g3i3k3m3o3\n".repeat(4),
    )
    .unwrap();
    let args = "match --games 10 --openings openings --draw-after 10 --nodes 100 --engine";
    let mizi = format!("'{} brain'", env!("CARGO_BIN_EXE_mizi"));
    let summary = desk.summary(&format!("{args} {mizi}"), &["14,14"]);
    assert_eq!((counts(&summary), &summary["score"]), (json!([10, 2, 8, 0, [0, 0]]), &json!(0.6)));
}

#[test]
fn every_kind_of_misconduct_loses_with_the_reason_on_record() {
    let desk = Desk::new();
    for (misconduct, args, ending, reason) in [
        ("'echo oops >&2; exit 3'", "", "crash", "crashed (exit status: 3)"),
        ("'sleep 60'", "--turn-time 2:50ms --tolerance 100ms", "time", "lost on time"),
        ("'yes MESSAGE hello'", "--turn-time 30s", "flood", "printed over 8 MB"),
        ("'cat /dev/zero >&2'", "--turn-time 30s", "flood", "printed over 8 MB"),
        ("0,0", "", "illegal", "played 0,0, which is occupied"),
        ("15,3", "", "illegal", "played 15,3, which is off the board"),
        (
            "'head -c 200000000 /dev/zero | (cat; sleep 60) | sort'",
            "--turn-time 30s --memory 50MB",
            "memory",
            "MiB allowed",
        ),
    ] {
        let game = desk.game(args, ROW_0, misconduct);
        assert_eq!((&game["ending"], &game["result"]), (&json!(ending), &json!("black")), "{game}");
        assert!(game["reason"].as_str().unwrap().contains(reason), "{game}");
        let last_lines = game["last_lines"].to_string();
        assert!(ending == "flood" || last_lines.contains("> TURN 0,0"), "{game}");
        assert!(ending != "crash" || last_lines.contains("! oops"), "{game}");
    }
}

#[test]
fn the_match_clock_runs_down_and_the_increment_refills_it() {
    // No one move overruns the clock, and a busy machine can change none of the endings.
    let slow = (1..5).fold("0,0".to_owned(), |moves, x| format!("{moves} 'sleep 0.4; echo {x},0'"));
    let ending = |args| Desk::new().game(args, &slow, ROW_9)["ending"].clone();
    assert_eq!(ending("--match-time 1500ms --tolerance 0s"), "time");
    assert_eq!(ending("--match-time 1500ms --tolerance 0s --increment 1m"), "five");
    assert_eq!(ending("--match-time 1500ms --tolerance 1m"), "five");
}

#[test]
fn stray_lines_are_harmless_and_stay_text_in_the_report() {
    let desk = Desk::new();
    let chatty = "'echo thinking; echo 9,9 >&2; echo \"message </script><b>\"; echo \"0,0 ok\"' 'echo SUGGEST 1,0' 1,0 2,0 3,0 4,0";
    let game = desk.game("--name '1:<img src=x>'", chatty, ROW_9);
    assert_eq!((&game["ending"], &game["result"]), (&json!("five"), &json!("black")));
    let page = desk.read("out/report.html");
    assert!(page.contains("&lt;img src=x&gt;") && page.contains("\\u003c/script>\\u003cb>"));
    assert!(!page.contains("<img") && !page.contains("<b>") && !page.contains("http"));
}

#[test]
fn the_referee_knows_fouls_the_outer_open_and_the_draw_limits() {
    let desk = Desk::new();
    let foul = desk.game("--rule renju", "5,7 6,7 7,5 7,6 7,7", "0,0 2,0 4,0 6,0");
    assert_eq!((&foul["ending"], &foul["result"]), (&json!("foul"), &json!("white")));
    assert_eq!(
        desk.game("--rule outer-open", "2,2", ROW_9)["reason"],
        "Black played 2,2, which is not on the outer two lines"
    );
    assert_eq!(desk.game("--rule outer-open", ROW_0, ROW_9)["ending"], "five");
    assert_eq!(
        desk.summary(&format!("match --games 2 --rule outer-open {QUICK}"), &[])["forfeits"],
        json!([0, 0])
    );

    for (args, limit) in
        [("--rule renju", 200), ("--rule renju --size 14", 196), ("--size 20", 400)]
    {
        desk.game(args, "exit", "exit");
        assert!(
            desk.read("out/event.json").contains(&format!("\"draw_after\": {limit},")),
            "{args}"
        );
    }
}

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&letter| letter != b'Z')
}

#[test]
fn no_descendant_outlives_the_run_however_it_ends() {
    for (signal, status) in [("-INT", Some(130)), ("-KILL", None)] {
        let desk = Desk::new();
        let mut runner =
            desk.start("match --turn-time 60s --out out", &["'sleep 60 & echo $! > pid; wait'"]);
        wait_until("the brain started", || {
            fs::read(desk.path("pid")).is_ok_and(|pid| pid.ends_with(b"\n"))
        });
        assert!(is_running(&desk.read("pid")));
        Command::new("kill").args([signal, &runner.id().to_string()]).status().unwrap();
        assert_eq!(runner.wait().unwrap().code(), status);
        wait_until("the brain's child ended", || !is_running(&desk.read("pid")));
        assert!(!desk.path("out/games/00001.json").exists());
    }
}

#[test]
fn a_killed_run_resumes_and_a_changed_one_is_refused() {
    let desk = Desk::new();
    let args = "match --games 4 --turn-time 60s --out out";
    let black = "'while [ -e out/games/00002.json -a ! -e go ]; do sleep 0.05; done; echo 0,0' 1,0 2,0 3,0 4,0";
    let mut runner = desk.start(args, &[black, ROW_9]);
    wait_until("game 3 began", || {
        fs::read_to_string(desk.path("heard")).is_ok_and(|h| h.matches("BEGIN").count() == 3)
    });
    let second = desk.run(args, &[black, ROW_9]);
    assert!(String::from_utf8_lossy(&second.stderr).contains("another run is using"));
    runner.kill().and_then(|()| runner.wait()).unwrap();

    fs::write(desk.path("go"), "").unwrap();
    assert_eq!(counts(&desk.summary(args, &[black, ROW_9])), json!([4, 2, 0, 2, [0, 0]]));
    assert_eq!(desk.read("heard").matches("BEGIN").count(), 5);
    let changed = desk.run(&format!("{args} --rule caro --turn-time 2:1s"), &[black, ROW_9]);
    let error = String::from_utf8_lossy(&changed.stderr);
    assert!(error.contains(r#"rule was "freestyle", now "caro""#), "{error}");
    assert!(error.contains(r#"engine 2 turn_time was "1m", now "1s""#), "{error}");
}

#[test]
fn merged_shards_equal_the_whole_event() {
    let desk = Desk::new();
    let file = "games = 3\nsize = 9\n[each]\nnodes = 300\noptions = { memory = 1 }\n\
        [[engine]]\n[[engine]]\noptions.search = 'mcts'\n[[engine]]\noptions.pruning = false\n";
    fs::write(desk.path("cup.toml"), file).unwrap();
    let whole = desk.summary("tournament cup.toml -j 2", &[]);
    assert_eq!(
        (&whole["games"], &whole["engines"]),
        (&json!(9), &json!(["Mizi", "Mizi (2)", "Mizi (3)"]))
    );
    for shard in 1..=2 {
        desk.summary(&format!("tournament cup.toml --shard {shard}/2 --out all/{shard}"), &[]);
    }
    assert_eq!(desk.summary("merge all/1 all/2 --out joined", &[]), whole);
    // As the job files in manager-configs do.
    assert_eq!(desk.summary("merge all/1 all/2 --out all", &[]), whole);

    fs::write(desk.path("cup.toml"), format!("format = 'gauntlet'\n{file}")).unwrap();
    assert_eq!(desk.summary("tournament cup.toml --out gauntlet", &[])["games"], 6);
    assert!(desk.error("merge all/1 gauntlet --out mixed").contains("format was"));
}

#[test]
fn an_sprt_stops_early_and_stays_stopped() {
    let desk = Desk::new();
    let args = format!(
        "match --sprt -5,100 {QUICK} --engine '{} brain' --engine false",
        env!("CARGO_BIN_EXE_mizi")
    );
    let summary = desk.summary(&args, &[]);
    assert_eq!(summary["sprt"]["verdict"], "H1");
    assert!(summary["games"].as_u64().unwrap() < 40);
    assert_eq!(desk.summary(&args, &[]), summary);
}

#[test]
fn mistakes_are_named_before_anything_is_played() {
    let desk = Desk::new();
    fs::write(desk.path("openings"), "h8\nh8 i9 h8\n").unwrap();
    fs::write(desk.path("cup.toml"), "gmaes = 2").unwrap();
    for (args, cause) in [
        ("match --engine ./nobody", "cannot find a program ./nobody"),
        ("match --openings openings", "openings: line 2: h8 is occupied"),
        ("match -o serach=mcts", "there is no option \"serach\""),
        ("match --sprt 5,0", "ELO0 below ELO1"),
        ("tournament cup.toml", "unknown field `gmaes`"),
    ] {
        assert!(desk.error(args).contains(cause), "{args}");
    }
    assert!(!desk.path("mizi-results").exists());
}

#[test]
fn a_tournament_of_format_version_1_opens_whole() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let (desk, samples) = (Desk::new(), samples.display());
    let merged = desk.summary(&format!("merge '{samples}/event-v1' --out out"), &[]);
    assert_eq!(counts(&merged), json!([2, 1, 0, 1, [1, 0]]));
    // The same file still describes the same event, so there is nothing left to play.
    assert_eq!(
        desk.summary(&format!("tournament '{samples}/event-v1.toml' --out out"), &[]),
        merged
    );
}

#[test]
fn swap2_seats_each_brain_at_the_colour_that_was_chosen() {
    let desk = Desk::new();
    let (offer, two) = ("'0,0 0,9 1,0'", "'1,9 2,0'");
    // Black's row is always the first to reach five.
    for (first, second, seats) in [
        (format!("{offer} 2,0 3,0 4,0"), "1,9 2,9 3,9".to_owned(), [0, 1]),
        (format!("{offer} 1,9 2,9 3,9"), "SWAP 2,0 3,0 4,0".to_owned(), [1, 0]),
        (format!("{offer} SWAP 3,0 4,0"), format!("{two} 2,9 3,9"), [0, 1]),
        (format!("{offer} 2,9 3,9"), format!("{two} 3,0 4,0"), [1, 0]),
    ] {
        let game = desk.game("--swap2", &first, &second);
        assert_eq!(
            (&game["seats"], &game["result"], &game["ending"]),
            (&json!(seats), &json!("black"), &json!("five")),
            "{game}"
        );
        let resumed = desk.summary("match --games 1 --out out --swap2", &[&first, &second]);
        assert_eq!(resumed["wins"], 1 - seats[0]);
    }
    for (first, second, reason) in [
        ("7,7", "", "Black answered 0 stones of Swap2 with 1"),
        (offer, "'5,5 0,9'", "White played 0,9, which is occupied"),
        (offer, "'echo UNKNOWN SWAP2BOARD'", "White does not play Swap2"),
    ] {
        assert_eq!(desk.game("--swap2", first, second)["reason"], reason);
    }
}

#[test]
fn mizi_plays_swap2_from_varied_offers() {
    let desk = Desk::new();
    let summary = desk.summary(&format!("match --swap2 --games 6 --out out {QUICK}"), &[]);
    assert_eq!(summary["forfeits"], json!([0, 0]));
    let start = |number| {
        let game: Value =
            serde_json::from_str(&desk.read(&format!("out/games/{number:05}.json"))).unwrap();
        [0, 1, 2].map(|ply| game["moves"][ply]["at"].clone())
    };
    assert!(start(1) != start(3) && start(3) != start(5));
}
