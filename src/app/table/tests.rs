//! Whole games at the table, on a clock that the test winds.

use std::path::Path;
use std::sync::{Arc, Mutex};

use rand::RngExt;

use super::*;
use crate::engine::search::{Budget, StopSignal};
use crate::engine::{Engine, Options};
use crate::game::naive::rng;
use crate::game::{Action, Color, Point, Size, Variant, parse_moves};

const SECOND: Duration = Duration::from_secs(1);
const HANDS: Duration = Duration::from_secs(5);
const MATCH_TIME: Duration = Duration::from_secs(30 * 60);

#[derive(Clone, Default)]
struct Time(Arc<Mutex<Duration>>);

impl Time {
    fn pass(&self, time: Duration) {
        *self.0.lock().unwrap() += time;
    }

    fn open(&self, mut sheet: ScoreSheet, file: Option<&Path>) -> Table {
        sheet.recipe.options = Some([("memory".to_owned(), "2".to_owned())].into());
        let (time, thread) = (self.clone(), std::thread::current());
        let host = Host {
            file: file.map(claim),
            is_watching: false,
            now: Box::new(move || *time.0.lock().unwrap()),
            wake: Arc::new(move || thread.unpark()),
        };
        Table::open(sheet, host).unwrap()
    }

    fn reopen(&self, file: &Path) -> Table {
        self.open(ScoreSheet::read(file).unwrap(), Some(file))
    }
}

fn sheet(person: Color, is_swap2: bool) -> ScoreSheet {
    let variant = Variant::default().with_swap2(is_swap2);
    ScoreSheet::new(Turns::new(variant, Size::default(), person), None)
}

fn claim(path: &Path) -> Output {
    Output::claim(path, None::<&Path>, true).unwrap()
}

fn operated(turns: Turns, match_time: Duration) -> ScoreSheet {
    ScoreSheet { lag: Some(HANDS), ..ScoreSheet::new(turns, Some(match_time)) }
}

fn stone(text: &str) -> Request {
    Request::Stone(text.parse().unwrap())
}

impl Table {
    fn time_left(&self) -> Duration {
        self.clocks()[0].unwrap().left
    }

    fn drain(&mut self) {
        while self.poll().unwrap().is_some() {}
    }

    fn await_answer(&mut self) -> Vec<Action> {
        loop {
            match self.poll().unwrap() {
                Some(Event::Moved(answer) | Event::Hint(answer)) => return answer.actions,
                Some(_) => {}
                None => std::thread::park(),
            }
        }
    }

    fn acts(&mut self, actions: impl IntoIterator<Item = Request>) -> String {
        actions.into_iter().for_each(|action| self.act(action).unwrap());
        self.sheet.turns.words().join(" ")
    }
}

/// The next stone of a game that fills the board with no five.
fn drawing_stone(table: &Table) -> Point {
    let position = table.sheet.turns.position();
    let is_next = |point: &Point| {
        Color::after(point.x() / 2 + point.y()) == position.side_to_move()
            && position.stone_at(*point).is_none()
    };
    position.size().points().find(is_next).unwrap()
}

#[test]
fn fifty_operated_games_end_with_time_left() {
    operate_fifty_games(MATCH_TIME, SECOND * 40, SECOND * 120);
}

#[test]
fn twelve_minutes_give_real_thought_and_still_last_a_full_board() {
    operate_fifty_games(SECOND * 12 * 60, SECOND * 5, SECOND * 12);
}

