//! Makes cases of GitHub Classroom's steps.
//!
//! There, the steps run one after another in one folder, on a machine that is thrown away. Here each case has a
//! folder of its own, so it first repeats the earlier steps whose files it may need, and nothing is installed.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use regex_lite::{Captures, Regex};

use super::shell;
use super::suite::Suite;
use super::text::text_of;
use crate::model::{CaseExtra, Comparison, Loose, Score, Script, Terms, Worth};
use crate::text::show;

const FILE_TOOLS: &str = "cp mv mkdir chmod touch tee ln unzip tar";
/// A step that calls nothing else only looks at what the one before it has left.
const READERS: &str = "cat cmp diff grep head tail wc ls test [ [[ echo exit sort";

static INSTALLATION: LazyLock<Regex> = LazyLock::new(|| {
    let installers = r"apt(-get)? |(python[\d.]* -m )?pip[\d.]* install|npm (ci|i|install)\b|(bundle|conda|gem|pipenv|poetry|snap|yarn) install";
    Regex::new(&format!(
        r"(?m)(^|&&|;)[ \t]*((?:sudo(?: -\S+)* )?(?:{installers})(?:[^;&\n]|&\d)*)"
    ))
    .expect("the pattern is well formed")
});

#[derive(Default)]
pub struct Step {
    pub name: String,
    pub setup: String,
    pub run: String,
    pub needs_bash: bool,
    pub input: String,
    pub answer: Option<(Loose, String)>,
    pub results: Option<PathBuf>,
    pub time_limit: Duration,
    pub points: Option<Score>,
    /// It is no test.
    pub only_prepares: bool,
    pub obstacle: Option<String>,
}

impl Step {
    pub fn called(name: String) -> Self {
        Self { name, time_limit: Duration::from_secs(600), ..Self::default() }
    }

    fn obstacle(&self) -> Option<String> {
        let pattern = self.answer.as_ref().filter(|(rule, _)| *rule == Loose::Regex);
        let bad_pattern = || {
            Some(format!(
                "caserun cannot read its regular expression: {}",
                Regex::new(&pattern?.1).err()?
            ))
        };
        let needs_github = [&self.setup, &self.run].iter().any(|line| line.contains("${{"));
        (self.obstacle.clone())
            .or(needs_github
                .then(|| "its command has a ${{ }}, which only GitHub can fill in".to_owned()))
            .or(self.run.trim().is_empty().then(|| "it has no command".to_owned()))
            .or_else(bad_pattern)
    }
}

pub fn add_cases(suite: &mut Suite, mut steps: Vec<Step>) {
    for step in &mut steps {
        step.setup = without_installing(&step.setup, suite);
        let run = without_installing(&step.run, suite);
        step.only_prepares |= run.is_empty() && !step.run.trim().is_empty();
        step.run = run;
    }
    let last_test = steps.iter().rposition(|step| !step.only_prepares).unwrap_or_default();
    for step in steps[last_test..].iter().filter(|step| step.only_prepares && !step.run.is_empty())
    {
        let file = show::path(&suite.file);
        suite.warnings.push(format!(
            "{file}: `{}` comes after the last test, and is not run",
            show::one_line(step.run.as_bytes(), 80)
        ));
        suite.may_lack_tests = true;
    }
    let has_points = steps.iter().any(|step| step.points > Some(Score::ZERO));
    for (position, step) in steps.iter().enumerate().filter(|(_, step)| !step.only_prepares) {
        let script = Script {
            is_posix: steps[..=position].iter().all(|step| !step.needs_bash),
            before: repeated(&steps[..position], step),
            setup: Some(step.setup.clone()).filter(|line| !line.is_empty()),
            builds: true,
            ..shell::script_of(&step.run, &|_| false)
        };
        let terms = Terms {
            script: Some(script),
            answer: step.answer.as_ref().map(|(_, text)| text.clone().into()),
            comparison: step.answer.as_ref().map(|(rule, _)| Comparison::Loose(*rule)),
            results: step.results.clone(),
            obstacle: step.obstacle(),
            needs_no_answer: true,
            ..Terms::default()
        };
        let worth =
            has_points.then(|| Worth::UpTo(step.points.unwrap_or_default().max(Score::ZERO)));
        let (time_limit, terms) = (Some(step.time_limit), Some(terms.into()));
        suite.add(
            &step.name,
            &step.input,
            CaseExtra { time_limit, worth, terms, ..CaseExtra::default() },
        );
    }
}

/// The lines of the `earlier` steps that may have left something which `step` needs.
fn repeated(earlier: &[Step], step: &Step) -> Vec<String> {
    let is_self_sufficient =
        shell::calls_build_tool(&step.setup) || shell::calls_build_tool(&step.run);
    let leaves_files = |line: &str| {
        let builds = shell::builds(line) && !(is_self_sufficient && shell::calls_build_tool(line));
        builds || line.contains('>') || shell::calls_any(line, FILE_TOOLS)
    };
    let only_reads =
        |line: &str| shell::programs_in(line).all(|program| shell::calls_any(program, READERS));
    let writer =
        earlier.iter().rposition(|other| !only_reads(&other.run)).filter(|_| only_reads(&step.run));
    let mut lines = Vec::new();
    for (position, other) in earlier.iter().enumerate() {
        lines.push(other.setup.clone());
        if other.only_prepares || writer == Some(position) || leaves_files(&other.run) {
            let input = shell_words::quote(&other.input);
            lines.push(if other.input.is_empty() {
                other.run.clone()
            } else {
                format!("printf %s {input} | ({}\n)", other.run)
            });
        }
    }
    lines.retain(|line| !line.is_empty());
    lines.dedup();
    lines.pop_if(|last| *last == step.setup);
    lines
}

/// `line` without the commands that install software, each of which is named in a warning. It is empty if
/// nothing else is left.
fn without_installing(line: &str, suite: &mut Suite) -> String {
    let is_idle = |line: &str| {
        shell::programs_in(line)
            .all(|word| ["true", "set"].contains(&word) || word.starts_with('#'))
    };
    let line = line.trim();
    let name = shell::words_in(line).pop().filter(|_| line.split(' ').count() <= 2);
    let installing = |name: &String| {
        let text = text_of(&suite.root.join(name)).ok()?;
        let first = text.lines().next()?;
        let is_shell = name.ends_with(".sh") || (first.starts_with("#!") && first.contains("sh"));
        let shell = if first.contains("sh -e") { "bash -ec" } else { "bash -c" };
        (is_shell && INSTALLATION.is_match(&text)).then_some((shell, name.clone(), text))
    };
    let script = name.as_ref().and_then(installing);
    let mut skipped = Vec::new();
    let skip = |found: &Captures<'_>| {
        skipped.push(found[2].trim().to_owned());
        format!("{} true ", &found[1])
    };
    let rest = INSTALLATION.replace_all(script.as_ref().map_or(line, |(.., text)| text), skip);
    let file = show::path(&suite.file);
    let warnings = skipped.iter().map(|command| format!("{file}: `{command}` installs software, and is not run: the tests use what you have installed"));
    suite.warnings.extend(Vec::from_iter(warnings));
    let plain = rest.trim().replace("sudo -H ", "").replace("sudo ", "");
    match &script {
        _ if !skipped.is_empty() && is_idle(&rest) => String::new(),
        Some((shell, name, _)) => format!("{shell} {}", shell_words::join([&plain, name])),
        None => plain,
    }
}
