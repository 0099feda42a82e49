//! The Chow-Liu tree and the graph of highest BIC.

use graphical_experiments::learning_curve::{CurveParams, compute_network_kl};
use graphical_learning::{
    Dataset, EquivalenceClass, compute_bic_penalty, compute_mutual_information_matrix,
    compute_skeleton, enumerate_dags, estimate_network, find_best_dag, learn_chow_liu_tree,
    score_dag,
};
use graphical_models::{Dag, Network};
use itertools::Itertools;
use report::{Count, Figure, Graph, Label, Matrix, Node, Report};
use serde_json::json;

use crate::model::{VARIABLE_COUNT, build_complete_dag};

/// The column and the row of each variable in a drawing.
const POSITIONS: [(f64, f64); VARIABLE_COUNT] =
    [(0.0, 0.0), (0.0, 1.0), (1.4, 1.0), (0.7, 2.0), (1.4, 0.0)];

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Params {
    example_size: Count<1, 100_000>,
    curve: CurveParams<100_000>,
}

/// Reports the graphs learned from one dataset, and the scores of these and other graphs.
pub fn report_example(truth: &Network, params: &Params, report: &mut Report) {
    let dataset = Dataset::sample(truth, *params.example_size, &mut report.rng("graphs"));
    let penalty = compute_bic_penalty(dataset.row_count());
    let tree = learn_chow_liu_tree(&dataset);
    let best = find_best_dag(&dataset, penalty);
    let true_class = EquivalenceClass::from(truth.dag());
    let describe_dag = |dag: &Dag| {
        let score = score_dag(&dataset, dag);
        json!({
            "log_likelihood": score.log_likelihood,
            "parameter_count": score.parameter_count,
            "bic": score.apply_penalty(penalty),
            "has_true_skeleton": compute_skeleton(dag) == compute_skeleton(truth.dag()),
            "is_equivalent": EquivalenceClass::from(dag) == true_class,
        })
    };
    let graphs = json!({
        "empty": describe_dag(&Dag::new(vec![Vec::new(); VARIABLE_COUNT]).expect("it has no edge")),
        "tree": describe_dag(&tree),
        "truth": describe_dag(truth.dag()),
        "best": describe_dag(&best),
        "complete": describe_dag(&build_complete_dag()),
    });
    report.value("graphs", graphs);
    let panels = [("truth", truth.dag()), ("tree", &tree), ("best", &best)];
    report.figure("graphs", Figure::from_iter(panels.map(|(title, dag)| (title, draw_dag(dag)))));

    let mut dag_count = 0;
    let equivalent_dags = enumerate_dags(VARIABLE_COUNT)
        .inspect(|_| dag_count += 1)
        .filter(|dag| EquivalenceClass::from(dag) == true_class)
        .collect_vec();
    report.value("dag_count", dag_count);
    report.value("equivalent", equivalent_dags.iter().map(describe_dag).collect_vec());
    report.figure(
        "equivalent",
        Figure::from_iter(equivalent_dags.iter().map(|dag| ("", draw_dag(dag)))),
    );

    let labels = (0..VARIABLE_COUNT).map(create_variable_label);
    let matrix = Matrix::new(compute_mutual_information_matrix(&dataset));
    let matrix = matrix.rows("", labels.clone()).columns("", labels);
    report.figure("information", tree.edges().fold(matrix, |matrix, (a, b)| matrix.mark(a, b)));
}

/// Reports how often each method recovers the graph, and the KL divergence of its network.
pub fn report_curves(truth: &Network, params: &Params, report: &mut Report) {
    let rng = &mut report.rng("structure");
    let keys = ["true_skeleton", "true_class", "tree", "best"];
    let curves = params.curve.measure_curves(keys, report, |size| {
        let dataset = Dataset::sample(truth, size, rng);
        let tree = learn_chow_liu_tree(&dataset);
        let best = find_best_dag(&dataset, compute_bic_penalty(size));
        let measure_kl = |dag| compute_network_kl(truth, &estimate_network(&dataset, dag, 1.0));
        [
            f64::from(compute_skeleton(&tree) == compute_skeleton(truth.dag())),
            f64::from(EquivalenceClass::from(&best) == EquivalenceClass::from(truth.dag())),
            measure_kl(&tree),
            measure_kl(&best),
        ]
    });
    report.value("recovery", curves.to_value());
    let recovery =
        curves.draw_plot("recovered", &[]).line("tree", curves.iter_points("true_skeleton"));
    let recovery = recovery.line("best", curves.iter_points("true_class"));
    let divergence = curves.draw_plot("kl", &["tree", "best"]);
    report.figure("recovery", Figure::new().panel("", recovery).panel("", divergence));
}

fn create_variable_label(variable: usize) -> Label {
    format!("x{}", variable + 1).into()
}

fn draw_dag(dag: &Dag) -> Graph {
    let nodes = POSITIONS.iter().enumerate().map(|(v, &(column, row))| {
        Node::new(v.to_string(), create_variable_label(v)).at(column, row)
    });
    let graph = nodes.fold(Graph::new(), Graph::node);
    dag.edges().fold(graph, |graph, (from, to)| graph.arrow(from.to_string(), to.to_string()))
}
