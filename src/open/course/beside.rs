//! The files beside a case that say how it runs and what it must leave: `NAME.args` and the like, and OSTEP's.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use super::shell;
use super::text::{bytes_of, text_of};
use crate::build::{files_in, is_source_name};
use crate::config::values;
use crate::error::{Result, error};
use crate::fs::{self, Blob};
use crate::model::{CaseExtra, Comparison, ExitRule, Placed, Script, Terms};
use crate::open::cases::{Input, ListedCase};
use crate::open::folder::course_files::{self, DEFINING};
use crate::text::show;

/// OSTEP's lines run beside these two folders: that of the cases, and one for what they write.
const OSTEP_TESTS: &str = "tests";
const OSTEP_OUTPUTS: &str = "tests-out";

/// Adds to each of `cases` what the files beside it say. Gives the files and the folders that exist for
/// those cases' commands, of which none is a case by itself.
pub fn read(cases: &mut [ListedCase]) -> Result<HashSet<PathBuf>> {
    let (mut folders, mut used) = (BTreeMap::new(), HashSet::new());
    for case in cases {
        let Some(input) = case.view().input.path().filter(|input| course_files::are_beside(input))
        else {
            continue;
        };
        let folder = input.parent().unwrap_or(Path::new(""));
        let shared = folders.entry(folder.to_owned()).or_insert_with(|| shared_files(folder));
        let (extra, reads_input) = Files { input: &input, folder, shared }.extra()?;
        used.extend(extra.terms.iter().flat_map(|terms| terms.originals()).cloned());
        case.answer = case.view().answer.and_then(Blob::path);
        case.input = if reads_input { Input::File(input) } else { Input::Bytes(Vec::new()) };
        case.extra = extra.into();
    }
    Ok(used)
}

/// The names of what lies in `folder` and belongs to no case.
fn shared_files(folder: &Path) -> Vec<PathBuf> {
    let mut names =
        Vec::from_iter(fs::entries(&folder.join(".")).map(|path| fs::name_of(&path).into_owned()));
    names.sort_unstable();
    let is_defining =
        |name: &&String| DEFINING.iter().any(|end| fs::has_extension(name.as_ref(), end));
    let first_part = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let stems: HashSet<_> = names.iter().filter(is_defining).map(|name| first_part(name)).collect();
    let is_shared = |name: &&String| !name.starts_with('.') && !stems.contains(&first_part(name));
    names.iter().filter(is_shared).map(PathBuf::from).collect()
}

/// Those of one case.
struct Files<'a> {
    /// Or the file that stands for the case, if it has no input.
    input: &'a Path,
    folder: &'a Path,
    shared: &'a [PathBuf],
}

