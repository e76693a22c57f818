//! Which of a student's files solves which problem. None is dropped or chosen without a word.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::entries::{Entry, HandedIn, stray};
use crate::build::{BuildContext, parts_of};
use crate::error::Result;
use crate::fs::{self, Blob};
use crate::model::{Method, Program};
use crate::open::stage::Stage;
use crate::text::decode::composed;
use crate::text::sort;

const LARGEST_SOURCE: u64 = 16 << 20;
const LARGEST_HELPER: u64 = 1 << 20;

pub struct Student {
    /// Safe as a folder name, and distinct within the class.
    pub name: String,
    pub id: String,
    /// For each problem, the solution and the name of its file.
    pub solutions: Vec<(Method, String)>,
    /// A sentence on each file that is not judged.
    pub strays: Vec<String>,
}

/// How well a file fits a problem, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Name,
    Folder,
    PartOfName,
    PartOfFolder,
    OnlyProblem,
}

struct Source<'a> {
    file: &'a HandedIn,
    language: &'a str,
    text: String,
    /// The position of its problem.
    fit: Option<(Fit, usize)>,
    /// The files that it pulls in, and itself.
    parts: Vec<PathBuf>,
}

pub fn sort_out(entry: Entry, problems: &[&str], context: BuildContext<'_>) -> Result<Student> {
    let Entry { name, id, mut files, sealed, mut strays } = entry;
    restore_names(&mut files, context)?;
    let sources: Vec<_> =
        files.iter().filter_map(|file| Source::of(file, problems, context)).collect();
    let mut used = HashSet::new();
    let mut solutions = Vec::new();
    for problem in 0..problems.len() {
        let fitting =
            || sources.iter().filter(|source| source.fit.is_some_and(|(_, at)| at == problem));
        let is_inside =
            |a: &Source<'_>, b: &Source<'_>| b.has_part(a, context) && !a.has_part(b, context);
        let is_part = |source: &Source<'_>| fitting().any(|other| is_inside(source, other));
        let starters: Vec<_> = fitting().filter(|source| !is_part(source)).collect();
        let names: Vec<_> = starters.iter().map(|source| source.file.name.clone()).collect();
        let method = match starters[..] {
            [] if sealed.is_empty() => Method::Missing,
            [] => Method::Ambiguous(sealed.clone()),
            [only] => {
                let linked: Vec<_> =
                    sources.iter().filter(|other| only.links(other, context)).collect();
                used.extend(linked.iter().chain([&only]).flat_map(|source| &source.parts));
                Method::Program(only.staged(&linked, &files, context)?)
            }
            _ => {
                used.extend(starters.iter().flat_map(|source| &source.parts));
                Method::Ambiguous(names.clone())
            }
        };
        solutions.push((method, names.join(", ")));
    }
    for file in files.iter().filter(|file| !used.contains(&file.path)) {
        let reason = match context.languages.of_file(&file.path) {
            Some(_) if sources.iter().all(|source| source.file.path != file.path) => {
                "it is too large, or cannot be read"
            }
            Some(_) => "its name fits no problem",
            None => "it is in no known language",
        };
        strays.push(stray(&file.name, reason));
    }
    Ok(Student { name, id, solutions, strays })
}

/// Some exports put the student's name before each file's, and then the files cannot find each other.
fn restore_names(files: &mut [HandedIn], context: BuildContext<'_>) -> Result<()> {
    let is_renamed = |file: &&mut HandedIn| {
        !file.name.contains('/')
            && composed(&fs::name_of(&file.path)) != file.name
            && file.path.metadata().is_ok_and(|metadata| metadata.len() < LARGEST_HELPER)
    };
    let renamed: Vec<_> = files.iter_mut().filter(is_renamed).collect();
    let names: HashSet<_> = renamed.iter().map(|file| file.name.to_lowercase()).collect();
    if renamed.len() < 2 || names.len() < renamed.len() {
        return Ok(());
    }
    let mut stage = Stage::default();
    renamed.iter().try_for_each(|file| stage.add(&file.name, &file.path))?;
    let folder = stage.folder(context.cache)?;
    renamed.into_iter().for_each(|file| file.path = folder.join(&file.name));
    Ok(())
}

