//! Saves the new tests, and says which holes they close.

use super::holes::NewTest;
use crate::error::Result;
use crate::model::Command;
use crate::report::{Extent, Finding, Headline, Section, Severity, Summary, Tallies};
use crate::text::show;
use crate::workflow::hunt::Destination;

/// What has become of the changed programs, and what they were tried on.
#[derive(Default)]
pub struct Counts {
    pub changes: usize,
    pub not_built: usize,
    pub survivors: usize,
    pub cases: usize,
    pub rounds: usize,
}

fn with_headline(headline: Headline, detail: String) -> Summary {
    Summary { headline, detail, ..Summary::new(Command::Harden, Tallies::new(Extent::AllRows)) }
}

pub fn interrupted() -> Summary {
    with_headline(Headline::Incomplete, "It was interrupted.".to_owned())
}

pub fn of_tests(tests: &[NewTest], destination: &Destination, counts: Counts) -> Result<Summary> {
    let caught = || tests.iter().flat_map(|test| &test.caught);
    let mut summary = match caught().count() {
        0 => with_headline(
            Headline::NoHoleFound,
            "That does not show that the tests are complete.".to_owned(),
        ),
        holes => {
            let (programs, new) =
                (show::counted(holes, "wrong program"), show::counted(tests.len(), "new test"));
            with_headline(
                Headline::HolesFound,
                format!("{programs} passed them; {new} would catch that."),
            )
        }
    };
    summary.sections = tests.iter().map(|test| saved(test, destination)).collect::<Result<_>>()?;
    let Counts { changes, not_built, survivors, cases, rounds } = counts;
    let (stopped, cases) = (changes - not_built - survivors, show::counted(cases, "test"));
    let changes = show::counted(changes, "change");
    summary.notes.push(format!("Of {changes}, {not_built} did not compile, {stopped} failed one of {cases}, and {survivors} passed."));
    let unproven = survivors - caught().filter(|(suspect, _)| !suspect.lines.is_empty()).count();
    let rounds = show::counted(rounds, "round");
    summary.notes.extend((unproven > 0).then(|| {
        format!("For {unproven} of those, {rounds} found no failing input. They may be right.")
    }));
    if destination.is_output_folder && !tests.is_empty() {
        summary.notes.push(
            "Move the new tests into the package, or pass --save with one of its folders of tests."
                .to_owned(),
        );
    }
    Ok(summary)
}

/// Only the first failure shows the input.
fn saved(test: &NewTest, destination: &Destination) -> Result<Section> {
    let files = destination.save(&test.content, &|attempt| format!("harden-{attempt}"))?;
    let findings = test.caught.iter().enumerate().map(|(position, (suspect, row))| {
        let in_brief = || vec![show::shortened(&format!("on the same input: {}", row.message), 72)];
        let failure = if position == 0 { row.explanation() } else { in_brief() };
        Finding::new(Severity::Result(row.verdict), &suspect.title)
            .with_details([suspect.lines.clone(), failure].concat())
    });
    let title = Some(format!("Saved: {files}"));
    Ok(Section { title, findings: findings.collect(), ..Section::default() })
}
