//! A host that leaves formulas as TeX, for pandoc to convert.

use anyhow::Result;
use html_escape::encode_text;
use page_renderer::{Host, TypesetFormula};

/// Wraps a host. KaTeX still validates each formula, and supplies its plain text.
pub struct TexHost<'a> {
    pub inner: &'a dyn Host,
    pub is_for_slides: bool,
}

impl Host for TexHost<'_> {
    fn read_text(&self, path: &str) -> Result<String> {
        self.inner.read_text(path)
    }

    fn is_for_slides(&self) -> bool {
        self.is_for_slides
    }

    fn is_file(&self, path: &str) -> bool {
        self.inner.is_file(path)
    }

    fn typeset(&self, page_name: &str, tex: &str, display: bool) -> Result<TypesetFormula, String> {
        let class = if display { "display-tex" } else { "inline-tex" };
        let html = format!("<code class=\"{class}\">{}</code>", encode_text(tex));
        Ok(TypesetFormula { html, ..self.inner.typeset(page_name, tex, display)? })
    }

    fn memoize(
        &self,
        key: &str,
        fingerprint: &str,
        render: &dyn Fn() -> Result<String>,
    ) -> Result<String> {
        self.inner.memoize(key, fingerprint, render)
    }
}
