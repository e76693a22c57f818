//! The files of a package. No path in it may lead outside it, and no link outside its git repository.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::build::{BuildContext, interpreter_of, is_installed};
use crate::error::{Context, Error, Result, bail, error};
use crate::fs::{self, Blob, Digest};
use crate::model::Program;
use crate::open::read_from::ReadFrom;
use crate::open::yaml::Yaml;
use crate::text::{decode, show, sort};

const LONGEST_METADATA: u64 = 16 << 20;

pub struct Tree<'a> {
    pub root: &'a Path,
    /// Where its links may lead, resolved: its git repository, or else itself.
    resolved: PathBuf,
    pub context: BuildContext<'a>,
    read_from: &'a ReadFrom,
}

impl<'a> Tree<'a> {
    pub fn new(root: &'a Path, context: BuildContext<'a>, read_from: &'a ReadFrom) -> Self {
        let own = fs::resolve(root);
        let is_repository =
            |folder: &&Path| folder.join(".git").exists() && !context.cache.holds(root);
        let resolved = own.ancestors().find(is_repository).unwrap_or(&own).to_owned();
        Self { root, resolved, context, read_from }
    }

    /// `relative` as seen from the working directory, whether or not it exists.
    pub fn path(&self, relative: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.root.join(&relative);
        let resolved = fs::resolve(&path);
        let depth = relative.as_ref().components().try_fold(0_usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
        let is_inside = resolved.starts_with(&self.resolved)
            && !resolved.starts_with(self.resolved.join(".git"));
        if depth.is_none() || !is_inside {
            bail!("{} leads outside the package", show::path(&path));
        }
        self.read_from.add(&path);
        Ok(path)
    }

    pub fn existing(&self, relative: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        let path = self.root.join(&relative);
        // Most optional files are absent, and it costs much more to resolve a path that leads nowhere.
        let is_plain =
            relative.as_ref().components().all(|part| matches!(part, Component::Normal(_)));
        if is_plain {
            self.read_from.add(&path);
            if path.symlink_metadata().is_err() {
                return Ok(None);
            }
        }
        Ok(Some(self.path(relative)?).filter(|path| path.exists()))
    }

    /// The visible entries of a folder, from the root, in order. None if there is no such folder.
    pub fn entries(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let Some(path) = self.existing(&folder)?.filter(|path| path.is_dir()) else {
            return Ok(Vec::new());
        };
        let entries = path.read_dir().or_cannot("read", &path)?;
        let names =
            entries.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>();
        let mut names = names.or_cannot("read", &path)?;
        names.retain(|name| !name.as_encoded_bytes().starts_with(b".") && name != "__pycache__");
        sort::by(&mut names, Ord::cmp);
        Ok(names.into_iter().map(|name| folder.as_ref().join(name)).collect())
    }

    pub fn is_folder(&self, relative: impl AsRef<Path>) -> bool {
        self.root.join(relative).is_dir()
    }

    /// `None` if there is no such file.
    pub fn text(&self, relative: impl AsRef<Path>) -> Result<Option<String>> {
        let Some(path) = self.existing(relative)? else { return Ok(None) };
        let bytes =
            fs::read_start(Blob::File(&path), LONGEST_METADATA + 1).or_cannot("read", &path)?;
        if bytes.len() as u64 > LONGEST_METADATA {
            let most = show::size(LONGEST_METADATA);
            bail!("{} is larger than {most}", show::path(&path));
        }
        let text = String::from_utf8_lossy(&decode::to_utf8(&bytes)).into_owned();
        Ok(Some(text.replace("\r\n", "\n").replace('\r', "\n")))
    }

    /// A file that is not there is as an empty one.
    pub fn yaml(&self, relative: impl AsRef<Path>) -> Result<Yaml> {
        Yaml::parse(&self.root.join(&relative), &self.text(&relative)?.unwrap_or_default())
    }

    /// JSON is YAML, whose values know their lines, apart from its tabs and its surrogate pairs.
    pub fn json(&self, relative: impl AsRef<Path>) -> Result<Yaml> {
        let text = self.text(&relative)?.unwrap_or_default().replace('\t', " ");
        Yaml::parse(
            &self.root.join(&relative),
            &text.replace("\\ud", "\\\\ud").replace("\\uD", "\\\\uD"),
        )
    }

    /// A file or a folder as a path, once all that is in it is known to be inside the package.
    pub fn whole(&self, relative: &Path) -> Result<PathBuf> {
        let path = self.path(relative)?;
        path.metadata().or_cannot("read", &path)?;
        for entry in WalkDir::new(&path).follow_links(true).min_depth(1).into_iter().flatten() {
            if entry.path_is_symlink() {
                self.path(relative.join(entry.relative_path()))?;
            }
        }
        Ok(path)
    }

    pub fn program(&self, relative: &Path) -> Result<Program> {
        self.whole(relative)?;
        let mut program = Program::source(relative.to_string_lossy()).in_folder(self.root);
        program.build.is_among_others = true;
        Ok(program)
    }

    /// The same, in the language that its `#!` line names, where that says more than its extension.
    pub fn script(&self, relative: &Path) -> Result<Program> {
        let mut program = self.program(relative)?;
        program.build.language = self.interpreter_of(relative).map(str::to_owned);
        Ok(program)
    }

    fn interpreter_of(&self, file: &Path) -> Option<&'static str> {
        let has_language = self.context.languages.of_file(file).is_some();
        match &*interpreter_of(&self.root.join(file))? {
            "pypy" | "pypy2" if is_installed("pypy") => Some("pypy2"),
            "pypy" | "pypy2" | "python2" => Some("python2"),
            "pypy3" if is_installed("pypy3") => Some("pypy"),
            _ if has_language => None,
            "python" | "python3" | "pypy3" => Some("python"),
            "sh" | "bash" => Some("shell"),
            _ => None,
        }
    }

