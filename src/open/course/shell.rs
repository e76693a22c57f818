//! What can be told of a shell line without running it.

use crate::model::Script;

const COMPILERS: &str =
    "cc c++ gcc g++ clang clang++ javac kotlinc rustc ghc mcs tsc fpc gfortran as ld nasm";
/// These find out for themselves what must be built first.
const BUILD_TOOLS: &str = "make cmake cargo go dotnet mvn ./mvnw gradle ./gradlew ant";

/// Its words, as far as they could be paths. A quoted one counts both whole and in parts.
pub fn words_in(line: &str) -> Vec<String> {
    let bare =
        line.split(|c: char| c.is_whitespace() || ";|&<>()=\"'`".contains(c)).map(str::to_owned);
    let quoted =
        shell_words::split(line).unwrap_or_default().into_iter().filter(|word| word.contains(' '));
    bare.chain(quoted).filter(|word| !word.is_empty()).collect()
}

/// The first word of each of its commands.
pub fn programs_in(line: &str) -> impl Iterator<Item = &str> {
    let only_leads = |word: &&str| {
        ["sudo", "time", "timeout", "env", "exec", "if", "then", "do", "!", "{"].contains(word)
            || word.contains('=')
            || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
    };
    let commands = line.split([';', '|', '&', '(', '`', '\n']);
    commands.filter_map(move |command| command.split_whitespace().find(|word| !only_leads(word)))
}

pub fn calls_any(line: &str, programs: &str) -> bool {
    // `g++-12` is `g++`.
    let is_listed =
        |name: &str| programs.split(' ').any(|known| name.split('-').next() == Some(known));
    programs_in(line).any(is_listed)
}

pub fn calls_build_tool(line: &str) -> bool {
    calls_any(line, BUILD_TOOLS)
}

pub fn builds(line: &str) -> bool {
    let is_build_script =
        |word: &String| word.ends_with("build.sh") || word.ends_with("compile.sh");
    calls_any(line, COMPILERS)
        || calls_build_tool(line)
        || words_in(line).iter().any(is_build_script)
}

/// `line` as a script. `is_given` tells the files that come with the case, which are not the solution.
pub fn script_of(line: &str, is_given: &dyn Fn(&str) -> bool) -> Script {
    let is_program =
        |name: &&str| (!name.contains(['/', '.', '$', '*']) || *name == "a.out") && !is_given(name);
    let words = words_in(line);
    let names =
        words.iter().filter_map(|word| word.strip_prefix("./")).filter(|name| !name.is_empty());
    let mut solution_names = Vec::from_iter(names.filter(is_program).map(str::to_owned));
    solution_names.sort_unstable();
    solution_names.dedup();
    Script { line: line.to_owned(), solution_names, builds: builds(line), ..Script::default() }
}
