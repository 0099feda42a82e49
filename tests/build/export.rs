//! `export pdf` and `export slides`, read back by Poppler and an XML parser.

use std::fs;

use crate::book::{CommandOutput, TestBook, assert_contains};
use crate::exported::{
    find_pptx_overflows, find_words_in_margins, read_pdf_pages, read_pptx_slides, run_poppler,
};

const DECK_PATH: &str = "src/en/slides/first.md";
const DECK: &str = r"## The size is << g.size | fixed(1) >>

![](#eq-size)

- <% claim grows %>It grows<% endclaim %>, as [](#fig-curve) shows for $t \in \R$.
- The name is << g.name >>.

::: notes
Ask about the size.
:::

## The curve

![](#fig-curve)

::: notes
Point at the curve.
:::

## The table

![](#tab-sizes)

::: notes
Read the rows.
:::
";
/// Text that means something to TeX, Typst, Markdown, HTML or XML.
const MARKUP_LIKE_TEXT: &str = r#"#panic("x") $a_b$ \emph{c} *d* <e> & @f [g] // h -- `i`"#;

/// Returns a copy of the fixture with the export tools, and a deck for its first chapter.
fn create_book() -> TestBook {
    let book = TestBook::with_export_tools();
    book.write_file(DECK_PATH, DECK);
    book.write_file("src/zh/slides/first.md", DECK);
    book
}

/// Runs `xtask export` with the space-separated `arguments` and `--out out`.
fn run_export(book: &TestBook, arguments: &str) -> CommandOutput {
    let arguments = ["export"].into_iter().chain(arguments.split(' ')).chain(["--out", "out"]);
    book.run_xtask(&arguments.collect::<Vec<_>>())
}

fn read_exported_pages(book: &TestBook, name: &str) -> Vec<String> {
    read_pdf_pages(&book.root.join("out").join(name))
}

fn set_course_and_author(book: &TestBook, course: &str, author: &str) {
    book.replace_in_file("book.toml", "[book]", &format!("[book]\nauthors = ['{author}']"));
    book.replace_in_file("book.toml", "solutions =", &format!("course = '{course}'\nsolutions ="));
}

#[test]
fn the_pdf_has_a_cover_contents_running_heads_and_linked_references() {
    let book = create_book();
    set_course_and_author(&book, "Statistics 101", "Ada Lovelace");
    book.append_to_file("src/en/first.md", &"\nA paragraph that fills the page.\n".repeat(60));
    book.append_to_file("src/en/second.md", "\nSee [](first.md#details) and [](first.md#eq-size).");
    book.build();
    run_export(&book, "pdf").assert_success().assert_jobs_run(&[]);

    let pages = read_exported_pages(&book, "en.pdf");
    assert_contains(&pages[0], &["A tiny book", "Statistics 101", "Ada Lovelace"]);
    assert_contains(&pages[1], &["Contents", "1 First 3", "1.1 Details"]);
    assert_contains(&pages[2], &["Chapter 1", "See (1.1), Figure 1.1, Table 1.1", "ℝ", "year"]);
    assert!(
        pages[3].starts_with("4 1 First") && pages[4].starts_with("1.1 Details 5"),
        "{pages:?}"
    );
    assert_contains(&pages.concat(), &["Confidential", "pub fn grow", "Details (§1.1) and (1.1)"]);
    let path = book.root.join("out/en.pdf");
    let outline = run_poppler("pdftohtml", &["-xml", "-stdout", "-i"], &path);
    let (text, bookmarks) = outline.split_once("<outline>").unwrap();
    assert_contains(bookmarks, &["<item page=\"3\">1 First", "<item page=\"3\">1.1 Details"]);
    assert_contains(text.rsplit("<page ").next().unwrap(), &["html#3\">"]);
    assert_eq!(run_poppler("pdfimages", &["-list"], &path).lines().count(), 2, "a raster image");
    assert_eq!(find_words_in_margins(&path, 60.0), [""; 0]);
    // This word is only in a figure, where Typst needs a static font to draw it.
    book.replace_in_file("src/zh/first.md", "\"year\": \"年份", "\"year\": \"横轴");
    run_export(&book, "pdf --language zh").assert_success();
    assert_contains(&book.read_pdf_text("out/zh.pdf"), &["目录", "横轴", "解答"]);
    let fonts = run_poppler("pdffonts", &[], &book.root.join("out/zh.pdf"));
    assert_contains(&fonts, &["NotoSansCJKsc-W400", "NotoSansCJKsc-W600"]);
}

#[test]
fn options_leave_out_chapters_listings_and_solutions() {
    let book = create_book();
    let arguments = "pdf first --language en --student --no-listings --paper us-letter";
    run_export(&book, arguments).assert_success();
    let text = book.read_pdf_text("out/en.pdf");
    assert_contains(
        &text,
        &["Student edition", "What is the secret?", "crates/used/src/lib.rs", "in Chapter 2"],
    );
    for omitted in ["Confidential", "The answer", "fn grow", "fn main"] {
        assert!(!text.contains(omitted), "{omitted:?} is in:\n{text}");
    }
    assert_contains(&run_poppler("pdfinfo", &[], &book.root.join("out/en.pdf")), &["612 x 792"]);
    assert!(!book.root.join("out/zh.pdf").exists());
}

#[test]
fn an_instructors_own_markdown_prints() {
    let book = create_book();
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='4000' height='400'>\
               <text y='300' font-size='300' font-family='Open Sans'>Board</text></svg>";
    book.write_file("src/shared/a board.svg", svg);
    book.append_to_file("src/shared/macros.txt", r"\pair:\langle #1, #2 \rangle");
    book.append_to_file("src/en/SUMMARY.md", "\n# Extras\n\n- [Untitled notes](notes/own.md)");
    let page = r"No heading[^n], but $\pair{a}{b}$ and $\text{<< 3000 >> of <<1e-4 | sci(1)>>} = << 3000 >> + << 1e-4 | sci(1) >>$ and ![a photo](https://example.org/a.png).

![](<../../shared/a board.svg>)

> [!WARNING]
> Mind the gap.

<details><summary>More</summary>

Folded text.
</details>

---

\begin{align} a &= b \label{one} \\ c &= d \label{two} \end{align}

By \eqref{two}, and [](../first.md#fig-curve).

[^n]: A footnote.
";
    let wide_formula = format!("\n$$ {} z $$\n", "x + y + ".repeat(20));
    book.write_file("src/en/notes/own.md", [page, &wide_formula].concat());
    run_export(&book, "pdf --language en").assert_success();
    let text = book.read_pdf_text("out/en.pdf");
    let expected = ["Extras", "Untitled notes", "⟨", "[a photo]", "Board", "Careful Mind the gap."];
    assert_contains(&text, &expected);
    assert_contains(&text.replace(' ', ""), &["3,000of1×10⁻⁴=3,000+1×10−4"]);
    assert_contains(&text, &["Folded text.", "(1)", "By (2), and Figure 1.1.", "A footnote."]);
    assert_eq!(find_words_in_margins(&book.root.join("out/en.pdf"), 60.0), [""; 0]);
}

#[test]
fn a_formula_that_pandoc_cannot_convert_is_an_error_at_its_line() {
    let book = create_book();
    let page = r"# Second

Inline $\R \raisebox{1em}{up}$, and $x$.

$$ \raisebox{1em}{<< 3000 >>}
   = y \label{eq-up} $$
";
    book.write_file("src/en/second.md", page);
    let output = run_export(&book, "pdf second --language en").assert_failure();
    assert_contains(&output.text, &["src/en/second.md:3: pandoc", "src/en/second.md:5: pandoc"]);
    assert_eq!(output.text.matches("cannot convert").count(), 2, "{}", output.text);
}

#[test]
fn text_fills_the_page_on_which_a_figure_does_not_fit() {
    let book = create_book();
    let figure = r#"<% figure "growth/curve", alt="A curve.", labels={"year": "t", "size": "s"} %>
The caption.
<% endfigure %>

The sequel.
"#;
    book.write_file(
        "src/en/second.md",
        ["# Second\n\n", &"A line.\n\n".repeat(24), figure].concat(),
    );
    run_export(&book, "pdf second --language en").assert_success();
    let pages = read_exported_pages(&book, "en.pdf");
    assert_contains(&pages[2], &["A line. The sequel."]);
    assert_contains(&pages[3], &["Figure 2.1 The caption."]);
}

#[test]
fn a_deck_has_editable_equations_fallback_pictures_and_notes() {
    let book = create_book();
    let formula = r"\R, \tfrac12 p \log \bar x + \underbrace{\underset{a}{b}}_c$";
    book.replace_in_file(DECK_PATH, r"\R$", formula);
    run_export(&book, "slides").assert_success().assert_output_contains(&["Skipping `second`"]);
    let names: Vec<_> = book.read_files("out").into_keys().collect();
    assert_eq!(names[1..], ["en/first.pdf", "en/first.pptx", "zh/first.pdf", "zh/first.pptx"]);

    let pages = read_exported_pages(&book, "en/first.pdf");
    assert_eq!(pages.len(), 4);
    assert_contains(&pages[0], &["First", "A tiny book · Chapter 1"]);
    assert_contains(&pages[1], &["(1.1)", "It grows, as Figure 1.1 shows"]);
    assert_contains(&pages[2], &["year", "Figure 1.1"]);
    assert!(!pages.concat().contains("A caption") && !pages.concat().contains("Ask about"));

    let slides = read_pptx_slides(&book.root.join("out/en/first.pptx"));
    let notes: Vec<_> = slides.iter().map(|slide| &slide.notes).collect();
    assert_eq!(notes, ["", "Ask about the size.", "Point at the curve.", "Read the rows."]);
    assert_contains(&slides[1].xml, &["<m:oMathPara", "double-struck", "<mc:Fallback>"]);
    let accent = "<m:chr m:val=\"\u{305}\"";
    let brace = ["</m:groupChrPr><m:e><m:limLow>", "</m:limLow></m:e></m:groupChr>"];
    assert_contains(&slides[1].xml, &[">\u{2009}log\u{2009}<", "<m:type m:val=\"bar\"", accent]);
    assert_contains(&slides[1].xml, &brace);
    let [(_, png), (_, svg)] = &slides[2].images[..] else { panic!("expected a PNG and an SVG") };
    assert!(png.starts_with(b"\x89PNG") && svg.starts_with(b"<svg"));
    assert_contains(&slides[2].xml, &["descr=\"Size against time.\""]);
    assert_eq!(slides[3].xml.matches("<a:tc>").count(), 6);
    for slide in &slides {
        assert_eq!(find_pptx_overflows(&slide.xml), [""; 0]);
    }
}

#[test]
fn a_parameter_changes_the_deck_and_a_false_claim_stops_every_export() {
    let book = create_book();
    let read_title = |arguments| {
        run_export(&book, arguments).assert_success();
        read_exported_pages(&book, "en/first.pdf")[1].split(' ').nth(3).unwrap().to_owned()
    };
    book.write_file("longer.toml", "[growth]\nyears = 9");
    assert_ne!(
        read_title("slides first --language en"),
        read_title("slides first --language en --params longer.toml")
    );

    let files = book.read_files("out");
    book.replace_in_file(
        "src/shared/first.toml",
        "[conditions]",
        "[conditions]\nhuge = 'g.size > 1e9'",
    );
    book.replace_in_file(DECK_PATH, "claim grows", "claim huge");
    run_export(&book, "slides")
        .assert_failure()
        .assert_output_contains(&["src/en/slides/first.md:5: the claim `huge` is false"]);
    book.build();
    book.replace_in_file("src/en/first.md", "claim grows", "claim huge");
    run_export(&book, "pdf")
        .assert_failure()
        .assert_output_contains(&["src/en/first.md:4: the claim"]);
    assert!(book.read_files("out") == files);
}

#[test]
fn a_deck_embeds_blocks_of_a_chapter_that_is_not_selected() {
    let book = create_book();
    run_export(&book, "slides second")
        .assert_failure()
        .assert_jobs_run(&[])
        .assert_output_contains(&["the chapter `second` has no slides", "src/en/slides/second.md"]);
    book.write_file("src/en/slides/second.md", "## Recall\n\n![](first.md#ex-secret)\n");
    run_export(&book, "slides second").assert_success();
    let pages = read_exported_pages(&book, "en/second.pdf");
    assert_contains(&pages[1], &["Exercise 1.1", "What is the secret?"]);
    assert!(!pages[1].contains("Confidential") && !book.root.join("out/en/first.pdf").exists());
}

#[test]
fn a_slide_that_overflows_is_an_error() {
    let book = create_book();
    let cases = [
        format!("## Long\n\n{}", "- A line.\n".repeat(25)),
        format!("## Wide\n\n$$ {} z $$\n", "x + y + ".repeat(30)),
        format!("## {}\n", "A title that goes on. ".repeat(12)),
        format!("## Unbreakable\n\n{}\n", "W".repeat(200)),
    ];
    book.write_file(DECK_PATH, cases.join("\n"));
    let expected = [1, 29, 33, 35].map(|line| format!("{DECK_PATH}:{line}: this slide overflows"));
    run_export(&book, "slides first --language en")
        .assert_failure()
        .assert_output_contains(&expected.each_ref().map(String::as_str));
    assert!(!book.root.join("out").exists());
}

#[test]
fn the_pptx_overflow_check_can_fail() {
    let book = create_book();
    run_export(&book, "slides first --language en").assert_success();
    let xml = &read_pptx_slides(&book.root.join("out/en/first.pptx"))[1].xml;
    let edits = [
        (xml.replace("sz=\"2000\"", "sz=\"6000\""), "too small for its text"),
        (xml.replace("<a:off x=\"", "<a:off x=\"9"), "leaves the slide"),
        (xml.replacen("\"/></a:xfrm>", "0\"/></a:xfrm>", 1), "overlaps"),
    ];
    for (edited_xml, fault) in edits {
        assert_contains(&find_pptx_overflows(&edited_xml).concat(), &[fault]);
    }
}

#[test]
fn users_text_stays_text() {
    let book = create_book();
    set_course_and_author(&book, MARKUP_LIKE_TEXT, "= 张三");
    book.write_file("name.txt", MARKUP_LIKE_TEXT);
    run_export(&book, "pdf first --language en").assert_success();
    run_export(&book, "slides first --language en").assert_success();
    let remove_spaces = |text: &str| text.replace(' ', "");
    let count_occurrences =
        |text: &str| remove_spaces(text).matches(&remove_spaces(MARKUP_LIKE_TEXT)).count();
    let pages = read_exported_pages(&book, "en.pdf");
    assert_contains(&pages[0], &[MARKUP_LIKE_TEXT, "= 张三"]);
    assert!(count_occurrences(&pages[2..].concat()) >= 4, "{pages:?}");
    let pages = read_exported_pages(&book, "en/first.pdf");
    assert_eq!(pages.iter().map(|page| count_occurrences(page)).collect::<Vec<_>>(), [1, 1, 0, 2]);
    assert_contains(&pages[0], &["= 张三"]);
    let slides = read_pptx_slides(&book.root.join("out/en/first.pptx"));
    assert_contains(&slides[0].xml, &[r"$a_b$ \emph{c} *d* &lt;e&gt; &amp;"]);
}

#[test]
fn an_export_replaces_only_its_own_unedited_files() {
    let book = create_book();
    book.write_file("out/en.pdf", "mine");
    run_export(&book, "pdf second")
        .assert_failure()
        .assert_jobs_run(&[])
        .assert_output_contains(&["refusing to overwrite out/en.pdf: no export wrote it"]);
    fs::rename(book.root.join("out/en.pdf"), book.root.join("out/mine.pdf")).unwrap();
    for language in ["en", "zh", "en"] {
        run_export(&book, &format!("pdf second --language {language}")).assert_success();
    }
    assert!(book.read_files("out").into_keys().eq([
        ".press-exports",
        "en.pdf",
        "mine.pdf",
        "zh.pdf"
    ]));
    book.write_file("out/zh.pdf", "annotated");
    run_export(&book, "pdf second").assert_failure().assert_output_contains(&["has been edited"]);
    assert_eq!(book.read_file("out/zh.pdf"), "annotated");
}

#[test]
fn check_lints_decks_and_build_ignores_them() {
    let book = TestBook::new();
    book.write_file("src/zh/slides/first.md", DECK);
    // As a Windows editor saves it.
    book.write_file(DECK_PATH, format!("\u{feff}{}", DECK.replace('\n', "\r\n").trim_end()));
    let output = book.run_xtask(&["check"]);
    assert!(!output.text.contains("slides/"), "{}", output.text);
    let cases = [
        ("#fig-curve)\n", "#fig-curv)\n", ":14: dead link: first.md has no anchor `fig-curv`"),
        ("#fig-curve)\n", "#details)\n", ":14: first.md has no numbered block"),
        ("![](#fig-curve)", "See ![](#fig-curve)", ":14: an embedded block stands alone"),
        ("![](#fig-curve)", "$$ x \\label{eq-own} $$", ":14: a deck numbers nothing"),
        ("![](#fig-curve)", "![](#tab-sizes)", "but src/en/slides/first.md:12 has slide 2 with"),
        ("::: notes\nPoint at the curve.\n:::", "", ":12: this slide has no `::: notes`"),
        ("curve.\n:::", "curve.", ":16: these notes need a closing `:::`"),
        ("## The size", "# The size", ":1: a deck begins with a slide's title"),
        ("g.name", "g.solutions.secret", ":6: "),
        ("Read the rows.", "It is 0.25.", ":25: "),
    ];
    for (old, new, expected) in cases {
        book.write_file(DECK_PATH, DECK.replacen(old, new, 1));
        book.run_xtask(&["check"]).assert_failure().assert_output_contains(&[DECK_PATH, expected]);
    }
    book.write_file(DECK_PATH, "<% unclosed");
    book.build();
    assert!(book.read_files("book").keys().all(|path| !path.contains("slides")));
    assert!(!book.root.join(".toolbox").exists());
}
