//! The groups of a scoring problem, and what each case is worth.

use super::metadata::Metadata;
use crate::error::Result;
use crate::model::{
    Fold, Grade, Grader, Group, Grouping, Mark, Objective, Score, Verdict, VerdictRule, Worth,
    grade_groups,
};
use crate::open::package::contents::PackageCase;
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

/// What the top folder is called as a group.
const ROOT: &str = "data";
const OLD_KEYS: [&str; 7] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range", "scoring"];

/// `data/` or a folder below it.
pub struct Folder {
    /// From `data/`, so that it is empty for that.
    pub name: String,
    /// Its own file of settings first, and then those of the folders above it.
    pub settings: Vec<Yaml>,
    pub has_group_file: bool,
    /// Positions among the cases that were read with it.
    pub cases: Vec<usize>,
}

impl Folder {
    pub fn own(&self, key: &str) -> Option<&Yaml> {
        self.settings.first()?.get(key)
    }

    /// A key of the format of 2025, or what the drafts before it called that under `scoring`.
    fn own_or_drafted(&self, key: &str, drafted: &str) -> Option<&Yaml> {
        self.own(key).or_else(|| self.own("scoring")?.get(drafted))
    }

    /// In the drafts from 2024-08 on, `score` is a group's maximum. In the earlier ones it is each case's,
    /// and a group says how to aggregate those.
    fn is_of_late_draft(&self) -> bool {
        let Some(keys) = self.own("scoring").filter(|_| self.name.starts_with("secret/")) else {
            return false;
        };
        let aggregation = keys.get("aggregation");
        keys.get("require_pass").is_some()
            || aggregation.is_none_or(|key| key.text().is_ok_and(|word| word == "pass-fail"))
    }

    /// The key that gives it to the package's own grader, if one does.
    pub fn custom_grading(&self) -> Result<Option<&Yaml>> {
        let Some(key) = self.inherited("grading") else { return Ok(None) };
        match key.text()? {
            "default" => Ok(None),
            "custom" => Ok(Some(key)),
            _ => Err(key.error("it must be default or custom")),
        }
    }

    pub fn inherited(&self, key: &str) -> Option<&Yaml> {
        self.settings.iter().find_map(|settings| settings.get(key))
    }
}

/// A group, with the cases that are directly in it and what each of them is worth.
struct Scored {
    group: Group,
    cases: Vec<usize>,
    worth: Worth,
}

/// Gives a warning for each group that cannot reach the end of its range.
pub fn apply(
    tree: &Tree<'_>,
    metadata: &Metadata,
    has_validator: bool,
    folders: &[Folder],
    cases: &mut [PackageCase],
) -> Result<Vec<String>> {
    // Real packages mix versions, so the keys tell more than the version does.
    let has_old_keys =
        folders.iter().any(|folder| OLD_KEYS.iter().any(|key| folder.own(key).is_some()));
    let folders: Vec<_> =
        folders.iter().filter(|folder| !cases_below(folders, folder).is_empty()).collect();
    let scored = match metadata.is_legacy
        || (has_old_keys && !folders.iter().any(|folder| folder.is_of_late_draft()))
    {
        true => {
            folders.iter().map(|folder| nested(folder, metadata.objective, has_validator)).collect()
        }
        false => flat(tree, &folders),
    }?;
    let numbered =
        |(position, scored): (usize, &Scored)| Group { position, ..scored.group.clone() };
    let groups: Vec<_> = scored.iter().enumerate().map(numbered).collect();
    for (position, Scored { cases: members, worth, .. }) in scored.iter().enumerate() {
        let grouping = Some(Grouping::within(&groups, [position]).into());
        for &index in members {
            cases[index].extra.worth = Some(*worth);
            cases[index].extra.grouping.clone_from(&grouping);
        }
    }
    let full_marks = |group: &Group| {
        let Scored { cases, worth, .. } = &scored[group.position];
        let mark = worth.ceiling().map(|score| Mark { score, out_of: Some(score) });
        vec![Grade { name: String::new(), verdict: Verdict::Accepted, mark }; cases.len()]
    };
    let best = grade_groups(&Vec::from_iter(&groups), full_marks, &mut |_, _| None);
    let shortfall = |(group, grade): (&Group, Grade)| {
        let folder = folders.iter().find(|folder| {
            folder.name == group.name || (folder.name.is_empty() && group.name == ROOT)
        })?;
        let (end, most) = (group.grader.as_ref()?.ceiling?, grade.mark?.score.rounded());
        (most < end && folder.own("range").is_some()).then(|| {
            format!("the range of {} ends at {end}, but it can score only {most}", group.name)
        })
    };
    Ok(groups.iter().zip(best).filter_map(shortfall).collect())
}

