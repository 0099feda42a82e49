//! Structure learning and Markov equivalence against enumeration of all DAGs.

use std::collections::BTreeSet;

use approx::assert_abs_diff_eq;
use graphical_learning::{
    Dataset, EquivalenceClass, compute_bic_penalty, compute_mutual_information_matrix,
    enumerate_dags, estimate_network, find_best_dag, learn_chow_liu_tree, parse_csv, score_dag,
};
use graphical_models::Dag;
use itertools::{Itertools, iproduct};
use rand::{SeedableRng, rngs::StdRng};

use crate::networks::{compute_log_likelihood, sample_network};

fn sample_datasets() -> impl Iterator<Item = Dataset> {
    let mut rng = StdRng::seed_from_u64(5);
    (1..=12).map(move |trial| Dataset::sample(&sample_network(4, &mut rng), 25 * trial, &mut rng))
}

#[test]
fn scores_are_those_of_the_maximum_likelihood_network() {
    for (dataset, dag) in sample_datasets().zip(enumerate_dags(4).step_by(41)) {
        let network = estimate_network(&dataset, &dag, 0.0);
        let score = score_dag(&dataset, &dag);
        assert_abs_diff_eq!(
            score.log_likelihood,
            compute_log_likelihood(&network, &dataset),
            epsilon = 1e-9
        );
        assert_eq!(score.parameter_count, network.count_free_parameters());
    }
}

#[test]
fn chow_liu_and_bic_search_find_the_best_of_all_graphs() {
    let is_forest = |dag: &Dag| (0..4).all(|v| dag.parents(v).len() <= 1);
    for dataset in sample_datasets() {
        let tree = learn_chow_liu_tree(&dataset);
        assert!(is_forest(&tree) && tree.edges().count() == 3);
        let compute_likelihood = |dag: Dag| score_dag(&dataset, &dag).log_likelihood;
        let expected =
            enumerate_dags(4).filter(is_forest).map(compute_likelihood).fold(f64::MIN, f64::max);
        assert_abs_diff_eq!(compute_likelihood(tree), expected, epsilon = 1e-9);

        let penalty = compute_bic_penalty(dataset.row_count());
        let compute_bic = |dag: Dag| score_dag(&dataset, &dag).apply_penalty(penalty);
        let expected = enumerate_dags(4).map(compute_bic).fold(f64::MIN, f64::max);
        assert_abs_diff_eq!(
            compute_bic(find_best_dag(&dataset, penalty)),
            expected,
            epsilon = 1e-9
        );
    }
}

#[test]
fn mutual_information_uses_the_rows_that_have_both_values() {
    let dataset = parse_csv("a,b,c\nx,x,x\ny,y,x\nx,x,y\ny,y,y\nx,,\n,y,\n").unwrap();
    let expected = [0.0, 2_f64.ln(), 0.0];
    assert_abs_diff_eq!(
        compute_mutual_information_matrix(&dataset)[0][..],
        expected[..],
        epsilon = 1e-12
    );
}

#[test]
fn equivalent_dags_are_those_with_the_same_d_separations() {
    let list_separations = |dag: &Dag| {
        let queries = iproduct!(0..4, 0..4, (0..4).powerset());
        queries
            .map(|(a, b, given)| dag.is_d_separated(a, b, &BTreeSet::from_iter(given)))
            .collect_vec()
    };
    let pairs = enumerate_dags(4).map(|dag| (EquivalenceClass::from(&dag), list_separations(&dag)));
    let pairs = pairs.collect_vec();
    for (a, b) in pairs.iter().tuple_combinations() {
        assert_eq!(a.0 == b.0, a.1 == b.1);
    }
    // The numbers of labelled DAGs and of their equivalence classes on four nodes.
    assert_eq!(pairs.len(), 543);
    assert_eq!(pairs.iter().map(|(class, _)| class).collect::<BTreeSet<_>>().len(), 185);
}
