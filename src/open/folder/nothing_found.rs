//! The error for a folder without cases: where it looked, what it saw, and what to try.

use std::collections::BTreeMap;
use std::path::Path;

use super::layout;
use super::listing::Located;
use crate::error::Error;
use crate::open::reason::Reason;
use crate::store::MARKER;
use crate::text::show;

pub fn explain(ignored: &[(Located<'_>, Reason)], path: &Path) -> Error {
    let folder = show::path(path);
    let mut counts = BTreeMap::<_, usize>::new();
    ignored.iter().for_each(|&(_, reason)| *counts.entry(reason).or_default() += 1);
    let seen: Vec<_> = counts.iter().map(|(reason, count)| format!("{reason}: {count}")).collect();
    let message = match seen.as_slice() {
        [] => format!("no cases in {folder}: it holds no files"),
        _ => format!("no cases in {folder}, only ignored files ({})", seen.join("; ")),
    };
    let first =
        |wanted| ignored.iter().find(|(_, reason)| *reason == wanted).map(|(f, _)| f.name());
    let help = if let Some(archive) = first(Reason::Archive) {
        format!("{archive} is an archive: unpack it first, or name it itself if it is a zip")
    } else if first(Reason::OtherOutput).is_some() {
        format!("the hidden file {MARKER} marks an output folder; if it was copied here, delete it")
    } else if let Some(file) = first(Reason::UnknownExtension) {
        let extension = layout::extension(file);
        format!("a [[rule]] in config.toml with match = \"*.{extension}\" makes such files cases")
    } else {
        "a case is a file such as 1.in, and its expected output is 1.ans or 1.out".to_owned()
    };
    Error::new(message).with_help(help)
}
