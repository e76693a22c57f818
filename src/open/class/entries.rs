//! The files that one student has handed in, with their attempts sorted out and their archives unpacked.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::exports::{self, Layout, Owner};
use crate::build::BuildContext;
use crate::fs::{self, Blob};
use crate::open::archive::{self, Oddities, Rules};
use crate::open::kinds;
use crate::text::decode::composed;
use crate::text::show;

/// For all the archives of one student together.
const LARGEST_UNPACKED: u64 = 256 << 20;
const DEEPEST_ARCHIVE: usize = 3;

#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub id: String,
    /// The other names and ids by which the teacher may call them.
    pub aliases: Vec<String>,
    /// `None` if nothing was handed in.
    pub layout: Option<Layout>,
    pub roster_row: Option<usize>,
    /// The course site's words, if the work was late.
    pub lateness: Option<String>,
    /// What a file's name must start with for the course site to give it to them.
    pub site_prefix: Option<String>,
    pub files: Vec<HandedIn>,
    pub empty_folders: Vec<HandedIn>,
    /// Hidden files, and data in a tool's folder. Most are a tool's, so these count only if a source names them.
    pub hidden: Vec<HandedIn>,
    /// The names of what could not be opened or placed, and so may hold any solution.
    pub unopened: Vec<String>,
    /// The sources in a tool's folder. They are not judged, but may be work.
    pub set_aside: Vec<HandedIn>,
    /// The sources in a folder that only a tool fills. One counts as work only if it has a problem's name.
    pub in_litter: Vec<HandedIn>,
    /// All that is in the last of several attempts, if none of it can be judged.
    pub latest_unjudged: Vec<String>,
    /// The archives that were handed in again. They may have held a program that the later one lacks.
    pub replaced: Vec<String>,
    pub strays: Vec<String>,
    /// The archives that have been unpacked, by name.
    archives: BTreeMap<String, HandedIn>,
    unpacked: u64,
}

#[derive(Clone)]
pub struct HandedIn {
    /// As the student called it, with its folders.
    pub name: String,
    /// The name that it had before a course site's number was taken off it, if that may be its own.
    pub alias: Option<String>,
    pub path: PathBuf,
    /// If the pattern says which problem it is for.
    pub problem: Option<String>,
    /// Differs between two files that the export shows to have been handed in at different times.
    pub upload: String,
}

/// The sentence on a file that is not judged.
pub fn stray(name: &str, reason: &str) -> String {
    format!("{name} was not judged: {reason}")
}

/// Every file, and every folder with a `/` after it. A link or a tool's folder is listed, but not
/// entered. The folders down to the depth `named_by_others` are not the student's choice.
pub fn listing(
    root: &Path,
    left_out: &[PathBuf],
    named_by_others: usize,
) -> Vec<(String, PathBuf)> {
    let is_wanted = |entry: &DirEntry| {
        let (is_students, is_folder) =
            (entry.depth() > named_by_others, entry.file_type().is_dir());
        let is_clutter = match is_students && is_folder {
            true => kinds::is_litter_folder(entry.path()),
            false => {
                // iCloud leaves a hidden placeholder for a file that it has not downloaded.
                // A course site may put a dot in place of a first name.
                (entry.is_hidden()
                    && !fs::has_extension(entry.path(), "icloud")
                    && !fs::name_of(entry.path()).starts_with(". "))
                    || ["__MACOSX", "__pycache__"].iter().any(|name| entry.file_name() == *name)
            }
        };
        let is_in_tools_folder = || {
            entry.depth() > named_by_others + 1
                && kinds::is_tools_folder(fs::folder_of(entry.path()))
        };
        let is_left_out = || is_folder && left_out.contains(&fs::resolve(entry.path()));
        entry.depth() == 0 || !(is_clutter || is_in_tools_folder() || is_left_out())
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_wanted);
    // A folder that cannot be read comes as an error.
    let paths = entries.filter_map(|entry| {
        entry.map_or_else(|error| error.path().map(Path::to_owned), |entry| Some(entry.into_path()))
    });
    let named = paths.filter(|path| path != root).map(|path| {
        let slash = if path.is_dir() && !path.is_symlink() { "/" } else { "" };
        let name = fs::with_slashes(path.strip_prefix(root).unwrap_or(&path));
        (format!("{}{slash}", composed(&name)), path)
    });
    let mut all: Vec<_> = named.collect();
    all.dedup();
    all
}

