//! Adds a course's cases to a draft, and fits the solvers to what the teacher provides.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::ListedCase;
use super::course::{self, Scaffold, Site, Suite};
use super::draft::Draft;
use super::reason::Reason;
use crate::builtin;
use crate::error::Result;
use crate::exec::{Gap, confinement_gap};
use crate::fs;
use crate::model::{Command, Isolation};
use crate::text::show;

impl Draft<'_> {
    /// Adds the cases of the problem at `position` from the site's file at `path`. False if there is no such file.
    pub fn add_suite(&mut self, path: &Path, prefix: &Path, position: usize) -> Result<bool> {
        let Some(mut suite) = Suite::at(path).filter(|_| !self.config.flags.no_package) else {
            return Ok(false);
        };
        self.read_from.add(&suite.file);
        match suite.site {
            Site::Classroom => course::read_classroom(&mut suite, self.read_from)?,
            Site::Vpl => course::read_vpl(&mut suite, self.set.problems[position].worth.ceiling())?,
        }
        let settings = self.settings_of(position);
        for mut case in suite.cases {
            settings.apply_to_course_case(Arc::make_mut(&mut case.extra));
            self.cases.push(ListedCase { problem: position, ..case }.below(prefix));
        }
        self.drop_ignored(0);
        self.set.warnings.extend(suite.warnings);
        self.set.may_lack_tests |= suite.may_lack_tests;
        self.set.roots.push(suite.root.clone());
        self.repositories.extend((suite.site == Site::Classroom).then_some((position, suite.root)));
        Ok(true)
    }

    /// Reads the files such as `NAME.args` of the cases from `first` on.
    pub fn add_files_beside(&mut self, first: usize) -> Result<()> {
        let used = course::read_files_beside(&mut self.cases[first..])?;
        for at in first..self.cases.len() {
            let settings = self.settings_of(self.cases[at].problem);
            if self.cases[at].extra.terms.is_some() {
                settings.apply_to_course_case(Arc::make_mut(&mut self.cases[at].extra));
            }
        }
        let is_used = |file: &Path| file.ancestors().any(|above| used.contains(above));
        self.drop_plain_cases(first, &|case| {
            case.view().answer.is_none() && case.originals().any(|file| is_used(&file))
        });
        self.set
            .ignored
            .iter_mut()
            .filter(|(file, _)| is_used(file))
            .for_each(|(_, reason)| *reason = Reason::ForACommand);
        Ok(())
    }

    /// Adds the config's own cases for the problem at `position`. Each replaces any other of its name.
    pub fn add_configured_cases(&mut self, prefix: &Path, position: usize) -> Result<()> {
        let Some(table) = self.settings_of(position).table.filter(|table| !table.cases.is_empty())
        else {
            return Ok(());
        };
        let cases = course::cases_of(&table.cases, self.config)?.into_iter();
        let cases = Vec::from_iter(
            cases.map(|case| ListedCase { problem: position, ..case }.below(prefix)),
        );
        let used: HashSet<_> =
            cases.iter().flat_map(ListedCase::originals).map(|file| fs::resolve(&file)).collect();
        let is_used =
            |file: PathBuf| fs::resolve(&file).ancestors().any(|above| used.contains(above));
        let is_input =
            |case: &ListedCase| case.view().answer.is_some() || fs::has_extension(&case.path, "in");
        self.drop_plain_cases(0, &|case| {
            case.problem == position && (!is_input(case) || case.originals().any(is_used))
        });
        // The folder holds whatever the commands need, so a file that is no case there is no surprise.
        self.set
            .ignored
            .iter_mut()
            .filter(|(_, reason)| matches!(reason, Reason::NoInput | Reason::UnknownExtension))
            .for_each(|(_, reason)| *reason = Reason::ForACommand);
        let first = self.cases.len();
        for case in cases {
            match self.cases[..first]
                .iter_mut()
                .find(|other| other.problem == position && other.name == case.name)
            {
                Some(other) => *other = case,
                None => self.cases.push(case),
            }
        }
        self.drop_ignored(first);
        Ok(())
    }

    /// Among the cases from `first` on that are only an input, drops those of which `is_no_case` holds.
    fn drop_plain_cases(&mut self, first: usize, is_no_case: &dyn Fn(&ListedCase) -> bool) {
        let dropped =
            self.cases.extract_if(first.., |case| case.extra.terms.is_none() && is_no_case(case));
        self.set.ignored.extend(
            dropped.filter_map(|case| Some((case.view().input.path()?, Reason::ForACommand))),
        );
    }

    /// What the teacher adds to the solutions of the problem at `position`. If its cases are shell lines, this
    /// also has them confined.
    pub fn scaffold_of(&mut self, position: usize) -> Result<Scaffold> {
        let settings = self.settings_of(position);
        let cases = Vec::from_iter(self.cases.iter().filter(|case| case.problem == position));
        let name = builtin::spell(&self.set.problems[position].name).to_owned();
        let repository = self.repositories.get(&position).map(PathBuf::as_path);
        let not_teachers =
            Vec::from_iter(self.set.submissions.iter().cloned().chain([self.output.to_owned()]));
        let scaffold = Scaffold::new(&name, &settings, &cases, repository, &not_teachers)?;
        let of_cases =
            cases.iter().flat_map(|case| &case.extra.terms).flat_map(|terms| terms.originals());
        let read = Vec::from_iter(
            scaffold.files.iter().map(|file| &file.original).chain(of_cases).cloned(),
        );
        read.iter().for_each(|file| self.read_from.add(file));
        self.set.teachers_files.extend(read);
        let is_class = self.config.flags.command == Command::Grade;
        if is_class
            && repository.is_some()
            && settings.with().is_none()
            && !scaffold.files.is_empty()
        {
            let names =
                Vec::from_iter(scaffold.files.iter().map(|file| fs::with_slashes(&file.place)));
            self.set
                .notes
                .push(format!("Laid over each hand-in for {name}: {}.", show::some_of(&names)));
        }
        if scaffold.has_scripts && !settings.settles_confinement() && !is_class {
            match confinement_gap() {
                Some(Gap::Everything) => self.set.warnings.push(
                    "this system cannot confine programs, so the cases' shell lines can read and change whatever you can".to_owned(),
                ),
                _ => self.set.problems[position].isolation = Isolation::Confined,
            }
        }
        Ok(scaffold)
    }

    pub fn fit_solvers(&mut self, position: usize, scaffold: &Scaffold) -> Result<()> {
        let context = self.config.build_context();
        // No answer may lie in a solution's folder, unless a case asks for it.
        let cases =
            self.cases.iter().filter(|case| scaffold.is_project() && case.problem == position);
        let answers = cases.filter_map(|case| case.view().answer?.path());
        let left_out = Vec::from_iter(
            answers.chain([self.output.to_owned()]).chain(context.reports.iter().cloned()),
        );
        let solvers = std::mem::take(&mut self.set.solvers[position]).into_iter();
        self.set.solvers[position] = solvers
            .map(|solver| scaffold.fit(solver, &left_out, context))
            .collect::<Result<_>>()?;
        Ok(())
    }

    /// Fits the solvers of every problem.
    pub fn fit_all_solvers(&mut self) -> Result<()> {
        (0..self.set.problems.len()).try_for_each(|position| {
            let scaffold = self.scaffold_of(position)?;
            self.fit_solvers(position, &scaffold)
        })
    }
}
