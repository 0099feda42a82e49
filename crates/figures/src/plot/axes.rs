//! The coordinate system of one plot, and the lines and polygons that plotters draws in it.

use std::fmt::Display;

use plotters::prelude::{BLACK, Cartesian2d, DrawingArea, IntoDrawingArea, PathElement, Polygon};
use report::Plot;
use report::figure::Axis;

use super::backend::CanvasBackend;
use super::clipping::{clip_polygon, clip_polyline, is_in_unit_interval};
use super::layers::collect_requirements;
use super::scale::{AxisRequirements, Scale, Tick};
use crate::canvas::Canvas;
use crate::context::{RenderContext, WIDE_FIGURE_WIDTH};
use crate::geometry::{Point, Px, compute_extent};
use crate::style::PanelStyle;

/// The target distance between ticks on the x and y axes, in pixels.
const TICK_SPACING: Point = [62.0, 36.0];

type PlotArea<'a> = DrawingArea<CanvasBackend<'a>, Cartesian2d<Scale, Scale>>;

/// Maps data coordinates to a frame of `size` pixels whose top left corner is the origin.
pub struct Axes {
    pub x: Scale,
    pub y: Scale,
    pub size: Point,
}

impl Axes {
    /// Returns the axes of `plot`, the panel at `panel_index` in a grid of `column_count` columns.
    /// The frame is `max_width` wide, or narrower if the plot has equal units.
    pub fn new(
        context: &RenderContext,
        plot: &Plot,
        panel_index: usize,
        column_count: usize,
        max_width: f64,
    ) -> Self {
        let style = context.style.resolve_panel(panel_index);
        let [x, y] = [0, 1].map(|axis| build_scale(context, panel_index, axis));

        if plot.equal_units {
            // Limit the aspect ratio to the range from 1:2 to 6:1.
            let [x, y] = [x.with_min_span(y.span() / 2.0), y.with_min_span(x.span() / 6.0)];
            let aspect = x.span() / y.span();
            let default_max_height = if context.is_narrow { 260.0 } else { 380.0 };
            let height = (max_width / aspect).min(style.height.unwrap_or(default_max_height));
            let height = context.panel_scale * height;
            return Self { x, y, size: [height * aspect, height] };
        }
        if context.is_narrow {
            // A strip keeps about the height that it has on a wide screen.
            let wide_height = style.aspect.map(|aspect| WIDE_FIGURE_WIDTH / aspect);
            let max_height = if context.figure.panels.len() == 1 { 210.0 } else { 165.0 };
            let height = style.height.or(wide_height).unwrap_or(max_height).min(max_height);
            return Self { x, y, size: [max_width, height] };
        }
        let row_count = context.figure.panels.len().div_ceil(column_count);
        let default_height = match (column_count, row_count) {
            (1, 1) => max_width / 2.2,
            (1, _) => max_width / 3.8,
            _ => (max_width / 1.45).clamp(max_width.min(130.0), 230.0),
        };
        let height = style.height.or(style.aspect.map(|aspect| max_width / aspect));
        // A slide is short of height and not of width, so the width shrinks less.
        let width = context.panel_scale.sqrt() * max_width;
        Self { x, y, size: [width, context.panel_scale * height.unwrap_or(default_height)] }
    }

    /// Returns the ticks of the x and y axes of `plot`, with positions in pixels.
    pub fn compute_ticks(
        &self,
        context: &RenderContext,
        plot: &Plot,
        style: &PanelStyle,
    ) -> [Vec<Tick>; 2] {
        [0, 1].map(|axis| {
            let scale = [self.x, self.y][axis];
            let target_count = (self.size[axis] / TICK_SPACING[axis]) as usize + 1;
            let is_percent = [style.x_percent, style.y_percent][axis] == Some(true);
            let ticks = match [&plot.x, &plot.y][axis] {
                Axis { categories, .. } if categories.is_empty() => {
                    scale.compute_ticks(target_count, is_percent)
                }
                Axis { categories, .. } => {
                    (context.labels.resolve_categories(categories, 0.0, 1.0))
                        .into_iter()
                        .map(|(value, text)| (scale.normalize_value(value), text))
                        .filter(|(position, _)| is_in_unit_interval(*position))
                        .collect()
                }
            };
            if [style.x_ticks, style.y_ticks][axis] == Some(false) {
                return Vec::new();
            }
            let convert_to_pixels = |(position, text)| (self.to_pixels([position; 2])[axis], text);
            ticks.into_iter().map(convert_to_pixels).collect()
        })
    }

