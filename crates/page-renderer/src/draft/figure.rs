//! Figures and labs: the HTML that a block's arguments describe.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use figures::{FigureSvg, Labels, UnknownStyleKey};
use html_escape::encode_double_quoted_attribute;
use report::Figure;
use serde::Deserialize;
use serde_json::{Value, json};

use super::evaluation::Evaluation;
use crate::book::Page;
use crate::diagnostic::{Diagnostic, ensure_no_diagnostics};
use crate::escape::decode_as_plain;
use crate::host::Host;
use crate::strings::Strings;

/// The arguments of a `figure` block.
#[derive(Deserialize)]
pub struct FigureArguments {
    alt: String,
    #[serde(default)]
    labels: BTreeMap<String, String>,
}

/// The arguments of a `lab` block.
#[derive(Deserialize)]
pub struct LabArguments {
    settings: Value,
    labels: BTreeMap<String, String>,
    /// The name of a published array.
    array: Option<String>,
}

fn decode_labels(labels: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    labels.iter().map(|(key, text)| (key.clone(), decode_as_plain(text))).collect()
}

impl FigureArguments {
    /// Draws the figure or diagram `name` as SVG, in the style that `page` has for `id`.
    pub fn render_svg(
        &self,
        name: &str,
        id: &str,
        page: &Page,
        strings: &Strings,
        evaluation: Evaluation,
        host: &dyn Host,
    ) -> Result<FigureSvg> {
        ensure!(!self.alt.trim().is_empty(), "`alt` must describe the figure");
        let labels = Labels {
            language: strings.lang.clone(),
            alt: decode_as_plain(&self.alt),
            labels: decode_labels(&self.labels),
        };
        let style = page.shared.figures.get(id).cloned().unwrap_or_default();
        let data = find_figure_data(name, page, evaluation)?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(data.as_bytes()).update(&serde_json::to_vec(&(&style, &labels))?);
        let id_prefix = format!("{}-{id}", page.name.replace(|c: char| !c.is_alphanumeric(), "-"));
        let render = || {
            let figure = serde_json::from_str(&data)?;
            let unknown_keys = figures::find_unknown_style_keys(&figure, &style, &labels);
            ensure_no_diagnostics(
                unknown_keys.into_iter().map(|key| report_style_key(key, id, page)),
            )?;
            if host.is_for_slides() {
                return figures::render_slide_svg(&figure, &style, &labels, &id_prefix);
            }
            let svg = figures::render_svg(&figure, &style, &labels, &id_prefix)?;
            Ok([svg.wide].into_iter().chain(svg.narrow).collect::<Vec<_>>().join("\n"))
        };
        let mut wide = host.memoize(
            &format!("figure {} {id}, for slides: {}", page.source.file, host.is_for_slides()),
            &hasher.finalize().to_hex(),
            &render,
        )?;
        // Each layout is one line of the memo.
        let narrow = wide.rfind('\n').map(|index| wide.drain(index..).as_str()[1..].to_owned());
        Ok(FigureSvg { wide, narrow })
    }
}

/// Returns the JSON of `name`, which is `experiment/figure` or one of the diagrams of `page`.
fn find_figure_data(name: &str, page: &Page, evaluation: Evaluation) -> Result<String> {
    let data = match name.split_once('/') {
        Some((experiment, figure)) => {
            let results = evaluation.outputs.results.get(experiment);
            results.and_then(|results| results.figures.get(figure)).map(|data| data.get().into())
        }
        None => {
            let diagram = page.shared.diagrams.get(name).cloned().map(Figure::from);
            diagram.as_ref().map(serde_json::to_string).transpose()?
        }
    };
    data.with_context(|| format!("unknown figure `{name}`"))
}

fn report_style_key(unknown: UnknownStyleKey, id: &str, page: &Page) -> Diagnostic {
    let UnknownStyleKey { key, name, known } = unknown;
    let message = format!("the figure `{id}` has no series or role `{name}`");
    let diagnostic = page.shared.document.create_diagnostic(&["figures", id, key, &name], message);
    diagnostic.with_suggestion(&name, known)
}

impl LabArguments {
    /// Returns the path of the lab's array within the site.
    pub fn array_path(&self) -> Option<String> {
        self.array.as_ref().map(|name| format!("results/{name}.npy"))
    }

    /// Returns the empty element that the script of the lab `name` fills, with its configuration.
    pub fn render_stage(&self, name: &str) -> String {
        let configuration = json!({
            "name": name,
            "settings": self.settings,
            "labels": decode_labels(&self.labels),
            "array": self.array_path(),
        });
        let attribute = encode_double_quoted_attribute(&configuration.to_string()).into_owned();
        format!("<div class=\"lab-stage\" data-lab=\"{attribute}\"></div>")
    }
}
