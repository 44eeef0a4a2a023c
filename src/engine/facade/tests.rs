//! The whole engine, in every mode.

use std::collections::{HashMap, HashSet};

use rand::RngExt;

use super::*;
use crate::engine::book::{Book, BookSource, BookText, Entry, Estimate};
use crate::engine::search::Source;
use crate::engine::tactics::Proof;
use crate::game::Outcome;
use crate::game::naive::{Grid, crowded_position, position, random_game, rng};
use crate::game::{Canonical, Color, Point, Rule, Setup, Size, Swap2, parse_moves};

const MODES: [&str; 3] = ["search=hybrid", "search=mcts", "search=alphabeta"];
const THREADS: [&str; 2] = ["thread_num=1", "thread_num=3"];

fn engine(assignments: &[&str]) -> Engine {
    let mut options = Options::default();
    ["memory=2"].iter().chain(assignments).for_each(|text| options.assign(text).unwrap());
    Engine::new(options)
}

fn nodes(count: u64) -> Limits {
    Limits::default().nodes(count)
}

/// The result under perfect play, 1, 0 or -1, by the naive rules alone. `code` has a base-3
/// digit for each of `points`.
fn solve(
    grid: &mut Grid,
    points: &[Point],
    side: Color,
    code: u64,
    known: &mut HashMap<u64, i8>,
) -> i8 {
    if let Some(&result) = known.get(&code) {
        return result;
    }
    let (mut best, mut is_full) = (-1, true);
    for (digit, &point) in (0..).map(|i| 3_u64.pow(i)).zip(points) {
        if !(code / digit).is_multiple_of(3) {
            continue;
        }
        is_full = false;
        if grid.makes_five(point, side) {
            best = 1;
        } else if best < 1 && !grid.is_foul(point, side) {
            let code = code + digit * (1 + side.index() as u64);
            best =
                best.max(-grid.with(point, side, |grid| solve(grid, points, !side, code, known)));
        }
    }
    known.insert(code, if is_full { 0 } else { best });
    known[&code]
}

#[test]
fn endgames_are_played_perfectly_and_every_proof_is_true() {
    let mut proofs = 0;
    for seed in 0..150 {
        let game = endgame(seed);
        let (side, mut grid) = (game.side_to_move(), Grid::of(game.board()));
        let points = grid.empty_points();
        let known = &mut HashMap::new();
        let truth = solve(&mut grid, &points, side, 0, known);
        if let Some(solved) = engine(&[]).solve(&game, &nodes(30_000)).unwrap() {
            assert_eq!(solved.win_rate * 2.0 - 1.0, f32::from(truth), "solve {game:?}");
        }
        for (mode, threads) in MODES.into_iter().flat_map(|mode| THREADS.map(|each| (mode, each))) {
            let report = engine(&[mode, threads]).search(&game, &nodes(30_000)).unwrap();
            if let Some(proof) = report.best().proof {
                assert_eq!(if proof.is_win() { 1 } else { -1 }, truth, "{mode} {game:?}");
                proofs += 1;
            }
            // A draw is known outright, so it does not take all the nodes that it is allowed.
            assert!(truth != 0 || report.nodes < 15_000, "{mode} {} {game:?}", report.nodes);
            let point = report.best_move();
            if truth >= 0 && !grid.makes_five(point, side) {
                let digit = 3_u64.pow(points.iter().position(|&p| p == point).unwrap() as u32);
                let code = digit * (1 + side.index() as u64);
                let after = grid.with(point, side, |grid| solve(grid, &points, !side, code, known));
                assert_eq!(-after, truth, "{mode} played {point} in {game:?}");
            }
        }
    }
    assert!(proofs > 120, "{proofs}");
}

/// A middle game in which all but the nine most promising points are blocked.
fn endgame(seed: u64) -> Position {
    let (rule, size) = (Rule::ALL[seed as usize % 5], Size::square(9).unwrap());
    let game = random_game(rule, size, 24 + seed as usize % 12, seed);
    let board = game.board();
    let mut blocked: Vec<Point> = board.empty_points().iter().collect();
    blocked.sort_by_key(|&point| {
        board.threat(point, Color::Black).max(board.threat(point, Color::White))
    });
    blocked.truncate(blocked.len() - 9);
    let [black, white] = Color::BOTH.map(|color| board.stones(color).iter().collect());
    Position::from_setup(rule, size, &Setup { black, white, blocked, side: board.side() }).unwrap()
}

