//! The tests of a testset, with their groups, and the tests of the checker and the validators.

use std::path::{Path, PathBuf};

use super::element::Element;
use super::programs::tool;
use crate::config::values::{file_name, split_words};
use crate::error::Result;
use crate::fs;
use crate::model::{
    CaseExtra, Delivery, Fold, Generator, GeneratorCall, Group, Grouping, Objective, Score,
    Validator, Verdict, Worth,
};
use crate::open::cases::Input;
use crate::open::package::contents::{Package, PackageCase};
use crate::open::package::tree::Tree;

/// For the tests that are in no group, where others are.
const UNGROUPED: &str = "ungrouped";

pub fn cases(
    tree: &Tree<'_>,
    problem: Element<'_>,
    testset: Element<'_>,
    package: &Package,
) -> Result<Vec<PackageCase>> {
    let tests = testset.all("tests/test");
    let count = testset.required("test-count")?;
    if count.number(0..1_000_000)? != tests.len() as u64 {
        return Err(count.error(&format!("the testset lists {} tests", tests.len())));
    }
    let elements = [tests.clone(), testset.all("groups/group")].concat();
    let points: Vec<_> = elements.iter().map(|element| element.points()).collect::<Result<_>>()?;
    let has_points = points.iter().any(|&points| points > Some(Score::ZERO));
    // Where every test is worth 0, a checker that gives points is what scores.
    let is_open = !has_points && points.iter().any(Option::is_some) && gives_points(package);
    let groups = if has_points { groups(testset, &tests)? } else { Vec::new() };
    let key = "treat-points-from-checker-as-percent";
    let mut owners = [testset].into_iter().chain(problem.first("judging"));
    let are_percentages = owners.any(|owner| owner.attribute(key) == Some("true"));

    let mut cases = Vec::new();
    for (number, test) in (1..).zip(tests) {
        let name = testset.required("input-path-pattern")?.path_for(number)?;
        let place = tree.path(&name).map_err(|error| testset.error(&error.to_string()))?;
        let answer = tree.existing(testset.required("answer-path-pattern")?.path_for(number)?)?;
        let mut extra = validated_by(&package.problem.validators, test);
        // A package that was made for Windows has line ends that testlib rejects, as it is built here.
        let input = match place.exists() {
            true => Input::File(tree.with_unix_line_ends(place.clone())?),
            false => Input::Made(generator(tree, problem, test, &name)?),
        };
        extra.worth = is_open
            .then_some(Worth::Open { objective: Objective::Maximize, default: Some(Score::ZERO) });
        if has_points {
            let points = test.points()?.unwrap_or_default();
            extra.worth =
                Some(if are_percentages { Worth::PercentOf(points) } else { Worth::UpTo(points) });
            let position = groups.iter().position(|group| group.name == group_of(test));
            extra.grouping = position.map(|position| Grouping::within(&groups, [position]).into());
        }
        // It is named as in a run, so that every command finds what was generated for it.
        let path = place.strip_prefix(tree.root).unwrap_or(&place);
        let answer = answer.map(|answer| tree.with_unix_line_ends(answer)).transpose()?;
        let case = PackageCase::at(place.clone(), path, input, answer);
        cases.push(PackageCase { extra, group: group_of(test).to_owned(), ..case });
    }
    Ok(cases)
}

fn gives_points(package: &Package) -> bool {
    let sources = package
        .problem
        .judges()
        .filter_map(|judge| std::fs::read(judge.program.path_of(&judge.program.name)).ok());
    sources.into_iter().any(|text| {
        ["quitp", "points"]
            .iter()
            .any(|word| memchr::memmem::find(&text, word.as_bytes()).is_some())
    })
}

fn group_of(test: Element<'_>) -> &str {
    test.attribute("group").unwrap_or(UNGROUPED)
}

/// The extra of a test that `validators` read.
fn validated_by(validators: &[Validator], test: Element<'_>) -> CaseExtra {
    let group = test.attribute("group").into_iter().flat_map(|name| ["--group", name]);
    let words =
        ["--testset", test.attribute("testset").unwrap_or("tests")].into_iter().chain(group);
    let words: Vec<_> = words.map(str::to_owned).collect();
    let arguments = validators.iter().map(|validator| (validator.name.clone(), words.clone()));
    CaseExtra { validators: Some(arguments.collect()), ..CaseExtra::default() }
}

