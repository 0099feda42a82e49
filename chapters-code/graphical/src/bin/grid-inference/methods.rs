//! The parameters, and one run of each approximate method against the exact marginals.

use graphical_models::ising::IsingModel;
use graphical_models::{
    Evidence, JunctionTree, Kernel, McmcSampler, compute_elbo, run_belief_propagation,
    run_likelihood_weighting, run_mean_field,
};
use rand::{Rng, RngExt};
use report::{Count, List, define_bounded_real};

pub const METHOD_NAMES: [&str; 5] = ["weighting", "metropolis", "gibbs", "loopy", "mean_field"];

define_bounded_real! {
    /// The magnitude of a coupling or of a field.
    Strength, (0.01..=3.0), "from 0.01 to 3"
}
define_bounded_real! {
    /// The weight that an old message keeps.
    Damping, (0.0..=0.95), "from 0 to 0.95"
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub grid_size: Count<2, 10>,
    pub max_field: Strength,
    pub couplings: List<Strength, 2, 12>,
    pub model_count: Count<1, 50>,
    pub sample_count: Count<10, 100_000>,
    pub burn_in: Count<0, 10_000>,
    pub max_iterations: Count<1, 10_000>,
    pub damping: Damping,
}

/// The results on one model. Each probability is that of a spin being +1.
pub struct Trial {
    pub exact: Vec<f64>,
    /// The estimates of each method, in the order of [`METHOD_NAMES`].
    pub estimates: [Vec<f64>; 5],
    pub weighting_effective_sample_size: f64,
    pub has_loopy_converged: bool,
    /// log Z minus the ELBO of mean field.
    pub mean_field_kl: f64,
}

pub fn run_trial(model: &IsingModel, params: &Params, rng: &mut impl Rng) -> Trial {
    let graph = model.to_factor_graph();
    let spin_count = model.fields.len();
    let exact = JunctionTree::new(&graph).expect("`grid_size` is at most 10").calibrate_beliefs();

    let (network, evidence) = model.to_network();
    let weighted = run_likelihood_weighting(&network, &evidence, *params.sample_count, rng)
        .expect("every weight is positive");
    let [metropolis, gibbs] = [Kernel::Metropolis, Kernel::Gibbs].map(|kernel| {
        let start = (0..spin_count).map(|_| usize::from(rng.random_bool(0.5))).collect();
        let sampler = McmcSampler::new(&graph, &Evidence::new(), start);
        let mut sampler = sampler.expect("every potential is positive");
        sampler.estimate_marginals(kernel, *params.burn_in, *params.sample_count, rng)
    });
    let loopy = run_belief_propagation(&graph, *params.damping, *params.max_iterations);
    let mean_field =
        run_mean_field(&graph, graph.create_uniform_marginals(), *params.max_iterations).marginals;

    let select_spins =
        |marginals: &Vec<Vec<f64>>| marginals[..spin_count].iter().map(|p| p[1]).collect();
    Trial {
        exact: select_spins(&exact.marginals),
        estimates: [&weighted.marginals, &metropolis, &gibbs, &loopy.marginals, &mean_field]
            .map(select_spins),
        weighting_effective_sample_size: weighted.effective_sample_size,
        has_loopy_converged: loopy.converged,
        mean_field_kl: exact.log_partition_function - compute_elbo(&graph, &mean_field),
    }
}
