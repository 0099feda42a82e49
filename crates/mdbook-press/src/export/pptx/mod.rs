//! Assembles a PPTX from pandoc's text and Typst's layout.
//!
//! pandoc puts all paragraphs of a slide in one placeholder, and cannot place a figure or a table
//! between them. Each part therefore moves to a shape of its own, where the PDF has it.

mod equations;
mod package;
mod parts;
mod shapes;

pub use package::Presentation;
pub use parts::{Part, SlideLayout};
