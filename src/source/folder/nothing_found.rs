//! The error for a plan without cases: where it looked, what it saw, and what to try.

use super::{Plan, Reason, layout};
use crate::config::Settings;
use crate::error::Error;
use crate::fs::MARKER;
use crate::text::show;

pub fn explain(plan: &Plan, settings: &Settings) -> Error {
    let folder = show::path(&settings.input);
    if let Some(case) = plan.left_out.first() {
        let cases = show::counted(plan.left_out.len(), "case");
        let example = plan.input(case).name();
        return Error::new(format!("no cases in {folder} match --filter, out of {cases}"))
            .with_help(format!("it is matched against paths such as {example}"));
    }
    let counts = plan.ignored_counts();
    let seen: Vec<_> = counts.iter().map(|(reason, count)| format!("{reason}: {count}")).collect();
    let message = match seen.as_slice() {
        [] => format!("no cases in {folder}: it holds no files"),
        _ => format!("no cases in {folder}, only ignored files ({})", seen.join("; ")),
    };
    let first =
        |wanted| plan.ignored().find(|&(_, reason)| reason == wanted).map(|(f, _)| f.name());
    let help = if let Some(archive) = first(Reason::Archive) {
        format!("{archive} is an archive: unpack it first")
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
