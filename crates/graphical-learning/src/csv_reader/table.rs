//! Reads the header and the rows.

use std::collections::VecDeque;

use csv::ByteRecord;
use graphical_models::formats::ParseError;
use graphical_models::names::quote_name;
use itertools::Itertools;

use super::cells::normalize_cell;
use super::column::{ColumnBuilder, MAX_CELL_LENGTH};
use super::layout::detect_layout;
use super::records::{create_error, create_reader, get_offset};
use crate::dataset::{Dataset, MISSING};

const MAX_ROW_COUNT: usize = 2_000_000;
const MAX_COLUMN_COUNT: usize = 100;
/// The limit on the lines of notes below the table.
const MAX_NOTE_COUNT: usize = 20;
/// From this many rows on, a first or last row that shares no value with another is not data.
const MIN_OUTLIER_TEST_ROW_COUNT: usize = 20;

/// The byte offset of a record, and the cause of an error in it.
type RecordError = (usize, String);

/// Parses `text` as a table with a header and one categorical variable in each column.
pub fn parse_csv(text: &str) -> Result<Dataset, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    read_table(text).map_err(|(offset, message)| create_error(text, offset, message))
}

fn read_table(text: &str) -> Result<Dataset, RecordError> {
    let layout = detect_layout(text).ok_or_else(|| (0, describe_unknown_layout(text)))?;
    let mut reader = create_reader(text.as_bytes(), layout.delimiter);
    let mut record = ByteRecord::new();
    let mut read_record = |record: &mut ByteRecord| {
        reader.read_byte_record(record).expect("a flexible reader of a slice cannot fail")
    };
    while read_record(&mut record) && get_offset(&record) < layout.header_offset {}
    let mut table = TableBuilder::new(record.clone())?;

    // A record with one value may be a note below the table, so it waits until another row follows.
    let mut deferred = VecDeque::new();
    while read_record(&mut record) {
        let filled_count =
            record.iter().filter(|cell| !cell.trim_ascii().is_empty()).take(2).count();
        if filled_count == 2 {
            while let Some(row) = deferred.pop_front() {
                table.add_row(&row)?;
            }
            table.add_row(&record)?;
        } else if filled_count == 1 && record.iter().any(|cell| !normalize_cell(cell).is_empty()) {
            deferred.push_back(record.clone());
            if deferred.len() > MAX_NOTE_COUNT {
                table.add_row(&deferred.pop_front().expect("it is not empty"))?;
            }
        }
    }
    for row in deferred {
        if !table.is_note(&row) {
            table.add_row(&row)?;
        }
    }
    table.into_dataset()
}

fn describe_unknown_layout(text: &str) -> String {
    if text.trim().is_empty() {
        return "the file is empty; it needs a header and rows".into();
    }
    let hint = if text.contains(['，', '；']) { ", not by full-width punctuation" } else { "" };
    format!("the table needs at least two columns, separated by commas, semicolons or tabs{hint}")
}

/// A table that is being read.
struct TableBuilder {
    header: ByteRecord,
    /// A builder for each cell of the header up to its last name, or `None` for an empty cell.
    columns: Vec<Option<ColumnBuilder>>,
    row_count: usize,
    repeated_header_count: usize,
    /// The byte offsets of the first and the last row.
    end_offsets: [usize; 2],
}

impl TableBuilder {
    fn new(header: ByteRecord) -> Result<Self, RecordError> {
        let mut names = header.iter().map(normalize_cell).collect_vec();
        while names.pop_if(|name| name.is_empty()).is_some() {}
        let column_count = names.iter().filter(|name| !name.is_empty()).count();
        if column_count > MAX_COLUMN_COUNT {
            let cause = format!("{column_count} columns exceed the limit of {MAX_COLUMN_COUNT}");
            return Err((get_offset(&header), cause));
        }
        if let Some(index) = names.iter().position(|name| name.chars().count() > MAX_CELL_LENGTH) {
            let cause = format!(
                "the name of column {} is over the limit of {MAX_CELL_LENGTH} characters; shorten it, \
                 or close the quote that opens it",
                index + 1
            );
            return Err((get_offset(&header), cause));
        }
        let columns =
            names.into_iter().map(|name| (!name.is_empty()).then(|| ColumnBuilder::new(name)));
        let columns = columns.collect();
        Ok(Self { header, columns, row_count: 0, repeated_header_count: 0, end_offsets: [0; 2] })
    }

