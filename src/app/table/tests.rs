//! Whole games at the table, on a clock that the test winds.

use rand::RngExt;

use super::*;
use crate::engine::Engine;
use crate::engine::search::{Budget, StopSignal};
use crate::game::naive::rng;
use crate::game::{Action, Color, Point, Size, Variant, parse_moves};

const SECOND: Duration = Duration::from_secs(1);
const HANDS: Duration = Duration::from_secs(5);
const MATCH_TIME: Duration = Duration::from_secs(30 * 60);

/// A table with what a front end would have.
struct Sitting {
    table: Table,
    now: Duration,
    job: Option<(u64, Box<Job>)>,
    file: String,
}

impl Sitting {
    fn open(mut sheet: ScoreSheet, now: Duration) -> Self {
        sheet.recipe.options = Some([("memory".to_owned(), "2".to_owned())].into());
        let table = Table::open(sheet, false, now).unwrap();
        let mut sitting = Self { table, now, job: None, file: String::new() };
        sitting.pass(Duration::ZERO);
        sitting
    }

    fn pass(&mut self, time: Duration) {
        self.now += time;
        for event in self.table.take_events(self.now) {
            match event {
                Event::Order(Order::Start(id, job)) => self.job = Some((id, job)),
                Event::Changed => self.file = self.table.sheet.to_json(),
                _ => {}
            }
        }
    }

    fn crash(&mut self, downtime: Duration) {
        *self = Self::open(ScoreSheet::parse(&self.file).unwrap(), self.now + downtime);
    }

    fn time_left(&self) -> Duration {
        self.table.clock(Player::Mizi, self.now).unwrap().0
    }

    fn answer_with(&mut self, turn: Turn) -> Vec<Action> {
        let (job, actions) = (self.job.take().unwrap().0, turn.actions.clone());
        self.table.hear(News { job, answer: Answer::Turn(turn), is_final: true }, self.now);
        self.pass(Duration::ZERO);
        actions
    }

    fn answer(&mut self, nodes: u64) -> Vec<Action> {
        let Job { game, options, .. } = &*self.job.as_ref().unwrap().1;
        let limits = Limits::default().nodes(nodes);
        let turn =
            Engine::new(options.clone()).decide(game, &limits, &StopSignal::default(), |_| {});
        self.answer_with(turn)
    }

    fn refuses(&mut self, request: Request) -> bool {
        self.table.act(request, self.now).is_err()
    }

    fn acts(&mut self, requests: impl IntoIterator<Item = Request>) -> String {
        for request in requests {
            self.table.act(request, self.now).unwrap();
            self.pass(Duration::ZERO);
        }
        self.table.sheet.turns.words().join(" ")
    }
}

fn sheet(person: Color, is_swap2: bool) -> ScoreSheet {
    let variant = Variant::default().with_swap2(is_swap2);
    ScoreSheet::new(Turns::new(variant, Size::default(), person), None, SECOND)
}

fn operated(turns: Turns, match_time: Duration) -> ScoreSheet {
    ScoreSheet { lag: Some(HANDS), ..ScoreSheet::new(turns, Some(match_time), SECOND) }
}

fn stone(text: &str) -> Request {
    Request::Stone(text.parse().unwrap())
}

fn position(text: &str) -> Request {
    Request::SetPosition(Action::parse_all(text, Color::Black).unwrap())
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
    let (settings, mut full_boards) = (Options::default().search, 0);
    for seed in 0..50 {
        let (fills_board, rng) = (seed % 4 >= 2, &mut rng(seed));
        let turns = Turns::new(Variant::OUTER_OPEN, Size::default(), Color::after(seed as usize));
        let mut it = Sitting::open(operated(turns, match_time), SECOND);
        let mut rival = Engine::new(it.table.options.clone());
        let [slip, crash] =
            [(); 2].map(|()| rng.random_range(1..if fills_board { 110 } else { 4 }));
        let (mut real, mut longest) = (match_time, Duration::ZERO);
        let mut spend = |spent: Duration| {
            real = real.checked_sub(spent).unwrap_or_else(|| panic!("game {seed} lost on time"));
            spent
        };
        while let Some(mover) = it.table.mover() {
            let position = it.table.sheet.turns.position().clone();
            let turn = position.moves().len() / 2;
            if mover == Player::Person {
                let point = match fills_board {
                    true => drawing_stone(&it.table),
                    false => {
                        rival.search(&position, &Limits::default().nodes(300)).unwrap().best_move()
                    }
                };
                if turn == slip {
                    let wrong = position.board().empty_points().iter().find(|&at| at != point);
                    it.acts([Request::Stone(wrong.unwrap())]);
                    it.now += spend(SECOND * 6);
                    it.acts([Request::Undo(Span::Turn)]);
                    it.now += spend(SECOND * 4);
                }
                it.acts([Request::Stone(point)]);
                continue;
            }
            if turn == crash {
                it.crash(spend(downtime));
            }
            let limits = &it.job.as_ref().unwrap().1.limits;
            let thought = Budget::new(limits, position.board(), &settings, &StopSignal::default())
                .deadline()
                .unwrap();
            // The table counts in milliseconds.
            it.now += spend(Duration::from_millis(milliseconds(thought)));
            longest = longest.max(thought);
            if fills_board {
                let actions = vec![it.table.sheet.turns.game.stone(drawing_stone(&it.table))];
                it.answer_with(Turn { actions, report: None });
            } else {
                it.answer(100);
            }
            spend(HANDS);
        }
        assert!(it.time_left() == real && real > SECOND * 10, "{:?} {real:?}", it.time_left());
        assert!(longest > longest_thought, "{longest:?}");
        full_boards += usize::from(it.table.sheet.turns.position().board().is_full());
    }
    assert!(full_boards >= 24, "{full_boards}");
}

