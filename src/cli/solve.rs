//! `caserun solve`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use console::style;

use super::terminal::Terminal;
use super::{Exit, args};
use crate::builtin::{self, Detail};
use crate::config::ProblemSetup;
use crate::error::{Context, Result};
use crate::fs as disk;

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
    let named =
        (args.problem != ProblemSetup::AUTO).then(|| args::builtin(&args.problem)).transpose()?;
    // A Normal problem's size holds for test data, not for the solver that it shares.
    let problem =
        named.map(|named| named.statement.subset_of.and_then(builtin::find).unwrap_or(named));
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
        Some(path) => File::open(path).and_then(|file| disk::read_at_most(&file, most, &mut input)),
        None => io::stdin().take(most + 1).read_to_end(&mut input).map(|size| size as u64 <= most),
    };
    let solved = if fits.or_cannot("read", name)? {
        builtin::solve(problem, &input, args.relaxed, detail)
    } else {
        Err(builtin::too_large(args.relaxed))
    };
    match &solved {
        Ok((_, output)) => terminal.text(output.as_bytes()),
        Err(invalid) => {
            let label = style("INVALID").for_stderr().red().bold();
            terminal.error_line(format_args!("{label} {}", invalid.error_in(name)));
        }
    }
    Ok(Exit::success_if(solved.is_ok()))
}
