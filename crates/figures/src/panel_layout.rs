//! Arranges a figure's panels in a grid, with their titles and the legend above them.

use anyhow::Result;
use itertools::Itertools;
use report::figure::{Content, Panel};

use crate::canvas::{Canvas, PanelDrawing, anchor};
use crate::context::{MAX_NARROW_WIDTH, NARROW_FIGURE_WIDTH, RenderContext, WIDE_FIGURE_WIDTH};
use crate::geometry::{Rect, find_max_length};
use crate::graph::draw_graph;
use crate::image_grid::{count_image_columns, draw_image_grid};
use crate::legend::draw_legend;
use crate::matrix::draw_matrix;
use crate::plot::draw_plot;
use crate::text::Text;

const MIN_COLUMN_GAP: f64 = 18.0;
const MAX_COLUMN_GAP: f64 = 48.0;
const ROW_GAP: f64 = 18.0;
const MIN_FRAME_WIDTH: f64 = 70.0;
/// On a phone, panels that would be narrower than this in two columns are stacked in one.
const MIN_PAIRED_FRAME_WIDTH: f64 = 100.0;
/// The initial estimate of the width of a panel's tick labels and axis title.
const ESTIMATED_LABEL_WIDTH: f64 = 50.0;

/// The horizontal space that a column of panels needs. Frames are centered in their column.
#[derive(Clone, Copy, Default)]
struct ColumnMetrics {
    left_margin: f64,
    frame_width: f64,
    right_margin: f64,
}

impl ColumnMetrics {
    fn from_panels<'a>(panels: impl Iterator<Item = &'a PanelDrawing> + Clone) -> Self {
        let frame_width = find_max_length(panels.clone().map(|panel| panel.frame.width()));
        let mut metrics = Self { frame_width, ..Self::default() };
        for PanelDrawing { canvas, frame } in panels {
            let [center_x, _] = frame.center();
            let Rect { left, right, .. } = canvas.bounds();
            metrics.extend_margins(
                center_x - left - frame_width / 2.0,
                right - center_x - frame_width / 2.0,
            );
        }
        metrics
    }

    /// Increases the margins to at least `left_margin` and `right_margin`.
    fn extend_margins(&mut self, left_margin: f64, right_margin: f64) {
        self.left_margin = self.left_margin.max(left_margin);
        self.right_margin = self.right_margin.max(right_margin);
    }

    fn total_width(self) -> f64 {
        self.left_margin + self.frame_width + self.right_margin
    }
}

/// Draws all panels, their titles and the legend. Fails if a graph is invalid.
pub fn draw_figure(context: &RenderContext) -> Result<Canvas> {
    let graphs = draw_graphs(context)?;
    let column_count = choose_column_count(context, &graphs);
    if context.is_narrow {
        return Ok(draw_narrow_figure(context, &graphs, column_count));
    }
    let is_single_plot = graphs.len() == 1 && context.get_plot(0).is_some();
    let default_fraction = if is_single_plot { 0.9 } else { 1.0 };
    let figure_width = WIDE_FIGURE_WIDTH * context.style.width_fraction.unwrap_or(default_fraction);
    let panel_order = (0..graphs.len()).collect_vec();
    Ok(draw_columns(context, &graphs, &panel_order, column_count, figure_width).0)
}

/// Draws the figure for a phone. Small panels, of which a wide screen has three or more in a row
/// (`wide_column_count`), get two columns if they fit. All others get one.
fn draw_narrow_figure(
    context: &RenderContext,
    graphs: &[Option<PanelDrawing>],
    wide_column_count: usize,
) -> Canvas {
    let is_small = |panel: &Panel| match &panel.content {
        Content::Plot(plot) => plot.equal_units,
        Content::Images(images) => count_image_columns(images) <= 4,
        Content::Matrix(_) | Content::Graph(_) => true,
    };
    let panels = &context.figure.panels;
    let mut panel_order = (0..panels.len()).collect_vec();
    // If only the first row has titles, each names a whole column, which must stay together.
    let has_title = |panel: &Panel| !context.labels.resolve_label(&panel.title).is_empty();
    let (first_row, other_rows) = panels.split_at(wide_column_count.min(panels.len()));
    if !other_rows.is_empty()
        && first_row.iter().all(has_title)
        && !other_rows.iter().any(has_title)
    {
        panel_order.sort_by_key(|index| index % wide_column_count);
    } else if wide_column_count >= 3 && panels.len() >= 4 && panels.iter().all(is_small) {
        let (canvas, frame_width) =
            draw_columns(context, graphs, &panel_order, 2, NARROW_FIGURE_WIDTH);
        if canvas.bounds().width() <= MAX_NARROW_WIDTH && frame_width >= MIN_PAIRED_FRAME_WIDTH {
            return canvas;
        }
    }
    draw_columns(context, graphs, &panel_order, 1, NARROW_FIGURE_WIDTH).0
}

