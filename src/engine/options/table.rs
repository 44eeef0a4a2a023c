//! Every option, once: its name, range, default and help. `INFO`, `--option`, `mizi.conf` and
//! the manual all read this table.

use super::Options;
use super::field::Field;
use crate::engine::search::{Mode, Selection, Simulation};
use crate::game::OpeningRule;

pub const MAX_THREADS: u64 = 64;

pub struct Spec {
    pub name: &'static str,
    pub default: &'static str,
    pub field: Field,
    pub help: &'static str,
}

/// Each group's heading, and its options.
pub static OPTION_GROUPS: [(&str, &[Spec]); 3] = [
    ("For players and organisers", COMMON),
    ("Switches for measuring the search", ABLATION),
    ("Numbers for tuning the search", TUNING),
];

pub fn specs() -> impl Iterator<Item = &'static Spec> {
    OPTION_GROUPS.iter().flat_map(|&(_, specs)| specs)
}

static COMMON: &[Spec] = &[
    Spec {
        name: "thread_num",
        default: "1",
        field: Field::Integer(1, MAX_THREADS, |o, threads| o.threads = threads as usize),
        help: "Threads that search together. Gomocup allows one.",
    },
    Spec {
        name: "memory",
        default: "256",
        field: Field::Integer(1, 1 << 20, |o, mb| o.memory_mb = mb),
        help: "Megabytes for the tree and the table when the manager sets no limit.",
    },
    Spec {
        name: "pondering",
        default: "off",
        field: Field::Switch(|o, on| o.ponders = on),
        help: "Think on the opponent's time, in the brain, gtp and play. Gomocup forbids it.",
    },
    Spec {
        name: "move_overhead",
        default: "30",
        field: Field::Integer(0, 10_000, |o, ms| o.search.move_overhead_ms = ms),
        help: "Milliseconds kept back from each time limit for the manager and the system.",
    },
    Spec {
        name: "opening",
        default: "free",
        field: Field::Choice(&["free", "outer-open"], |o, i| {
            o.opening = [OpeningRule::Free, OpeningRule::OuterOpen][i];
        }),
        help: "With outer-open, the first stone of a game goes on the outer two lines.",
    },
    Spec {
        name: "book",
        default: "shipped",
        field: Field::File("shipped, off, or a file", Options::set_book),
        help: "The opening book. The shipped ones are for Outer-Open and for Swap2's offer.",
    },
    Spec {
        name: "net",
        default: "shipped",
        field: Field::File("shipped, off, or a file", Options::set_net),
        help: "The net that judges positions and moves. With off, hand-scored patterns do.",
    },
    Spec {
        name: "search",
        default: "hybrid",
        field: Field::Choice(&["hybrid", "mcts", "alphabeta"], |o, i| {
            o.search.mode = [Mode::Hybrid, Mode::Mcts, Mode::AlphaBeta][i];
        }),
        help: "MCTS that hands tactical positions to alpha-beta, or either half alone.",
    },
    Spec {
        name: "seed",
        default: "0",
        field: Field::Integer(0, u64::MAX, |o, seed| o.search.seed = seed),
        help: "Seeds the noise. On one thread, a seed and a node limit always give the same move.",
    },
    Spec {
        name: "message_mode",
        default: "summary",
        field: Field::Choice(&["summary", "ucilike"], |o, i| o.is_uci_like = i == 1),
        help: "One MESSAGE before each move, or running reports that Rapfi's clients can read.",
    },
    Spec {
        name: "log",
        default: "off",
        field: Field::Text("off, debug, or a file", |o, target| o.log = target.to_owned()),
        help: "Where the brain logs: nowhere, in DEBUG lines, or at the end of a file.",
    },
    Spec {
        name: "avx2",
        default: "on",
        field: Field::Switch(|o, on| o.allows_avx2 = on),
        help: "Run the net on AVX2 where the processor has it. The moves are the same without.",
    },
    Spec {
        name: "avx512",
        default: "on",
        field: Field::Switch(|o, on| o.allows_avx512 = on),
        help: "The same for AVX-512 with VNNI. It is not used while avx2 is off.",
    },
];

