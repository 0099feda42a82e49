//! `export pdf`: each edition as one PDF.

use std::collections::BTreeMap;

use anyhow::Result;
use html_escape::{encode_double_quoted_attribute, encode_text};
use itertools::Itertools;
use mdbook_summary::SummaryItem;
use page_renderer::ExpandedPage;
use page_renderer::book::Edition;
use page_renderer::document::Document;
use page_renderer::html::apply_edits;
use page_renderer::strings::Phrase;
use rayon::prelude::*;
use serde_json::json;

use super::fragment::{Element, Fragment, format_anchor};
use super::typesetter::{MarkupRequest, Typesetter};
use crate::files::Files;
use crate::options::PdfOptions;
use crate::render::ExpandedBook;
use crate::source::{BookSource, EditionSource};

const TEMPLATE: &str = include_str!("typst/book.typ");

/// An item of a summary that starts a page.
enum Division<'a> {
    Part(&'a str),
    Chapter { title: &'a str, page: &'a ExpandedPage<'a> },
}

/// Returns the name of the PDF of each edition of `book`.
pub fn list_book_files(book: &BookSource) -> Vec<String> {
    book.editions.iter().map(|source| format!("{}.pdf", source.edition.code)).collect()
}

/// Returns `<language>.pdf` for each edition of `book`.
pub fn render_book_pdfs(
    book: &ExpandedBook,
    typesetter: &Typesetter,
    options: &PdfOptions,
) -> Result<Files> {
    let context = book.context;
    let render_edition = |(name, source, pages): (String, &EditionSource, &Vec<ExpandedPage>)| {
        let edition = &source.edition;
        let body = render_body(book, source, pages, typesetter, options)?;
        let description = edition.strings.description.as_ref();
        let data = json!({
            "lang": edition.strings.lang,
            "paper": options.paper,
            "title": context.get_title(edition).map_or("", |title| title),
            "description": description.or(context.config.book.description.as_ref()),
            "course": context.get_course(edition),
            "authors": context.format_authors(edition),
            "edition": context.get_edition_kind(edition),
            "chapter_format": edition.strings.numbered.chapter,
        });
        Ok((name, typesetter.compile_pdf(TEMPLATE, &body, &data)?))
    };
    (list_book_files(context.book), &context.book.editions, &book.editions)
        .into_par_iter()
        .map(render_edition)
        .collect()
}

/// Returns the Typst markup of the parts and chapters of `source`, an edition of `book` with `pages`.
fn render_body(
    book: &ExpandedBook,
    source: &EditionSource,
    pages: &[ExpandedPage],
    typesetter: &Typesetter,
    options: &PdfOptions,
) -> Result<String> {
    let edition = &source.edition;
    let summary = &source.summary;
    let mut divisions = Vec::new();
    for items in [&summary.prefix_chapters, &summary.numbered_chapters, &summary.suffix_chapters] {
        collect_divisions(items, pages, &mut divisions);
        divisions.pop_if(|last| matches!(last, Division::Part(_)));
    }
    let render_division = |division: &Division| match *division {
        Division::Part(title) => {
            Ok(Fragment { html: format!("<div class=\"part\">{}</div>", encode_text(title)) })
        }
        Division::Chapter { title, page } => {
            let mut fragment = typesetter.render_page(&page.document, edition, pages)?;
            if !options.has_listings {
                fragment = remove_listings(&fragment, edition);
            }
            Ok(add_chapter_start(fragment, title, &page.document))
        }
    };
    let fragments: Vec<_> = divisions.par_iter().map(render_division).collect::<Result<_>>()?;

    let anchors = fragments.iter().flat_map(Fragment::list_anchors);
    let mut anchors: BTreeMap<_, _> = anchors.map(|anchor| (anchor, String::new())).collect();
    anchors.extend(pages.iter().flat_map(|page| number_sections(&page.document, edition)));
    let create_request = |fragment| {
        let used_anchors = [Fragment::list_anchors(fragment), fragment.list_links()].concat();
        let entries = used_anchors
            .into_iter()
            .filter_map(|id| anchors.get(&id).cloned().map(|number| (id, number)));
        MarkupRequest { html: &fragment.html, anchors: entries.collect(), is_chapter: true }
    };
    let requests = fragments.iter().map(create_request).collect_vec();
    Ok(typesetter.run_pandoc::<String>(&requests, book)?.join("\n\n#pagebreak(weak: true)\n\n"))
}

/// Appends the chapters among `items` that are in `pages` to `divisions`, each part before its first.
fn collect_divisions<'a>(
    items: &'a [SummaryItem],
    pages: &'a [ExpandedPage],
    divisions: &mut Vec<Division<'a>>,
) {
    for item in items {
        if let SummaryItem::PartTitle(title) = item {
            divisions.pop_if(|last| matches!(last, Division::Part(_)));
            divisions.push(Division::Part(title));
        } else if let SummaryItem::Link(link) = item {
            let name = link.location.as_ref().map(|path| path.with_extension(""));
            let page = name.and_then(|name| {
                pages.iter().find(|page| name.as_os_str() == page.document.page.name.as_str())
            });
            divisions.extend(page.map(|page| Division::Chapter { title: &link.name, page }));
            collect_divisions(&link.nested_items, pages, divisions);
        }
    }
}

