//! Opens the tests of a class, with its students as the solvers.

use std::path::Path;

use super::class::roster::Roster;
use super::class::{self, Class, Form, ProblemFolder};
use super::draft::{Draft, Solvers};
use super::folder::Inputs;
use super::opener::{Opener, package_around, warn_of_unmatched_ignore};
use super::package;
use super::paths::Part;
use super::problem_set::ProblemSet;
use super::reason::Reason;
use super::settings::Settings;
use crate::config::values;
use crate::error::{Result, error};
use crate::model::ProblemName;
use crate::text::show;

impl Opener<'_> {
    /// `submissions` is a folder, a zip or a pattern.
    pub fn open_class(
        &self,
        submissions: &Path,
        roster: Option<&Roster>,
    ) -> Result<(Class, ProblemSet)> {
        let Self { config, output, .. } = self;
        let (tests, context) = (&self.inputs().path, config.build_context());
        let package = package_around(tests, config).map(|root| package::name_of(&root));
        let problems = class::problems_in(tests, config.flags.problem.clone().or(package), config)?;
        let names = Vec::from_iter(problems.iter().map(|problem| problem.name.as_str()));
        let found = class::find_students(submissions, &names, [tests, output], context)?;

        let mut draft = self.draft();
        draft.set.roots.push(found.root.clone());
        draft.set.submissions = Some(found.root.clone());
        problems.iter().try_for_each(|problem| self.add_problem(&mut draft, problem))?;
        draft.drop_ignored(0);
        let scaffolds: Vec<_> = (0..problems.len())
            .map(|position| draft.scaffold_of(position))
            .collect::<Result<_>>()?;
        let harness_of = |position| {
            Some(draft.set.packages.iter().find(|found| found.0 == position)?.1.harness.clone())
        };
        let harnesses = Vec::from_iter(
            (0..problems.len()).map(|position| harness_of(position).unwrap_or_default()),
        );
        let forms = scaffolds.iter().zip(&harnesses).map(|(scaffold, harness)| {
            match scaffold.is_project() {
                true => Form::Project(&scaffold.mentions),
                false if harness.takes_headers(context) || !scaffold.files.is_empty() => Form::Part,
                false => Form::Program,
            }
        });
        let class = Class::new(problems, found, &Vec::from_iter(forms), roster, config)?;
        for (position, (scaffold, harness)) in scaffolds.iter().zip(&harnesses).enumerate() {
            let solvers = draft.settings_of(position).solvers(class.solvers_of(position));
            draft.set.solvers[position] = solvers
                .into_iter()
                .map(|solver| harness.fit(solver, context))
                .collect::<Result<_>>()?;
            draft
                .set
                .teachers_files
                .extend(harness.files.iter().map(|included| included.file.clone()));
            draft.fit_solvers(position, scaffold)?;
        }
        let is_lost = |(_, reason): &&(_, Reason)| {
            matches!(reason, Reason::NoInput | Reason::UnknownExtension)
        };
        let lost = draft.set.ignored.iter().filter(is_lost);
        let lost = Vec::from_iter(
            lost.map(|(file, reason)| format!("{} is no case: {reason}", show::path(file))),
        );
        draft.set.warnings = [class.warnings(), draft.set.warnings, lost].concat();
        warn_of_unmatched_ignore(&mut draft, self.parts());
        Ok((class, draft.finish()?))
    }

    /// Adds a problem with its cases, and as yet without solvers.
    fn add_problem(&self, draft: &mut Draft<'_>, found: &ProblemFolder) -> Result<()> {
        let ProblemFolder { name, prefix, path } = found;
        let part = path.as_ref().map(|path| {
            let expected = self.inputs().expected.as_ref().map(|mirror| mirror.join(prefix));
            let inputs = Inputs { path: path.clone(), expected, ..self.inputs().clone() };
            self.unpacked(&Part {
                inputs,
                prefix: prefix.clone(),
                below_configured: None,
                is_configured: true,
            })
        });
        let part = part.transpose()?;
        if let Some((part, root)) = part
            .as_ref()
            .and_then(|part| Some((part, package_around(&part.inputs.path, self.config)?)))
        {
            if part.inputs.expected.is_some() && package::is_package(&part.inputs.path) {
                let error = error!("the package {name} has its own answers");
                return Err(
                    error.with_help("drop --expected and expected_dir, or pass --no-package")
                );
            }
            draft.add_package(part, &root, name, Solvers::Others(Vec::new()))?;
            // The teacher's tests are the whole problem, even if they are only a part of a package.
            draft.set.is_partial = false;
            return Ok(());
        }
        // A folder may be called `auto` or `custom` and mean neither.
        let problem_name = match values::problem_name(name) {
            builtin @ ProblemName::Builtin(_) => builtin,
            _ => ProblemName::Named(name.clone()),
        };
        let problem = Settings::for_name(self.config, name).new_problem(problem_name)?;
        let (position, first) = (draft.set.add(problem, Vec::new()), draft.cases.len());
        if let Some(part) = part
            && !draft.add_suite(&part.inputs.path, prefix, position)?
        {
            let folder = draft.read_folder(&part)?;
            draft.list_folder(&folder, &part, &|_| position);
            if folder.has_course_files {
                draft.add_files_beside(first)?;
            }
        }
        draft.add_configured_cases(prefix, position)?;
        match draft.cases.len() > first || !self.config.has_cases() {
            true => Ok(()),
            false => Err(error!("the problem {name} has no cases")
                .with_help("if all the folders of tests are one problem, name it with -p")),
        }
    }
}
