//! What an experiment receives and returns.
//!
//! An experiment maps parameters, a seed and other experiments' outputs to data. Its `Params` type
//! says what it reads, and its body fills a [`Report`]:
//!
//! ```no_run
//! use report::{Plot, Positive};
//!
//! #[derive(serde::Deserialize)]
//! #[serde(deny_unknown_fields)]
//! struct Params {
//!     rate: Positive,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     report::experiment(|Params { rate }, report| {
//!         report.value("half_life", 2f64.ln() / *rate);
//!         report.figure("decay", Plot::new("t", "left").curve("decay", 0.0..=5.0, |t| (-*rate * t).exp()));
//!         Ok(())
//!     })
//! }
//! ```
//!
//! Every experiment links this crate, so an edit here reruns them all.

mod bounded;
pub mod browser;
mod deserialize;
pub mod encoding;
pub mod figure;
mod harness;
pub mod input_files;
mod inputs;
mod normalize;
pub mod protocol;
mod results;
mod schema;

pub use anyhow::Result;
#[doc(hidden)]
pub use bounded::record_violation;
pub use bounded::{
    Count, Decay, LearningRate, List, NonNegative, Positive, Probability, Real, is_in_range,
};
pub use figure::{Figure, Graph, Images, Label, Matrix, Node, Plot, Shape, literal};
pub use harness::{checked_experiment, experiment};
pub use inputs::{InputDirectory, InputFile, Outputs};
pub use protocol::Invalid;
pub use results::Report;
