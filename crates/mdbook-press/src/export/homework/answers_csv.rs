//! `answers.csv`: a row for each student, with the student's numbers and then the answers.

use anyhow::Result;
use itertools::Itertools;
use page_renderer::results::round_significant;
use serde_json::Value;

use super::assignment::Exercise;
use super::roster::Student;
use super::variants::Instance;

/// Returns `text` in a form that a spreadsheet does not evaluate as a formula.
fn escape_text(text: &str) -> String {
    let prefix = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{prefix}{text}")
}

/// Formats `value`, with each real number rounded to six significant digits.
fn format_value(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => {
            // Adding zero turns −0 into 0.
            (round_significant(number.as_f64().unwrap_or_default()) + 0.0).to_string()
        }
        Value::String(text) => escape_text(text),
        Value::Array(items) => format!("[{}]", items.iter().map(format_value).join(", ")),
        other => other.to_string(),
    }
}

/// Returns the header and the cell of each column for `instances`, those of one student.
fn list_cells(exercises: &[Exercise], instances: &[Instance]) -> Vec<(String, String)> {
    let mut cells = Vec::new();
    for (exercise, Instance { variant, .. }) in exercises.iter().zip(instances) {
        for (name, value) in variant.given.iter().chain(&variant.params) {
            cells.push((format!("{} given {name}", exercise.name), format_value(value)));
        }
    }
    for (exercise, instance) in exercises.iter().zip(instances) {
        for (name, value) in &instance.answers {
            cells.push((format!("{} {name}", exercise.name), format_value(value)));
        }
    }
    cells
}

/// Returns the file's content. `instances` has, for each of `students`, one for each of `exercises`.
pub fn format_answers_csv(
    students: &[Student],
    exercises: &[Exercise],
    instances: &[Vec<Instance>],
) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let headers =
        list_cells(exercises, &instances[0]).into_iter().map(|(header, _)| escape_text(&header));
    writer.write_record(["id", "name"].map(String::from).into_iter().chain(headers))?;
    for (student, instances) in students.iter().zip(instances) {
        let cells = list_cells(exercises, instances).into_iter().map(|(_, cell)| cell);
        writer.write_record(
            [&student.id, &student.name].map(|text| escape_text(text)).into_iter().chain(cells),
        )?;
    }
    let bytes = writer.into_inner()?;
    // Excel reads a file as UTF-8 only if it has a byte-order mark.
    let byte_order_mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
    Ok([byte_order_mark.as_bytes(), &bytes].concat())
}