static ABLATION: &[Spec] = &[
    Spec {
        name: "union_jack",
        default: "on",
        field: Field::Switch(|o, on| o.search.union_jack = on),
        help: "Consider only points on the eight rays from a stone.",
    },
    Spec {
        name: "depth_weighting",
        default: "on",
        field: Field::Switch(|o, on| o.search.depth_weighting = on),
        help: "Shrink a reward with the length of its simulation.",
    },
    Spec {
        name: "proof_backup",
        default: "on",
        field: Field::Switch(|o, on| o.search.proof_backup = on),
        help: "Pass wins and losses up the tree, and drop refuted moves from the mean.",
    },
    Spec {
        name: "minimax_backup",
        default: "on",
        field: Field::Switch(|o, on| o.search.minimax_backup = on),
        help: "Blend a node's mean with the value of its best child.",
    },
    Spec {
        name: "clock_by_position",
        default: "on",
        field: Field::Switch(|o, on| o.search.clock_by_position = on),
        help: "Move early when the choice is clear, and think longer when it is not.",
    },
    Spec {
        name: "transpositions",
        default: "on",
        field: Field::Switch(|o, on| o.search.transpositions = on),
        help: "Let move orders that reach one position share its subtree.",
    },
    Spec {
        name: "uncertainty",
        default: "on",
        field: Field::Switch(|o, on| o.search.uncertainty = on),
        help: "Give more visits and more time to positions that the net is unsure of.",
    },
    Spec {
        name: "solver",
        default: "on",
        field: Field::Switch(|o, on| o.search.solver = on),
        help: "Look for wins by threats at the root, in the tree, and against the chosen move.",
    },
    Spec {
        name: "pruning",
        default: "on",
        field: Field::Switch(|o, on| o.search.pruning = on),
        help: "Let alpha-beta prune and reduce. Without it, alpha-beta equals plain minimax.",
    },
    Spec {
        name: "selection",
        default: "puct",
        field: Field::Choice(&["puct", "ucb1"], |o, i| {
            o.search.selection = [Selection::Puct, Selection::Ucb1][i];
        }),
        help: "Choose children by their priors, or as plain UCT does, with none.",
    },
    Spec {
        name: "simulation",
        default: "value",
        field: Field::Choice(&["value", "playout"], |o, i| {
            o.search.simulation = [Simulation::Value, Simulation::Playout][i];
        }),
        help: "End a simulation on the evaluator once no move is forced, or play the game out.",
    },
];

