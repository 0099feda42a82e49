//! Finds the source of the formulas that pandoc cannot convert.

use anyhow::{Result, bail};
use itertools::Itertools;
use page_renderer::DraftFormula;
use page_renderer::diagnostic::ensure_no_diagnostics;
use page_renderer::document::Formula;

use crate::render::ExpandedBook;

const CAUSE: &str = "pandoc cannot convert this formula";
const REMEDY: &str = "write it with other commands";

/// Returns `tex` without whitespace and numbers, which depend on the numbering and on the student.
fn normalize_tex(tex: &str) -> String {
    tex.replace(|c: char| c.is_whitespace() || c.is_ascii_digit() || ".-−".contains(c), "")
}

/// Returns an error at each use in `book` of one of `rejected_formulas`, which are TeX.
pub fn ensure_no_rejected_formulas(rejected_formulas: &[&str], book: &ExpandedBook) -> Result<()> {
    let Some(first_formula) = rejected_formulas.first() else { return Ok(()) };
    let normalized_formulas = rejected_formulas.iter().map(|tex| normalize_tex(tex)).collect_vec();
    let is_rejected = |formula: &&DraftFormula| {
        Formula::parse(&formula.source)
            .and_then(|formula| formula.apply_numbers(|_| Some(String::new())))
            .is_ok_and(|tex| normalized_formulas.contains(&normalize_tex(&tex)))
    };
    let pages = book.editions.iter().chain(&book.decks).flatten();
    ensure_no_diagnostics(pages.map(|page| &page.document).flat_map(|document| {
        let formulas = document.draft.formulas.iter().filter(is_rejected);
        formulas.map(|formula| document.create_diagnostic(formula.offset, CAUSE).with_note(REMEDY))
    }))?;
    // Only a student's numbers select the branch that has this formula.
    bail!("{CAUSE}: ${first_formula}$; {REMEDY}")
}
