//! The operations that the renderer delegates to its caller: reading files, KaTeX and caching.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::listing::extract_region;

/// A formula after KaTeX.
#[derive(Clone, Deserialize, Serialize)]
pub struct TypesetFormula {
    /// KaTeX's HTML and MathML.
    pub html: String,
    /// The formula as one line of plain text, for alt text and the search index.
    pub text: String,
}

/// The environment that pages are rendered in. Paths are relative to the book's root.
pub trait Host: Sync {
    /// Returns the text of the file at `path`.
    fn read_text(&self, path: &str) -> Result<String>;

    /// Returns `region` of the file at `path`, as [`extract_region`] selects it.
    fn read_region(&self, path: &str, region: &str) -> Result<String> {
        extract_region(path, &self.read_text(path)?, region)
    }

    /// Returns whether the figures are drawn for slides, and not for pages.
    fn is_for_slides(&self) -> bool {
        false
    }

    /// Returns whether `path` is a file.
    fn is_file(&self, path: &str) -> bool;

    /// Typesets `tex` for the page `page_name`, or returns KaTeX's error message.
    fn typeset(&self, page_name: &str, tex: &str, display: bool) -> Result<TypesetFormula, String>;

    /// Returns the result of `render`, or one cached for `key` with the same `fingerprint`.
    fn memoize(
        &self,
        key: &str,
        fingerprint: &str,
        render: &dyn Fn() -> Result<String>,
    ) -> Result<String>;
}
