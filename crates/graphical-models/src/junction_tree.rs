//! Junction trees: the cliques of an elimination order, joined into a tree.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::elimination::BucketTree;
use crate::elimination_order::EliminationOrder;
use crate::factor_graph::FactorGraph;

/// A forest of maximal cliques with the running intersection property.
pub struct JunctionTree<'a> {
    graph: &'a FactorGraph,
    order: EliminationOrder,
    cliques: Vec<BTreeSet<usize>>,
    edges: Vec<[usize; 2]>,
}

/// The result of passing messages through a junction tree in both directions.
#[derive(Clone, Debug)]
pub struct Calibration {
    /// The exact marginals, indexed by variable and state.
    pub marginals: Vec<Vec<f64>>,
    /// log Z.
    pub log_partition_function: f64,
}

impl<'a> JunctionTree<'a> {
    /// Triangulates `graph` by min-fill. Returns `None` if elimination would need more than 2²⁶
    /// table entries in total.
    pub fn new(graph: &'a FactorGraph) -> Option<Self> {
        // The singletons put a variable that is in no factor into the order.
        let singletons = (0..graph.cardinalities.len()).map(|variable| [variable]).collect_vec();
        let scopes = graph.factors.iter().map(|factor| factor.scope());
        let scopes = scopes.chain(singletons.iter().map(|scope| &scope[..])).collect_vec();
        let order = EliminationOrder::from_min_fill(&scopes, &graph.cardinalities)?;
        let (cliques, edges) = join_maximal_cliques(&order.cliques);
        Some(Self { graph, order, cliques, edges })
    }

    /// Returns the maximal cliques of the triangulated graph.
    pub fn cliques(&self) -> &[BTreeSet<usize>] {
        &self.cliques
    }

    /// Returns the edges, as pairs of indices into [`Self::cliques`].
    pub fn edges(&self) -> &[[usize; 2]] {
        &self.edges
    }

    /// Returns the size of the largest clique minus 1, an upper bound on the treewidth.
    pub fn width(&self) -> usize {
        self.cliques.iter().map(|clique| clique.len() - 1).max().unwrap_or(0)
    }

    /// Returns the total number of entries in the cliques' tables.
    pub fn count_entries(&self) -> usize {
        let count_clique_entries = |clique: &BTreeSet<usize>| -> usize {
            clique.iter().map(|&variable| self.graph.cardinalities[variable]).product()
        };
        self.cliques.iter().map(count_clique_entries).sum()
    }

    /// Computes every marginal and log Z. The partition function must be positive.
    ///
    /// The inward pass is variable elimination, so each clique sums out one variable at a time.
    pub fn calibrate_beliefs(&self) -> Calibration {
        let log_factors = self.graph.compute_log_factors();
        let tree = BucketTree::new(log_factors, &self.order, &self.graph.cardinalities);
        let log_partition_function = tree.log_partition_function;
        let marginals = tree.into_marginals().into_iter().sorted_by_key(|(variable, _)| *variable);
        let marginals = marginals.map(|(_, marginal)| marginal).collect();
        Calibration { marginals, log_partition_function }
    }
}

/// Returns the maximal ones among `elimination_cliques`, and the edges of their junction tree. Each
/// elimination clique ends with the variable that its step eliminates.
fn join_maximal_cliques(
    elimination_cliques: &[Vec<usize>],
) -> (Vec<BTreeSet<usize>>, Vec<[usize; 2]>) {
    let mut cliques: Vec<BTreeSet<usize>> = Vec::new();
    let mut edges = Vec::new();
    // For each variable, the step that eliminates it and the index of that step's clique.
    let mut locations = vec![(0, 0); elimination_cliques.len()];
    for (step, elimination_clique) in elimination_cliques.iter().enumerate().rev() {
        let (&variable, separator) = elimination_clique.split_last().expect("it is not empty");
        // The first variable of `separator` to be eliminated lies in a clique with all the others.
        let parent = separator.iter().map(|&v| locations[v]).min().map(|(_, index)| index);
        let index = match parent {
            // The parent equals `separator`, so it is not maximal: extend it.
            Some(parent) if cliques[parent].len() == separator.len() => parent,
            _ => {
                edges.extend(parent.map(|parent| [parent, cliques.len()]));
                cliques.push(separator.iter().copied().collect());
                cliques.len() - 1
            }
        };
        cliques[index].insert(variable);
        locations[variable] = (step, index);
    }
    (cliques, edges)
}
