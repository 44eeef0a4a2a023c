//! The incremental net against a fresh one, the vector paths against the portable one, and the file.

use std::collections::HashSet;
use std::io::Write;
use std::mem::discriminant;

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::graph::{Graph, LEAST_THREAT, PROSPECTS};
use super::inputs::{Content, FLANK_CELLS, FLANK_LENGTH, LINE_ROWS, row_of};
use super::simd::InstructionSet::{self, Avx2, Avx512, Portable};
use super::*;
use crate::game::naive::{crowded_position, random_game, rng};
use crate::game::{Color, Direction, Point, Position, Rule, Size, Symmetry, parse_moves};

const VERSION_4: &[u8] = include_bytes!("../../../../tests/samples/net-v4.net");

fn shipped(widest: InstructionSet) -> NetEvaluator {
    NetEvaluator::new(Net::shipped(), Outlook::Optimistic, widest)
}

fn opinion(evaluator: &mut NetEvaluator, board: &Board) -> (Score, Vec<RatedMove>) {
    let mut moves = MoveList::default();
    evaluator.policy(board, board.empty_points(), &mut moves);
    (evaluator.evaluate(board).score, moves.to_vec())
}

fn narrowed(weights: &Weights<i16>) -> Weights<i16> {
    let mut weights = weights.dequantised();
    for round in &mut weights.layers.rounds {
        round.dense.weights.iter_mut().for_each(|weight| *weight = narrow::round(*weight));
    }
    weights.quantised()
}

#[test]
fn catching_up_on_any_instructions_equals_starting_afresh_on_the_portable_ones() {
    for (narrower, wider) in [(Portable, Avx2), (Avx2, Avx512)] {
        if discriminant(&Backend::detect(narrower)) == discriminant(&Backend::detect(wider)) {
            // Unlike `eprintln!`, this shows even when the test passes.
            writeln!(std::io::stderr(), "this processor lacks {wider:?}, so that goes untested")
                .ok();
        }
    }
    let mut followers = [Portable, Avx2, Avx512].map(shipped);
    let mut scores = HashSet::new();
    for seed in 0..40 {
        let (mut rng, rule) = (rng(seed), Rule::ALL[seed as usize % 5]);
        let size = Size::new(5 + seed as usize % 18, 22 - seed as usize % 17).unwrap();
        let game =
            if seed % 4 == 0 { crowded_position(seed) } else { random_game(rule, size, 14, seed) };
        let mut board = game.board().clone();
        let floor = board.ply();
        for step in 0..25 {
            (0..(step % 4).min(board.ply() - floor)).for_each(|_| board.unmake());
            for _ in 0..step % 5 {
                let near = board.occupied().union_jack(2) & *board.empty_points();
                near.iter().choose(&mut rng).into_iter().for_each(|point| board.make(point));
            }
            let passes = 2 * usize::from(step % 7 == 0);
            for _ in 0..passes.max(1) {
                let expected = opinion(&mut shipped(Portable), &board);
                for follower in &mut followers {
                    assert_eq!(opinion(follower, &board), expected, "seed {seed}, step {step}");
                }
                scores.insert(expected.0.to_bits());
                (0..passes / 2).for_each(|_| board.pass());
            }
        }
    }
    assert!(scores.len() > 300, "{}", scores.len());
}

#[test]
fn every_instruction_set_overflows_alike_on_a_net_of_extreme_weights() {
    let shapes = [
        "graph=32,rounds=1,trunk=32",
        "graph=96,trunk=96,hidden=160",
        "graph=128,rounds=8,trunk=256",
    ];
    for shape in shapes.map(|shape| shape.parse().unwrap()).into_iter().chain([Shape::STANDARD]) {
        let (mut weights, mut rng) = (Weights::zeroed(shape), rng(1));
        for (tensor, format) in weights.tensors() {
            let most = (format.limit * (1 << format.bits) as f32) as i16;
            tensor.fill_with(|| rng.random_range(-most..=most));
        }
        let narrow = narrowed(&weights);
        let nets = [weights, narrow]
            .map(|weights| Arc::new(Net::decode(&weights.encode(Lineage::default())).unwrap()));
        for seed in 0..16 {
            let (game, net) = (crowded_position(seed / 2), &nets[seed as usize % 2]);
            let [portable, avx2, avx512] = [Portable, Avx2, Avx512].map(|set| {
                opinion(&mut NetEvaluator::new(net.clone(), Outlook::Optimistic, set), game.board())
            });
            assert!(portable == avx2 && portable == avx512, "{shape}, seed {seed}");
        }
    }
}