#[test]
fn any_position_gets_a_legal_move_and_a_playable_line_under_any_options() {
    #[rustfmt::skip]
    let switches = [
        "union_jack=off", "depth_weighting=off", "proof_backup=off", "minimax_backup=off",
        "clock_by_position=off", "selection=ucb1", "simulation=playout", "vcf_nodes=0",
        "pruning=off", "solver=off", "solver_visits=2", "decisive_lead=0", "net=off",
        "root_noise=1", "exploration=0", "policy_temperature=0.1", "thread_num=4",
        "transpositions=off", "draw_penalty=2", "surprise_bonus=10", "caution=0", "threat_bonus=10",
        "policy=plain", "block_penalty=10", "correction=2", "uncertainty=off", "history_bonus=10",
        "optimism=0.3", "shrinkage=0.5", "slack_narrowing=2.4", "lead_narrowing=0.9",
        "minimax_growth=1", "first_play_growth=1", "visit_offset=100",
    ];
    for seed in 0..900 {
        let mut rng = rng(seed);
        let mut game = match seed % 2 {
            0 => crowded_position(seed),
            _ => random_game(
                Rule::ALL[seed as usize % 5],
                Size::square(8).unwrap(),
                seed as usize % 62,
                seed,
            ),
        };
        let mut options = vec![MODES[seed as usize % 3]];
        options.extend(switches.into_iter().filter(|_| rng.random_bool(0.25)));
        let (lines, limits) = (rng.random_range(1..=3), nodes(rng.random_range(1..6000)));
        let report = engine(&options)
            .analyze(&game, &limits, lines, &StopSignal::default(), |_| {})
            .unwrap();
        assert!(!game.is_forbidden(report.best_move()) || game.board().legal_moves().is_empty());
        for &point in &report.best().line {
            game.play(point).unwrap_or_else(|error| panic!("seed {seed} {options:?}: {error}"));
        }
    }
}

#[test]
fn a_seed_and_a_node_limit_fix_the_whole_game() {
    for mode in MODES {
        let play = |seed| {
            let (mut engine, mut game) =
                (engine(&[mode, seed]), random_game(Rule::Renju, Size::default(), 4, 1));
            while game.moves().len() < 24
                && let Ok(report) = engine.search(&game, &nodes(2000))
            {
                game.play(report.best_move()).unwrap();
            }
            game.moves().to_vec()
        };
        assert_eq!(play("seed=5"), play("seed=5"), "{mode}");
    }
}

#[test]
fn an_open_three_is_stopped_at_every_depth() {
    let game = position(Rule::Freestyle, "a1 a15 o1", "g8 h8 i8", Color::Black);
    for (mode, depth) in MODES.into_iter().flat_map(|mode| (1..=9).map(move |depth| (mode, depth)))
    {
        let answer =
            engine(&[mode]).search(&game, &nodes(50_000).depth(depth)).unwrap().best_move();
        assert!(["f8", "j8"].contains(&answer.to_string().as_str()), "{mode}: {answer} at {depth}");
    }
}

#[test]
fn a_lost_game_does_not_look_even_when_the_search_ends_on_an_untried_move() {
    // Black has a four-three at f3 and another at f11.
    let (black, white) = ("c3 d3 e3 f4 f5 c11 d11 e11 f9 f10", "b3 b11 o1 o15 a15 m8 k1 k15 o6");
    let (game, mut untried) = (position(Rule::Freestyle, black, white, Color::White), 0);
    for count in 1..60 {
        let report = engine(&["search=mcts", "solver=off"]).search(&game, &nodes(count)).unwrap();
        let best = report.best();
        assert!(best.win_rate < 0.2, "{count} nodes: {best:?}");
        untried += usize::from(best.visits == 0 && best.proof.is_none());
    }
    assert!(untried > 20, "{untried}");
}

