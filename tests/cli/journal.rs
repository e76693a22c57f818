//! `--failed` trusts an earlier result only while everything that decided it is unchanged.

use std::fs;

use proptest::prelude::*;

use crate::sandbox::{Ran, Sandbox, seeded};

/// Copies its input, and notes each run.
const SOLVER: &str = "append runs $in; say $in";
const JOURNAL: &str = "outputs/.caserun-journal";

fn three_passes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .case("1", "a\n", "a")
        .case("2", "b\n", "b")
        .case("3", "c\n", "c")
        .write("sol.play", SOLVER);
    sandbox.run("--cmd 'misbehave do sol.play'").exits(0);
    sandbox
}

/// The inputs that `--failed` runs, in order, and its verdicts.
fn again(sandbox: &Sandbox, flags: &str) -> (String, String) {
    sandbox.write("runs", "").run(&format!("--cmd 'misbehave do sol.play' --failed {flags}"));
    (sandbox.read("runs").replace('\n', ""), sandbox.columns("verdict").join(" "))
}

#[track_caller]
fn assert_again(sandbox: &Sandbox, flags: &str, runs: &str, verdicts: &str) {
    assert_eq!(again(sandbox, flags), (runs.to_owned(), verdicts.to_owned()));
}

#[test]
fn only_what_a_change_affects_runs_again() {
    let sandbox = three_passes();
    assert_again(&sandbox, "", "", "AC AC AC");
    assert_again(sandbox.write("sol.play", SOLVER), "", "", "AC AC AC");
    assert_again(sandbox.write("inputs/2.in", "x\n"), "", "x", "AC WA AC");
    assert_again(sandbox.write("sol.play", format!("{SOLVER} ")), "", "xac", "AC WA AC");
    fs::remove_file(sandbox.path("outputs/3.out")).unwrap();
    assert_again(sandbox.write("outputs/1.out", "edited"), "", "xac", "AC WA AC");
    assert_eq!(again(&sandbox, "--output-limit 1B").1, "OLE OLE OLE");
}

#[test]
fn a_changed_answer_or_checker_is_checked_again_without_a_run() {
    let sandbox = three_passes();
    assert_again(sandbox.write("inputs/3.ans", "no"), "", "", "AC AC WA");
    assert_again(sandbox.write("inputs/3.ans", "c\n"), "", "", "AC AC AC");
    assert_again(&sandbox, "--checker exact", "", "WA WA AC");
    let checker = "--checker testlib --checker-cmd 'misbehave do check.play' --checker-args code";
    sandbox.write("check.play", "exit <$4");
    assert_again(sandbox.write("code", "0"), checker, "", "AC AC AC");
    assert_again(sandbox.write("code", "1"), checker, "", "WA WA WA");
}

