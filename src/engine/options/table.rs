//! Every option, once: its name, range, default and help. `INFO`, `--option`, `mizi.conf` and
//! the manual all read this table.

use super::field::Field;
use super::{OpeningPlay, Options};
use crate::engine::eval::Outlook;
use crate::engine::search::{Mode, Selection, Simulation};
use crate::sys::logging;

pub const MAX_THREADS: u64 = 64;
pub const TOP_LEVEL: u8 = 10;

pub struct Spec {
    pub name: &'static str,
    pub default: &'static str,
    pub field: Field,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `mizi options` shows it"))]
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

/// A row is an option's help, name, default and values, and the field of [`Options`] that it sets.
macro_rules! specs {
    ($(#[doc = $help:literal] $name:ident = $default:literal, $kind:ident $values:tt $(=> $($to:ident).+)?;)*) => {
        &[$(Spec {
            name: stringify!($name),
            default: $default,
            field: specs!(@$kind $values $($($to).+)?),
            help: $help.trim_ascii(),
        }),*]
    };
    (@Switch() $($to:tt)+) => { Field::Switch(|o, on| o.$($to)+ = on) };
    (@Choice($($word:literal: $value:expr),+) $($to:tt)+) => {
        Field::Choice(&[$($word),+], |o, index| o.$($to)+ = [$($value),+][index])
    };
    (@Name($values:literal) $($to:tt)+) => {
        Field::Name($values, |o, name| name.parse().ok().map(|value| o.$($to)+ = value))
    };
    (@File($values:literal, $load:expr)) => { Field::File($values, $load) };
    (@$number:ident($low:expr, $high:expr) $($to:tt)+) => {
        Field::$number($low, $high, |o, number| o.$($to)+ = number as _)
    };
}

static COMMON: &[Spec] = specs! {
    /// How well it plays, from 1 for a beginner to 10 for its best.
    level = "10", Integer(1, TOP_LEVEL as u64) => level;
    /// Threads that search together. Gomocup allows one.
    thread_num = "1", Integer(1, MAX_THREADS) => threads;
    /// Megabytes for the tree and the table when the manager sets no limit.
    memory = "256", Integer(1, 1 << 20) => memory_mb;
    /// Think on the opponent's time, in the brain, gtp and play. Gomocup forbids it.
    pondering = "off", Switch() => ponders;
    /// Milliseconds kept back from each time limit for the manager and the system.
    move_overhead = "30", Integer(0, 10_000) => search.move_overhead_ms;
    /// The opening rule. Each stone keeps to its zone, and the other steps need the OPENING command.
    opening = "free", Name("free, outer-open, or any other by its name") => opening;
    /// The opening book. The shipped ones are for Outer-Open and for Swap2's offer.
    book = "shipped", File("shipped, off, or a file", Options::set_book);
    /// The net that judges positions and moves. With off, hand-scored patterns do.
    net = "shipped", File("shipped, off, or a file", Options::set_net);
    /// A store of positions, which the search uses and adds to. It is made if it is missing.
    store = "off", File("off, or a file", Options::set_store);
    /// MCTS that hands tactical positions to alpha-beta, or either half alone.
    search = "hybrid", Choice("hybrid": Mode::Hybrid, "mcts": Mode::Mcts, "alphabeta": Mode::AlphaBeta) => search.mode;
    /// Seeds the noise. On one thread, a seed and a node limit always give the same move.
    seed = "0", Integer(0, u64::MAX) => search.seed;
    /// One MESSAGE before each move, or running reports that Rapfi's clients can read.
    message_mode = "summary", Choice("summary": false, "ucilike": true) => is_uci_like;
    /// Where the process logs: nowhere, in the brain's DEBUG lines or on stderr, or in a file.
    log = "off", File("off, debug, or a file", |_, target| logging::direct_to(target));
    /// Run the net on AVX2 where the processor has it. The moves are the same without.
    avx2 = "on", Switch() => allows_avx2;
    /// The same for AVX-512 with VNNI. It is not used while avx2 is off.
    avx512 = "on", Switch() => allows_avx512;
};

static ABLATION: &[Spec] = specs! {
    /// How an opening rule's decisions are made. Greedy places its best stone and never swaps.
    opening_play = "minimax", Choice("minimax": OpeningPlay::Minimax, "greedy": OpeningPlay::Greedy, "random": OpeningPlay::Random) => opening_play;
    /// Consider only points on the eight rays from a stone.
    union_jack = "on", Switch() => search.union_jack;
    /// Shrink a reward with the length of its simulation.
    depth_weighting = "on", Switch() => search.depth_weighting;
    /// Pass wins and losses up the tree, and drop refuted moves from the mean.
    proof_backup = "on", Switch() => search.proof_backup;
    /// Blend a node's mean with the value of its best child.
    minimax_backup = "on", Switch() => search.minimax_backup;
    /// Move early when the choice is clear, and think longer when it is not.
    clock_by_position = "on", Switch() => search.clock_by_position;
    /// Let move orders that reach one position share its subtree.
    transpositions = "on", Switch() => search.transpositions;
    /// Give more visits and more time to positions that the net is unsure of.
    uncertainty = "on", Switch() => search.uncertainty;
    /// Look for wins by threats at the root, in the tree, and against the chosen move.
    solver = "on", Switch() => search.solver;
    /// Let alpha-beta prune and reduce. Without it, alpha-beta equals plain minimax.
    pruning = "on", Switch() => search.pruning;
    /// Take the priors from the moves that could prove the value too low, or from the likeliest.
    policy = "optimistic", Choice("optimistic": Outlook::Optimistic, "plain": Outlook::Plain) => outlook;
    /// Choose children by their priors, or as plain UCT does, with none.
    selection = "puct", Choice("puct": Selection::Puct, "ucb1": Selection::Ucb1) => search.selection;
    /// End a simulation on the evaluator once no move is forced, or play the game out.
    simulation = "value", Choice("value": Simulation::Value, "playout": Simulation::Playout) => search.simulation;
};

static TUNING: &[Spec] = specs! {
    /// The length of the union jack's rays.
    mask_reach = "3", Integer(2, 4) => search.mask_reach;
    /// What each ply multiplies a reward by.
    depth_discount = "0.991", Real(0.5, 1.0) => search.depth_discount;
    /// The best child's share of a node's value, at eight visits.
    minimax_weight = "0.5", Real(0.0, 1.0) => search.minimax_weight;
    /// What each doubling of the visits adds to that share, up to 256 of them.
    minimax_growth = "0.073", Real(0.0, 1.0) => search.minimax_growth;
    /// How much more than its visits a child that has most of them counts in a node's mean.
    favouritism = "0.87", Real(0.0, 10.0) => search.favouritism;
    /// What a node's value gains from the moves that it has yet to try.
    optimism = "0.075", Real(0.0, 0.3) => search.optimism;
    /// The share that is taken off a small lead of the net's, in an ordinary position.
    shrinkage = "0.17", Real(0.0, 0.5) => search.shrinkage;
    /// How far the refutation of a node's likeliest moves counts against the rest.
    doubt = "0.47", Real(0.0, 1.0) => search.doubt;
    /// cpuct: how readily MCTS leaves the best move for others.
    exploration = "0.83", Real(0.0, 10.0) => search.cpuct;
    /// The share by which exploration grows with each doubling of a node's visits.
    exploration_growth = "0.118", Real(0.0, 10.0) => search.cpuct_growth;
    /// The further visits that a move counts as having, once it has been tried.
    visit_offset = "1.1", Real(0.0, 100.0) => search.visit_offset;
    /// How much less a side explores when it is ahead, and more when it is behind.
    lead_narrowing = "0.3", Real(0.0, 0.9) => search.lead_narrowing;
    /// How much less it explores in a line that is already good enough to keep the opponent out.
    slack_narrowing = "1.35", Real(0.0, 2.4) => search.slack_narrowing;
    /// FPU reduction: how far below its parent an untried move is assumed to be.
    first_play_reduction = "0.33", Real(0.0, 2.0) => search.fpu_reduction;
    /// What each doubling of the parent's visits adds to that, from none at 16.
    first_play_growth = "0.015", Real(0.0, 1.0) => search.fpu_growth;
    /// How far an untried move's value follows its parent's estimate, rather than its value.
    first_play_faith = "0.3", Real(0.0, 1.0) => search.fpu_faith;
    /// Contempt: how far MCTS avoids a draw when it is ahead, and seeks one when it is behind.
    draw_penalty = "0.5", Real(0.0, 2.0) => search.draw_penalty;
    /// The most that a point's logit gains from beating its prior elsewhere in the tree.
    surprise_bonus = "1.75", Real(0.0, 10.0) => search.surprise_bonus;
    /// How far a move's logit follows what the same move has gained elsewhere in the tree.
    history_bonus = "1", Real(0.0, 10.0) => search.history_bonus;
    /// What a move's logit gains in MCTS from making a three. A four gains half as much.
    threat_bonus = "0.8", Real(0.0, 10.0) => search.threat_bonus;
    /// What it loses from taking a point where the opponent would make a three or more.
    block_penalty = "0.25", Real(0.0, 10.0) => search.block_penalty;
    /// How far an estimate follows what searches found beside the same threats.
    correction = "0.82", Real(0.0, 2.0) => search.correction;
    /// LCB margin: the lead in value that outweighs four times the visits.
    caution = "0.032", Real(0.0, 100.0) => search.lcb_margin;
    /// Higher values flatten the priors.
    policy_temperature = "2.7", Real(0.1, 10.0) => search.policy_temperature;
    /// The share by which the seed may change a prior at the root.
    root_noise = "0.05", Real(0.0, 1.0) => search.root_noise;
    /// The lead, where 1 is a sure win, from which alpha-beta and the solver look for a proof.
    decisive_lead = "0.75", Real(0.0, 1.0) => search.decisive_lead;
    /// The most nodes for each leaf's search for a win by fours.
    vcf_nodes = "160", Integer(0, 1000) => search.vcf_nodes;
    /// The solver examines a node at this many visits, and at each fourfold increase.
    solver_visits = "256", Integer(2, 1 << 20) => search.solver_visits;
    /// The nodes that it then gets for each visit.
    solver_nodes = "1", Integer(1, 1000) => search.solver_nodes;
    /// Alpha-beta examines a node at this many visits, and at each eightfold increase.
    probe_visits = "512", Integer(2, 1 << 20) => search.probe_visits;
    /// The nodes that it then gets for each visit.
    probe_nodes = "1", Integer(1, 1000) => search.probe_nodes;
    /// How far above beta, for each ply, alpha-beta believes an estimate. 200 is one logit.
    futility_margin = "55", Integer(0, 1000) => search.futility_margin;
    /// How far below alpha, for each ply squared, it looks only for a win by fours.
    razor_margin = "60", Integer(0, 1000) => search.razor_margin;
    /// How much less likely a move it searches for each ply, in hundredths of a logit.
    policy_margin = "64", Integer(0, 1000) => search.policy_margin;
    /// An ordinary move aims at the time left divided by this.
    moves_to_go = "9", Integer(2, 100) => search.moves_to_go;
};