pub fn cases_below<'a>(all: impl IntoIterator<Item = &'a Folder>, top: &Folder) -> Vec<usize> {
    let prefix = format!("{}/", top.name);
    let is_below = |folder: &&Folder| {
        top.name.is_empty() || folder.name == top.name || folder.name.starts_with(&prefix)
    };
    all.into_iter().filter(is_below).flat_map(|folder| folder.cases.clone()).collect()
}

/// The legacy format: every folder is a group, which the default grader folds.
fn nested(folder: &Folder, objective: Objective, has_validator: bool) -> Result<Scored> {
    if let Some(score) = folder.inherited("reject_score")
        && score.score()? != Score::ZERO
    {
        return Err(score.unsupported("a score for a rejected case"));
    }
    let draft = folder.own("scoring");
    let has_draft_keys = folder.inherited("scoring").is_some();
    let (floor, ceiling) = range_in(folder.inherited("range"))?;
    let stops_at_failure = match folder.inherited("on_reject") {
        None => !has_draft_keys,
        Some(key) if matches!(key.text()?, "break" | "first_error") => true,
        Some(key) if matches!(key.text()?, "continue" | "grade" | "worst_error") => false,
        Some(key) => return Err(key.error("it must be break or continue")),
    };
    let mut grader = Grader { stops_at_failure, floor, ceiling, ..Grader::default() };
    let stated = draft.and_then(|keys| keys.get("aggregation"));
    let mut fold = stated.map_or(Ok(Fold::Sum), aggregation)?;
    let flags = folder.inherited("grader_flags");
    let mut words = flags.map(Yaml::words).transpose()?.unwrap_or_default();
    if folder.custom_grading()?.is_some() {
        grader.custom_arguments = Some(std::mem::take(&mut words));
    }
    for flag in words {
        match flag.as_str() {
            "sum" => fold = Fold::Sum,
            "avg" => fold = Fold::Mean,
            "min" => fold = Fold::Min,
            "max" => fold = Fold::Max,
            "worst_error" | "no_errors" => grader.verdict = VerdictRule::WorstError,
            "first_error" => grader.verdict = VerdictRule::FirstError,
            "always_accept" => grader.verdict = VerdictRule::AlwaysAccept,
            "accept_if_any_accepted" => grader.accepts_if_any = true,
            "ignore_sample" => grader.ignores = folder.name.is_empty().then(|| "sample".to_owned()),
            _ => flags.map_or(Ok(()), |key| Err(key.unsupported(&format!("the flag `{flag}`"))))?,
        }
    }
    let drafted = folder.settings.iter().find_map(|settings| settings.get("scoring")?.get("score"));
    let accepted = drafted.or(folder.inherited("accept_score")).map(Yaml::score).transpose()?;
    let is_worthless = has_draft_keys && folder.name == "sample";
    let accepted = accepted.unwrap_or(if is_worthless { Score::ZERO } else { Score::ONE });
    let name = if folder.name.is_empty() { ROOT } else { &folder.name }.to_owned();
    let parent = (!folder.name.is_empty())
        .then(|| folder.name.rsplit_once('/').map_or(ROOT, |(above, _)| above).to_owned());
    let group = Group { name, parent, fold, grader: Some(grader), ..Group::default() };
    let open = Worth::Open { objective, default: Some(accepted) };
    let worth = if has_validator { open } else { Worth::Whole(accepted) };
    Ok(Scored { group, cases: folder.cases.clone(), worth })
}

/// The least and the most that a group may score, where they are finite.
pub fn range_in(setting: Option<&Yaml>) -> Result<(Option<Score>, Option<Score>)> {
    let Some(setting) = setting else { return Ok((None, None)) };
    let end = |word: &String| match Score::parse(word) {
        None if !word.contains("inf") => Err(setting.error("it must be two numbers")),
        score => Ok(score),
    };
    match setting.words()?.as_slice() {
        [least, most] => Ok((end(least)?, end(most)?)),
        _ => Err(setting.error("it must be two numbers")),
    }
}

fn aggregation(key: &Yaml) -> Result<Fold> {
    match key.text()? {
        "pass-fail" => Ok(Fold::All),
        "sum" => Ok(Fold::Sum),
        "min" => Ok(Fold::Min),
        _ => Err(key.error("it must be pass-fail, sum or min")),
    }
}

