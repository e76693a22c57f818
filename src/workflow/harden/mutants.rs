//! Copies of a solution, each with one change, as programs in the cache.

use std::path::{Path, PathBuf};

use super::changes::{Change, changes_of};
use super::holes::Suspect;
use crate::build::{Fingerprint, anchored, files_in};
use crate::config::Config;
use crate::error::{Result, error};
use crate::fs;
use crate::model::{Method, Program, Solver};
use crate::open::Stage;
use crate::text::lexer::Syntax;
use crate::text::{line_around, show};

const MOST_CHANGES: usize = 100;
const LONGEST_SOURCE: usize = 1 << 20;

/// A solution's files.
pub struct Original<'a> {
    config: &'a Config,
    files: Stage,
    /// The one among them that is changed.
    file: PathBuf,
    pub syntax: Syntax,
    /// With a folder from the top of the files.
    program: Program,
}

impl<'a> Original<'a> {
    /// `read` is all that went into building it, and `included` the names of the files that a package has added.
    pub fn of(
        program: &Program,
        read: &Fingerprint,
        included: &[&Path],
        config: &'a Config,
    ) -> Result<Self> {
        let path = fs::resolve(&program.path_of(&program.name));
        let home = fs::folder_at(&path);
        let is_whole = path.is_dir() || config.cache.holds(&home);
        let beside = if is_whole { files_in(&home) } else { Vec::new() };
        let is_code = |file: &PathBuf| {
            config.languages.is_code(file) || fs::has_extension(file, "h hpp hh inc")
        };
        let is_near = |file: &PathBuf| {
            is_code(file)
                && home
                    .ancestors()
                    .take(4)
                    .any(|above| above.parent().is_some() && file.starts_with(above))
        };
        let near = read.files().map(fs::resolve).filter(is_near);
        let mut paths = Vec::from_iter(
            beside
                .iter()
                .map(|name| home.join(name))
                .chain(near)
                .chain(path.is_file().then(|| path.clone())),
        );
        paths.sort_unstable();
        paths.dedup();

        let syntax_of = |file: &Path| {
            Syntax::of(
                program
                    .build
                    .language
                    .as_deref()
                    .filter(|_| config.languages.is_code(file))
                    .or(config.languages.of_file(file))?,
            )
        };
        let own = paths.iter().filter(|file| {
            file.starts_with(&path) && !included.iter().any(|name| file.ends_with(name))
        });
        let changeable = own.filter_map(|file| Some((file, syntax_of(file)?)));
        let Some((file, syntax)) =
            changeable.max_by_key(|(file, _)| file.metadata().map_or(0, |found| found.len()))
        else {
            return Err(error!("harden cannot change {}", show::text(&program.name))
                .with_help("it takes a source in C, C++, Java, Rust or Python"));
        };
        let top = fs::common_folder(&paths);
        let from_top = |path: &Path| path.strip_prefix(&top).unwrap_or(Path::new("")).to_owned();
        let mut files = Stage::default();
        paths.iter().try_for_each(|path| files.add(from_top(path), path))?;
        let mut copy = Program { folder: Some(from_top(&home)), ..program.clone() };
        copy.name = if path.is_dir() { ".".to_owned() } else { fs::name_of(&path).into_owned() };
        copy.build.is_source = true;
        copy.build.flags.iter_mut().for_each(|flag| *flag = anchored(flag, &program.path_of("")));
        let file = from_top(file);
        if files.0[&file].len() > LONGEST_SOURCE {
            return Err(error!("{} is longer than the 1 MiB that harden takes", show::path(&file)));
        }
        Ok(Self { config, files, file, syntax, program: copy })
    }

    fn source(&self) -> &[u8] {
        &self.files.0[&self.file]
    }

    /// It shows whether a copy works at all.
    pub fn unchanged_copy(&self) -> Result<Solver> {
        self.copy_with("the unchanged copy".to_owned(), self.source().to_vec())
    }

    pub fn mutants(&self) -> Result<Vec<Suspect>> {
        let changes = changes_of(self.source(), self.syntax, MOST_CHANGES);
        changes.iter().zip(1..).map(|(change, number)| self.mutant(change, number)).collect()
    }

    fn mutant(&self, change: &Change, number: usize) -> Result<Suspect> {
        let (source, changed) = (self.source(), change.applied_to(self.source()));
        let line = 1 + memchr::memchr_iter(b'\n', &source[..change.start()]).count();
        let others = if change.is_everywhere() { " and others like it" } else { "" };
        let title = format!("{} with a change in line {line}{others}", fs::name_of(&self.file));
        let lines = vec![
            format!("- {}", part_around(source, change.start())),
            format!("+ {}", part_around(&changed, change.start())),
        ];
        Ok(Suspect { solver: self.copy_with(format!("change {number}"), changed)?, title, lines })
    }

    fn copy_with(&self, name: String, source: Vec<u8>) -> Result<Solver> {
        let mut files = Stage(self.files.0.clone());
        files.0.insert(self.file.clone(), source);
        let folder = Some(files.folder(&self.config.cache)?.join(self.program.path_of("")));
        Ok(Solver::new(name, Method::Program(Program { folder, ..self.program.clone() })))
    }
}

/// The line that holds the offset `at`, or as much around that as fits on a screen.
fn part_around(source: &[u8], at: usize) -> String {
    const WIDTH: usize = 70;
    let line = line_around(source, at);
    let (before, after) =
        (show::line(source[line.start..at].trim_ascii_start()), show::line(&source[at..line.end]));
    let indent =
        if source[line.start..at].ends_with(b" ") && !before.is_empty() && !before.ends_with(' ') {
            " "
        } else {
            ""
        };
    let room = (WIDTH / 2).max(WIDTH.saturating_sub(after.chars().count()));
    show::shortened(&format!("{}{indent}{after}", show::end_of(&before, room)), WIDTH)
}
