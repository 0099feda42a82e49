//! Dispatches a lab's requests, and holds its state between them.

use serde::{Deserialize, Serialize};

use crate::densities::DensityPair;
use crate::inference::InferenceQuery;
use crate::latent::{Generator, LatentPoint, LayerSizes};
use crate::npy::parse_f32_array;
use crate::training::{TrainingConfig, TrainingRun, Updates};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// Starts a training run with untrained networks.
    Start(TrainingConfig),
    /// Changes the data, loss, optimizer or learning rates of the training run, and keeps its weights.
    Reconfigure(TrainingConfig),
    /// Continues the training run.
    Train(Updates),
    /// Computes the divergences between two densities.
    Compare(DensityPair),
    /// Computes the posteriors of a Bayesian network.
    Observe(InferenceQuery),
    /// Loads a generator, whose weights are the `.npy` file `npy`.
    Load { sizes: LayerSizes, npy: Vec<u8> },
    /// Generates an image of each class with the loaded generator.
    Draw(LatentPoint),
}

/// The state of one lab.
#[derive(Default)]
pub struct Session {
    training_run: Option<TrainingRun>,
    generator: Option<Generator>,
}

impl Session {
    /// Returns the JSON response to the JSON `request`, or `{"error": message}`.
    pub fn handle_request(&mut self, request: &[u8]) -> String {
        self.dispatch_request(request)
            .unwrap_or_else(|message| serde_json::json!({ "error": message }).to_string())
    }

    fn get_training_run(&mut self) -> Result<&mut TrainingRun, &'static str> {
        self.training_run.as_mut().ok_or("the request requires a prior `start`")
    }

    fn dispatch_request(&mut self, request: &[u8]) -> Result<String, String> {
        match serde_json::from_slice(request).map_err(|error| error.to_string())? {
            Request::Start(config) => {
                to_json(&self.training_run.insert(TrainingRun::new(config)?).capture_frame())
            }
            Request::Reconfigure(config) => {
                let run = self.get_training_run()?;
                run.update_config(config)?;
                to_json(&run.capture_frame())
            }
            Request::Train(updates) => {
                let run = self.get_training_run()?;
                run.apply_updates(updates);
                to_json(&run.capture_frame())
            }
            Request::Compare(pair) => to_json(&pair.compare_densities()),
            Request::Observe(query) => to_json(&query.run_inference()?),
            Request::Load { sizes, npy } => {
                self.generator = Some(Generator::new(sizes, &parse_f32_array(&npy)?)?);
                Ok("{}".into())
            }
            Request::Draw(point) => {
                let generator = self.generator.as_ref().ok_or("`draw` requires a prior `load`")?;
                to_json(&generator.generate_all_classes(&point))
            }
        }
    }
}

fn to_json(response: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(response).map_err(|error| error.to_string())
}
