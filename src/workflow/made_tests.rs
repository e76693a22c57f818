//! What `verify` finds out about how a package's tests are made. All of it is only a warning.

use std::collections::BTreeMap;

use super::invocation::Invocation;
use super::make::{Made, make, unsteady_generators};
use crate::error::Result;
use crate::fs;
use crate::model::Problem;
use crate::open::package::PackageCase;
use crate::text::show;

/// Warns of the stored tests that differ from what their recipes make, and of unsteady generators.
pub fn check(
    invocation: &mut Invocation<'_>,
    problem: &Problem,
    cases: &[&PackageCase],
) -> Result<Vec<String>> {
    // An answer is held only against that of a solution which the package names for making it.
    let problem = &Problem { reference: None, ..problem.clone() };
    let (stored, recipes): (Vec<_>, Vec<_>) =
        cases.iter().filter_map(|case| Some((*case, case.made_anew()?))).unzip();
    let mut findings = BTreeMap::<_, Vec<_>>::new();
    for (case, made) in stored.iter().zip(make(invocation, problem, &recipes)?) {
        if let Some(finding) = finding_on(case, made) {
            findings.entry(finding).or_default().push(fs::with_slashes(&case.path));
        }
    }
    let sentence = |((lead, reason), names): &((&str, String), Vec<String>)| {
        format!("{lead}: {}{reason}", show::some_of(names))
    };
    let mut warnings: Vec<_> = Vec::from_iter(findings).iter().map(sentence).collect();
    let made = cases.iter().map(|case| case.made_anew_or_as_is());
    warnings.extend(unsteady_generators(invocation, problem, &Vec::from_iter(made))?);
    Ok(warnings)
}

/// The words before and after the names of the cases that have this finding.
fn finding_on(case: &PackageCase, made: Made) -> Option<(&'static str, String)> {
    let stored = case.listed_as(&case.path);
    let made = match made {
        Ok(made) => made,
        Err(reason) => {
            return Some((
                "these stored tests cannot be made here, to compare",
                format!("; {reason}"),
            ));
        }
    };
    if !fs::have_same_content(&stored.view().input.path()?, &made.input) {
        return Some((
            "these stored inputs are stale, since the package now makes others",
            String::new(),
        ));
    }
    let is_stale = !fs::have_same_content(&stored.answer?, &made.answer?);
    is_stale.then(|| {
        ("these stored answers are stale, since the package now makes others", String::new())
    })
}
