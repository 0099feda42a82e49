//! Trains a convolutional GAN on Fashion-MNIST or on the images that `data` names, and evaluates it
//! against held-out images.
//!
//! The networks and the losses are in `crates/image-gans/src/conv_gan`, and the metrics in
//! `crates/image-metrics/src/held_out`.

mod figures;
mod history;
mod memorization;
mod params;

use std::process::ExitCode;

use gan_training::{count_parameters, init_libtorch, sample_rows};
use image_gans::conv_gan::{Gan, ImagePublisher};
use image_metrics::held_out::{CopyDetector, HeldOutEvaluator, LabeledImages, find_nearest_images};
use report::{Report, Result};
use serde_json::json;

use figures::{FigureBuilder, create_class_labels};
use history::{report_history, train_with_history};
use memorization::report_memorization;
use params::Params;

/// The number of samples that are evaluated and published.
const SAMPLE_COUNT: i64 = 5000;
/// The number of samples that are evaluated for each truncation scale.
const TRUNCATION_SAMPLE_COUNT: i64 = 1000;

/// The start of each phase in the experiment's progress, in thousandths, and then the end.
const PHASE_BOUNDARIES: [usize; 8] = [0, 20, 70, 90, 870, 920, 960, 1000];

/// The parts of the experiment that can take minutes on a large dataset, in order.
#[derive(Clone, Copy)]
enum Phase {
    Loading,
    TrainOnReal,
    HeldOutSearch,
    Training,
    TrainOnGenerated,
    SampleSearch,
    Publishing,
}

/// Returns a function that reports the completed and total steps of `phase` as overall progress.
fn track_phase(report: &Report, phase: Phase) -> impl Fn(usize, usize) {
    let [start, end] = [0, 1].map(|offset| PHASE_BOUNDARIES[phase as usize + offset]);
    move |done, total| report.progress(start + (end - start) * done / total.max(1), 1000)
}

fn main() -> ExitCode {
    report::experiment(|params: Params, report| {
        let [training_set, held_out] = load_data(&params, report)?;
        let split = [&training_set, &held_out];

        init_libtorch(report.seed("classifier"));
        let on_progress = track_phase(report, Phase::TrainOnReal);
        let evaluator = HeldOutEvaluator::train(split, &params.classifier, on_progress)?;
        evaluator.share_outputs(report)?;
        let publisher = ImagePublisher {
            copy_detector: CopyDetector::new(split, track_phase(report, Phase::HeldOutSearch)),
            is_public: params.data.is_public() || params.publish_real_images,
        };
        report.value("is_public", publisher.is_public);

        init_libtorch(report.seed("gan"));
        let gan = Gan::new(&training_set, params.training);
        let on_progress = track_phase(report, Phase::Training);
        let history =
            train_with_history(&gan, &training_set, &evaluator, *params.steps, on_progress)?;
        report_history(&history, report);
        report.value("generator_parameter_count", count_parameters(&gan.generator_vars));
        report.value("discriminator_parameter_count", count_parameters(&gan.discriminator_vars));

        let samples = gan.sample_images(&training_set, SAMPLE_COUNT);
        report_metrics(&samples, &evaluator, &params, report)?;
        report_truncation(&gan, &evaluator, &params, report)?;
        let on_progress = track_phase(report, Phase::SampleSearch);
        let neighbors = find_nearest_images(&samples.pixels, &training_set.pixels, on_progress);
        report_memorization(&samples, &neighbors, &publisher, report);

        FigureBuilder {
            gan: &gan,
            training_set: &training_set,
            publisher: &publisher,
            class_labels: &create_class_labels(&params.data),
        }
        .report_figures(&params.truncation_scales.values(), report);
        publish_samples(samples, &publisher, report)
    })
}

/// Returns the training set and the held-out set, and reports their sizes.
fn load_data(params: &Params, report: &mut Report) -> Result<[LabeledImages; 2]> {
    // ANCHOR: load
    let side = params.data.native_size().min(*params.max_size / 4 * 4);
    let set = params.data.load(side, track_phase(report, Phase::Loading))?;
    let images = LabeledImages::new(set.shape(), &set.pixels, &set.labels, set.class_names.len());
    let [training_set, held_out] = images.split_held_out(&mut report.rng("split"));
    // ANCHOR_END: load
    report.value("is_fashion_mnist", params.data.is_public());
    report.value("image_count", images.count());
    report.value("class_names", &set.class_names);
    report.value("class_counts", params.data.class_counts());
    report.value("side", side);
    report.value("channel_count", images.channel_count());
    report.value("training_count", training_set.count());
    report.value("held_out_count", held_out.count());
    Ok([training_set, held_out])
}

/// Reports the metrics of `samples`, and of as many real images.
fn report_metrics(
    samples: &LabeledImages,
    evaluator: &HeldOutEvaluator,
    params: &Params,
    report: &mut Report,
) -> Result<()> {
    report.value("real", evaluator.compute_metrics(&evaluator.reference)?);
    report.value("generated", evaluator.compute_metrics(samples)?);
    report.value("train_on_real_accuracy", evaluator.compute_train_on_real_accuracy());
    let on_progress = track_phase(report, Phase::TrainOnGenerated);
    let accuracy =
        evaluator.compute_train_on_generated_accuracy(samples, &params.classifier, on_progress)?;
    report.value("train_on_generated_accuracy", accuracy);
    Ok(())
}

/// Reports the metrics of G(ψ z, y) for each truncation scale ψ, with the same z and y.
fn report_truncation(
    gan: &Gan,
    evaluator: &HeldOutEvaluator,
    params: &Params,
    report: &mut Report,
) -> Result<()> {
    let labels = sample_rows(&evaluator.reference.labels, TRUNCATION_SAMPLE_COUNT);
    let z = gan.sample_latents(TRUNCATION_SAMPLE_COUNT);
    let mut rows = Vec::new();
    for scale in params.truncation_scales.values() {
        let metrics = evaluator.compute_metrics(&gan.generate_images(&(&z * scale), &labels))?;
        rows.push(json!({ "scale": scale, "metrics": metrics }));
    }
    report.value("truncation", rows);
    Ok(())
}

fn publish_samples(
    samples: LabeledImages,
    publisher: &ImagePublisher,
    report: &mut Report,
) -> Result<()> {
    let pixels = publisher.redact_copies(&samples.pixels, track_phase(report, Phase::Publishing));
    let (shape, pixels, labels) = LabeledImages { pixels, ..samples }.to_arrays()?;
    report.publish_array("real-images-samples", &shape, &pixels)?;
    report.publish_array("real-images-labels", &shape[..1], &labels)
}
