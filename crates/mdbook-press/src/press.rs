//! The pipeline: one method for each command.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, panic, thread};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use page_renderer::Host;
use page_renderer::book::Programs;
use page_renderer::diagnostic::{ensure_no_diagnostics, format_suggestion};
use serde_json::Value;

use crate::browser::{ModuleCompiler, RerunPublisher};
use crate::cache::Cache;
use crate::changes::Snapshot;
use crate::config::Config;
use crate::export::{
    Assignment, InstanceFactory, TexHost, Typesetter, ensure_replaceable, list_book_files,
    list_deck_files, render_book_pdfs, render_decks, render_homework, report_missing_decks,
    write_exports,
};
use crate::files::Files;
use crate::host::NativeHost;
use crate::jobs::{CargoTargets, Job, JobOutputs, JobRunner, NativeLibraries, SourceSnapshot};
use crate::lint;
use crate::options::{ExportOptions, OutputOptions, PdfOptions, RunOptions, Selection};
use crate::params::Params;
use crate::publish::{ensure_no_foreign_files, ensure_outside_site, publish_site};
use crate::render::{ExpandedBook, PublishedCode, RenderContext};
use crate::source::BookSource;

/// What an export has its caller install.
#[derive(Clone, Copy)]
pub struct ExportTools<'a> {
    /// Installs the native libraries. It is called only if an experiment needs them.
    pub set_up: &'a (dyn Fn() -> Result<NativeLibraries> + Sync),
    /// Installs pandoc, Typst and the fonts, and returns the directory with their `bin` and `fonts`.
    pub install: &'a (dyn Fn() -> Result<PathBuf> + Sync),
}

/// A book on disk.
pub struct Press {
    root: PathBuf,
    config: Config,
    targets: CargoTargets,
    cache: Cache,
    /// The hash of this program.
    engine_hash: String,
}

impl Press {
    /// Opens the book whose `book.toml` is in `root`. `mdbook_config` is the configuration that
    /// stock mdBook passed, if it is the caller.
    pub fn open(root: &Path, mdbook_config: Option<Value>) -> Result<Self> {
        let root = std::path::absolute(root)?;
        let config = Config::read(&root, mdbook_config)?;
        let cache = Cache::open(&root)?;
        let targets = CargoTargets::read(&root, &cache)?;
        let engine_hash = cache.hash_file(&env::current_exe()?)?;
        Ok(Self { root, config, targets, cache, engine_hash })
    }

    /// Brings the site up to date.
    ///
    /// `set_up` is called only if an experiment needs native libraries, and `create_wasm_command`,
    /// which returns a cargo command that can compile WebAssembly, only if a module is out of date.
    pub fn build(
        &self,
        selection: &Selection,
        run_options: &RunOptions,
        output_options: &OutputOptions,
        set_up: impl FnOnce() -> Result<NativeLibraries> + Send,
        create_wasm_command: impl Fn() -> Result<Command> + Sync,
    ) -> Result<()> {
        let output_directory = self.resolve_output_directory(&output_options.output_directory)?;
        let params = self.read_params(run_options)?;
        let host = NativeHost::new(&self.root, &self.cache, &self.engine_hash)?;
        let book = BookSource::read(&self.root, &self.config, self.programs(), selection)?;
        ensure_no_diagnostics(lint::find_errors(
            &book,
            &lint::outline_pages(&book, self.programs(), &host),
            &host,
        ))?;

        let code =
            SourceSnapshot::refresh(&self.root, &self.cache, run_options.overlay_path.as_deref())?;
        let compiler = ModuleCompiler {
            root: &self.root,
            cache: &self.cache,
            targets: &self.targets,
            code: &code,
            engine_hash: &self.engine_hash,
            has_solutions: book.has_solutions,
            create_cargo_command: &create_wasm_command,
        };
        let compile_labs = || book.has_labs().then(|| compiler.compile_lab_module()).transpose();
        let runner = self.create_runner(&params, run_options);
        let (outputs, lab_module) =
            self.run_book_jobs(&book, &runner, run_options.force, set_up, compile_labs)?;
        let expanded = ExpandedBook::new(RenderContext {
            live_reload_endpoint: output_options.live_reload_endpoint.as_deref(),
            ..self.create_render_context(&book, &outputs, &host)
        })?;
        let snapshot = expanded.take_snapshot();
        let snapshot_key = format!("snapshot of {}", output_directory.display());
        if let Some(previous) = self.cache.get_memo::<Snapshot>(&snapshot_key, "") {
            snapshot
                .describe_changes(&previous)
                .iter()
                .for_each(|line| eprintln!("{:>12} {line}", "Changed"));
        }
        report_false_claims(&expanded, output_options.preview)?;

        let published_code = PublishedCode::read(expanded.context, &self.targets, &code)?;
        let (mut site, public_files) =
            expanded.render_site(lab_module.as_deref(), &published_code)?;
        let compile_rerun = output_options.compile_rerun;
        RerunPublisher::new(expanded.context, &public_files, &compiler, compile_rerun)?
            .add_files(&expanded.editions, &mut site)?;
        code.ensure_unchanged(&self.root, &self.cache)?;
        let changed_count = publish_site(&site, &output_directory, &self.cache)?;
        self.cache.put_memo(&snapshot_key, "", &snapshot);
        let index_path = output_directory
            .strip_prefix(&self.root)
            .unwrap_or(&output_directory)
            .join("index.html");
        let status = if changed_count == 0 { "Up to date" } else { "Published" };
        let kind = if book.has_solutions { "with solutions" } else { "student edition" };
        eprintln!("{status:>12} {} ({kind})", index_path.display());
        Ok(())
    }

