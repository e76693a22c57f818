//! Moodle VPL's `vpl_evaluate.cases`: lines of `tag = value`, where an input or an output goes on to the next tag.

use std::sync::Arc;
use std::time::Duration;

use regex_lite::Regex;

use super::suite::Suite;
use super::text::text_of;
use crate::build::{files_in, is_source_name};
use crate::check::vpl::is_numbers;
use crate::config::values;
use crate::error::{Error, Result, bail, error};
use crate::fs;
use crate::model::{
    CaseExtra, Comparison, ExitRule, Fold, Group, Grouping, Loose, Placed, Score, Terms, VplRule,
    Worth,
};
use crate::open::kinds;
use crate::text::show;

const TAGS: &str = "case input inputend output outputend gradereduction failmessage programtorun \
    programarguments expectedexitcode variation timelimit";
/// These only change the words of VPL's own report.
const WORDING_TAGS: &str = "failoutputmessage passmessage timeoutmessage failexitcodemessage casetitleformat \
    multilineend failmark passmark timeoutmark errormark finalreportmessage";

/// A tag in small letters and without spaces, with its value and the number of its line.
type Entry = (String, String, usize);

#[derive(Clone, Default)]
struct Test {
    name: String,
    input: String,
    arguments: Vec<String>,
    answers: Vec<(Loose, String)>,
    reduction: Option<Reduction>,
    time_limit: Option<Duration>,
    terms: Terms,
}

/// What a test costs whoever fails it.
#[derive(Clone, Copy)]
enum Reduction {
    Percent(Score),
    Points(Score),
}

/// `maximum` is the activity's highest grade, if the user has stated it. The file does not.
pub fn read(suite: &mut Suite, maximum: Option<Score>) -> Result<()> {
    let file = show::path(&suite.file).into_owned();
    let at_line = |line: usize, rule: String| error!("{file}:{line}: {rule}");
    let entries = entries_of(&text_of(&suite.file)?, &at_line)?;
    let (mut defaults, mut tests) = (Test::default(), Vec::<Test>::new());
    for (tag, value, line) in entries {
        if tag == "case" || (tests.is_empty() && (tag == "input" || tag == "output")) {
            tests.push(defaults.clone());
        }
        tests
            .last_mut()
            .unwrap_or(&mut defaults)
            .set(&tag, value)
            .map_err(|rule| at_line(line, rule))?;
    }
    if tests.is_empty() {
        bail!("{file} has no case");
    }
    if suite.root.join("vpl_evaluate.sh").metadata().is_ok_and(|script| script.len() > 0) {
        suite.warnings.push(format!(
            "the vpl_evaluate.sh beside {file} is not run, and VPL may grade by that"
        ));
        suite.may_lack_tests = true;
    }
    if maximum.is_none()
        && tests.iter().any(|test| matches!(test.reduction, Some(Reduction::Points(_))))
    {
        let error = error!("{file} takes off points, but does not say out of how many");
        return Err(error.with_help("pass the activity's maximum grade, as in --max-score 10"));
    }
    let maximum = maximum.unwrap_or(Score::HUNDRED);
    let all = [Group {
        name: "all".to_owned(),
        points: Some(maximum),
        fold: Fold::Deduct,
        ..Group::default()
    }];
    let (grouping, count, files) =
        (Arc::new(Grouping::within(&all, [0])), tests.len(), data_files(suite));
    for Test { name, input, arguments, answers, reduction, time_limit, mut terms } in tests {
        let mut answers =
            answers.into_iter().map(|(rule, text)| (Comparison::Loose(rule), text.into_bytes()));
        (terms.comparison, terms.answer) = answers.next().unzip();
        (terms.other_answers, terms.files) = (answers.collect(), files.clone());
        terms.needs_no_answer = terms.exit != ExitRule::Unstated;
        if terms.exit == ExitRule::Unstated {
            terms.exit = ExitRule::Any;
        }
        let worth = Some(Worth::UpTo(match reduction {
            Some(Reduction::Percent(percent)) => maximum.share(percent, Score::HUNDRED),
            Some(Reduction::Points(points)) => points,
            None => maximum.divided_by(count),
        }));
        let (grouping, terms) = (Some(grouping.clone()), Some(terms.into()));
        suite.add(
            &name,
            &input,
            CaseExtra { arguments, time_limit, worth, grouping, terms, ..CaseExtra::default() },
        );
    }
    Ok(())
}

/// The files beside the cases that a program may open.
fn data_files(suite: &Suite) -> Vec<Placed> {
    let is_data = |name: &String| {
        let is_code = is_source_name(name.as_ref())
            || kinds::is_header(name)
            || fs::has_extension(name.as_ref(), "class o exe");
        name.contains('.')
            && !(name.contains('/')
                || name.starts_with("vpl_")
                || is_code
                || kinds::is_prose(name)
                || kinds::is_packed(name))
    };
    let text = text_of(&suite.file).unwrap_or_default();
    let is_wanted =
        |name: &String| text.contains(name) || fs::has_extension(name.as_ref(), "txt dat in");
    let names = files_in(&suite.root)
        .into_iter()
        .map(|file| fs::with_slashes(&file))
        .filter(is_data)
        .filter(is_wanted);
    names.map(|name| Placed { original: suite.root.join(&name), place: name.into() }).collect()
}

