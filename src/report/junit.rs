//! JUnit XML: a suite for each problem and solver, and a test for each case.
//!
//! Rows hold only printable text, so nothing that XML forbids can get in.

use std::io::{self, Write};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::row::Row;
use super::summary::Summary;
use crate::model::{Mark, Standing, Verdict};

struct Test<'a> {
    name: &'a str,
    time: Duration,
    /// The child element, if any, with its `type` and its message.
    remark: Option<(&'static str, &'static str, &'a str)>,
}

const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

pub fn write(file: &mut dyn Write, summary: &Summary, rows: &[Row]) -> io::Result<()> {
    let all = &summary.tallies;
    let unmet: Vec<_> = all.tallies.iter().map(|tally| all.unmet(tally)).collect();
    let mut suites: Vec<Vec<Test<'_>>> = all.tallies.iter().map(|_| Vec::new()).collect();
    for row in rows {
        if let Some(tally) = all.position_of(row) {
            suites[tally].push(test(row, row.standing()));
        }
    }
    for (suite, unmet) in suites.iter_mut().zip(&unmet) {
        let remark = unmet.as_deref().map(|message| (FAILURE, "EXPECT", message));
        suite.extend(remark.is_some().then_some(Test {
            name: "expect",
            time: Duration::ZERO,
            remark,
        }));
    }

    let mut marks: Vec<_> = all.tallies.iter().map(|tally| all.scores(tally).total).collect();
    let mut names: Vec<_> =
        all.tallies.iter().map(|tally| suite_name(&tally.problem, &tally.solver)).collect();
    // Jenkins fails a build whose report holds no test, as that of an empty shard would.
    if suites.is_empty() {
        let remark = Some((SKIPPED, "SKIPPED", "this part of the run has no case"));
        suites.push(vec![Test { name: "no cases", time: Duration::ZERO, remark }]);
        names.push(suite_name("caserun", "shard"));
        marks.push(None);
    }

    let mut xml = Writer::new_with_indent(file, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    // The common schema has no `skipped` on the root.
    let [totals @ .., _] = totals("caserun", suites.iter().flatten());
    xml.create_element("testsuites").with_attributes(borrowed(&totals)).write_inner_content(
        |xml| {
            (0..names.len()).try_for_each(|at| write_suite(xml, &names[at], marks[at], &suites[at]))
        },
    )?;
    writeln!(xml.into_inner())
}

/// Jenkins reads what follows the last dot as the class, and the rest as its package.
fn suite_name(problem: &str, solver: &str) -> String {
    format!("{problem}.{}", solver.replace('.', "_"))
}

fn test(row: &Row, standing: Standing) -> Test<'_> {
    let code = row.verdict.code();
    let message = row.message.as_str();
    let remark = match standing {
        Standing::Expected if row.is_spared => Some((SKIPPED, code, message)),
        Standing::Passed | Standing::Expected => None,
        Standing::Skipped => Some((SKIPPED, code, "the run stopped before this case")),
        Standing::Unchecked => Some((SKIPPED, code, "solved, with nothing to compare against")),
        Standing::Failed if matches!(row.verdict, Verdict::Invalid | Verdict::Error) => {
            Some((ERROR, code, message))
        }
        Standing::Failed => Some((FAILURE, code, message)),
    };
    Test { name: &row.case, time: row.time().unwrap_or_default(), remark }
}

fn write_suite(
    xml: &mut Writer<&mut dyn Write>,
    name: &str,
    mark: Option<Mark>,
    tests: &[Test<'_>],
) -> io::Result<()> {
    let totals = totals(name, tests.iter());
    xml.create_element("testsuite").with_attributes(borrowed(&totals)).write_inner_content(
        |xml| {
            mark.iter().try_for_each(|&mark| write_mark(xml, mark))?;
            tests.iter().try_for_each(|test| write_test(xml, name, test))
        },
    )?;
    Ok(())
}

fn write_mark(xml: &mut Writer<&mut dyn Write>, mark: Mark) -> io::Result<()> {
    xml.create_element("properties").write_inner_content(|xml| {
        for (name, score) in [("score", Some(mark.score)), ("max_score", mark.out_of)] {
            let Some(value) = score.map(|score| score.rounded().to_string()) else { continue };
            xml.create_element("property")
                .with_attributes([("name", name), ("value", &value)])
                .write_empty()?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_test(xml: &mut Writer<&mut dyn Write>, suite: &str, test: &Test<'_>) -> io::Result<()> {
    let time = seconds(test.time);
    let element = xml.create_element("testcase").with_attributes([
        ("name", test.name),
        ("classname", suite),
        ("time", &time),
    ]);
    let Some((tag, code, message)) = test.remark else { return element.write_empty().map(drop) };
    let message = format!("{code}: {message}");
    element.write_inner_content(|xml| {
        let attributes = [("message", message.as_str())]
            .into_iter()
            .chain((tag != SKIPPED).then_some(("type", code)));
        xml.create_element(tag)
            .with_attributes(attributes)
            .write_text_content(BytesText::new(&message))
            .map(drop)
    })?;
    Ok(())
}

fn totals<'a>(
    name: &str,
    tests: impl Iterator<Item = &'a Test<'a>> + Clone,
) -> [(&'static str, String); 6] {
    let count = |tag| {
        tests.clone().filter(|test| test.remark.is_some_and(|(name, ..)| name == tag)).count()
    };
    [
        ("name", name.to_owned()),
        ("tests", tests.clone().count().to_string()),
        ("failures", count(FAILURE).to_string()),
        ("errors", count(ERROR).to_string()),
        (
            "time",
            seconds(tests.clone().fold(Duration::ZERO, |sum, test| sum.saturating_add(test.time))),
        ),
        (SKIPPED, count(SKIPPED).to_string()),
    ]
}

fn borrowed<'a>(
    attributes: &'a [(&'static str, String)],
) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

/// Jenkins's schema allows three decimals at most.
fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
