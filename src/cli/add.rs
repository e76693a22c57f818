//! `caserun add`.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::args::ConfigArgs;
use super::exit::Exit;
use super::terminal::Terminal;
use crate::config::{Config, Options, values};
use crate::error::{Context, Error, Result, bail};
use crate::model::{CaseContent, Command, Program};
use crate::open::Opener;
use crate::text::show;
use crate::workflow::add::{Listener, Received, add_one, as_test_text, place_for_test};

const LARGEST_TEXT: u64 = 256 << 20;
/// A terminal drops whatever is typed or pasted beyond this in one line.
const LONGEST_TYPED_LINE: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };
const END_KEY: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

#[derive(clap::Args)]
pub struct Args {
    /// The solution that the test is for. The test's input is standard input
    #[arg(value_parser = values::source, required_unless_present = "listen")]
    source: Option<Program>,

    /// The file with the test's answer. Without it, a terminal asks for the answer
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,

    /// Take one problem or one contest from the Competitive Companion browser extension
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "10043")]
    #[arg(conflicts_with_all = ["source", "answer", "config", "no_config"])]
    listen: Option<u16>,

    #[command(flatten)]
    config: ConfigArgs,
}

pub fn execute(args: Args, terminal: &mut Terminal) -> Result<Exit> {
    match args.listen {
        Some(port) => listen(port, terminal),
        None => add_test(args, terminal),
    }
    .map(|()| Exit::Success)
}

fn add_test(args: Args, terminal: &mut Terminal) -> Result<()> {
    let source = PathBuf::from_iter(args.source.iter().map(|source| &source.name));
    source.metadata().or_cannot("read the source", &source)?;
    let (command, solvers) = (Command::Add, Vec::from_iter(args.source));
    let options = Options { command, config: args.config.choice(), solvers, ..Options::default() };
    let config = Config::load(options.with_user_config())?;
    if !source.is_dir() && !config.languages.is_code(&source) {
        let error = Error::new(format!("{} is no source", show::path(&source)));
        return Err(error.with_help("name the solution, as in `caserun add a.cpp <input.txt`"));
    }
    let opener = Opener::new(&config)?;
    let place = place_for_test(&opener)?;

    let from_file = |file: &Path| read(std::fs::File::open(file).or_cannot("read", file)?, file);
    let mut answer = args.answer.as_deref().map(from_file).transpose()?;
    let input = ask("Paste the input", terminal)?;
    if answer.is_none() && io::stdin().is_terminal() {
        answer = Some(ask("Paste the answer, if there is one", terminal)?)
            .filter(|text| !text.trim_ascii().is_empty());
    }
    if input.is_empty() && answer.is_none() {
        bail!("there is no input and no answer, so nothing was added");
    }
    let content = CaseContent { input, answer };
    let files = add_one(&opener, &place, &content)?;
    if place.is_shared {
        let advice = "give it a folder of its own, or a name such as p1000";
        terminal.warn(&[format!(
            "no test can be named after {}, so the sources beside it get this one too: {advice}",
            show::path(&source)
        )]);
    }
    let files =
        Vec::from_iter(files.iter().map(|file| show::path(file).into_owned())).join(" and ");
    let remark = if content.answer.is_none() { ", without an answer" } else { "" };
    terminal.line(format_args!("Saved: {files}{remark}"));
    Ok(())
}

/// Standard input up to its end. On a terminal it can end more than once.
fn ask(request: &str, terminal: &mut Terminal) -> Result<Vec<u8>> {
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        terminal.error_line(format_args!("{request}, then press {END_KEY} on an empty line:"));
    }
    let text = read(io::stdin(), Path::new("standard input"))?;
    if is_typed
        && cfg!(unix)
        && text.split(|&byte| byte == b'\n').any(|line| line.len() >= LONGEST_TYPED_LINE)
    {
        let error =
            Error::new("a line is longer than a terminal lets through, so nothing was added");
        return Err(error.with_help("save the input in a file, and add `<FILE` to the command"));
    }
    Ok(text)
}

fn read(stream: impl Read, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.take(LARGEST_TEXT + 1).read_to_end(&mut bytes).or_cannot("read", name)? as u64
        > LARGEST_TEXT
    {
        bail!("{} is larger than {}", show::path(name), show::size(LARGEST_TEXT));
    }
    Ok(as_test_text(&bytes))
}

fn listen(port: u16, terminal: &mut Terminal) -> Result<()> {
    let mut listener = Listener::bind(port)?;
    terminal.line(format_args!(
        "Listening on port {}. Press Competitive Companion's button.",
        listener.port()
    ));
    let mut folders = Vec::new();
    while let Some(received) = listener.receive()? {
        match received {
            Received::Refused(reason) => {
                terminal.warn(&[format!("a request was refused, since {}", show::text(&reason))])
            }
            Received::Saved { folder, problem } => {
                let samples = &problem.samples;
                let facts = [
                    Some(show::counted(samples.tests.len(), "test")),
                    Some(samples.time_limit().map_or("no time limit".to_owned(), show::duration)),
                    Some(
                        samples
                            .memory_limit_mib()
                            .map_or("no memory limit".to_owned(), |size| show::size(size << 20)),
                    ),
                    samples.is_interactive().then(|| "interactive".to_owned()),
                ];
                let facts = Vec::from_iter(facts.into_iter().flatten()).join(", ");
                let title = show::one_line(problem.name.as_bytes(), 60);
                terminal.prose(&[format!("{}/  {title}: {facts}", show::path(&folder))]);
                folders.push(folder);
            }
        }
    }
    let example = folders.iter().min().map(|folder| folder.join("sol.cpp")).unwrap_or_default();
    let count = show::counted(folders.len(), "problem");
    terminal.prose(&[format!(
        "Saved {count}. Judge a solution with `caserun {}`.",
        show::path(&example)
    )]);
    Ok(())
}