impl Files<'_> {
    fn find(&self, extension: &str) -> Option<PathBuf> {
        Some(self.input.with_extension(extension)).filter(|file| file.exists())
    }

    fn text(&self, extension: &str) -> Result<Option<String>> {
        self.find(extension).map(|file| Ok(text_of(&file)?.trim().to_owned())).transpose()
    }

    fn parse<T>(&self, extension: &str, parse: fn(&str) -> values::Parsed<T>) -> Result<Option<T>> {
        let refusal =
            |rule| error!("{}:1: {rule}", show::path(&self.input.with_extension(extension)));
        self.text(extension)?.map(|text| parse(&text).map_err(refusal)).transpose()
    }

    /// With whether the input is the standard input. It is not if the command names it.
    fn extra(&self) -> Result<(CaseExtra, bool)> {
        let arguments = self.parse("args", values::split_words)?.unwrap_or_default();
        let is_defined = DEFINING.iter().any(|end| self.find(end).is_some());
        let own_files = self.find("files").filter(|folder| folder.is_dir());
        let written = self.find("writes").into_iter().flat_map(|folder| {
            files_in(&folder)
                .into_iter()
                .map(move |place| Placed { original: folder.join(&place), place })
        });
        let mut terms = Terms {
            exit: self.parse("rc", values::exit_code)?.map_or(ExitRule::Unstated, ExitRule::Is),
            stderr: self
                .find("err")
                .filter(|_| is_defined)
                .map(|file| bytes_of(&file))
                .transpose()?,
            writes: written.collect(),
            ..Terms::default()
        };
        let line = self.parse("run", |line| {
            if line.is_empty() { Err("it holds no command".into()) } else { Ok(line.to_owned()) }
        })?;
        let (before, after) = (self.text("pre")?, self.text("post")?);
        let mut words = arguments.clone();
        words.extend(
            [&line, &before, &after].into_iter().flatten().flat_map(|line| shell::words_in(line)),
        );
        let is_own =
            |name: &str| own_files.as_ref().is_some_and(|folder| folder.join(name).exists());
        let named =
            words.iter().filter(|word| !is_own(word)).filter_map(|word| self.named_by(word));
        terms.files = Vec::from_iter(
            BTreeMap::from_iter(named)
                .into_iter()
                .map(|(place, original)| Placed { place, original }),
        );
        terms.files.retain(|file| terms.writes.iter().all(|written| written.place != file.place));
        let is_named = terms.files.iter().any(|file| file.original == self.input);
        if let Some(line) = line {
            let is_given = |name: &str| {
                is_own(name) || terms.files.iter().any(|file| file.place == Path::new(name))
            };
            let script = Script {
                before: Vec::from_iter(before),
                after,
                ..shell::script_of(&line, &is_given)
            };
            terms.script = Some(script);
            if self.find("desc").is_some()
                || terms.files.iter().any(|file| file.place.starts_with(OSTEP_TESTS))
            {
                self.complete_as_ostep(&mut terms)?;
            }
        }
        terms.needs_no_answer = is_defined || !terms.writes.is_empty();
        let is_input = !DEFINING.iter().any(|end| fs::has_extension(self.input, end));
        let terms = terms.needs_no_answer.then(|| terms.into());
        Ok((
            CaseExtra { arguments, files: own_files, terms, ..CaseExtra::default() },
            is_input && !is_named,
        ))
    }

    /// The place and the original of the file beside the case that `word` names, by its own name or by way of
    /// the cases' folder. A source there may be the teacher's solution, so only the case's own counts.
    fn named_by(&self, word: &str) -> Option<(PathBuf, PathBuf)> {
        let place = PathBuf::from_iter(
            Path::new(word).components().filter(|part| *part != Component::CurDir),
        );
        let is_inside = place.components().all(|part| matches!(part, Component::Normal(_)));
        let own_name = fs::name_of(&fs::resolve(&self.folder.join("."))).into_owned();
        let by_folder =
            [OSTEP_TESTS, &own_name].into_iter().filter_map(|name| place.strip_prefix(name).ok());
        let may_be_solution = (is_source_name(&place)
            && place.file_stem() != self.input.file_stem())
            || (place.extension().is_none()
                && fs::is_program(Blob::File(&self.folder.join(&place))));
        let directly = Some(&*place).filter(|_| !may_be_solution);
        let names =
            by_folder.chain(directly).filter(|name| is_inside && name.file_name().is_some());
        let original = names.map(|name| self.folder.join(name)).find(|file| file.exists())?;
        Some((place, original))
    }

    /// OSTEP compares byte for byte, and lets a line use any file among the cases. Here those of the other cases
    /// are left out, and so are the answers.
    fn complete_as_ostep(&self, terms: &mut Terms) -> Result<()> {
        let named: BTreeSet<_> = terms.files.iter().map(|file| file.place.clone()).collect();
        let stem = format!("{}.", fs::stem_of(self.input));
        let own = fs::entries(&self.folder.join(".")).map(|file| fs::name_of(&file).into_owned());
        let own = own.filter(|name| name.starts_with(&stem) && !course_files::is_one(name));
        let own = BTreeSet::from_iter(
            own.map(PathBuf::from).filter(|name| !fs::has_extension(name, "out ans")),
        );
        let placed = |name: &PathBuf| Placed {
            place: Path::new(OSTEP_TESTS).join(name),
            original: self.folder.join(name),
        };
        terms.files.extend(
            self.shared.iter().chain(&own).map(placed).filter(|file| !named.contains(&file.place)),
        );
        let other = |original: PathBuf| Placed {
            place: Path::new(OSTEP_OUTPUTS).join(&*fs::name_of(&original)),
            original,
        };
        terms.writes.extend(self.find("other").map(other));
        if let Some(script) = terms
            .script
            .as_mut()
            .filter(|script| script.lines().any(|line| line.contains(OSTEP_OUTPUTS)))
        {
            script.before.insert(0, format!("mkdir -p {OSTEP_OUTPUTS}"));
        }
        (terms.comparison, terms.description) = (Some(Comparison::Exact), self.text("desc")?);
        Ok(())
    }
}
