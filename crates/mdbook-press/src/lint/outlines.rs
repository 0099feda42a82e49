//! Outlines: pages and decks with every branch of their wording, and no results.

use page_renderer::book::{Page, Programs};
use page_renderer::document::Document;
use page_renderer::{Host, Renderer};
use rayon::prelude::*;

use crate::source::{BookSource, EditionSource};

/// Returns the outline of each page of each edition of `book`.
pub fn outline_pages<'a>(
    book: &'a BookSource,
    programs: Programs,
    host: &dyn Host,
) -> Vec<Vec<Document<'a>>> {
    outline_editions(book, programs, host, |source| source.edition.pages.iter().collect())
}

/// Returns the outline of each deck of each edition of `book`.
pub fn outline_decks<'a>(
    book: &'a BookSource,
    programs: Programs,
    host: &dyn Host,
) -> Vec<Vec<Document<'a>>> {
    outline_editions(book, programs, host, |source| {
        source.decks.iter().map(|deck| &deck.page).collect()
    })
}

/// Returns the outlines of the pages that `list_pages` selects in each edition of `book`.
fn outline_editions<'a>(
    book: &'a BookSource,
    programs: Programs,
    host: &dyn Host,
    list_pages: fn(&EditionSource) -> Vec<&Page>,
) -> Vec<Vec<Document<'a>>> {
    let outline_edition = |source: &'a EditionSource| {
        let renderer = Renderer { edition: &source.edition, programs, host };
        list_pages(source).into_par_iter().map(|page| renderer.outline_page(page)).collect()
    };
    book.editions.iter().map(outline_edition).collect()
}
