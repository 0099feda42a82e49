//! Renders figure data as SVG. The crate does no I/O, and compiles to WebAssembly.
//!
//! A [`report::Figure`] holds numbers and label keys, a [`Style`] sets their appearance, and
//! [`Labels`] gives the text for each key. [`render_svg`] combines the three. `docs/figures.md`
//! describes the style keys.

mod canvas;
mod colormap;
mod context;
mod document;
mod geometry;
mod graph;
mod image_grid;
mod labels;
mod legend;
mod matrix;
mod number_format;
mod paint;
mod panel_layout;
mod plot;
mod raster;
mod series_style;
mod style;
mod style_keys;
mod text;

pub use document::{FigureSvg, render_slide_svg, render_svg};
pub use graph::validate_diagram;
pub use labels::Labels;
pub use number_format::format_fixed;
pub use style::Style;
pub use style_keys::{UnknownStyleKey, find_unknown_style_keys};
