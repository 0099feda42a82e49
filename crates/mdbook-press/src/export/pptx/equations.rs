//! Corrects pandoc's Office Math (OMML) where it would not look like the formula in the PDF.

use std::sync::LazyLock;

use regex::Regex;

/// The start of a run in upright type, up to its text.
const UPRIGHT_RUN: &str = r#"<m:r><m:rPr><m:sty m:val="p" /></m:rPr><m:t>"#;
const REPLACEMENTS: [(&str, &str); 3] = [
    // `\tfrac{a + b}{2}` would read a + b/2.
    (r#"<m:type m:val="lin" />"#, r#"<m:type m:val="bar" />"#),
    // An accent must be a combining character.
    ("<m:chr m:val=\"\u{203e}\"", "<m:chr m:val=\"\u{305}\""),
    // `\|` is a double bar, and not the relation "parallel to".
    ("<m:t>\u{2225}<", "<m:t>\u{2016}<"),
];

/// Patterns whose two groups are a name such as `log` and the operand after it or before it.
static OPERATOR_PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let name = format!("{UPRIGHT_RUN}[A-Za-z]{{2,}}");
    let operand_start =
        r"<m:r>(?:<m:rPr>(?:<[^>]*/>)*</m:rPr>)?<m:t>[0-9A-Za-zΑ-ω]|<m:(?:sSu|acc>|f>|nary>)";
    let operand_end = r"[0-9A-Za-zΑ-ω)\]]</m:t></m:r>|</m:(?:sSub|sSup|sSubSup|acc|f|d)>";
    [
        format!("({name})(</m:t></m:r>(?:{operand_start}))"),
        format!("((?:{operand_end}){UPRIGHT_RUN})([A-Za-z]{{2,}})"),
    ]
    .map(|pattern| Regex::new(&pattern).expect("the pattern is valid"))
});

/// Returns `xml`, a slide or its notes as pandoc writes them, with its equations corrected.
pub fn correct_equations(xml: &str) -> String {
    let mut xml = xml.to_owned();
    for (old, new) in REPLACEMENTS {
        xml = xml.replace(old, new);
    }
    for pattern in OPERATOR_PATTERNS.iter() {
        xml = pattern.replace_all(&xml, "${1}\u{2009}${2}").into_owned();
    }
    stretch_braces(&mut xml, "limLow", '⏟', ["bot", "top"]);
    stretch_braces(&mut xml, "limUpp", '⏞', ["top", "bot"]);
    xml
}

/// Replaces each `element` whose limit is `brace` by a group character, which spans its base.
fn stretch_braces(xml: &mut String, element: &str, brace: char, [position, alignment]: [&str; 2]) {
    let tag = format!("m:{element}>");
    let ending = format!("<m:lim>{UPRIGHT_RUN}{brace}</m:t></m:r></m:lim></{tag}");
    while let Some(end) = xml.find(&ending) {
        let mut depth = 0;
        let start_tag = xml[..end].rmatch_indices(&tag).find(|&(index, _)| {
            depth += if xml[..index].ends_with('/') { 1 } else { -1 };
            depth < 0
        });
        let Some((start, _)) = start_tag else { return };
        xml.replace_range(end..end + ending.len(), "</m:groupChr>");
        let group = format!(
            r#"m:groupChr><m:groupChrPr><m:chr m:val="{brace}"/><m:pos m:val="{position}"/><m:vertJc m:val="{alignment}"/></m:groupChrPr>"#
        );
        xml.replace_range(start..start + tag.len(), &group);
    }
}