/// Every search is taken to run to its deadline, and every game has a slip and a crash.
fn operate_fifty_games(match_time: Duration, downtime: Duration, longest_thought: Duration) {
    let folder = tempfile::tempdir().unwrap();
    let (file, settings) = (folder.path().join("game.json"), Options::default().search);
    let mut full_boards = 0;
    for seed in 0..50 {
        let (time, fills_board, rng) = (Time::default(), seed % 4 >= 2, &mut rng(seed));
        let person = Color::after(seed as usize);
        let turns = Turns::new(Variant::OUTER_OPEN, Size::default(), person);
        let mut table = time.open(operated(turns, match_time), None);
        let mut rival = Engine::new(table.sheet.options(Level::TOP).unwrap());
        let [slip, crash] =
            [(); 2].map(|()| rng.random_range(1..if fills_board { 110 } else { 4 }));
        let (mut real, mut longest) = (match_time, Duration::ZERO);
        let mut spend = |spent: Duration, is_seen: bool| {
            real = real.checked_sub(spent).unwrap_or_else(|| panic!("game {seed} lost on time"));
            time.pass(if is_seen { spent } else { Duration::ZERO });
        };
        while let Some(mover) = table.mover() {
            let position = table.sheet.turns.position().clone();
            let turn = position.moves().len() / 2;
            if mover == Player::Person {
                let point = match fills_board {
                    true => drawing_stone(&table),
                    false => {
                        rival.search(&position, &Limits::default().nodes(300)).unwrap().best_move()
                    }
                };
                if turn == slip {
                    let wrong = position.board().empty_points().iter().find(|&at| at != point);
                    table.act(Request::Stone(wrong.unwrap())).unwrap();
                    table.drain();
                    spend(SECOND * 6, true);
                    table.act(Request::Undo(Span::Turn)).unwrap();
                    spend(SECOND * 4, true);
                }
                table.act(Request::Stone(point)).unwrap();
                continue;
            }
            if turn == crash {
                table.host.file = Some(claim(&file));
                table.drain();
                drop(table);
                spend(downtime, true);
                table = time.reopen(&file);
                table.host.file = None;
            }
            let budget =
                Budget::new(&table.limits(), position.board(), &settings, &StopSignal::default());
            table.drain();
            spend(budget.deadline().unwrap(), true);
            longest = longest.max(budget.deadline().unwrap());
            if fills_board {
                table.act(Request::Stone(drawing_stone(&table))).unwrap();
            } else {
                table.act(Request::MoveNow).unwrap();
                table.await_answer();
            }
            spend(HANDS, false);
        }
        let shown = table.time_left();
        assert!(shown.abs_diff(real) < SECOND / 100 && real > SECOND * 10, "{shown:?} {real:?}");
        assert!(longest > longest_thought, "{longest:?}");
        full_boards += usize::from(table.sheet.turns.position().board().is_full());
    }
    assert!(full_boards >= 24, "{full_boards}");
}

#[test]
fn a_crash_costs_what_the_real_clock_lost() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.json");
    // A player's clock stops with the program, and so does one that cannot have run all that time.
    for (lag, gap, charged) in [(Some(HANDS), 50, 70), (Some(HANDS), 86_400, 20), (None, 50, 20)] {
        let time = Time::default();
        let mut table = time.open(
            ScoreSheet { lag, ..operated(sheet(Color::Black, false).turns, MATCH_TIME) },
            Some(&file),
        );
        table.act(stone("h8")).unwrap();
        table.drain();
        time.pass(SECOND * 20);
        table.drain();
        drop(table);
        time.pass(SECOND * gap);
        assert_eq!(time.reopen(&file).time_left(), MATCH_TIME - SECOND * charged);
    }
}

