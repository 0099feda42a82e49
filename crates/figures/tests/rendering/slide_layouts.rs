//! The layout for a slide.

use figures::{Labels, Style, render_slide_svg, render_svg};
use report::{Figure, Plot, literal};

use crate::support::{extract_text_lines, read_size};

/// Returns the page's and the slide's SVG of `panel_count` square plots.
fn render_for_page_and_slide(panel_count: usize) -> [String; 2] {
    let plot = Plot::new("", "").line("", [(0.0, 0.0), (1.0, 1.0)]).equal_units();
    let add_panel =
        |figure: Figure, _| figure.panel(literal("a title of five words"), plot.clone());
    let figure = (0..panel_count).fold(Figure::new(), add_panel);
    let labels = Labels { language: "en".into(), alt: "Lines".into(), labels: [].into() };
    let style = Style::default();
    let page = render_svg(&figure, &style, &labels, "fig").unwrap().wide;
    [page, render_slide_svg(&figure, &style, &labels, "fig").unwrap()]
}

#[test]
fn a_tall_figure_gets_lower_and_keeps_its_titles_on_one_line() {
    let [page, slide] = render_for_page_and_slide(4);
    let [page_height, slide_height] = [&page, &slide].map(|svg| read_size(svg)[1]);
    assert!(slide_height < 0.6 * page_height, "{page_height}, {slide_height}");
    let lines = extract_text_lines(&slide);
    assert_eq!(lines.iter().filter(|line| *line == "a title of five words").count(), 4);
}

#[test]
fn a_low_figure_is_the_same_as_on_the_page() {
    let [page, slide] = render_for_page_and_slide(3);
    assert_eq!(page, slide);
}
