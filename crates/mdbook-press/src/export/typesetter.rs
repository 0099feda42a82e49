//! Runs pandoc and Typst in a temporary work directory.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use itertools::Itertools;
use page_renderer::book::Edition;
use page_renderer::diagnostic::ensure_no_diagnostics;
use page_renderer::document::{Document, finish_page_among};
use page_renderer::{ExpandedPage, Host};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;

use super::fonts::prepare_fonts;
use super::formula_errors::ensure_no_rejected_formulas;
use super::fragment::Fragment;
use super::page_html::{IMAGE_DIRECTORY, PageConverter};
use crate::cache::Cache;
use crate::files::{Files, read_directory};
use crate::host::read_macros;
use crate::process::capture_stdout;
use crate::render::ExpandedBook;

/// The files that every conversion uses.
const SUPPORT_FILES: [(&str, &str); 6] = [
    ("main.lua", include_str!("pandoc/main.lua")),
    ("reader.lua", include_str!("pandoc/reader.lua")),
    ("writer.lua", include_str!("pandoc/writer.lua")),
    ("chapter.lua", include_str!("pandoc/chapter.lua")),
    ("deck.lua", include_str!("pandoc/deck.lua")),
    ("common.typ", include_str!("typst/common.typ")),
];
/// The resolution of PNG files, which makes a slide 1,920 pixels wide.
const PIXELS_PER_INCH: &str = "192";

/// A fragment for `main.lua` to convert to Typst markup.
#[derive(Serialize)]
pub struct MarkupRequest<'a> {
    pub html: &'a str,
    /// The anchors that may be linked to, each with its section number or an empty string.
    pub anchors: BTreeMap<String, String>,
    /// Whether the markup is for `book.typ`, and may call its functions.
    pub is_chapter: bool,
}

/// What `main.lua` prints for one document.
#[derive(Deserialize)]
struct Conversion<T> {
    output: T,
    /// The formulas that pandoc cannot convert.
    errors: Vec<String>,
}

/// pandoc and Typst, with the book's macros and images. All methods may run concurrently.
pub struct Typesetter<'a> {
    root: &'a Path,
    host: &'a dyn Host,
    /// The directory of the toolbox set `export`.
    tools_directory: PathBuf,
    work_directory: TempDir,
    macros: BTreeMap<String, String>,
}

impl<'a> Typesetter<'a> {
    pub fn new(
        root: &'a Path,
        cache: &Cache,
        host: &'a dyn Host,
        tools_directory: PathBuf,
    ) -> Result<Self> {
        let work_directory = cache.create_temp_directory()?;
        let directory = work_directory.path();
        for (name, text) in SUPPORT_FILES {
            fs::write(directory.join(name), text)?;
        }
        fs::create_dir(directory.join(IMAGE_DIRECTORY))?;
        prepare_fonts(&tools_directory, &directory.join("fonts"))?;
        Ok(Self { root, host, tools_directory, work_directory, macros: read_macros(root)? })
    }

    /// Returns the directory that the paths of images are relative to.
    pub fn work_directory(&self) -> &Path {
        self.work_directory.path()
    }

    /// Returns `document` as a fragment. Its links lead to `pages`, the pages of `edition`.
    pub fn render_page(
        &self,
        document: &Document,
        edition: &Edition,
        pages: &[ExpandedPage],
    ) -> Result<Fragment> {
        let documents = pages.iter().map(|page| &page.document);
        let finished = finish_page_among(document, documents, edition, self.host);
        ensure_no_diagnostics(finished.diagnostics)?;
        PageConverter { root: self.root, work_directory: self.work_directory(), edition, document }
            .convert_markdown(&finished.markdown)
    }

    /// Returns `fragments` of `book` as Typst markup. A link that leaves its fragment becomes text.
    pub fn convert_to_typst(
        &self,
        fragments: &[Fragment],
        book: &ExpandedBook,
    ) -> Result<Vec<String>> {
        let requests = fragments.iter().map(|fragment| MarkupRequest {
            html: &fragment.html,
            anchors: fragment.list_anchors().into_iter().map(|id| (id, String::new())).collect(),
            is_chapter: false,
        });
        self.run_pandoc(&requests.collect_vec(), book)
    }

