//! Markdown and TeX as instructors paste them, through the real build and KaTeX.

use crate::book::{TestBook, assert_contains};

/// The page that each test appends to, which has seven lines.
const PAGE: &str = "src/en/second.md";

/// Appends `markdown` to the page, builds it, and returns the HTML that it became.
fn render_markdown(book: &TestBook, markdown: &str) -> String {
    book.append_to_file(PAGE, &format!("<hr id=\"start\">\n\n{markdown}"));
    book.run_xtask(&["build", "--language", "en"]).assert_success();
    let page = book.read_file("book/en/second.html");
    let (_, content) = page.split_once("<hr id=\"start\">").unwrap();
    content.split("</main>").next().unwrap().to_owned()
}

/// Returns the TeX of each formula that KaTeX typeset in `html`.
fn list_formulas(html: &str) -> Vec<&str> {
    let annotations = html.split("application/x-tex\">").skip(1);
    annotations.map(|rest| rest.split("</annotation>").next().unwrap()).collect()
}

#[test]
fn bracket_delimiters_are_formulas() {
    let markdown = r"For a sample \(x_i\), the loss is \[ \ell_i = -\log D(x_i) \] and mdBook spells it \\( x_i \\). See \[12\].";
    let html = render_markdown(&TestBook::new(), markdown);
    assert_eq!(list_formulas(&html), ["x_i", r"\ell_i = -\log D(x_i)", "x_i"]);
    assert_eq!(html.matches("katex-display").count(), 1);
    assert_contains(&html, &["See [12]."]);
}

