//! The checks of decks, which `check` and `export slides` apply, and `build` does not.

use std::collections::BTreeSet;

use itertools::Itertools;
use page_renderer::Host;
use page_renderer::book::Programs;
use page_renderer::diagnostic::Diagnostic;
use page_renderer::document::{Document, finish_page_among};
use page_renderer::lint::{
    compare_decks, find_missing_notes, find_typed_numbers, find_untypeset_formulas,
};

use super::outlines::outline_decks;
use crate::source::{BookSource, EditionSource, format_deck_path};

/// Returns the chapters whose blocks the decks of `book` embed.
pub fn list_embedded_chapters(
    book: &BookSource,
    programs: Programs,
    host: &dyn Host,
) -> BTreeSet<String> {
    let deck_outlines = outline_decks(book, programs, host);
    let slides = deck_outlines.iter().flatten().flat_map(Document::list_slides);
    slides.flat_map(|slide| slide.embeds).map(|embed| embed.page_name).collect()
}

/// Returns the errors in the names, formulas, links and structure of the decks of `book`.
pub fn find_deck_errors(
    book: &BookSource,
    page_outlines: &[Vec<Document>],
    deck_outlines: &[Vec<Document>],
    host: &dyn Host,
) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (source, pages, outlines) in itertools::izip!(&book.editions, page_outlines, deck_outlines)
    {
        for (deck, outline) in source.decks.iter().zip(outlines) {
            let errors = (finish_page_among(outline, pages, &source.edition, host).diagnostics)
                .into_iter()
                .chain(outline.validate_deck(pages, &source.edition));
            // A dead embed is both a dead link and an error of structure.
            diagnostics.extend(errors.unique_by(|error| error.location.clone()));
            diagnostics.extend(deck.dependencies.diagnostics.iter().cloned());
        }
    }
    diagnostics
}

/// Returns the style violations in `deck_outlines`, apart from decks marked `unchecked`.
pub fn find_deck_style_violations(
    book: &BookSource,
    deck_outlines: &[Vec<Document>],
) -> Vec<Diagnostic> {
    let decks = deck_outlines.iter().flatten().zip(book.decks().map(|deck| &deck.dependencies));
    let decks = decks.filter(|(outline, _)| !outline.page.source.is_unchecked());
    let mut diagnostics = Vec::new();
    let mut first_editions = Vec::new();
    for deck @ (outline, _) in decks {
        diagnostics.extend(find_typed_numbers(outline));
        diagnostics.extend(find_untypeset_formulas(&outline.page.source));
        diagnostics.extend(find_missing_notes(outline));
        let is_same_chapter = |(other, _): &&(&Document, _)| other.page.name == outline.page.name;
        match first_editions.iter().find(is_same_chapter) {
            Some(&first) => diagnostics.extend(compare_decks(first, deck)),
            None => first_editions.push(deck),
        }
        for EditionSource { edition, decks, .. } in &book.editions {
            let name = &outline.page.name;
            let has_chapter = edition.pages.iter().any(|page| page.name == *name);
            if has_chapter && decks.iter().all(|deck| deck.page.name != *name) {
                let message = format!("there is no {}", format_deck_path(&edition.code, name));
                diagnostics.push(Diagnostic::new(&outline.page.source.file, 1, message));
            }
        }
    }
    diagnostics
}