#[test]
fn a_position_that_comes_again_is_judged_as_it_was_with_few_nodes_or_many() {
    let game = random_game(Rule::Freestyle, Size::square(20).unwrap(), 120, 1);
    let (mut board, mut evaluator) = (game.board().clone(), shipped(Avx512));
    let mut counts = Vec::new();
    while board.ply() > 2 {
        let first = opinion(&mut evaluator, &board);
        counts.push(evaluator.views[board.side().index()].graph.points.len());
        let moves = [1, 0].map(|plies_ago| board.recent_move(plies_ago).unwrap());
        (0..2).for_each(|_| board.unmake());
        opinion(&mut evaluator, &board);
        moves.into_iter().for_each(|point| board.make(point));
        assert_eq!(opinion(&mut evaluator, &board), first, "ply {}", board.ply());
        board.unmake();
    }
    assert!(
        counts.iter().any(|&nodes| nodes > 50)
            && counts.iter().any(|nodes| (10..40).contains(nodes)),
        "{counts:?}"
    );
}

#[test]
fn turning_or_mirroring_the_board_changes_nothing() {
    let mut evaluator = shipped(Avx512);
    for seed in 0..15 {
        let (rule, size) = (Rule::ALL[seed % 5], Size::square(8 + seed).unwrap());
        let game = random_game(rule, size, 9 + seed, seed as u64);
        let (score, moves) = opinion(&mut evaluator, game.board());
        for symmetry in Symmetry::all(size) {
            let turn = |point: Point| symmetry.apply(point, size);
            let image: Vec<Point> = game.moves().iter().copied().map(turn).collect();
            let mut expected: Vec<_> =
                moves.iter().map(|m| RatedMove::new(turn(m.point()), m.logit())).collect();
            expected.sort_by_key(|rated| rated.point());
            let image = Position::from_moves(rule, size, &image).unwrap();
            assert_eq!(opinion(&mut evaluator, image.board()), (score, expected));
        }
    }
}

/// A side's prospect on the edge from `from` to `length` steps on, by looking at each five.
fn naive_prospect(board: &Board, side: Color, from: Point, along: Direction, length: i32) -> usize {
    let (dx, dy) = along.vector();
    let stone_at = |step: i32| {
        let (x, y) = (from.x() as i32 + step * dx, from.y() as i32 + step * dy);
        let point = board.size().point(x.into(), y.into())?;
        let is_own = board.stones(side).contains(point);
        (is_own || board.empty_points().contains(point)).then_some(usize::from(is_own))
    };
    let fives: Vec<usize> =
        (length - 4..=0).filter_map(|first| (first..first + 5).map(stone_at).sum()).collect();
    let Some(&most) = fives.iter().max() else { return 0 };
    let has_several = fives.iter().filter(|&&stones| stones == most).count() > 1;
    (1 + 2 * most + usize::from(has_several)).min(PROSPECTS - 1)
}

#[test]
fn the_graph_joins_the_threats_that_share_an_open_five() {
    let (mut graph, mut kinds) = (Graph::new(), HashSet::new());
    for seed in 0..60 {
        let size = Size::new(5 + seed as usize % 18, 22 - seed as usize % 17).unwrap();
        let game = match seed % 2 {
            0 => crowded_position(seed),
            _ => random_game(Rule::ALL[seed as usize % 5], size, 22, seed),
        };
        let board = game.board();
        graph.find_nodes(board);
        graph.find_edges(|point| inputs::flanks_at(board, point));
        let is_node =
            |&point: &Point| Color::BOTH.iter().any(|&c| board.threat(point, c) >= LEAST_THREAT);
        let nodes: Vec<Point> = board.empty_points().iter().filter(is_node).collect();
        assert_eq!(graph.points.iter().collect::<Vec<_>>(), nodes);

        let mut expected = Vec::new();
        for (&from, along) in
            nodes.iter().flat_map(|from| Direction::ALL.map(|along| (from, along)))
        {
            for length in 1..=FLANK_LENGTH {
                let to = from.step(along, length as i32);
                let [own, enemy] = [board.side(), !board.side()]
                    .map(|side| naive_prospect(board, side, from, along, length as i32));
                if own + enemy > 0 && nodes.contains(&to) {
                    expected
                        .push(([from, to], (own * PROSPECTS + enemy) * FLANK_LENGTH + length - 1));
                }
            }
        }
        let found = graph.edges().iter();
        let found =
            found.map(|edge| (edge.ends.map(|end| nodes[usize::from(end)]), edge.kind.into()));
        assert_eq!(found.collect::<Vec<_>>(), expected, "seed {seed}");
        kinds.extend(expected.iter().map(|edge| edge.1));
    }
    assert!(kinds.len() > 60, "{}", kinds.len());
}

#[test]
fn a_distant_stone_that_makes_a_double_three_false_is_seen() {
    // Black's h8 makes two threes. That in the row can grow only at g8, where g11 adds a second four.
    let moves = parse_moves("f8 a1 i8 c1 h7 e1 h6 a3 g9 c3 g10 o1 g11 o3").unwrap();
    let (mut follower, h8) = (shipped(Avx512), Size::default().centre());
    for (plies, is_true) in [(12, true), (14, false), (12, true)] {
        let game = Position::from_moves(Rule::Renju, Size::default(), &moves[..plies]).unwrap();
        assert!(game.board().looks_like_double_three(h8));
        assert_eq!(inputs::double_threes(game.board()).contains(h8), is_true);
        let expected = opinion(&mut shipped(Avx512), game.board());
        assert_eq!(opinion(&mut follower, game.board()), expected);
    }
}

