//! The layouts for a phone.

use report::figure::Edge;
use report::{Figure, Graph, Images, Node, Plot, Shape, literal};

use crate::support::{extract_text_lines, read_size, render_layouts};

/// Returns a horizontal chain of `node_count` boxes.
fn create_chain(node_count: u32) -> Graph {
    let graph = (0..node_count).fold(Graph::new(), |graph, index| {
        let node = Node::new(index.to_string(), literal(format!("stage{index}")));
        graph.node(node.shape(Shape::Box).at(index.into(), 0.0))
    });
    (1..node_count)
        .fold(graph, |graph, i| graph.edge(Edge::new((i - 1).to_string(), i.to_string())))
}

#[test]
fn plots_are_stacked_and_each_gets_its_shared_axis() {
    let plot = Plot::new(literal("time"), literal("size")).line("", [(0.0, 0.0), (1.0, 1.0)]);
    let figure = (0..3).fold(Figure::new(), |figure, _| figure.panel("", plot.clone()));
    let layouts = render_layouts(figure, "share_y = true", &[]).unwrap();
    let narrow = layouts.narrow.unwrap();
    let [width, height] = read_size(&narrow);
    assert!(width < 345.0 && height > 3.0 * 165.0, "{width} × {height}");
    let count_titles = |svg| extract_text_lines(svg).iter().filter(|line| *line == "size").count();
    assert_eq!([count_titles(&layouts.wide), count_titles(&narrow)], [1, 3]);
}

#[test]
fn a_long_chain_runs_downwards_and_a_short_one_has_one_layout() {
    let layouts = render_layouts(create_chain(7), "", &[]).unwrap();
    let narrow = layouts.narrow.unwrap();
    let [width, height] = read_size(&narrow);
    assert!(width < 100.0 && height > 7.0 * 38.0, "{width} × {height}");
    assert_eq!(extract_text_lines(&narrow), extract_text_lines(&layouts.wide));
    assert_eq!(render_layouts(create_chain(2), "", &[]).unwrap().narrow, None);
}

#[test]
fn both_layouts_share_each_distinct_image() {
    let pixels: Vec<f32> = (0..40).map(|index| (index % 20) as f32 / 20.0).collect();
    let layouts = render_layouts(Images::new(2, 2).grid(10, &pixels), "", &[]).unwrap();
    let narrow = layouts.narrow.unwrap();
    assert_eq!([&layouts.wide, &narrow].map(|svg| svg.matches("<image ").count()), [5, 0]);
    assert_eq!(narrow.matches(r##"<use href="#fig-image-4""##).count(), 2);
    assert!(layouts.wide.contains(r#"<image id="fig-image-4""#));
}

#[test]
fn a_titled_column_stays_together() {
    let create_plot = |name: &str| Plot::new(literal(name), "");
    let figure = Figure::new()
        .panel(literal("left"), create_plot("upper left"))
        .panel(literal("right"), create_plot("upper right"))
        .panel("", create_plot("lower left"))
        .panel("", create_plot("lower right"));
    let layouts = render_layouts(figure, "x_ticks = false\ny_ticks = false", &[]).unwrap();
    let expected = ["left", "upper left", "lower left", "right", "upper right", "lower right"];
    assert_eq!(extract_text_lines(&layouts.narrow.unwrap()), expected);
}

#[test]
fn narrow_at_places_the_nodes() {
    let style = "narrow_at = { 0 = [0, 0], 1 = [1, 0], 2 = [1, 1], 3 = [0, 1], 4 = [0, 2] }";
    let layouts = render_layouts(create_chain(5), style, &[]).unwrap();
    // Two row spacings, one node and the margins.
    assert_eq!(read_size(&layouts.narrow.unwrap())[1], 2.0 * 80.0 + 38.0 + 12.0);
}
