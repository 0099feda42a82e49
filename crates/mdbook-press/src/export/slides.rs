//! `export slides`: each deck as a PDF and a PPTX, with the blocks that it embeds from the chapters.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use html_escape::encode_text;
use itertools::Itertools;
use page_renderer::ExpandedPage;
use page_renderer::book::Edition;
use page_renderer::diagnostic::{Diagnostic, ensure_no_diagnostics};
use page_renderer::document::{Document, NOTES_END, NOTES_START};
use page_renderer::html::{apply_edits, tokenize_html};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::fragment::{Element, Fragment};
use super::pptx::{Part, Presentation, SlideLayout};
use super::typesetter::Typesetter;
use crate::files::Files;
use crate::render::{ExpandedBook, RenderContext};
use crate::source::{BookSource, format_deck_path};

const TEMPLATE: &str = include_str!("typst/slides.typ");

/// One slide as HTML.
#[derive(Default, Serialize)]
struct SlideHtml {
    title: String,
    body: String,
    notes: String,
}

/// A deck for `deck.lua` to convert.
#[derive(Serialize)]
struct DeckRequest<'a> {
    /// The title slide, and then the deck's own.
    slides: Vec<SlideHtml>,
    /// Where pandoc writes the text of the PPTX.
    pptx_path: PathBuf,
    #[serde(skip)]
    document: &'a Document<'a>,
    #[serde(skip)]
    edition: &'a Edition,
    /// The chapter's number and title.
    #[serde(skip)]
    footer: String,
}

/// What `deck.lua` returns.
#[derive(Deserialize)]
struct ConvertedDeck {
    typst: String,
    slides: Vec<Vec<Part>>,
}

fn format_file_names(code: &str, chapter: &str) -> [String; 2] {
    ["pdf", "pptx"].map(|extension| format!("{code}/{chapter}.{extension}"))
}

/// Returns the paths of the files that the decks of `book` become.
pub fn list_deck_files(book: &BookSource) -> Vec<String> {
    let names = book.editions.iter().flat_map(|source| {
        source.decks.iter().map(|deck| format_file_names(&source.edition.code, &deck.page.name))
    });
    names.flatten().collect()
}

/// Names each of `chapters`, or each numbered chapter, that lacks a deck in an edition of `book`.
/// It is an error if one of `chapters` has no deck at all, or if the book has none.
pub fn report_missing_decks(book: &BookSource, chapters: &[String]) -> Result<()> {
    const REMEDY: &str = "docs/export.md describes the format";
    for source in &book.editions {
        let edition = &source.edition;
        for name in edition.pages.iter().map(|page| &page.name) {
            let is_expected = chapters.contains(name) || edition.chapter_numbers.contains_key(name);
            if is_expected && source.decks.iter().all(|deck| deck.page.name != *name) {
                let path = format_deck_path(&edition.code, name);
                let has_other_deck = book.decks().any(|deck| deck.page.name == *name);
                ensure!(
                    has_other_deck || chapters.is_empty(),
                    "the chapter `{name}` has no slides\n       write them in {path}; {REMEDY}"
                );
                eprintln!("{:>12} `{name}`, which has no deck {path}", "Skipping");
            }
        }
    }
    ensure!(book.decks().next().is_some(), "no chapter has slides; {REMEDY}");
    Ok(())
}

/// Returns the PDF and the PPTX of each deck of `book`. It is an error if a slide overflows.
pub fn render_decks(book: &ExpandedBook, typesetter: &Typesetter) -> Result<Files> {
    let mut requests = Vec::new();
    for (source, pages, decks) in
        itertools::izip!(&book.context.book.editions, &book.editions, &book.decks)
    {
        let edition = &source.edition;
        let render_page = |page: &ExpandedPage| {
            let fragment = typesetter.render_page(&page.document, edition, pages)?;
            Ok((page.document.page.name.clone(), fragment))
        };
        let chapters = pages.par_iter().map(render_page).collect::<Result<HashMap<_, _>>>()?;
        for document in decks.iter().map(|deck| &deck.document) {
            let fragment = typesetter.render_page(document, edition, pages)?;
            let (title_slide, footer) = create_title_slide(book.context, edition, pages, document);
            let mut slides = vec![title_slide];
            slides.extend(split_slides(&embed_blocks(&fragment, &chapters, document)?));
            let pptx_path = typesetter.work_directory().join(format!("{}.pptx", requests.len()));
            requests.push(DeckRequest { slides, pptx_path, document, edition, footer });
        }
    }
    let converted_decks: Vec<ConvertedDeck> = typesetter.run_pandoc(&requests, book)?;
    let results: Vec<_> = (&requests, converted_decks)
        .into_par_iter()
        .map(|(request, deck)| render_deck(request, deck, typesetter))
        .collect::<Result<_>>()?;
    let (files, overflows): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    ensure_no_diagnostics(overflows.into_iter().flatten())?;
    Ok(files.into_iter().flatten().collect())
}

