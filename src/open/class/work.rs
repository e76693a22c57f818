//! The programs that can be made of one student's files.

use std::path::{Path, PathBuf};

use super::data::UseOfData;
use super::file::File;
use super::fit::Fit;
use super::headers::{self, SearchPath};
use super::{java, project};
use crate::build::Languages;
use crate::fs;
use crate::model::{Method, Program};
use crate::open::course::Mentions;
use crate::open::kinds;
use crate::text::{show, sort};

/// With more programs for one problem, judging each is not worth its time.
const MOST_CANDIDATES: usize = 12;

#[derive(Clone)]
pub struct Candidate {
    pub method: Method,
    /// The file at which it starts, as the student called it. It is empty if there is no program.
    pub file: String,
    pub fit: Fit,
    /// It is a script, which can be started even if it only defines things for another.
    pub may_be_module: bool,
    pub counts: Counts,
}

/// What a problem wants of a student.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Program,
    /// The teacher's files make a program of it, so a header alone will do.
    Part,
    /// A folder, of which the teacher's commands say this much.
    Project(&'a Mentions),
}

/// When a candidate's mark counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counts {
    Always,
    /// It leaves out the student's other sources, which it may need.
    IfItBuilds,
    /// It may read the student's copy of a test, and then prints the same on every case.
    IfItsOutputsDiffer,
    /// It is named like a test of the first candidate, which may only define what this one calls.
    IfTheFirstIsSilent,
    /// It is a doubt about every case that the others fail.
    UnlessAnotherPasses,
}

/// For a problem that has no program, though one may be among the files `suspects`.
pub fn without_program(suspects: &[&str]) -> Candidate {
    let named = suspects[..suspects.len().min(5)].join(" or ");
    Candidate::not_judged(match suspects {
        [] => Method::Missing,
        _ => Method::Unknown(format!("it is not known whether {named} holds the solution")),
    })
}

impl Candidate {
    /// The paths of its files in the student's copy. A program starts at the first.
    pub fn sources(&self) -> &[PathBuf] {
        let Method::Program(program) = &self.method else { return &[] };
        &program.build.sources
    }

    pub fn not_judged(method: Method) -> Self {
        Self {
            method,
            file: String::new(),
            fit: Fit::Name,
            may_be_module: false,
            counts: Counts::Always,
        }
    }
}

/// The same program, run among copies of the student's files in `folder`.
fn among_files(mut candidate: Candidate, folder: &Path, data: &UseOfData<'_>) -> Option<Candidate> {
    let Method::Program(program) = &mut candidate.method else { return None };
    program.name = Path::new(".").join(folder).to_string_lossy().into_owned();
    program.build.brings_files = true;
    if data.names_sample {
        candidate.counts = Counts::IfItsOutputsDiffer;
    }
    Some(candidate)
}

/// One student's files, and the folder that holds their copies.
pub struct Work<'a> {
    pub files: &'a [File<'a>],
    pub folder: PathBuf,
    /// By their paths in `folder`.
    pub empty_folders: Vec<PathBuf>,
    pub languages: &'a Languages,
}

