//! Turns the cells of one column into states, and refuses a column that is not categorical.

use std::cmp::Reverse;

use graphical_models::names::quote_name;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cells::{compute_spelling_key, is_missing, normalize_cell, parse_number};
use crate::dataset::{Column, MISSING};

const MAX_STATE_COUNT: usize = 100;
/// The limit on the distinct values of a column of integers, which admits the days of a month.
const MAX_INTEGER_COUNT: usize = 31;
/// The limit on the distinct values of a column with fractions, which admits half-point ratings.
const MAX_FRACTION_COUNT: usize = 12;
/// The limit on the characters of a value or a column name.
pub const MAX_CELL_LENGTH: usize = 200;

/// A column that is being read.
pub struct ColumnBuilder {
    pub name: String,
    /// For each row, an index into `spellings`, or [`MISSING`].
    pub values: Vec<u8>,
    /// The distinct normalised cells, in order of appearance.
    spellings: Vec<String>,
    /// A cache of [`Self::encode_cell`], so that each distinct cell is normalised once.
    value_by_cell: FxHashMap<Box<[u8]>, u8>,
}

impl ColumnBuilder {
    pub fn new(name: String) -> Self {
        Self {
            name,
            values: Vec::new(),
            spellings: Vec::new(),
            value_by_cell: FxHashMap::default(),
        }
    }

    /// Returns whether the normalised `text` has occurred as a value.
    pub fn contains(&self, text: &str) -> bool {
        self.spellings.iter().any(|spelling| spelling == text)
    }

    /// Returns the value of the raw `cell`, and registers its spelling.
    #[inline]
    pub fn encode_cell(&mut self, cell: &[u8]) -> Result<u8, String> {
        match self.value_by_cell.get(cell) {
            Some(&value) => Ok(value),
            None => self.encode_new_cell(cell),
        }
    }

    #[cold]
    fn encode_new_cell(&mut self, cell: &[u8]) -> Result<u8, String> {
        let text = normalize_cell(cell);
        // An unclosed quote makes one cell of many rows, which must not become a published state.
        let has_line_break = cell.trim_ascii().iter().any(|byte| b"\r\n".contains(byte));
        if has_line_break && cell.iter().any(|byte| b",;\t|".contains(byte)) {
            let remedy = "close the quote that opens it, or remove the line break";
            return Err(self.format_error(&format!("has a value of several lines; {remedy}")));
        }
        if text.chars().count() > MAX_CELL_LENGTH {
            let cause = format!("has a value over the limit of {MAX_CELL_LENGTH} characters");
            return Err(self.format_error(&format!("{cause}; remove a column of free text")));
        }
        let value = if is_missing(&text) {
            MISSING
        } else if let Some(index) = self.spellings.iter().position(|spelling| *spelling == text) {
            index as u8
        } else if self.spellings.len() < usize::from(MISSING) {
            self.spellings.push(text);
            (self.spellings.len() - 1) as u8
        } else {
            let cause = find_non_categorical_cause(&self.spellings, &self.values);
            return Err(self.format_error(&cause.expect("the spellings exceed MAX_STATE_COUNT")));
        };
        self.value_by_cell.insert(cell.into(), value);
        Ok(value)
    }

    /// Returns the column. Its states are sorted, so they do not depend on the order of the rows.
    ///
    /// Spellings with the same key, ignoring letter case, are one state, named by the commonest. If
    /// all differ only in case, as the genotypes `AA`, `Aa` and `aa` do, they stay apart.
    pub fn into_column(mut self) -> Result<Column, String> {
        let counts = self.count_spellings();
        let mut keys = self.spellings.iter().map(|text| compute_spelling_key(text)).collect_vec();
        if !keys.iter().map(|key| key.to_lowercase()).all_equal() {
            keys.iter_mut().for_each(|key| *key = key.to_lowercase());
        }
        let find_state_name = |key: &String| {
            let variants = keys.iter().positions(|other| other == key);
            let commonest = variants.min_by_key(|&i| (Reverse(counts[i]), &self.spellings[i]));
            self.spellings[commonest.expect("a key equals itself")].clone()
        };
        let state_names = keys.iter().map(find_state_name).collect_vec();
        let mut states = state_names.iter().cloned().sorted().dedup().collect_vec();
        let get_rank = |state: &String| parse_number(state).unwrap_or(f64::INFINITY);
        states.sort_by(|a, b| get_rank(a).total_cmp(&get_rank(b)));
        if let Some(cause) = find_non_categorical_cause(&states, &self.values) {
            return Err(self.format_error(&cause));
        }

        let mut state_by_value = [MISSING; 256];
        for (state, name) in state_by_value.iter_mut().zip(&state_names) {
            *state = states.iter().position(|other| other == name).expect("it is listed") as u8;
        }
        self.values.iter_mut().for_each(|value| *value = state_by_value[usize::from(*value)]);
        Ok(Column { name: self.name, states, values: self.values })
    }

    /// Returns the number of rows with each spelling.
    fn count_spellings(&self) -> Vec<usize> {
        let mut counts = [0; 256];
        self.values.iter().for_each(|&value| counts[usize::from(value)] += 1);
        counts[..self.spellings.len()].to_vec()
    }

    fn format_error(&self, predicate: &str) -> String {
        format!("column {} {predicate}", quote_name(&self.name))
    }
}

/// Returns why a column with `states` and `values` is not categorical, if it is not.
fn find_non_categorical_cause(states: &[String], values: &[u8]) -> Option<String> {
    let value_count = values.iter().filter(|&&value| value != MISSING).count();
    let state_count = states.len();
    let numbers = states.iter().filter_map(|state| parse_number(state)).collect_vec();
    let has_fractions = numbers.iter().any(|number| number.fract() != 0.0);
    let is_mostly_distinct = (state_count >= 5 && state_count == value_count)
        || (state_count > 10 && 2 * state_count >= value_count);
    let summary = format!("{state_count} distinct values in {value_count} cells");
    let binning = "group them into a few ranges, such as low and high, or remove the column";
    if state_count == 0 {
        Some("has no values; remove it".into())
    } else if has_fractions && (numbers.len() > MAX_FRACTION_COUNT || is_mostly_distinct) {
        Some(format!("holds continuous values ({summary}); {binning}"))
    } else if is_mostly_distinct {
        Some(format!(
            "looks like ids, names or measurements ({summary}); remove it, or group its values into \
             a few categories"
        ))
    } else if state_count == value_count && 2 * value_count < values.len() {
        Some(format!("looks like remarks ({summary}, and the rest are empty); remove it"))
    } else if numbers.len() > MAX_INTEGER_COUNT {
        let limit = format!("the limit for integers is {MAX_INTEGER_COUNT}");
        Some(format!("holds continuous values or numeric ids ({summary}; {limit}); {binning}"))
    } else if state_count > MAX_STATE_COUNT {
        let remedy = "merge rare values, or remove the column if it holds ids";
        Some(format!("exceeds the limit of {MAX_STATE_COUNT} states ({summary}); {remedy}"))
    } else {
        None
    }
}
