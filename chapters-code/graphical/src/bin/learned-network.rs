//! Learns a Bayesian network from a CSV file, answers a query, and publishes the network.
//!
//! The rows may be private: the results hold only names, totals and the learned probabilities.
//! The CSV reader, the Chow-Liu algorithm and EM are in `crates/graphical-learning`.

use anyhow::anyhow;
use graphical_experiments::network_query::{Inference, report_inference, resolve_evidence};
use graphical_learning::{
    Dataset, EStep, EmConfig, Score, compute_bic_penalty, learn_chow_liu_tree, parse_csv,
    resolve_edges, run_em,
};
use graphical_models::formats::{format_bif, format_xmlbif};
use graphical_models::{Evidence, Network};
use itertools::Itertools;
use report::{InputFile, Invalid, NonNegative, Report, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Params {
    file: InputFile,
    edges: Edges,
    pseudo_count: NonNegative,
    evidence: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "must be \"chow-liu\" or a list of [parent, child] names, such as [[\"rain\", \"grass\"]]"
)]
enum Edges {
    Learned(StructureAlgorithm),
    Listed(Vec<[String; 2]>),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StructureAlgorithm {
    ChowLiu,
}

/// A table and a graph that are within the limits of EM and of exact inference.
struct Task {
    dataset: Dataset,
    e_step: EStep,
    pseudo_count: f64,
    evidence: Evidence,
}

fn main() -> std::process::ExitCode {
    report::checked_experiment(prepare_task, learn_network)
}

fn prepare_task(params: Params) -> Result<Task, Invalid> {
    let Params { file, edges, pseudo_count, evidence } = params;
    let dataset = parse_csv(&file.text).map_err(|error| file.invalid(error.line, error.message))?;
    drop(file);
    let dag = match edges {
        Edges::Learned(StructureAlgorithm::ChowLiu) => learn_chow_liu_tree(&dataset),
        Edges::Listed(edges) => {
            resolve_edges(&dataset, &edges).map_err(|cause| Invalid::key("edges", cause))?
        }
    };
    let e_step = EStep::new(&dataset, &dag).map_err(|error| Invalid::key("file", error))?;
    // The initial network has no zeros, so inference in it can only fail by being too dense.
    let initial = e_step.estimate_initial_network();
    let evidence = resolve_evidence(&initial, &evidence)?;
    initial.compute_posteriors(&evidence).map_err(|error| Invalid::key("edges", error))?;
    Ok(Task { dataset, e_step, pseudo_count: *pseudo_count, evidence })
}

fn learn_network(task: Task, report: &mut Report) -> Result<()> {
    let Task { dataset, e_step, pseudo_count, evidence } = task;
    // With no missing value, the E step is counting, and EM stops within two iterations.
    let config = EmConfig::from_pseudo_count(pseudo_count);
    let run = run_em(&e_step, e_step.estimate_initial_network(), config, |iteration| {
        report.progress(iteration, config.max_iterations);
    });
    report.value(
        "em",
        json!({ "iterations": run.log_likelihoods.len(), "converged": run.converged }),
    );
    let network = run.model;
    report_fit(&dataset, &e_step, &network, report);
    report.publish_text("learned-network.bif", &format_bif(&network))?;
    report.publish_text("learned-network.bifxml", &format_xmlbif(&network))?;

    let posteriors = network
        .compute_posteriors(&evidence)
        .map_err(|error| anyhow!("{error}, which a positive `pseudo_count` removes"))?;
    report_inference(&Inference { network, evidence, posteriors }, report);
    Ok(())
}

/// Reports the size of `dataset`, and the edges and the scores of `network`.
fn report_fit(dataset: &Dataset, e_step: &EStep, network: &Network, report: &mut Report) {
    let get_name = |v: usize| &dataset.columns[v].name;
    let edges = network.dag().edges().map(|(parent, child)| [get_name(parent), get_name(child)]);
    report.value("edges", edges.collect_vec());
    report.value("row_count", dataset.row_count());
    report.value("missing_count", dataset.columns.iter().map(|c| c.count_missing()).sum::<usize>());
    let score = Score {
        log_likelihood: e_step.compute_expected_counts(network).log_likelihood,
        parameter_count: network.count_free_parameters(),
    };
    report.value("log_likelihood", score.log_likelihood);
    report.value("bic", score.apply_penalty(compute_bic_penalty(dataset.row_count())));
}
