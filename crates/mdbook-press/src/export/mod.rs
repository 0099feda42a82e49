//! Documents other than the site: the book as a PDF, each chapter's slides, and homework.
//!
//! ```text
//! expanded page ─► fragment (HTML) ─► pandoc ─► Typst markup ─► Typst ─► PDF, PNG, layout
//!                                        └────► PPTX text ────────────────► PPTX ◄──┘
//! ```

mod book_pdf;
mod fonts;
mod formula_errors;
mod fragment;
mod homework;
mod output;
mod page_html;
mod pptx;
mod slides;
mod tex_host;
mod typesetter;

pub use book_pdf::{list_book_files, render_book_pdfs};
pub use homework::{Assignment, InstanceFactory, render_homework};
pub use output::{ensure_replaceable, write_exports};
pub use slides::{list_deck_files, render_decks, report_missing_decks};
pub use tex_host::TexHost;
pub use typesetter::Typesetter;
