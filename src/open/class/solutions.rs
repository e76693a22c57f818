//! The programs that a student has handed in for each problem. No file is dropped without a word.

use std::collections::BTreeSet;
use std::path::PathBuf;

use memchr::memmem;

use super::entries::{Entry, HandedIn, stray};
use super::file::File;
use super::fit::Fit;
use super::staging::{OldText, Staging};
use super::work::{Candidate, Counts, Form, Work, without_program};
use super::{fit, versions};
use crate::build::{BuildContext, Languages, has_main};
use crate::error::Result;
use crate::fs::{self, Digest};
use crate::model::{Method, Remarks};
use crate::open::kinds;

pub struct Student {
    /// Safe as a folder name, and distinct within the class.
    pub name: String,
    pub id: String,
    /// The other names and ids by which the teacher may call them.
    pub aliases: Vec<String>,
    pub roster_row: Option<usize>,
    /// What a file's name must start with for the course site to give it to them.
    pub site_prefix: Option<String>,
    /// These two have one for each problem.
    pub hand_ins: Vec<HandIn>,
    pub remarks: Vec<Remarks>,
    /// For each problem, what could be the solution, the likeliest first. There is always something.
    pub solutions: Vec<Vec<Candidate>>,
    /// A sentence on each file that is not judged.
    pub strays: Vec<String>,
}

/// The files that may be for one problem.
#[derive(Clone)]
pub struct HandIn {
    pub digest: Digest,
    /// The copies of the sources and the headers among them, without tests, which are often the teacher's.
    pub code: Vec<PathBuf>,
}