    /// Converts `documents`, which come from `book`, by `main.lua`, in one process for each core.
    pub fn run_pandoc<T: DeserializeOwned + Send>(
        &self,
        documents: &[impl Serialize + Sync],
        book: &ExpandedBook,
    ) -> Result<Vec<T>> {
        let convert_batch = |documents| -> Result<Vec<Conversion<T>>> {
            let directory = TempDir::new_in(self.work_directory())?;
            let request_path = directory.path().join("request.json");
            let request = json!({ "macros": self.macros, "documents": documents });
            fs::write(&request_path, request.to_string())?;
            let mut command = self.create_command("pandoc");
            command.args(["lua", "main.lua"]).arg(request_path);
            Ok(serde_json::from_str(&run_tool(&mut command, directory.path())?)?)
        };
        let batch_size = documents.len().div_ceil(rayon::current_num_threads()).max(1);
        let batches: Vec<_> =
            documents.par_chunks(batch_size).map(convert_batch).collect::<Result<_>>()?;
        let formulas = batches.iter().flatten().flat_map(|conversion| &conversion.errors);
        ensure_no_rejected_formulas(&formulas.map(String::as_str).collect_vec(), book)?;
        Ok(batches.into_iter().flatten().map(|conversion| conversion.output).collect())
    }

    /// Returns the PDF of `body`. The Typst source `template` defines `template(data, body)`.
    pub fn compile_pdf(
        &self,
        template: &str,
        body: &str,
        data: &impl Serialize,
    ) -> Result<Vec<u8>> {
        let directory = self.run_typst(template, body, data, &["--format", "pdf"])?;
        Ok(fs::read(directory.path().join("output"))?)
    }

    /// Returns the files that `template` defines as documents and assets.
    pub fn compile_bundle(
        &self,
        template: &str,
        body: &str,
        data: &impl Serialize,
    ) -> Result<Files> {
        let options = ["--features", "bundle", "--format", "bundle", "--ppi", PIXELS_PER_INCH];
        read_directory(&self.run_typst(template, body, data, &options)?.path().join("output"))
    }

    /// Runs Typst with `options`, and returns a directory with its `output`.
    fn run_typst(
        &self,
        template: &str,
        body: &str,
        data: &impl Serialize,
        options: &[&str],
    ) -> Result<TempDir> {
        const PREAMBLE: &str = "#import \"/common.typ\": *\n#import \"template.typ\": *\n\
                                #show: template.with(json(\"data.json\"))\n";
        let directory = TempDir::new_in(self.work_directory())?;
        let get_path = |name| directory.path().join(name);
        fs::write(get_path("template.typ"), template)?;
        fs::write(get_path("data.json"), serde_json::to_vec(data)?)?;
        fs::write(get_path("main.typ"), [PREAMBLE, body].concat())?;
        let mut command = self.create_command("typst");
        command.args(["compile", "--root", ".", "--ignore-system-fonts", "--font-path", "fonts"]);
        command.args(options).args([get_path("main.typ"), get_path("output")]);
        run_tool(&mut command, directory.path())?;
        Ok(directory)
    }

    fn create_command(&self, program: &str) -> Command {
        let mut command = Command::new(self.tools_directory.join("bin").join(program));
        command.current_dir(self.work_directory());
        command
    }
}

/// Returns the standard output of `command`. Its messages go to a file in `log_directory`, and are
/// shown only if it fails.
fn run_tool(command: &mut Command, log_directory: &Path) -> Result<String> {
    let log_path = log_directory.join("log");
    let (status, output) = capture_stdout(command.stderr(File::create(&log_path)?))?;
    let program = command.get_program().display();
    ensure!(status.success(), "{program} failed ({status}):\n{}", fs::read_to_string(log_path)?);
    Ok(output)
}