impl Entry {
    /// `files` are all that are one student's, and there is at least one.
    pub fn of(
        mut files: Vec<(Owner, PathBuf)>,
        problems: &[&str],
        context: BuildContext<'_>,
    ) -> Self {
        let Owner { student, id, layout, prefix, .. } = files[0].0.clone();
        let lateness = files.iter().any(|(owner, _)| owner.is_late).then(|| "late".to_owned());
        let site_prefix = (layout == Layout::Canvas).then_some(prefix);
        let mut entry = Self {
            name: student,
            id,
            layout: Some(layout),
            lateness,
            site_prefix,
            ..Self::default()
        };
        if layout == Layout::Moodle {
            entry.name_for_site_as_moodle();
        }
        for (owner, path) in
            files.iter_mut().filter(|(owner, path)| owner.name.is_empty() && !path.is_dir())
        {
            owner.name = composed(&fs::with_slashes(path.file_name().unwrap_or_default().as_ref()))
                .into_owned();
        }
        let (mut latest, mut bare_names) =
            (HashMap::<_, &Vec<u32>>::new(), HashMap::<_, usize>::new());
        for (Owner { name, time, .. }, _) in &files {
            latest.entry(name).and_modify(|known| *known = time.max(known)).or_insert(time);
            *bare_names
                .entry(exports::without_canvas_number(name).unwrap_or(name.clone()))
                .or_default() += 1;
        }
        let last_time = files.iter().map(|(owner, _)| &owner.time).max();
        let last = Vec::from_iter(files.iter().filter(|(owner, _)| Some(&owner.time) == last_time));
        entry.note_last_attempt(&last, last.len() < files.len(), context);
        for (Owner { layout, name, problem, time, upload, .. }, path) in &files {
            if !time.is_empty() && latest[name] > time {
                let earlier = format!("an earlier {name}");
                entry
                    .strays
                    .extend(path.is_file().then(|| stray(&earlier, "it was handed in again")));
                entry.replaced.extend(kinds::is_packed(name).then_some(earlier));
                continue;
            }
            let is_problem = |name: &str| {
                let stem = fs::stem_of(name.as_ref());
                problems.iter().any(|problem| stem.eq_ignore_ascii_case(problem))
            };
            let mut unnumbered =
                exports::without_canvas_number(name).filter(|_| *layout == Layout::Canvas);
            // Where `ex1` and `ex1-1` are both problems, `ex1-1.py` may be for either.
            if unnumbered.take_if(|_| is_problem(name)).is_some_and(|bare| is_problem(&bare)) {
                entry.unopened.push(name.clone());
            }
            let upload = if unnumbered.is_some() { name.clone() } else { upload.clone() };
            let bare = unnumbered.filter(|bare| bare_names[bare] == 1);
            let alias = bare.is_some().then(|| name.clone());
            let (name, path) = (bare.unwrap_or(name.clone()), path.clone());
            let file = HandedIn { name, alias, path, problem: problem.clone(), upload };
            entry.add(file, 0, context);
        }
        entry.restore_opened_archives(context);
        entry
    }

    /// Of a student who has handed in nothing, unless it is among the things that are `unopened`.
    pub fn absent(unopened: Vec<String>) -> Self {
        Self { unopened, ..Self::default() }
    }

    /// Of a student who has handed in `files`, and nothing that raises a doubt.
    pub fn of_only(files: Vec<HandedIn>) -> Self {
        Self { files, ..Self::default() }
    }

    /// Two hand-ins of one student.
    pub fn joined(mut self, mut other: Self) -> Self {
        // Under one name, one file would hide the other.
        if other.files.iter().any(|file| self.files.iter().any(|own| own.name == file.name)) {
            other.files.iter_mut().for_each(|file| file.name = format!("again/{}", file.name));
        }
        self.aliases.push(other.name);
        self.files.extend(other.files);
        self.hidden.extend(other.hidden);
        self.unopened.extend(other.unopened);
        self.set_aside.extend(other.set_aside);
        self.strays.extend(other.strays);
        self
    }