    /// Writes `<language>.pdf` for each selected edition.
    pub fn export_pdf(
        &self,
        options: &ExportOptions,
        pdf_options: &PdfOptions,
        tools: ExportTools,
    ) -> Result<()> {
        let book = BookSource::read(&self.root, &self.config, self.programs(), &options.selection)?;
        ensure_replaceable(&options.output_directory, &list_book_files(&book))?;
        let export = |book: &ExpandedBook, typesetter: &Typesetter, _: &JobRunner| {
            render_book_pdfs(book, typesetter, pdf_options)
        };
        self.run_export(&book, options, tools, export)
    }

    /// Writes `<language>/<chapter>.pptx` and `.pdf` for each selected chapter that has a deck.
    pub fn export_slides(&self, options: &ExportOptions, tools: ExportTools) -> Result<()> {
        let chapters = &options.selection.chapters;
        let mut book = self.read_book_with_decks(&options.selection, chapters)?;
        report_missing_decks(&book, chapters)?;
        ensure_replaceable(&options.output_directory, &list_deck_files(&book))?;
        if !chapters.is_empty() {
            let host = NativeHost::new(&self.root, &self.cache, &self.engine_hash)?;
            let mut selection = options.selection.clone();
            selection.chapters.extend(lint::list_embedded_chapters(&book, self.programs(), &host));
            book = self.read_book_with_decks(&selection, chapters)?;
        }
        self.run_export(&book, options, tools, |book, typesetter, _| render_decks(book, typesetter))
    }

    /// Writes the sheets, the keys and `answers.csv` of the homework file at `path`. For students,
    /// it writes only the sheets.
    pub fn export_homework(
        &self,
        path: &Path,
        options: &ExportOptions,
        tools: ExportTools,
    ) -> Result<()> {
        let ExportOptions { selection, output_directory, .. } = options;
        ensure_outside_site(&self.root, &std::path::absolute(output_directory)?)?;
        let assignment = Assignment::read(path)?;
        let languages = selection.languages.iter().chain(&assignment.settings.language);
        let language = languages.chain(&self.config.settings().languages).take(1);
        let whole_edition =
            Selection { languages: language.cloned().collect(), ..Selection::default() };
        // Even a sheet needs the solutions, since its answers must differ from theirs.
        let mut book = BookSource::read_editions(
            &self.root,
            &self.config,
            self.programs(),
            &whole_edition,
            true,
        )?;
        let host = NativeHost::new(&self.root, &self.cache, &self.engine_hash)?;
        let host = TexHost { inner: &host, is_for_slides: false };
        let exercises =
            assignment.select_exercises(&mut book.editions[0], self.programs(), &host)?;
        self.run_export(&book, options, tools, |book, typesetter, runner| {
            let factory = InstanceFactory { book, typesetter, runner };
            render_homework(&factory, &assignment, &exercises, !selection.student)
        })
    }