#[test]
fn environments_take_the_chapters_numbers() {
    let markdown = r"\begin{align}
u &= x + y \label{eq:sum} \\
v &= x - y \label{eq:difference}
\end{align}

Add \eqref{eq:sum} to [](#eq:difference), by~\ref{eq:one} and $\eqref{eq:b}$.

\begin{equation}
\label{eq:one} w \overset{\eqref{eq:sum}}{=} 1
\end{equation}

$$
\begin{aligned} a &= 1 \label{eq:a} \\ b &= 2 \label{eq:b} \end{aligned}
$$

\begin{gather} c \\ d \end{gather}";
    let html = render_markdown(&TestBook::new(), markdown);
    assert_contains(
        &html,
        &[
            "Add <a href=\"#eq:sum\">(2.1)</a> to <a href=\"#eq:difference\">(2.2)</a>",
            "<a href=\"#eq:one\">2.3</a> and <a href=\"#eq:b\">(2.5)</a>",
            "id=\"eq:sum\"",
            "id=\"eq:difference\"",
            "id=\"eq:b\"",
        ],
    );
    let formulas = list_formulas(&html);
    assert_eq!(formulas.len(), 4);
    assert_contains(formulas[0], &[r"x + y \tag{2.1}", r"x - y \tag{2.2}"]);
    assert_contains(formulas[1], &[r"\text{(2.1)}", r"\tag{2.3}"]);
    // KaTeX marks the rows that it would number itself with this class.
    assert!(!html.contains("class=\"eqn-num"));
}

#[test]
fn tex_quotes_hide_no_formula() {
    let html = render_markdown(
        &TestBook::new(),
        "The generator is ``blind'' here, since $\\nabla V = 0$.\n\n$$\na^2 + b^2 = c^2\n$$",
    );
    assert_eq!(list_formulas(&html), [r"\nabla V = 0", "a^2 + b^2 = c^2"]);
}

#[test]
fn shift_operators_stay_as_typed() {
    let markdown = "The batch size is `1 << 4 >> 2`, and $s << \\theta$.\n\n```cpp\nstd::cout << loss << \"\\n\";\n```\n\n\
                    `<< growth.size >>`, <% raw %>`<< growth.size >>` and <% if %><% endraw %>.";
    let html = render_markdown(&TestBook::new(), markdown);
    assert_eq!(list_formulas(&html), [r"s &lt;&lt; \theta"]);
    assert_contains(
        &html,
        &[
            "<code>1 &lt;&lt; 4 &gt;&gt; 2</code>",
            "std::cout &lt;&lt; loss &lt;&lt; ",
            "<code>8</code>, <code>&lt;&lt; growth.size &gt;&gt;</code> and &lt;% if %&gt;.",
        ],
    );
}

#[test]
fn prompts_and_prices_are_not_formulas() {
    let markdown = "~~~console\n$ python train.py\n~~~\n\nOr:\n\n    $ python train.py\n\nIt costs $50 per student and $20 per copy.";
    let html = render_markdown(&TestBook::new(), markdown);
    assert_eq!(html.matches(">$ python train.py\n</code></pre>").count(), 2);
    assert_contains(&html, &["It costs $50 per student and $20 per copy."]);
}

#[test]
fn comments_affect_neither_the_build_nor_the_numbering() {
    let markdown = "<!-- On the exam. Costs $5. << growth.removed_value >>\n\
                    <% exercise \"retired\" %>Old.<% solution %>Old answer.<% endexercise %>\n-->\n\n\
                    <% exercise \"new\" %>New.<% endexercise %>";
    let html = render_markdown(&TestBook::new(), markdown);
    assert!(
        html.contains("Exercise 2.1") && !html.contains("exam") && !html.contains("Old"),
        "{html}"
    );
}

#[test]
fn listings_stay_inside_their_containers() {
    let markdown = "1. Save this file:\n\n   ```text\n   {{#include ../../crates/used/src/lib.rs}}\n   ```\n\n2. Build again.\n\n\
                    > [!TIP]\n> << listing(\"crates/used/src/lib.rs\") >>\n>\n> Still in the tip.\n> $$\n> x > 1\n> $$";
    let html = render_markdown(&TestBook::new(), markdown).replace('\n', "");
    let (list, tip) = html.split_once("</ol>").unwrap();
    assert_contains(list, &["powf(years)}</code></pre></li><li><p>Build again.</p>"]);
    assert_contains(
        tip.split("</blockquote>").next().unwrap(),
        &["powf(years)", "<p>Still in the tip."],
    );
    assert_eq!(list_formulas(tip), ["x &gt; 1"]);
}

#[test]
fn missing_and_local_images_are_errors() {
    let book = TestBook::new();
    book.append_to_file(PAGE, "A <img src=\"missing.png\" alt=\"A slide\"> ![A slide](C:/course/slide.png) ![截图](img/课堂 截图.png)");
    book.run_xtask(&["build"]).assert_failure().assert_output_contains(&[
        "second.md:9: dead link: there is no file src/en/missing.png",
        "second.md:9: `C:/course/slide.png` is a path on one computer",
        "second.md:9: dead link: there is no file src/en/img/课堂 截图.png",
    ]);
}

#[test]
fn existing_images_are_published_with_readable_alt_text() {
    let book = TestBook::new();
    book.write_file("src/shared/board.png", "image");
    book.write_file("src/en/img/课堂 截图.png", "image");
    let html = render_markdown(
        &book,
        r"![The density $p_\theta(x)$](../shared/board.png) ![截图](img/课堂 截图.png)",
    );
    assert_contains(
        &html,
        &["src=\"../shared/board.png\"", "alt=\"The density pθ(x)\"", "alt=\"截图\""],
    );
    let files = book.read_files("book");
    assert!(files.contains_key("shared/board.png") && files.contains_key("en/img/课堂 截图.png"));
}

#[test]
fn endless_template_is_refused_at_the_limit() {
    let book = TestBook::new();
    let loops = "<% for i in range(1000) %><% for j in range(1000) %><% for k in range(1000) %>";
    book.append_to_file(PAGE, &format!("{loops}<% endfor %><% endfor %><% endfor %>"));
    book.run_xtask(&["build"])
        .assert_failure()
        .assert_output_contains(&["second.md:9: ", "limit of 2000000 steps"]);
}
