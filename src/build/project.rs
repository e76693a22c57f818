//! A solution that is a whole folder, built by the teacher's command and not by its language's compiler.
//!
//! All that decides such a build lies in the folder, so the cache can name it by its content.

use std::path::{Path, PathBuf};

use super::command::find_on_path;
use super::search::files_in;
use crate::exec::ensure_executable;
use crate::fs::{self, Blob};
use crate::model::Cause;

pub struct Project;

impl Project {
    /// Its entry in the table of languages.
    pub const LANGUAGE: &str = "project";
    /// Starts every shell line that runs in a project, so that it finds the project's compilers first.
    pub const PRELUDE: &str = r#"[ -d .caserun-bin ] && PATH="$PWD/.caserun-bin:$PATH""#;

    /// The files that make a folder a project, by their paths in it. `flags` are for every compiler of C or
    /// C++ that it calls. A Makefile can ignore `CFLAGS`, so each compiler gets a stand-in that adds them.
    pub fn files(build: Option<&str>, flags: &[String]) -> Vec<(PathBuf, Vec<u8>)> {
        let stand_in = |name: &str| {
            let compiler = find_on_path(name).filter(|_| !flags.is_empty())?;
            let (compiler, flags) =
                (shell_words::quote(compiler.to_str()?), shell_words::join(flags));
            Some((
                Path::new(".caserun-bin").join(name),
                format!("#!/bin/sh\nexec {compiler} \"$@\" {flags}\n"),
            ))
        };
        let compilers =
            ["cc", "c++", "gcc", "g++", "clang", "clang++"].into_iter().filter_map(stand_in);
        let script = format!("{}\nset -e\n{}\n", Self::PRELUDE, build.unwrap_or_default());
        let files = compilers.chain([(".caserun-build".into(), script)]);
        files.map(|(name, text)| (name, text.into_bytes())).collect()
    }

    /// The words that start the project which was copied from `source` and built in `built`. Without a
    /// `stated` command, that is the one program that the build has made.
    pub(super) fn start(
        source: &Path,
        built: &Path,
        stated: Option<&str>,
    ) -> Result<Vec<String>, Cause> {
        let Some(stated) = stated else {
            return only_new_program(source, built).map(|name| vec![name]);
        };
        let words = shell_words::split(stated).unwrap_or_default();
        let name = words.first().map_or("", String::as_str);
        match name.contains('/') {
            true if !built.join(name).exists() => {
                Err(Cause::DoesNotCompile(vec![format!("after the build, there is no {name}")]))
            }
            true => ensure_executable(&built.join(name))
                .map(|()| words.clone())
                .map_err(|cause| Cause::CannotBuild(format!("{name} cannot be started: {cause}"))),
            false if find_on_path(name).is_some() => Ok(words),
            false => Err(Cause::CannotBuild(format!("`{name}` is not installed"))),
        }
    }
}

fn only_new_program(source: &Path, built: &Path) -> Result<String, Cause> {
    let is_new_program = |file: &PathBuf| {
        let path = built.join(file);
        !source.join(file).exists()
            && (file.extension().is_none() || fs::has_extension(file, "exe out"))
            && !file.iter().any(|part| part == "CMakeFiles")
            && fs::is_program(Blob::File(&path))
    };
    let made = files_in(built).into_iter().filter(is_new_program);
    match &Vec::from_iter(made.map(|file| format!("./{}", fs::with_slashes(&file))))[..] {
        [only] => Ok(only.clone()),
        [] => Err(Cause::CannotBuild(
            "the build has made no program: say with `start` how it starts".into(),
        )),
        several => Err(Cause::CannotBuild(format!(
            "the build has made {}: name one with `start`",
            several.join(" and ")
        ))),
    }
}

/// The shell for a case's lines. The other one will do if the right one is not installed.
pub fn find_shell(is_posix: bool) -> Option<PathBuf> {
    let names = if is_posix { ["sh", "bash"] } else { ["bash", "sh"] };
    names.into_iter().find_map(find_on_path)
}
