//! Puts a problem's cases into the groups that the config gives it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cases::ListedCase;
use super::package::Package;
use crate::config::Groups;
use crate::model::{CaseExtra, Fold, Group, Grouping, Score};

/// The config's `groups` replace the package's. Gives a warning for each group or glob without a case.
pub fn apply(
    cases: &mut [&mut ListedCase],
    groups: Option<&Groups>,
    package: Option<&Package>,
    problem: &str,
) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut declared =
        groups_in(&mut package.iter().flat_map(|package| &package.cases).map(|case| &case.extra));
    if let Some(groups) = groups {
        assign(cases, &|case| groups.of_case(|globs| case.matches(globs)));
        declared = groups.groups.iter().map(|group| (group.name.as_str(), group)).collect();
        for (group, globs) in groups.groups.iter().zip(&groups.members) {
            let unmatched = globs.unmatched(&|glob| cases.iter().any(|case| case.matches(glob)));
            let lack = format!("in the group `{}` matches no case of {problem}", group.name);
            warnings.extend(unmatched.iter().map(|glob| format!("`{glob}` {lack}")));
        }
    }
    let filled = groups_in(&mut cases.iter().map(|case| &*case.extra));
    // The user's own cases in a package are in none of its groups.
    declared
        .retain(|name, _| !filled.contains_key(name) && (groups.is_some() || !filled.is_empty()));
    let is_ignored = |name: &str| {
        filled.values().any(|group| {
            group.grader.as_ref().is_some_and(|rules| rules.ignores.as_deref() == Some(name))
        })
    };
    let is_worthless =
        |name: &&str, group: &mut &Group| group.points == Some(Score::ZERO) || is_ignored(name);
    let worthless = declared.extract_if(.., is_worthless).count();
    let lack = "has no case, so there is no total";
    warnings
        .extend(declared.keys().map(|group| format!("the group `{group}` of {problem} {lack}")));
    if worthless > 0 {
        assign(cases, &|case| {
            let grouping = case.extra.grouping.as_deref().cloned().unwrap_or_default();
            Grouping { of: grouping.of.saturating_sub(worthless), ..grouping }
        });
    }
    warnings
}

/// In a class, a problem without groups is worth 100, which its cases share equally.
pub fn share_equally(cases: &mut [&mut ListedCase]) {
    let points = Some(Score::HUNDRED);
    let all = [Group { name: "all".to_owned(), points, fold: Fold::Sum, ..Group::default() }];
    assign(cases, &|_| Grouping::within(&all, [0]));
}

fn assign(cases: &mut [&mut ListedCase], grouping_of: &dyn Fn(&ListedCase) -> Grouping) {
    let mut last = Arc::<CaseExtra>::default();
    for case in cases {
        let extra = CaseExtra { grouping: Some(grouping_of(case).into()), ..(*case.extra).clone() };
        // Neighbouring cases are usually alike, and sharing keeps a large folder small.
        if extra != *last {
            last = extra.into();
        }
        case.extra = last.clone();
    }
}

fn groups_in<'a>(extras: &mut dyn Iterator<Item = &'a CaseExtra>) -> BTreeMap<&'a str, &'a Group> {
    let groups =
        extras.filter_map(|extra| extra.grouping.as_ref()).flat_map(|grouping| &grouping.groups);
    groups.map(|group| (group.name.as_str(), group)).collect()
}
