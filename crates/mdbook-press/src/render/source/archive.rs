//! `source.zip`: what it takes to build an edition, and nothing that the edition keeps private.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use page_renderer::document::normalize_path;
use page_renderer::listing::strip_html_comments;
use page_renderer::pattern;
use page_renderer::redaction::{strip_comments, strip_shared_solutions};
use rayon::prelude::*;
use serde_bytes::ByteBuf;

use super::code::PublishedCode;
use super::settings::{format_book_settings, format_params};
use crate::cache::hash_files;
use crate::files::{Files, list_visible_files, read_text};
use crate::render::context::RenderContext;
use crate::zip_files::{merge_zips, write_zip};

/// Returns the source of each page and what the editions share, without the authors' comments.
fn read_page_sources(context: RenderContext) -> Result<Files> {
    let RenderContext { root, book, .. } = context;
    let mut texts = BTreeMap::new();
    for source in &book.editions {
        let directory = format!("src/{}", source.edition.code);
        for name in ["SUMMARY.md", "strings.toml", "params-comments.toml"] {
            let path = format!("{directory}/{name}");
            if root.join(&path).exists() {
                texts.insert(path.clone(), strip_html_comments(&read_text(root, &path)?));
            }
        }
    }
    for (_, pages) in book.pages().map(|(page, _)| page).into_group_map_by(|page| &page.name) {
        let sources = pages.iter().map(|page| &page.source).collect_vec();
        texts.extend(sources.iter().map(|source| (source.file.clone(), strip_comments(source))));
        let shared = &pages[0].shared;
        if root.join(&shared.document.name).exists() {
            let text = match book.has_solutions {
                true => toml::to_string(&shared.document.value)?,
                false => strip_shared_solutions(shared, &sources)?,
            };
            texts.insert(shared.document.name.clone(), text);
        }
    }
    // A link to a chapter that the edition omits shows that chapter's title.
    let mut texts_up_to_links = Vec::new();
    for text in texts.values() {
        texts_up_to_links
            .extend(pattern!(r"\.md").find_iter(text).map(|found| &text[..found.end()]));
    }
    let mut titles = BTreeMap::new();
    for path in list_visible_files(&root.join("src"))? {
        // A link within an edition starts below its directory, and any other link includes that.
        let prefixes = book.editions.iter().map(|source| format!("{}/", source.edition.code));
        let link =
            prefixes.fold(path.clone(), |link, prefix| link.trim_start_matches(&prefix).into());
        let path = format!("src/{path}");
        if link.ends_with(".md")
            && !texts.contains_key(&path)
            && texts_up_to_links.iter().any(|text| text.ends_with(&link))
        {
            let text = read_text(root, &path)?;
            let heading = text.lines().find(|line| line.starts_with("# ")).unwrap_or_default();
            titles.insert(path, heading.split('<').next().unwrap_or_default().to_owned());
        }
    }
    Ok(texts.into_iter().chain(titles).map(|(path, text)| (path, text.into_bytes())).collect())
}

/// Returns the archive of `code`, the pages, the settings and the other public `files`.
pub fn create_source_archive(
    context: RenderContext,
    code: &PublishedCode,
    mut files: Files,
) -> Result<Vec<u8>> {
    for (path, bytes) in read_page_sources(context)? {
        files.entry(path).or_insert(bytes);
    }
    let is_public = |path: &str| {
        normalize_path(path)
            .is_some_and(|path| files.contains_key(&path) || code.paths.contains(&path))
    };
    let params = format_params(context, is_public)?;
    files.insert("params.toml".into(), params.into_bytes());
    files.insert("book.toml".into(), format_book_settings(context)?.into_bytes());
    files.retain(|path, _| !code.paths.contains(path));

    // Each directory is compressed separately, so that an edit compresses only its own again.
    let mut directories: BTreeMap<String, Files> = BTreeMap::new();
    for (path, bytes) in files {
        let directory = path.rsplit_once('/').map_or("", |(directory, _)| directory);
        directories.entry(directory.to_owned()).or_default().insert(path, bytes);
    }
    let compress_directory = |(directory, files): (String, Files)| {
        let key = format!("archive of {directory}, solutions: {}", context.book.has_solutions);
        context.cache.memoize(&key, &hash_files(&files), || Ok(ByteBuf::from(write_zip(&files)?)))
    };
    let parts: Vec<ByteBuf> =
        directories.into_par_iter().map(compress_directory).collect::<Result<_>>()?;
    merge_zips(parts.iter().map(|part| &part[..]).chain([&code.archive[..]]))
}
