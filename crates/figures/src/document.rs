//! The `<svg>` root element of a figure.

use anyhow::Result;
use html_escape::{encode_double_quoted_attribute as escape_attribute, encode_text};
use report::Figure;

use crate::canvas::Canvas;
use crate::context::{MAX_NARROW_WIDTH, RenderContext};
use crate::geometry::{Px, Rect};
use crate::labels::Labels;
use crate::panel_layout::draw_figure;
use crate::raster::RasterStore;
use crate::style::Style;
use crate::text::sanitize_text;

/// A page loads the theme's Open Sans, and a downloaded SVG usually falls back to Arial; text
/// measurement allows for both. Symbol fonts precede CJK fonts, in which ∇ and ‖ are full width.
const FONT_FAMILIES: &str = "'Open Sans Latin', Arial, Helvetica, 'Liberation Sans', \
                             'Apple Symbols', 'Segoe UI Symbol', 'DejaVu Sans', 'PingFang SC', \
                             'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif";
/// The margin around the drawing, in pixels.
const MARGIN: f64 = 6.0;
/// The height in pixels at which a slide shows a figure's labels at about 10 points.
const MAX_SLIDE_HEIGHT: f64 = 380.0;
/// The sizes to try for the panels on a slide, relative to those on a page.
const SLIDE_PANEL_SCALES: [f64; 7] = [1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.45];

/// A figure's layouts, each an `<svg>` element on a single line.
#[derive(Debug, PartialEq)]
pub struct FigureSvg {
    /// The layout for the full text column. It is valid both inline in HTML and as a file.
    pub wide: String,
    /// The layout for a phone, or `None` if the wide one serves there too. It refers to the images
    /// in the wide one, so both must be in the same page.
    pub narrow: Option<String>,
}

/// Renders `figure` for wide and for narrow screens.
///
/// Every element id starts with `id_prefix`, which must be unique within a page.
///
/// # Errors
///
/// Fails if `style` or a graph in `figure` is invalid, or if `labels` lacks a key of `figure`.
pub fn render_svg(
    figure: &Figure,
    style: &Style,
    labels: &Labels,
    id_prefix: &str,
) -> Result<FigureSvg> {
    style.validate()?;
    let id_prefix = escape_attribute(id_prefix);
    let rasters = RasterStore::new(&id_prefix);
    let render_for_screen = |id_prefix: &str, is_narrow| -> Result<(String, f64)> {
        let context = RenderContext::new(figure, style, labels, id_prefix, &rasters, is_narrow);
        render_layout(&context, labels).map(|(svg, bounds)| (svg, bounds.width()))
    };
    let (wide, wide_width) = render_for_screen(&id_prefix, false)?;
    if wide_width <= MAX_NARROW_WIDTH {
        return Ok(FigureSvg { wide, narrow: None });
    }
    let (narrow, narrow_width) = render_for_screen(&format!("{id_prefix}-narrow"), true)?;
    Ok(FigureSvg { wide, narrow: (narrow_width < wide_width).then_some(narrow) })
}

/// Renders `figure` for a slide, which scales it to fit. A tall figure's text would then be too
/// small for a room, so its panels shrink, and the text does not, until it is low enough.
///
/// # Errors
///
/// As for [`render_svg`].
pub fn render_slide_svg(
    figure: &Figure,
    style: &Style,
    labels: &Labels,
    id_prefix: &str,
) -> Result<String> {
    style.validate()?;
    let id_prefix = escape_attribute(id_prefix);
    let mut svg = String::new();
    for panel_scale in SLIDE_PANEL_SCALES {
        let rasters = RasterStore::new(&id_prefix);
        let mut context = RenderContext::new(figure, style, labels, &id_prefix, &rasters, false);
        context.panel_scale = panel_scale;
        let bounds;
        (svg, bounds) = render_layout(&context, labels)?;
        if bounds.height() <= MAX_SLIDE_HEIGHT {
            break;
        }
    }
    Ok(svg)
}

/// Returns the SVG of the layout that `context` describes, and the bounds of its drawing.
fn render_layout(context: &RenderContext, labels: &Labels) -> Result<(String, Rect)> {
    let canvas = draw_figure(context)?;
    context.labels.ensure_no_missing_keys()?;
    Ok((format_document(&canvas, context, labels), canvas.bounds()))
}

/// Wraps `canvas` in the root element, with the alt text and language of `labels`.
fn format_document(canvas: &Canvas, context: &RenderContext, labels: &Labels) -> String {
    let bounds = canvas.bounds().inflate(MARGIN);
    let width = bounds.width().ceil();
    let height = bounds.height().ceil();
    let [x, y, view_width, view_height] = [bounds.left, bounds.top, width, height].map(Px);
    let alt = sanitize_text(&labels.alt);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"drawing\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"{x} {y} {view_width} {view_height}\" \
         style=\"--width:{width}px\" role=\"img\" aria-label=\"{aria_label}\" lang=\"{language}\" \
         font-family=\"{FONT_FAMILIES}\" fill=\"none\" stroke-linejoin=\"round\">\
         <desc>{description}</desc>{patterns}{images}<rect class=\"backdrop\" x=\"{x}\" y=\"{y}\" \
         width=\"{view_width}\" height=\"{view_height}\" fill=\"#fff\"/>{body}</svg>",
        aria_label = escape_attribute(&alt),
        language = escape_attribute(&labels.language),
        description = encode_text(&alt),
        patterns = context.series_styles.format_hatch_patterns(context.id_prefix),
        images = context.rasters.take_definitions(),
        body = canvas.markup(),
    )
}
