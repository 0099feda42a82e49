//! Junction trees, samplers, variational methods and NCE against enumeration, on seeded models.

use std::collections::BTreeSet;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use graphical_models::ising::{IsingModel, to_spin};
use graphical_models::mcmc_diagnostics::{compute_r_hat, estimate_effective_sample_size};
use graphical_models::nce::{Example, fit_log_linear_model};
use graphical_models::random::RandomNetworkConfig;
use graphical_models::{
    Evidence, Factor, FactorGraph, JunctionTree, Kernel, McmcSampler, Network, Variable,
    compute_elbo, enumerate_assignments, normalize, run_belief_propagation,
    run_likelihood_weighting, run_mean_field,
};
use itertools::Itertools;
use rand::seq::index;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::assertions::assert_all_close;

fn sample_factor(scope: &[usize], cardinalities: &[usize], rng: &mut StdRng) -> Factor {
    let entry_count = scope.iter().map(|&variable| cardinalities[variable]).product();
    Factor::new(
        scope,
        cardinalities,
        (0..entry_count).map(|_| rng.random_range(0.2..2.0)).collect(),
    )
}

/// Draws `variable_count` variables of 1 to 3 states, and as many factors of 0 to 3 variables.
fn sample_graph(variable_count: usize, rng: &mut StdRng) -> FactorGraph {
    let cardinalities = (0..variable_count).map(|_| rng.random_range(1..=3)).collect_vec();
    let factors = (0..variable_count).map(|_| {
        let scope_size = rng.random_range(0..=variable_count.min(3));
        let scope = index::sample(rng, variable_count, scope_size).into_vec();
        sample_factor(&scope, &cardinalities, rng)
    });
    FactorGraph { factors: factors.collect(), cardinalities }
}

/// Draws a network of six variables, and evidence of positive probability on two of them.
fn sample_query(zero_probability: f64, rng: &mut StdRng) -> (Network, Evidence) {
    let config = RandomNetworkConfig {
        variable_count: 6,
        state_counts: 1..=3,
        parent_counts: 0..=2,
        window_size: 6,
        zero_probability,
    };
    let network = config.sample_network(rng);
    let x = network.sample(rng);
    (network, index::sample(rng, 6, 2).iter().map(|i| (i, x[i])).collect())
}

/// Returns P(state | `evidence`) by enumeration, for each state of each variable in turn.
fn enumerate_posteriors(network: &Network, evidence: &Evidence) -> Vec<f64> {
    let variables = network.cardinalities().into_iter().enumerate();
    let events = variables.flat_map(|(i, count)| (0..count).map(move |state| (i, state)));
    events.map(|event| network.compute_conditional_probability(event, evidence).unwrap()).collect()
}

/// Returns KL(Q ‖ P) by enumeration, where Q is the product of `marginals` and P is `graph`.
fn enumerate_reverse_kl(graph: &FactorGraph, marginals: &[Vec<f64>]) -> f64 {
    let z = graph.compute_partition_function();
    let terms = enumerate_assignments(&graph.cardinalities).map(|y| {
        let q: f64 = marginals.iter().zip(&y).map(|(marginal, &state)| marginal[state]).product();
        q * (q * z / graph.compute_score(&y)).ln()
    });
    terms.sum()
}

/// Draws a 3 × 3 grid whose fields and couplings have both signs.
fn sample_ising_grid(rng: &mut StdRng) -> IsingModel {
    let mut model =
        IsingModel::new_grid((0..9).map(|_| rng.random_range(-0.5..0.5)).collect(), 0.0);
    model.couplings.iter_mut().for_each(|(_, coupling)| *coupling = rng.random_range(-0.6..0.6));
    model
}

