//! The jury's solutions, and what their folders, `submissions.yaml` and DOMjudge's comments claim.

use std::collections::BTreeSet;
use std::path::Path;
use walkdir::WalkDir;

use super::files::DataFiles;
use super::metadata::Metadata;
use super::programs::{is_allowed_name, language_called, language_of, program_at, use_newest_cpp};
use super::scoring::range_in;
use crate::build::is_installed;
use crate::config::{Glob, Globs};
use crate::error::Result;
use crate::fs::{self, Blob};
use crate::model::Verdict::{self, *};
use crate::model::{Bound, Method, Need, Objective, Program, Score, Solver, Verdicts};
use crate::open::package::contents::{NotRun, Package, PackageCase};
use crate::open::package::jury::{self, ANY_VERDICT, Rule};
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;
use crate::text::{show, sort};

/// The format's one verdict for a run that ends badly.
const CRASHES: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];
const FAILURES: [Verdict; 5] = [WrongAnswer, TimeLimit, RuntimeError, MemoryLimit, OutputLimit];
const CLAIM_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 5] = ["language", "entrypoint", "authors", "author", "model_solution"];

pub fn read(
    tree: &Tree<'_>,
    files: &DataFiles<'_>,
    metadata: &Metadata,
    package: &mut Package,
) -> Result<()> {
    let yaml = tree.yaml("submissions/submissions.yaml")?;
    let globs = yaml.entries()?.iter().map(globs_of).collect::<Result<Vec<_>>>()?;
    let entry_points = tree.text("submissions.json")?.unwrap_or_default();
    let entry_points: serde_json::Value = serde_json::from_str(&entry_points).unwrap_or_default();

    let top_settings = files.settings("data/testdata.yaml".as_ref(), &package.harness)?;
    let (mut jury, mut models) = (Vec::new(), Vec::new());
    for folder in tree.entries("submissions")? {
        let folder_name = fs::name_of(&folder);
        if !tree.is_folder(&folder) && tree.context.languages.is_code(&folder) {
            let reason = format!("{folder_name}: it is in no folder such as accepted/");
            package.not_run.push(NotRun::Other(reason));
        }
        for entry in tree.entries(&folder)?.iter().filter(|entry| is_program(entry)) {
            let name = fs::with_slashes(entry.strip_prefix("submissions").unwrap_or(entry));
            if !is_allowed_name(entry) {
                package
                    .not_run
                    .push(NotRun::Other(format!("{name}: the format does not allow its name")));
                continue;
            }
            let mut program = program_at(tree, entry)?;
            let mut is_cpython = false;
            let entry_point = entry_points[fs::with_slashes(entry)]["entry_point"].as_str();
            program.build.entry = entry_point.map(str::to_owned);
            let mut rules = vec![folder_rule(&folder_name, top_settings.get("range"), metadata)?];
            let text =
                fs::read_start(Blob::File(&tree.root.join(entry)), 1 << 20).unwrap_or_default();
            let text = String::from_utf8_lossy(&text).to_uppercase();
            match text.split_once("@EXPECTED_RESULTS@:") {
                Some((_, rest)) => apply_comment(rest, &mut rules[0]),
                None if metadata.is_legacy && yaml.entries()?.is_empty() => {
                    let_first_failure_decide(&folder_name, &mut rules[0])
                }
                None => {}
            }
            rules.extend(
                text.split_once("@EXPECTED_GRADES@")
                    .map(|(_, rest)| expected_grades(rest, package))
                    .unwrap_or_default(),
            );

            let entries = yaml.entries()?.iter().zip(&globs);
            let matching = entries.filter(|(_, globs)| globs.matches(&name));
            for (settings, _) in matching {
                if settings.key() == folder_name {
                    replace_defaults(&mut rules[0], settings);
                }
                apply_metadata(settings, &mut program)?;
                is_cpython |= settings.read("language", Yaml::text)? == Some("python3numpy");
                rules.extend(rules_in(settings, package)?);
                if settings.get("model_solution").is_some_and(|key| key.flag().unwrap_or(false)) {
                    models.push(name.clone());
                }
            }
            use_newest_cpp(tree, entry, &mut program);
            if !is_cpython {
                prefer_pypy(tree, entry, &mut program);
            }
            let mut solver = jury::solver(name, program, &rules, &package.cases);
            if let Some(limit) =
                metadata.code_limit.filter(|&limit| size_of(&tree.root.join(entry)) > limit)
            {
                solver.method = Method::Unknown(format!(
                    "it is over the limit of {} on code",
                    show::size(limit)
                ));
            }
            jury.push(package.harness.fit(solver, tree.context)?);
        }
    }
    // The accepted ones come first, as people read the table from the top.
    sort::by_key(&mut jury, |solution| !solution.name.starts_with("accepted/"));
    if package.problem.needs_answer {
        let is_model = |solver: &&Solver| match models.is_empty() {
            true => solver.name.starts_with("accepted/"),
            false => models.contains(&solver.name),
        };
        package.main_solution = jury::quickest(jury.iter().filter(is_model), tree.context);
    }
    package.jury = jury;
    Ok(())
}

