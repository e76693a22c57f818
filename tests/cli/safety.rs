//! No accident costs the user a file.

use std::fs;

use crate::sandbox::{ANSWER, CASERUN, INPUT, Ran, Sandbox, eventually, is_alive};

/// Prints the answer, but on case 2 first floods a little and then hangs while `hang` exists.
const HANGS_ON_CASE_2: &str = "
if $in 2 if-file hang repeat 15000 say a-hundred-bytes-or-so,-which-together-are-more-than-is-kept-in-memory-while-the-solver-runs
if $in 2 if-file hang write solver.pid $pid
if $in 2 if-file hang sleep
print <answer";
const SOLVER: &str = "--cmd 'misbehave do solver'";

fn three_cases_with_a_hang() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in ["1", "2", "3"] {
        sandbox.case(number, number, "old");
    }
    sandbox.write("solver", HANGS_ON_CASE_2).write("answer", "old").write("hang", "");
    sandbox
}

#[test]
fn a_folder_with_someone_elses_files_is_refused_untouched() {
    for file in [
        "outputs/1.out",
        "outputs/deep/other.OUT",
        "outputs/1.ans",
        "outputs/1.txt",
        "outputs/answer1.txt",
        "outputs/report.csv",
    ] {
        let sandbox = Sandbox::with_cases(1);
        let before = sandbox.write(file, "mine").files("");
        sandbox.run("").refuses("caserun did not write").warns("-o results");
        assert_eq!(sandbox.files(""), before);
    }
}

#[test]
fn the_advice_for_expected_files_in_outputs_works() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.in", INPUT).write("outputs/1.out", ANSWER);
    sandbox.run("").refuses("--expected outputs");
    sandbox.run("-o results --expected outputs").exits(0).says("1 AC");
}