impl<'a> Work<'a> {
    /// Whether it is known what `file` is for. `solved` tells which problems have a program.
    pub fn is_placed(&self, file: &File<'_>, solved: &[bool]) -> bool {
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

    /// Empty if nothing fits the problem.
    pub fn candidates(&self, problem: usize, form: Form<'_>) -> Vec<Candidate> {
        if let Form::Project(mentions) = form {
            let projects =
                project::find(self.files, problem, mentions).into_iter().take(MOST_CANDIDATES);
            return projects
                .map(|(root, files)| {
                    self.made_of(&Path::new(".").join(root), &files, project::label(root, &files))
                })
                .collect();
        }
        let programs = self.programs(problem);
        let headers =
            self.files.iter().filter(|file| file.is_header() && file.problem == Some(problem));
        match headers.min_by_key(|file| file.fit) {
            Some(header) if programs.is_empty() && matches!(form, Form::Part) => {
                vec![self.made_of(&header.place, &[header], header.name.to_owned())]
            }
            _ => programs,
        }
    }

    /// A solution that is `files` and goes by the path `start`, and which the teacher's part will complete.
    fn made_of(&self, start: &Path, files: &[&File<'_>], label: String) -> Candidate {
        let mut program = Program::source(start.to_string_lossy()).in_folder(&self.folder);
        program.build.sources = files.iter().map(|file| file.place.clone()).collect();
        program.build.is_hand_in = true;
        let fit = files.iter().map(|file| file.fit).min().unwrap_or(Fit::Nothing);
        Candidate { file: label, fit, ..Candidate::not_judged(Method::Program(program)) }
    }

    fn programs(&self, problem: usize) -> Vec<Candidate> {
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
        if !starts.iter().any(|file| best.language.is_some_and(|own| file.goes_with(own))) {
            starts.extend(pool.first());
            sort::by_key(&mut starts, |file| file.fit);
        }
        if starts.len() > MOST_CANDIDATES {
            return vec![without_program(&Vec::from_iter(starts.iter().map(|file| file.name)))];
        }
        // Only the compiler of C++ can link a part in C++ to a start in C.
        let has_cpp_part = pool.iter().any(|file| file.language == Some("cpp") && !file.can_start);
        let languages = |start: &File<'a>| {
            start
                .language
                .into_iter()
                .chain((has_cpp_part && start.language == Some("c")).then_some("cpp"))
        };
        let alone = starts.iter().flat_map(|start| {
            languages(start).flat_map(|language| self.starting_at(start, language, &pool))
        });
        let data =
            UseOfData::find(&self.folder, &pool, self.files, &self.empty_folders, self.languages);
        let ways = |alone: Candidate| {
            let folders =
                data.iter().flat_map(|data| data.folders.iter().map(move |at| (at, data)));
            let among_data = Vec::from_iter(
                folders.filter_map(|(at, data)| among_files(alone.clone(), at, data)),
            );
            [alone].into_iter().chain(among_data)
        };
        let doubt = data.as_ref().and_then(|data| data.doubt.clone());
        let doubt = doubt.map(|reason| Candidate {
            counts: Counts::UnlessAnotherPasses,
            ..Candidate::not_judged(Method::Unknown(reason))
        });
        alone.flat_map(ways).chain(doubt).collect()
    }

    /// The programs that were left out of a problem's `candidates` as the student's own tests. Beginners
    /// often call their solution `test.py`, so these count if they do better.
    pub fn named_like_tests(&self, problem: usize, candidates: &[Candidate]) -> Vec<Candidate> {
        let counts = match candidates.first() {
            Some(best) if best.fit != Fit::Name => Counts::Always,
            Some(best) if best.may_be_module => Counts::IfTheFirstIsSilent,
            _ => return Vec::new(),
        };
        let pool = Vec::from_iter(self.files.iter().filter(|file| file.problem == Some(problem)));
        let is_left_out = |file: &File<'_>| {
            candidates.iter().all(|other| other.sources().first() != Some(&file.place))
        };
        let tests = pool.iter().filter(|file| file.can_start && kinds::is_auxiliary(file.name));
        let programs = tests
            .filter(|file| is_left_out(file))
            .filter_map(|file| Some(self.starting_at(file, file.language?, &pool)))
            .flatten();
        let as_test = |test: Candidate| {
            let counts = if test.counts == Counts::Always { counts } else { test.counts };
            Candidate { fit: Fit::Nothing, counts, ..test }
        };
        programs.take(MOST_CANDIDATES).map(as_test).collect()
    }

    /// The programs that may be for another problem than their names say. A student with several for one
    /// problem may have named all their work after it, and the number in `Untitled-1` is no problem's.
    pub fn surplus(&self, solutions: &[Vec<Candidate>], problems: &[&str]) -> Vec<Candidate> {
        let has_several = |own: &&Vec<Candidate>| {
            own.iter().any(|other| other.file != own[0].file && other.counts == Counts::Always)
        };
        let is_in_doubt = |(own, problem): &(&Vec<Candidate>, &&str)| {
            let fits_by_number = !problem.contains(char::is_alphabetic)
                && own.first().is_some_and(|best| best.fit >= Fit::PartOfName);
            fits_by_number || has_several(own)
        };
        let rivals = solutions.iter().zip(problems).filter(is_in_doubt).flat_map(|(own, _)| own);
        rivals
            .filter(|rival| rival.fit != Fit::Nothing && rival.counts == Counts::Always)
            .take(MOST_CANDIDATES)
            .map(|rival| Candidate { fit: Fit::Nothing, ..rival.clone() })
            .collect()
    }

