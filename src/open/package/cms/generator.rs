//! The one generator that `gen/GEN` runs.

use std::path::{Path, PathBuf};

use crate::build::files_in;
use crate::error::{Error, Result};
use crate::fs;
use crate::model::{Generator, GeneratorCall, Program};
use crate::open::cases::Input;
use crate::open::package::tree::Tree;
use crate::open::stage::Stage;

const NAMES: [&str; 2] = ["gen/generator", "gen/generatore"];
const TEXTS: &str = "tex txt md typ in";

pub enum TaskGenerator {
    /// With the files of the task that its code names.
    Source(Box<Program>, Vec<(PathBuf, PathBuf)>),
    /// A link to the system's `echo`, for a task whose inputs are the lines of the list.
    Echo,
    Missing(String),
}

impl TaskGenerator {
    /// It is no error to have none, since the tests may be stored.
    pub fn find(tree: &Tree<'_>) -> Self {
        let is_echo = |file: &PathBuf| {
            tree.root.join(file).read_link().is_ok_and(|target| target.ends_with("bin/echo"))
        };
        let find = || {
            Ok::<_, Error>(match tree.named(&NAMES)?.iter().any(is_echo) {
                true => Self::Echo,
                false => match tree.source_named(&NAMES)? {
                    Some(program) => Self::Source(program.into(), named_files(tree)?),
                    None => Self::Missing("there is no source gen/generator.*".to_owned()),
                },
            })
        };
        find().unwrap_or_else(|error| Self::Missing(error.in_one_line()))
    }

    pub fn input(&self, tree: &Tree<'_>, arguments: Vec<String>) -> Result<Input> {
        Ok(match self {
            Self::Source(program, named) => {
                let is_file = |word: &&String| {
                    word.contains(['.', '/'])
                        && !word.contains("..")
                        && tree.root.join(word).is_file()
                };
                let given = arguments
                    .iter()
                    .filter(is_file)
                    .filter_map(|word| Some((word.into(), tree.path(word).ok()?)));
                let resources = named.iter().cloned().chain(given).collect();
                let folder_name = Some(fs::name_of(&fs::resolve(tree.root)).into_owned());
                let call = GeneratorCall::new(*program.clone(), arguments);
                Input::Made(GeneratorCall { resources, folder_name, ..call }.into())
            }
            Self::Echo => Input::File(Stage::file(
                "input.txt",
                (arguments.join(" ") + "\n").into(),
                tree.context.cache,
            )?),
            Self::Missing(reason) => Input::Made(Generator::Missing(reason.clone())),
        })
    }
}

/// CMS's own tool ran a generator in the task's folder, and some read the samples from the statement. So
/// it gets each file that its code names, and the texts in each folder that its code names.
fn named_files(tree: &Tree<'_>) -> Result<Vec<(PathBuf, PathBuf)>> {
    let is_code =
        |file: &Path| tree.context.languages.is_code(file) || fs::has_extension(file, "h hpp");
    let sources = tree.entries("gen")?.into_iter().filter(|file| is_code(file));
    let code: String = sources.filter_map(|file| tree.text(file).ok()?).collect();
    let is_named = |file: &PathBuf| {
        let is_made = ["input", "output"].iter().any(|folder| file.starts_with(folder));
        let has_name = match file.extension() {
            Some(_) => code.contains(&*fs::name_of(file)),
            None => file.components().count() > 1 && code.contains(&fs::with_slashes(file)),
        };
        let folder = fs::with_slashes(file.parent().unwrap_or(file));
        let has_folder = || {
            let starts =
                ["\"", "'"].map(|quote| [quote, "/"].map(|end| [quote, &folder, end].concat()));
            !folder.is_empty() && starts.as_flattened().iter().any(|start| code.contains(start))
        };
        !is_made && !is_code(file) && (has_name || (fs::has_extension(file, TEXTS) && has_folder()))
    };
    let named = files_in(tree.root).into_iter().filter(is_named);
    Ok(named.filter_map(|file| Some((file.clone(), tree.path(file).ok()?))).collect())
}