fn checksum_of_opinions(net: Net, outlook: Outlook) -> u64 {
    let (mut evaluator, mut facts) = (NetEvaluator::new(net.into(), outlook, Avx512), Vec::new());
    for seed in 0..50 {
        let (score, moves) = opinion(&mut evaluator, crowded_position(seed).board());
        facts.extend(score.to_bits().to_le_bytes());
        facts.extend(moves.iter().flat_map(|rated| rated.logit().to_le_bytes()));
    }
    crate::sys::files::checksum(&facts)
}

#[test]
fn a_net_of_each_version_says_what_it_did_when_it_is_written_again_and_when_it_is_grown() {
    let samples: [(&[u8], _, _); 4] = [
        (
            include_bytes!("../../../../tests/samples/net-v1.net"),
            17,
            [3_335_799_526_154_300_304; 2],
        ),
        (
            include_bytes!("../../../../tests/samples/net-v2.net"),
            21,
            [14_427_639_520_708_596_557; 2],
        ),
        (include_bytes!("../../../../tests/samples/net-v3.net"), 1, [5_966_774_754_971_671_194; 2]),
        (VERSION_4, 2, [16_646_948_475_907_776_288, 653_518_819_617_400_327]),
    ];
    let cases = samples.into_iter().flat_map(|(bytes, generation, [plain, optimistic])| {
        [(Outlook::Plain, plain), (Outlook::Optimistic, optimistic)]
            .map(|case| (bytes, generation, case))
    });
    for (bytes, generation, (outlook, expected)) in cases {
        let old = Net::decode(bytes).unwrap();
        let mut grown = old.weights.clone();
        grown.layers.grow("graph=96,rounds=5,trunk=160,hidden=96".parse().unwrap());
        let [again, grown] = [old.weights.clone(), grown]
            .map(|weights| Net::decode(&weights.encode(old.lineage)).unwrap());
        assert_eq!([old.lineage, grown.lineage].map(|lineage| lineage.generation), [generation; 2]);
        assert_eq!(
            [old, again, grown].map(|net| checksum_of_opinions(net, outlook)),
            [expected; 3]
        );
    }
}

#[test]
fn a_net_with_narrow_layers_says_what_it_did() {
    let narrow = narrowed(&Net::shipped().weights).encode(Lineage::default());
    assert_eq!(
        checksum_of_opinions(Net::decode(&narrow).unwrap(), Outlook::Optimistic),
        12_152_305_466_353_132_505
    );
}

#[test]
fn a_shape_is_read_as_it_is_written_and_each_fault_is_named() {
    assert_eq!(Shape::STANDARD.to_string().parse::<Shape>().unwrap(), Shape::STANDARD);
    assert_eq!(" Rounds = 2 ".parse::<Shape>().unwrap(), Shape { rounds: 2, ..Shape::STANDARD });
    let error = |text: &str| text.parse::<Shape>().unwrap_err().to_string();
    assert_eq!(error("graph=48"), "graph has to be a multiple of 32");
    assert_eq!(error("rounds=0"), "rounds has to be from 1 to 8");
    assert_eq!(error("trunk"), "trunk takes a number");
    assert!(error("64x4").starts_with("a shape is written as cells="));
}

#[test]
fn every_line_has_a_row_of_its_own() {
    let flanks: HashSet<_> = FLANK_CELLS.iter().map(|cells| cells.map(|cell| cell as u8)).collect();
    let pairs = (0..flanks.len()).flat_map(|left| (0..=left).map(move |right| (left, right)));
    let centres = [Content::Empty, Content::Own, Content::Enemy];
    let rows: HashSet<_> =
        pairs.flat_map(|(left, right)| centres.map(|centre| row_of(centre, left, right))).collect();
    assert_eq!(rows, (0..LINE_ROWS as u16).collect());
}

#[test]
fn a_net_survives_its_format_and_each_fault_is_named() {
    let Net { weights, lineage, .. } = Net::decode(VERSION_4).unwrap();
    let bytes = weights.encode(lineage);
    assert!(bytes == VERSION_4);
    let error = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = bytes.clone();
        change(&mut bytes);
        Net::decode(&bytes).unwrap_err().to_string()
    };
    assert_eq!(error(&|bytes| bytes.clear()), "this is not a Mizi net");
    assert_eq!(
        error(&|bytes| bytes[8] = 9),
        "the net is of version 9, and this Mizi reads up to 4"
    );
    assert_eq!(error(&|bytes| bytes.push(0)), "the net has 1 bytes too many");
    assert_eq!(error(&|bytes| bytes[63] = 1), "the net's shape is wrong");
    for length in [8, 47, 48, 87, bytes.len() - 1] {
        assert_eq!(error(&|bytes| bytes.truncate(length)), "the net is cut short");
    }
    for index in [16, 24, 47, 88, 500_001, bytes.len() - 1] {
        assert_eq!(
            error(&|bytes| bytes[index] ^= 0x80),
            "the net is damaged: its checksum is wrong"
        );
    }
}
