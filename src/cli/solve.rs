//! `caserun solve`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use console::style;

use super::args;
use super::exit::Exit;
use super::terminal::Terminal;
use crate::builtin::{self, Detail};
use crate::config::values;
use crate::error::{Context, Error, Result};
use crate::fs;
use crate::model::ProblemName;
use crate::report::words;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in problem, or auto
    problem: String,

    /// The input [default: standard input]
    file: Option<PathBuf>,

    /// After the answer, say why
    #[arg(long)]
    explain: bool,

    /// Do not abridge the explanation
    #[arg(short, long)]
    verbose: bool,

    /// Solve an input beyond the statement's limits
    #[arg(long)]
    relaxed: bool,
}

pub fn execute(args: &Args, terminal: &mut Terminal) -> Result<Exit> {
    let named = match values::problem_name(&args.problem) {
        ProblemName::Auto => None,
        ProblemName::Named(word) if Path::new(&word).is_file() => {
            let help = format!("write `caserun solve auto {}`", shell_words::quote(&word));
            return Err(Error::new("the problem comes before the file").with_help(help));
        }
        _ => Some(args::builtin(&args.problem)?),
    };
    // A Normal problem's size holds for test data, not for the solver that it shares.
    let problem = named.map(|named| named.statement.subset_of.map(builtin::get).unwrap_or(named));
    let detail = match (args.explain, args.verbose) {
        (false, _) => Detail::Answer,
        (true, false) => Detail::Abridged,
        (true, true) => Detail::Complete,
    };

    let file = args.file.as_deref().filter(|&file| file != "-");
    let name = file.unwrap_or(Path::new("<stdin>"));
    let most = builtin::max_input_size(args.relaxed);
    let mut input = Vec::new();
    let fits = match file {
        Some(path) => File::open(path).and_then(|file| fs::read_at_most(&file, most, &mut input)),
        None => io::stdin().take(most + 1).read_to_end(&mut input).map(|size| size as u64 <= most),
    };
    let solved = match fits.or_cannot("read", name)? {
        true => builtin::solve(problem, &input, args.relaxed, detail),
        false => Err(builtin::too_large(args.relaxed)),
    };
    match &solved {
        Ok((_, output)) => terminal.text(output.as_bytes()),
        Err(invalid) => {
            let label = style("INVALID").for_stderr().red().bold();
            terminal.error_line(format_args!("{label} {}", words::invalid_input_in(invalid, name)));
        }
    }
    Ok(Exit::success_if(solved.is_ok()))
}
