//! The workspace's Rust without the code that computes solutions. It still compiles and runs.

use std::collections::BTreeSet;

use itertools::Itertools;
use page_renderer::listing::is_solution_file;
use rustc_lexer::TokenKind;

use crate::files::Files;

/// No module declares the solution files under this directory.
const SNIPPETS_PREFIX: &str = "chapters-code/snippets/";
const STUB_HEADER: &str = "\
//! The parameters of the exercises. This edition leaves out the code that solves them.

#![allow(unused)]
";
const ITEM_KEYWORDS: [&str; 10] =
    ["fn", "struct", "enum", "type", "trait", "impl", "mod", "use", "static", "macro_rules"];

/// Removes the solutions from `files`, whose paths are relative to the book's root.
///
/// A solution file that is a Rust module keeps its public types with whatever they use, and the
/// signatures of its public functions. Any other solution file is removed.
pub fn strip_code_solutions(files: &mut Files) {
    files.retain(|path, bytes| {
        let is_module = path.ends_with(".rs") && !path.starts_with(SNIPPETS_PREFIX);
        if is_module && is_solution_file(path) {
            *bytes = create_stub(&String::from_utf8_lossy(bytes)).into_bytes();
        }
        is_module || !is_solution_file(path)
    });
}

/// The text of each token of an item, whitespace included and comments not.
#[derive(Clone, Copy)]
struct Item<'a>(&'a [&'a str]);

fn create_stub(code: &str) -> String {
    let mut rest = code;
    let tokens = rustc_lexer::tokenize(code).filter_map(|token| {
        let text;
        (text, rest) = rest.split_at(token.len);
        let is_comment =
            matches!(token.kind, TokenKind::LineComment | TokenKind::BlockComment { .. });
        (!is_comment).then_some(text)
    });
    let tokens = tokens.collect_vec();
    let items = split_items(&tokens);

    // An item is kept if a kept item names it, so this repeats until no more names appear.
    let mut used_names = BTreeSet::new();
    loop {
        let kept_tokens =
            items.iter().flat_map(|item| item.list_public_tokens(&used_names)).collect_vec();
        let name_count = used_names.len();
        used_names.extend(&kept_tokens);
        if used_names.len() == name_count {
            let text = kept_tokens.concat();
            let lines = text.lines().filter(|line| line.is_empty() || !line.trim().is_empty());
            let lines = lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
            return format!("{STUB_HEADER}\n{}\n", lines.skip_while(|l| l.is_empty()).join("\n"));
        }
    }
}

/// Returns each of `tokens` with its index, and with the depth of brackets that follows it.
fn track_depth<'a>(tokens: &'a [&'a str]) -> impl Iterator<Item = (usize, &'a str, i32)> {
    tokens.iter().enumerate().scan(0, |depth, (index, &token)| {
        *depth += i32::from(matches!(token, "(" | "[" | "{"));
        *depth -= i32::from(matches!(token, ")" | "]" | "}"));
        Some((index, token, *depth))
    })
}

fn split_items<'a>(tokens: &'a [&'a str]) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let mut start = 0;
    for (index, token, depth) in track_depth(tokens) {
        let item = Item(&tokens[start..=index]);
        let ends_with_block =
            || !matches!(item.find_keyword(), Some(("use" | "const" | "static", _)));
        if depth == 0 && (token == ";" || (token == "}" && ends_with_block())) {
            items.push(item);
            start = index + 1;
        }
    }
    items
}

impl<'a> Item<'a> {
    /// Returns the index of the brace that opens the item's body, or else its length.
    fn find_body(self) -> usize {
        let brace = track_depth(self.0).find(|&(_, token, depth)| token == "{" && depth == 1);
        brace.map_or(self.0.len(), |(index, ..)| index)
    }

    /// Returns the tokens before the body that are outside attributes and other brackets.
    fn list_header(self) -> Vec<&'a str> {
        let tokens = track_depth(&self.0[..self.find_body()]);
        let tokens = tokens.filter(|&(_, token, depth)| depth == 0 && !token.trim().is_empty());
        tokens.map(|(_, token, _)| token).collect()
    }

    /// Returns the keyword and the token after it. A macro invocation has no keyword.
    fn find_keyword(self) -> Option<(&'a str, &'a str)> {
        let header = self.list_header();
        let find = |keywords: &[&str]| header.iter().position(|token| keywords.contains(token));
        let index = find(&ITEM_KEYWORDS).or_else(|| find(&["const"]))?;
        let name = header[index + 1..].iter().find(|token| **token != "!");
        Some((header[index], name.copied().unwrap_or_default()))
    }

    /// Returns what remains of the item, if the items that remain contain the tokens `used_names`.
    fn list_public_tokens(self, used_names: &BTreeSet<&str>) -> Vec<&'a str> {
        let header = self.list_header();
        let is_public = header.contains(&"pub");
        let (signature, body) = self.0.split_at(self.find_body());
        // serde's attributes name functions in strings.
        let is_used =
            |name: &str| used_names.contains(name) || used_names.contains(&*format!("\"{name}\""));
        let is_kept = match self.find_keyword() {
            None | Some(("use", _)) => true,
            Some(("fn", _)) if is_public => {
                return [signature, &[choose_stub_body(signature)]].concat();
            }
            Some(("mod", _)) => body.is_empty(),
            Some(("impl", _)) => {
                let type_start = header.iter().rposition(|token| ["for", "impl"].contains(token));
                let is_name =
                    |token: &&&str| token.starts_with(char::is_uppercase) && token.len() > 1;
                let type_name = header[type_start.unwrap_or(0)..].iter().find(is_name);
                let is_type_kept = type_name.is_some_and(|name| is_used(name));
                if is_type_kept && !header.contains(&"for") {
                    let members = split_items(&body[1..body.len() - 1]);
                    let members =
                        members.iter().flat_map(|member| member.list_public_tokens(used_names));
                    return [signature, &["{"], &members.collect_vec(), &["\n}"]].concat();
                }
                is_type_kept
            }
            Some((_, name)) => is_public || is_used(name),
        };
        if is_kept { self.0.to_vec() } else { Vec::new() }
    }
}