#[test]
fn junction_tree_matches_enumeration() {
    let rng = &mut StdRng::seed_from_u64(1);
    for trial in 0..300 {
        let graph = sample_graph(1 + trial % 9, rng);
        let calibration = JunctionTree::new(&graph).unwrap().calibrate_beliefs();
        assert_all_close(&calibration.marginals.concat(), &graph.compute_marginals().concat());
        let z = calibration.log_partition_function.exp();
        assert_all_close(&[z], &[graph.compute_partition_function()]);
    }
}

#[test]
fn junction_tree_has_maximal_cliques_that_cover_the_factors_with_running_intersection() {
    let rng = &mut StdRng::seed_from_u64(2);
    for trial in 0..300 {
        let graph = sample_graph(1 + trial % 30, rng);
        let tree = JunctionTree::new(&graph).unwrap();
        let cliques = tree.cliques();
        for factor in &graph.factors {
            let scope = BTreeSet::from_iter(factor.scope().iter().copied());
            assert!(cliques.iter().any(|clique| clique.is_superset(&scope)));
        }
        assert!(cliques.iter().permutations(2).all(|pair| !pair[0].is_subset(pair[1])));
        // Each clique has at most one edge to an earlier clique, so the edges form a forest.
        assert!(tree.edges().iter().all(|[a, b]| a < b));
        assert!(tree.edges().iter().map(|[_, b]| b).all_unique());
        // A subgraph of a forest is connected if it has one more node than it has edges.
        for variable in 0..graph.cardinalities.len() {
            let has_variable = |&index: &usize| cliques[index].contains(&variable);
            let edge_count = tree.edges().iter().filter(|e| e.iter().all(has_variable)).count();
            assert_eq!((0..cliques.len()).filter(has_variable).count(), edge_count + 1);
        }
    }
}

#[test]
fn junction_tree_of_a_small_grid_attains_the_treewidth_and_a_large_grid_is_refused() {
    let build_grid =
        |size: usize| IsingModel::new_grid(vec![0.0; size * size], 1.0).to_factor_graph();
    for size in 2..=4 {
        assert_eq!(JunctionTree::new(&build_grid(size)).unwrap().width(), size);
    }
    assert_eq!(JunctionTree::new(&build_grid(2)).unwrap().count_entries(), 8 + 8);
    assert!(JunctionTree::new(&build_grid(26)).is_none());
}

#[test]
fn likelihood_weighting_matches_enumeration() {
    let rng = &mut StdRng::seed_from_u64(3);
    for _ in 0..40 {
        let (network, evidence) = sample_query(0.2, rng);
        let estimate = run_likelihood_weighting(&network, &evidence, 20_000, rng).unwrap();
        // Five standard errors of a frequency of ½.
        let tolerance = 2.5 / estimate.effective_sample_size.sqrt();
        assert!(tolerance < 0.1, "the effective sample size is too small to test anything");
        let expected = enumerate_posteriors(&network, &evidence);
        assert_abs_diff_eq!(estimate.marginals.concat()[..], expected[..], epsilon = tolerance);
        let log_evidence = network.compute_event_probability(&evidence).ln();
        assert_abs_diff_eq!(estimate.log_evidence, log_evidence, epsilon = 2.0 * tolerance);
    }
}

/// Builds a fair coin with `child_count` children, each of which has P(state 0) = `likelihoods[k]`
/// given state k of the coin. The evidence sets every child to state 0.
fn build_naive_bayes(child_count: usize, likelihoods: [f64; 2]) -> (Network, Evidence) {
    let root = Variable::new_binary("root", ["a", "b"], &[], &[0.5]);
    let children = (0..child_count)
        .map(|i| Variable::new_binary(&format!("v{i}"), ["a", "b"], &[0], &likelihoods));
    let network = [root].into_iter().chain(children).collect_vec().try_into().unwrap();
    (network, (1..=child_count).map(|i| (i, 0)).collect())
}