fn size_of(program: &Path) -> u64 {
    let entries = WalkDir::new(program)
        .follow_links(true)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok());
    entries.filter(|found| found.is_file()).map(|file| file.len()).sum()
}

/// The legacy format allows only some failures in each folder, but `verifyproblem` looks at the first alone.
fn let_first_failure_decide(folder: &str, rule: &mut Rule) {
    if let ("wrong_answer" | "time_limit_exceeded", Some(permitted)) = (folder, rule.permitted) {
        rule.needs.push(Need::Overall(permitted));
        rule.permitted = Some(permitted.or(Verdicts::of(&FAILURES)));
    }
}

/// `@EXPECTED_GRADES@ AC WA` gives a verdict for each group of `secret`, in order.
fn expected_grades(comment: &str, package: &Package) -> Vec<Rule> {
    let groups: BTreeSet<_> =
        package.cases.iter().map(|case| &case.group).filter(|group| !group.is_empty()).collect();
    let words = comment
        .lines()
        .next()
        .unwrap_or_default()
        .split([' ', ':', ','])
        .filter(|word| !word.is_empty());
    let rule = |(word, group): (&str, &String)| {
        let rule = match word {
            "AC" => Rule::new(&[Partial], &[]),
            "WA" => Rule::new(&ANY_VERDICT, &[WrongAnswer]),
            "TLE" => Rule::new(&ANY_VERDICT, &[TimeLimit]),
            "RTE" | "MLE" => Rule::new(&ANY_VERDICT, &CRASHES),
            _ => return None,
        };
        Some(rule.among(
            &format!("secret/{group}"),
            package.cases.iter().filter(|case| case.group == *group),
        ))
    };
    words.zip(groups).filter_map(rule).collect()
}

/// A warning for each glob in `submissions.yaml` whose claim applies to nothing.
pub fn idle_globs(tree: &Tree<'_>, package: &Package) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let mut note = |entry: &Yaml, names: Vec<String>, what: &str| {
        let globs = globs_of(entry)?;
        if !names.iter().any(|name| globs.matches(name)) {
            warnings.push(format!("`{}` in submissions.yaml matches no {what}", entry.key()));
        }
        Ok::<_, crate::error::Error>(())
    };
    for settings in tree.yaml("submissions/submissions.yaml")?.entries()? {
        let names = package.jury.iter().map(|solver| solver.name.clone()).collect();
        note(settings, names, "solution")?;
        for entry in settings.entries()?.iter().filter(is_glob) {
            note(entry, package.cases.iter().map(|case| case.short_name()).collect(), "case")?;
        }
    }
    Ok(warnings)
}

fn is_glob(entry: &&Yaml) -> bool {
    !CLAIM_KEYS.contains(&entry.key()) && !OTHER_KEYS.contains(&entry.key())
}

fn is_program(entry: &Path) -> bool {
    let name = entry.to_string_lossy();
    let endings = ["~", ".md", ".txt", ".yaml", ".h", ".hpp", ".class", ".o", ".disabled"];
    !endings.iter().any(|end| name.ends_with(end))
}

/// Kattis runs Python with PyPy.
fn prefer_pypy(tree: &Tree<'_>, entry: &Path, program: &mut Program) {
    let is_python =
        program.build.language.as_deref().or(language_of(tree, entry)) == Some("python");
    if is_python && tree.context.languages.is_standard("python") && is_installed("pypy3") {
        program.build.language = Some("pypy".to_owned());
    }
}

