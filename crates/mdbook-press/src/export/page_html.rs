//! Turns a finished page into a fragment: one parse as mdBook's, and only elements that pandoc keeps.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use html_escape::{encode_double_quoted_attribute, encode_text};
use page_renderer::book::Edition;
use page_renderer::document::{
    Document, convert_markdown_to_html, resolve_relative_path, split_destination,
};
use page_renderer::html::{Edit, HtmlToken, HtmlTokenKind, apply_edits, tokenize_html};
use page_renderer::strings::Phrase;
use page_renderer::{RenderedFigure, fill_slots};

use super::fragment::{Fragment, format_anchor};

/// The directory of images, within the work directory.
pub const IMAGE_DIRECTORY: &str = "images";
/// The image formats that Typst reads.
const IMAGE_EXTENSIONS: [&str; 6] = ["gif", "jpeg", "jpg", "png", "svg", "webp"];
/// The elements that become a `div`, because pandoc drops their classes or their structure.
const DIV_ELEMENTS: [&str; 4] = ["details", "figcaption", "figure", "summary"];

/// Converts one page of `edition`.
pub struct PageConverter<'a> {
    pub root: &'a Path,
    /// Where the page's images are copied to.
    pub work_directory: &'a Path,
    pub edition: &'a Edition,
    pub document: &'a Document<'a>,
}

