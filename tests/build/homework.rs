//! `cargo xtask export homework`.

use std::collections::BTreeSet;

use crate::book::{CommandOutput, TestBook, assert_contains};
use crate::exported::find_words_in_margins;

const EXERCISES: &str = r#"
<% exercise "product" %>
Multiply << problem.a >> by << problem.b >>, as in [](#eq-size).
<% solution %>
The product is << answers.product >>.
<% endexercise %>

<% exercise "rate" %>
At rate << g.params.rate >>, what is the size in [](#eq-size), plus the secret offset?
<% solution %>
The sum is << answers.sum >>.
<% endexercise %>
"#;

const PROBLEMS: &str = r#"
[problems.product]
given.a = { value = 2, min = 2, max = 40 }
given.b = { value = 3, choices = [2, 3, 5] }
require = "a != b"
answers.product = "a * b"

[problems.rate]
params."growth.rate" = { min = -1, max = 9 }
answers.sum = "g.solutions.secret"
"#;

fn create_book(roster: &str) -> TestBook {
    let book = TestBook::with_export_tools();
    book.append_to_file("src/en/first.md", EXERCISES);
    book.append_to_file("src/shared/first.toml", PROBLEMS);
    book.replace_in_file("book.toml", "solutions = true", "solutions = false");
    book.write_file("course/roster.csv", roster);
    let exercises = r#"["first#product", "first.html#ex-rate", "first#secret"]"#;
    book.write_file(
        "course/1.toml",
        format!("title = 'Week #1'\nroster = 'roster.csv'\nexercises = {exercises}"),
    );
    book
}

fn export_homework(book: &TestBook, output_directory: &str) -> CommandOutput {
    book.run_xtask(&["export", "homework", "course/1.toml", "--out", output_directory])
}

#[test]
fn each_student_gets_own_numbers_with_the_right_answers() {
    let roster: String = (0..8).map(|index| format!("s{index},Student {index}\n")).collect();
    let book = create_book(&format!("id,name\n{roster}"));
    // The chapter's other experiments feed none of these exercises.
    export_homework(&book, "out")
        .assert_success()
        .assert_jobs_run(&["growth"])
        .assert_output_contains(&[
            "first#product varies by student",
            "first#secret is the same for everyone",
        ]);
    let answers = book.read_file("out/answers.csv");
    let (header, rows) = answers.split_once('\n').unwrap();
    assert!(
        header.starts_with("id,name,") && header.ends_with("first#product product,first#rate sum")
    );
    let mut variants = BTreeSet::new();
    for row in rows.lines() {
        let cells: Vec<&str> = row.split(',').collect();
        let [a, b, rate, product, sum] = [2, 3, 4, 5, 6].map(|i| cells[i].parse::<i64>().unwrap());
        assert!(product == a * b && product != 6 && a != b, "{row}");
        assert!(sum == rate.pow(3) + 123 && rate > 0 && rate != 2, "{row}");
        variants.insert((a, b, rate));

        let sheet = book.read_pdf_text(&format!("out/sheets/{}.pdf", cells[0]));
        let question = format!("Multiply {a} by {b}, as in (1.1)");
        assert_contains(&sheet, &["Week #1", cells[1], &question, &format!("= {}", rate.pow(3))]);
        assert!(
            !["product is", "Confidential", "Answer key"].iter().any(|text| sheet.contains(text))
        );
        let key = book.read_pdf_text(&format!("out/keys/{}.pdf", cells[0]));
        assert_contains(&key, &["Answer key", &question, &format!("The product is {product}.")]);
    }
    assert_eq!(variants.len(), 8);
}

#[test]
fn late_enrolment_changes_no_other_sheet_and_names_stay_text() {
    let book = create_book("id,name\na,Ada\nz,Zoe\n");
    export_homework(&book, "before").assert_success();
    let long_name = "W".repeat(200);
    book.write_file(
        "course/roster.csv",
        format!("\u{feff}Week 1\r\n\r\nName;ID\r\nZoe;z\r\n=1+1 #panic() $x$ 李;../m\r\nAda;a\r\n{long_name};w\r\n;Total"),
    );
    export_homework(&book, "after")
        .assert_success()
        .assert_output_contains(&["roster.csv:8: `Total` has no name"]);
    let after = book.read_files("after");
    for (path, bytes) in book.read_files("before").iter().filter(|(path, _)| path.ends_with(".pdf"))
    {
        assert!(after[path] == *bytes, "{path} changed");
    }
    assert_contains(
        &book.read_pdf_text("after/sheets/%2E.%2Fm.pdf"),
        &["=1+1 #panic() $x$ 李", "../m"],
    );
    assert_contains(&book.read_file("after/answers.csv"), &["../m,'=1+1 #panic()"]);
    assert_eq!(find_words_in_margins(&book.root.join("after/sheets/w.pdf"), 60.0), [""; 0]);

    let arguments = ["export", "homework", "course/1.toml", "--student", "--out", "handout"];
    book.run_xtask(&arguments).assert_success();
    assert!(book.read_files("handout").keys().all(|path| path.starts_with(['s', '.'])));
}

#[test]
fn bad_input_is_refused_before_anything_runs() {
    let book = create_book("id\na\n");
    let assert_refused = |output_directory: &str, expected: &str| {
        export_homework(&book, output_directory)
            .assert_failure()
            .assert_jobs_run(&[])
            .assert_output_contains(&[expected]);
        assert!(!book.root.join(output_directory).exists());
    };
    assert_refused("book/homework", "students could read the keys");
    book.write_file("site/.press-files", "");
    assert_refused("site/en/homework", "students could read the keys");
    book.replace_in_file("src/en/first.md", "problem.b", "answers.product");
    assert_refused("out", "`answers` can be read only inside a problem's solution");
    book.replace_in_file("course/1.toml", "#product", "#produc");
    assert_refused("out", "course/1.toml:3: `first` has no exercise `produc`");
    book.write_file("course/roster.csv", "id\na\nb\na\n");
    assert_refused("out", "roster.csv:4: duplicate id `a`, first on line 2");
    book.write_file("course/roster.csv", b"id,name\n1,\xc0\xee\n");
    assert_refused("out", "roster.csv:2: the file is not UTF-8");
    book.write_file("course/roster.XLSX", b"PK\x03\x04\xff");
    book.replace_in_file("course/1.toml", "roster.csv", "roster.XLSX");
    assert_refused("out", "roster.XLSX:1: the roster is a workbook");
}

#[test]
fn unsatisfiable_problem_is_an_error_at_its_line() {
    let book = create_book("id\na\n");
    book.replace_in_file("src/shared/first.toml", "a != b", "a * b == 6");
    export_homework(&book, "out")
        .assert_failure()
        .assert_output_contains(&["src/shared/first.toml:14", "none of 500 variants"]);
}
