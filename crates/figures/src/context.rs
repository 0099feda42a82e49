//! The state that all panels of a figure share.

use report::figure::Content;
use report::{Figure, Plot};

use crate::labels::{LabelResolver, Labels};
use crate::raster::RasterStore;
use crate::series_style::SeriesStyles;
use crate::style::Style;

/// The width of the page's text column minus the figure's margins, in pixels.
pub const WIDE_FIGURE_WIDTH: f64 = 736.0;
/// The same on a phone.
pub const NARROW_FIGURE_WIDTH: f64 = 326.0;
/// The widest drawing that stays legible when it is scaled down to a phone's text column.
pub const MAX_NARROW_WIDTH: f64 = 360.0;

/// The inputs of one layout of a figure, and the styles derived from them.
pub struct RenderContext<'a> {
    pub figure: &'a Figure,
    pub style: &'a Style,
    pub labels: LabelResolver<'a>,
    pub series_styles: SeriesStyles,
    /// The prefix of every element id, escaped for use in an attribute.
    pub id_prefix: &'a str,
    pub rasters: &'a RasterStore<'a>,
    /// Whether the layout is for a phone.
    pub is_narrow: bool,
    /// The factor on the size of each plot, image and matrix. Text keeps its size.
    pub panel_scale: f64,
}

impl<'a> RenderContext<'a> {
    pub fn new(
        figure: &'a Figure,
        style: &'a Style,
        labels: &'a Labels,
        id_prefix: &'a str,
        rasters: &'a RasterStore<'a>,
        is_narrow: bool,
    ) -> Self {
        let series_styles = SeriesStyles::new(figure, style);
        Self {
            figure,
            style,
            labels: LabelResolver::new(labels),
            series_styles,
            id_prefix,
            rasters,
            is_narrow,
            panel_scale: 1.0,
        }
    }

    /// Returns the plot at `panel_index`, or `None` if that panel is absent or not a plot.
    pub fn get_plot(&self, panel_index: usize) -> Option<&'a Plot> {
        match &self.figure.panels.get(panel_index)?.content {
            Content::Plot(plot) => Some(plot),
            _ => None,
        }
    }
}