/// Returns the body of a function with `signature` that does nothing.
fn choose_stub_body(signature: &[&str]) -> &'static str {
    let mut tokens = track_depth(signature);
    let arrow = tokens.find(|&(_, token, depth)| token == "-" && depth == 0);
    match arrow.map(|(index, ..)| signature[index..].concat()) {
        None => "{}",
        Some(return_type) if return_type.contains("Result<()") => "{\n    Ok(())\n}",
        Some(_) => {
            "{\n    unimplemented!(\"a solution file's functions must return `()` or `Result<()>`\")\n}"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameter_types_remain_and_solutions_do_not() {
        let code = r#"//! A secret.
use report::{Report, Result};

const SECRET: Point = Point { x: 42 };
const LIMIT: f64 = 2.0;

#[derive(serde::Deserialize)]
#[serde(try_from = "f64")]
struct Small(f64);

impl TryFrom<f64> for Small {
    fn try_from(x: f64) -> Result<Self> { ensure_small(x) }
}

const fn ensure_small(x: f64) -> bool { x < LIMIT }

pub struct Params { x: Small }

impl Params {
    fn compute_secret(&self) -> char { '}' }
}

struct SecretType;
impl Default for SecretType { fn default() -> Self { Self } }

/// Reports the secret.
pub fn report_solutions(Params { x }: &Params, report: &mut Report) -> Result<()> {
    report.solution("secret }", SECRET)
}

pub(crate) fn report_more(f: impl Fn() -> f64) { secret() }

#[cfg(test)]
mod tests { fn secret() {} }
"#;
        let expected = r#"
use report::{Report, Result};
const LIMIT: f64 = 2.0;

#[derive(serde::Deserialize)]
#[serde(try_from = "f64")]
struct Small(f64);

impl TryFrom<f64> for Small {
    fn try_from(x: f64) -> Result<Self> { ensure_small(x) }
}

const fn ensure_small(x: f64) -> bool { x < LIMIT }

pub struct Params { x: Small }

impl Params {
}

pub fn report_solutions(Params { x }: &Params, report: &mut Report) -> Result<()> {
    Ok(())
}

pub(crate) fn report_more(f: impl Fn() -> f64) {}
"#;
        let mut files = Files::from([
            ("a/main.rs".into(), code.into()),
            ("a/solutions.rs".into(), code.into()),
            ("a/solutions/table.csv".into(), code.into()),
            ("chapters-code/snippets/solutions/a.rs".into(), code.into()),
        ]);
        strip_code_solutions(&mut files);
        assert_eq!(files.keys().collect_vec(), ["a/main.rs", "a/solutions.rs"]);
        assert_eq!(files["a/main.rs"], code.as_bytes());
        assert_eq!(
            String::from_utf8_lossy(&files["a/solutions.rs"]),
            [STUB_HEADER, expected].concat()
        );
    }
}
