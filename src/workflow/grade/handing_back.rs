//! What goes back to the students and to the course site: the feedback, its zip, and the gradebook.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::candidates::Chosen;
use crate::error::{Context, Result};
use crate::fs::{self, Blob, PendingFile};
use crate::model::{Mark, Score};
use crate::open::roster::{Column, Roster, Site};
use crate::open::{Class, Student};
use crate::report::feedback::{self, Feedback};
use crate::report::{Row, Tallies, Tally};
use crate::store;
use crate::text::show;

/// By student, and then by case: what the feedback says of a failure.
pub type Explanations = HashMap<String, HashMap<String, Vec<String>>>;

/// All that the feedback is made from.
pub struct Results<'a> {
    pub class: &'a Class,
    pub chosen: &'a Chosen,
    pub hidden: &'a HashSet<&'a str>,
    pub explanations: &'a Explanations,
    pub tallies: &'a Tallies,
    pub rows: &'a [Row],
}

impl Results<'_> {
    /// For the students who were judged now. Older feedback goes if it shows a hidden case, or is under one of the
    /// `unused_names`. Gives a warning for each file that has gone for the first reason.
    pub fn write_feedback(&self, folder: &Path, unused_names: &[&str]) -> Result<Vec<String>> {
        let Self { class, chosen, hidden, .. } = *self;
        let mut results = HashMap::<_, (Vec<_>, Vec<_>)>::new();
        self.tallies
            .tallies
            .iter()
            .for_each(|tally| results.entry(&tally.solver).or_default().0.push(tally));
        self.rows.iter().for_each(|row| results.entry(&row.solver).or_default().1.push(row));
        let unused = unused_names.iter().map(|name| feedback::path_for(folder, name));
        for file in unused
            .filter(|file| file.parent() == Some(folder) && feedback::is_feedback(Blob::File(file)))
        {
            std::fs::remove_file(&file).or_cannot("remove", &file)?;
        }
        let (mut written, nothing) = (HashSet::new(), HashMap::new());
        for student in &class.students {
            let Some((tallies, rows)) = results.get(&student.name) else { continue };
            let file_of = |tally: &&Tally| {
                Some(chosen.get(&(student.name.clone(), tally.problem.clone()))?.judged())
            };
            if let Some(files) = tallies.iter().map(file_of).collect() {
                let (explanations, strays) =
                    (self.explanations.get(&student.name).unwrap_or(&nothing), &student.strays);
                Feedback {
                    student: &student.name,
                    tallies,
                    files,
                    rows,
                    explanations,
                    strays,
                    hidden,
                }
                .write(folder, self.tallies)?;
                written.insert(feedback::path_for(folder, &student.name));
            }
        }
        let older = fs::entries(folder)
            .filter(|file| !written.contains(file) && feedback::shows_any(file, hidden));
        let remove = |file: PathBuf| {
            std::fs::remove_file(&file).or_cannot("remove", &file)?;
            Ok(format!(
                "{} was removed: it is older feedback that shows a hidden case",
                show::path(&file)
            ))
        };
        older.map(remove).collect()
    }
}

/// Packs the feedback in `folder` under the names by which the course site knows whose it is. Gives a warning if
/// some names cannot be so.
pub fn write_zip(path: &Path, folder: &Path, class: &Class) -> Result<Option<String>> {
    let pack = || {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(feedback::ZIP_COMMENT)?;
        for student in &class.students {
            let Ok(text) = std::fs::read(feedback::path_for(folder, &student.name)) else {
                continue;
            };
            let name = student
                .site_prefix
                .as_ref()
                .map_or(format!("{}.txt", student.name), |prefix| format!("{prefix}feedback.txt"));
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&text)?;
        }
        PendingFile::put(path, &zip.finish()?.into_inner())
    };
    pack().or_cannot("write", path)?;
    let unknown = class.students.iter().filter(|student| student.site_prefix.is_none());
    let unknown = Vec::from_iter(unknown.map(|student| student.name.clone()));
    let lack = "a course site will not import the feedback of those who are neither in its export nor on Moodle's worksheet";
    Ok((!unknown.is_empty()).then(|| format!("{lack}: {}", show::some_of(&unknown))))
}

pub struct Gradebook<'a> {
    pub path: PathBuf,
    pub roster: &'a Roster,
    pub columns: Vec<Column>,
}

impl Gradebook<'_> {
    /// `record` is that of [`store::replace_own_file`]. Gives warnings.
    pub fn write(&self, class: &Class, all: &Tallies, record: &Path) -> Result<Vec<String>> {
        let (mut marks, mut ceilings) = (HashMap::new(), HashMap::<_, Option<Score>>::new());
        for tally in &all.tallies {
            let total = all.scores(tally).total;
            marks.insert((&*tally.solver, &*tally.problem), total.map(|mark| mark.score));
            let ceiling = ceilings.entry(&*tally.problem).or_default();
            *ceiling = (*ceiling).max(total.and_then(|mark| mark.out_of));
        }
        let mark = |student: &str, column: &Column| {
            let problems = || {
                ceilings.iter().filter(|(problem, _)| {
                    column.problem.as_deref().is_none_or(|own| own == **problem)
                })
            };
            let score = problems()
                .map(|(problem, _)| *marks.get(&(student, *problem))?)
                .sum::<Option<_>>()?;
            Some(Mark { score, out_of: problems().map(|(_, ceiling)| *ceiling).sum() })
        };
        let grade = |student: &Student| {
            Some((
                student.roster_row?,
                self.columns.iter().map(|column| mark(&student.name, column)).collect(),
            ))
        };
        let mut grades = Vec::from_iter(class.students.iter().filter_map(grade));
        grades.sort_by_key(|(row, _)| *row);
        let (content, replaced) = self.roster.filled(&self.columns, &grades);
        let mut warnings =
            Vec::from_iter(store::replace_own_file(&self.path, &content, Some(record))?);
        let roster = show::path(&self.roster.file);
        warnings.extend((replaced > 0).then(|| {
            format!(
                "the gradebook replaces {} that {roster} has already",
                show::counted(replaced, "grade")
            )
        }));
        warnings.extend((self.roster.site() == Site::None).then(|| {
            format!("marks are not scaled, since {roster} is neither Moodle's worksheet with a maximum grade nor Canvas's gradebook")
        }));
        let is_unscaled =
            ceilings.values().any(Option::is_none) && marks.values().any(Option::is_some);
        warnings.extend(is_unscaled.then(|| "the highest mark of a problem is not known, so marks cannot be scaled for the gradebook".to_owned()));
        Ok(warnings)
    }
}