    /// Expands `book` as a build would, and adds the files of `export` to the output directory.
    fn run_export(
        &self,
        book: &BookSource,
        options: &ExportOptions,
        tools: ExportTools,
        export: impl FnOnce(&ExpandedBook, &Typesetter, &JobRunner) -> Result<Files>,
    ) -> Result<()> {
        let ExportOptions { selection, run_options, output_directory } = options;
        self.ensure_outside_source(&std::path::absolute(output_directory)?)?;
        let params = self.read_params(run_options)?;
        let native_host = NativeHost::new(&self.root, &self.cache, &self.engine_hash)?;
        let host = TexHost { inner: &native_host, is_for_slides: book.decks().next().is_some() };
        let outlines = lint::outline_pages(book, self.programs(), &host);
        let deck_outlines = lint::outline_decks(book, self.programs(), &host);
        let mut diagnostics = lint::find_errors(book, &outlines, &host);
        diagnostics.extend(lint::find_deck_errors(book, &outlines, &deck_outlines, &host));
        ensure_no_diagnostics(diagnostics)?;

        let code =
            SourceSnapshot::refresh(&self.root, &self.cache, run_options.overlay_path.as_deref())?;
        let runner = self.create_runner(&params, run_options);
        let (outputs, tools_directory) =
            self.run_book_jobs(book, &runner, run_options.force, tools.set_up, tools.install)?;
        let expanded = ExpandedBook::new(self.create_render_context(book, &outputs, &host))?;
        report_false_claims(&expanded, false)?;
        let typesetter = Typesetter::new(&self.root, &self.cache, &host, tools_directory)?;
        let files = export(&expanded, &typesetter, &runner)?;
        code.ensure_unchanged(&self.root, &self.cache)?;
        write_exports(&files, output_directory, &self.cache)?;
        let has_solutions = book.has_solutions && !selection.student;
        let kind = if has_solutions { "with solutions" } else { "student edition" };
        let noun = if files.len() == 1 { "file" } else { "files" };
        eprintln!(
            "{:>12} {} {noun} to {} ({kind})",
            "Exported",
            files.len(),
            output_directory.display()
        );
        Ok(())
    }

    /// Compiles and runs the jobs of `book`. `background_task` runs during the compilation.
    fn run_book_jobs<T: Send>(
        &self,
        book: &BookSource,
        runner: &JobRunner,
        force: bool,
        set_up: impl FnOnce() -> Result<NativeLibraries> + Send,
        background_task: impl FnOnce() -> Result<T> + Send,
    ) -> Result<(JobOutputs, T)> {
        let is_whole_book = book.editions.iter().all(|source| !source.edition.is_partial);
        let (plan, task_result) = thread::scope(|scope| {
            let task_thread = scope.spawn(background_task);
            let plan = runner.plan_jobs(book.list_jobs(), is_whole_book, set_up);
            (plan, task_thread.join().unwrap_or_else(|error| panic::resume_unwind(error)))
        });
        let plan = plan?;
        let task_output = task_result?;
        let get_table = |name: &str| runner.params.get_table(name);
        ensure_no_diagnostics(
            book.pages_and_decks().flat_map(|(page, reads)| reads.validate_params(page, get_table)),
        )?;
        if !book.has_solutions {
            let source_paths =
                plan.keys().filter_map(|job| self.targets.experiments.get(&job.to_string()));
            ensure_no_diagnostics(lint::find_misplaced_solution_code(&self.root, source_paths)?)?;
        }
        let validate =
            |jobs: &[Job], outputs: &JobOutputs| validate_result_names(book, jobs, outputs);
        let mut outputs = runner.run_jobs(&plan, |_| force, validate)?;
        outputs.plan = plan;
        Ok((outputs, task_output))
    }

