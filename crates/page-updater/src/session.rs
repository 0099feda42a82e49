//! One open page, and the requests that the editor makes about it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use page_renderer::book::{Edition, ProgramOutputs, Programs};
use page_renderer::bundle::PageBundle;
use page_renderer::dependencies::{PageDependencies, analyze_dependencies};
use page_renderer::diagnostic::ensure_no_diagnostics;
use page_renderer::document::{LinkTargets, finish_page};
use page_renderer::results::ExperimentResults;
use page_renderer::shared::SharedDefinitions;
use page_renderer::toml_document::TomlDocument;
use page_renderer::{MarkdownOptions, RenderInputs, Renderer, fill_slots, parse_page};
use report::protocol::{self, BrowserReply, BrowserRequest, ErrorLocation, Invalid};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::changes::{Change, Rejection, apply_change, list_overrides};
use crate::fields::FieldLister;
use crate::host::BrowserHost;
use crate::markdown::render_markdown;

/// A request from the editor. Bundles, results and replies pass through JavaScript as unparsed
/// JSON, since its objects would reorder numeric keys and round large integers.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// Loads a page with the book's `results`, by experiment.
    Open { bundle: String, results: BTreeMap<String, String> },
    /// Returns the request for the module of `experiment`: to run with `changes` if there are any,
    /// and otherwise to describe its parameters.
    CreateJob { experiment: String, changes: Vec<Change> },
    /// Returns the controls of `experiment`, whose module described its parameters in `reply`.
    ListFields { experiment: String, changes: Vec<Change>, reply: String },
    /// Returns the page with the results in `replies`, by experiment, in place of the book's.
    Render { replies: BTreeMap<String, String> },
}

/// A parsed page with the book's results.
pub struct Session {
    bundle: PageBundle,
    edition: Edition,
    dependencies: PageDependencies,
    host: BrowserHost,
    book_results: BTreeMap<String, ExperimentResults>,
}

impl Session {
    /// Returns the JSON response to `request`: `{"Ok": …}`, or `{"Err": …}` with a [`Rejection`].
    pub fn format_response(session: &mut Option<Self>, request: &str) -> String {
        json!(Self::handle_request(session, request)).to_string()
    }

    fn handle_request(session: &mut Option<Self>, request: &str) -> Result<Value, Rejection> {
        match (serde_json::from_str(request).context("invalid request")?, session.as_ref()) {
            (Request::Open { bundle, results }, _) => {
                *session = Some(Self::open(&bundle, &results)?);
                Ok(Value::Null)
            }
            (Request::CreateJob { experiment, changes }, Some(session)) => {
                session.create_job(experiment, &changes)
            }
            (Request::ListFields { experiment, changes, reply }, Some(session)) => {
                session.list_fields(&experiment, &changes, &reply)
            }
            (Request::Render { replies }, Some(session)) => session.render_replies(&replies),
            (_, None) => Err(anyhow::anyhow!("no page is open").into()),
        }
    }

    fn open(bundle: &str, results: &BTreeMap<String, String>) -> Result<Self> {
        let mut bundle: PageBundle = serde_json::from_str(bundle)?;
        let PageBundle { name, code, experiments, snippets, .. } = &bundle;
        let programs = Programs { experiments, snippets };
        let mut options = MarkdownOptions::default();
        [options.smart_punctuation, options.definition_lists, options.admonitions] =
            bundle.markdown_options;
        let shared = TomlDocument::parse(&format!("src/shared/{name}.toml"), &bundle.shared)?;
        let shared = SharedDefinitions::from_document(shared)?;
        let file = format!("src/{code}/{name}.md");
        let page = parse_page(name, &file, bundle.source.clone(), shared, programs, &options)?;
        let dependencies = analyze_dependencies(&page, &page.source, &bundle.strings, programs);
        let edition = Edition {
            code: code.clone(),
            strings: bundle.strings.clone(),
            markdown_options: options,
            pages: vec![page],
            is_partial: true,
            chapter_numbers: bundle.chapter_numbers.clone(),
        };
        let mut book_results = BTreeMap::new();
        for (experiment, json) in results {
            book_results.insert(experiment.clone(), ExperimentResults::from_json(json.as_bytes())?);
        }
        let regions = std::mem::take(&mut bundle.regions);
        let host = BrowserHost::new(regions, std::mem::take(&mut bundle.macros));
        Ok(Self { bundle, edition, dependencies, host, book_results })
    }