    /// Converts a point from data coordinates to normalized coordinates.
    pub fn normalize_point(&self, [x, y]: Point) -> Point {
        [self.x.normalize_value(x), self.y.normalize_value(y)]
    }

    /// Converts a point from normalized coordinates to pixels.
    pub fn to_pixels(&self, [x, y]: Point) -> Point {
        [x * self.size[0], (1.0 - y) * self.size[1]]
    }

    /// Returns the pixel positions of those data `points` that are within the axis limits.
    pub fn project_visible_points(&self, points: &[Point]) -> Vec<Point> {
        (self.normalize_points(points).into_iter())
            .filter(|point| point.iter().copied().all(is_in_unit_interval))
            .map(|point| self.to_pixels(point))
            .collect()
    }

    /// Draws the line through the data `points` with `paint`, clipped to the frame.
    pub fn draw_polyline(&self, canvas: &mut Canvas, points: &[Point], paint: impl Display) {
        canvas.draw_group(paint, |group| {
            let area = self.create_plot_area(group);
            for piece in clip_polyline(&self.normalize_points(points)) {
                let path = PathElement::new(self.denormalize_points(&piece), BLACK);
                area.draw(&path).expect("`CanvasBackend` is infallible");
            }
        });
    }

    /// Fills `polygons`, in data coordinates, with `paint`, clipped to the frame.
    pub fn fill_polygons(&self, canvas: &mut Canvas, polygons: &[Vec<Point>], paint: impl Display) {
        canvas.draw_group(paint, |group| {
            let area = self.create_plot_area(group);
            for vertices in polygons {
                let clipped = clip_polygon(&self.normalize_points(vertices));
                if clipped.len() > 2 {
                    let polygon = Polygon::new(self.denormalize_points(&clipped), BLACK);
                    area.draw(&polygon).expect("`CanvasBackend` is infallible");
                }
            }
        });
    }

    /// Returns a plotters drawing area that covers the frame and writes to `canvas`.
    fn create_plot_area<'a>(&self, canvas: &'a mut Canvas) -> PlotArea<'a> {
        let [width, height] = self.size.map(|length| Px(length).to_svg_units());
        let backend = CanvasBackend { canvas, size: (width.unsigned_abs(), height.unsigned_abs()) };
        let coordinates = Cartesian2d::new(self.x, self.y, (0..width, height..0));
        backend.into_drawing_area().apply_coord_spec(coordinates)
    }

    fn normalize_points(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.normalize_point(point)).collect()
    }

    fn denormalize_points(&self, points: &[Point]) -> Vec<(f64, f64)> {
        let denormalize_point =
            |&[x, y]: &Point| (self.x.denormalize_position(x), self.y.denormalize_position(y));
        points.iter().map(denormalize_point).collect()
    }
}

/// Returns the scale of `axis` (0 for x, 1 for y) of the plot at `panel_index`. A shared axis
/// covers the data of every plot in the figure.
fn build_scale(context: &RenderContext, panel_index: usize, axis: usize) -> Scale {
    let is_shared = [context.style.share_x, context.style.share_y][axis];
    let mut requirements = <[AxisRequirements; 2]>::default();
    let mut plot_limits = Vec::new();
    for index in (0..context.figure.panels.len()).filter(|&index| is_shared || index == panel_index)
    {
        let Some(plot) = context.get_plot(index) else { continue };
        let panel_style = context.style.resolve_panel(index);
        collect_requirements(plot, context.style, &panel_style, &mut requirements);
        plot_limits.extend([plot.x.range, plot.y.range][axis].into_iter().flatten());
    }
    let style = context.style.resolve_panel(panel_index);
    let range = [style.x_range, style.y_range][axis].or(compute_extent(plot_limits));
    let is_log = [style.log_x, style.log_y][axis] == Some(true);
    Scale::new(&requirements[axis], range, is_log)
}
