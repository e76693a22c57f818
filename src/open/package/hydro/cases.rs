//! The subtasks that `config.yaml` lists, or else those that Hydro finds by the names of the files.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::config::{FILES, Reader, memory, time};
use crate::error::{Result, error};
use crate::fs;
use crate::model::{CaseExtra, Fold, Group, Score, Worth};
use crate::open::package::contents::{Package, PackageCase};
use crate::open::package::subtasks::{self, Subtask};
use crate::open::yaml::Yaml;
use crate::text::{natural, show, sort};

/// A subtask, before the points that nobody has stated are shared out.
struct Draft {
    id: String,
    fold: Fold,
    score: Option<Score>,
    needs: Vec<String>,
    /// Each with its score.
    cases: Vec<(PackageCase, Option<Score>)>,
}

impl Reader<'_> {
    pub(super) fn read_cases(&self, package: &mut Package) -> Result<()> {
        let stated = match self.config.get("cases").filter(|cases| !cases.items().is_empty()) {
            Some(_) => {
                vec![Draft { fold: Fold::Sum, score: None, ..self.stated(&self.config, 1)? }]
            }
            None => {
                let all = self.config.get("subtasks").map_or(&[][..], Yaml::items);
                all.iter()
                    .zip(1..)
                    .map(|(yaml, number)| self.stated(yaml, number))
                    .collect::<Result<_>>()?
            }
        };
        let lists_cases = stated.iter().any(|draft| !draft.cases.is_empty());
        let drafts = if lists_cases { stated } else { self.found(stated, package)? };

        let (mut all, mut taken) = (Vec::new(), HashSet::new());
        let scores = shared_out(Score::HUNDRED, drafts.iter().map(|draft| draft.score).collect());
        for (Draft { id, fold, needs, cases, .. }, score) in drafts.into_iter().zip(scores) {
            let own = cases.iter().map(|(_, own)| *own);
            let worths = match fold {
                Fold::Sum => shared_out(score, own.collect()),
                _ => own.map(|own| own.unwrap_or(score).min(score)).collect(),
            };
            let first = package.cases.len();
            for ((mut case, _), worth) in cases.into_iter().zip(worths) {
                case.extra.worth = Some(Worth::WholePointsOf(worth));
                // A file in two subtasks is two cases, since each has its own score and limits.
                while !taken.insert(case.path.clone()) {
                    case.path = Path::new(&format!("subtask-{}", all.len() + 1)).join(&case.path);
                    (case.place, case.is_link) =
                        (self.tree.root.join(self.folder).join(&case.path), true);
                }
                package.cases.push(case);
            }
            let needs = needs.iter().map(|id| format!("subtask {id}")).collect();
            let group = Group { name: format!("subtask {id}"), fold, needs, ..Group::default() };
            all.push(Subtask { group, cases: (first..package.cases.len()).collect() });
        }
        let complain = |rule: String| self.tree.error(self.folder.join(FILES[0]), &rule);
        ensure_order(&all).map_err(complain)?;
        subtasks::assign(&all, &mut package.cases).map_err(complain)
    }

    fn stated(&self, yaml: &Yaml, number: usize) -> Result<Draft> {
        // To Hydro, a score of 0 is as none.
        let score =
            |yaml: &Yaml| Ok(yaml.read("score", Yaml::score)?.filter(|&score| score > Score::ZERO));
        let case = |own: &Yaml| {
            let limit =
                |key| own.get(key).or(yaml.get(key).filter(|_| yaml.get("subtasks").is_none()));
            let file = |key| own.get(key).filter(|name| name.text().ok() != Some("/dev/null"));
            let input =
                self.file(file("input").ok_or_else(|| own.error("a case needs an `input`"))?)?;
            let mut case = self.case(input, file("output").map(|key| self.file(key)).transpose()?);
            case.extra.time_limit = limit("time").map(time).transpose()?;
            case.extra.memory_limit = limit("memory").map(memory).transpose()?;
            Ok((case, score(own)?))
        };
        let fold = match yaml.read("type", Yaml::text)? {
            Some("sum") => Fold::Sum,
            Some("max") => Fold::Max,
            _ => Fold::Min,
        };
        Ok(Draft {
            id: yaml.read("id", Yaml::count)?.unwrap_or(number).to_string(),
            fold,
            score: score(yaml)?,
            needs: yaml.read("if", Yaml::words)?.unwrap_or_default(),
            cases: yaml
                .get("cases")
                .map_or(&[][..], Yaml::items)
                .iter()
                .map(case)
                .collect::<Result<_>>()?,
        })
    }

    fn case(&self, input: PathBuf, answer: Option<PathBuf>) -> PackageCase {
        let path = fs::relative_to(&self.tree.root.join(self.folder), &input).unwrap_or_default();
        PackageCase::new(path, input, answer, CaseExtra::default())
    }

    /// `a3.in` is a case of the one subtask, which is summed, and `a2-3.in` is one of subtask 2.
    fn found(&self, stated: Vec<Draft>, package: &mut Package) -> Result<Vec<Draft>> {
        let pattern = r"(?i)^(.*?(?:(\d*)[-_])?\d+|\d+[-_].*)\.(?:in|txt|in\.txt)$";
        let pattern = Regex::new(pattern).map_err(|cause| error!("{cause}"))?;
        let mut files = self.tree.entries(self.folder)?;
        files.extend(self.tree.entries(self.folder.join("input"))?);
        let mut names = Vec::from_iter(
            files
                .iter()
                .filter_map(|file| file.strip_prefix(self.folder).ok())
                .map(fs::with_slashes),
        );
        sort::by(&mut names, |a, b| natural::compare(a, b));
        let mut drafts = BTreeMap::from_iter(
            stated.into_iter().map(|draft| (draft.id.parse().unwrap_or(0_u64), draft)),
        );
        let mut left_out = Vec::new();
        for name in names {
            let parts = pattern.captures(&name);
            let answer =
                parts.as_ref().map(|parts| self.answer_to(&name, &parts[1])).transpose()?.flatten();
            let Some(parts) = parts.filter(|_| answer.is_some() || !package.problem.needs_answer)
            else {
                left_out.extend(name.ends_with(".in").then(|| name.clone()));
                continue;
            };
            let subtask = parts.get(2).and_then(|number| number.as_str().parse().ok());
            let (id, fold) = subtask.map_or((1, Fold::Sum), |id| (id, Fold::Min));
            let (needs, cases) = Default::default();
            let draft = drafts.entry(id).or_insert(Draft {
                id: id.to_string(),
                fold,
                score: None,
                needs,
                cases,
            });
            draft.cases.push((self.case(self.tree.path(self.folder.join(&name))?, answer), None));
        }
        if !left_out.is_empty() {
            let (name, files) = (&package.name, show::some_of(&left_out));
            package.doubts.push(format!(
                "{name}: Hydro takes no input without a number and an answer, so not {files}"
            ));
        }
        Ok(drafts.into_values().collect())
    }

    fn answer_to(&self, input: &str, stem: &str) -> Result<Option<PathBuf>> {
        let stems = [stem.to_owned(), stem.replace("input", "output").replace("INPUT", "OUTPUT")];
        let extensions = ["out", "OUT", "out.txt", "ans", "ANS", "ans.txt", "txt"];
        let names =
            extensions.iter().flat_map(|end| stems.iter().map(move |stem| format!("{stem}.{end}")));
        let is_answer = |name: &String| name != input && (!name.ends_with(&format!("{stem}.txt")));
        names
            .filter(is_answer)
            .find_map(|name| self.tree.existing(self.folder.join(name)).transpose())
            .transpose()
    }
}

/// Each subtask needs only earlier ones, so that none needs itself.
fn ensure_order(all: &[Subtask]) -> std::result::Result<(), String> {
    let mut earlier = HashSet::new();
    for Group { name, needs, .. } in all.iter().map(|subtask| &subtask.group) {
        if let Some(need) = needs.iter().find(|need| !earlier.contains(need)) {
            return Err(format!("`if`: {name} needs {need}, which does not come before it"));
        }
        if !earlier.insert(name) {
            return Err(format!("`id`: {name} is there twice"));
        }
    }
    Ok(())
}

/// `stated`, with what is left of `total` shared in whole points among the others. The last get more.
fn shared_out(total: Score, stated: Vec<Option<Score>>) -> Vec<Score> {
    let taken: Score = stated.iter().flatten().copied().sum();
    let mut left = (total.to_f64() - taken.to_f64()).max(0.0) as usize;
    let mut others = stated.iter().filter(|score| score.is_none()).count();
    let mut next_share = || {
        let share = left / others;
        (left, others) = (left - share, others - 1);
        Score::whole(share)
    };
    stated.iter().map(|score| score.unwrap_or_else(&mut next_share)).collect()
}
