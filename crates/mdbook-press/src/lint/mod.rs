//! The checks that need no results.

mod decks;
mod errors;
mod outlines;
mod solution_leaks;
mod style;

pub use decks::{find_deck_errors, find_deck_style_violations, list_embedded_chapters};
pub use errors::{find_errors, find_unused_problems};
pub use outlines::{outline_decks, outline_pages};
pub use solution_leaks::{find_misplaced_solution_code, find_solution_only_values};
pub use style::find_style_violations;
