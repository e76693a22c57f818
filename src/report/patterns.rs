//! What the results of a whole class show, and those of no one student can. None of it changes a mark.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::row::{Row, Stage};
use super::summary::{Finding, Severity};
use super::words;
use crate::model::Verdict;
use crate::text::{show, sort};

/// Fewer students than this may agree on a wrong answer by chance.
const FEWEST_TO_DOUBT: usize = 2;
const MOST_SHOWN: usize = 5;

/// For a hint, what those who get it do, and the setting that would accept them.
const REMEDIES: [(&str, &str, &str); 3] = [
    (words::AFTER_A_PROMPT, "by a prompt before the answer", "--checker ending"),
    (words::AMONG_TEXT, "by text around the right numbers", "--checker numbers"),
    (words::ONLY_THE_EXIT, "by the exit code", "--any-exit"),
];

/// `rows` must be in the order of their cases.
pub fn in_class(rows: &[Row]) -> Vec<Finding> {
    let ran = Vec::from_iter(
        rows.iter().filter(|row| row.stage == Stage::Case && row.verdict.is_about_the_solver()),
    );
    let doubted = Vec::from_iter(
        ran.chunk_by(|a, b| a.case == b.case)
            .filter_map(|rows| doubt(rows).or_else(|| doubt_of_setup(rows))),
    );
    let doubted_cases: HashSet<_> = doubted.iter().map(|(row, _)| &row.case).collect();
    let mut failures = Failures::new();
    for row in ran {
        let own = failures.entry(&row.problem).or_default().entry(&row.solver).or_default();
        own.extend((row.verdict != Verdict::Accepted).then_some(row));
    }
    let mut findings = Vec::from_iter(
        doubted.iter().take(MOST_SHOWN).map(|(_, text)| Finding::new(Severity::Note, text)),
    );
    let more =
        doubted.len().checked_sub(MOST_SHOWN + 1).map(|more| show::counted(more + 1, "more test"));
    findings.extend(
        more.map(|more| {
            Finding::new(Severity::Note, format!("there is the same doubt about {more}"))
        }),
    );
    failures
        .values_mut()
        .flat_map(BTreeMap::values_mut)
        .for_each(|own| own.retain(|row| !doubted_cases.contains(&row.case)));
    findings.extend(failures.iter().flat_map(|(problem, students)| remedies(problem, students)));
    findings.extend(shared_mistakes(&failures));
    findings
}

/// By problem, and then by each student whose program ran: the rows that did not pass.
type Failures<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Vec<&'a Row>>>;

/// The same for two rows of a case if they fail in the same way. A message that quotes the first difference
/// is not swayed by white space, as the hash of the output is.
fn manner(row: &Row) -> (&'static str, &str, &str) {
    match row.verdict {
        Verdict::WrongAnswer if row.message.starts_with("line ") => ("", &row.message, ""),
        Verdict::WrongAnswer => ("", &row.message, &row.output_hash),
        Verdict::Partial => ("", &row.message, ""),
        verdict => (verdict.code(), &row.exit, ""),
    }
}

/// A row and a sentence, if nobody passes the case of `rows` and most give one other answer.
fn doubt<'a>(rows: &[&'a Row]) -> Option<(&'a Row, String)> {
    let mut by_answer = BTreeMap::<_, Vec<_>>::new();
    let has_other_answer = |row: &&&Row| {
        row.verdict == Verdict::WrongAnswer
            && !row.is_silent()
            && REMEDIES.iter().all(|(hint, ..)| !row.message.contains(hint))
    };
    rows.iter()
        .filter(has_other_answer)
        .for_each(|&row| by_answer.entry(manner(row)).or_default().push(row));
    let most = by_answer.into_values().max_by_key(Vec::len)?;
    let (count, all, first) = (most.len(), rows.len(), most[0]);
    let shown = match first.message.contains("\"") {
        true => first.message.clone(),
        false => format!("\"{}\" ({})", first.answer, first.message),
    };
    (count >= FEWEST_TO_DOUBT && 2 * count > all && rows.iter().all(|row| row.verdict != Verdict::Accepted))
        .then(|| (first, format!("a test to doubt: nobody passes {}, and {count} of {all} give the same other answer: {shown}", first.case)))
}

/// The same, if the case's setup fails for everyone with one message, which then is about none of their code.
fn doubt_of_setup<'a>(rows: &[&'a Row]) -> Option<(&'a Row, String)> {
    let first = *rows.first().filter(|_| rows.len() >= FEWEST_TO_DOUBT)?;
    let is_alike =
        |row: &&Row| row.verdict == Verdict::CompileError && row.message == first.message;
    let text =
        || format!("a test to doubt: everyone fails {} alike: {}", first.case, first.message);
    rows.iter().all(is_alike).then(|| (first, text()))
}

/// A finding for each setting that would accept all that a fair part of `students` fail.
fn remedies(problem: &str, students: &BTreeMap<&str, Vec<&Row>>) -> Vec<Finding> {
    let finding = |(hint, manner, setting): (&str, &str, &str)| {
        let is_helped = |rows: &Vec<&Row>| {
            !rows.is_empty() && rows.iter().all(|row| row.message.contains(hint))
        };
        let names = Vec::from_iter(
            students.iter().filter(|(_, rows)| is_helped(rows)).map(|(name, _)| (*name).to_owned()),
        );
        let text = format!(
            "in {problem}, {setting} would accept those who fail only {manner}: {}",
            show::some_of(&names)
        );
        (names.len() >= 3 || (!names.is_empty() && 10 * names.len() >= students.len()))
            .then(|| Finding::new(Severity::Note, text))
    };
    REMEDIES.into_iter().filter_map(finding).collect()
}

/// The largest groups of students who fail the same cases in the same way.
fn shared_mistakes(failures: &Failures<'_>) -> Option<Finding> {
    let mut groups = BTreeMap::<_, (&[&Row], Vec<String>)>::new();
    for (student, rows) in failures.values().flatten().filter(|(_, rows)| !rows.is_empty()) {
        let key = BTreeSet::from_iter(rows.iter().map(|row| (&row.case, manner(row))));
        groups.entry(key).or_insert((rows, Vec::new())).1.push((*student).to_owned());
    }
    let mut groups =
        Vec::from_iter(groups.into_values().filter(|(_, students)| students.len() > 1));
    sort::by_key(&mut groups, |(_, students)| std::cmp::Reverse(students.len()));
    let lines = |(rows, students): &(&[&Row], Vec<String>)| {
        let cases = show::some_of(&Vec::from_iter(rows.iter().map(|row| row.case.clone())));
        let first =
            format!("  first {}: {}", rows[0].verdict, show::shortened(&rows[0].message, 60));
        [format!("{} fail {cases}", show::some_of(students)), first]
    };
    let title = format!(
        "students who fail the same cases in the same way, in {}",
        show::counted(groups.len(), "group")
    );
    let details = groups.iter().take(MOST_SHOWN).flat_map(lines).collect();
    (!groups.is_empty()).then(|| Finding::new(Severity::Note, title).with_details(details))
}