#[test]
fn a_full_tree_keeps_searching() {
    // An even position, so that no line is cut short by a win.
    let game = position(Rule::Freestyle, "a3 e3 e1 d7", "c1 e7 c4 c6", Color::Black);
    for threads in THREADS {
        let options = ["search=mcts", "memory=1", "clock_by_position=off", "solver=off", threads];
        let report = engine(&options).search(&game, &nodes(600_000)).unwrap();
        // One megabyte holds under 50,000 nodes, and each playout needs one.
        assert!(report.playouts > 120_000 && report.best().line.len() > 6, "{report:?}");
    }
}

#[test]
fn move_orders_share_their_playouts() {
    let game = position(Rule::Freestyle, "a3 e3 e1 d7", "c1 e7 c4 c6", Color::Black);
    let visits_per_playout = |transpositions| {
        let mut engine = engine(&["search=mcts", "memory=16", "solver=off", transpositions]);
        let playouts = engine.search(&game, &nodes(250_000)).unwrap().playouts;
        engine.candidates().iter().map(|each| each.visits).sum::<u32>() as f64 / playouts as f64
    };
    let [apart, shared] = ["transpositions=off", "transpositions=on"].map(visits_per_playout);
    assert!(apart < 1.05 && shared > 1.15, "{apart} {shared}");
}

#[test]
fn the_tree_is_kept_for_the_next_move() {
    let mut game = position(Rule::Freestyle, "h8 k7", "i9 f10", Color::Black);
    let mut engine = engine(&["search=mcts", "memory=16"]);
    let line = engine.search(&game, &nodes(100_000)).unwrap().best().line.clone();
    line[..2].iter().for_each(|&point| game.play(point).unwrap());
    let playouts = engine.search(&game, &nodes(1)).unwrap().playouts;
    let expected = engine.candidates().into_iter().find(|each| each.point == line[2]).unwrap();
    assert!(u64::from(expected.visits) > 10 * playouts, "{} {playouts}", expected.visits);
}

#[test]
fn a_win_in_one_does_not_hide_the_next_best_moves() {
    let game = position(Rule::Freestyle, "h8 i8 j8 k8", "g8 h9 i9 a1", Color::Black);
    for mode in MODES {
        let report =
            engine(&[mode]).analyze(&game, &nodes(50_000), 3, &StopSignal::default(), |_| {});
        let [five, second, third] = &report.unwrap().variations[..] else { panic!("not three") };
        assert_eq!(
            (five.best_move().to_string(), five.proof),
            ("l8".to_owned(), Some(Proof::Win(1)))
        );
        assert!(
            second.best_move() != third.best_move()
                && second.line.len() > 1
                && third.line.len() > 1
        );
    }
}

#[test]
fn a_bad_option_names_what_it_takes() {
    let error = |name, value| Options::default().set(name, value).unwrap_err().to_string();
    assert_eq!(error("Search", "best"), "option search takes hybrid, mcts, alphabeta");
    assert_eq!(error("exploration", "NaN"), "option exploration takes 0.0 to 10.0");
    assert_eq!(error("depth", "3"), "there is no option \"depth\"");
}

#[test]
fn a_proved_win_is_played_out_with_no_time_left_against_any_defence() {
    let mut wins = 0;
    for seed in 0..150 {
        let mut game = random_game(Rule::ALL[seed as usize % 5], Size::default(), 14, seed);
        let (mut winner, mut loser) =
            (engine(&[MODES[seed as usize % 3], "memory=16"]), engine(&[]));
        let (color, mut report) =
            (game.side_to_move(), winner.search(&game, &nodes(40_000)).unwrap());
        let Some(Proof::Win(promised @ 9..)) = report.best().proof else { continue };
        for _ in 0..promised {
            game.play(report.best_move()).unwrap();
            let Ok(defence) = loser.search(&game, &nodes(3000)) else { break };
            game.play(defence.best_move()).unwrap();
            let Ok(next) = winner.search(&game, &nodes(1)) else { break };
            assert!(next.best().proof.is_some_and(Proof::is_win), "seed {seed} forgot: {game:?}");
            report = next;
        }
        assert_eq!(game.outcome().and_then(Outcome::winner), Some(color), "seed {seed}");
        wins += 1;
    }
    assert!(wins > 15, "{wins}");
}

