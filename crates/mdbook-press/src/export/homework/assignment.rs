//! A homework file, and the part of the book that its exercises need.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};
use itertools::Itertools;
use page_renderer::book::{Edition, Programs};
use page_renderer::dependencies::analyze_dependencies;
use page_renderer::diagnostic::{Diagnostic, ensure_no_diagnostics};
use page_renderer::excerpt::create_excerpt;
use page_renderer::syntax::{Block, BlockKind};
use page_renderer::toml_document::TomlDocument;
use page_renderer::{Host, Renderer};
use serde::Deserialize;

use super::roster::{Student, read_roster};
use crate::files::read_toml_document;
use crate::source::EditionSource;

/// The keys of a homework file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub title: String,
    /// Text to print under the title, such as the due date.
    #[serde(default)]
    pub instructions: String,
    pub language: Option<String>,
    /// What the students' numbers depend on beside their ids. The default is `title`.
    seed: Option<String>,
    /// The roster's path, relative to the homework file.
    roster: String,
    /// Each exercise as `chapter#id`.
    exercises: Vec<String>,
}

/// A homework file with its roster.
pub struct Assignment {
    pub settings: Settings,
    pub students: Vec<Student>,
    document: TomlDocument,
}

/// An exercise of the book.
pub struct Exercise {
    /// `chapter#id`.
    pub name: String,
    /// The index of its page in the edition.
    pub page_index: usize,
    pub id: String,
    /// The page index and the anchor of each target of a link in its question.
    pub citations: Vec<(usize, String)>,
}

impl Exercise {
    /// Returns the page index and the anchor of the exercise itself.
    pub fn location(&self) -> (usize, String) {
        (self.page_index, format!("ex-{}", self.id))
    }
}

impl Assignment {
    /// Reads the homework file at `path`, and its roster.
    pub fn read(path: &Path) -> Result<Self> {
        let document = read_toml_document(Path::new(""), &path.to_string_lossy())?;
        let settings: Settings = document.deserialize()?;
        if settings.exercises.is_empty() {
            bail!(document.create_diagnostic(&["exercises"], "`exercises` is empty"));
        }
        let roster_path = path.with_file_name("").join(&settings.roster);
        let roster_file = roster_path.to_string_lossy();
        if !roster_path.is_file() {
            bail!(
                document.create_diagnostic(&["roster"], format!("there is no file {roster_file}"))
            );
        }
        let students = read_roster(&roster_file)?;
        Ok(Self { settings, students, document })
    }

    /// Returns all that the numbers of `student` depend on.
    pub fn format_seed(&self, student: &Student) -> String {
        let seed = self.settings.seed.as_ref().unwrap_or(&self.settings.title);
        format!("{seed}\0{}", student.id.to_lowercase())
    }

    /// Finds the exercises in `source`, and reduces each page to the blocks that they need.
    pub fn select_exercises(
        &self,
        source: &mut EditionSource,
        programs: Programs,
        host: &dyn Host,
    ) -> Result<Vec<Exercise>> {
        let renderer = Renderer { edition: &source.edition, programs, host };
        let indices = 0..self.settings.exercises.len();
        let (exercises, mut diagnostics): (Vec<_>, Vec<_>) =
            indices.map(|index| self.find_exercise(index, renderer)).partition_result();
        let duplicates = exercises.iter().map(|exercise| &exercise.name).duplicates();
        diagnostics.extend(duplicates.map(|name| {
            self.document.create_diagnostic(&["exercises"], format!("`{name}` is listed twice"))
        }));
        ensure_no_diagnostics(diagnostics)?;

        let locations = exercises
            .iter()
            .flat_map(|exercise| exercise.citations.iter().cloned().chain([exercise.location()]));
        let anchors_by_page = locations.into_group_map();
        let Edition { pages, strings, is_partial, .. } = &mut source.edition;
        *is_partial = true;
        for (index, page) in pages.iter_mut().enumerate() {
            let anchors = anchors_by_page.get(&index).into_iter().flatten().map(String::as_str);
            page.source = create_excerpt(&page.source, &BTreeSet::from_iter(anchors));
            source.dependencies[index] =
                analyze_dependencies(page, &page.source, strings, programs);
        }
        Ok(exercises)
    }

    /// Resolves the item at `index` of `exercises`. It may also be the end of an exercise's address.
    fn find_exercise(&self, index: usize, renderer: Renderer) -> Result<Exercise, Diagnostic> {
        let path = ["exercises", &index.to_string()];
        let create_diagnostic = |message: String| self.document.create_diagnostic(&path, message);
        let item = &self.settings.exercises[index];
        let (chapter, id) = item.split_once('#').ok_or_else(|| {
            create_diagnostic(format!("`{item}` names no exercise; write \"chapter#id\""))
        })?;
        let chapter = chapter.trim_end_matches(".html").trim_end_matches(".md");
        let pages = &renderer.edition.pages;
        let find_page = |name: &str| pages.iter().position(|page| page.name == name);
        let page_index = find_page(chapter).ok_or_else(|| {
            let diagnostic = create_diagnostic(format!("the book has no chapter `{chapter}`"));
            diagnostic.with_suggestion(chapter, pages.iter().map(|page| &page.name))
        })?;
        let known_ids = pages[page_index].source.blocks().filter_map(|(block, _)| match block {
            Block::Start { kind: BlockKind::Exercise, id, .. } => Some(id.as_str()),
            _ => None,
        });
        let known_ids = known_ids.collect_vec();
        let candidates = [id, id.trim_start_matches("ex-")];
        let id = candidates.into_iter().find(|id| known_ids.contains(id)).ok_or_else(|| {
            let diagnostic = create_diagnostic(format!("`{chapter}` has no exercise `{id}`"));
            diagnostic.with_suggestion(id, &known_ids)
        })?;

        let citations = renderer.outline_page(&pages[page_index]).list_citations(id).into_iter();
        let citations = citations.flat_map(|(page, anchor)| {
            let indices =
                pages.iter().positions(move |p| page.as_ref().is_none_or(|name| p.name == *name));
            indices.map(move |index| (index, anchor.clone()))
        });
        Ok(Exercise {
            name: format!("{chapter}#{id}"),
            page_index,
            id: id.to_owned(),
            citations: citations.unique().collect(),
        })
    }
}
