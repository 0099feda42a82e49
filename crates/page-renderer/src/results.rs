//! The results of experiments, as pages read them.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// The key of [`ExperimentResults::values`] that holds the answers to exercises.
pub const SOLUTIONS_KEY: &str = "solutions";

/// The maximum length of [`summarize_value`]'s result, in characters.
const MAX_SUMMARY_LENGTH: usize = 160;

/// The content of an experiment's `result.json`.
#[derive(Clone, Deserialize, Serialize)]
pub struct ExperimentResults {
    /// The experiment's parameter table.
    pub params: Value,
    /// The book's seed.
    pub seed: u64,
    /// The reported values, by name.
    pub values: Map<String, Value>,
    /// The reported figures, by name. Each stays unparsed until it has to be drawn.
    pub figures: BTreeMap<String, Box<RawValue>>,
}

impl ExperimentResults {
    /// Parses `json`. Not being generic, the parser is compiled with this crate's optimisation.
    pub fn from_json(json: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(json)
    }

    /// Returns the content of `result.json`.
    pub fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(self)
    }

    /// Returns each parameter as a line that can be pasted into `params.toml`.
    pub fn format_params(&self) -> anyhow::Result<Vec<String>> {
        let table = toml::Table::try_from(&self.params)?;
        Ok(table.iter().map(|(key, value)| format!("{key} = {value}")).collect())
    }
}

/// Returns `number` rounded to six significant digits.
pub fn round_significant(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

/// Formats `value` on one line, with real numbers rounded to six significant digits.
pub fn summarize_value(value: &Value) -> String {
    let summary = match value {
        Value::Number(number) if number.is_f64() => {
            format!("{:?}", round_significant(number.as_f64().unwrap_or_default()))
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().take(MAX_SUMMARY_LENGTH).map(summarize_value).join(", "))
        }
        Value::Object(map) => {
            let mut entries =
                map.iter().map(|(key, item)| format!("{key:?}: {}", summarize_value(item)));
            format!("{{{}}}", entries.join(", "))
        }
        other => other.to_string(),
    };
    match summary.char_indices().nth(MAX_SUMMARY_LENGTH) {
        Some((end, _)) => format!("{}…", &summary[..end]),
        None => summary,
    }
}

/// Returns the scalars and the lists of scalars in `value`, each with its dotted path under `prefix`.
pub fn flatten_value<'a>(prefix: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    let separator = if prefix.is_empty() { "" } else { "." };
    match value {
        Value::Object(map) => map
            .iter()
            .flat_map(|(key, item)| flatten_value(&format!("{prefix}{separator}{key}"), item))
            .collect(),
        Value::Array(items) if items.iter().any(Value::is_object) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| flatten_value(&format!("{prefix}[{index}]"), item))
            .collect(),
        _ => vec![(prefix.to_owned(), value)],
    }
}
