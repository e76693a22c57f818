//! BAPCtools' `generators/generators.yaml`, which says how every file below `data/` is made.

mod names;
mod rule;
mod settings;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use self::names::{CASE_KEYS, Numbering, counts, is_case};
use self::rule::Inherited;
pub use self::rule::PlannedCase;
pub use self::settings::{FILE, Settings};
use crate::error::Result;
use crate::open::package::harness::Harness;
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;
use crate::text::{show, sort};

const MOST_CASES: usize = 100_000;
/// The folders of `data/`, in the order in which their cases are numbered.
const TOP_FOLDERS: [&str; 6] =
    ["sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output"];
const INHERITED_KEYS: &str = "solution random_salt retries type visualizer";
const FOLDER_KEYS: &str = "data include test_group.yaml testdata.yaml solution random_salt retries \
    type visualizer generators version gitignore_generated parallel extensions";

/// All that the file describes. Each path is one from the package's root.
#[derive(Default)]
pub struct Planned {
    /// By the path of the input.
    pub cases: BTreeMap<PathBuf, PlannedCase>,
    /// The files of settings, of groups and of cases.
    pub settings: BTreeMap<PathBuf, Settings>,
    /// A warning for each key that has no effect.
    pub doubts: Vec<String>,
}

struct Reader<'a> {
    tree: &'a Tree<'a>,
    harness: &'a Harness,
    top: &'a Yaml,
    planned: Planned,
    numbering: Numbering,
    /// The inputs that each key stands for in an `include`, for each time that the key is used.
    by_key: HashMap<&'a str, Vec<Vec<PathBuf>>>,
}

/// Without the file, nothing is planned.
pub fn read(tree: &Tree<'_>, harness: &Harness) -> Result<Planned> {
    let top = &tree.yaml(FILE)?;
    let (planned, by_key) = Default::default();
    let numbering = Numbering::up_to(names::numbered_cases(top)?);
    let mut reader = Reader { tree, harness, top, planned, numbering, by_key };
    reader.folder(top, Path::new("data"), &Inherited::default())?;
    Ok(reader.planned)
}

impl<'a> Reader<'a> {
    /// Gives the inputs that are in and below it.
    fn folder(&mut self, yaml: &'a Yaml, path: &Path, above: &Inherited) -> Result<Vec<PathBuf>> {
        // Without one of these it is no folder, but a case whose keys are misspelt.
        if yaml.get("data").or(yaml.get("include")).is_none() {
            yaml.ensure_keys(&format!("{FOLDER_KEYS} {CASE_KEYS}"))?;
        }
        self.planned.doubts.extend(yaml.unknown_keys(FOLDER_KEYS));
        let inherited = above.under(yaml)?;
        for name in ["test_group.yaml", "testdata.yaml"] {
            let settings =
                yaml.get(name).map(|settings| (path.join(name), Settings::inline(settings)));
            self.planned.settings.extend(settings);
        }
        let included = yaml.get("include").map_or(&[][..], Yaml::items).iter();
        let included = included.map(|key| self.included(key)).collect::<Result<Vec<_>>>()?;

        let is_top = path == Path::new("data");
        let is_numbered = !is_top && yaml.get("data").is_some_and(Yaml::is_list);
        let children = children(yaml, is_top)?;
        let mut folders = Numbering::up_to(children.iter().filter(|child| !is_case(child)).count());
        let mut inputs = Vec::new();
        for child in children {
            let mut of_child = Vec::new();
            if is_case(child) {
                self.planned
                    .doubts
                    .extend(child.unknown_keys(&format!("{CASE_KEYS} {INHERITED_KEYS}")));
                for count in counts(child)? {
                    let name = self.numbering.name(child, is_numbered)? + &count.suffix;
                    let input = path.join(name + ".in");
                    let case =
                        rule::read(self.tree, self.harness, self.top, child, &count, &inherited)?;
                    of_child.extend(case.map(|case| self.add(child, input, case)).transpose()?);
                }
            } else {
                let name = folders.name(child, is_numbered)?;
                of_child = self.folder(child, &path.join(name), &inherited)?;
            }
            inputs.extend_from_slice(&of_child);
            self.by_key.entry(child.key()).or_default().push(of_child);
        }
        for original in included.concat() {
            let link = path.join(original.file_name().unwrap_or_default());
            if let Some(case) = self
                .planned
                .cases
                .get(&original)
                .filter(|_| !self.planned.cases.contains_key(&link))
            {
                let case = PlannedCase {
                    original: case.original.clone().or(Some(original)),
                    ..case.clone()
                };
                inputs.push(self.add(yaml, link, case)?);
            }
        }
        Ok(inputs)
    }

    fn add(&mut self, yaml: &Yaml, input: PathBuf, case: PlannedCase) -> Result<PathBuf> {
        let Planned { cases, settings, .. } = &mut self.planned;
        if cases.len() == MOST_CASES {
            return Err(
                yaml.error(format!("there are more than {} cases", show::grouped(MOST_CASES)))
            );
        }
        settings.extend(case.settings.clone().map(|own| (input.with_extension("yaml"), own)));
        match cases.insert(input.clone(), case) {
            Some(_) => Err(yaml.error(format!("{} is listed twice", show::path(&input)))),
            None => Ok(input),
        }
    }

    fn included(&self, key: &Yaml) -> Result<Vec<PathBuf>> {
        let name = key.text()?;
        match self.by_key.get(name).map_or(&[][..], Vec::as_slice) {
            [inputs] => Ok(inputs.clone()),
            [] => Err(key.error(format!("no case or group before this has the key `{name}`"))),
            _ => Err(key.error(format!("several cases or groups have the key `{name}`"))),
        }
    }
}

/// The cases and the folders in `folder`, in BAPCtools' order.
fn children(folder: &Yaml, is_top: bool) -> Result<Vec<&Yaml>> {
    let rank = |child: &&Yaml| {
        let usual = TOP_FOLDERS.iter().position(|name| child.key().trim_end_matches('s') == *name);
        (if is_top { usual.unwrap_or(usize::MAX) } else { 0 }, child.key().to_owned())
    };
    let mut all = Vec::new();
    for item in folder.get("data").map_or(&[][..], Yaml::items) {
        let mut entries = Vec::from_iter(item.entries()?);
        sort::by_key(&mut entries, rank);
        all.extend(entries);
    }
    Ok(all)
}