/// `range` is that of the whole problem's score.
fn folder_rule(folder: &str, range: Option<&Yaml>, metadata: &Metadata) -> Result<Rule> {
    let with = |more: &[Verdict]| [&CRASHES, more].concat();
    let mut rule = match folder {
        "accepted" => Rule::new(&[], &[]),
        "wrong_answer" | "no_output" => Rule::new(&[WrongAnswer], &[WrongAnswer]),
        "time_limit_exceeded" if metadata.is_legacy => {
            Rule::new(&[WrongAnswer, TimeLimit], &[TimeLimit])
        }
        "time_limit_exceeded" => Rule::new(&[TimeLimit], &[TimeLimit]),
        "run_time_error" if metadata.is_legacy => Rule::new(&FAILURES, &CRASHES),
        "run_time_error" => Rule::new(&CRASHES, &CRASHES),
        "rejected" => Rule::new(&FAILURES, &FAILURES),
        "brute_force" => Rule::new(&with(&[TimeLimit]), &with(&[TimeLimit])),
        "output_limit" => Rule::new(&[WrongAnswer, OutputLimit], &[OutputLimit]),
        "compiler_error" => Rule::new(&[CompileError], &[CompileError]),
        "partially_accepted" if metadata.kind.is_scoring => {
            let (least, most) = range_in(range)?;
            let best = if metadata.objective == Objective::Maximize { most } else { least };
            Rule { needs: vec![Need::AcceptedShortOf(best)], ..Rule::new(&FAILURES, &[]) }
        }
        _ => Rule::new(&ANY_VERDICT, &[]),
    };
    // To the format, a case with some of its points is accepted.
    if metadata.kind.is_scoring {
        rule.permitted = rule.permitted.map(|verdicts| verdicts.with(Partial));
    }
    if metadata.is_legacy && !["accepted", "time_limit_exceeded"].contains(&folder) {
        rule.bound = Some(Bound::Neither);
    }
    Ok(rule)
}

/// `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT` lists the verdicts that a solution may end with.
fn apply_comment(rest: &str, rule: &mut Rule) {
    let words = rest.lines().next().unwrap_or_default().split([',', ' ']);
    let verdicts = words.flat_map(|word| match word.trim().replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => &[Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => &[WrongAnswer],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" | "MEMORY-LIMIT" => &CRASHES[..2],
        "OUTPUT-LIMIT" => &[OutputLimit],
        "COMPILER-ERROR" => &[CompileError],
        _ => &[],
    });
    let listed: Verdicts = verdicts.copied().collect();
    if !listed.is_empty() {
        let any = Verdicts::of(&ANY_VERDICT);
        let is_unknown_folder = rule.permitted.is_some_and(|permitted| permitted.and(any) == any);
        let by_folder =
            if is_unknown_folder || listed.contains(Accepted) { None } else { rule.permitted };
        rule.permitted = Some(listed.or(by_folder.unwrap_or_default()).with(Accepted));
        rule.needs =
            (!listed.contains(Accepted)).then_some(Need::AnyOf(listed)).into_iter().collect();
        let may_time_out = listed.contains(Accepted) && listed.contains(TimeLimit);
        rule.bound = rule.bound.or(may_time_out.then_some(Bound::Neither));
    }
}

fn replace_defaults(rule: &mut Rule, settings: &Yaml) {
    if settings.get("permitted").is_some() {
        rule.permitted = None;
    }
    if settings.get("required").is_some() {
        rule.needs.clear();
    }
}

fn apply_metadata(settings: &Yaml, program: &mut Program) -> Result<()> {
    if let Some(code) = settings.read("language", Yaml::text)? {
        program.build.language = Some(language_called(code).to_owned());
    }
    if let Some(entry) = settings.read("entrypoint", Yaml::text)? {
        program.build.entry = Some(entry.to_owned());
    }
    Ok(())
}

/// The key of `settings` as a glob, which does not cover what is below a folder that it matches.
fn glob_of(settings: &Yaml) -> Result<Glob> {
    let pattern = format!("/{}", settings.key().replace(' ', "").trim_end_matches('/'));
    Glob::parse(&pattern).map_err(|rule| settings.error(rule))
}