    /// The files that have one of these paths, with or without an extension. Sources come first, since a
    /// binary may be for another system. Of those, one without an extension is last, since task-maker
    /// leaves such a copy of a script.
    pub fn named(&self, paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let entries = self.entries(path.parent().unwrap_or(path))?.into_iter();
            let is_named = |entry: &PathBuf| entry.file_stem() == path.file_name() || entry == path;
            found.extend(entries.filter(|entry| is_named(entry) && !self.is_folder(entry)));
        }
        sort::by_key(&mut found, |file| {
            let is_source = self.is_source(file);
            (!is_source, is_source && file.extension().is_none())
        });
        Ok(found)
    }

    /// The first source that has one of these paths, with or without an extension.
    pub fn source_named(&self, paths: &[impl AsRef<Path>]) -> Result<Option<Program>> {
        let source = self.named(paths)?.into_iter().find(|file| self.is_source(file));
        source.map(|file| self.script(&file)).transpose()
    }

    fn is_source(&self, file: &Path) -> bool {
        self.context.languages.of_file(file).is_some() || self.interpreter_of(file).is_some()
    }

    /// `file`, or a copy with LF if its first line ends with CRLF.
    pub fn with_unix_line_ends(&self, file: PathBuf) -> Result<PathBuf> {
        let open = || Blob::File(&file).open().map(BufReader::new);
        let mut first = Vec::new();
        let _ = open().and_then(|lines| lines.take(LONGEST_METADATA).read_until(b'\n', &mut first));
        if !first.ends_with(b"\r\n") {
            return Ok(file);
        }
        let name = file.file_name().unwrap_or_default();
        let content = Digest::of_file(&file).or_cannot("read", &file)?;
        let convert = |folder: &Path| {
            let (mut lines, mut line) = (open()?, Vec::new());
            let mut plain = BufWriter::new(File::create(folder.join(name))?);
            while lines.read_until(b'\n', &mut line)? > 0 {
                if line.ends_with(b"\r\n") {
                    line.remove(line.len() - 2);
                }
                plain.write_all(&std::mem::take(&mut line))?;
            }
            plain.flush()
        };
        let key = content.then(Digest::of(name.as_encoded_bytes()));
        let fill = |folder: &Path| convert(folder).or_cannot("copy", &file);
        Ok(self.context.cache.folder(key, fill)?.join(name))
    }

    /// A complaint about a file as a whole.
    pub fn error(&self, relative: impl AsRef<Path>, rule: &str) -> Error {
        error!("{}: {rule}", show::path(&self.root.join(relative)))
    }
}
