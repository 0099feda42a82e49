//! Draws a grid of grayscale or RGB images.

use report::Images;
use report::figure::Content;

use crate::canvas::{Canvas, PanelDrawing, Side, anchor};
use crate::context::RenderContext;
use crate::geometry::{ORIGIN, Rect};
use crate::labels::CATEGORY_FONT_SIZE;
use crate::paint::{Color, Paint};
use crate::raster::{Interpolation, PixelFormat, Raster};
use crate::text::Text;

/// On a phone, row labels stand above their rows if one is wider than this, in pixels.
const MAX_NARROW_LABEL_WIDTH: f64 = 36.0;

/// Returns the number of images in the longest row of `images`.
pub fn count_image_columns(images: &Images) -> usize {
    images.rows.iter().map(|(_, row)| row.len()).max().unwrap_or(0)
}

/// Returns the row labels of `images`, the panel at `panel_index`.
///
/// A panel without any may rely on those of its left neighbor. On a phone that panel is not beside
/// it, so the labels are repeated.
fn resolve_row_labels(context: &RenderContext, images: &Images, panel_index: usize) -> Vec<Text> {
    let resolve_labels = |images: &Images| -> Vec<Text> {
        let labels = images.rows.iter().map(|(label, _)| context.labels.resolve_label(label));
        labels.map(|text| text.with_font_size(CATEGORY_FONT_SIZE)).collect()
    };
    let labels = resolve_labels(images);
    let is_unlabeled = context.is_narrow && labels.iter().all(Text::is_empty);
    match context.figure.panels[..panel_index].last().map(|panel| &panel.content) {
        Some(Content::Images(neighbor))
            if is_unlabeled && neighbor.rows.len() == images.rows.len() =>
        {
            resolve_row_labels(context, neighbor, panel_index - 1)
        }
        _ => labels,
    }
}

/// Draws `images`, the panel at `panel_index`, in a frame at most `max_width` wide, with row and
/// column labels.
pub fn draw_image_grid(
    context: &RenderContext,
    images: &Images,
    panel_index: usize,
    max_width: f64,
) -> PanelDrawing {
    let style = context.style.resolve_panel(panel_index);
    let column_count = count_image_columns(images).max(1) as f64;
    let row_count = images.rows.len().max(1) as f64;
    let height_ratio = images.height.max(1) as f64 / images.width.max(1) as f64;
    let gap = if max_width / column_count < 36.0 { 2.0 } else { 3.0 };
    let max_pitch = match style.height {
        Some(height) => height / row_count / height_ratio,
        None if row_count * column_count > 4.0 => 72.0,
        None => 128.0,
    };
    let pitch = context.panel_scale * ((max_width + gap) / column_count).min(max_pitch);
    let image_width = (pitch - gap).floor().max(4.0);
    let image_height = image_width * height_ratio;
    let column_pitch = image_width + gap;
    let row_pitch = image_height + gap;
    let frame_width = column_count * column_pitch - gap;

    let format = if images.is_rgb { PixelFormat::Rgb } else { PixelFormat::Gray };
    let row_labels = resolve_row_labels(context, images, panel_index);
    let are_labels_above =
        context.is_narrow && row_labels.iter().any(|text| text.width() > MAX_NARROW_LABEL_WIDTH);

    let mut canvas = Canvas::default();
    let mut top = 0.0;
    for (text, (_, row)) in row_labels.iter().zip(&images.rows) {
        if !are_labels_above {
            let text = if row_pitch > 34.0 { &text.wrap(130.0) } else { text };
            canvas.draw_text(text, [-8.0, top + image_height / 2.0], anchor::RIGHT);
        } else if !text.is_empty() {
            let text = text.join_lines().wrap(frame_width);
            top += text.height() + 4.0;
            canvas.draw_text(&text, [0.0, top - 1.0 - text.height() / 2.0], anchor::LEFT);
        }
        for (column_index, pixels) in row.iter().enumerate() {
            let left = column_index as f64 * column_pitch;
            let rect = Rect::new([left, top], [image_width, image_height]);
            let raster = Raster { pixels, width: images.width, format };
            raster.draw_image(&mut canvas, context.rasters, rect, Interpolation::Nearest);
            canvas.draw_rect(rect, Paint::from_stroke(Color::Grey, 0.5));
        }
        top += row_pitch;
    }
    let frame = Rect::new(ORIGIN, [frame_width, top.max(row_pitch) - gap]);
    canvas.extend_bounds(frame);
    let column_labels =
        context.labels.resolve_categories(&images.columns, image_width / 2.0, column_pitch);
    canvas.draw_column_labels(&column_labels, column_pitch, -3.0, Side::Above);
    PanelDrawing { canvas, frame }
}
