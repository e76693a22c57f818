//! The cases that the config describes. With `each`, one table stands for a case for each file that fits a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex_lite::{Regex, escape};
use walkdir::WalkDir;

use super::shell;
use super::text::path_for;
use crate::config::{CaseTable, Config, Content};
use crate::error::{Error, Result};
use crate::fs;
use crate::model::{CaseExtra, ExitRule, Placed, Script, Terms, Worth};
use crate::open::cases::{Input, ListedCase};
use crate::text::{natural, show, sort};

pub fn cases_of(tables: &[CaseTable], config: &Config) -> Result<Vec<ListedCase>> {
    let mut cases = Vec::new();
    for table in tables {
        let refusal = |rule: String| config.document.error(table.span.clone(), rule);
        let folder = config.document.folder();
        let matches = match &table.each {
            None => vec![(String::new(), BTreeMap::new())],
            Some(pattern) => matches_of(pattern, folder),
        };
        if let (Some(pattern), []) = (&table.each, &matches[..]) {
            return Err(refusal(format!("no file fits {pattern}"))
                .with_help("write it from the config's folder, as in data/{n}.txt"));
        }
        for (path, values) in matches {
            cases.push(Instance { table, folder, values, refusal: &refusal }.case(&path)?);
        }
    }
    let mut names = BTreeMap::new();
    match cases.iter().find(|case| names.insert(&case.name, ()).is_some()) {
        Some(second) => Err(config
            .document
            .error(tables[0].span.clone(), format!("two cases are named {}", second.name))),
        None => Ok(cases),
    }
}

/// Whether `table` makes cases of files that lie in `folder`.
pub fn has_files_in(table: &CaseTable, folder: &Path, config: &Config) -> bool {
    let base = config.document.folder();
    let mut paths = table.each.iter().flat_map(|pattern| matches_of(pattern, base));
    paths.any(|(path, _)| fs::relative_to(folder, &base.join(path)).is_some())
}

/// What each placeholder, with its braces, stands for.
type Values = BTreeMap<String, String>;

/// The paths from `folder` that fit `pattern`, in order. A placeholder and a `*` stay within one name.
fn matches_of(pattern: &str, folder: &Path) -> Vec<(String, Values)> {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let open_part = Regex::new(r"\{\w+\}|\*").expect("the pattern is well formed");
    let names = Vec::from_iter(open_part.find_iter(pattern).map(|name| name.as_str()));
    let fixed = Vec::from_iter(open_part.split(pattern).map(escape));
    let Ok(expression) = Regex::new(&format!("^{}$", fixed.join("([^/]+)"))) else {
        return Vec::new();
    };
    let start = open_part.find(pattern).map_or(pattern, |first| &pattern[..first.start()]);
    let base = &start[..start.rfind('/').map_or(0, |slash| slash + 1)];
    let depth = pattern[base.len()..].split('/').count();
    let entries =
        WalkDir::new(folder.join(base).join(".")).follow_links(true).max_depth(depth).into_iter();
    let visible = entries.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden()).flatten();
    let fitting = visible.filter(|entry| entry.depth() == depth).filter_map(|entry| {
        let path = format!("{base}{}", fs::with_slashes(entry.relative_path()));
        let mut values = Values::new();
        for (name, found) in names.iter().zip(expression.captures(&path)?.iter().skip(1).flatten())
        {
            let earlier = values.insert((*name).to_owned(), found.as_str().to_owned());
            if *name != "*" && earlier.is_some_and(|earlier| earlier != found.as_str()) {
                return None;
            }
        }
        values.remove("*");
        Some((path, values))
    });
    let mut all = Vec::from_iter(fitting);
    sort::by(&mut all, |a, b| natural::compare(&a.0, &b.0));
    all
}

/// One case of a table.
struct Instance<'a> {
    table: &'a CaseTable,
    folder: &'a Path,
    values: Values,
    refusal: &'a dyn Fn(String) -> Error,
}

impl Instance<'_> {
    fn fill(&self, text: &str) -> String {
        self.values.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }

    fn fill_line(&self, line: &str) -> String {
        self.values.iter().fold(line.to_owned(), |line, (name, value)| {
            line.replace(name, &shell_words::quote(value))
        })
    }

    fn existing(&self, path: &str) -> Result<PathBuf> {
        let file = self.folder.join(self.fill(path));
        if file.exists() {
            Ok(file)
        } else {
            Err((self.refusal)(format!("there is no {}", show::path(&file))))
        }
    }

    /// `path` is the file that has made it a case, if any has.
    fn case(&self, path: &str) -> Result<ListedCase> {
        let table = self.table;
        let (mut input, mut answer, mut terms) = (Input::Bytes(Vec::new()), None, self.terms()?);
        match &table.input {
            Some(Content::Text(text)) => input = Input::Bytes(self.fill(text).into()),
            Some(Content::File(file)) => input = Input::File(self.existing(file)?),
            None => {}
        }
        match &table.output {
            Some(Content::Text(text)) => terms.answer = Some(self.fill(text).into()),
            Some(Content::File(file)) => answer = Some(self.existing(file)?),
            None => {}
        }
        let extra = CaseExtra {
            arguments: table.args.iter().map(|word| self.fill(word)).collect(),
            time_limit: table.time_limit,
            worth: table.points.map(Worth::UpTo),
            is_secret: table.is_hidden,
            terms: Some(terms.into()),
            ..CaseExtra::default()
        };
        let name = table.name.as_ref().map_or(path.to_owned(), |name| self.fill(name));
        Ok(ListedCase { answer, ..ListedCase::new(&path_for(&name), input, extra.into()) })
    }

    fn terms(&self) -> Result<Terms> {
        let table = self.table;
        let placed = |place: &str, file: &str| {
            Ok(Placed { place: self.fill(place).into(), original: self.existing(file)? })
        };
        let writes: Vec<_> =
            table.writes.iter().map(|(place, file)| placed(place, file)).collect::<Result<_>>()?;
        let mut files: Vec<_> =
            table.files.iter().map(|file| placed(file, file)).collect::<Result<_>>()?;
        // A word with a placeholder names a file of this very case, and so never the teacher's solution.
        let lines = table.setup.iter().chain(&table.run).flat_map(|line| shell::words_in(line));
        let words = lines.chain(table.args.iter().cloned()).filter(|word| self.fill(word) != *word);
        let named = words
            .filter(|word| Path::new(word).is_relative() && !word.contains(".."))
            .flat_map(|word| placed(&word, &word));
        files.extend(named.filter(|file| writes.iter().all(|written| written.place != file.place)));
        let is_given = |name: &str| files.iter().any(|file| file.place.ends_with(name));
        let script = table.run.as_ref().map(|line| {
            let (script, setup) = (
                shell::script_of(&self.fill_line(line), &is_given),
                table.setup.as_ref().map(|line| self.fill_line(line)),
            );
            Script {
                builds: script.builds || setup.as_deref().is_some_and(shell::builds),
                setup,
                ..script
            }
        });
        Ok(Terms {
            script,
            files,
            writes,
            comparison: table.checker,
            exit: table.exit.map_or(ExitRule::Unstated, ExitRule::Is),
            stderr: table.stderr.as_ref().map(|text| self.fill(text).into()),
            results: table.results.as_ref().map(|place| self.fill(place).into()),
            needs_no_answer: true,
            ..Terms::default()
        })
    }
}
