//! A class roster: a CSV file with a column `id`, as spreadsheets save it.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result, bail};
use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;
use page_renderer::diagnostic::{Diagnostic, ensure_no_diagnostics};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::files::decode_text;

/// The largest number of students.
const MAX_STUDENT_COUNT: usize = 5000;
/// The longest file name without its extension, in bytes. File systems allow 255 with it.
const MAX_FILE_STEM_BYTES: usize = 240;
const DELIMITERS: [u8; 3] = *b",;\t";
/// The longest name, in characters. A sheet's footer has room for this many.
const MAX_NAME_LENGTH: usize = 200;
/// The extensions of spreadsheets' own formats.
const WORKBOOK_EXTENSIONS: [&str; 6] = [".et", ".numbers", ".ods", ".xls", ".xlsm", ".xlsx"];
/// The headers of the id column, by descending priority, as [`normalize_header`] returns them.
const ID_HEADERS: [&str; 6] = ["id", "studentid", "studentnumber", "studentno", "学号", "学生学号"];
/// The headers of the columns that hold a student's whole name.
const FULL_NAME_HEADERS: [&str; 7] =
    ["name", "fullname", "student", "studentname", "姓名", "学生姓名", "名字"];
/// The headers of the columns that hold a part of a student's name.
const NAME_PART_HEADERS: [&str; 5] =
    ["firstname", "givenname", "lastname", "familyname", "surname"];

/// One row of a roster.
#[derive(Debug, PartialEq)]
pub struct Student {
    pub id: String,
    /// The cells of the name columns, which is empty if there are none.
    pub name: String,
}

impl Student {
    /// Returns the id as a file name. Whatever a file system could interpret is percent-encoded.
    pub fn format_file_stem(&self) -> String {
        let encode = |(index, character): (usize, char)| {
            let text = character.to_string();
            match character.is_alphanumeric() || (index > 0 && "-_.@".contains(character)) {
                true => text,
                false => utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string(),
            }
        };
        self.id.chars().enumerate().map(encode).collect()
    }
}

fn normalize_header(cell: &str) -> String {
    cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Returns `cell` without padding, and without the `="…"` in which some exports keep leading zeros.
fn clean_cell(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || "\u{200b}\u{feff}".contains(c));
    let literal = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    literal.filter(|text| !text.contains('"')).unwrap_or(cell).to_owned()
}

/// Returns each row of `text` that has a non-empty cell, with its line and its cells cleaned.
fn read_rows(text: &str, delimiter: u8) -> Vec<(usize, Vec<String>)> {
    let mut builder = ReaderBuilder::new();
    let reader = builder.has_headers(false).flexible(true).delimiter(delimiter);
    let convert_record = |record: StringRecord| {
        // A record's position precedes any empty lines before it.
        let position = record.position()?;
        let empty_lines = text[position.byte() as usize..].bytes().take_while(|&b| b == b'\n');
        let line = position.line() as usize + empty_lines.count();
        let cells = record.iter().map(clean_cell).collect_vec();
        cells.iter().any(|cell| !cell.is_empty()).then_some((line, cells))
    };
    // Reading UTF-8 from memory with `flexible` cannot fail.
    reader.from_reader(text.as_bytes()).records().flatten().filter_map(convert_record).collect()
}

/// Returns the index of the id column, if `cells` is the header.
fn find_id_column(cells: &[String]) -> Option<usize> {
    ID_HEADERS.iter().find_map(|id| cells.iter().position(|cell| normalize_header(cell) == *id))
}

/// Returns the indices of the columns of `header` that together hold a student's name.
fn find_name_columns(header: &[String]) -> Vec<usize> {
    let find_columns = |names: &[&str]| {
        header
            .iter()
            .positions(|cell| names.contains(&normalize_header(cell).as_str()))
            .collect_vec()
    };
    let mut columns = find_columns(&NAME_PART_HEADERS);
    // Beside `surname` alone, `name` is the given name.
    if columns.len() < 2 {
        columns.extend(find_columns(&FULL_NAME_HEADERS).first());
        columns.sort_unstable();
    }
    columns
}

/// Reads the roster at the path `file`.
pub fn read_roster(file: &str) -> Result<Vec<Student>> {
    const REMEDY: &str = "in a spreadsheet, choose Save As and the format \"CSV UTF-8\"";
    if WORKBOOK_EXTENSIONS.iter().any(|extension| file.to_lowercase().ends_with(extension)) {
        bail!(Diagnostic::new(file, 1, "the roster is a workbook, and not CSV").with_note(REMEDY));
    }
    let bytes = fs::read(file).with_context(|| format!("cannot read {file}"))?;
    parse_roster(file, &decode_text(file, bytes).map_err(|error| error.with_note(REMEDY))?)
}