/// Returns the title slide of `deck` and its footer. Its chapter is one of `pages`.
fn create_title_slide(
    context: RenderContext,
    edition: &Edition,
    pages: &[ExpandedPage],
    deck: &Document,
) -> (SlideHtml, String) {
    let name = &deck.page.name;
    let chapter = pages.iter().find(|page| page.document.page.name == *name);
    let title = chapter.and_then(|page| page.document.headings.first()).map_or(name, |h| &h.title);
    let number = edition.format_chapter_number(name);
    let lines = [
        context.get_title(edition).into_iter().chain(&number).join(" · "),
        context.get_course(edition).to_owned(),
        context.format_authors(edition),
    ];
    let paragraphs =
        lines.iter().filter(|line| !line.is_empty()).map(|line| Fragment::from_text(line));
    let body = paragraphs.collect::<Fragment>().html;
    let slide = SlideHtml { title: encode_text(title).into(), body, notes: String::new() };
    (slide, number.iter().chain([title]).join(" · "))
}

/// Replaces each image of `fragment` whose source is an anchor by that block of `chapters`.
fn embed_blocks(
    fragment: &Fragment,
    chapters: &HashMap<String, Fragment>,
    deck: &Document,
) -> Result<Fragment> {
    let mut edits = Vec::new();
    for tag in tokenize_html(&fragment.html) {
        let Some(anchor) = tag.attribute("src").and_then(|source| source.strip_prefix('#')) else {
            continue;
        };
        let chapter = anchor.split_once(':').and_then(|(page_name, _)| chapters.get(page_name));
        let block = chapter.and_then(|chapter| chapter.find_block(anchor));
        let file = &deck.page.source.file;
        let block =
            block.with_context(|| format!("{file}: there is no block `{anchor}` to embed"))?;
        edits.push((tag.range, format!("</p>{}<p>", block.without_solutions().html)));
    }
    Ok(Fragment { html: apply_edits(&fragment.html, edits).replace("<p></p>", "") })
}

/// Splits `deck` at its level-2 headings.
fn split_slides(deck: &Fragment) -> Vec<SlideHtml> {
    let titles =
        deck.list_elements().into_iter().filter(|it| it.start_tag.content == "h2").collect_vec();
    let ends = titles.iter().skip(1).map(|title| title.range.start).chain([deck.html.len()]);
    let create_slide = |(title, end): (&Element, usize)| {
        let mut slide = SlideHtml {
            title: deck.html[title.content_range.clone()].into(),
            ..Default::default()
        };
        for piece in deck.html[title.range.end..end].split(NOTES_END) {
            let (body, notes) = piece.split_once(NOTES_START).unwrap_or((piece, ""));
            slide.body += body;
            slide.notes += notes;
        }
        slide
    };
    titles.iter().zip(ends).map(create_slide).collect()
}

/// Returns the files of one deck, and a diagnostic for each slide that overflows.
fn render_deck(
    request: &DeckRequest,
    deck: ConvertedDeck,
    typesetter: &Typesetter,
) -> Result<(Files, Vec<Diagnostic>)> {
    let DeckRequest { document, edition, footer, .. } = request;
    let data = json!({ "lang": edition.strings.lang, "title": footer });
    let mut bundle = (typesetter.compile_bundle(TEMPLATE, &deck.typst, &data))
        .with_context(|| format!("cannot typeset {}", document.page.source.file))?;
    let layouts: Vec<SlideLayout> = serde_json::from_slice(&bundle["layout.json"])?;
    let presentation = Presentation {
        parts: &deck.slides,
        layouts: &layouts,
        pngs: &bundle,
        image_directory: typesetter.work_directory(),
        lang: &edition.strings.lang,
        footer,
    };
    let pptx = presentation.render_pptx(&fs::read(&request.pptx_path)?)?;
    let pdf = bundle.remove("deck.pdf").context("Typst wrote no deck.pdf")?;

    let file = &document.page.source.file;
    let cover_message = "the title slide overflows; shorten `course` or `authors` in book.toml";
    let message = "this slide overflows even in the smallest type\nshorten it, or split it in two";
    let slides = document.list_slides();
    let diagnostics = [Diagnostic::new(file, 1, cover_message)]
        .into_iter()
        .chain(slides.iter().map(|slide| document.create_diagnostic(slide.offset, message)));
    let overflows = diagnostics.zip(&layouts).filter(|(_, layout)| !layout.fits);
    let names = format_file_names(&edition.code, &document.page.name);
    let files = BTreeMap::from_iter(names.into_iter().zip([pdf, pptx]));
    Ok((files, overflows.map(|(diagnostic, _)| diagnostic).collect()))
}
