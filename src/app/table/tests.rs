//! Whole games at the table, on a clock that the test winds.

use std::path::Path;
use std::sync::Mutex;

use rand::RngExt;

use super::*;
use crate::engine::search::{Budget, StopSignal};
use crate::engine::{Engine, Options};
use crate::game::naive::rng;
use crate::game::{Color, Point, Size, Variant, parse_moves};
use crate::records::Step;

const SECOND: Duration = Duration::from_secs(1);
const HANDS: Duration = Duration::from_secs(5);
const MATCH_TIME: Duration = Duration::from_secs(30 * 60);

#[derive(Clone, Default)]
struct Time(Arc<Mutex<Duration>>);

impl Time {
    fn pass(&self, time: Duration) {
        *self.0.lock().unwrap() += time;
    }

    fn open(&self, sheet: ScoreSheet, file: Option<&Path>) -> Table {
        let (time, thread) = (self.clone(), std::thread::current());
        let host = Host {
            file: file.map(Path::to_owned),
            options: vec!["memory=2".to_owned()],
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
    ScoreSheet::new(GameTerms {
        variant: Variant::default().with_swap2(is_swap2),
        size: Size::default(),
        person,
    })
}

fn operated(mut sheet: ScoreSheet) -> ScoreSheet {
    (sheet.clock, sheet.lag) = (Some(GameClock::new(MATCH_TIME)), Some(HANDS));
    sheet
}

fn stone(text: &str) -> Action {
    Action::Make(Step::Stone(text.parse().unwrap()))
}

impl Table {
    fn drain(&mut self) {
        while self.poll().unwrap().is_some() {}
    }

    fn await_answer(&mut self) -> Vec<Step> {
        loop {
            match self.poll().unwrap() {
                Some(Event::Moved(answer) | Event::Hint(answer)) => return answer.steps,
                Some(_) => {}
                None => std::thread::park(),
            }
        }
    }

    fn acts(&mut self, actions: impl IntoIterator<Item = Action>) -> String {
        actions.into_iter().for_each(|action| self.act(action).unwrap());
        Step::join(self.sheet.turns.steps())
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

/// Every search is taken to run to its deadline, and every game has a slip and a crash.
#[test]
fn fifty_operated_games_end_with_time_left() {
    let folder = tempfile::tempdir().unwrap();
    let (file, settings) = (folder.path().join("game.json"), Options::default().search);
    let mut full_boards = 0;
    for seed in 0..50 {
        let (time, fills_board, rng) = (Time::default(), seed % 4 >= 2, &mut rng(seed));
        let person = Color::after(seed as usize);
        let terms =
            GameTerms { variant: Variant::OUTER_OPEN, ..sheet(person, false).turns.terms() };
        let mut table = time.open(operated(ScoreSheet::new(terms)), None);
        let mut rival =
            Engine::new(Level::TOP.options(terms.variant, &table.chosen_options).unwrap());
        let [slip, crash] =
            [(); 2].map(|()| rng.random_range(1..if fills_board { 110 } else { 4 }));
        let (mut real, mut longest) = (MATCH_TIME, Duration::ZERO);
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
                    table.act(Action::Make(Step::Stone(wrong.unwrap()))).unwrap();
                    table.drain();
                    spend(SECOND * 6, true);
                    table.act(Action::Undo(Span::Turn)).unwrap();
                    spend(SECOND * 4, true);
                }
                table.act(Action::Make(Step::Stone(point))).unwrap();
                continue;
            }
            if turn == crash {
                table.file = Some(file.clone());
                table.drain();
                drop(table);
                spend(SECOND * 40, true);
                table = time.reopen(&file);
                table.file = None;
            }
            let budget =
                Budget::new(&table.limits(), position.board(), &settings, &StopSignal::default());
            table.drain();
            spend(budget.deadline().unwrap(), true);
            longest = longest.max(budget.deadline().unwrap());
            if fills_board {
                table.act(Action::Make(Step::Stone(drawing_stone(&table)))).unwrap();
            } else {
                table.act(Action::MoveNow).unwrap();
                table.await_answer();
            }
            spend(HANDS, false);
        }
        let shown = table.time_left().unwrap();
        assert!(shown.abs_diff(real) < SECOND / 100 && real > SECOND * 10, "{shown:?} {real:?}");
        assert!(longest > SECOND * 120, "{longest:?}");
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
        let mut table =
            time.open(ScoreSheet { lag, ..operated(sheet(Color::Black, false)) }, Some(&file));
        table.act(stone("h8")).unwrap();
        table.drain();
        time.pass(SECOND * 20);
        table.drain();
        drop(table);
        time.pass(SECOND * gap);
        assert_eq!(time.reopen(&file).time_left(), Some(MATCH_TIME - SECOND * charged));
    }
}

#[test]
fn moves_are_taken_back_and_replayed_by_the_stone_or_the_turn() {
    let mut table = Time::default().open(sheet(Color::Black, false), None);
    let (undo, redo) = (Action::Undo, Action::Redo);
    assert_eq!(table.acts(["h8", "i9", "j8", "k9"].map(stone)), "h8 i9 j8 k9");
    assert_eq!(table.acts([undo(Span::Turn)]), "h8 i9");
    assert_eq!(table.acts([undo(Span::Steps(1))]), "h8");
    table.drain();
    assert!(table.thought().is_none() && table.act(undo(Span::Steps(2))).is_err());
    assert_eq!(table.acts([redo(Span::Steps(1)), redo(Span::Turn)]), "h8 i9 j8 k9");
    assert_eq!(table.acts([undo(Span::Turn), stone("a1")]), "h8 i9 a1");
    assert!(table.act(redo(Span::Turn)).is_err());

    let place = |color, points| Action::Place(color, parse_moves(points).unwrap());
    assert!(table.act(place(Color::White, "b1 h8")).is_err());
    assert_eq!(table.acts([place(Color::White, "b1 c1")]), "h8 i9 a1 b1 +c1");
    assert_eq!(table.sheet.turns.position().stone_at(Point::at(2, 0)), Some(Color::White));
    assert_eq!(table.acts([Action::Resign(None)]), "h8 i9 a1 b1 +c1 black-resigns");
    assert_eq!(table.sheet.turns.ending().unwrap(), "White wins: Black resigns");
    assert_eq!(table.acts([undo(Span::Turn), undo(Span::Turn)]), "h8 i9");
}

#[test]
fn a_person_takes_the_second_seat_of_swap2_in_each_of_its_three_ways() {
    let mut table = Time::default().open(sheet(Color::White, true), None);
    table.acts([Action::SetLevel("5".parse().unwrap())]);
    assert_eq!(table.await_answer().len(), 3);
    assert!(table.act(stone("a1")).is_err());
    for (color, mover) in [(Color::Black, Player::Mizi), (Color::White, Player::Person)] {
        table.acts([Action::Make(Step::Take(color))]);
        assert_eq!((table.sheet.turns.person(), table.mover()), (color, Some(mover)));
        table.acts([Action::Undo(Span::Turn)]);
    }
    // The second added stone gives Black an open three.
    table.acts([Action::SetPosition(Step::parse_all("h8 a1 i8").unwrap())]);
    table.acts([Action::Make(Step::AddTwo), stone("o1"), stone("j8")]);
    assert_eq!(table.await_answer(), [Step::Take(Color::Black)]);
    assert_eq!((table.sheet.turns.person(), table.mover()), (Color::White, Some(Player::Person)));
}

#[test]
fn a_person_makes_the_offer_of_swap2_and_mizi_takes_the_better_side() {
    let mut table = Time::default().open(sheet(Color::Black, true), None);
    table.acts([Action::SetLevel("7".parse().unwrap())]);
    for (offer, color) in [(["h8", "a1", "i8"], Color::Black), (["a1", "h8", "o15"], Color::White)]
    {
        table.acts([Action::NewGame(None)]);
        table.acts(offer.map(stone));
        assert_eq!(table.await_answer()[0], Step::Take(color));
        assert_eq!((table.sheet.turns.person(), table.mover()), (!color, Some(Player::Person)));
    }
    // An operator enters two stones that Mizi added, and then the choice is the person's.
    table.acts([Action::Undo(Span::Steps(2))]);
    for action in [Action::Make(Step::AddTwo), stone("c3"), stone("d4")] {
        table.acts([action]);
        table.drain();
    }
    assert_eq!(
        table.acts([Action::Make(Step::Take(Color::White))]),
        "a1 h8 o15 adds-two c3 d4 takes-white"
    );
    assert_eq!(table.mover(), Some(Player::Person));
}

#[test]
fn version_2_reads_and_writes_the_same() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/game-v2.json");
    let sheet = ScoreSheet::read(&sample).unwrap();
    assert_eq!((sheet.turns.person(), sheet.turns.mover()), (Color::White, Some(Player::Mizi)));
    let copy = tempfile::NamedTempFile::new().unwrap();
    sheet.write(copy.path(), Duration::from_millis(1_790_000_000_000)).unwrap();
    assert_eq!(std::fs::read_to_string(copy).unwrap(), std::fs::read_to_string(sample).unwrap());
}