#[test]
fn moves_are_taken_back_and_replayed_by_the_stone_or_the_turn() {
    let mut table = Time::default().open(sheet(Color::Black, false), None);
    let (undo, redo) = (Request::Undo, Request::Redo);
    assert_eq!(table.acts(["h8", "i9", "j8", "k9"].map(stone)), "h8 i9 j8 k9");
    assert_eq!(table.acts([undo(Span::Turn)]), "h8 i9");
    assert_eq!(table.acts([undo(Span::Actions(1))]), "h8");
    table.drain();
    assert!(table.thought().is_none() && table.act(undo(Span::Actions(2))).is_err());
    assert_eq!(table.acts([redo(Span::Actions(1)), redo(Span::Turn)]), "h8 i9 j8 k9");
    assert_eq!(table.acts([undo(Span::Turn), stone("a1")]), "h8 i9 a1");
    assert!(table.act(redo(Span::Turn)).is_err());

    let place = |color, points| Request::Place(color, parse_moves(points).unwrap());
    assert!(table.act(place(Color::White, "b1 h8")).is_err());
    assert_eq!(table.acts([place(Color::White, "b1 c1")]), "h8 i9 a1 b1 +c1");
    assert_eq!(table.sheet.turns.position().stone_at(Point::at(2, 0)), Some(Color::White));
    assert_eq!(table.acts([Request::Resign(None)]), "h8 i9 a1 b1 +c1 black-resigns");
    assert_eq!(table.sheet.turns.game.ending().unwrap().1, "White wins: Black resigns");
    assert_eq!(table.acts([undo(Span::Turn), undo(Span::Turn)]), "h8 i9");
}

#[test]
fn a_person_takes_the_second_seat_of_swap2_in_each_of_its_three_ways() {
    let mut table = Time::default().open(sheet(Color::White, true), None);
    table.acts([Request::SetLevel("5".parse().unwrap())]);
    assert_eq!(table.await_answer().len(), 3);
    assert!(table.act(stone("a1")).is_err());
    for (color, mover) in [(Color::Black, Player::Mizi), (Color::White, Player::Person)] {
        table.acts([Request::Choose(Action::Take(color))]);
        assert_eq!((table.sheet.turns.person(), table.mover()), (color, Some(mover)));
        table.acts([Request::Undo(Span::Turn)]);
    }
    // The second added stone gives Black an open three.
    table.acts([Request::SetPosition(Action::parse_all("h8 a1 i8", Color::Black).unwrap())]);
    table.acts([Request::Choose(Action::Decline), stone("o1"), stone("j8")]);
    assert_eq!(table.await_answer(), [Action::Take(Color::Black)]);
    assert_eq!((table.sheet.turns.person(), table.mover()), (Color::White, Some(Player::Person)));
}

#[test]
fn a_person_makes_the_offer_of_swap2_and_mizi_takes_the_better_side() {
    let mut table = Time::default().open(sheet(Color::Black, true), None);
    table.acts([Request::SetLevel("7".parse().unwrap())]);
    for (offer, color) in [(["h8", "a1", "i8"], Color::Black), (["a1", "h8", "o15"], Color::White)]
    {
        table.acts([Request::NewGame(None)]);
        table.acts(offer.map(stone));
        assert_eq!(table.await_answer()[0], Action::Take(color));
        assert_eq!((table.sheet.turns.person(), table.mover()), (!color, Some(Player::Person)));
    }
    // An operator enters two stones that Mizi added, and then the choice is the person's.
    table.acts([Request::Undo(Span::Actions(2))]);
    for action in [Request::Choose(Action::Decline), stone("c3"), stone("d4")] {
        table.acts([action]);
        table.drain();
    }
    assert_eq!(
        table.acts([Request::Choose(Action::Take(Color::White))]),
        "a1 h8 o15 adds-two c3 d4 takes-white"
    );
    assert_eq!(table.mover(), Some(Player::Person));
}

#[test]
fn version_2_reads_as_version_3_which_writes_the_same() {
    let sample = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name);
    let [old, new] =
        ["game-v2.json", "game-v3.json"].map(|name| ScoreSheet::read(&sample(name)).unwrap());
    assert_eq!((old.turns.person(), old.turns.mover()), (Color::White, Some(Player::Mizi)));
    assert_eq!(new.recipe.assignments(), ["book=off"]);
    for sheet in [ScoreSheet { recipe: new.recipe.clone(), ..old }, new] {
        let text = sheet.to_json(Duration::from_millis(1_790_000_000_000)).unwrap();
        assert_eq!(text, std::fs::read_to_string(sample("game-v3.json")).unwrap());
    }
}