/// Nothing tells whether the tests want the strings of a source that is not UTF-8 recoded, and a recoded
/// string may not fit its array. So such a program is judged in both ways.
pub fn of_student(
    entry: &Entry,
    problems: &[&str],
    forms: &[Form<'_>],
    context: BuildContext<'_>,
) -> Result<Student> {
    let mut recoded = Staging::new(OldText::Recoded, context);
    let mut student = sort_out(entry, problems, forms, &mut recoded, context.languages)?;
    if recoded.has_old_strings {
        let mut kept = Staging::new(OldText::Kept, context);
        let others = sort_out(entry, problems, forms, &mut kept, context.languages)?.solutions;
        for (ways, others) in student.solutions.iter_mut().zip(others) {
            for other in others.into_iter().filter(|other| !other.file.is_empty()) {
                let last = ways.iter().rposition(|way| way.file == other.file);
                ways.insert(last.map_or(ways.len(), |at| at + 1), other);
            }
        }
    }
    Ok(student)
}

fn sort_out(
    entry: &Entry,
    problems: &[&str],
    forms: &[Form<'_>],
    staging: &mut Staging<'_>,
    languages: &Languages,
) -> Result<Student> {
    let Entry { files: handed_in, empty_folders, hidden, set_aside, .. } = entry;
    let (mut unopened, mut strays) = (entry.unopened.clone(), entry.strays.clone());
    let mut files = Vec::new();
    for file in handed_in.iter().filter(|file| !kinds::is_litter(&file.name, &file.path)) {
        match File::stage(file, problems, staging, languages) {
            Ok(staged) => files.push(staged),
            Err(reason) => {
                strays.push(stray(&file.name, &reason));
                unopened.extend((!kinds::is_document(&file.name)).then(|| file.name.clone()));
            }
        }
    }
    for file in hidden {
        let name = fs::name_of(file.name.as_ref());
        let names_it = |source: &File<'_>| {
            source.language.is_some()
                && memmem::find(staging.text_of(&source.place), name.as_bytes()).is_some()
        };
        if files.iter().any(names_it) {
            files.extend(File::stage(file, problems, staging, languages));
        }
    }
    // A lone source is the program whatever it holds, which spares reading it.
    let count_of = |language| files.iter().filter(|file| file.goes_with(language)).count();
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
    let compiled_parts = without_source(handed_in, &files, staging);
    let in_two_versions = versions::in_doubt(&files, staging);
    let empty_folders = empty_folders.iter().map(|folder| staging.add_folder(folder)).collect();
    let files_for =
        |problem| files.iter().filter(move |file| file.problem.is_none_or(|own| own == problem));
    let digest_for =
        |problem| files_for(problem).map(|file| Digest::of(staging.text_of(&file.place))).collect();
    let digests = Vec::from_iter((0..problems.len()).map(digest_for));
    let work = Work { files: &files, folder: staging.finish()?, empty_folders, languages };
    let hand_in = |(problem, digest)| {
        let code = files_for(problem).filter(|file| file.language.is_some() || file.is_header());
        let code = code.filter(|file| !kinds::is_test(file.name) || files.len() == 1);
        HandIn { digest, code: code.map(|file| work.folder.join(&file.place)).collect() }
    };
    let hand_ins = digests.into_iter().enumerate().map(hand_in).collect();
    let mut solutions: Vec<_> =
        (0..problems.len()).map(|problem| work.candidates(problem, forms[problem])).collect();
    let solved: Vec<_> = solutions.iter().map(|candidates| !candidates.is_empty()).collect();
    let is_settled =
        |(own, form): &(&Vec<_>, &Form<'_>)| own.len() == 1 || matches!(form, Form::Project(_));
    let settled = solutions.iter().zip(forms).filter(is_settled).flat_map(|(own, _)| own);
    let parts: BTreeSet<_> = settled.flat_map(Candidate::sources).cloned().collect();
    let unplaced: Vec<_> = files
        .iter()
        .filter(|file| !work.is_placed(file, &solved) && !parts.contains(&file.place))
        .collect();
    let strangers = work.surplus(&solutions, problems);
    let misfiled =
        Vec::from_iter((0..problems.len()).map(|at| misfiled(&solutions, at, problems[at])));
    for (problem, (candidates, misfiled)) in solutions.iter_mut().zip(misfiled).enumerate() {
        let may_be_for_it =
            |file: &&HandedIn| fit::best(file, problems).1.is_none_or(|own| own == problem);
        let set_aside = set_aside.iter().filter(may_be_for_it).map(|file| &*file.name);
        if solved[problem] {
            let mut twice = in_two_versions.iter();
            if let Some(file) = twice.find(|file| file.problem.is_none_or(|own| own == problem)) {
                let doubt = format!("it is not known which version of {} counts", file.name);
                *candidates = vec![Candidate::not_judged(Method::Unknown(doubt))];
                continue;
            }
            if !matches!(forms[problem], Form::Project(_)) {
                candidates.extend(work.named_like_tests(problem, candidates));
            }
            candidates.extend(misfiled);
            let is_rival = |file: &&&File<'_>| {
                let stem = fs::stem_of(&file.place);
                let is_named_after_it = ([Fit::Name, Fit::PartOfName].contains(&file.fit)
                    || candidates.iter().any(|own| fs::stem_of(own.file.as_ref()) == stem))
                    && !kinds::is_document(file.name);
                file.problem.map_or(file.language.is_none(), |own| own == problem)
                    && (kinds::may_hold_program(file.name) || is_named_after_it)
            };
            let rivals = unplaced.iter().filter(is_rival).map(|file| file.name);
            let unopened = unopened.iter().map(String::as_str);
            let parts =
                compiled_parts.iter().copied().filter(may_be_for_it).map(|file| &*file.name);
            let names = Vec::from_iter(rivals.chain(unopened).chain(set_aside).chain(parts));
            if let Some(later) =
                entry.latest_unjudged.iter().find(|name| names.contains(&name.as_str()))
            {
                *candidates = vec![without_program(&[later])];
                continue;
            }
            let is_archive = names.iter().any(|name| kinds::is_packed(name));
            let counts = if is_archive { Counts::UnlessAnotherPasses } else { Counts::Always };
            let doubt = Candidate { counts, ..without_program(&names) };
            candidates.extend((!names.is_empty()).then_some(doubt));
            continue;
        }
        let could_be_it = |file: &&&File<'_>| {
            file.problem.map_or(file.language.is_some() || !kinds::is_document(file.name), |own| {
                own == problem
            })
        };
        let mut suspects: Vec<_> =
            unplaced.iter().filter(could_be_it).map(|file| file.name).collect();
        suspects.extend(unopened.iter().chain(&entry.replaced).map(String::as_str));
        suspects.extend(set_aside);
        let has_its_name =
            |file: &&HandedIn| fit::best(file, problems) == (Fit::Name, Some(problem));
        let litter =
            handed_in.iter().filter(|file| kinds::is_litter(&file.name, &file.path)).chain(hidden);
        let litter = litter.chain(&entry.in_litter);
        suspects.extend(litter.filter(has_its_name).map(|file| &*file.name));
        if suspects.is_empty() && !solved.contains(&true) {
            suspects.extend(handed_in.iter().filter(may_be_for_it).map(|file| &*file.name));
        }
        candidates.push(without_program(&suspects));
        if suspects.is_empty() {
            candidates.extend(strangers.iter().cloned());
            candidates.extend(
                misfiled
                    .into_iter()
                    .filter(|one| strangers.iter().all(|other| other.file != one.file)),
            );
        }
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
    let is_handed_in = |own: &Vec<Candidate>| own[0].method != Method::Missing;
    let remarks = |own| Remarks {
        lateness: entry.lateness.clone().filter(|_| is_handed_in(own)),
        ..Remarks::default()
    };
    Ok(Student {
        name: entry.name.clone(),
        id: entry.id.clone(),
        aliases: entry.aliases.clone(),
        roster_row: entry.roster_row,
        site_prefix: entry.site_prefix.clone(),
        hand_ins,
        remarks: solutions.iter().map(remarks).collect(),
        solutions,
        strays,
    })
}

/// The programs that lie in the folder of `problem`, which is at `position`, but are named after another.
fn misfiled(solutions: &[Vec<Candidate>], position: usize, problem: &str) -> Vec<Candidate> {
    let others = solutions[..position].iter().chain(&solutions[position + 1..]).flatten();
    others
        .filter(|other| other.fit == Fit::Name && fit::is_in_folder_of(&other.file, problem))
        .map(|other| Candidate { fit: Fit::Nothing, ..other.clone() })
        .collect()
}

/// The object and class files that seem to be built from none of `files`. A program may need them.
fn without_source<'a>(
    handed_in: &'a [HandedIn],
    files: &[File<'_>],
    staging: &Staging<'_>,
) -> Vec<&'a HandedIn> {
    let mut compiled =
        Vec::from_iter(handed_in.iter().filter(|file| kinds::has_extension(&file.name, "o class")));
    if compiled.is_empty() {
        return compiled;
    }
    let mut built = BTreeSet::new();
    for source in files.iter().filter(|file| file.language.is_some()) {
        built.insert(fs::stem_of(&source.place).into_owned());
        let text = String::from_utf8_lossy(staging.text_of(&source.place));
        let words = Vec::from_iter(text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let declarations = words
            .windows(2)
            .filter(|pair| ["class", "interface", "enum", "record"].contains(&pair[0]));
        built.extend(declarations.map(|pair| pair[1].to_owned()));
    }
    compiled.retain(|file| {
        let name = fs::name_of(file.name.as_ref());
        !built.contains(name.split(['.', '$']).next().unwrap_or_default())
    });
    compiled
}
