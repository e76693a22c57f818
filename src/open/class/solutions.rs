//! The programs that a student has handed in for each problem. No file is dropped without a word.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::entries::{Entry, HandedIn, stray};
use super::fit::{self, Fit};
use super::kinds;
use super::staging::Staging;
use crate::build::{Languages, has_main};
use crate::error::Result;
use crate::fs;
use crate::model::{Method, Program};
use crate::text::sort;

/// With more programs for one problem, judging each is not worth its time.
const MOST_CANDIDATES: usize = 12;

pub struct Student {
    /// Safe as a folder name, and distinct within the class.
    pub name: String,
    pub id: String,
    /// For each problem, what could be the solution, the likeliest first. There is always something.
    pub solutions: Vec<Vec<Candidate>>,
    /// A sentence on each file that is not judged.
    pub strays: Vec<String>,
}

pub struct Candidate {
    pub method: Method,
    /// The file at which it starts, as the student called it. It is empty if there is no program.
    pub file: String,
    pub fit: Fit,
    /// Any file of a script's language can be started, even one that only defines things.
    pub may_be_module: bool,
}

struct File<'a> {
    name: &'a str,
    /// Its path in the student's copy.
    place: PathBuf,
    language: Option<&'a str>,
    fit: Fit,
    problem: Option<usize>,
    /// A program can start at it.
    can_start: bool,
}

pub fn sort_out(
    entry: Entry,
    problems: &[&str],
    staging: &mut Staging<'_>,
    languages: &Languages,
) -> Result<Student> {
    let Entry { name, id, files: handed_in, mut unopened, mut strays, .. } = entry;
    let mut files = Vec::new();
    for file in handed_in.iter().filter(|file| !kinds::is_litter(&file.name)) {
        match File::stage(file, problems, staging, languages) {
            Ok(staged) => files.push(staged),
            Err(reason) => {
                strays.push(stray(&file.name, &reason));
                unopened.extend((!kinds::is_document(&file.name)).then(|| file.name.clone()));
            }
        }
    }
    // A lone source is the program whatever it holds, which spares reading it.
    let count_of = |language| files.iter().filter(|file| file.language == Some(language)).count();
    let is_in_doubt = |language| languages.needs_main(language) && count_of(language) > 1;
    let doubtful: BTreeSet<_> = BTreeSet::from_iter(files.iter().filter_map(|file| file.language))
        .into_iter()
        .filter(|&language| is_in_doubt(language))
        .collect();
    for file in files
        .iter_mut()
        .filter(|file| file.language.is_some_and(|language| doubtful.contains(language)))
    {
        file.can_start = has_main(staging.text_of(&file.place));
    }
    let work = Work { files: &files, folder: staging.finish()?, languages };
    let mut solutions: Vec<_> =
        (0..problems.len()).map(|problem| work.candidates(problem)).collect();
    let solved: Vec<_> = solutions.iter().map(|candidates| !candidates.is_empty()).collect();
    let only_programs = solutions.iter().filter_map(|candidates| match &candidates[..] {
        [Candidate { method: Method::Program(program), .. }] => Some(&program.build.sources),
        _ => None,
    });
    let parts: BTreeSet<_> = only_programs.flatten().cloned().collect();
    let unplaced: Vec<_> = files
        .iter()
        .filter(|file| !work.is_placed(file, &solved) && !parts.contains(&file.place))
        .collect();
    for (problem, candidates) in
        solutions.iter_mut().enumerate().filter(|(problem, _)| !solved[*problem])
    {
        let could_be_it = |file: &&&File<'_>| {
            file.problem.map_or(file.language.is_some() || !kinds::is_document(file.name), |own| {
                own == problem
            })
        };
        let mut suspects: Vec<_> =
            unplaced.iter().filter(could_be_it).map(|file| file.name).collect();
        suspects.extend(unopened.iter().map(String::as_str));
        if suspects.is_empty() && !solved.contains(&true) {
            suspects.extend(
                handed_in
                    .iter()
                    .filter(|file| fit::best(file, problems).1.is_none_or(|own| own == problem))
                    .map(|file| &*file.name),
            );
        }
        candidates.push(without_program(&suspects));
    }
    let has_gap = solved.contains(&false);
    for file in unplaced.iter().filter(|file| file.language.is_none() || has_gap) {
        let reason = if file.language.is_some() {
            "its name fits no problem"
        } else {
            "it is in no known language"
        };
        strays.push(stray(file.name, reason));
    }
    Ok(Student { name, id, solutions, strays })
}

/// For a problem that has no program, though one may be among the files `suspects`.
fn without_program(suspects: &[&str]) -> Candidate {
    let named = suspects[..suspects.len().min(5)].join(" or ");
    let method = match suspects {
        [] => Method::Missing,
        _ => Method::Unknown(format!("it is not known whether {named} holds the solution")),
    };
    Candidate { method, file: String::new(), fit: Fit::Nothing, may_be_module: false }
}

