//! What the search can be told. Names, ranges, defaults and help are in the engine's option table.

/// Which half of the search runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Hybrid,
    Mcts,
    AlphaBeta,
}

/// How MCTS picks the child to visit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    #[default]
    Puct,
    Ucb1,
}

/// How a simulation ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Simulation {
    /// On the evaluator's value, once the forced moves are played out.
    #[default]
    Value,
    /// With the game.
    Playout,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub mode: Mode,
    pub seed: u64,
    pub move_overhead_ms: u64,
    pub moves_to_go: u32,

    pub union_jack: bool,
    pub depth_weighting: bool,
    pub proof_backup: bool,
    pub minimax_backup: bool,
    pub clock_by_position: bool,

    pub transpositions: bool,
    pub uncertainty: bool,
    pub mask_reach: usize,
    pub depth_discount: f32,
    pub doubt: f32,
    pub minimax_weight: f32,
    pub minimax_growth: f32,
    pub favouritism: f32,
    pub optimism: f32,
    pub shrinkage: f32,
    pub selection: Selection,
    pub simulation: Simulation,
    pub cpuct: f32,
    pub cpuct_growth: f32,
    pub visit_offset: f32,
    pub lead_narrowing: f32,
    pub slack_narrowing: f32,
    pub fpu_reduction: f32,
    pub fpu_growth: f32,
    pub fpu_faith: f32,
    pub draw_penalty: f32,
    pub surprise_bonus: f32,
    pub history_bonus: f32,
    pub threat_bonus: f32,
    pub block_penalty: f32,
    pub correction: f32,
    pub lcb_margin: f32,
    pub policy_temperature: f32,
    pub root_noise: f32,
    /// For learning: the visits that the root's first moves get, whatever their priors.
    pub forced_visits: Vec<u32>,
    pub decisive_lead: f32,
    pub vcf_nodes: u32,
    pub solver: bool,
    pub solver_visits: u32,
    pub solver_nodes: u64,
    pub pruning: bool,
    pub futility_margin: i32,
    pub razor_margin: i32,
    pub policy_margin: i32,
    pub probe_visits: u32,
    pub probe_nodes: u64,
}

impl Settings {
    /// The reach of the union-jack mask, if it is on.
    pub fn mask(&self) -> Option<usize> {
        self.union_jack.then_some(self.mask_reach)
    }

    /// What one more ply multiplies a reward by.
    pub fn discount(&self) -> f32 {
        if self.depth_weighting { self.depth_discount } else { 1.0 }
    }
}
