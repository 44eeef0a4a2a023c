//! The board with no host: its files in memory, and a clock that the test winds.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use rand::RngExt;
use serde_json::{Value, json};

use super::*;
use crate::app::jobs::{Answer, Job, News, Order, Task};
use crate::engine::Turn;
use crate::game::Point;
use crate::game::naive::rng;

#[derive(Default)]
struct Files(BTreeMap<String, String>);

impl Storage for Files {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.0.get(name).map(|text| text.clone().into_bytes()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.keys().filter(|name| name.starts_with(&format!("{folder}/"))).cloned().collect()
    }

    fn set_aside(&mut self, name: &str) -> Result<String> {
        let (text, kept) = (self.0.remove(name).unwrap(), format!("{name}.damaged"));
        self.0.insert(kept.clone(), text);
        Ok(kept)
    }
}

struct Host {
    desk: Desk,
    files: Files,
    now: Duration,
    /// Names that start with this cannot be written.
    full: Option<&'static str>,
    /// The latest update of each type.
    shown: BTreeMap<String, Value>,
    /// The latest job, unless it has been told to end.
    job: Option<(Room, u64, Box<Job>)>,
}

impl Host {
    fn open(mut files: Files, now: Duration) -> Self {
        let desk = Desk::open(&mut files, &Settings::default(), now).unwrap();
        let mut host = Self { desk, files, now, full: None, shown: BTreeMap::new(), job: None };
        host.give(Input::Tick);
        host
    }

    fn at(room: &str) -> Self {
        let mut host = Self::open(Files::default(), Duration::from_secs(1_800_000_000));
        host.join(room);
        host
    }

    fn join(&mut self, room: &str) {
        self.give(Input::Joined(0));
        self.say(json!({ "type": "enter", "room": room }));
    }

    fn restart(&mut self) {
        *self = Self::open(std::mem::take(&mut self.files), self.now);
    }

    fn wait(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
        self.give(Input::Tick);
    }

    fn give(&mut self, input: Input) {
        for effect in self.desk.handle(input, self.now, &self.files) {
            match effect {
                Effect::Show(_, text) => {
                    let update: Value = serde_json::from_str(&text).unwrap();
                    self.shown.insert(update["type"].as_str().unwrap().to_owned(), update);
                }
                Effect::Order(room, Order::Start(id, job)) => self.job = Some((room, id, job)),
                Effect::Order(room, _) => drop(self.job.take_if(|it| it.0 == room)),
                Effect::Save(name, _) if self.full.is_some_and(|it| name.starts_with(it)) => {
                    self.give(Input::Saved(name, Some("the disk is full".to_owned())));
                }
                Effect::Save(name, text) => {
                    self.files.0.insert(name.clone(), text);
                    self.give(Input::Saved(name, None));
                }
            }
        }
    }

    /// Returns whether it was taken.
    fn say(&mut self, request: Value) -> bool {
        self.shown.remove("notice");
        self.give(Input::Said(0, request.to_string()));
        self.shown.get("notice").is_none_or(|it| it["isError"] == false)
    }

    fn command(&mut self, text: &str) -> bool {
        self.say(json!({ "type": "command", "text": text }))
    }

    fn paste(&mut self, text: &str) -> bool {
        self.say(json!({ "type": "paste", "text": text }))
    }

    fn answer(&mut self, point: Point) {
        let (room, job, asked) = self.job.take().unwrap();
        let answer = Answer::Turn(Turn { actions: vec![asked.game.stone(point)], report: None });
        self.give(Input::News(room, News { job, answer, is_final: true }));
    }

    fn position(&self) -> &str {
        self.shown["study"]["scene"]["text"].as_str().unwrap()
    }

    fn listed(&mut self, kind: &str) -> Vec<Value> {
        self.say(json!({ "type": "list" }));
        self.shown["lists"][kind].as_array().unwrap().clone()
    }
}

/// An operator's round as one would explain it. The opponent is Black.
#[derive(Default)]
struct Model {
    moves: Vec<Point>,
    undone: Vec<Point>,
    waits: bool,
    is_resigned: bool,
    /// Mizi's and the opponent's.
    used: [u64; 2],
}

impl Model {
    fn is_mizis_turn(&self) -> bool {
        self.moves.len() % 2 == 1
    }

    fn thinks(&self) -> bool {
        self.is_mizis_turn() && !self.waits && !self.is_resigned
    }

    fn runs(&self) -> Option<usize> {
        let is_mizis = self.is_mizis_turn() || !self.undone.is_empty();
        (!self.is_resigned && (is_mizis || !self.moves.is_empty()))
            .then_some(usize::from(!is_mizis))
    }

    fn redo(&mut self) {
        self.moves.extend(self.undone.pop());
    }