    /// Moodle goes by what follows the first `_`, which must be the id.
    pub fn name_for_site_as_moodle(&mut self) {
        let name = show::text(&self.name).replace(['_', '/', '\\'], " ");
        self.site_prefix = Some(format!(
            "{}_{}_assignsubmission_file_/",
            name.trim_start_matches(['.', ' ']),
            self.id
        ));
    }

    /// Notes what the files of the `last` attempt hold that cannot be judged.
    fn note_last_attempt(
        &mut self,
        last: &[&(Owner, PathBuf)],
        has_earlier: bool,
        context: BuildContext<'_>,
    ) {
        let is_receipt = |owner: &Owner| kinds::is_blackboard_receipt(&owner.name);
        let is_bare = has_earlier && last.iter().all(|(owner, _)| is_receipt(owner));
        if is_bare
            || last.iter().any(|(owner, path)| is_receipt(owner) && exports::has_typed_text(path))
        {
            let text = "the text of the last attempt";
            self.strays.push(stray(text, "it is in no file of its own"));
            self.unopened.push(text.to_owned());
        }
        let names = || last.iter().map(|(owner, _)| &owner.name);
        let can_be_judged = |name: &String| {
            context.languages.of_file(name.as_ref()).is_some() || archive::is_archive_name(name)
        };
        if has_earlier && !names().any(can_be_judged) {
            self.latest_unjudged = names().chain(&self.unopened).cloned().collect();
        }
    }

    pub fn is_named_in(&self, file: &str) -> bool {
        let file = file.to_lowercase();
        [&self.name, &self.id]
            .iter()
            .any(|own| !own.is_empty() && file.contains(&own.to_lowercase()))
    }

    /// A source that quotes the name of some archive may open any that it is not in, so those stay whole.
    fn restore_opened_archives(&mut self, context: BuildContext<'_>) {
        let opens_archive = |source: &&HandedIn| {
            let text = fs::read_start(Blob::File(&source.path), 1 << 20).unwrap_or_default();
            String::from_utf8_lossy(&text).split(['"', '\'']).any(archive::is_archive_name)
        };
        let holders = |file: &HandedIn, archives: &BTreeMap<String, HandedIn>| {
            let folders = file.name.match_indices('/').map(|(end, _)| file.name[..end].to_owned());
            Vec::from_iter(folders.filter(|folder| archives.contains_key(folder)))
        };
        let mut archives = std::mem::take(&mut self.archives);
        let sources = self.files.iter().filter(|file| context.languages.is_code(&file.path));
        let mut outside =
            sources.filter(|source| holders(source, &archives).len() < archives.len());
        let Some(opener) = outside.find(opens_archive) else { return };
        for holder in holders(opener, &archives) {
            archives.remove(&holder);
        }
        self.files.extend(archives.values().cloned());
        self.files.retain(|file| holders(file, &archives).is_empty());
    }

    fn add(&mut self, file: HandedIn, depth: usize, context: BuildContext<'_>) {
        let refusal = match file.path.symlink_metadata() {
            Ok(found) if found.is_dir() => {
                if !file.name.is_empty() && kinds::is_tools_folder(&file.path) {
                    self.set_aside(&file, context);
                } else if !file.name.is_empty()
                    && fs::entries(&file.path).all(|entry| fs::name_of(&entry).starts_with('.'))
                {
                    self.empty_folders.push(file.clone());
                }
                self.note_hidden(&file);
                self.note_sources_in_litter(&file, context);
                file.path.read_dir().err().map(|error| crate::error::cause(&error))
            }
            Ok(found) if !found.is_file() => Some("it is a link, or no regular file".to_owned()),
            Ok(_) if !archive::is_archive_name(&file.name) => return self.files.push(file),
            Ok(_) if depth == DEEPEST_ARCHIVE => {
                Some(format!("it is inside {DEEPEST_ARCHIVE} other archives"))
            }
            Ok(_) => self.add_archive(&file, depth, context).err(),
            Err(error) => Some(crate::error::cause(&error)),
        };
        if let Some(reason) = refusal {
            let name = if file.name.is_empty() { "the folder".to_owned() } else { file.name };
            self.strays.push(stray(&name, &reason));
            self.unopened.push(name);
        }
    }