/// Draws the figure in `column_count` columns within `figure_width`. Returns the width of the
/// first column's frames too. `panel_order` may permute the panels only within their columns.
fn draw_columns(
    context: &RenderContext,
    graphs: &[Option<PanelDrawing>],
    panel_order: &[usize],
    column_count: usize,
    figure_width: f64,
) -> (Canvas, f64) {
    // Label sizes depend on the frame width, so the first pass measures and the second pass fits.
    let estimate = ColumnMetrics { left_margin: ESTIMATED_LABEL_WIDTH, ..ColumnMetrics::default() };
    let mut columns = vec![estimate; column_count];
    let mut panels = Vec::new();
    for _ in 0..2 {
        let frame_widths = allocate_frame_widths(context, graphs, &columns, figure_width);
        panels = draw_panels(context, graphs, &frame_widths);
        for (index, column) in columns.iter_mut().enumerate() {
            *column = ColumnMetrics::from_panels(panels.iter().skip(index).step_by(column_count));
        }
    }

    let titles = wrap_titles(context, &mut columns, figure_width);
    let mut canvas = draw_grid(context, &panels, panel_order, &titles, &columns, figure_width);
    let bounds = canvas.bounds();
    let legend = draw_legend(context, bounds.width().max(figure_width.min(520.0)));
    canvas.draw_canvas(&legend, [bounds.center()[0], bounds.top - 10.0 - legend.bounds().bottom]);
    (canvas, columns[0].frame_width)
}

/// Returns one item per panel: the drawing of a graph, whose size is fixed, or else `None`.
fn draw_graphs(context: &RenderContext) -> Result<Vec<Option<PanelDrawing>>> {
    (context.figure.panels.iter().enumerate())
        .map(|(panel_index, panel)| match &panel.content {
            Content::Graph(graph) => {
                draw_graph(context, graph, &context.style.resolve_panel(panel_index)).map(Some)
            }
            _ => Ok(None),
        })
        .collect()
}

/// Returns the style's column count, or else as many columns as fit beside the widest of `graphs`.
fn choose_column_count(context: &RenderContext, graphs: &[Option<PanelDrawing>]) -> usize {
    let panel_count = graphs.len();
    let preferred_count = if panel_count == 4 { 2 } else { 3 };
    let max_graph_width =
        graphs.iter().flatten().map(|graph| graph.frame.width()).fold(1.0, f64::max);
    let max_count = if graphs.iter().all(Option::is_some) {
        (1.1 * WIDE_FIGURE_WIDTH / (max_graph_width + MIN_COLUMN_GAP)) as usize
    } else if max_graph_width > 480.0 {
        1
    } else {
        preferred_count
    };
    let ratio_count = Some(context.style.width_ratios.len()).filter(|&count| count > 0);
    let configured_count = context.style.column_count.or(ratio_count);
    configured_count.unwrap_or(preferred_count.min(max_count)).min(panel_count).max(1)
}

/// Returns the frame width of each of `columns`. A column of graphs keeps its size, and the others
/// divide the remainder of `figure_width` according to the style's `widths`.
fn allocate_frame_widths(
    context: &RenderContext,
    graphs: &[Option<PanelDrawing>],
    columns: &[ColumnMetrics],
    figure_width: f64,
) -> Vec<f64> {
    let mut weights = Vec::new();
    let mut reserved_width = 0.0;
    for (index, column) in columns.iter().enumerate() {
        if graphs.iter().skip(index).step_by(columns.len()).all(Option::is_some) {
            weights.push(0.0);
            reserved_width += column.total_width();
        } else {
            let ratio = context.style.width_ratios.get(index).filter(|_| !context.is_narrow);
            weights.push(ratio.copied().unwrap_or(1.0));
            reserved_width += column.total_width() - column.frame_width;
        }
    }
    let free_width = figure_width - MIN_COLUMN_GAP * (columns.len() - 1) as f64 - reserved_width;
    let total_weight = weights.iter().sum::<f64>().max(1e-9);
    weights.iter().map(|weight| (free_width * weight / total_weight).max(MIN_FRAME_WIDTH)).collect()
}

