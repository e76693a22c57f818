//! Which column of a roster holds what. A site writes its headers in its own language, so its files are known
//! by the shape of their cells.

use super::table::Row;
use crate::model::Score;

const MOST_TITLE_ROWS: usize = 10;
const NAME_WORDS: [&str; 10] =
    ["name", "nom", "nome", "naam", "apellido", "이름", "성명", "氏名", "姓名", "фио"];
const ID_WORDS: [&str; 9] =
    ["id", "sid", "number", "no", "nr", "matrikel", "학번", "学号", "学籍番号"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Moodle,
    Canvas,
    /// It is any list of names and ids.
    None,
}

pub struct Layout {
    pub site: Site,
    /// The position of the first student's row.
    pub first_row: usize,
    /// Their cells together are the name.
    pub names: Vec<usize>,
    pub id: Option<usize>,
    /// The columns that may tell a student too, such as a login.
    pub others: Vec<usize>,
    pub assignments: Vec<Assignment>,
}

/// A column for marks.
#[derive(Clone)]
pub struct Assignment {
    pub column: usize,
    pub title: String,
    /// The highest grade, as it is written. Without one, marks are not scaled.
    pub maximum: String,
}

/// With a point or a comma before its decimals.
pub fn number(cell: &str) -> Option<Score> {
    Score::parse(&if cell.contains('.') { cell.replace(',', "") } else { cell.replace(',', ".") })
}

/// `12` in Moodle's `Participant 12`.
pub fn final_digits(cell: &str) -> &str {
    &cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
}

/// How many rows stand above the header, as a title does. Each is narrower than the header.
pub fn title_rows(rows: &[Row]) -> usize {
    let width = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
    let is_header = |&at: &usize| {
        let is_title = |cell: &String| has_word(cell, &NAME_WORDS) || has_word(cell, &ID_WORDS);
        rows[at].cells.iter().any(is_title)
            && !rows[at].cells.iter().any(|cell| is_id(cell))
            && rows[..at].iter().all(|above| width(above) < width(&rows[at]))
    };
    (0..rows.len().min(MOST_TITLE_ROWS)).rfind(is_header).unwrap_or(0)
}

fn is_id(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains([' ', '@'])
}

fn has_word(title: &str, words: &[&str]) -> bool {
    let title = title.to_lowercase();
    let is_word = |word: &str| {
        words.iter().any(|known| word == *known || (known.len() > 3 && word.contains(known)))
    };
    !title.contains("user") && title.split(|c: char| !c.is_alphanumeric()).any(is_word)
}

/// There is at least one row.
pub fn of(rows: &[Row]) -> Layout {
    moodle(rows).or_else(|| canvas(rows)).unwrap_or_else(|| plain(rows))
}

/// An identifier, a name, other facts, the grade, the maximum grade, and words on whether it can be changed.
fn moodle(rows: &[Row]) -> Option<Layout> {
    let (header, students) = rows.split_first()?;
    let first = students.first()?;
    let word =
        first.cell(0).strip_suffix(final_digits(first.cell(0))).filter(|word| !word.is_empty())?;
    let is_identifier =
        |cell: &str| cell.strip_prefix(word).is_some_and(|id| id.parse::<u64>().is_ok());
    let is_maximum = |&column: &usize| {
        students.iter().all(|row| {
            let [grade, maximum, next] =
                [column - 1, column, column + 1].map(|column| row.cell(column));
            (grade.is_empty() || grade == "-" || number(grade).is_some())
                && number(maximum).is_some_and(|most| {
                    most > Score::ZERO && Some(most) == number(first.cell(column))
                })
                && !next.is_empty()
                && number(next).is_none()
        })
    };
    let maximum = (3..header.cells.len())
        .find(is_maximum)
        .filter(|_| students.iter().all(|row| is_identifier(row.cell(0))))?;
    let grade = Assignment {
        column: maximum - 1,
        title: header.cell(maximum - 1).to_owned(),
        maximum: first.cell(maximum).to_owned(),
    };
    // In anonymous grading, only the status stands between the identifier and the grade.
    let names = vec![usize::from(maximum > 3)];
    Some(Layout {
        site: Site::Moodle,
        first_row: 1,
        names,
        id: Some(0),
        others: (2..maximum - 1).collect(),
        assignments: vec![grade],
    })
}