/// Puts the anchor of `document` itself before `fragment`, and `title` if it has no top heading.
fn add_chapter_start(fragment: Fragment, title: &str, document: &Document) -> Fragment {
    let anchor = format_anchor(&document.page.name, "");
    let anchor = encode_double_quoted_attribute(&anchor);
    let start = match document.headings.iter().any(|heading| heading.level == 1) {
        true => format!("<div id=\"{anchor}\"></div>"),
        false => format!("<h1 id=\"{anchor}\">{}</h1>", encode_text(title)),
    };
    Fragment { html: start + &fragment.html }
}

/// Returns the anchors of the title and the sections of a numbered chapter, each with its number.
fn number_sections(document: &Document, edition: &Edition) -> Vec<(String, String)> {
    let page_name = &document.page.name;
    let Some(chapter_number) = edition.chapter_numbers.get(page_name) else { return Vec::new() };
    let title = document.headings.iter().find(|heading| heading.level == 1);
    let title_anchor = format_anchor(page_name, title.map_or("", |heading| &heading.id));
    let mut numbers = vec![(title_anchor, chapter_number.clone())];
    let [mut section_count, mut subsection_count] = [0, 0];
    for heading in &document.headings {
        let number = if heading.level == 2 {
            [section_count, subsection_count] = [section_count + 1, 0];
            format!("{chapter_number}.{section_count}")
        } else if heading.level == 3 && section_count > 0 {
            subsection_count += 1;
            format!("{chapter_number}.{section_count}.{subsection_count}")
        } else {
            continue;
        };
        numbers.push((format_anchor(page_name, &heading.id), number));
    }
    numbers
}

/// Replaces the code of listings and snippets by a note. An exercise's snippet is its question.
fn remove_listings(fragment: &Fragment, edition: &Edition) -> Fragment {
    let note = Fragment::from_text(edition.strings.phrase(Phrase::CodeOmitted)).html;
    let elements = fragment.list_elements();
    let is_inside = |code: &Element, class| {
        elements.iter().any(|it| it.range.contains(&code.range.start) && it.has_class(class))
    };
    let edits = elements
        .iter()
        .filter(|it| fragment.html[it.range.clone()].starts_with("<pre><code class"))
        .filter(|it| {
            is_inside(it, "listing") || (is_inside(it, "snippet") && !is_inside(it, "exercise"))
        })
        .map(|code| (code.range.clone(), format!("<div class=\"omission\">{note}</div>")));
    Fragment { html: apply_edits(&fragment.html, edits.collect()) }
}