#[test]
fn a_lost_game_is_defended_for_as_long_as_it_can_be() {
    // White has two open threes. Black's two fours on row 1 are all that puts off the end.
    let game = position(Rule::Freestyle, "b1 c1 d1", "a1 g8 h8 i8 k11 k12 k13", Color::Black);
    for mode in MODES {
        let report = engine(&[mode]).search(&game, &nodes(50_000)).unwrap();
        assert_eq!(report.best().proof, Some(Proof::Loss(6)), "{mode}");
        assert!(["e1", "f1"].contains(&report.best_move().to_string().as_str()), "{mode}");
    }
}

fn sample_book() -> Book {
    BookText::new(include_str!("../../../tests/samples/book-v1.book").into())
        .unwrap()
        .part(|_, _| true)
}

/// Unchecked, as these tests' entries are only near enough to sound ones.
fn only(book: &Book) -> BookSource {
    BookSource::Only(BookText::new((&*book.to_text("{}").leak()).into()).unwrap().into())
}

#[test]
fn a_book_move_is_played_unless_the_solver_knows_better() {
    let answer = |line: &str| {
        let (moves, size) = (parse_moves(line).unwrap(), Size::default());
        let (&suggested, before) = moves.split_last().unwrap();
        let mut book = sample_book();
        let entry = book.entry(&[]).unwrap().clone();
        book.entries
            .extend([before, &moves].map(|moves| (Canonical::new(moves, size), entry.clone())));
        book.terms.plies = moves.len();
        let mut engine = engine(&["opening=outer-open"]);
        engine.options.books = only(&book);
        let game = Position::from_moves(Rule::Freestyle, size, before).unwrap();
        let report = engine.search(&game, &nodes(50_000)).unwrap();
        (report.best().source == Source::Book, report.best_move() == suggested)
    };
    assert_eq!(answer("g2 h8 o15"), (true, true));
    // Each of these ignores a double three: first White's, then Black's own.
    assert_eq!(answer("a1 g8 o1 h8 a15 i9 o15 i10 a7"), (false, false));
    assert_eq!(answer("g2 a1 h2 o1 i3 a15 i4 o15 a7"), (false, false));
}

#[test]
fn a_search_that_outweighs_the_book_varies_only_among_its_moves_that_are_as_good() {
    let (moves, size) = (parse_moves("f2 f5").unwrap(), Size::default());
    let game = Position::from_moves(Rule::Freestyle, size, &moves).unwrap();
    let mut engine = engine(&["opening=outer-open", "book=off", "memory=16"]);
    engine.options.search.forced_visits = vec![5000; 2];
    let searched = engine.search(&game, &nodes(100_000)).unwrap().best().clone();
    let mut rivals = engine.candidates();
    rivals.retain(|rival| rival.point != searched.best_move());
    rivals.sort_by_key(|rival| std::cmp::Reverse(rival.visits));
    let (rival, unlikely) = (rivals[0], rivals[rivals.len() - 1]);
    assert!(rival.visits >= 5000 && unlikely.visits < 5000, "{rivals:?}");

    // The moves that it plays if the book scores them so, and the search's choice has this lead.
    let mut played = |scores: [f64; 2], lead: f32| -> HashSet<Point> {
        let mut book = sample_book();
        for (point, value) in [rival.point, unlikely.point].into_iter().zip(scores) {
            let score = Estimate { value, low: value, high: value };
            let entry = Entry { visits: 1, score, moves: Vec::new() };
            book.entries.insert(Canonical::after(&moves, point, size), entry);
        }
        engine.options.books = only(&book);
        let searched = Variation { win_rate: rival.win_rate + lead, ..searched.clone() };
        let page = engine.book_page(game.board());
        let play = |seed| {
            engine.options.search.seed = seed;
            engine.varied(searched.clone(), page.as_ref(), game.board(), &nodes(1)).best_move()
        };
        (0..20).map(play).collect()
    };
    assert_eq!(played([0.5, 0.52], 0.01), [searched.best_move(), rival.point].into());
    assert_eq!(played([0.5, 0.52], -1.0), [searched.best_move(), rival.point].into());
    assert_eq!(played([0.5, 0.52], 0.03), [searched.best_move()].into());
    assert_eq!(played([0.4, 0.52], 0.01), [searched.best_move()].into());
}

