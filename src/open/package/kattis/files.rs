//! The files below `data/`: those that are stored, and those that `generators.yaml` would make.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::generators::{self, Planned, PlannedCase};
use crate::error::Result;
use crate::fs;
use crate::model::Generator;
use crate::open::cases::Input;
use crate::open::package::contents::PackageCase;
use crate::open::package::harness::Harness;
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

/// Every path is one from the package's root.
pub struct DataFiles<'a> {
    tree: &'a Tree<'a>,
    pub planned: Planned,
    /// The planned inputs and folders in each folder.
    planned_entries: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl<'a> DataFiles<'a> {
    pub fn new(tree: &'a Tree<'a>, mut planned: Planned) -> Result<Self> {
        follow_stored_numbers(tree, &mut planned)?;
        let mut planned_entries = BTreeMap::<_, BTreeSet<_>>::new();
        for entry in planned.cases.keys().flat_map(|input| input.ancestors()) {
            let folder = entry.parent().unwrap_or(Path::new("/"));
            planned_entries.entry(folder.to_owned()).or_default().insert(entry.to_owned());
        }
        Ok(Self { tree, planned, planned_entries })
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.planned_entries.contains_key(path) || self.tree.is_folder(path)
    }

    /// In order.
    pub fn entries(&self, folder: &Path) -> Result<BTreeSet<PathBuf>> {
        let planned = self.planned_entries.get(folder).into_iter().flatten().cloned();
        Ok(self.tree.entries(folder)?.into_iter().chain(planned).collect())
    }

    /// Of these names, the one that the settings of `folder` have. A stored file comes first.
    pub fn settings_name<'n>(&self, folder: &Path, names: [&'n str; 2]) -> Option<&'n str> {
        let is_stored = |name: &&str| self.tree.root.join(folder).join(name).exists();
        let is_planned = |name: &&str| self.planned.settings.contains_key(&folder.join(name));
        names.into_iter().find(is_stored).or(names.into_iter().find(is_planned))
    }

    /// With the constants filled in. A file that is not there is as an empty one.
    pub fn settings(&self, file: &Path, harness: &Harness) -> Result<Yaml> {
        let (origin, text) = match (self.tree.text(file)?, self.planned.settings.get(file)) {
            (None, Some(generators::Settings { text, origin: (origin, line) })) => {
                (origin.as_path(), "\n".repeat(line - 1) + text)
            }
            (stored, _) => (file, stored.unwrap_or_default()),
        };
        let text = harness.substituted(text.as_bytes());
        Yaml::parse(&self.tree.root.join(origin), &String::from_utf8_lossy(&text))
    }

    /// The output that belongs to `input`, in a test of the output validator.
    pub fn output(&self, input: &Path) -> Result<Option<PathBuf>> {
        let planned = || self.planned.cases.get(input)?.output.clone();
        Ok(self.tree.existing(input.with_extension("out"))?.or_else(planned))
    }

    /// The case of `input`, as yet without its settings.
    pub fn case(&self, input: &Path) -> Result<PackageCase> {
        let (place, path) = (self.tree.path(input)?, below_data(input));
        let stored = |input: &Path| {
            let answer = self.tree.existing(input.with_extension("ans"))?;
            self.tree.existing(input).map(|input| (input, answer))
        };
        let (mut stored_input, mut answer) = stored(input)?;
        let Some(planned) = self.planned.cases.get(input) else {
            return Ok(PackageCase::at(place.clone(), path, Input::File(place), answer));
        };
        if let (None, Some(original)) = (&stored_input, &planned.original) {
            (stored_input, answer) = stored(original)?;
        }
        let case = match (planned.input.clone(), stored_input) {
            (Some(made), stored_input) => {
                let planned_path = planned.renamed_from.as_deref().map_or(path.clone(), below_data);
                let case = PackageCase::at(place, planned_path, made, planned.answer.clone());
                PackageCase { path, ..case.or_stored(stored_input, answer) }
            }
            (None, Some(file)) => PackageCase::at(place, path, Input::File(file), answer),
            (None, None) => {
                let lack = format!("{} only names it, and it is not stored", generators::FILE);
                PackageCase::at(place, path, Input::Made(Generator::Missing(lack)), None)
            }
        };
        Ok(PackageCase { is_link: planned.original.is_some(), ..case })
    }
}

pub fn below_data(path: &Path) -> PathBuf {
    path.iter().skip(1).collect()
}

/// Versions of BAPCtools number cases differently, and a new entry in a list moves all the later ones. So a
/// planned case that is not stored takes the name of an unplanned one that differs only in its numbers.
fn follow_stored_numbers(tree: &Tree<'_>, planned: &mut Planned) -> Result<()> {
    let mut absent = Vec::from_iter(planned.cases.keys().cloned());
    absent.retain(|input| !tree.root.join(input).exists());
    let mut renamed = BTreeMap::new();
    for inputs in absent.chunk_by(|left, right| left.parent() == right.parent()) {
        let mut unplanned = tree.entries(fs::folder_of(&inputs[0]))?;
        unplanned.retain(|file| fs::has_extension(file, "in") && !planned.cases.contains_key(file));
        unplanned.retain(|file| renamed.values().all(|taken| taken != file));
        for input in inputs {
            let is_it =
                |file: &PathBuf| planned.cases.get(input).is_some_and(|case| has_key(file, case));
            let found = unplanned.iter().position(is_it).map(|position| unplanned.remove(position));
            renamed.extend(found.map(|stored| (input.clone(), stored)));
        }
    }
    for (input, stored) in &renamed {
        let case = planned.cases.remove(input);
        let case = case.map(|case| PlannedCase { renamed_from: Some(input.clone()), ..case });
        planned.cases.extend(case.map(|case| (stored.clone(), case)));
        let settings = planned.settings.remove(&input.with_extension("yaml"));
        planned.settings.extend(settings.map(|own| (stored.with_extension("yaml"), own)));
    }
    for original in planned.cases.values_mut().filter_map(|case| case.original.as_mut()) {
        *original = renamed.get(original).unwrap_or(original).clone();
    }
    Ok(())
}

/// Whether `file` is called as `case` is, with a number before it and perhaps one after it.
fn has_key(file: &Path, case: &PlannedCase) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let stem = fs::stem_of(file);
    let rest = stem.trim_start_matches(is_digit);
    let after_key =
        if case.key.is_empty() { Some(rest) } else { rest.strip_prefix(&format!("-{}", case.key)) };
    let is_count =
        |rest: &str| rest.strip_prefix('-').is_some_and(|count| count.chars().all(is_digit));
    rest != stem && after_key.is_some_and(|rest| rest.is_empty() || is_count(rest))
}
