//! The errors that stop any build, in every branch of every page.

use itertools::Itertools;

use page_renderer::Host;
use page_renderer::diagnostic::Diagnostic;
use page_renderer::document::{Document, finish_pages};
use page_renderer::shared::SharedDefinitions;
use page_renderer::syntax::{Block, BlockKind};
use rayon::prelude::*;

use crate::source::BookSource;

/// Returns the errors in the names, formulas, links, listings and styles of `book`.
pub fn find_errors(
    book: &BookSource,
    outlines: &[Vec<Document>],
    host: &dyn Host,
) -> Vec<Diagnostic> {
    let finished_pages = (&book.editions, outlines)
        .into_par_iter()
        .flat_map(|(source, outlines)| finish_pages(outlines, &source.edition, host));
    let mut diagnostics: Vec<_> = finished_pages.flat_map(|page| page.diagnostics).collect();
    diagnostics.extend(book.pages().flat_map(|(_, dependencies)| dependencies.diagnostics.clone()));

    // A student edition lacks the figures in solutions, which may have styles.
    if book.has_solutions {
        diagnostics.extend(find_unused_definitions(book, BlockKind::Figure, "figures", |shared| {
            shared.figures.keys().collect()
        }));
    }
    diagnostics.sort_by(|a, b| {
        (&a.location.file, a.location.line).cmp(&(&b.location.file, b.location.line))
    });
    diagnostics
}

/// Returns the problems that have no exercise. A build allows them, since it may omit the one
/// language that has the exercise.
pub fn find_unused_problems(book: &BookSource) -> Vec<Diagnostic> {
    find_unused_definitions(book, BlockKind::Exercise, "problems", |shared| {
        shared.problems.keys().collect()
    })
}

/// Returns the entries of each shared file's `table`, which `list_ids` lists, whose block of this
/// `kind` is in no edition of the chapter.
fn find_unused_definitions(
    book: &BookSource,
    kind: BlockKind,
    table: &str,
    list_ids: impl Fn(&SharedDefinitions) -> Vec<&String>,
) -> Vec<Diagnostic> {
    let block_ids = book.pages().flat_map(|(page, _)| {
        page.source.blocks().filter_map(move |(block, _)| match block {
            Block::Start { kind: block_kind, id, .. } if *block_kind == kind => {
                Some((&page.name, id))
            }
            _ => None,
        })
    });
    let block_ids = block_ids.into_group_map();
    let mut diagnostics = Vec::new();
    for (page, _) in book.pages() {
        let known_ids = block_ids.get(&page.name).map_or(&[][..], Vec::as_slice);
        for id in list_ids(&page.shared).into_iter().filter(|id| !known_ids.contains(id)) {
            let message = format!("the chapter has no {} `{id}`", kind.keyword());
            let diagnostic = page.shared.document.create_diagnostic(&[table, id], message);
            diagnostics.push(diagnostic.with_suggestion(id, known_ids.iter().unique()));
        }
    }
    diagnostics
}
