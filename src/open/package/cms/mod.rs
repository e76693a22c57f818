//! Tasks in CMS's Italian layout, as CMS imports them and as task-maker keeps them.

mod cases_gen;
mod generator;
mod listing;
mod metadata;
mod programs;
mod scoring;

use self::listing::Listing;
use self::metadata::Metadata;
pub use self::metadata::{FILE, ORIGINAL};
use super::contents::{Package, PackageCase};
use super::tree::Tree;
use crate::error::Result;
use crate::model::{CaseExtra, Generator, Kind};
use crate::open::cases::Input;
use crate::open::yaml::Yaml;

pub fn read(tree: &Tree<'_>) -> Result<Package> {
    let metadata = Metadata::read(tree)?;
    let mut package = Package::new(tree.root, "CMS");
    package.is_output_only = metadata.yaml.read("output_only", Yaml::flag)?.unwrap_or_default();
    package.problem.kind = Kind::Batch(metadata.file_names()?);
    let limits = &mut package.problem.limits;
    limits.time =
        metadata.either(["time_limit", "timeout"]).map_or(Ok(limits.time), Yaml::seconds)?;
    limits.memory =
        metadata.either(["memory_limit", "memlimit"]).map_or(Ok(limits.memory), Yaml::mebibytes)?;
    programs::read_judges(tree, &metadata, &mut package)?;

    let listing = match tree.text(cases_gen::FILE)? {
        Some(text) => cases_gen::read(tree, &text)?,
        None => Listing::read(tree)?,
    };
    package.cases = cases(tree, &metadata, &listing)?;
    listing.add_validators(&mut package);
    scoring::apply(tree, &metadata, &listing, &mut package.cases)?;
    programs::read_solutions(tree, &metadata, &mut package)?;
    Ok(package)
}

fn cases(tree: &Tree<'_>, metadata: &Metadata, listing: &Listing) -> Result<Vec<PackageCase>> {
    let count = match (metadata.yaml.get("n_input"), listing.inputs.len()) {
        (Some(key), listed @ 1..) if key.count()? != listed => {
            return Err(key.error(format!("{} has {listed} cases", listing.file)));
        }
        (Some(key), _) => key.count()?,
        (None, 0) => {
            let is_stored =
                |number: &usize| tree.root.join(format!("input/input{number}.txt")).exists();
            (0..).take_while(is_stored).count()
        }
        (None, listed) => listed,
    };
    let case = |number: usize| {
        let name = format!("input{number}.txt");
        let place = format!("input/{name}");
        let answer = tree.existing(format!("output/output{number}.txt"))?;
        match (tree.existing(&place)?, listing.inputs.get(number).cloned()) {
            // A list may be there only to tell CMS the subtasks.
            (Some(input), None | Some(Input::Made(Generator::Missing(_)))) => {
                Ok(PackageCase::new(name, input, answer, CaseExtra::default()))
            }
            (stored, Some(input)) => {
                Ok(PackageCase::at(tree.root.join(place), name, input, None)
                    .or_stored(stored, answer))
            }
            (None, None) => Err(tree.error(place, "it is missing")),
        }
    };
    (0..count).map(case).collect()
}
