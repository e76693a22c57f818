//! What is special to Windows.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;

use crate::sandbox::Sandbox;

#[test]
fn a_command_has_backslashes_and_needs_no_extension() {
    let sandbox = Sandbox::new();
    sandbox
        .case(r"sub\1", "ok", "ok")
        .write(r"my tools\note", "")
        .program(r"my tools\sol")
        .program("here");
    for command in [r#"'".\my tools\sol"'"#, "here", r"'.\here.exe'"] {
        sandbox.run(&format!(r"--cmd {command} --filter 'sub\1'")).exits(0).says("1 AC");
    }
    sandbox.write("config.toml", r"problem.custom.command = '.\here'").run("").exits(0);
    sandbox.write("sol.bat", "@echo ok").run("--cmd sol --no-config").exits(0);
}

#[test]
fn the_line_ends_of_a_windows_program_are_no_difference() {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "a\r\nb\r\n", "a\nb\n")
        .case("2", "a\rb", "a\nb")
        .run("--cmd cat --checker exact");
    assert_eq!(sandbox.columns("verdict"), ["AC", "WA"]);
}

#[test]
fn names_are_blind_to_case_and_some_are_devices() {
    let sandbox = Sandbox::new();
    sandbox
        .case("A", "", "")
        .write("inputs/a.txt", "")
        .run("--cmd cat")
        .refuses("would both write");
    sandbox
        .write("config.toml", "[[problem.custom.solver]]\nname = 'nul'\ncommand = 'cat'")
        .run("")
        .refuses("must do as a folder name");
}

#[test]
fn a_report_that_a_spreadsheet_has_open_is_refused_before_the_work() {
    let sandbox = Sandbox::with_cases(1);
    let _open = File::options()
        .read(true)
        .share_mode(1)
        .open(sandbox.write("r.csv", "old").path("r.csv"))
        .unwrap();
    sandbox.run("--report r.csv").refuses("another program has it open");
    assert!(!sandbox.has("outputs/1.out"));
}