    fn get_book_results(&self, experiment: &str) -> Result<&ExperimentResults> {
        self.book_results
            .get(experiment)
            .with_context(|| format!("the page does not read `{experiment}`"))
    }

    fn create_job(&self, experiment: String, changes: &[Change]) -> Result<Value, Rejection> {
        let ExperimentResults { params, seed, .. } = self.get_book_results(&experiment)?;
        let mut params = params.clone();
        changes.iter().try_for_each(|change| apply_change(&experiment, &mut params, change))?;
        let job = BrowserRequest {
            files: self.bundle.input_files.get(&experiment).cloned().unwrap_or_default(),
            request: protocol::Request {
                name: experiment,
                seed: *seed,
                params,
                ..Default::default()
            },
            should_run: !changes.is_empty(),
        };
        Ok(json!(job).to_string().into())
    }

    fn list_fields(
        &self,
        experiment: &str,
        changes: &[Change],
        reply: &str,
    ) -> Result<Value, Rejection> {
        let schema =
            &serde_json::from_str(&unpack_reply(experiment, reply)?).context("invalid schema")?;
        let book_params = &self.get_book_results(experiment)?.params;
        let mut params = book_params.clone();
        for change in changes {
            // `create_job` reports an invalid change, and the reader corrects it in these fields.
            let _ = apply_change(experiment, &mut params, change);
        }
        let lister = FieldLister { experiment, schema, comments: &self.bundle.comments };
        Ok(json!(lister.list_fields(&[], book_params, &params)))
    }

    /// Returns the page's `html`, its `downloads` that the `replies` affect by their paths within
    /// the edition, and the `overlay` file that gives a build the same parameters.
    fn render_replies(&self, replies: &BTreeMap<String, String>) -> Result<Value, Rejection> {
        let mut results = self.book_results.clone();
        let mut downloads = BTreeMap::new();
        let mut tables = Vec::new();
        for (experiment, reply) in replies {
            let json = unpack_reply(experiment, reply)?;
            let new = ExperimentResults::from_json(json.as_bytes()).context("invalid results")?;
            let lines = list_overrides("", &self.get_book_results(experiment)?.params, &new.params);
            tables.push(format!("[{experiment}]\n{}\n", lines.join("\n")));
            downloads.insert(format!("../results/{experiment}.json"), json);
            results.insert(experiment.clone(), new);
        }
        let html = self.render_page(&results, &mut downloads)?;
        Ok(json!({ "html": html, "downloads": downloads, "overlay": tables.join("\n") }))
    }

    /// Returns the page's HTML with `results`, and adds its figures to `downloads`.
    fn render_page(
        &self,
        results: &BTreeMap<String, ExperimentResults>,
        downloads: &mut BTreeMap<String, String>,
    ) -> Result<String> {
        let Self { bundle, edition, dependencies, host, .. } = self;
        let programs = Programs { experiments: &bundle.experiments, snippets: &bundle.snippets };
        let outputs = ProgramOutputs { results, snippet_outputs: &bundle.snippet_outputs };
        let inputs =
            RenderInputs { outputs, experiment_listings: &[], playground: bundle.playground };
        let renderer = Renderer { edition, programs, host };
        let document = renderer.expand_page(&edition.pages[0], dependencies, inputs)?.document;
        let targets = LinkTargets::new(&[&document], edition, host);
        let finished = finish_page(&document, &targets, &bundle.links);
        ensure_no_diagnostics(finished.diagnostics)?;

        let draft = &document.draft;
        downloads
            .extend(draft.figures.iter().map(|figure| (figure.path.clone(), figure.svg.clone())));
        let slots = draft.slots.iter().map(|(name, html)| (&**name, &**html)).collect();
        let html = render_markdown(&finished.markdown, &edition.markdown_options);
        Ok(fill_slots(&bundle.name, &html, &slots))
    }
}

/// Returns the JSON in the `reply` of the module of `experiment`, or its error in the build's words.
fn unpack_reply(experiment: &str, reply: &str) -> Result<String, Rejection> {
    let reply: BrowserReply = serde_json::from_str(reply).context("invalid reply")?;
    reply.map_err(|Invalid { location, message }| match location {
        ErrorLocation::Key(keys) => {
            let path = [&[experiment.to_owned()], &keys[..]].concat();
            let message = TomlDocument::default().explain_serde_error(&path, &message).message;
            Rejection { path: path.join("."), message }
        }
        ErrorLocation::Line(file, line) => {
            Rejection { path: experiment.to_owned(), message: format!("{file}:{line}: {message}") }
        }
    })
}