#[test]
fn a_crash_costs_what_the_real_clock_lost() {
    // A player's clock stops with the program, and so does one that cannot have run all that time.
    for (lag, gap, charged) in [(Some(HANDS), 50, 70), (Some(HANDS), 86_400, 20), (None, 50, 20)] {
        let mut it = Sitting::open(
            ScoreSheet { lag, ..operated(sheet(Color::Black, false).turns, MATCH_TIME) },
            SECOND,
        );
        it.acts([stone("h8")]);
        it.pass(SECOND * 20);
        it.crash(SECOND * gap);
        assert_eq!(it.time_left(), MATCH_TIME - SECOND * charged);
    }
}

#[test]
fn moves_are_taken_back_and_replayed_by_the_stone_or_the_turn() {
    let mut it = Sitting::open(sheet(Color::Black, false), SECOND);
    let (undo, redo) = (Request::Undo, Request::Redo);
    assert_eq!(it.acts([position("h8 i9 j8 k9"), undo(Span::Turn)]), "h8 i9");
    assert_eq!(it.acts([undo(Span::Actions(1))]), "h8");
    assert!(it.table.thought().is_none() && it.refuses(undo(Span::Actions(2))));
    assert_eq!(it.acts([redo(Span::Actions(1)), redo(Span::Turn)]), "h8 i9 j8 k9");
    assert_eq!(it.acts([undo(Span::Turn), stone("a1")]), "h8 i9 a1");
    assert!(it.refuses(redo(Span::Turn)) && it.refuses(stone("b1")));

    let place = |color, points| Request::Place(color, parse_moves(points).unwrap());
    assert!(it.refuses(place(Color::White, "b1 h8")));
    assert_eq!(it.acts([place(Color::White, "b1 c1")]), "h8 i9 a1 b1 +c1");
    assert_eq!(it.table.sheet.turns.position().stone_at(Point::at(2, 0)), Some(Color::White));
    assert_eq!(it.acts([Request::Resign(None)]), "h8 i9 a1 b1 +c1 black-resigns");
    assert_eq!(it.table.sheet.turns.game.ending().unwrap().1, "White wins: Black resigns");
    assert_eq!(it.acts([undo(Span::Turn), undo(Span::Turn)]), "h8 i9");
    assert_eq!(
        it.acts([Request::Draw, undo(Span::Turn), Request::Flag(Some(Color::White))]),
        "h8 i9 white-times-out"
    );
}

#[test]
fn a_person_takes_the_second_seat_of_swap2_in_each_of_its_three_ways() {
    let mut it = Sitting::open(sheet(Color::White, true), SECOND);
    assert_eq!(it.answer(2500).len(), 3);
    assert!(it.refuses(stone("a1")));
    for (color, mover) in [(Color::Black, Player::Mizi), (Color::White, Player::Person)] {
        it.acts([Request::Choose(Action::Take(color))]);
        assert_eq!((it.table.sheet.turns.person(), it.table.mover()), (color, Some(mover)));
        it.acts([Request::Undo(Span::Turn)]);
    }
    // The second added stone gives Black an open three.
    it.acts([position("h8 a1 i8"), Request::Choose(Action::Decline), stone("o1"), stone("j8")]);
    assert_eq!(it.answer(2500), [Action::Take(Color::Black)]);
    assert_eq!(
        (it.table.sheet.turns.person(), it.table.mover()),
        (Color::White, Some(Player::Person))
    );
}

#[test]
fn a_person_makes_the_offer_of_swap2_and_mizi_takes_the_better_side() {
    let mut it = Sitting::open(sheet(Color::Black, true), SECOND);
    for (offer, color) in [(["h8", "a1", "i8"], Color::Black), (["a1", "h8", "o15"], Color::White)]
    {
        it.acts([Request::NewGame(None)]);
        it.acts(offer.map(stone));
        assert_eq!(it.answer(20_000)[0], Action::Take(color));
        assert_eq!(
            (it.table.sheet.turns.person(), it.table.mover()),
            (!color, Some(Player::Person))
        );
    }
    // An operator enters two stones that Mizi added, and then the choice is the person's.
    it.acts([
        Request::Undo(Span::Actions(2)),
        Request::Choose(Action::Decline),
        stone("c3"),
        stone("d4"),
    ]);
    assert_eq!(
        it.acts([Request::Choose(Action::Take(Color::White))]),
        "a1 h8 o15 adds-two c3 d4 takes-white"
    );
    assert_eq!(it.table.mover(), Some(Player::Person));
}

#[test]
fn versions_2_and_3_read_as_version_4_which_writes_the_same() {
    let old = [
        include_str!("../../../tests/samples/game-v2.json"),
        include_str!("../../../tests/samples/game-v3.json"),
    ];
    let [older, old] = old.map(|text| ScoreSheet::parse(text).unwrap());
    assert_eq!((older.turns.person(), older.turns.mover()), (Color::White, Some(Player::Mizi)));
    assert_eq!(old.recipe.assignments(), ["book=off"]);
    assert_eq!(ScoreSheet { recipe: old.recipe.clone(), ..older }.to_json(), old.to_json());
    let saved = old.to_saved();
    assert_eq!((saved.clock_ms, &*saved.undone, saved.waits), (Some(750_000), "j9 j8", true));
    let newest = include_str!("../../../tests/samples/game-v4.json");
    assert_eq!(ScoreSheet::parse(newest).unwrap().to_json(), newest);
}
