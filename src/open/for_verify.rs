//! Opens packages and archives with their own solutions as the solvers.

use std::path::PathBuf;

use super::cases::{Cases, ListedCase};
use super::draft::Solvers;
use super::folder::Inputs;
use super::join::join;
use super::opener::{Opener, warn_of_unmatched_ignore};
use super::paths::Part;
use super::problem_set::ProblemSet;
use super::{archive, package};
use crate::error::Result;
use crate::model::ProblemName;

impl Opener<'_> {
    /// Each package and each archive by its name. One that cannot be read stops no other.
    pub fn open_packages(&self) -> Vec<(String, Result<ProblemSet>)> {
        let mut opened: Vec<(String, _)> = Vec::new();
        for part in self.parts() {
            let path = &part.inputs.path;
            let bare = if archive::is_zip(path) { &path.with_extension("") } else { path };
            let name = free_name(package::name_of(bare), &opened);
            let set = self.open_package(part, &name);
            opened.push((name, set));
        }
        for archive in &self.archives {
            let mut problems = Vec::new();
            let failures =
                archive.errors.iter().map(|(name, error)| (name.clone(), Err(error.clone())));
            opened.extend(failures);
            for assignment in &archive.assignments {
                match self.open_assignment(assignment) {
                    Ok(set) => problems.push((
                        assignment,
                        ProblemSet { cases: Cases::List(set.cases.by_paths()), ..set },
                    )),
                    Err(error) => opened.push((assignment.given[0].name.clone(), Err(error))),
                }
            }
            // With other paths beside it, its own name tells its problems from theirs.
            let top =
                if self.is_one_subject() { archive.root.clone() } else { archive.root.join("..") };
            let set = ProblemSet { notes: archive.notes(), ..join(problems, Some(&top)) };
            opened.extend(
                (set.cases.count() > 0)
                    .then(|| (free_name(package::name_of(&archive.root), &opened), Ok(set))),
            );
        }
        opened
    }

    /// Whether `verify` has one package or one archive, which then needs no name to tell it from others.
    pub fn is_one_subject(&self) -> bool {
        self.parts().len() + self.archives.len() == 1
    }

    fn open_package(&self, part: &Part, name: &str) -> Result<ProblemSet> {
        let root = archive::as_folder(&part.inputs.path, self.config.build_context())?;
        let inputs = Inputs { path: root.clone(), expected: None, ..part.inputs.clone() };
        let mut draft = self.draft();
        let part = Part { inputs, prefix: PathBuf::new(), ..part.clone() };
        draft.add_package(&part, &root, &package::name_of(&root), Solvers::Jury)?;
        draft.fit_all_solvers()?;
        warn_of_unmatched_ignore(&mut draft, self.parts());
        if self.is_one_subject() {
            return draft.finish();
        }
        // Each of several packages has an output folder of its own, so only names get the prefix.
        for case in &mut draft.cases {
            *case = ListedCase { path: case.path.clone(), ..case.clone().below(name.as_ref()) };
        }
        draft.drop_ignored(0);
        let mut set = if draft.cases.is_empty() { draft.set } else { draft.finish()? };
        set.problems[0].name = ProblemName::Named(name.to_owned());
        Ok(set)
    }
}

fn free_name<T>(name: String, taken: &[(String, T)]) -> String {
    if taken.iter().any(|(other, _)| *other == name) {
        format!("{name}-{}", taken.len() + 1)
    } else {
        name
    }
}
