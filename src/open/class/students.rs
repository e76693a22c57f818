//! Who the students are, and which files of an export are whose.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::entries::{Entry, listing, stray};
use super::exports::{self, Layout, Owner};
use crate::build::BuildContext;
use crate::config::is_solver_name;
use crate::error::{Context, Result, error};
use crate::fs;
use crate::open::archive::{self, Oddities, Rules};
use crate::open::kinds;
use crate::text::decode::composed;
use crate::text::{natural, show, sort};

pub struct Found {
    pub root: PathBuf,
    pub students: Vec<Entry>,
    pub strays: Vec<String>,
}

/// Nothing in the folders `left_out` is a student's.
pub fn find(
    submissions: &Path,
    problems: &[&str],
    left_out: [&Path; 2],
    context: BuildContext<'_>,
) -> Result<Found> {
    let (mut root, pattern) = exports::split_pattern(submissions)?;
    if root.is_file() && archive::is_archive_name(&fs::name_of(&root)) {
        root = archive::unpack(
            &root,
            Rules { largest: archive::LARGEST, oddities: Oddities::Replaced },
            context,
        )?;
    }
    root.read_dir().or_cannot("look for submissions in", &root)?;
    while pattern.is_none()
        && let Some(top) =
            archive::only_folder_in(&root).filter(|top| !is_a_students(top, problems, context))
    {
        root = top;
    }
    let teams = exports::gradescope_students(&root)?;
    let (mut owned, mut loose) = (Vec::new(), Vec::new());
    for (name, path) in listing(&root, &left_out.map(fs::resolve), 1) {
        let can_stand_alone =
            kinds::is_packed(&name) || (problems.len() == 1 && context.languages.is_code(&path));
        match Owner::of(&name, pattern.as_ref())
            .filter(|owner| owner.layout != Layout::LoneFile || can_stand_alone)
        {
            Some(owner) => {
                match teams.get(&owner.student).filter(|team| !team.is_empty()) {
                    Some(team) => owned.extend(team.iter().cloned().map(|(student, id)| {
                        (Owner { student, id, ..owner.clone() }, path.clone())
                    })),
                    None => owned.push((owner, path)),
                }
            }
            None if name.ends_with('/')
                || [exports::GRADESCOPE_METADATA, "index.html"].contains(&&*name) => {}
            None => loose.push(name),
        }
    }
    let owners = owned.iter_mut().map(|(owner, _)| owner);
    exports::drop_assignment_name(
        owners.filter(|owner| owner.layout == Layout::Blackboard).collect(),
    );
    let mut by_student = BTreeMap::<_, Vec<_>>::new();
    for (owner, path) in owned {
        // Where students type their name for each problem, they may type it in two ways.
        let name = if owner.problem.is_some() {
            owner.student.to_lowercase()
        } else {
            owner.student.clone()
        };
        by_student.entry((name, owner.id.clone())).or_default().push((owner, path));
    }
    if by_student.is_empty() {
        return Err(error!("no students in {}", show::path(submissions)).with_help(
            "it needs a folder for each student, a course site's export, or a pattern such as 'work/{student}_{problem}.*'",
        ));
    }
    let students = by_student.into_values().map(|files| Entry::of(files, problems, context));
    let mut students = Vec::from_iter(students);
    for name in loose
        .iter()
        .filter(|name| kinds::may_hold_program(name) || context.languages.is_code(name.as_ref()))
    {
        let owners = students.iter_mut().filter(|student| student.is_named_in(name));
        owners.for_each(|student| student.unopened.push(name.clone()));
    }
    let strays = loose.iter().map(|name| stray(name, "it is no student's")).collect();
    Ok(Found { root, students, strays })
}

/// Whether the one folder of an export is a student's, rather than one that holds them all.
fn is_a_students(folder: &Path, problems: &[&str], context: BuildContext<'_>) -> bool {
    let name_of = |path: &Path| composed(&fs::name_of(path)).to_lowercase();
    let is_exported = |name: &str| Owner::of(name, None).is_some_and(|owner| owner.is_exported());
    let is_own = |path: PathBuf| {
        let name = name_of(&path);
        let stem = name.split('.').next().unwrap_or_default();
        let is_source = context.languages.of_file(&path).is_some() && !is_exported(&name);
        is_source || stem == "src" || problems.iter().any(|problem| problem.to_lowercase() == stem)
    };
    let mut inside = fs::entries(folder).peekable();
    is_exported(&(name_of(folder) + "/")) || inside.peek().is_none() || inside.any(is_own)
}

pub fn with_distinct_names(mut students: Vec<Entry>) -> Vec<Entry> {
    let mut counts = HashMap::<_, usize>::new();
    students
        .iter()
        .for_each(|student| *counts.entry(student.name.to_lowercase()).or_default() += 1);
    let mut taken = HashSet::new();
    for student in &mut students {
        student.aliases.push(student.name.clone());
        let mut name = show::text(&student.name);
        if counts[&student.name.to_lowercase()] > 1 && !student.id.is_empty() {
            name = format!("{name} ({})", show::text(&student.id));
        }
        if !is_solver_name(&name) {
            name = format!(
                "_{}",
                show::cut(&name, 60).trim_end().replace(|c| "/\\<>:\"|?*.".contains(c), "_")
            );
        }
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        student.name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or(name.clone());
    }
    sort::by(&mut students, |a, b| natural::compare(&a.name, &b.name));
    students
}