/// One or two columns of names, the id, other facts, and a column `Title (id)` for each assignment. The last row
/// before the students' has no id, and holds each assignment's points.
fn canvas(rows: &[Row]) -> Option<Layout> {
    let header = rows.first()?;
    let has_id = |row: &Row, column: usize| row.cell(column).parse::<u64>().is_ok();
    let first_row = rows
        .iter()
        .position(|row| has_id(row, 1) || has_id(row, 2))
        .filter(|first| (2..=4).contains(first))?;
    let id = if has_id(&rows[first_row], 1) { 1 } else { 2 };
    let assignment = |(column, title): (usize, &String)| {
        let (title, number) = title.strip_suffix(')')?.rsplit_once(" (")?;
        let maximum = rows[first_row - 1].cell(column).to_owned();
        (number.parse::<u64>().is_ok() && (maximum.is_empty() || self::number(&maximum).is_some()))
            .then(|| Assignment { column, title: title.to_owned(), maximum })
    };
    let assignments = Vec::from_iter(header.cells.iter().enumerate().filter_map(assignment));
    let others = (id + 1..assignments.first()?.column).collect();
    Some(Layout {
        site: Site::Canvas,
        first_row,
        names: (0..id).collect(),
        id: Some(id),
        others,
        assignments,
    })
}

fn plain(rows: &[Row]) -> Layout {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
    let titled = |words: &[&str], column: usize| has_word(rows[0].cell(column), words);
    let body = &rows[1..];
    let holds_ids =
        |column: &usize| !body.is_empty() && body.iter().all(|row| is_id(row.cell(*column)));
    let has_header = match (0..width).find(holds_ids) {
        Some(column) => !is_id(rows[0].cell(column)),
        None => (0..width).any(|at| {
            titled(&NAME_WORDS, at)
                || titled(&ID_WORDS, at)
                || rows[0].cell(at).eq_ignore_ascii_case("student")
        }),
    };
    let students = &rows[usize::from(has_header)..];
    let by_title = |words: &'static [&str]| {
        (0..width).filter(move |&column| has_header && titled(words, column))
    };
    let all_have_ids = |column: &usize| students.iter().all(|row| is_id(row.cell(*column)));
    // A list is often numbered, and a student's own number is longer.
    let length = |column: &usize| students.first().map(|row| row.cell(*column).len());
    let id = by_title(&ID_WORDS)
        .max_by_key(length)
        .or((0..width).filter(all_have_ids).max_by_key(length));
    let mut names =
        Vec::from_iter(by_title(&NAME_WORDS).filter(|&column| Some(column) != id).take(2));
    let is_text = |column: &usize| {
        Some(*column) != id
            && !all_have_ids(column)
            && students.iter().all(|row| !row.cell(*column).contains('@'))
    };
    if names.is_empty() {
        names.extend((0..width).find(is_text).or(id).or(Some(0)));
    }
    let others =
        (0..width).filter(|column| !names.contains(column) && Some(*column) != id).collect();
    let is_for_marks = |column: &usize| {
        has_header
            && ["total", "mark", "grade", "score", "점수"]
                .contains(&&*rows[0].cell(*column).to_lowercase())
    };
    let column = (0..width).find(is_for_marks).unwrap_or(width);
    let assignments =
        vec![Assignment { column, title: "total".to_owned(), maximum: String::new() }];
    Layout { site: Site::None, first_row: usize::from(has_header), names, id, others, assignments }
}
