//! GitHub Classroom's two files: the workflow `classroom.yml`, and the older `autograding.json`.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::steps::{self, Step};
use super::suite::Suite;
use super::text::text_of;
use crate::error::{Result, bail, error};
use crate::fs;
use crate::model::{ClassroomRule, Loose, Score};
use crate::open::read_from::ReadFrom;
use crate::open::yaml::Yaml;
use crate::text::show;

/// What Classroom's Python grader does.
const PYTEST: &str = "python3 -m pytest -q -p no:cacheprovider --junitxml=.caserun-results.xml";
const PYTEST_RESULTS: &str = ".caserun-results.xml";

pub fn read(suite: &mut Suite, read_from: &ReadFrom) -> Result<()> {
    let file = suite.file.clone();
    let steps = match fs::has_extension(&file, "json") {
        true => steps_of_json(&file, read_from)?,
        false => steps_of_workflow(suite, read_from)?,
    };
    if steps.is_empty() {
        bail!("{} has no test", show::path(&file));
    }
    steps::add_cases(suite, steps);
    Ok(())
}

fn rule_called(name: &str) -> Option<Loose> {
    match name {
        "exact" => Some(Loose::Classroom(ClassroomRule::Exact)),
        "included" | "contains" => Some(Loose::Classroom(ClassroomRule::Included)),
        "regex" => Some(Loose::Regex),
        _ => None,
    }
}

fn minutes(text: &str) -> Option<Duration> {
    let minutes =
        text.trim().parse::<f64>().ok().filter(|minutes| (1e-4..1e4).contains(minutes))?;
    Some(Duration::from_secs_f64(60.0 * minutes))
}

fn steps_of_json(file: &Path, read_from: &ReadFrom) -> Result<Vec<Step>> {
    read_from.add(file);
    let refusal = |rule: &dyn std::fmt::Display| error!("{}: {rule}", show::path(file));
    let read: Value = serde_json::from_str(&text_of(file)?).map_err(|error| refusal(&error))?;
    let tests = read["tests"].as_array().ok_or_else(|| refusal(&"it has no list `tests`"))?;
    let step = |test: &Value| {
        let text = |key: &str| match &test[key] {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        let rule =
            rule_called(&text("comparison")).unwrap_or(Loose::Classroom(ClassroomRule::Included));
        let is_exact = rule == Loose::Classroom(ClassroomRule::Exact);
        let is_compared =
            !text("output").trim().is_empty() || (is_exact && !text("input").is_empty());
        Step {
            name: text("name"),
            setup: text("setup"),
            run: text("run"),
            input: text("input"),
            answer: is_compared.then(|| (rule, text("output"))),
            time_limit: minutes(&text("timeout")).unwrap_or(Duration::from_secs(60)),
            points: Score::parse(&text("points")),
            ..Step::default()
        }
    };
    Ok(tests.iter().map(step).collect())
}

/// A step that is a plain command prepares the tests after it. If there are none, each such step is a test.
fn steps_of_workflow(suite: &mut Suite, read_from: &ReadFrom) -> Result<Vec<Step>> {
    read_from.add(&suite.file);
    let workflow = Yaml::parse(&suite.file, &text_of(&suite.file)?)?;
    let jobs = workflow.required("jobs")?.entries()?;
    let all = Vec::from_iter(jobs.iter().filter_map(|job| job.get("steps")).flat_map(Yaml::items));
    let reported = all.iter().filter_map(|step| step.get("with")?.get("runners")?.text().ok());
    let reported = Vec::from_iter(reported.flat_map(|ids| ids.split(',')).map(str::trim));
    let mut steps = Vec::new();
    for step in all {
        let action = text(step, "uses");
        let place = format!("{}:{}", show::path(&suite.file), step.line());
        let is_reported = reported.contains(&&*text(step, "id"));
        match action.split('@').next().unwrap_or_default().rsplit('/').next().unwrap_or_default() {
            "checkout" | "autograding-grading-reporter" => {}
            "autograding" => {
                let file = [".github/classroom/autograding.json", "autograding.json"]
                    .map(|place| suite.root.join(place));
                steps.extend(steps_of_json(
                    file.iter().find(|file| file.exists()).unwrap_or(&file[0]),
                    read_from,
                )?);
            }
            "" if !is_reported => steps.push(command_of(step)),
            grader @ ("autograding-io-grader"
            | "autograding-command-grader"
            | "autograding-python-grader") => {
                steps.push(test_of(step, grader)?);
            }
            name if is_reported || name.contains("grad") || name.contains("test") => {
                let what =
                    if action.is_empty() { "a script that reports to GitHub" } else { &action };
                let obstacle =
                    Some(format!("{place}: this step is {what}, which only GitHub can run"));
                steps.push(Step {
                    obstacle,
                    points: points_of(step),
                    ..Step::called(text(step, "name"))
                });
            }
            name => {
                suite
                    .warnings
                    .push(format!("{place}: the step {action} is not run, since only GitHub can"));
                suite.may_lack_tests |=
                    !["setup-", "cache", "upload-"].iter().any(|start| name.starts_with(start));
            }
        }
    }
    if steps.iter().all(|step| step.only_prepares) {
        steps.iter_mut().for_each(|step| step.only_prepares = false);
    }
    Ok(steps)
}

fn text(map: &Yaml, key: &str) -> String {
    map.get(key).and_then(|value| value.text().ok()).unwrap_or_default().to_owned()
}

fn points_of(step: &Yaml) -> Option<Score> {
    Score::parse(&text(step.get("with")?, "max-score"))
}

/// GitHub stops such a step at the first line that fails.
fn command_of(step: &Yaml) -> Step {
    let folder = text(step, "working-directory");
    let change =
        if folder.is_empty() { folder } else { format!("cd {}\n", shell_words::quote(&folder)) };
    let run = format!("{change}{}", text(step, "run").trim());
    let run = if run.contains('\n') { format!("set -e\n{run}") } else { run };
    Step { run, only_prepares: true, needs_bash: true, ..Step::called(text(step, "name")) }
}

fn test_of(step: &Yaml, grader: &str) -> Result<Step> {
    let with = step.get("with").unwrap_or(step);
    let name =
        Some(text(with, "test-name")).filter(|name| !name.is_empty()).unwrap_or(text(step, "name"));
    let mut test = Step {
        setup: text(with, "setup-command"),
        run: text(with, "command"),
        points: points_of(step),
        ..Step::called(name)
    };
    test.time_limit = minutes(&text(with, "timeout")).unwrap_or(test.time_limit);
    if grader.ends_with("io-grader") {
        let method = with.required("comparison-method")?;
        let rule = rule_called(method.text()?)
            .ok_or_else(|| method.error("it must be exact, contains or regex"))?;
        test.input = text(with, "input").trim().to_owned();
        test.answer = Some((rule, with.required("expected-output")?.text()?.trim().to_owned()));
    } else if grader.ends_with("python-grader") {
        (test.run, test.results) = (PYTEST.to_owned(), Some(PYTEST_RESULTS.into()));
    }
    Ok(test)
}