    fn note_hidden(&mut self, folder: &HandedIn) {
        let files = fs::entries(&folder.path).filter(|path| fs::name_of(path).starts_with('.'));
        for path in files.filter(|path| path.symlink_metadata().is_ok_and(|found| found.is_file()))
        {
            let name = format!("{}{}", folder.name, composed(&fs::name_of(&path)));
            self.hidden.push(HandedIn { name, alias: None, path, ..folder.clone() });
        }
    }

    /// Notes the sources that lie directly in a folder such as `node_modules`, within `folder`.
    fn note_sources_in_litter(&mut self, folder: &HandedIn, context: BuildContext<'_>) {
        for litter in fs::entries(&folder.path).filter(|path| kinds::is_litter_folder(path)) {
            let is_source = |path: &PathBuf| {
                context.languages.is_code(path)
                    && path.symlink_metadata().is_ok_and(|found| found.is_file())
            };
            let sources = fs::entries(&litter).filter(is_source).filter(|_| !litter.is_symlink());
            for path in sources {
                let name =
                    format!("{}{}/{}", folder.name, fs::name_of(&litter), fs::name_of(&path));
                self.in_litter.push(HandedIn { name, alias: None, path, ..folder.clone() });
            }
        }
    }

    fn set_aside(&mut self, folder: &HandedIn, context: BuildContext<'_>) {
        let is_tools_own = |entry: &DirEntry| {
            kinds::is_litter_folder(entry.path())
                || kinds::is_litter(&fs::name_of(entry.path()), entry.path())
                || kinds::is_installed_script(entry.path())
        };
        let entries = WalkDir::new(&folder.path).max_depth(2).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| !is_tools_own(entry)).flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let name =
                format!("{}{}", folder.name, composed(&fs::with_slashes(entry.relative_path())));
            let file = HandedIn { name, path: entry.into_path(), ..folder.clone() };
            if context.languages.is_code(&file.path) {
                self.strays.push(stray(&file.name, "it is in a tool's folder"));
                self.set_aside.push(file);
            } else if file.path.extension().is_some() {
                self.hidden.push(file);
            }
        }
    }

    /// The error says why it cannot be unpacked.
    fn add_archive(
        &mut self,
        file: &HandedIn,
        depth: usize,
        context: BuildContext<'_>,
    ) -> Result<(), String> {
        let rules = Rules {
            largest: LARGEST_UNPACKED.saturating_sub(self.unpacked),
            oddities: Oddities::Replaced,
        };
        let unpacked =
            archive::unpack(&file.path, rules, context).map_err(|error| error.to_string());
        // The path before the cause may be in the cache, which means nothing to a student.
        let cause = |text: String| {
            text.split_once(&format!("{}: ", show::path(&file.path)))
                .map_or(text.clone(), |(_, cause)| cause.to_owned())
        };
        let folder = unpacked.map_err(|text| format!("it cannot be unpacked: {}", cause(text)))?;
        let sizes =
            WalkDir::new(&folder).into_iter().flatten().filter_map(|entry| entry.metadata().ok());
        self.unpacked +=
            sizes.filter(|found| found.is_file()).map(|found| found.len()).sum::<u64>();
        if self.unpacked > LARGEST_UNPACKED {
            return Err(format!(
                "the archives unpack to more than {}",
                show::size(LARGEST_UNPACKED)
            ));
        }
        self.archives.insert(file.name.clone(), file.clone());
        self.note_hidden(&HandedIn {
            name: format!("{}/", file.name),
            path: folder.clone(),
            ..file.clone()
        });
        for (name, path) in listing(&folder, &[], 0) {
            let name = format!("{}/{name}", file.name);
            self.add(HandedIn { name, alias: None, path, ..file.clone() }, depth + 1, context);
        }
        Ok(())
    }
}
