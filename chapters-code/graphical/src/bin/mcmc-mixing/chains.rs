//! The parameters, and Gibbs chains on the Ising grid that they define.

use graphical_models::ising::{IsingModel, to_spin};
use graphical_models::{Evidence, FactorGraph, JunctionTree, Kernel, McmcSampler};
use rand::rngs::StdRng;
use rand::{Rng, RngExt};
use report::{Count, Report, define_bounded_real};

define_bounded_real! {
    /// The coupling J of every edge.
    Coupling, (0.0..=3.0), "from 0 to 3"
}
define_bounded_real! {
    /// The field h of every spin.
    Field, (-1.0..=1.0), "from -1 to 1"
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub grid_size: Count<2, 10>,
    pub field: Field,
    pub couplings: [Coupling; 3],
    pub burn_in: Count<1, 2000>,
    pub sweep_count: Count<10, 20_000>,
    pub ensemble_size: Count<1, 1000>,
}

/// Returns the random stream of the chains in `row` of the results.
pub fn create_row_rng(report: &Report, row: usize) -> StdRng {
    report.rng(&format!("chains/{row}"))
}

/// An Ising grid, and the moves that its chains make.
pub struct ChainConfig {
    graph: FactorGraph,
    /// Whether half of the sweeps end with a proposal to negate every spin.
    has_global_flips: bool,
}

impl ChainConfig {
    pub fn new(params: &Params, coupling: Coupling, has_global_flips: bool) -> Self {
        let fields = vec![*params.field; params.grid_size.pow(2)];
        Self { graph: IsingModel::new_grid(fields, *coupling).to_factor_graph(), has_global_flips }
    }

    /// Returns the expectation of the magnetisation, the mean of the spins.
    pub fn compute_exact_magnetization(&self) -> f64 {
        let tree = JunctionTree::new(&self.graph).expect("`grid_size` is at most 10");
        let marginals = tree.calibrate_beliefs().marginals;
        marginals.iter().map(|p| p[1] - p[0]).sum::<f64>() / marginals.len() as f64
    }

    /// Starts with every variable in `initial_state`, and returns the magnetisation after each of
    /// `sweep_count` sweeps.
    pub fn sample_trace(
        &self,
        initial_state: usize,
        sweep_count: usize,
        rng: &mut impl Rng,
    ) -> Vec<f64> {
        let spin_count = self.graph.cardinalities.len();
        let sampler =
            McmcSampler::new(&self.graph, &Evidence::new(), vec![initial_state; spin_count]);
        let mut sampler = sampler.expect("every potential is positive");
        let trace = (0..sweep_count).map(|_| {
            sampler.run_sweep(Kernel::Gibbs, rng);
            if self.has_global_flips && rng.random_bool(0.5) {
                let negated = sampler.assignment().iter().map(|state| 1 - state).collect();
                sampler.update_by_metropolis_hastings(negated, 0.0, rng);
            }
            sampler.assignment().iter().copied().map(to_spin).sum::<f64>() / spin_count as f64
        });
        trace.collect()
    }
}
