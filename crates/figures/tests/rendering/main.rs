//! Integration tests of the public API, with one module per feature.

mod gallery;
mod graphs;
mod labels;
mod narrow_layouts;
mod plots;
mod robustness;
mod slide_layouts;
mod support;
mod validation;