#[test]
fn weighted_effective_sample_size_matches_its_limit() {
    let (network, evidence) = build_naive_bayes(1, [0.9, 0.1]);
    let rng = &mut StdRng::seed_from_u64(4);
    let estimate = run_likelihood_weighting(&network, &evidence, 50_000, rng).unwrap();
    // N E[w]² / E[w²].
    assert_relative_eq!(
        estimate.effective_sample_size,
        50_000.0 * 0.25 / 0.41,
        max_relative = 0.02
    );
}

#[test]
fn samplers_reject_impossible_evidence() {
    let (network, evidence) = build_naive_bayes(1, [0.0, 0.0]);
    let rng = &mut StdRng::seed_from_u64(5);
    assert!(run_likelihood_weighting(&network, &evidence, 100, rng).is_none());
    assert!(McmcSampler::new(&network.to_factor_graph(), &evidence, vec![0, 1]).is_none());
}

#[test]
fn evidence_whose_probability_underflows_gives_the_closed_form_posterior() {
    let (network, evidence) = build_naive_bayes(1200, [0.1001, 0.1]);
    let odds = 1.001_f64.powi(1200);
    let expected = odds / (1.0 + odds);
    let rng = &mut StdRng::seed_from_u64(6);
    let estimate = run_likelihood_weighting(&network, &evidence, 2000, rng).unwrap();
    assert_abs_diff_eq!(estimate.marginals[0][0], expected, epsilon = 0.04);

    let mut graph = network.to_factor_graph();
    let mut sampler = McmcSampler::new(&graph, &evidence, vec![0; 1201]).unwrap();
    let marginals = sampler.estimate_marginals(Kernel::Gibbs, 0, 2000, rng);
    assert_abs_diff_eq!(marginals[0][0], expected, epsilon = 0.04);

    graph.factors.iter_mut().for_each(|factor| *factor = factor.condition_on(&evidence));
    assert_all_close(&run_belief_propagation(&graph, 0.0, 5).marginals[0][..1], &[expected]);
}

#[test]
fn gibbs_and_metropolis_match_enumeration() {
    let rng = &mut StdRng::seed_from_u64(7);
    for _ in 0..30 {
        let (network, evidence) = sample_query(0.0, rng);
        let expected = enumerate_posteriors(&network, &evidence);
        for kernel in [Kernel::Gibbs, Kernel::Metropolis] {
            let sampler = McmcSampler::new(&network.to_factor_graph(), &evidence, vec![0; 6]);
            let marginals = sampler.unwrap().estimate_marginals(kernel, 100, 30_000, rng);
            assert_abs_diff_eq!(marginals.concat()[..], expected[..], epsilon = 0.03);
        }
    }
}

#[test]
fn chains_never_enter_an_assignment_of_probability_zero() {
    let rng = &mut StdRng::seed_from_u64(8);
    for kernel in [Kernel::Gibbs, Kernel::Metropolis].repeat(20) {
        let (network, _) = sample_query(0.4, rng);
        let graph = network.to_factor_graph();
        let mut sampler = McmcSampler::new(&graph, &Evidence::new(), network.sample(rng)).unwrap();
        for _ in 0..100 {
            sampler.run_sweep(kernel, rng);
            assert!(graph.compute_score(sampler.assignment()) > 0.0);
        }
    }
}

#[test]
fn metropolis_hastings_corrects_an_asymmetric_proposal() {
    let rng = &mut StdRng::seed_from_u64(9);
    for _ in 0..10 {
        let cardinalities = vec![2; 3];
        let factors = vec![sample_factor(&[0, 1, 2], &cardinalities, rng)];
        let graph = FactorGraph { cardinalities, factors };
        let mut sampler = McmcSampler::new(&graph, &Evidence::new(), vec![0; 3]).unwrap();
        // The proposal draws each bit independently, with P(1) = 0.65.
        let compute_log_proposal =
            |y: &[usize]| y.iter().map(|&state| [0.35_f64, 0.65][state].ln()).sum::<f64>();
        let mut counts = [0.0; 8];
        for _ in 0..50_000 {
            let proposal = (0..3).map(|_| usize::from(rng.random_bool(0.65))).collect_vec();
            let ratio =
                compute_log_proposal(sampler.assignment()) - compute_log_proposal(&proposal);
            sampler.update_by_metropolis_hastings(proposal, ratio, rng);
            counts[sampler.assignment().iter().fold(0, |index, state| 2 * index + state)] += 1.0;
        }
        let expected = normalize(graph.factors[0].values());
        assert_abs_diff_eq!(normalize(&counts)[..], expected[..], epsilon = 0.025);
    }
}

