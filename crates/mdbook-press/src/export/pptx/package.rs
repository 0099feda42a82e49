//! Rewrites the files within pandoc's PPTX.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use html_escape::encode_text;
use itertools::Itertools;

use super::equations::correct_equations;
use super::parts::{Part, SlideLayout};
use super::shapes::{Shape, format_placeholder, render_footer};
use crate::files::Files;
use crate::zip_files::{read_zip, write_zip};

/// The run that `deck.lua` puts in a paragraph after each part and each table cell.
const SEPARATOR: &str = "<separator";
/// What changes in the theme of pandoc's reference presentation: two fonts and two colours.
const THEME_REPLACEMENTS: [(&str, &str); 4] =
    [("Calibri", "Arial"), ("宋体", "微软雅黑"), ("4F81BD", "175A99"), ("0000FF", "175A99")];
const IMAGE_TYPES: &str = r#"<Default Extension="png" ContentType="image/png"/><Default Extension="svg" ContentType="image/svg+xml"/>"#;
const IMAGE_RELATIONSHIP: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships/image";

/// The slides of one deck, the title slide first.
pub struct Presentation<'a> {
    pub parts: &'a [Vec<Part>],
    pub layouts: &'a [SlideLayout],
    /// Typst's picture of each image and each part with a formula, as `part<slide>-<part>.png`.
    pub pngs: &'a Files,
    /// The directory that the paths of images are relative to.
    pub image_directory: &'a Path,
    pub lang: &'a str,
    pub footer: &'a str,
}

/// Replaces the first `old` in the file `path` of `package` by `new`.
fn replace_in_file(package: &mut Files, path: &str, old: &str, new: &str) -> Result<()> {
    let bytes = package.get_mut(path).with_context(|| format!("pandoc's PPTX has no {path}"))?;
    *bytes = str::from_utf8(bytes)?.replacen(old, new, 1).into_bytes();
    Ok(())
}

/// Returns the paragraphs before each separator of `slide_xml`.
fn split_paragraphs(slide_xml: &str) -> Vec<&str> {
    let body = slide_xml.rsplit("<a:lstStyle />").next().unwrap_or_default();
    let pieces = body.split(SEPARATOR).enumerate().filter_map(|(index, piece)| {
        let start = if index == 0 { 0 } else { piece.find("</a:p>")? + "</a:p>".len() };
        piece.get(start..piece.rfind("<a:p>")?)
    });
    pieces.collect()
}

impl Presentation<'_> {
    /// Returns the finished PPTX. `pandoc_pptx` has the text and the notes of the same slides.
    pub fn render_pptx(&self, pandoc_pptx: &[u8]) -> Result<Vec<u8>> {
        let mut package = read_zip(pandoc_pptx)?;
        let master = include_bytes!("slide_master.xml");
        package.insert("ppt/slideMasters/slideMaster1.xml".into(), master.into());
        for (old, new) in THEME_REPLACEMENTS {
            let theme = package.get_mut("ppt/theme/theme1.xml").context("the PPTX has no theme")?;
            *theme = str::from_utf8(theme)?.replace(old, new).into_bytes();
        }
        let title = format!("<dc:title>{}", encode_text(self.footer));
        let replacements = [
            ("[Content_Types].xml", "<Default ", format!("{IMAGE_TYPES}<Default ")),
            ("ppt/slides/_rels/slide1.xml.rels", "slideLayout2.xml", "slideLayout1.xml".into()),
            ("docProps/core.xml", "<dc:title>", title),
        ];
        for (path, old, new) in replacements {
            replace_in_file(&mut package, path, old, &new)?;
        }
        for (path, bytes) in &mut package {
            if path.starts_with("ppt/slides/slide") || path.starts_with("ppt/notesSlides/notes") {
                *bytes = correct_equations(str::from_utf8(bytes)?).into_bytes();
            }
        }
        for slide_index in 0..self.parts.len() {
            self.rewrite_slide(slide_index, &mut package)?;
        }
        write_zip(&package)
    }

    /// Replaces the shapes of a slide of `package`, and adds the images that they show.
    fn rewrite_slide(&self, slide_index: usize, package: &mut Files) -> Result<()> {
        let slide_number = slide_index + 1;
        let path = format!("ppt/slides/slide{slide_number}.xml");
        let xml = package.remove(&path).with_context(|| format!("pandoc's PPTX has no {path}"))?;
        let xml = String::from_utf8(xml)?;
        let mut media = Files::new();
        let mut shapes = self.render_shapes(slide_index, split_paragraphs(&xml), &mut media)?;
        if slide_index > 0 {
            shapes += &render_footer(self.parts[slide_index].len() + 2, self.footer, slide_number);
        }
        let head = xml.split_inclusive("</p:grpSpPr>").next().unwrap_or_default();
        package.insert(path, format!("{head}{shapes}</p:spTree></p:cSld></p:sld>").into_bytes());

        let format_relationship = |name| {
            format!(
                r#"<Relationship Id="{name}" Type="{IMAGE_RELATIONSHIP}" Target="../media/{name}"/>"#
            )
        };
        let relationships = media.keys().map(format_relationship).join("") + "</Relationships>";
        let path = format!("ppt/slides/_rels/slide{slide_number}.xml.rels");
        replace_in_file(package, &path, "</Relationships>", &relationships)?;
        package.extend(media.into_iter().map(|(name, bytes)| (format!("ppt/media/{name}"), bytes)));
        Ok(())
    }

    /// Returns a shape for each part of a slide, whose text is `paragraphs`. Each image is added to
    /// `media`, under a name that is also the id of its relationship.
    fn render_shapes(
        &self,
        slide_index: usize,
        paragraphs: Vec<&str>,
        media: &mut Files,
    ) -> Result<String> {
        let mut paragraphs = paragraphs.into_iter();
        let mut text_box_count = 0;
        let mut xml = String::new();
        let parts = self.parts[slide_index].iter().zip(&self.layouts[slide_index].frames);
        for (index, (part, frame)) in parts.enumerate() {
            let shape = Shape { id: index + 2, frame, lang: self.lang };
            let png_name = format!("part{slide_index}-{index}.png");
            let png = self.pngs.get(&png_name);
            media.extend(png.map(|png| (png_name.clone(), png.clone())));
            let content = match part {
                Part::Image { image, description } => {
                    let svg_name = image.ends_with(".svg").then(|| png_name.replace("png", "svg"));
                    if let Some(name) = &svg_name {
                        media.insert(name.clone(), fs::read(self.image_directory.join(image))?);
                    }
                    xml += &shape.render_picture(&png_name, svg_name.as_deref(), description);
                    continue;
                }
                Part::Table { alignments, row_count } => {
                    let cells = paragraphs.by_ref().take(row_count * alignments.len());
                    shape.render_table(alignments, &cells.collect_vec())
                }
                _ => {
                    let text =
                        paragraphs.next().context("pandoc's PPTX lacks a part of a slide")?;
                    let placeholder = format_placeholder(text_box_count, slide_index == 0);
                    text_box_count += 1;
                    shape.render_text_box(part, &placeholder, text)
                }
            };
            xml += &if png.is_some() { shape.add_fallback(&content, &png_name) } else { content };
        }
        Ok(xml)
    }
}