    fn place(&mut self, point: Point) {
        let (was_mizis, is_again) = (self.is_mizis_turn(), self.undone.last() == Some(&point));
        if is_again {
            self.redo();
            (!was_mizis).then(|| self.redo());
        } else {
            self.used[0] += if was_mizis { 5 } else { 0 };
            self.undone.clear();
            self.moves.push(point);
        }
        self.waits = was_mizis;
    }

    fn undo(&mut self, count: usize) -> bool {
        let can = (1..=self.moves.len()).contains(&count);
        if can {
            (0..count).for_each(|_| self.undone.extend(self.moves.pop()));
            self.waits = true;
        }
        can
    }
}

#[test]
fn an_operators_round_follows_a_simple_model_through_slips_closed_pages_and_restarts() {
    for seed in 0..60 {
        let (mut host, mut model, rng) = (Host::at("operate"), Model::default(), &mut rng(seed));
        // No five can be made of these.
        let mut fresh =
            (0..15).step_by(2).flat_map(|y| (0..15).step_by(2).map(move |x| Point::at(x, y)));
        let mut fresh =
            std::iter::from_fn(|| fresh.next()).filter(|it| it.x() % 14 == 0 || it.y() % 14 == 0);
        for step in 0..50 {
            let (draw, mut is_closed) = (rng.random_range(0..12), false);
            let was_resigned = model.is_resigned;
            match draw {
                0..=2 if model.thinks() => {
                    let Some(point) = fresh.next() else { break };
                    assert!(!host.command(&point.to_string()), "a slip became Mizi's move");
                    host.answer(point);
                    model.undone.clear();
                    model.place(point);
                    model.waits = false;
                }
                0..=3 if !model.thinks() && !was_resigned => {
                    let again = model.undone.last().copied().filter(|_| draw == 3);
                    let Some(point) = again.or_else(|| fresh.next()) else { break };
                    assert!(host.command(&point.to_string()));
                    model.place(point);
                }
                4 | 5 if was_resigned => {
                    assert!(host.command("undo"));
                    (model.is_resigned, model.waits) = (false, false);
                }
                4 => assert_eq!(host.command("undo"), model.undo(2 - model.moves.len() % 2)),
                5 => assert_eq!(host.command("undo 1"), model.undo(1)),
                6 if !model.undone.is_empty() => {
                    assert!(host.command("redo 1"));
                    model.redo();
                    model.waits = true;
                }
                7 if !was_resigned && !model.moves.is_empty() => {
                    assert!(!host.command("new") && host.command("resign"));
                    (model.is_resigned, model.undone) = (true, Vec::new());
                }
                8 if model.is_mizis_turn() && !was_resigned => {
                    assert!(host.command("go"));
                    model.waits = false;
                }
                9 => (host.restart(), is_closed = true).0,
                10 => (host.give(Input::Left(0)), is_closed = true).0,
                _ => {}
            }
            if model.thinks() {
                model.undone.clear();
            }
            let seconds = rng.random_range(0..9);
            host.wait(seconds);
            model.runs().into_iter().for_each(|it| model.used[it] += seconds);
            let is_thinking = host.job.as_ref().is_some_and(|it| matches!(it.2.task, Task::Decide));
            assert_eq!(
                is_thinking,
                model.thinks(),
                "seed {seed}, step {step}, closed: {is_closed}"
            );

            host.join("operate");
            let (view, steps) = (&host.shown["game"], model.moves.iter().map(Point::to_string));
            let steps: Vec<_> =
                steps.chain(model.is_resigned.then(|| "black-resigns".to_owned())).collect();
            let clock = |it: usize| json!({ "ms": (1800 - model.used[it]) * 1000, "isRunning": model.runs() == Some(it) });
            let (shown, expected) = (
                json!([view["steps"], view["mizisClock"], view["personsClock"]]),
                json!([steps, clock(0), clock(1)]),
            );
            assert_eq!(shown, expected, "seed {seed}, step {step}, draw {draw}");
        }
    }
}

#[test]
fn every_round_is_kept_with_its_facts() {
    let mut host = Host::at("operate");
    for (round, ending) in ["resign", "draw", "flag white", ""].into_iter().enumerate() {
        assert!(
            ["event Cup", &format!("opponent Rival {round}"), "a1"]
                .iter()
                .all(|it| host.command(it))
        );
        host.wait(3);
        host.answer(Point::at(7, 7));
        assert!((ending.is_empty() || host.command(ending)) && host.command("new black"));
    }
    host.restart();
    host.join("play");
    let games = host.listed("games");
    let results: Vec<_> = games.iter().map(|it| it["result"]["code"].as_str().unwrap()).collect();
    assert_eq!(results, ["result-none", "result-won", "result-drawn", "result-won"]);
    assert_eq!(
        json!([games[1]["title"], games[1]["event"], games[1]["date"]]),
        json!(["Rival 2 – Mizi", "Cup", "2027-01-15"])
    );
    let text = &host.files.0[games[1]["name"].as_str().unwrap()];
    assert!(text.contains("RE[B+T]") && text.contains("C[3000ms]"), "{text}");
    assert!(host.say(json!({ "type": "recall", "name": games[1]["name"], "review": true })));
    assert!(
        host.position() == "a1h8" && matches!(host.job.as_ref().unwrap().2.task, Task::Review(_))
    );
    assert!(!host.say(json!({ "type": "recall", "name": "play.json", "review": false })));
}