#[test]
fn effective_sample_size_matches_that_of_a_two_state_chain() {
    let rng = &mut StdRng::seed_from_u64(10);
    for flip_probability in [0.5, 0.2, 0.05] {
        let trace = (0..100_000).scan(1.0, |spin, _| {
            *spin *= if rng.random_bool(flip_probability) { -1.0 } else { 1.0 };
            Some(*spin)
        });
        // ρₖ = (1 − 2p)ᵏ, so τ = (1 − p) / p.
        let expected = 100_000.0 * flip_probability / (1.0 - flip_probability);
        let actual = estimate_effective_sample_size(&trace.collect_vec());
        assert_relative_eq!(actual, expected, max_relative = 0.12);
    }
    assert_eq!(estimate_effective_sample_size(&[0.1; 30]), 1.0);
    assert_eq!(estimate_effective_sample_size(&[1.0, -1.0].repeat(15)), 30.0);
}

#[test]
fn r_hat_matches_a_hand_computation() {
    // Each variance is 1, and the means 2 and 6 have variance 8.
    let r_hat = compute_r_hat(&[&[1.0, 2.0, 3.0], &[5.0, 6.0, 7.0]]).unwrap();
    assert_all_close(&[r_hat * r_hat], &[2.0 / 3.0 + 8.0]);
    assert_eq!(compute_r_hat(&[&[0.1; 3], &[0.7; 3]]), None);
}

#[test]
fn damped_belief_propagation_matches_enumeration_on_trees() {
    let rng = &mut StdRng::seed_from_u64(11);
    for _ in 0..50 {
        // Each factor joins an earlier variable to two new ones.
        let cardinalities = (0..7).map(|_| rng.random_range(1..=3)).collect_vec();
        let factors = [1, 3, 5]
            .map(|i| sample_factor(&[i, rng.random_range(0..i), i + 1], &cardinalities, rng));
        let graph = FactorGraph { cardinalities, factors: factors.into() };
        let beliefs = run_belief_propagation(&graph, rng.random_range(0.0..0.8), 500);
        assert!(beliefs.converged);
        let expected = graph.compute_marginals().concat();
        assert_abs_diff_eq!(beliefs.marginals.concat()[..], expected[..], epsilon = 1e-8);
    }
}

#[test]
fn loopy_belief_propagation_is_close_to_enumeration_and_damping_keeps_its_fixed_point() {
    let rng = &mut StdRng::seed_from_u64(12);
    for _ in 0..30 {
        let graph = sample_ising_grid(rng).to_factor_graph();
        let [undamped, damped] = [0.0, 0.5]
            .map(|damping| run_belief_propagation(&graph, damping, 500).marginals.concat());
        assert_abs_diff_eq!(undamped[..], graph.compute_marginals().concat()[..], epsilon = 0.03);
        assert_abs_diff_eq!(undamped[..], damped[..], epsilon = 1e-8);
    }
}

#[test]
fn elbo_is_log_z_minus_the_reverse_kl_and_never_falls() {
    let rng = &mut StdRng::seed_from_u64(13);
    for trial in 0..100 {
        let graph = sample_graph(1 + trial % 6, rng);
        let log_z = graph.compute_partition_function().ln();
        let mut marginals = graph.create_uniform_marginals();
        let mut previous_elbo = f64::NEG_INFINITY;
        for _ in 0..4 {
            let elbo = compute_elbo(&graph, &marginals);
            assert_abs_diff_eq!(
                elbo,
                log_z - enumerate_reverse_kl(&graph, &marginals),
                epsilon = 1e-10
            );
            assert!(elbo >= previous_elbo - 1e-12);
            previous_elbo = elbo;
            marginals = run_mean_field(&graph, marginals, 1).marginals;
        }
    }
}

