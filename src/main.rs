//! The `caserun` program.

fn main() -> std::process::ExitCode {
    caserun::main()
}