fn tag_of(line: &str) -> Option<(String, &str)> {
    let (tag, value) = line.split_once('=')?;
    let tag = String::from_iter(tag.split_whitespace()).to_lowercase();
    [TAGS, WORDING_TAGS]
        .iter()
        .flat_map(|tags| tags.split_whitespace())
        .any(|known| known == tag)
        .then_some((tag, value))
}

fn entries_of(text: &str, at_line: &dyn Fn(usize, String) -> Error) -> Result<Vec<Entry>> {
    let (mut entries, mut lines) = (Vec::<Entry>::new(), text.lines().zip(1..).peekable());
    // The marks that end an input and an output, where a tag would not.
    let [mut input_end, mut output_end, mut next_end] = [const { String::new() }; 3];
    while let Some((line, number)) = lines.next() {
        let Some((tag, value)) = tag_of(line) else {
            if line.contains('=') && !line.trim_start().starts_with('#') {
                return Err(at_line(
                    number,
                    format!("{} has no tag that VPL knows", show::quoted(line.as_bytes())),
                ));
            }
            continue;
        };
        let (mut value, own_end) = (value.to_owned(), std::mem::take(&mut next_end));
        match &*tag {
            "inputend" => input_end = value.trim().to_owned(),
            "outputend" => output_end = value.trim().to_owned(),
            "multilineend" => next_end = value.trim().to_owned(),
            _ => {
                let is_long = tag == "input" || tag == "output" || tag.ends_with("message");
                let end = match &*tag {
                    _ if !own_end.is_empty() => &own_end,
                    "input" => &input_end,
                    "output" => &output_end,
                    _ => "",
                };
                let goes_on = |value: &str, next: &str| match end.is_empty() {
                    true => is_long && tag_of(next).is_none(),
                    false => value.rsplit('\n').next().is_some_and(|last| !last.contains(end)),
                };
                while let Some((next, _)) = lines.next_if(|(next, _)| goes_on(&value, next)) {
                    value.extend(["\n", next]);
                }
                match value.find(end).filter(|_| !end.is_empty()) {
                    Some(at) => value.truncate(at),
                    None if tag == "input" => value.push('\n'),
                    None => {}
                }
                entries.push((tag, value, number));
            }
        }
    }
    Ok(entries)
}

impl Test {
    fn set(&mut self, tag: &str, value: String) -> values::Parsed<()> {
        let text = value.trim();
        match tag {
            "case" => self.name = text.to_owned(),
            "input" => self.input += &value,
            "output" => self.answers.push(answer_of(&value)?),
            "programarguments" => self.arguments = values::split_words(text)?,
            "failmessage" => self.terms.description = Some(text.to_owned()),
            "timelimit" => self.time_limit = Some(values::time_limit(&format!("{text}s"))?),
            "gradereduction" => {
                self.reduction = Some(match text.strip_suffix('%') {
                    Some(percent) => Reduction::Percent(values::points(percent)?),
                    None => Reduction::Points(values::points(text)?),
                });
            }
            "expectedexitcode" => {
                self.terms.exit = match values::exit_code(text)? {
                    code @ 1.. => ExitRule::Suffices(code),
                    code => ExitRule::Is(code.saturating_neg()),
                };
            }
            "programtorun" => {
                self.terms.obstacle =
                    Some(format!("it runs {text} in VPL's jail, and not the solution"))
            }
            "variation" => {
                self.terms.obstacle = Some(format!(
                    "it is for the variation {text}, and only Moodle knows whose that is"
                ))
            }
            _ => {}
        }
        Ok(())
    }
}

/// How an output is written says how it is compared.
fn answer_of(output: &str) -> values::Parsed<(Loose, String)> {
    let text = output.trim();
    let (at_end, bare) = text.strip_prefix('*').map_or((false, text), |bare| (true, bare));
    if let Some(exact) = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return Ok((Loose::Vpl(VplRule::Exact { at_end }), exact.to_owned()));
    }
    if let Some((pattern, flags)) = text.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
        if flags.contains(|flag| !"im ".contains(flag)) {
            return Err(format!("a regular expression takes the flags i and m, not `{flags}`"));
        }
        // In POSIX, a dot matches a line end unless lines are matched one by one.
        let (case, lines) = (
            if flags.contains('i') { "i" } else { "" },
            if flags.contains('m') { "m" } else { "s" },
        );
        let pattern = format!("(?{case}{lines}){pattern}");
        Regex::new(&pattern)
            .map_err(|error| format!("caserun cannot read this regular expression: {error}"))?;
        return Ok((Loose::Vpl(VplRule::Regex), pattern));
    }
    let rule = if is_numbers(text) { VplRule::Numbers { at_end } } else { VplRule::Words };
    Ok((Loose::Vpl(rule), if rule == VplRule::Words { text } else { bare }.to_owned()))
}