    fn create_render_context<'a>(
        &'a self,
        book: &'a BookSource,
        outputs: &'a JobOutputs,
        host: &'a dyn Host,
    ) -> RenderContext<'a> {
        RenderContext {
            root: &self.root,
            config: &self.config,
            cache: &self.cache,
            host,
            programs: self.programs(),
            book,
            outputs,
            engine_hash: &self.engine_hash,
            live_reload_endpoint: None,
        }
    }

    /// Reads the pages in `selection`, and the decks of `deck_chapters`, or all if that is empty.
    fn read_book_with_decks(
        &self,
        selection: &Selection,
        deck_chapters: &[String],
    ) -> Result<BookSource> {
        let mut book = BookSource::read(&self.root, &self.config, self.programs(), selection)?;
        book.read_decks(&self.root, self.programs(), deck_chapters)?;
        Ok(book)
    }

    /// Runs the experiment `name`, with those that it reads, and returns its values.
    pub fn run(
        &self,
        name: &str,
        run_options: &RunOptions,
        set_up: impl FnOnce() -> Result<NativeLibraries> + Send,
    ) -> Result<Value> {
        let experiments = &self.targets.experiments;
        ensure!(
            experiments.contains_key(name),
            "no experiment is called `{name}`{}",
            format_suggestion(name, experiments.keys())
        );
        let params = self.read_params(run_options)?;
        let job = Job::Experiment(name.to_owned());
        let runner = self.create_runner(&params, run_options);
        SourceSnapshot::refresh(&self.root, &self.cache, run_options.overlay_path.as_deref())?;
        let plan = runner.plan_jobs([job.clone()].into(), false, set_up)?;
        let outputs =
            runner.run_jobs(&plan, |other| run_options.force && *other == job, |_, _| Ok(()))?;
        Ok(outputs.results[name].values.clone().into())
    }

    /// Lints the pages and decks and applies the style checks, without compiling or running anything.
    pub fn check(&self, selection: &Selection) -> Result<()> {
        let host = NativeHost::new(&self.root, &self.cache, &self.engine_hash)?;
        let book = self.read_book_with_decks(selection, &[])?;
        let outlines = lint::outline_pages(&book, self.programs(), &host);
        let deck_outlines = lint::outline_decks(&book, self.programs(), &host);
        let mut diagnostics = lint::find_errors(&book, &outlines, &host);
        diagnostics.extend(lint::find_deck_errors(&book, &outlines, &deck_outlines, &host));
        diagnostics.extend(lint::find_deck_style_violations(&book, &deck_outlines));
        diagnostics.extend(lint::find_style_violations(&book, &outlines));
        diagnostics.extend(lint::find_unused_problems(&book));
        diagnostics.extend(lint::find_misplaced_solution_code(
            &self.root,
            self.targets.experiments.values(),
        )?);
        // A chapter that is not selected may read the value too.
        if selection.chapters.is_empty() {
            diagnostics.extend(lint::find_solution_only_values(&book));
        }
        Ok(ensure_no_diagnostics(diagnostics)?)
    }

    fn programs(&self) -> Programs<'_> {
        Programs { experiments: &self.targets.experiments, snippets: &self.targets.snippets }
    }

    /// Returns `directory` as an absolute path, unless publishing there would overwrite something.
    fn resolve_output_directory(&self, directory: &Path) -> Result<PathBuf> {
        let directory = std::path::absolute(directory)?;
        self.ensure_outside_source(&directory)?;
        ensure_no_foreign_files(&directory, ["index.html"])?;
        Ok(directory)
    }

    /// Returns an error if the absolute path `directory` is the book's root, or holds its source.
    fn ensure_outside_source(&self, directory: &Path) -> Result<()> {
        let is_source = directory == self.root
            || ["src", "theme"].iter().any(|name| directory.starts_with(self.root.join(name)));
        ensure!(!is_source, "{} holds the book's source; pass another --out", directory.display());
        Ok(())
    }

    fn read_params(&self, run_options: &RunOptions) -> Result<Params> {
        let experiment_names = self.targets.experiments.keys().map(String::as_str).collect_vec();
        Params::read(&self.root, run_options.overlay_path.as_deref(), &experiment_names)
    }

    fn create_runner<'a>(&'a self, params: &'a Params, run_options: &RunOptions) -> JobRunner<'a> {
        JobRunner {
            root: &self.root,
            cache: &self.cache,
            targets: &self.targets,
            params,
            settings: self.config.settings(),
            concurrency: run_options.concurrency.max(1),
        }
    }
}

impl Drop for Press {
    /// Keeps the cache within its size limit, whether or not the command succeeded.
    fn drop(&mut self) {
        if let Err(error) = self.cache.evict_lru_entries(self.config.settings().cache_megabytes) {
            eprintln!("warning: cannot evict entries from .cache: {error:#}");
        }
    }
}

/// Checks that the `outputs` of `finished_jobs` have every value and figure that `book` reads.
fn validate_result_names(
    book: &BookSource,
    finished_jobs: &[Job],
    outputs: &JobOutputs,
) -> Result<()> {
    let mut diagnostics = Vec::new();
    for job in finished_jobs {
        let Job::Experiment(name) = job else { continue };
        let results = &outputs.results[name];
        diagnostics.extend(
            book.pages_and_decks()
                .flat_map(|(page, reads)| reads.validate_results(page, name, results)),
        );
    }
    Ok(ensure_no_diagnostics(diagnostics)?)
}

/// Prints the false claims of `book` if this is a `preview`, and otherwise fails if there are any.
fn report_false_claims(book: &ExpandedBook, preview: bool) -> Result<()> {
    let false_claims = book.list_false_claims();
    if preview {
        false_claims.iter().for_each(|claim| eprintln!("flagged: {claim}"));
    } else if let Err(false_claims) = ensure_no_diagnostics(false_claims) {
        bail!(
            "{false_claims}\n\nNothing was published. The results are cached: correct these sentences or \
             their conditions, and build again.\n`cargo xtask serve` shows them flagged in the page."
        );
    }
    Ok(())
}