    /// Whether `script` seems to read its input, and no source of another name mentions it.
    fn is_lone_reader(&self, script: &File<'_>) -> bool {
        let holds = |file: &File<'_>, words: &[&str]| {
            let text = file.read(&self.folder);
            words.iter().any(|word| memchr::memmem::find(&text, word.as_bytes()).is_some())
        };
        let stem = fs::stem_of(&script.place);
        let mut others = self
            .files
            .iter()
            .filter(|file| file.language.is_some() && fs::stem_of(&file.place) != stem);
        holds(script, &["input(", "stdin", "read"]) && !others.any(|other| holds(other, &[&stem]))
    }

    fn is_in_python_package(&self, file: &File<'_>) -> bool {
        let marker = file.place.with_file_name("__init__.py");
        !fs::stem_of(&file.place).contains("main") && self.folder.join(marker).exists()
    }

    /// The programs that start at `start`, with every source of `pool` that cannot start one.
    fn starting_at(&self, start: &File<'_>, language: &str, pool: &[&File<'_>]) -> Vec<Candidate> {
        let is_linked = |file: &&File<'_>| {
            let is_alike =
                file.language == Some(language) || (language, file.language) == ("cpp", Some("c"));
            // One problem's module may serve another's too.
            let is_at_hand = pool.iter().any(|own| own.place == file.place)
                || (file.fit == Fit::Name && file.place.parent() == start.place.parent());
            self.languages.links_all(language)
                && is_alike
                && !file.can_start
                && file.place != start.place
                && is_at_hand
                && !(language == "java"
                    && start.can_start
                    && java::is_loose_class(&self.folder, file, start))
        };
        let mut program = Program::source(start.place.to_string_lossy()).in_folder(&self.folder);
        program.build.language = Some(language.to_owned());
        program.build.entry = Some(fs::stem_of(&start.place).into_owned());
        program.build.sources = [start]
            .into_iter()
            .chain(self.files.iter().filter(is_linked))
            .map(|file| file.place.clone())
            .collect();
        let is_spare = |file: &&File<'_>| {
            let is_linkable = language == "java" || !file.can_start;
            self.languages.links_all(language)
                && file.language == start.language
                && is_linkable
                && !program.build.sources.contains(&file.place)
        };
        program.build.spare_sources =
            self.files.iter().filter(is_spare).map(|file| file.place.clone()).collect();
        program.build.is_hand_in = true;
        if language == "java" {
            program.build.flags = java::class_path_flags(&self.folder, self.files, start);
        }
        let may_be_module = !self.languages.needs_main(language) && !self.is_lone_reader(start);
        let (method, file) = (Method::Program(program), start.name.to_owned());
        let whole =
            Candidate { method, file, fit: start.fit, may_be_module, counts: Counts::Always };
        let reduced = self.reduced(&whole, start);
        [whole].into_iter().chain(reduced).flat_map(|way| self.with_headers(way, start)).collect()
    }

    /// `whole`, in C or C++, without the sources whose headers it does not include. They may be other work,
    /// and would replace its functions or the library's if they were linked in.
    fn reduced(&self, whole: &Candidate, start: &File<'_>) -> Option<Candidate> {
        let Method::Program(program) = &whole.method else { return None };
        if !start.goes_with("c") || program.build.sources.len() == 1 {
            return None;
        }
        let headers = self.files.iter().filter(|file| file.is_header()).map(|file| &file.place);
        let others = headers.chain(&program.build.sources[1..]).map(PathBuf::as_path).collect();
        let unreached = headers::unreached(&self.folder, &start.place, others);
        let mut program = program.clone();
        let left_out = program.build.sources.extract_if(.., |file| unreached.contains(&&**file));
        let left_out = Vec::from_iter(left_out.map(|file| fs::with_slashes(&file)));
        program.build.spare_sources.clear();
        let file =
            format!("{} without {}", start.name, show::shortened(&left_out.join(" and "), 120));
        let (method, counts) = (Method::Program(program), Counts::IfItBuilds);
        (!left_out.is_empty()).then(|| Candidate { method, file, counts, ..whole.clone() })
    }

    /// `candidate`, which starts at `start`, once for each order in which its headers may be searched.
    fn with_headers(&self, candidate: Candidate, start: &File<'_>) -> Vec<Candidate> {
        if !start.goes_with("c") {
            return vec![candidate];
        }
        let is_own = |file: &&File<'_>| {
            file.problem.is_none() || start.problem.is_none() || file.problem == start.problem
        };
        let headers = self.files.iter().filter(is_own).filter(|file| file.is_header());
        let headers = Vec::from_iter(headers.map(|file| &*file.place));
        let searching = |path: SearchPath<'_>| {
            let mut candidate = candidate.clone();
            if let Method::Program(program) = &mut candidate.method {
                program.build.flags = path.flags();
            }
            let preferred =
                path.prefers.map(|header| format!(" with {}", fs::with_slashes(header)));
            candidate.file.extend(preferred);
            candidate
        };
        let paths = SearchPath::all(&self.folder, &start.place, &headers);
        paths.into_iter().take(MOST_CANDIDATES).map(searching).collect()
    }
}