fn globs_of(settings: &Yaml) -> Result<Globs> {
    Ok(Globs(vec![glob_of(settings)?.or_below()]))
}

/// One for the keys that speak of every case, and one for each key that is a glob of cases.
fn rules_in(settings: &Yaml, package: &Package) -> Result<Vec<Rule>> {
    let mut rules = vec![rule_in(settings)?];
    for entry in settings.entries()?.iter().filter(is_glob) {
        let starts = ["*", "{", "sample", "secret"];
        if !starts.iter().any(|start| entry.key().starts_with(start)) {
            let known = CLAIM_KEYS.into_iter().chain(OTHER_KEYS);
            let help = crate::text::near_miss(entry.key(), known);
            return Err(entry.error("it is no known key, and no glob of cases").with_help(help));
        }
        entry.ensure_keys(&CLAIM_KEYS.join(" "))?;
        let (globs, exact) = (globs_of(entry)?, Globs(vec![glob_of(entry)?]));
        let mut rule = rule_in(entry)?;
        let is_matched = |case: &PackageCase| globs.matches(&case.short_name());
        if !package.cases.iter().any(is_matched) && !rule.needs.is_empty() {
            return Err(entry.error("it matches no case, so its claim cannot be met"));
        }
        // A score is claimed of each group that the glob matches.
        for need in rule.needs.extract_if(.., |need| matches!(need, Need::ScoreBetween(..))) {
            let groupings = package.cases.iter().filter_map(|case| case.extra.grouping.as_ref());
            let groups = groupings.flat_map(|grouping| &grouping.groups);
            let names: BTreeSet<_> =
                groups.map(|group| &group.name).filter(|name| exact.matches(name)).collect();
            if names.is_empty() {
                return Err(entry.unsupported("a score for anything but a group"));
            }
            for name in names {
                let glob = Glob::parse(&format!("/{}", crate::config::escape_glob(name)))
                    .map_err(|rule| entry.error(rule))?;
                let cases = Some((name.clone(), Globs(vec![glob.or_below()])));
                rules.push(Rule { cases, needs: vec![need.clone()], ..Rule::default() });
            }
        }
        rules.push(Rule { cases: Some((entry.key().to_owned(), globs)), ..rule });
    }
    Ok(rules)
}

fn rule_in(settings: &Yaml) -> Result<Rule> {
    let message = settings.read("message", Yaml::text)?;
    let needs = [
        settings.read("required", verdicts)?.map(Need::AnyOf),
        settings.read("score", score_range)?,
        message.map(|text| Need::Message(text.split_whitespace().collect::<Vec<_>>().join(" "))),
    ];
    let bound =
        settings.read("use_for_time_limit", |key| match key.text()?.to_lowercase().as_str() {
            "lower" => Ok(Some(Bound::Lower)),
            "upper" => Ok(Some(Bound::Upper)),
            "false" => Ok(Some(Bound::Neither)),
            "true" => Ok(None),
            _ => Err(key.error("it must be lower, upper or false")),
        })?;
    let permitted = settings.read("permitted", verdicts)?;
    // A solution can bound the time limit from above only by exceeding it.
    let time_out =
        (bound == Some(Some(Bound::Upper))).then(|| Need::AnyOf(Verdicts::of(&[TimeLimit])));
    let needs = needs.into_iter().flatten().chain(time_out).collect();
    Ok(Rule { cases: None, permitted, needs, bound: bound.flatten() })
}

fn verdicts(key: &Yaml) -> Result<Verdicts> {
    key.words()?.iter().try_fold(Verdicts::default(), |all, word| {
        Ok(all.or(Verdicts::of(match word.as_str() {
            "AC" => &[Accepted, Partial],
            "WA" => &[WrongAnswer],
            "TLE" => &[TimeLimit],
            "RTE" => &CRASHES,
            _ => return Err(key.error(format!("`{word}` is none of AC, WA, TLE and RTE"))),
        })))
    })
}

fn score_range(key: &Yaml) -> Result<Need> {
    match key.items().iter().map(Yaml::score).collect::<Result<Vec<Score>>>()?[..] {
        [exact] => Ok(Need::ScoreBetween(exact, exact)),
        [least, most] if least <= most => Ok(Need::ScoreBetween(least, most)),
        _ => Err(key.error("it must be a number, or a list of the least and the most")),
    }
}
