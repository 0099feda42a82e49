//! Decomposable scores of a graph on complete data, and exact search for the best graph.

use std::collections::BTreeMap;
use std::iter::Sum;

use graphical_models::Dag;
use itertools::Itertools;

use crate::counts::count_family;
use crate::dataset::Dataset;

/// The fit and the size of a graph, or of one variable's family.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    /// The log-likelihood of the data under the maximum-likelihood CPTs.
    pub log_likelihood: f64,
    /// The number of free parameters.
    pub parameter_count: usize,
}

impl Score {
    /// Returns the log-likelihood minus `penalty` for each parameter.
    pub fn apply_penalty(self, penalty: f64) -> f64 {
        self.log_likelihood - penalty * self.parameter_count as f64
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), |total, score| Self {
            log_likelihood: total.log_likelihood + score.log_likelihood,
            parameter_count: total.parameter_count + score.parameter_count,
        })
    }
}

/// Returns BIC's penalty for each parameter: half the logarithm of `row_count`.
pub fn compute_bic_penalty(row_count: usize) -> f64 {
    (row_count as f64).ln() / 2.0
}

fn score_family(dataset: &Dataset, variable: usize, parents: &[usize]) -> Score {
    let score_row = |counts: &[f64]| {
        let total: f64 = counts.iter().sum();
        let terms = counts.iter().filter(|&&n| n > 0.0).map(|n| n * (n / total).ln());
        Score { log_likelihood: terms.sum(), parameter_count: counts.len() - 1 }
    };
    let state_count = dataset.columns[variable].states.len();
    count_family(dataset, variable, parents).chunks(state_count).map(score_row).sum()
}

/// Returns the score of `dag` on `dataset`, the sum of its families' scores.
pub fn score_dag(dataset: &Dataset, dag: &Dag) -> Score {
    (0..dataset.columns.len()).map(|v| score_family(dataset, v, dag.parents(v))).sum()
}

/// Returns a DAG that maximises the log-likelihood of `dataset` minus `penalty` for each parameter.
///
/// Given a topological order, each variable chooses its parents independently among its
/// predecessors. Trying every order takes factorial time, which suits up to about seven columns.
pub fn find_best_dag(dataset: &Dataset, penalty: f64) -> Dag {
    let variables = 0..dataset.columns.len();
    let mut family_scores = BTreeMap::new();
    let mut choose_parents = |variable: usize, predecessors: &[usize]| {
        let candidates = predecessors.iter().copied().sorted().powerset().map(|parents| {
            let score = *family_scores.entry((variable, parents.clone())).or_insert_with(|| {
                score_family(dataset, variable, &parents).apply_penalty(penalty)
            });
            (score, parents)
        });
        candidates.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the empty set is a candidate")
    };
    let graphs = variables.clone().permutations(variables.len()).map(|order| {
        let mut total_score = 0.0;
        let mut parents = vec![Vec::new(); order.len()];
        for (position, &variable) in order.iter().enumerate() {
            let (score, best_parents) = choose_parents(variable, &order[..position]);
            total_score += score;
            parents[variable] = best_parents;
        }
        (total_score, parents)
    });
    let (_, parents) = graphs.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an order");
    Dag::new(parents).expect("parents precede their children")
}