static TUNING: &[Spec] = &[
    Spec {
        name: "mask_reach",
        default: "3",
        field: Field::Integer(2, 4, |o, reach| o.search.mask_reach = reach as usize),
        help: "The length of the union jack's rays.",
    },
    Spec {
        name: "depth_discount",
        default: "0.993",
        field: Field::Real(0.5, 1.0, |o, x| o.search.depth_discount = x),
        help: "What each ply multiplies a reward by.",
    },
    Spec {
        name: "minimax_weight",
        default: "0.47",
        field: Field::Real(0.0, 1.0, |o, x| o.search.minimax_weight = x),
        help: "The best child's share of a node's value, at eight visits.",
    },
    Spec {
        name: "doubt",
        default: "0.35",
        field: Field::Real(0.0, 1.0, |o, x| o.search.doubt = x),
        help: "How far the refutation of a node's likeliest moves counts against the rest.",
    },
    Spec {
        name: "exploration",
        default: "0.55",
        field: Field::Real(0.0, 10.0, |o, x| o.search.cpuct = x),
        help: "cpuct: how readily MCTS leaves the best move for others.",
    },
    Spec {
        name: "exploration_growth",
        default: "0.125",
        field: Field::Real(0.0, 10.0, |o, x| o.search.cpuct_growth = x),
        help: "The share by which exploration grows with each doubling of a node's visits.",
    },
    Spec {
        name: "first_play_reduction",
        default: "0.11",
        field: Field::Real(0.0, 2.0, |o, x| o.search.fpu_reduction = x),
        help: "FPU reduction: how far below its parent an untried move is assumed to be.",
    },
    Spec {
        name: "draw_penalty",
        default: "0.5",
        field: Field::Real(0.0, 2.0, |o, x| o.search.draw_penalty = x),
        help: "How far MCTS turns from moves that are likely to draw.",
    },
    Spec {
        name: "surprise_bonus",
        default: "1.6",
        field: Field::Real(0.0, 10.0, |o, x| o.search.surprise_bonus = x),
        help: "The most that a point's logit gains from beating its prior elsewhere in the tree.",
    },
    Spec {
        name: "threat_bonus",
        default: "1.05",
        field: Field::Real(0.0, 10.0, |o, x| o.search.threat_bonus = x),
        help: "What a move's logit gains in MCTS from making a three.",
    },
    Spec {
        name: "block_penalty",
        default: "0.6",
        field: Field::Real(0.0, 10.0, |o, x| o.search.block_penalty = x),
        help: "What it loses from taking a point where the opponent would make a three or more.",
    },
    Spec {
        name: "correction",
        default: "0.6",
        field: Field::Real(0.0, 2.0, |o, x| o.search.correction = x),
        help: "How far an estimate follows what searches found after the same last moves.",
    },
    Spec {
        name: "caution",
        default: "0.025",
        field: Field::Real(0.0, 100.0, |o, x| o.search.lcb_margin = x),
        help: "LCB margin: the lead in value that outweighs four times the visits.",
    },
    Spec {
        name: "policy_temperature",
        default: "2.15",
        field: Field::Real(0.1, 10.0, |o, x| o.search.policy_temperature = x),
        help: "Higher values flatten the priors.",
    },
    Spec {
        name: "root_noise",
        default: "0.05",
        field: Field::Real(0.0, 1.0, |o, x| o.search.root_noise = x),
        help: "The share by which the seed may change a prior at the root.",
    },
    Spec {
        name: "decisive_lead",
        default: "0.75",
        field: Field::Real(0.0, 1.0, |o, x| o.search.decisive_lead = x),
        help: "The lead, where 1 is a sure win, from which alpha-beta and the solver look for a proof.",
    },
    Spec {
        name: "vcf_nodes",
        default: "160",
        field: Field::Integer(0, 1000, |o, nodes| o.search.vcf_nodes = nodes as u32),
        help: "The most nodes for each leaf's search for a win by fours.",
    },
    Spec {
        name: "solver_visits",
        default: "256",
        field: Field::Integer(2, 1 << 20, |o, visits| o.search.solver_visits = visits as u32),
        help: "The solver examines a node at this many visits, and at each fourfold increase.",
    },
    Spec {
        name: "solver_nodes",
        default: "1",
        field: Field::Integer(1, 1000, |o, nodes| o.search.solver_nodes = nodes),
        help: "The nodes that it then gets for each visit.",
    },
    Spec {
        name: "probe_visits",
        default: "512",
        field: Field::Integer(2, 1 << 20, |o, visits| o.search.probe_visits = visits as u32),
        help: "Alpha-beta examines a node at this many visits, and at each eightfold increase.",
    },
    Spec {
        name: "probe_nodes",
        default: "1",
        field: Field::Integer(1, 1000, |o, nodes| o.search.probe_nodes = nodes),
        help: "The nodes that it then gets for each visit.",
    },
    Spec {
        name: "futility_margin",
        default: "55",
        field: Field::Integer(0, 1000, |o, x| o.search.futility_margin = x as i32),
        help: "How far above beta, for each ply, alpha-beta believes an estimate. 200 is one logit.",
    },
    Spec {
        name: "razor_margin",
        default: "60",
        field: Field::Integer(0, 1000, |o, x| o.search.razor_margin = x as i32),
        help: "How far below alpha, for each ply squared, it looks only for a win by fours.",
    },
    Spec {
        name: "policy_margin",
        default: "64",
        field: Field::Integer(0, 1000, |o, x| o.search.policy_margin = x as i32),
        help: "How much less likely a move it searches for each ply, in hundredths of a logit.",
    },
    Spec {
        name: "moves_to_go",
        default: "9",
        field: Field::Integer(2, 100, |o, moves| o.search.moves_to_go = moves as u32),
        help: "An ordinary move aims at the time left divided by this.",
    },
];