#[test]
fn a_result_belongs_to_a_program_and_not_to_its_name() {
    let sandbox = three_passes();
    assert_eq!(again(&sandbox, "--cmd false").1, "AC RE AC RE AC RE");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn a_file_that_a_shell_command_names_is_a_part_of_the_program() {
    let sandbox = three_passes();
    sandbox.write("sol.sh", "cat");
    sandbox.run("--cmd \"sh -c 'sh ./sol.sh|cat'\"").exits(0);
    sandbox.write("sol.sh", "").run("--cmd \"sh -c 'sh ./sol.sh|cat'\" --failed").exits(1);
}

#[test]
fn a_program_that_changes_during_the_run_is_credited_with_nothing_after_that() {
    let sandbox = three_passes();
    let changing = "append runs $in; say $in; if $in b if-file new rename new sol.play";
    sandbox.write("sol.play", changing).write("new", SOLVER);
    sandbox.run("--cmd 'misbehave do sol.play'").exits(0).warns("sol.play changed during the run");
    assert_again(sandbox.write("sol.play", changing), "", "bc", "AC AC AC");
}

#[test]
fn finished_cases_outlive_a_kill_even_behind_an_unfinished_one() {
    let sandbox = three_passes();
    sandbox.write("sol.play", format!("{SOLVER}; if $in a if-file hang sleep"));
    let mut run =
        sandbox.write("hang", "").start("--cmd 'misbehave do sol.play' -j 2 --time-limit 1h");
    crate::sandbox::eventually(|| sandbox.read(JOURNAL).lines().count() == 6);
    run.kill().unwrap();
    Ran::wait_for(run);
    fs::remove_file(sandbox.path("hang")).unwrap();
    assert_again(&sandbox, "--time-limit 1h", "a", "AC AC AC");
}

#[test]
fn a_damaged_journal_costs_only_time() {
    let sandbox = three_passes();
    let journal = sandbox.read(JOURNAL);
    assert_again(sandbox.write(JOURNAL, &journal[..journal.len() - 9]), "", "c", "AC AC AC");
    assert_again(&sandbox, "", "", "AC AC AC");
    assert_again(sandbox.write(JOURNAL, b"\xFF\0 junk"), "", "abc", "AC AC AC");
    sandbox.write(JOURNAL, "caserun journal 2\n").run("--cmd cat").refuses("of a later caserun");
    sandbox
        .remove(JOURNAL)
        .remove("outputs/.caserun")
        .run("--cmd cat --failed")
        .refuses("`touch outputs/.caserun`");
    assert_again(sandbox.write("outputs/.caserun", ""), "", "abc", "AC AC AC");
}

#[test]
fn the_journal_stays_bounded() {
    let sandbox = three_passes();
    let journal = sandbox.read(JOURNAL);
    let (header, lines) = journal.split_once('\n').unwrap();
    let of_gone_cases: String = (0..3000)
        .map(|slot| format!("{slot:016x}{}\n", &lines.lines().next().unwrap()[16..]))
        .collect();
    sandbox.write(JOURNAL, format!("{header}\n{}{of_gone_cases}", lines.repeat(100)));
    assert_again(&sandbox, "", "", "AC AC AC");
    assert_eq!(sandbox.read(JOURNAL), journal);
}

#[derive(Clone, Debug)]
enum Edit {
    Program(&'static str),
    Input(u8, &'static str),
    Answer(u8, Option<&'static str>),
    Limit(&'static str),
    Checker(&'static str),
    /// A run, with `--failed` or without, that is killed or hung up on when it reaches this input.
    Interruption(bool, &'static str, &'static str),
    Run(bool),
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    use prop::sample::select;
    let words = || select(&["a", "A", "bbb"][..]);
    let programs = ["say $in", "print $in", "say a", "if $in A exit 1; say $in"];
    let edit = prop_oneof![
        select(programs.to_vec()).prop_map(Edit::Program),
        (0..4_u8, words()).prop_map(|(case, word)| Edit::Input(case, word)),
        (0..4_u8, prop::option::of(words())).prop_map(|(case, word)| Edit::Answer(case, word)),
        select(&["1MiB", "2B"][..]).prop_map(Edit::Limit),
        select(&["tokens", "exact", "kattis"][..]).prop_map(Edit::Checker),
        (any::<bool>(), select(&["KILL", "HUP"][..]), words())
            .prop_map(|(f, s, w)| Edit::Interruption(f, s, w)),
        any::<bool>().prop_map(Edit::Run),
        any::<bool>().prop_map(Edit::Run),
    ];
    prop::collection::vec(edit, 3..12)
}

fn write_program(sandbox: &Sandbox, body: &str) {
    let hangs = "if $in <stop-at write reached; if $in <stop-at sleep";
    sandbox.write("sol.play", format!("{hangs}; {body}"));
}

fn interrupt(sandbox: &Sandbox, flags: &str, signal: &str, word: &str) {
    let mut run = sandbox.write("stop-at", word).start(flags);
    while run.try_wait().unwrap().is_none() && !sandbox.has("reached") {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    if sandbox.has("reached") {
        if cfg!(unix) {
            sandbox.signal(&run, signal)
        } else {
            run.kill().unwrap()
        }
        sandbox.remove("reached");
    }
    Ran::wait_for(run);
    sandbox.remove("stop-at");
}

proptest! {
    #![proptest_config(seeded(crate::sandbox::repetitions().clamp(8, 60) as u32))]

    #[test]
    fn after_any_history_failed_reports_what_a_full_run_does(edits in edits()) {
        let sandbox = Sandbox::new();
        (0..4).for_each(|case| _ = sandbox.case(&case.to_string(), "a", "a"));
        write_program(&sandbox, "say $in");
        let mut limit = "1MiB";
        let mut checker = "tokens";
        let flags = |limit, checker, failed: bool| {
            let failed = if failed { "--failed" } else { "" };
            format!("--cmd 'misbehave do sol.play' --output-limit {limit} --checker {checker} {failed}")
        };
        sandbox.run(&flags(limit, checker, false)).exits(0);
        for edit in edits {
            match edit {
                Edit::Program(body) => write_program(&sandbox, body),
                Edit::Input(case, word) => _ = sandbox.write(format!("inputs/{case}.in"), word),
                Edit::Answer(case, Some(word)) => _ = sandbox.write(format!("inputs/{case}.ans"), word),
                Edit::Answer(case, None) => _ = fs::remove_file(sandbox.path(format!("inputs/{case}.ans"))),
                Edit::Limit(new) => limit = new,
                Edit::Checker(new) => checker = new,
                Edit::Run(failed) => _ = sandbox.run(&flags(limit, checker, failed)),
                Edit::Interruption(failed, signal, word) => {
                    interrupt(&sandbox, &flags(limit, checker, failed), signal, word);
                }
            }
        }
        let resumed = sandbox.run(&flags(limit, checker, true));
        let full = sandbox.run(&format!("{} -o full", flags(limit, checker, false)));
        let columns = "case problem solver verdict answer message details output_hash";
        prop_assert_eq!(sandbox.columns(columns), sandbox.columns_of("full/report.csv", columns));
        prop_assert_eq!((resumed.code, sandbox.outputs("outputs")), (full.code, sandbox.outputs("full")));
    }
}
