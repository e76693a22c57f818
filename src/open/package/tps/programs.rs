//! How a task's programs are found and built.

use std::path::Path;

use regex_lite::Regex;

use crate::error::Result;
use crate::model::Program;
use crate::open::package::tree::Tree;

/// A generator, a validator, the checker or the manager, by its path with or without an extension. Its C++
/// standard is the one that its folder's Makefile names.
pub fn tool(tree: &Tree<'_>, path: &Path) -> Result<Option<Program>> {
    let path = if path.extension().is_some_and(|end| end == "exe") {
        &path.with_extension("")
    } else {
        path
    };
    let Some(mut program) = tree.source_named(&[path])? else { return Ok(None) };
    use_standard_of(tree, &path.with_file_name("Makefile"), &mut program);
    Ok(Some(program))
}

/// Old tasks use names, such as `byte` and `data`, that later standards have taken.
pub fn use_standard_of(tree: &Tree<'_>, script: &Path, program: &mut Program) {
    let languages = tree.context.languages;
    if languages.of_file(program.name.as_ref()) == Some("cpp") && languages.is_standard("cpp") {
        // A task's `scripts` is often a link to a copy that its repository shares, or to none.
        let text = tree.text(script).unwrap_or_default().unwrap_or_default();
        let flag = Regex::new(r"-std=(gnu|c)\+\+\w\w")
            .ok()
            .and_then(|flag| Some(flag.find(&text)?.as_str()));
        program.build.flags.extend(flag.map(str::to_owned));
    }
}