#[test]
fn play_from_the_shipped_books_varies_with_the_seed() {
    let empty = Position::new(Rule::Freestyle, Size::default());
    let (mut firsts, mut offers) = (HashSet::new(), HashSet::new());
    for seed in (0..20).map(|seed| format!("seed={seed}")) {
        let first = engine(&["opening=outer-open", &seed]).search(&empty, &nodes(1000)).unwrap();
        firsts.insert(first.best_move());
        let (offer, report) =
            engine(&[&seed]).swap2(&empty, &nodes(1000), &StopSignal::default()).unwrap();
        let Swap2::Place(stones) = offer else { panic!("no offer") };
        assert_eq!(report.best().source, Source::Book);
        offers.insert(Canonical::new(&stones, empty.size()));
    }
    assert!(firsts.len() >= 4 && offers.len() >= 10, "{firsts:?} {offers:?}");
}

#[test]
fn a_move_with_no_time_still_comes_from_the_book() {
    let game = position(Rule::Freestyle, "g2", "", Color::White);
    let limits = Limits::default().turn_time(std::time::Duration::ZERO);
    let report = engine(&["opening=outer-open"]).search(&game, &limits).unwrap();
    assert_eq!(report.best().source, Source::Book);
}

#[test]
fn swap2_adds_two_stones_to_an_even_offer_and_never_to_a_lopsided_one() {
    let answer = |moves: &[Point], seed: u64| {
        let game = Position::from_moves(Rule::Freestyle, Size::default(), moves).unwrap();
        let mut engine = engine(&["book=off", &format!("seed={seed}")]);
        let (answer, report) = engine.swap2(&game, &nodes(20_000), &StopSignal::default()).unwrap();
        (
            if let Swap2::Place(stones) = answer { stones } else { Vec::new() },
            report.best().win_rate,
        )
    };
    let mut additions = 0;
    for seed in 0..12 {
        let (offer, _) = answer(&[], seed);
        let (added, win_rate) = answer(&offer, seed);
        if added.len() == 2 {
            assert!((win_rate - 0.5).abs() < 0.06, "{offer:?} {added:?} {win_rate}");
            assert!(answer(&[offer, added].concat(), seed).0.len() < 2);
            additions += 1;
        }
        assert_eq!(answer(&parse_moves("h8 a1 i8").unwrap(), seed).0, []);
    }
    assert!(additions > 0);
}

#[test]
fn pondering_leaves_its_tree_for_the_next_move() {
    let mut game = position(Rule::Freestyle, "h8 k7", "i9 f10", Color::Black);
    let (mut engine, mut board) = (engine(&["memory=16"]), game.board().clone());
    let (searcher, settings) = engine.searcher();
    let mut budget = Budget::new(&nodes(60_000), &board, settings, &StopSignal::default());
    searcher.ponder(&mut board, settings, &mut budget);
    let likeliest = engine.candidates().into_iter().max_by_key(|each| each.visits).unwrap();
    game.play(likeliest.point).unwrap();
    engine.search(&game, &nodes(1)).unwrap();
    let visits: u32 = engine.candidates().iter().map(|each| each.visits).sum();
    assert!(visits > 500, "{visits}");
}

#[test]
fn only_the_option_turns_pondering_on() {
    let game = position(Rule::Freestyle, "h8 k7", "i9 f10", Color::Black);
    for (pondering, has_searched) in [("pondering=on", true), ("pondering=off", false)] {
        let mut engine = engine(&[pondering]);
        engine.ponder_while(Some(&game), || ());
        assert_eq!(engine.searcher.is_some(), has_searched);
    }
}
