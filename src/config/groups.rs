//! The groups of a problem, and which cases are in each.

use super::document::Document;
use super::file::{self, GroupTable};
use super::globs::{Glob, Globs};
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
    pub(super) fn read(document: &Document, tables: &[GroupTable]) -> Result<Self> {
        let mut read = Self::default();
        for (position, table) in tables.iter().enumerate() {
            let name = document.value(&table.name, |name| Ok(name.to_owned()))?;
            let refuse = |rule| Err(document.error(table.name.span(), rule));
            if name.trim().is_empty() || name.contains(char::is_control) {
                return refuse("a group's name must be printable text");
            }
            if read.groups.iter().any(|other| other.name == name) {
                return refuse("two groups have this name");
            }
            let globs = document.globs(&table.globs)?.into_iter().map(Glob::or_folder);
            read.members.push(Globs::new(globs.collect())?);
            read.groups.push(Group {
                name,
                position,
                points: document.optional(table.points.as_ref(), values::points)?,
                fold: document.optional(table.scoring.as_ref(), values::fold)?.unwrap_or_default(),
                needs: table.needs.iter().flat_map(file::items).map(|n| n.into_inner()).collect(),
                ..Group::default()
            });
        }
        for (table, group) in tables.iter().zip(&read.groups) {
            for needed in table.needs.iter().flat_map(file::items) {
                let name = needed.get_ref();
                let names = || read.groups.iter().map(|other| other.name.as_str());
                if !names().any(|other| other == name) {
                    let error =
                        document.error(needed.span(), format!("there is no group `{name}`"));
                    return Err(error.with_help(near_miss(name, names())));
                }
                if Group::leads_to(&read.groups, name, &group.name) {
                    return Err(document.error(needed.span(), "this makes the group need itself"));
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