    /// Returns whether `record`, which has one value, shares it with no row of its column.
    fn is_note(&self, record: &ByteRecord) -> bool {
        let mut cells = self.columns.iter().zip(record);
        !cells.any(|(column, cell)| {
            column.as_ref().is_some_and(|c| c.contains(&normalize_cell(cell)))
        })
    }

    /// Adds `record`, unless it repeats the header or all its values are missing.
    fn add_row(&mut self, record: &ByteRecord) -> Result<(), RecordError> {
        let offset = get_offset(record);
        if *record == self.header {
            self.repeated_header_count += 1;
            return Ok(());
        }
        let mut has_value = false;
        for (index, cell) in record.iter().enumerate() {
            if let Some(Some(column)) = self.columns.get_mut(index) {
                let value = column.encode_cell(cell).map_err(|cause| (offset, cause))?;
                column.values.push(value);
                has_value |= value != MISSING;
            } else if !cell.is_empty() && !normalize_cell(cell).is_empty() {
                let cause = format!(
                    "column {} has a value, but no name in the header; name the column, remove it if it \
                     holds row ids, or put quotes around values that contain the delimiter",
                    index + 1
                );
                return Err((offset, cause));
            }
        }
        if record.len() < self.columns.len() {
            let cause = format!(
                "this row has only {} of the header's {} cells; write an empty cell for each missing value",
                record.len(),
                self.columns.len()
            );
            return Err((offset, cause));
        }
        if !has_value {
            self.columns
                .iter_mut()
                .flatten()
                .for_each(|column| column.values.truncate(self.row_count));
            return Ok(());
        }
        self.row_count += 1;
        if self.row_count > MAX_ROW_COUNT {
            return Err((offset, format!("the table exceeds the limit of {MAX_ROW_COUNT} rows")));
        }
        self.end_offsets = [if self.row_count == 1 { offset } else { self.end_offsets[0] }, offset];
        Ok(())
    }

    fn into_dataset(self) -> Result<Dataset, RecordError> {
        let header_offset = get_offset(&self.header);
        self.validate_header().map_err(|cause| (header_offset, cause))?;
        let columns = self.columns.into_iter().flatten().map(ColumnBuilder::into_column);
        let columns = columns.try_collect().map_err(|cause| (header_offset, cause))?;
        let dataset = Dataset { columns };
        let ends = [(0, "a second header row"), (self.row_count - 1, "a total or a note")];
        for ((row, kind), offset) in ends.into_iter().zip(self.end_offsets) {
            if self.row_count >= MIN_OUTLIER_TEST_ROW_COUNT && is_outlier(&dataset, row) {
                let remedy = "delete it or, if it is data, move it between two other rows";
                return Err((
                    offset,
                    format!(
                        "this row looks like {kind}, since no other row shares a value with it; {remedy}"
                    ),
                ));
            }
        }
        Ok(dataset)
    }

    /// Checks that the header has unique names, is not itself a row of data, and has rows below it.
    fn validate_header(&self) -> Result<(), String> {
        let columns = self.columns.iter().flatten().collect_vec();
        let recurring_count = columns.iter().filter(|column| column.contains(&column.name)).count();
        if 4 * recurring_count >= 3 * columns.len()
            || self.repeated_header_count > self.row_count / 4 + 1
        {
            return Err(
                "the header seems to be missing: the cells of this line recur as values below it; \
                        add a line of column names that differ from the values"
                    .into(),
            );
        }
        if let Some(name) = columns.iter().map(|column| &column.name).duplicates().next() {
            return Err(format!("two columns are named {}; rename one", quote_name(name)));
        }
        if self.row_count == 0 {
            return Err("the table has a header but no rows".into());
        }
        Ok(())
    }
}

/// Returns whether no other row of `dataset` shares an observed value with `row`.
fn is_outlier(dataset: &Dataset, row: usize) -> bool {
    dataset.columns.iter().all(|column| {
        let value = column.values[row];
        value == MISSING || column.values.iter().filter(|&&other| other == value).nth(1).is_none()
    })
}