/// Draws each panel at its column's width in `frame_widths`. Graphs are copied from `graphs`.
fn draw_panels(
    context: &RenderContext,
    graphs: &[Option<PanelDrawing>],
    frame_widths: &[f64],
) -> Vec<PanelDrawing> {
    let column_count = frame_widths.len();
    let draw_panel = |panel_index: usize| {
        let style = context.style.resolve_panel(panel_index);
        let width = frame_widths[panel_index % column_count];
        match &context.figure.panels[panel_index].content {
            Content::Plot(plot) => draw_plot(context, plot, panel_index, column_count, width),
            Content::Images(images) => draw_image_grid(context, images, panel_index, width),
            Content::Matrix(matrix) => draw_matrix(context, matrix, &style, width),
            Content::Graph(_) => graphs[panel_index].clone().expect("every graph is drawn"),
        }
    };
    (0..graphs.len()).map(draw_panel).collect()
}

/// Returns the wrapped title of each panel, and extends the margins of `columns` to fit them.
fn wrap_titles(
    context: &RenderContext,
    columns: &mut [ColumnMetrics],
    figure_width: f64,
) -> Vec<Text> {
    let column_count = columns.len();
    let equal_column_width = figure_width / column_count as f64 - MIN_COLUMN_GAP;
    let mut titles = Vec::new();
    for (panel_index, panel) in context.figure.panels.iter().enumerate() {
        let column = &mut columns[panel_index % column_count];
        let max_width = match panel.content {
            Content::Plot(_) => column.frame_width / context.panel_scale + 14.0,
            _ => column.frame_width.max(equal_column_width),
        };
        let title = context.labels.resolve_label(&panel.title).with_font_size(14.5).wrap(max_width);
        let overflow = (title.width() - column.frame_width) / 2.0;
        column.extend_margins(overflow, overflow);
        titles.push(title);
    }
    titles
}

/// Draws `panels` under their `titles` in `panel_order`, row by row. Within a row, plots are aligned at the
/// top and other panels are centered vertically.
fn draw_grid(
    context: &RenderContext,
    panels: &[PanelDrawing],
    panel_order: &[usize],
    titles: &[Text],
    columns: &[ColumnMetrics],
    figure_width: f64,
) -> Canvas {
    let column_count = columns.len();
    let unused_width =
        figure_width - columns.iter().map(|column| column.total_width()).sum::<f64>();
    let gap_count = (column_count - 1).max(1);
    let column_gap = (unused_width / gap_count as f64).clamp(MIN_COLUMN_GAP, MAX_COLUMN_GAP);

    let mut canvas = Canvas::default();
    let mut row_top = 0.0;
    for row in panel_order.chunks(column_count) {
        let row_panels = row.iter().map(|&index| &panels[index]);
        let title_bottom =
            row_top + find_max_length(row.iter().map(|&index| titles[index].height()));
        let top_margins =
            row_panels.clone().map(|panel| panel.frame.top - panel.canvas.bounds().top);
        let frame_top = title_bottom + find_max_length(top_margins).max(6.0);
        let row_height = find_max_length(row_panels.map(|panel| panel.frame.height()));

        let mut column_left = 0.0;
        for (&index, column) in row.iter().zip(columns) {
            let frame = panels[index].frame;
            let center_x = column_left + column.left_margin + column.frame_width / 2.0;
            let (y_offset, title_gap) = match context.get_plot(index) {
                Some(_) => (0.0, 0.0),
                None => ((row_height - frame.height()) / 2.0, 4.0),
            };
            canvas.draw_text(&titles[index], [center_x, title_bottom - title_gap], anchor::BOTTOM);
            let translation = [center_x - frame.center()[0], frame_top + y_offset - frame.top];
            canvas.draw_canvas(&panels[index].canvas, translation);
            column_left += column.total_width() + column_gap;
        }
        row_top = canvas.bounds().bottom + ROW_GAP;
    }
    canvas
}