/// Parses `text`, the content of the roster `file`. Rows above the header are ignored.
fn parse_roster(file: &str, text: &str) -> Result<Vec<Student>> {
    let text = &text.replace('\r', "\n");
    let tables = DELIMITERS.into_iter().filter_map(|delimiter| {
        let mut rows = read_rows(text, delimiter).into_iter();
        let (id_column, header) =
            rows.find_map(|(_, cells)| Some((find_id_column(&cells)?, cells)))?;
        Some((id_column, header, rows))
    });
    let Some((id_column, header, rows)) = tables.rev().max_by_key(|(_, header, _)| header.len())
    else {
        let note = "name the column of student ids `id`, and separate columns by commas, semicolons or tabs";
        bail!(Diagnostic::new(file, 1, "no row has a column `id`").with_note(note));
    };
    // A list that was made for printing repeats its header on each page.
    let rows = rows.filter(|(_, cells)| *cells != header).collect_vec();
    if !(1..=MAX_STUDENT_COUNT).contains(&rows.len()) {
        let message =
            format!("{} students are listed; 1 to {MAX_STUDENT_COUNT} are allowed", rows.len());
        bail!(Diagnostic::new(file, 1, message));
    }
    let name_columns = find_name_columns(&header);

    let has_odd_quotes = text.matches('"').count() % 2 == 1;
    let mut students = Vec::new();
    let mut first_lines = HashMap::new();
    let mut diagnostics = Vec::new();
    for (line, cells) in rows {
        let name_parts = name_columns.iter().filter_map(|&column| cells.get(column));
        let student = Student {
            id: cells.get(id_column).cloned().unwrap_or_default(),
            name: name_parts.flat_map(|part| part.split_whitespace()).join(" "),
        };
        // Ids that differ only in letter case would share a file on macOS and Windows.
        let first_line = *first_lines.entry(student.id.to_lowercase()).or_insert(line);
        let extra_cell = cells.iter().skip(header.len()).find(|cell| !cell.is_empty());
        // An unclosed quotation mark makes one cell of all the rows after it.
        let is_last_cell_open =
            has_odd_quotes && cells.last().is_some_and(|cell| cell.contains('\n'));
        let error = match extra_cell {
            _ if is_last_cell_open => Some("a quotation mark in this row is not closed".into()),
            Some(cell) => Some(format!("`{cell}` lies beyond the header's last column")),
            None => find_student_error(&student).or_else(|| {
                (first_line != line)
                    .then(|| format!("duplicate id `{}`, first on line {first_line}", student.id))
            }),
        };
        // A row of totals looks like this.
        if error.is_none() && student.name.is_empty() && !name_columns.is_empty() {
            let message =
                format!("`{}` has no name; delete the row unless it is a student", student.id);
            eprintln!("warning: {}", Diagnostic::new(file, line, message));
        }
        diagnostics.extend(error.map(|message| Diagnostic::new(file, line, message)));
        students.push(student);
    }
    ensure_no_diagnostics(diagnostics)?;
    Ok(students)
}

/// Returns why the id or the name of `student` is invalid.
fn find_student_error(student: &Student) -> Option<String> {
    let id = &student.id;
    if id.is_empty() {
        Some("this row has no id".into())
    } else if id.contains(char::is_control) {
        Some(format!("the id {id:?} has a control character"))
    } else if id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
        Some(format!("the id `{id}` has been rounded; format the column as text and save again"))
    } else if student.format_file_stem().len() > MAX_FILE_STEM_BYTES {
        Some(format!("the id is over the limit of {MAX_FILE_STEM_BYTES} bytes as a file name"))
    } else if student.name.chars().count() > MAX_NAME_LENGTH {
        Some(format!("the name is over the limit of {MAX_NAME_LENGTH} characters"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreadsheet_variants_give_the_same_students() {
        let expected = [("007", "Ada Byron"), ("s2", "李雷")]
            .map(|(id, name)| Student { id: id.into(), name: name.into() });
        for text in [
            "id,name\n007,Ada Byron\ns2,李雷\n",
            "Name;ID\nAda Byron;007\n;\n\n李雷;s2",
            "CS 236, autumn\n\n Student ID \tFirst name\tLast name\n007 \tAda\tByron\ns2\t李雷\n",
            "sep=;\n学号;姓名;;\n\"007\";\"Ada\nByron\";;\ns2;\u{3000}李雷;;\n",
            "id,name\n=\"007\",Ada Byron\nid,name\n\u{200b}s2,李雷\n",
            "Student No.,Full name,First name,Last name\n007,\"Byron, Ada\",Ada,Byron\ns2,李雷,,李雷",
            "Name,Surname,学生学号\nAda,Byron,007\n李雷,,s2",
            "id,name\r007,Ada Byron\rs2,李雷\r",
        ] {
            assert_eq!(parse_roster("r.csv", text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn errors_have_their_line_and_cause() {
        for (text, expected) in [
            ("id\na\n\nb\nA\n", "r.csv:5: duplicate id `A`, first on line 2"),
            ("id,name\n,Ada\n", "r.csv:2: this row has no id"),
            ("name,id\nByron, Ada,7\n", "r.csv:2: `7` lies beyond"),
            ("id,name\n1,\"Ada\n2,Bo\n", "r.csv:2: a quotation mark"),
            ("id\n2.02401E+11\n", "r.csv:2: the id `2.02401E+11` has been rounded"),
            ("id;name\n2,02E+11;Ada\n", "r.csv:2: the id `2,02E+11` has been rounded"),
            ("id\n\"a\nb\"\n", "r.csv:2: the id \"a\\nb\" has a control character"),
            (&format!("id,name\n1,{}", "x".repeat(201)), "r.csv:2: the name is over the limit"),
            ("number,name\n1,Ada\n", "r.csv:1: no row has a column `id`"),
            ("id,name\n", "r.csv:1: 0 students"),
        ] {
            let actual = parse_roster("r.csv", text).unwrap_err().to_string();
            assert!(actual.starts_with(expected), "{actual}");
        }
    }

    #[test]
    fn file_stems_cannot_leave_their_directory() {
        for (id, expected) in [
            ("a.b@c-1", "a.b@c-1"),
            ("../x", "%2E.%2Fx"),
            ("-rf 李", "%2Drf%20李"),
            ("%2F", "%252F"),
        ] {
            assert_eq!(Student { id: id.into(), name: String::new() }.format_file_stem(), expected);
        }
    }
}
