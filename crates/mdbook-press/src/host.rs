//! What the page renderer needs from this machine: files, KaTeX and the cache.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::Result;
use mdbook_katex::cfg::KatexConfig;
use page_renderer::diagnostic::Diagnostic;
use page_renderer::document::convert_mathml_to_text;
use page_renderer::{Host, TypesetFormula};

use crate::cache::{Cache, hash_value};
use crate::files::read_text;

const MACROS_PATH: &str = "src/shared/macros.txt";
/// Beyond this many, a chapter's cached formulas are mostly ones that it no longer has.
const MAX_CACHED_FORMULAS: usize = 3000;

/// One chapter's typeset formulas, by their mode and TeX.
#[derive(Default)]
struct FormulaCache {
    stored: OnceLock<BTreeMap<String, TypesetFormula>>,
    added: Mutex<BTreeMap<String, TypesetFormula>>,
}

/// A [`Host`] on the file system. It saves the formulas that it has typeset when it is dropped.
pub struct NativeHost<'a> {
    root: &'a Path,
    cache: &'a Cache,
    /// The hash of this program, which is part of every memo's fingerprint.
    engine_hash: &'a str,
    inline_options: katex::Opts,
    display_options: katex::Opts,
    /// Changes whenever the same TeX could be typeset differently.
    formula_fingerprint: String,
    formula_caches: Mutex<HashMap<String, Arc<FormulaCache>>>,
}

fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> NativeHost<'a> {
    /// Creates a host for the book in `root`, with that book's TeX macros.
    pub fn new(root: &'a Path, cache: &'a Cache, engine_hash: &'a str) -> Result<Self> {
        let macros = read_macros(root)?;
        let config = KatexConfig {
            output: "htmlAndMathml".into(),
            throw_on_error: true,
            ..Default::default()
        };
        let (inline_options, display_options) =
            config.build_opts_from_macros(macros.clone().into_iter().collect());
        Ok(Self {
            root,
            cache,
            engine_hash,
            inline_options,
            display_options,
            formula_fingerprint: hash_value(&(engine_hash, macros)),
            formula_caches: Mutex::default(),
        })
    }
}

/// Returns the expansion of each TeX macro of the book in `root`, from `\name:expansion` lines.
pub fn read_macros(root: &Path) -> Result<BTreeMap<String, String>> {
    let has_macros = root.join(MACROS_PATH).exists();
    let text = if has_macros { read_text(root, MACROS_PATH)? } else { String::new() };
    let lines = text.lines().enumerate().filter(|(_, line)| line.trim_start().starts_with('\\'));
    let parse_line = |(index, line): (usize, &str)| match line.split_once(':') {
        Some((name, expansion)) => Ok((name.trim().to_owned(), expansion.trim().to_owned())),
        None => Err(Diagnostic::new(MACROS_PATH, index + 1, r"write a macro as `\name:expansion`")),
    };
    Ok(lines.map(parse_line).collect::<Result<_, _>>()?)
}

/// Returns the cause in KaTeX's `error`, without its position.
fn describe_katex_error(error: &katex::Error) -> String {
    let message = error.to_string();
    let cause = message.split("KaTeX parse error: ").last().unwrap_or(&message);
    let cause = cause.split(" at position").next().unwrap_or(cause);
    cause.split(" at end of input").next().unwrap_or(cause).replace(r"\\", r"\")
}

impl Host for NativeHost<'_> {
    fn read_text(&self, path: &str) -> Result<String> {
        read_text(self.root, path)
    }

    fn is_file(&self, path: &str) -> bool {
        self.root.join(path).is_file()
    }

    fn typeset(&self, page_name: &str, tex: &str, display: bool) -> Result<TypesetFormula, String> {
        let memo_key = format!("formulas of {page_name}");
        let formulas =
            lock_mutex(&self.formula_caches).entry(memo_key.clone()).or_default().clone();
        let load = || self.cache.get_memo(&memo_key, &self.formula_fingerprint).unwrap_or_default();
        let key = format!("{display} {tex}");
        let stored = formulas.stored.get_or_init(load).get(&key).cloned();
        if let Some(formula) = stored.or_else(|| lock_mutex(&formulas.added).get(&key).cloned()) {
            return Ok(formula);
        }
        let options = if display { &self.display_options } else { &self.inline_options };
        let html = katex::render_with_opts(tex, options).map_err(|e| describe_katex_error(&e))?;
        let formula = TypesetFormula { text: convert_mathml_to_text(&html), html };
        lock_mutex(&formulas.added).insert(key, formula.clone());
        Ok(formula)
    }

    fn memoize(
        &self,
        key: &str,
        fingerprint: &str,
        render: &dyn Fn() -> Result<String>,
    ) -> Result<String> {
        self.cache.memoize(key, &format!("{} {fingerprint}", self.engine_hash), render)
    }
}

impl Drop for NativeHost<'_> {
    fn drop(&mut self) {
        for (memo_key, formulas) in lock_mutex(&self.formula_caches).iter() {
            let added = lock_mutex(&formulas.added);
            if added.is_empty() {
                continue;
            }
            let stored = formulas.stored.get().filter(|stored| stored.len() < MAX_CACHED_FORMULAS);
            let all: BTreeMap<_, _> = stored.into_iter().flatten().chain(added.iter()).collect();
            self.cache.put_memo(memo_key, &self.formula_fingerprint, &all);
        }
    }
}
