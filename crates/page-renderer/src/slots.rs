//! Slots: HTML that mdBook must not see, and that replaces a placeholder in its output.

use std::collections::{BTreeMap, HashMap};

use itertools::intersperse;

use crate::marker::EDITION_ROOT;

/// Stores `html` in `slots` under a hash of `key`, and returns its placeholder.
///
/// Markdown and the search index see only `fallback_text`, which the placeholder holds.
pub fn create_slot(
    slots: &mut BTreeMap<String, String>,
    key: &str,
    html: String,
    fallback_text: &str,
) -> String {
    let name = blake3::hash(key.as_bytes()).to_hex()[..24].to_owned();
    let placeholder = format!("<span data-slot=\"{name}\">{fallback_text}</span>");
    slots.insert(name, html);
    placeholder
}

/// Replaces each slot's placeholder in `html`, the page at `path`, by that slot's HTML.
pub fn fill_slots(path: &str, html: &str, slots: &HashMap<&str, &str>) -> String {
    const PLACEHOLDER_START: &str = "<span data-slot=\"";
    let path_to_edition_root = "../".repeat(path.matches('/').count());
    let mut pieces = html.split(PLACEHOLDER_START);
    // The print page has tens of megabytes, so the output is allocated once, at its final size.
    let mut parts = Vec::from_iter(pieces.next());
    for piece in pieces {
        let slot = piece.split_once('"').and_then(|(name, _)| slots.get(name));
        match slot.zip(piece.split_once("</span>")) {
            Some((slot, (_, rest))) => {
                parts.extend(intersperse(slot.split(EDITION_ROOT), &path_to_edition_root));
                parts.push(rest);
            }
            None => parts.extend([PLACEHOLDER_START, piece]),
        }
    }
    parts.concat()
}
