//! Helpers that the integration tests share.

use figures::{FigureSvg, Labels, render_svg};
use report::Figure;
use roxmltree::{Document, Node};

/// Returns the wide layout of [`render_layouts`].
pub fn render_figure(
    figure: impl Into<Figure>,
    style_toml: &str,
    labels: &[(&str, &str)],
) -> anyhow::Result<String> {
    Ok(render_layouts(figure, style_toml, labels)?.wide)
}

/// Renders `figure` with the style `style_toml` and the `(key, text)` pairs in `labels`. The alt
/// text contains characters that must be escaped.
pub fn render_layouts(
    figure: impl Into<Figure>,
    style_toml: &str,
    labels: &[(&str, &str)],
) -> anyhow::Result<FigureSvg> {
    let labels = labels.iter().map(|&(key, text)| (key.into(), text.into())).collect();
    let labels = Labels { language: "en".into(), alt: "\"<a>\"\n\n& b".into(), labels };
    render_svg(&figure.into(), &toml::from_str(style_toml)?, &labels, "fig")
}

/// Returns the content of each `<text>` element in `svg`, with `|` between its runs.
pub fn extract_text_lines(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let join_runs = |element: Node| {
        let runs = element.descendants().filter(Node::is_text).filter_map(|node| node.text());
        itertools::join(runs, "|")
    };
    document.descendants().filter(|node| node.has_tag_name("text")).map(join_runs).collect()
}

/// Parses `list`, whose numbers are separated by spaces or commas.
pub fn parse_numbers(list: &str) -> Vec<f64> {
    list.split([' ', ',']).map(|number| number.parse().unwrap()).collect()
}

/// Returns the `[width, height]` of `svg`, in pixels.
pub fn read_size(svg: &str) -> [f64; 2] {
    let document = Document::parse(svg).unwrap();
    ["width", "height"]
        .map(|name| document.root_element().attribute(name).unwrap().parse().unwrap())
}
