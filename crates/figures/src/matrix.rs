//! Draws a matrix as a grid of colored cells.

use itertools::Itertools;
use report::{Label, Matrix};

use crate::canvas::{Canvas, PanelDrawing, Side, anchor};
use crate::colormap::{Colormap, MAX_VECTOR_CELL_COUNT, count_columns, has_cell_labels};
use crate::context::RenderContext;
use crate::geometry::{ORIGIN, Point, Rect, find_max_length};
use crate::number_format::NumberFormat;
use crate::paint::{Color, Paint};
use crate::raster::Interpolation;
use crate::style::PanelStyle;

/// The geometry of the cells, with the top left corner at the origin.
struct CellGrid {
    row_count: usize,
    column_count: usize,
    cell_size: Point,
}

impl CellGrid {
    /// Fits square cells into `max_width`, multiplies them by `scale`, and enlarges them
    /// to at least `min_cell_size`.
    fn new(
        matrix: &Matrix,
        style: &PanelStyle,
        max_width: f64,
        scale: f64,
        min_cell_size: Point,
    ) -> Self {
        let row_count = matrix.values.len();
        let column_count = count_columns(matrix);
        let max_cell_width = max_width / column_count.max(1) as f64;
        let max_cell_height = style.height.unwrap_or(400.0) / row_count.max(1) as f64;
        let max_side = if style.height.is_some() { 120.0 } else { 46.0 };
        let side = scale * max_cell_width.min(max_cell_height).min(max_side);
        Self { row_count, column_count, cell_size: min_cell_size.map(|length| side.max(length)) }
    }

    fn frame(&self) -> Rect {
        let [width, height] = self.cell_size;
        Rect::new(ORIGIN, [self.column_count as f64 * width, self.row_count as f64 * height])
    }

    fn get_cell(&self, row: usize, column: usize) -> Rect {
        let [width, height] = self.cell_size;
        Rect::new([column as f64 * width, row as f64 * height], self.cell_size)
    }

    /// Draws the interior lines between cells.
    fn draw_grid_lines(&self, canvas: &mut Canvas) {
        let paint = Paint::from_stroke(Color::Grey, 0.6).with_opacity(0.45);
        let frame = self.frame();
        for y in (1..self.row_count).map(|row| self.get_cell(row, 0).top) {
            canvas.draw_path(&[[0.0, y], [frame.right, y]], paint);
        }
        for x in (1..self.column_count).map(|column| self.get_cell(0, column).left) {
            canvas.draw_path(&[[x, 0.0], [x, frame.bottom]], paint);
        }
    }
}

/// Draws `matrix`. The frame exceeds `max_width` only if the value labels need more space.
pub fn draw_matrix(
    context: &RenderContext,
    matrix: &Matrix,
    style: &PanelStyle,
    max_width: f64,
) -> PanelDrawing {
    let values = flatten_rows(matrix);
    let finite_values = values.iter().copied().filter(|value| value.is_finite()).collect_vec();
    let label_format = has_cell_labels(matrix, style)
        .then(|| NumberFormat::from_measurements(&finite_values, style));
    let min_cell_size = label_format.map_or([0.0; 2], |format| {
        let label_widths = finite_values.iter().map(|&value| format.format_value(value).width());
        [(find_max_length(label_widths) + 7.0).max(19.0), 19.0]
    });
    let grid = CellGrid::new(matrix, style, max_width, context.panel_scale, min_cell_size);
    let frame = grid.frame();
    let colormap = Colormap::new(context, &Label::default(), style);

    let mut canvas = Canvas::default();
    if values.len() > MAX_VECTOR_CELL_COUNT {
        colormap.draw_image(
            &mut canvas,
            context.rasters,
            &values,
            grid.column_count,
            frame,
            Interpolation::Nearest,
        );
    } else {
        for (index, &value) in values.iter().enumerate().filter(|(_, value)| value.is_finite()) {
            let cell = grid.get_cell(index / grid.column_count, index % grid.column_count);
            canvas.draw_rect(cell, colormap.get_paint(value));
            if let Some(format) = label_format {
                let color = if value == 0.0 { Color::Grey } else { Color::Foreground };
                let text = format.format_value(value);
                canvas.draw_colored_text(&text, cell.center(), anchor::CENTER, color);
            }
        }
        grid.draw_grid_lines(&mut canvas);
    }
    canvas.draw_rect(frame, Paint::from_stroke(Color::Grey, 0.8));
    for &[row, column] in &matrix.marked {
        if row < grid.row_count && column < grid.column_count {
            canvas
                .draw_rect(grid.get_cell(row, column), Paint::from_stroke(Color::Foreground, 2.0));
        }
    }
    draw_headers(&mut canvas, context, matrix, &grid);
    PanelDrawing { canvas, frame }
}

/// Returns the values of `matrix` in row-major order, with short rows padded with NaN.
fn flatten_rows(matrix: &Matrix) -> Vec<f64> {
    let column_count = count_columns(matrix);
    let rows = matrix.values.iter();
    rows.flat_map(|row| row.iter().copied().pad_using(column_count, |_| f64::NAN)).collect()
}

/// Draws the row and column labels of `matrix`, and the titles of both axes.
fn draw_headers(canvas: &mut Canvas, context: &RenderContext, matrix: &Matrix, grid: &CellGrid) {
    let (row_title, row_labels) = &matrix.rows;
    let (column_title, column_labels) = &matrix.columns;
    let [cell_width, cell_height] = grid.cell_size;
    let labels = &context.labels;

    let row_labels = labels.resolve_categories(row_labels, cell_height / 2.0, cell_height);
    let row_stride = ((14.0 / cell_height).ceil() as usize).max(1);
    for (y, text) in row_labels.iter().step_by(row_stride) {
        let text = if context.is_narrow && cell_height > 34.0 { &text.wrap(70.0) } else { text };
        canvas.draw_text(text, [-7.0, *y], anchor::RIGHT);
    }
    let left = canvas.bounds().left;
    let column_labels = labels.resolve_categories(column_labels, cell_width / 2.0, cell_width);
    canvas.draw_column_labels(&column_labels, cell_width, -3.0, Side::Above);

    let [center_x, center_y] = grid.frame().center();
    let top = canvas.bounds().top;
    let column_title = labels.resolve_label(column_title).wrap(grid.frame().width().max(240.0));
    canvas.draw_text(&column_title, [center_x, top - 3.0], anchor::BOTTOM);
    let row_title = labels.resolve_label(row_title);
    canvas.draw_rotated_text(&row_title, [left - 6.0, center_y], anchor::BOTTOM, 90.0);
}