fn generator(
    tree: &Tree<'_>,
    problem: Element<'_>,
    test: Element<'_>,
    name: &str,
) -> Result<Generator> {
    let lacks_command = || test.error(&format!("{name} is missing, and has no `cmd`"));
    let line = test.attribute("cmd").ok_or_else(lacks_command)?;
    let words = split_words(line).map_err(|rule| test.error(&format!("`cmd`: {rule}")));
    let mut words = words?.into_iter();
    let stem = words.next().unwrap_or_default();
    let is_named = |source: &Element<'_>| {
        Path::new(source.attribute("path").unwrap_or_default()).file_stem() == Some(stem.as_ref())
    };
    let source = problem.all("files/executables/executable/source").into_iter().find(is_named);
    let source = source
        .ok_or_else(|| test.error(&format!("`cmd`: the package has no generator `{stem}`")))?;
    let file = test.attribute("from-file").map(file_name).transpose();
    let file = file.map_err(|rule| test.error(&format!("`from-file`: {rule}")))?.flatten();
    let delivery = file.map_or(Delivery::Printed, |name| {
        Delivery::AmongFiles(["", "0", "00"].map(|zeros| format!("{zeros}{name}")).into())
    });
    let call = GeneratorCall::new(tool(tree, source)?, words.collect());
    Ok(GeneratorCall { delivery, resources: resources(tree, problem)?, ..call }.into())
}

/// The files that a generator may open. Code and the statement's templates are not among them.
fn resources(tree: &Tree<'_>, problem: Element<'_>) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut found = Vec::new();
    for resource in problem.all("files/resources/file") {
        let path = Path::new(resource.required_attribute("path")?);
        if !tree.context.languages.is_code(path) && !fs::has_extension(path, "h hpp sty tex ftl") {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            found.extend(tree.existing(path)?.map(|file| (name, file)));
        }
    }
    Ok(found)
}

fn groups(testset: Element<'_>, tests: &[Element<'_>]) -> Result<Vec<Group>> {
    if tests.iter().all(|test| test.attribute("group").is_none()) {
        return Ok(Vec::new());
    }
    let declared = testset.all("groups/group");
    let mut groups: Vec<Group> = Vec::new();
    for name in tests.iter().map(|&test| group_of(test)) {
        if groups.iter().any(|group| group.name == name) {
            continue;
        }
        let position = groups.len();
        if position == Group::MOST {
            return Err(
                testset.error(&format!("a problem may have at most {} groups", Group::MOST))
            );
        }
        let mut group =
            Group { name: name.to_owned(), position, fold: Fold::Sum, ..Group::default() };
        if let Some(&element) =
            declared.iter().find(|element| element.attribute("name") == Some(name))
        {
            match element.attribute("points-policy") {
                None | Some("each-test") => {}
                Some("complete-group") => {
                    group.fold = Fold::All;
                    group.points = element.points()?.filter(|&points| points > Score::ZERO);
                }
                Some(other) => {
                    let rule = format!("`points-policy`: caserun does not know `{other}`");
                    return Err(element.error(&rule));
                }
            }
            for dependency in element.all("dependencies/dependency") {
                let needed = dependency.required_attribute("group")?;
                let has_tests = tests.iter().any(|&test| group_of(test) == needed);
                if Group::leads_to(&Group::by_name(&groups), needed, name) || !has_tests {
                    return Err(dependency.error("`group`: it must be another group that has tests, and does not need this one"));
                }
                group.needs.push(needed.to_owned());
            }
        }
        groups.push(group);
    }
    Ok(groups)
}

pub fn self_tests(
    tree: &Tree<'_>,
    problem: Element<'_>,
    validators: &[Validator],
) -> Result<Vec<(PackageCase, Verdict)>> {
    let mut found = Vec::new();
    let validators =
        problem.all("assets/validators/validator").into_iter().zip(validators.chunks(1));
    let checker = problem.first("assets/checker").map(|owner| (owner, &[][..]));
    for (owner, validators) in validators.chain(checker) {
        let Some(testset) = owner.first("testset") else { continue };
        for (number, test) in (1..).zip(testset.all("tests/test")) {
            let name = |tag| testset.first(tag).map(|tag| tag.path_for(number)).transpose();
            let file = |pattern| -> Result<Option<PathBuf>> {
                let found = name(pattern)?.map(|name| tree.existing(name)).transpose()?.flatten();
                found.map(|file| tree.with_unix_line_ends(file)).transpose()
            };
            let verdict = match test.required_attribute("verdict")? {
                "valid" | "ok" => Verdict::Accepted,
                "invalid" => Verdict::Invalid,
                "wrong-answer" | "presentation-error" => Verdict::WrongAnswer,
                "crashed" => Verdict::Error,
                other => {
                    return Err(test.error(&format!("`verdict`: caserun does not know `{other}`")));
                }
            };
            let input = file("input-path-pattern")?.zip(name("input-path-pattern")?);
            let Some((input, path)) = input else { continue };
            let ready_output = file("output-path-pattern")?;
            let extra = CaseExtra { ready_output, ..validated_by(validators, test) };
            let case = PackageCase::new(path, input, file("answer-path-pattern")?, extra);
            found.push((case, verdict));
        }
    }
    Ok(found)
}