/// The format of 2025: `secret` holds cases, or else groups that do.
fn flat(tree: &Tree<'_>, folders: &[&Folder]) -> Result<Vec<Scored>> {
    let is_in_secret = |folder: &&&Folder| {
        folder.name.strip_prefix("secret/").is_some_and(|rest| !rest.contains('/'))
    };
    let inner: Vec<_> = folders.iter().filter(is_in_secret).collect();
    let has_groups =
        inner.iter().any(|folder| folder.has_group_file || folder.own("scoring").is_some());
    let mut scored: Vec<Scored> = Vec::new();
    for folder in folders.iter().filter(|folder| !folder.name.is_empty()) {
        let file = format!("data/{}/test_group.yaml", folder.name);
        let cases = cases_below(folders.iter().copied(), folder);
        let is_group = has_groups && is_in_secret(&folder);
        match folder.name.as_str() {
            "sample" => {
                let name = folder.name.clone();
                let group = Group { name, points: Some(Score::ZERO), ..Group::default() };
                let worth =
                    Worth::Open { objective: Objective::Maximize, default: Some(Score::ZERO) };
                scored.push(Scored { group, cases, worth });
            }
            "secret" if has_groups && !folder.cases.is_empty() => {
                let rule = "it must hold either groups or cases, not both";
                return Err(tree.error("data/secret", rule));
            }
            "secret" => {
                let mut secret =
                    flat_group(folder, Fold::Sum, Some(Score::HUNDRED), cases, &scored)?;
                if has_groups {
                    secret.cases.clear();
                    if secret.group.fold != Fold::All {
                        secret.group.points = None;
                    }
                }
                scored.push(secret);
            }
            _ if is_group => {
                let mut own = flat_group(folder, Fold::All, None, cases, &scored)?;
                if own.group.fold == Fold::All && own.group.points.is_none() {
                    return Err(tree.error(&file, "`max_score`: a pass-fail group must have one"));
                }
                own.group.parent = Some("secret".to_owned());
                scored.push(own);
            }
            _ if folder.has_group_file && folder.name.starts_with("secret/") => {
                return Err(tree.error(&file, "groups do not nest in this version of the format"));
            }
            _ => {}
        }
    }
    ensure_within_maximum(tree, folders, &scored)?;
    Ok(scored)
}

fn flat_group(
    folder: &Folder,
    fold: Fold,
    most: Option<Score>,
    cases: Vec<usize>,
    earlier: &[Scored],
) -> Result<Scored> {
    if let Some(key) = folder.own("static_validation_score") {
        return Err(key.unsupported("static validation"));
    }
    let fold =
        folder.own_or_drafted("score_aggregation", "aggregation").map_or(Ok(fold), aggregation)?;
    let points = max_score(folder, most)?;
    let required = folder.own_or_drafted("require_pass", "require_pass");
    let mut needs = required.map(Yaml::words).transpose()?.unwrap_or_default();
    // Without samples, there is none to fail.
    needs.retain(|name| {
        name != "sample" || earlier.iter().any(|other| other.group.name == "sample")
    });
    let is_known = |name: &&String| {
        *name != "secret" && earlier.iter().any(|other| other.group.name == **name)
    };
    if let (Some(name), Some(key)) = (needs.iter().find(|name| !is_known(name)), required) {
        return Err(key.error(format!("`{name}` is no group that comes before this one")));
    }
    let worth = match (points, fold) {
        (Some(points), Fold::All) => Worth::Whole(points.divided_by(cases.len())),
        (Some(points), Fold::Min) => Worth::UpTo(points),
        (Some(points), _) => Worth::UpTo(points.divided_by(cases.len())),
        (None, _) => Worth::Unbounded,
    };
    let group = Group { name: folder.name.clone(), points, fold, needs, ..Group::default() };
    Ok(Scored { group, cases, worth })
}

fn max_score(folder: &Folder, default: Option<Score>) -> Result<Option<Score>> {
    match folder.own_or_drafted("max_score", "score") {
        None => Ok(default),
        Some(key) if key.text()? == "unbounded" => Ok(None),
        Some(key) if key.score()? < Score::ZERO => Err(key.error("it must be at least 0")),
        Some(key) => key.score().map(Some),
    }
}

fn ensure_within_maximum(tree: &Tree<'_>, folders: &[&Folder], scored: &[Scored]) -> Result<()> {
    let Some(secret) = folders.iter().find(|folder| folder.name == "secret") else { return Ok(()) };
    let is_summed =
        scored.iter().any(|scored| scored.group.name == "secret" && scored.group.fold == Fold::Sum);
    let inner = scored.iter().filter(|scored| scored.group.parent.is_some());
    let sum: Score = inner.filter_map(|scored| scored.group.points).sum();
    match max_score(secret, Some(Score::HUNDRED))? {
        Some(most) if is_summed && sum > most => {
            let rule = format!("`max_score`: it is {most}, but the groups add up to {sum}");
            let file = if secret.has_group_file { "/test_group.yaml" } else { "" };
            Err(tree.error(format!("data/secret{file}"), &rule))
        }
        _ => Ok(()),
    }
}