#[test]
fn no_change_to_one_mean_field_marginal_lowers_the_enumerated_kl() {
    let rng = &mut StdRng::seed_from_u64(14);
    for _ in 0..50 {
        let graph = sample_graph(5, rng);
        let beliefs = run_mean_field(&graph, graph.create_uniform_marginals(), 1000);
        assert!(beliefs.converged);
        let minimum = enumerate_reverse_kl(&graph, &beliefs.marginals);
        for variable in 0..5 {
            let mut perturbed = beliefs.marginals.clone();
            let weights = perturbed[variable].iter().map(|q| q * rng.random_range(0.99..1.01));
            perturbed[variable] = normalize(&weights.collect_vec());
            assert!(enumerate_reverse_kl(&graph, &perturbed) >= minimum - 1e-12);
        }
    }
}

#[test]
fn ising_factor_graph_and_network_match_the_energy() {
    let rng = &mut StdRng::seed_from_u64(15);
    for _ in 0..10 {
        let model = sample_ising_grid(rng);
        let graph = model.to_factor_graph();
        let y = (0..9).map(|_| rng.random_range(0..2)).collect_vec();
        let field_terms = model.fields.iter().zip(&y).map(|(h, &state)| h * to_spin(state));
        let edge_terms =
            model.couplings.iter().map(|&([a, b], j)| if y[a] == y[b] { j } else { -j });
        let log_score: f64 = field_terms.chain(edge_terms).sum();
        assert_all_close(&[graph.compute_score(&y)], &[log_score.exp()]);

        let (network, evidence) = model.to_network();
        let posteriors = network.compute_posteriors(&evidence).unwrap();
        assert_all_close(&posteriors.marginals[..9].concat(), &graph.compute_marginals().concat());
    }
}

#[test]
fn nce_on_the_enumerated_distribution_recovers_the_parameters_and_log_z() {
    let rng = &mut StdRng::seed_from_u64(16);
    for _ in 0..10 {
        let model = sample_ising_grid(rng);
        let graph = model.to_factor_graph();
        let z = graph.compute_partition_function();
        let noise = normalize(&(0..512).map(|_| rng.random_range(0.1..1.0)).collect_vec());
        let examples = enumerate_assignments(&graph.cardinalities).zip(noise).map(|(y, q)| {
            let products = model.couplings.iter().map(|&([a, b], _)| to_spin(y[a]) * to_spin(y[b]));
            Example {
                features: y.iter().copied().map(to_spin).chain(products).collect(),
                log_noise_probability: q.ln(),
                data_weight: graph.compute_score(&y) / z,
                noise_weight: q,
            }
        });
        let fit = fit_log_linear_model(&examples.collect_vec());
        let couplings = model.couplings.iter().map(|&(_, coupling)| coupling);
        let expected = model.fields.iter().copied().chain(couplings).collect_vec();
        assert_abs_diff_eq!(fit.theta[..], expected[..], epsilon = 1e-6);
        assert_abs_diff_eq!(fit.log_partition_function, z.ln(), epsilon = 1e-6);
    }
}

#[test]
fn nce_stays_finite_on_separable_examples_with_a_constant_feature() {
    let create_example = |feature: f64, data_weight: f64| Example {
        features: vec![feature, 1.0],
        log_noise_probability: -2.0,
        data_weight,
        noise_weight: 1.0 - data_weight,
    };
    let fit = fit_log_linear_model(&[create_example(1.0, 1.0), create_example(-1.0, 0.0)]);
    assert!((5.0..50.0).contains(&fit.theta[0]) && fit.log_partition_function.is_finite());
}
