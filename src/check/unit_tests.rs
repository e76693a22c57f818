//! Reads the results that a run of unit tests has written: JUnit XML, or Gradescope's JSON.

use serde::Deserialize;

use crate::model::{FailedTest, Score};
use crate::text::{decode, show};

const LONGEST_NAME: usize = 100;

#[derive(Default)]
pub struct Results {
    pub count: usize,
    pub failed: Vec<FailedTest>,
    /// A file or a class of tests has failed to start, so nothing tells how many tests it has.
    pub lacks_tests: bool,
    /// Without weights, each test is worth 1.
    earned: Score,
    out_of: Score,
}

#[derive(Deserialize)]
struct Gradescope {
    tests: Vec<WeightedTest>,
}

#[derive(Deserialize)]
struct WeightedTest {
    #[serde(default)]
    name: String,
    score: Option<f64>,
    max_score: Option<f64>,
    output: Option<String>,
    visibility: Option<String>,
}

impl Results {
    /// Adds the tests of one file. The error says why it holds no results.
    pub fn add(&mut self, file: &[u8]) -> Result<(), String> {
        let file = decode::to_utf8(file);
        let text = String::from_utf8_lossy(&file);
        if text.trim_start().starts_with('{') { self.add_json(&text) } else { self.add_xml(&text) }
    }

    /// From 0 to 1.
    pub fn share(&self) -> Score {
        Score::ONE.share(self.earned, self.out_of).clamp(Score::ZERO, Score::ONE)
    }

    /// A test that was skipped has not passed, since the code under test can ask for that too.
    fn add_xml(&mut self, text: &str) -> Result<(), String> {
        let document =
            roxmltree::Document::parse(text.trim_start()).map_err(|error| error.to_string())?;
        for test in document.descendants().filter(|node| node.has_tag_name("testcase")) {
            let mut faults = test.children();
            let fault = faults
                .find(|node| matches!(node.tag_name().name(), "failure" | "error" | "skipped"));
            let is_not_run = matches!(test.attribute("status"), Some("notrun" | "disabled"));
            let message = match fault {
                Some(fault) if fault.has_tag_name("skipped") => Some("it was skipped"),
                Some(fault) => Some(fault.attribute("message").unwrap_or_default()),
                None => is_not_run.then_some("it was not run"),
            };
            let earned = if message.is_none() { Score::ONE } else { Score::ZERO };
            let failure =
                message.map(|message| failed(test.attribute("name").unwrap_or_default(), message));
            self.count_in(earned, Score::ONE, failure);
        }
        Ok(())
    }

    fn add_json(&mut self, text: &str) -> Result<(), String> {
        let read: Gradescope = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let score =
            |number: Option<f64>| number.and_then(|number| Score::parse(&number.to_string()));
        for test in read.tests {
            let [earned, out_of] =
                [test.score, test.max_score].map(|number| score(number).unwrap_or_default());
            let failure = (earned < out_of || stands_for_many(&test.name, "")).then(|| match test
                .visibility
                .as_deref()
            {
                None | Some("visible") => {
                    failed(&test.name, test.output.as_deref().unwrap_or_default())
                }
                Some(_) => failed("a hidden test", ""),
            });
            self.count_in(earned, out_of, failure);
        }
        Ok(())
    }

    fn count_in(&mut self, earned: Score, out_of: Score, failure: Option<FailedTest>) {
        self.count += 1;
        self.lacks_tests |=
            failure.as_ref().is_some_and(|test| stands_for_many(&test.name, &test.message));
        self.earned = [self.earned, earned].into_iter().sum();
        self.out_of = [self.out_of, out_of].into_iter().sum();
        self.failed.extend(failure);
    }
}

/// Whether it is the one entry that unittest, pytest or JUnit 4 gives to all the tests that it could not start.
fn stands_for_many(name: &str, message: &str) -> bool {
    ["_FailedTest", "setUpClass", "setUpModule", "initializationError"]
        .iter()
        .any(|sign| name.contains(sign))
        || message == "collection failure"
        || message.contains("Failed to import test module")
}

/// Only the first line of a message is kept, since the rest often quotes the test's code.
fn failed(name: &str, message: &str) -> FailedTest {
    let message = message.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    FailedTest {
        name: show::one_line(name.as_bytes(), LONGEST_NAME),
        message: show::line(message.trim().as_bytes()),
    }
}
