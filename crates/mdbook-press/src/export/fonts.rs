//! The fonts that Typst gets besides its own. It reads every font that it is given at each start.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, symlink};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;

use crate::process::read_stdout;

const LATIN_STYLES: [&str; 6] =
    ["Regular", "Italic", "SemiBold", "SemiBoldItalic", "Bold", "BoldItalic"];
/// A variable font. Typst draws no SVG text in one, so it gets static instances.
const CJK_FONT: &str = "fonts/NotoSansCJKsc-VF.ttf";
const CJK_WEIGHTS: [u32; 2] = [400, 600];
/// An upper bound on the number of tables in the font file.
const MAX_TABLE_COUNT: u32 = 64;

/// Creates `font_directory`, with the fonts of the toolbox set in `tools_directory`.
pub fn prepare_fonts(tools_directory: &Path, font_directory: &Path) -> Result<()> {
    fs::create_dir(font_directory)?;
    for name in LATIN_STYLES.map(|style| format!("OpenSans-{style}.ttf")) {
        symlink(tools_directory.join("fonts").join(&name), font_directory.join(&name))?;
    }
    CJK_WEIGHTS.into_par_iter().try_for_each(|weight| {
        let mut command = Command::new(tools_directory.join("bin/hb-subset"));
        command.arg(tools_directory.join(CJK_FONT)).args(["--unicodes=*", "--layout-features=*"]);
        command.arg(format!("--variations=wght={weight}"));
        let path = font_directory.join(format!("cjk-{weight}.ttf"));
        read_stdout(command.arg("--output-file").arg(&path))?;
        rename_instance(&path, weight)
    })
}

/// Puts `weight` into the PostScript name of the font at `path`, which is the name that a PDF lists.
///
/// `hb-subset` keeps the name of the default instance, `…-Thin`. The new name is equally long.
fn rename_instance(path: &Path, weight: u32) -> Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    let read_bytes = |offset: u32, length: u32| {
        let mut bytes = vec![0; length as usize];
        file.read_exact_at(&mut bytes, offset.into()).map(|()| bytes)
    };
    // After a header of 12 bytes, each table has a tag, a checksum, an offset and a length.
    let records = read_bytes(12, 16 * MAX_TABLE_COUNT)?;
    let record = records.as_chunks::<4>().0.chunks(4).find(|record| record[0] == *b"name");
    let record = record.with_context(|| format!("{CJK_FONT} has no table of names"))?;
    let [offset, length] = [record[2], record[3]].map(u32::from_be_bytes);
    let encode = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    let [old_suffix, new_suffix] = [encode("-Thin"), encode(&format!("-W{weight}"))];
    let names = read_bytes(offset, length)?;
    for index in names.windows(old_suffix.len()).positions(|bytes| bytes == old_suffix) {
        file.write_all_at(&new_suffix, u64::from(offset) + index as u64)?;
    }
    Ok(())
}