impl<'a> Source<'a> {
    fn of(file: &'a HandedIn, problems: &[&str], context: BuildContext<'a>) -> Option<Self> {
        let language = context.languages.of_file(&file.path)?;
        let bytes = fs::read_start(Blob::File(&file.path), LARGEST_SOURCE).ok()?;
        let fit_of = |at: usize| Some((fit(file, problems[at], problems.len())?, at));
        let mut fits: Vec<_> = (0..problems.len()).filter_map(fit_of).collect();
        sort::by(&mut fits, Ord::cmp);
        let is_clear = fits.get(1).is_none_or(|second| second.0 != fits[0].0);
        let fit = if is_clear { fits.first().copied() } else { None };
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let parts = || parts_of(&file.path, context.languages);
        let is_whole = (bytes.len() as u64) < LARGEST_SOURCE;
        is_whole.then(|| Self { file, language, text, fit, parts: parts() })
    }

    fn has_main(&self) -> bool {
        let text = self.text.to_lowercase();
        text.match_indices("main")
            .any(|(at, word)| text[at + word.len()..].trim_start().starts_with('('))
    }

    /// Whether `other` is compiled together with this.
    fn links(&self, other: &Self, context: BuildContext<'_>) -> bool {
        let stem = fs::stem_of(&other.file.path);
        let is_wanted = match other.fit {
            Some((Fit::Name | Fit::PartOfName, _)) => false,
            Some((Fit::Folder, problem)) => self.fit.is_some_and(|(_, at)| at == problem),
            _ => self.text.contains(&*stem),
        };
        let can_link =
            context.languages.links_all(self.language) && other.language == self.language;
        let is_below = other.file.path.starts_with(fs::folder_of(&self.file.path));
        is_wanted && can_link && is_below && !self.includes(other) && !other.has_main()
    }

    /// As text, so that compiling `other` too would define everything twice.
    fn includes(&self, other: &Self) -> bool {
        let name = fs::name_of(&other.file.path);
        let ending = format!("{name}\"");
        self.text.lines().any(|line| line.contains("include") && line.contains(&ending))
    }

    fn has_part(&self, other: &Self, context: BuildContext<'_>) -> bool {
        self.file.path != other.file.path
            && (self.parts.contains(&other.file.path) || self.links(other, context))
    }

    /// A copy of the student's own files alone, which is all that its compiler will see.
    fn staged(
        &self,
        linked: &[&Self],
        own: &[HandedIn],
        context: BuildContext<'_>,
    ) -> Result<Program> {
        let home = fs::folder_of(&self.file.path);
        let name = self.file.name.rsplit('/').next().unwrap_or_default();
        let mut stage = Stage::default();
        for part in linked.iter().chain([&self]).flat_map(|source| &source.parts) {
            if *part == self.file.path {
                stage.add(name, part)?;
            } else if let Ok(below) = part.strip_prefix(home)
                && own.iter().any(|file| file.path == *part)
            {
                stage.add(below, part)?;
            }
        }
        let mut program = Program::source(if linked.is_empty() { name } else { "." });
        program.build.entry =
            Path::new(name).file_stem().map(|stem| stem.to_string_lossy().into_owned());
        Ok(program.in_folder(&stage.folder(context.cache)?))
    }
}

fn fit(file: &HandedIn, problem: &str, problem_count: usize) -> Option<Fit> {
    let words = |text: &str| -> Vec<String> {
        let text = text.to_lowercase();
        let words = text.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let wanted = words(problem);
    let has_the_letters =
        |text: &str| !wanted.is_empty() && words(text).concat() == wanted.concat();
    let is = |text: &str| text.eq_ignore_ascii_case(problem) || has_the_letters(text);
    let holds = |text: &str| {
        !wanted.is_empty() && words(text).windows(wanted.len()).any(|run| run == wanted)
    };
    if let Some(named) = &file.problem {
        return is(named).then_some(Fit::Folder);
    }
    let (folders, name) = file.name.rsplit_once('/').unwrap_or(("", &file.name));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let folders = || folders.split('/').map(|folder| folder.trim_end_matches(".zip"));
    let fits = [
        (is(stem), Fit::Name),
        (folders().any(is), Fit::Folder),
        (holds(stem), Fit::PartOfName),
        (folders().any(holds), Fit::PartOfFolder),
        (problem_count == 1, Fit::OnlyProblem),
    ];
    fits.into_iter().find_map(|(fits, how)| fits.then_some(how))
}