#[test]
fn every_edit_is_undone_and_redone() {
    let mut host = Host::at("analyse");
    let saved = |host: &mut Host| {
        host.say(json!({ "type": "save" }));
        (host.shown["file"]["text"].clone(), host.position().to_owned())
    };
    let mut states = vec![saved(&mut host)];
    for edit in [
        json!({ "type": "play", "moves": "h8 i9", "stay": false }),
        json!({ "type": "comment", "text": "mine" }),
        json!({ "type": "play", "moves": "a1", "stay": false }),
        json!({ "type": "transform", "how": "rotate" }),
        json!({ "type": "remove" }),
        json!({ "type": "edit", "at": "c3", "color": "white" }),
        json!({ "type": "toMove", "color": "white" }),
        json!({ "type": "rule", "rule": "renju" }),
        json!({ "type": "remove" }),
    ] {
        let mut edit = edit;
        edit["place"] = host.shown["study"]["place"].clone();
        assert!(host.say(edit.clone()), "{edit}");
        states.push(saved(&mut host));
    }
    for state in states.iter().rev().skip(1) {
        assert!(host.say(json!({ "type": "undo" })) && saved(&mut host) == *state);
    }
    assert!(!host.say(json!({ "type": "undo" })));
    for state in &states[1..] {
        assert!(host.say(json!({ "type": "redo" })) && saved(&mut host) == *state);
    }
}

#[test]
fn no_study_is_lost_to_a_paste_a_restart_or_a_full_disk() {
    let mut host = Host::at("analyse");
    assert!(host.paste("h8i9") && host.paste("a1") && !host.paste("...") && !host.paste("0-1"));
    host.wait(1);
    host.full = Some("studies");
    assert!(host.paste("b2"));
    host.wait(9);
    assert!(
        host.shown["troubles"]["troubles"][0]["code"] == "not-saved"
            && host.files.0["study.sgf"].contains("B[ao]")
    );
    host.full = None;
    host.wait(1);
    assert_eq!(host.shown["troubles"]["troubles"], json!([]));
    host.restart();
    host.join("analyse");
    assert_eq!(host.position(), "b2");
    for expected in ["h8i9", "a1", "b2"] {
        let studies = host.listed("studies");
        let name = &studies
            .iter()
            .find(|it| it["title"].as_str().unwrap().replace(' ', "").ends_with(expected))
            .unwrap()["name"];
        assert!(
            host.say(json!({ "type": "recall", "name": name, "review": false }))
                && host.position() == expected
        );
    }
    assert_eq!(host.listed("studies").len(), 3);
}

#[test]
fn every_game_of_a_collection_can_be_reached() {
    let mut host = Host::at("analyse");
    assert!(!host.paste("(;B[aa];W[aa])(;B[bn])(;B[cm])(;B[dl"));
    for (game, position) in [(3, "c3"), (4, ""), (2, "b2")] {
        assert_eq!(host.say(json!({ "type": "pick", "game": game })), !position.is_empty());
        assert_eq!(
            (host.position(), &host.shown["study"]["collection"]),
            (position, &json!({ "game": game, "games": 4 }))
        );
    }
    assert!(host.paste(r#"{"rule": "renju", "black": "h8", "white": "a1", "side": "white"}"#));
    assert_eq!(
        json!([host.shown["study"]["scene"]["rule"], host.shown["study"]["scene"]["side"]]),
        json!(["renju", "white"])
    );
}

#[test]
fn a_review_goes_on_with_no_page_and_an_analysis_does_not() {
    let mut host = Host::at("analyse");
    assert!(host.paste("h8i9j8") && host.job.is_some());
    host.give(Input::Left(0));
    assert!(host.job.is_none());
    host.join("analyse");
    host.say(json!({ "type": "review" }));
    host.give(Input::Left(0));
    host.join("play");
    host.join("analyse");
    host.say(json!({ "type": "analyse", "lines": 3 }));
    assert!(matches!(host.job.as_ref().unwrap().2.task, Task::Review(_)));
}

#[test]
fn a_damaged_file_is_set_aside_and_stops_nothing() {
    let names = ["play.json", "operate.json", "study.sgf", "desk.json"];
    let mut host = Host::open(
        Files(names.map(|name| (name.to_owned(), String::new())).into()),
        Duration::ZERO,
    );
    host.join("play");
    assert!(
        host.command("h8")
            && names.iter().all(|name| host.files.0.contains_key(&format!("{name}.damaged")))
    );
    assert_eq!(host.shown["troubles"]["troubles"].as_array().unwrap().len(), 4);
}
