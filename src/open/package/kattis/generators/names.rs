//! How BAPCtools tells a case from a folder, and how it numbers and repeats them.

use crate::error::Result;
use crate::open::yaml::Yaml;

/// A map with one of these is a case.
pub const CASE_KEYS: &str = "generate input copy count match in ans out yaml desc hint interaction \
    in.statement ans.statement in.download ans.download";
const MOST_REPEATS: usize = 100;

/// The numbers that go before the names in a list.
pub struct Numbering {
    width: usize,
    last: usize,
}

/// One of the cases that an entry stands for.
pub struct Count {
    pub value: i64,
    /// What follows its name.
    pub suffix: String,
}

impl Numbering {
    pub fn up_to(count: usize) -> Self {
        Self { width: count.to_string().len(), last: 0 }
    }

    pub fn name(&mut self, entry: &Yaml, is_numbered: bool) -> Result<String> {
        let key = entry.key();
        let key = key.strip_suffix(".in").unwrap_or(key);
        if key.contains(['/', '\\', ':', '\0'])
            || key.starts_with('.')
            || (key.is_empty() && !is_numbered)
        {
            return Err(entry.error("this cannot be the name of a file"));
        }
        if !is_numbered {
            return Ok(key.to_owned());
        }
        self.last += 1;
        let dash = if key.is_empty() { "" } else { "-" };
        Ok(format!("{:0width$}{dash}{key}", self.last, width = self.width))
    }
}

pub fn is_case(entry: &Yaml) -> bool {
    let has = |key| entry.entries().is_ok_and(|all| all.iter().any(|own| own.key() == key));
    !entry.is_map() || CASE_KEYS.split_whitespace().any(has)
}

/// How many cases in and below `folder` are in lists. They share one sequence of numbers.
pub fn numbered_cases(folder: &Yaml) -> Result<usize> {
    let Some(data) = folder.get("data") else { return Ok(0) };
    let mut total = 0;
    for item in data.items() {
        for entry in item.entries()? {
            total += match is_case(entry) {
                true if data.is_list() => counts(entry)?.len(),
                true => 0,
                false => numbered_cases(entry)?,
            };
        }
    }
    Ok(total)
}

/// `count` is a number, a list, or a range such as `3..=5`.
pub fn counts(case: &Yaml) -> Result<Vec<Count>> {
    let Some(count) = case.get("count") else {
        return Ok(vec![Count { value: 1, suffix: String::new() }]);
    };
    let rule = format!("it must give 1 to {MOST_REPEATS} whole numbers, as 5, [2, 4] or 3..=5 do");
    let number =
        |text: &str| text.trim().parse::<i32>().map(i64::from).map_err(|_| count.error(&rule));
    let values: Vec<_> = match count.is_list() {
        true => count.items().iter().map(|item| number(item.text()?)).collect::<Result<_>>()?,
        false => {
            let (first, last) = count.text()?.split_once("..=").unwrap_or(("1", count.text()?));
            (number(first)?..=number(last)?).take(MOST_REPEATS + 1).collect()
        }
    };
    let (Some(least), Some(most), ..=MOST_REPEATS) =
        (values.iter().min(), values.iter().max(), values.len())
    else {
        return Err(count.error(&rule));
    };
    let are_consecutive = most - least + 1 == values.len() as i64;
    let longest = least.to_string().len().max(most.to_string().len());
    let width = if are_consecutive { longest } else { 0 };
    Ok(values.iter().map(|&value| Count { value, suffix: format!("-{value:0width$}") }).collect())
}