impl PageConverter<'_> {
    /// Returns `markdown`, the finished text of the document, as a fragment.
    pub fn convert_markdown(&self, markdown: &str) -> Result<Fragment> {
        let html = convert_markdown_to_html(markdown, &self.edition.markdown_options);
        let fragment = Fragment { html };
        let mut edits = Vec::new();
        for element in fragment.list_elements() {
            let (range, content_range) = (&element.range, &element.content_range);
            let tag = &element.start_tag;
            if let Some(title) = self.find_aside_title(tag) {
                let title = format!("<div class=\"summary\">{}</div>", encode_text(&title));
                edits.push((content_range.start..content_range.start, title));
            }
            if tag.content == "blockquote" && tag.attribute("class").is_some() {
                edits.push((tag.range.clone(), "<div class=\"admonition\">".into()));
                edits.push((content_range.end..range.end, "</div>".into()));
            }
            if tag.content == "pre" && !fragment.html[content_range.clone()].starts_with("<code") {
                edits.push((content_range.start..content_range.start, "<code>".into()));
                edits.push((content_range.end..content_range.end, "</code>".into()));
            }
            // A figure's footer, unlike a listing's, is a slot with links to the site.
            let is_footer = fragment.html[content_range.clone()].starts_with("<span data-slot");
            if element.has_class("chapter-number")
                || element.has_class("site-only")
                || (tag.content == "div" && is_footer && !element.has_class("figure-art"))
            {
                edits.push((range.clone(), String::new()));
            }
        }
        for token in tokenize_html(&fragment.html) {
            edits.extend(self.rewrite_tag(&token)?);
        }
        let html = apply_edits(&fragment.html, edits);
        Ok(Fragment { html: self.fill_slots(&html)? })
    }

    /// Returns the title of the admonition or the lab that `tag` starts.
    fn find_aside_title(&self, tag: &HtmlToken) -> Option<String> {
        let strings = &self.edition.strings;
        let class = tag.attribute("class")?;
        if class == "lab" {
            return Some(strings.phrase(Phrase::WebOnly).to_owned());
        }
        let (initial, rest) = class.strip_prefix("markdown-alert-")?.split_at_checked(1)?;
        let title = initial.to_uppercase() + rest;
        Some(strings.interface.get(&title).cloned().unwrap_or(title))
    }

    /// Returns the edits that rename the element of `tag`, and resolve its anchor, link or image.
    fn rewrite_tag(&self, tag: &HtmlToken) -> Result<Vec<Edit>> {
        let page_name = &self.document.page.name;
        let name = tag.content.as_str();
        if tag.kind == HtmlTokenKind::Text {
            return Ok(Vec::new());
        }
        let mut edits = Vec::new();
        if DIV_ELEMENTS.contains(&name) {
            let replacement = match (tag.kind, tag.attribute("class")) {
                (HtmlTokenKind::EndTag, _) => "</div".to_owned(),
                (_, Some(_)) => "<div".to_owned(),
                (_, None) => format!("<div class=\"{name}\""),
            };
            let name_end = tag.range.start + name.len() + replacement.find('d').unwrap_or_default();
            edits.push((tag.range.start..name_end, replacement));
        }
        for attribute in &tag.attributes {
            let anchor = || split_destination(page_name, &attribute.value);
            let value = match (name, attribute.name.as_str()) {
                (_, "id") => format_anchor(page_name, &attribute.value),
                ("a", "href") | ("img", "src") if let Some((page, id)) = anchor() => {
                    format!("#{}", format_anchor(&page, &id))
                }
                ("img", "src") if !attribute.value.starts_with("data:") => {
                    match self.copy_image(&attribute.value)? {
                        Some(path) => path,
                        None => return Ok(vec![(tag.range.clone(), link_to_image(tag))]),
                    }
                }
                _ => continue,
            };
            edits.push((attribute.range.clone(), encode_double_quoted_attribute(&value).into()));
        }
        Ok(edits)
    }

    /// Copies the image at `destination`, unless it is remote or in a format that Typst cannot read.
    fn copy_image(&self, destination: &str) -> Result<Option<String>> {
        let page_path = format!("{}/{}", self.edition.code, self.document.page.name);
        let Some(path) = resolve_relative_path(&page_path, destination) else { return Ok(None) };
        let figures = &self.document.draft.figures;
        if let Some(figure) = figures.iter().find(|figure| path.ends_with(&figure.path)) {
            return self.save_figure(figure).map(Some);
        }
        let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
        let file = self.root.join("src").join(&path);
        if !IMAGE_EXTENSIONS.contains(&extension.as_str()) || !file.is_file() {
            return Ok(None);
        }
        let bytes = fs::read(file).with_context(|| format!("cannot read src/{path}"))?;
        self.save_image(&bytes, &extension).map(Some)
    }

    fn save_figure(&self, figure: &RenderedFigure) -> Result<String> {
        // The site serves Open Sans under another name. That font lacks the double bar.
        let svg = figure.svg.replacen("'Open Sans Latin'", "'Open Sans'", 1).replace('‖', "||");
        self.save_image(svg.as_bytes(), "svg")
    }

    /// Saves `bytes` under their hash, and returns the path within the work directory.
    fn save_image(&self, bytes: &[u8], extension: &str) -> Result<String> {
        let path = format!("{IMAGE_DIRECTORY}/{}.{extension}", &blake3::hash(bytes).to_hex()[..24]);
        if !self.work_directory.join(&path).exists() {
            fs::write(self.work_directory.join(&path), bytes)?;
        }
        Ok(path)
    }

    /// Replaces the placeholders in `html` by formulas, and by an `img` for each figure.
    fn fill_slots(&self, html: &str) -> Result<String> {
        let draft = &self.document.draft;
        let mut images = HashMap::new();
        for figure in &draft.figures {
            let svg_tag =
                tokenize_html(figure.svg.split_inclusive("><").next().unwrap_or_default());
            let [width, description] = ["width", "aria-label"].map(|name| {
                encode_double_quoted_attribute(svg_tag[0].attribute(name).unwrap_or_default())
            });
            let path = self.save_figure(figure)?;
            let image = format!("<img src=\"{path}\" width=\"{width}\" alt=\"{description}\">");
            images.insert(&figure.svg, image);
        }
        let slots = (draft.slots.iter())
            .map(|(name, html)| (name.as_str(), images.get(html).unwrap_or(html).as_str()));
        Ok(fill_slots(&self.document.page.name, html, &slots.collect()))
    }
}

/// Returns a link that stands in for the image `tag`.
fn link_to_image(tag: &HtmlToken) -> String {
    let source = tag.attribute("src").unwrap_or_default();
    let text = tag.attribute("alt").filter(|text| !text.is_empty()).unwrap_or(source);
    format!("<a href=\"{}\">[{}]</a>", encode_double_quoted_attribute(source), encode_text(text))
}
