//! The groups of a problem, and which cases are in each.

use super::globs::{Glob, Globs};
use super::value::Value;
use super::values;
use crate::error::Result;
use crate::model::{Group, Grouping};
use crate::text::near_miss;

#[derive(Clone, Default)]
pub struct Groups {
    pub groups: Vec<Group>,
    /// For each group, the globs of its cases.
    pub members: Vec<Globs>,
}

impl Groups {
    pub(super) fn read(problem: Value<'_>) -> Result<Self> {
        let tables = problem.tables("group", "name match points scoring needs")?;
        if let Some(surplus) = tables.get(Group::MOST) {
            return Err(surplus.error(format!("a problem may have at most {} groups", Group::MOST)));
        }
        let mut read = Self::default();
        for (position, table) in tables.iter().enumerate() {
            let (name, key) = table.required("name").map(|key| (key.text(), key))?;
            if name.trim().is_empty() || name.contains(char::is_control) {
                return Err(key.error("a group's name must be printable text"));
            }
            if read.groups.iter().any(|other| other.name == name) {
                return Err(key.error("two groups have this name"));
            }
            let globs = table.required("match")?.globs()?.into_iter().map(Glob::or_folder);
            read.members.push(Globs(globs.collect()));
            let needs = table.get("needs").into_iter().flat_map(Value::items);
            let points = table.parse("points", values::points)?;
            let fold = table.parse("scoring", values::fold)?.unwrap_or_default();
            let needs = needs.map(Value::text).collect();
            read.groups.push(Group { name, position, points, fold, needs, ..Group::default() });
        }
        let by_name = Group::by_name(&read.groups);
        let names = || read.groups.iter().map(|group| group.name.as_str());
        for (table, group) in tables.iter().zip(names()) {
            for needed in table.get("needs").into_iter().flat_map(Value::items) {
                let name = &needed.text();
                if !by_name.contains_key(name.as_str()) {
                    let error = needed.error(format!("there is no group `{name}`"));
                    return Err(error.with_help(near_miss(name, names())));
                }
                if Group::leads_to(&by_name, name, group) {
                    return Err(needed.error("this makes the group need itself"));
                }
            }
        }
        Ok(read)
    }

    /// A case counts in every group for whose globs `matches` holds.
    pub fn of_case(&self, matches: impl Fn(&Globs) -> bool) -> Grouping {
        let positions = (0..self.groups.len()).filter(|&position| matches(&self.members[position]));
        Grouping::within(&self.groups, positions)
    }
}