#[test]
fn a_harmless_folder_is_taken_and_its_files_stay() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write("outputs/notes.md", "mine").run("").exits(0);
    let names: Vec<_> = sandbox.files("outputs").into_keys().collect();
    assert_eq!(
        names,
        [".caserun", ".caserun-journal", "1.out", "notes.md", "report.csv"]
            .map(std::path::Path::new)
    );
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs symbolic links")]
fn the_output_folder_may_not_be_the_input_or_expected_folder_by_any_name() {
    let sandbox = Sandbox::with_cases(1);
    let before = sandbox.link("alias", "inputs").write("answers/1.ans", ANSWER).files("");
    for output in ["inputs", "./inputs/", "alias", "new/../inputs", "."] {
        sandbox.run(&format!("-o {output}")).refuses("the input folder inputs");
    }
    sandbox.run("-o answers --expected alias/../answers").refuses("is the expected folder");
    assert_eq!(sandbox.files(""), before);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs symbolic links")]
fn a_run_never_checks_against_its_own_outputs() {
    let sandbox = Sandbox::new();
    sandbox.write("inputs/1.in", INPUT).run("").exits(0);
    sandbox.run("--expected outputs").refuses("is the expected folder");
    sandbox.link("inputs/1.ans", "../outputs/1.out").run("").exits(1).says("own output folder");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs symbolic links")]
fn an_input_that_links_into_the_output_folder_is_refused_first() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.run("").exits(0);
    for link in ["inputs/1.in", "inputs/2.ans"] {
        sandbox.case("2", INPUT, ANSWER).shell(&format!("rm {link}")).exits(0);
        sandbox.link(link, "../outputs/1.out").run("--cmd false").refuses("is a link into");
        assert_eq!(sandbox.read("outputs/1.out"), ANSWER);
        sandbox.shell(&format!("rm {link}; cp inputs/2.in inputs/1.in")).exits(0);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs file modes")]
fn a_report_keeps_its_mode_and_a_read_only_one_is_refused() {
    let sandbox = Sandbox::with_cases(1);
    sandbox
        .shell("touch q.csv; chmod 600 q.csv; caserun --report q.csv; ls -l q.csv")
        .exits(0)
        .says("-rw-------");
    sandbox.shell("echo mine >q.csv; chmod 400 q.csv; caserun --report q.csv").refuses("read-only");
    assert_eq!(sandbox.read("q.csv"), "mine\n");
}

#[test]
#[cfg_attr(
    any(not(target_os = "linux"), portable),
    ignore = "only Linux finds what a killed supervisor has left"
)]
fn no_solver_outlives_its_supervisor() {
    for signal in ["KILL", "TERM"] {
        let sandbox = three_cases_with_a_hang();
        sandbox.script("outer", "echo $PPID >supervisor.pid; exec misbehave do solver");
        let run = sandbox.start("--cmd ./outer");
        let solver = sandbox.pid_in("solver.pid");
        sandbox.shell(&format!("kill -{signal} {}", sandbox.pid_in("supervisor.pid"))).exits(0);
        Ran::wait_for(run).exits(1);
        eventually(|| !is_alive(solver));
        assert_eq!(sandbox.columns("verdict"), ["AC", "ERROR", "AC"]);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs named pipes")]
fn an_input_that_becomes_a_pipe_is_one_error_row() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "").case("2", "", "").case("3", "", "");
    sandbox.script(
        "solver",
        "[ -p inputs/2.in ] || { rm inputs/2.in inputs/3.ans; mkfifo inputs/2.in inputs/3.ans; }",
    );
    sandbox.run("--cmd ./solver").exits(1).says("not a regular file");
    assert_eq!(sandbox.columns("verdict"), ["AC", "ERROR", "ERROR"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs symbolic links")]
fn a_report_may_not_replace_a_cases_file() {
    let sandbox = Sandbox::new();
    sandbox.write("data.csv", INPUT).link("inputs/1.in", "../data.csv").write("inputs/2.md", INPUT);
    sandbox.write("config.toml", "[[rule]]\nmatch = '*.{in,md}'\nproblem = 'auto'");
    for report in ["data.csv", "inputs/../inputs/2.md"] {
        sandbox.run(&format!("--report {report}")).refuses("would replace the case file");
        assert_eq!(sandbox.read(report), INPUT);
    }
}

#[test]
fn two_cases_may_not_share_an_output() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write("inputs/1.txt", INPUT).run("").refuses("1.in and 1.txt would both write 1.out");
    assert!(!sandbox.has("outputs"));
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs symbolic links")]
fn nothing_is_written_through_a_link() {
    let sandbox = Sandbox::with_cases(2);
    sandbox.run("").exits(0);
    sandbox.write("mine/1.out", "mine");
    sandbox.shell("cd outputs; ln -sf ../mine/1.out 1.out; ln -f ../mine/1.out 2.out; ln -sf ../mine/1.out report.csv").exits(0);
    sandbox.run("").exits(0);
    sandbox
        .case("sub/1", INPUT, ANSWER)
        .link("outputs/sub", "../mine")
        .run("")
        .refuses("is a link");
    assert_eq!(
        (sandbox.read("mine/1.out"), sandbox.read("outputs/1.out")),
        ("mine".into(), ANSWER.into())
    );
}

#[test]
fn a_stale_output_goes_and_an_unchanged_one_is_left_alone() {
    let sandbox = Sandbox::with_cases(2);
    let written = || fs::metadata(sandbox.path("outputs/1.out")).unwrap().modified().unwrap();
    sandbox.run("").exits(0);
    let before = written();
    sandbox.write("inputs/2.in", "junk").run("").exits(1);
    assert!(written() == before && !sandbox.has("outputs/2.out"));
    sandbox.run("--cmd false").exits(1);
    assert!(!sandbox.has("outputs/1.out"));
}

#[test]
fn a_killed_run_leaves_whole_files_no_process_and_no_lock() {
    let sandbox = three_cases_with_a_hang();
    sandbox.remove("hang").run(SOLVER).exits(0);
    sandbox.write("hang", "");
    let old_report = sandbox.read("outputs/report.csv");
    let mut run =
        sandbox.write("answer", "new").start(&format!("{SOLVER} --report outputs/page.html"));
    let solver = sandbox.pid_in("solver.pid");
    sandbox.run("").refuses("another run is using the output folder");
    run.kill().unwrap();
    run.wait().unwrap();
    eventually(|| !is_alive(solver));
    assert_eq!(
        ["1", "2", "3"].map(|n| sandbox.read(format!("outputs/{n}.out"))),
        ["new", "old", "old"]
    );
    assert_eq!(sandbox.read("outputs/report.csv"), old_report);
    assert!(sandbox.files("outputs").len() > 5);

    sandbox.run("--cmd cat").exits(1);
    assert_eq!(fs::read_dir(sandbox.path("outputs")).unwrap().count(), 6);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs signals")]
fn an_interrupt_skips_the_rest_and_failed_resumes() {
    for (signal, code) in [("HUP", 129), ("INT", 130), ("TERM", 143)] {
        let sandbox = three_cases_with_a_hang();
        let run = sandbox.start(SOLVER);
        let solver = sandbox.pid_in("solver.pid");
        sandbox.signal(&run, signal);
        Ran::wait_for(run).exits(code).says("--failed");
        assert!(!is_alive(solver));
        assert_eq!(sandbox.columns("verdict"), ["AC", "SKIPPED", "SKIPPED"]);
        sandbox
            .remove("hang")
            .run(&format!("{SOLVER} --failed"))
            .exits(0)
            .says("Ran 2 cases; 1 row carried");
    }
}

#[test]
fn fail_fast_skips_the_rest() {
    let sandbox = Sandbox::with_cases(3);
    sandbox.write("inputs/2.ans", "no").run("--fail-fast").exits(1);
    assert_eq!(sandbox.columns("verdict"), ["AC", "WA", "SKIPPED"]);
}

#[test]
fn what_cannot_be_written_is_found_before_the_work() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write("file", "").run("-o file/below").refuses("file/below: ");
    sandbox.run("--report file/report.html").refuses("cannot write the report file/report.html");
    assert!(!sandbox.has("outputs/1.out"));
}

/// A limit on file size fails writes as a full disk does, and needs no privileges.
#[test]
#[cfg_attr(not(unix), ignore = "it needs ulimit")]
fn running_out_of_room_is_an_error_and_never_a_wrong_answer() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "small", "small").run("--cmd cat").exits(0);
    let before = sandbox.files("outputs");
    for size in [100_000, 3_000_000] {
        sandbox.write("inputs/1.in", "x".repeat(size));
        let ran = sandbox.shell("ulimit -f 8; caserun --cmd cat");
        ran.refuses("cannot write outputs/1.out: File too large");
        assert_eq!(sandbox.files("outputs"), before);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs /proc")]
fn a_file_that_cannot_be_read_is_one_error_row() {
    let sandbox = Sandbox::with_cases(1);
    sandbox
        .link("inputs/dangling.in", "nowhere")
        .link("inputs/loop", ".")
        .link("inputs/self.in", "self.in");
    // Even root cannot read this one.
    sandbox.link("inputs/unreadable.in", "/proc/self/mem").write("inputs/z.in", INPUT);
    sandbox.shell("mkfifo inputs/fifo.in inputs/z.ans").exits(0);
    sandbox.run("").exits(1).says("not a regular file").says("leads nowhere");
    let errors = ["dangling.in", "fifo.in", "loop", "self.in", "unreadable.in", "z.in"];
    assert_eq!(sandbox.columns("case verdict")[1..], errors.map(|case| format!("{case} ERROR")));
    sandbox.shell("rm inputs/unreadable.in; caserun --cmd 'echo 4 10'").says("1 AC, 5 ERROR");
    sandbox.run("list").exits(0);
}

#[test]
fn a_closed_stdout_still_gives_a_full_report() {
    let sandbox = Sandbox::with_cases(50);
    let (reader, stdout) = std::io::pipe().unwrap();
    drop(reader);
    let run = sandbox.command(CASERUN).arg("-v").stdout(stdout).spawn().unwrap();
    assert_eq!(Ran::wait_for(run).exits(0).stderr, "");
    assert_eq!(sandbox.columns("verdict"), ["AC"; 50]);
}

#[test]
#[cfg_attr(not(unix), ignore = "Windows allows no such names")]
fn names_and_output_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.case("=cmd()\x1B[2J", "@sum\x1B]0;title\x07\n", "-1").case("z", "-5\n", "-5");
    for arguments in [
        "-v",
        "list",
        "-v --cmd \"sh -c 'cat >&2; exit 1'\"",
        "-v --cmd cat",
        "report outputs/report.csv",
    ] {
        let ran = sandbox.run(arguments).says(r"=cmd()\x1B[2J.in");
        assert!(!ran.stdout.contains(['\x1B', '\x07']), "{}", ran.stdout);
    }
    assert_eq!(
        sandbox.columns("case answer"),
        [r"'=cmd()\x1B[2J.in '@sum\x1B]0;title\x07", "z.in -5"]
    );
}

#[test]
fn a_strangers_report_csv_is_refused_even_by_a_run_that_would_not_write_it() {
    let sandbox = Sandbox::with_cases(1);
    sandbox
        .write("outputs/report.csv", "grades")
        .run("--report other.csv")
        .refuses("holds report.csv");
    sandbox.run("--report outputs/report.csv").exits(0);
}

#[test]
#[cfg_attr(not(unix), ignore = "Windows allows no such names")]
fn a_name_with_no_room_for_out_is_one_error_row() {
    let sandbox = Sandbox::with_cases(1);
    sandbox.write(format!("inputs/{}", "a".repeat(253)), INPUT).run("").exits(1).says("too long");
    assert_eq!(sandbox.columns("verdict"), ["AC", "ERROR"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs signals")]
fn a_stalled_reader_does_not_hold_up_an_interrupt() {
    let sandbox = Sandbox::new();
    (0..1000).for_each(|number| _ = sandbox.case(&format!("{number:0200}"), INPUT, ANSWER));
    let mut run = sandbox.start("-v");
    eventually(|| sandbox.has(format!("outputs/{:0200}.out", 1)));
    sandbox.signal(&run, "TERM");
    assert_eq!(run.wait().unwrap().code(), Some(143));
    assert_eq!(sandbox.columns("verdict")[999], "SKIPPED");
}
