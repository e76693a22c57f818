//! The `[language.NAME]` tables.

use super::value::Value;
use super::values;
use crate::build::{Adjustment, Languages, Template, anchored};
use crate::error::Result;

/// `languages`, with the changes that the tables of `file` make.
pub fn read(file: Value<'_>, mut languages: Languages) -> Result<Languages> {
    for (name, table) in
        file.named_tables("language", "extensions compile run flags time_factor")?
    {
        let adjustment = Adjustment {
            extensions: table.read("extensions", Value::words)?,
            compile: table.read("compile", compile_template)?,
            run: table.read("run", run_template)?,
            flags: table.read("flags", |flags| flags.checked(Template::new(flags.flags()?)))?,
            time_factor: table.parse("time_factor", values::time_factor)?,
        };
        languages.adjust(name.get_ref(), adjustment).map_err(|rule| {
            let help = Languages::name_like(name.get_ref());
            file.document.error(name.span(), rule).with_help(help)
        })?;
    }
    Ok(languages)
}

/// The compiler's name is looked up on `PATH`, even if the config's folder has a file of that name.
fn compile_template(value: Value<'_>) -> Result<Template> {
    let mut words = value.flags()?;
    if let Some(name) = value.words()?.into_iter().next().filter(|name| !name.contains('/')) {
        words[0] = name;
    }
    value.checked(Template::new(words))
}

/// A program runs in a folder of its own, so a file that the command names needs its whole path.
fn run_template(value: Value<'_>) -> Result<Template> {
    let word = |word: String| match word.contains(['.', '/']) {
        true => anchored(&word, value.document.folder()),
        false => word,
    };
    value.checked(Template::new(value.words()?.into_iter().map(word).collect()))
}
