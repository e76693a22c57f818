//! `caserun gen`.

use std::path::PathBuf;

use super::args;
use super::exit::Exit;
use super::terminal::Terminal;
use crate::builtin::suite::{self, Size};
use crate::error::{Context, Result, error};
use crate::fs::PendingFile;
use crate::text::show;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in problem
    problem: String,

    /// The folder for the .in and .ans files. No file in it is ever overwritten
    dir: PathBuf,

    /// How many cases [default: 300, or one of each family at full size]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    count: Option<u32>,

    /// The same seed gives the same files
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// How large the cases are
    #[arg(long, default_value = "mixed")]
    size: Size,
}

pub fn execute(args: &Args, terminal: &mut Terminal) -> Result<Exit> {
    let builtin = args::builtin(&args.problem)?;
    let count = args.count.map_or(suite::default_count(builtin, args.size), |count| count as usize);
    let recipes = suite::plan(builtin, args.size, count, args.seed);

    let width = count.to_string().len().max(3);
    let paths = |index: usize| {
        let family = recipes[index].family().map(|name| format!("-{name}")).unwrap_or_default();
        ["in", "ans"]
            .map(|extension| args.dir.join(format!("{:0width$}{family}.{extension}", index + 1)))
    };
    if let Some(taken) = (0..count).flat_map(paths).find(|path| path.symlink_metadata().is_ok()) {
        return Err(error!("{} already exists, so nothing was written", show::path(&taken))
            .with_help("name a new or empty folder"));
    }

    let mut size = 0;
    for (index, recipe) in recipes.iter().enumerate() {
        let ((input, answer), [input_path, answer_path]) = (recipe.case()?, paths(index));
        for (path, text) in [(input_path, input), (answer_path, answer)] {
            PendingFile::add_new(&path, text.as_bytes()).or_cannot("write", &path)?;
            size += text.len() as u64;
        }
    }
    let cases = show::counted(count, &format!("{} case", builtin.name()));
    let (folder, size) = (show::path(&args.dir), show::size(size));
    terminal.line(format_args!("Wrote {cases} to {folder} ({size})."));
    Ok(Exit::Success)
}