impl<'a> File<'a> {
    fn stage(
        file: &'a HandedIn,
        problems: &[&str],
        staging: &mut Staging<'_>,
        languages: &'a Languages,
    ) -> std::result::Result<Self, String> {
        let (fit, problem) = fit::best(file, problems);
        let language = languages.of_file(file.name.as_ref());
        Ok(Self {
            name: &file.name,
            place: staging.add(file)?,
            language,
            fit,
            problem,
            can_start: language.is_some(),
        })
    }
}

/// One student's files, and the folder that holds their copies.
struct Work<'a> {
    files: &'a [File<'a>],
    folder: PathBuf,
    languages: &'a Languages,
}

impl Work<'_> {
    /// Whether it is known what `file` is for. `solved` tells which problems have a program.
    fn is_placed(&self, file: &File<'_>, solved: &[bool]) -> bool {
        let is_includable = |other: &File<'_>| {
            other.language.is_some_and(|language| self.languages.can_include(language, &file.place))
        };
        match file.language {
            Some(_) => file.problem.is_some(),
            None => {
                file.problem.map_or(solved.contains(&true), |own| solved[own])
                    && self.files.iter().any(is_includable)
            }
        }
    }

    /// Empty if no source fits the problem.
    fn candidates(&self, problem: usize) -> Vec<Candidate> {
        let sources = self.files.iter().filter(|file| file.language.is_some());
        let mut pool: Vec<_> =
            sources.filter(|file| file.problem.is_none_or(|own| own == problem)).collect();
        sort::by_key(&mut pool, |file| file.fit);
        let Some(&best) = pool.first().filter(|file| file.problem.is_some()) else {
            return Vec::new();
        };
        let is_core = |file: &&File<'_>| {
            file.fit == Fit::Name
                || !(kinds::is_auxiliary(file.name) || self.is_in_python_package(file))
        };
        if pool.iter().any(|file| {
            file.can_start && is_core(file) && (file.problem.is_some() || is_core(&best))
        }) {
            pool.retain(is_core);
        }
        let mut starts: Vec<_> = pool.iter().copied().filter(|file| file.can_start).collect();
        // Without a `main`, the teacher's driver may bring one.
        if starts.iter().all(|file| file.language != best.language) {
            starts.extend(pool.first());
            sort::by_key(&mut starts, |file| file.fit);
        }
        if starts.len() > MOST_CANDIDATES {
            return vec![without_program(&Vec::from_iter(starts.iter().map(|file| file.name)))];
        }
        starts.iter().map(|start| self.candidate(start, &pool)).collect()
    }

    fn is_in_python_package(&self, file: &File<'_>) -> bool {
        let marker = file.place.with_file_name("__init__.py");
        !fs::stem_of(&file.place).contains("main") && self.folder.join(marker).exists()
    }

    /// The program that starts at `start`, with every source of `pool` that cannot start one.
    fn candidate(&self, start: &File<'_>, pool: &[&File<'_>]) -> Candidate {
        let language = start.language.unwrap_or_default();
        let is_linked = |file: &&File<'_>| {
            let is_alike =
                file.language == start.language || (language, file.language) == ("cpp", Some("c"));
            // One problem's module may serve another's too.
            let is_at_hand = pool.iter().any(|own| own.place == file.place)
                || (file.fit == Fit::Name && file.place.parent() == start.place.parent());
            self.languages.links_all(language)
                && is_alike
                && !file.can_start
                && file.place != start.place
                && is_at_hand
        };
        let mut program = Program::source(start.place.to_string_lossy()).in_folder(&self.folder);
        program.build.language = Some(language.to_owned());
        program.build.entry = Some(fs::stem_of(&start.place).into_owned());
        program.build.sources = [start]
            .into_iter()
            .chain(self.files.iter().filter(is_linked))
            .map(|file| file.place.clone())
            .collect();
        if matches!(language, "c" | "cpp") {
            program.build.flags = self.include_flags(start);
        }
        let may_be_module = !self.languages.needs_main(language);
        Candidate {
            method: Method::Program(program),
            file: start.name.to_owned(),
            fit: start.fit,
            may_be_module,
        }
    }

    /// A project may keep its headers apart from its sources, as in `include/`.
    fn include_flags(&self, start: &File<'_>) -> Vec<String> {
        let is_own = |file: &&File<'_>| {
            file.problem.is_none() || start.problem.is_none() || file.problem == start.problem
        };
        let headers = self
            .files
            .iter()
            .filter(is_own)
            .filter(|file| fs::has_extension(&file.place, "h hpp hh hxx"));
        let folders: BTreeSet<_> =
            headers.flat_map(|header| header.place.ancestors().skip(1).take(2)).collect();
        let flags = |folder: &Path| {
            ["-iquote", "-idirafter"].map(|flag| format!("{flag}./{}", fs::with_slashes(folder)))
        };
        folders.into_iter().flat_map(flags).collect()
    }
}
