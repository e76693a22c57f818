//! A verdict depends neither on `-j`, nor on other load, nor on what caserun has inherited.

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use crate::sandbox::{Ran, Sandbox};

/// Runs its input as a script.
const OBEY: &str = "--cmd sh";

#[test]
fn sixteen_jobs_give_the_rows_of_one() {
    let kinds = [
        ("ok", "AC"),
        ("wrong", "WA"),
        ("abort", "RE"),
        ("hold 200", "MLE"),
        ("flood", "OLE"),
        ("work-in-threads 15", "AC"),
        ("children 15", "WA"),
        ("write tmp $pid; pause 20; if <tmp $pid say ok", "AC"),
    ];
    let slow_kinds = [("spin", "TLE"), ("sleep", "TLE")];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let drawn = (0..40).map(|_| kinds[random.next_u32() as usize % kinds.len()]);
    let cases: Vec<_> = drawn.chain(slow_kinds).collect();
    let sandbox = Sandbox::new();
    for (number, (script, _)) in cases.iter().enumerate() {
        sandbox.case(&number.to_string(), script, "ok");
    }
    for jobs in [1, 16] {
        sandbox.run(&format!(
            "--cmd misbehave -j {jobs} --time-limit 800ms --memory-limit 48MiB --output-limit 1MiB"
        ));
        assert!(
            sandbox.columns("verdict").iter().eq(cases.iter().map(|(_, verdict)| verdict)),
            "-j {jobs}"
        );
    }
}

#[test]
fn programs_that_share_a_file_are_judged_alone() {
    let sandbox = Sandbox::new();
    (0..12).for_each(|number| {
        _ = sandbox.case(&number.to_string(), number.to_string(), number.to_string())
    });
    sandbox
        .run("--cmd \"misbehave 'write tmp.txt $in; pause 200; say <tmp.txt'\" -j 4")
        .exits(0)
        .warns("it ran alone");
}

#[test]
fn people_are_shown_the_time_that_the_limit_judges() {
    let sandbox = Sandbox::new();
    let header = "case,problem,solver,verdict,wall_ms,cpu_ms\n";
    sandbox.write("idle.csv", format!("{header}1.in,p,s,AC,30,28"));
    sandbox.write("busy.csv", format!("{header}1.in,p,s,AC,211,28"));
    sandbox.run("diff idle.csv busy.csv").says("no changes");
    assert!(!sandbox.run("report busy.csv").says("28.0 ms").stdout.contains("211"));
}

#[test]
#[cfg_attr(
    any(not(target_os = "linux"), portable),
    ignore = "it needs GNU env, and Linux's view of orphans"
)]
fn an_ignored_sigchld_hides_neither_an_exit_nor_a_childs_time() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "echo ok", "ok");
    sandbox.shell(&format!("exec env --ignore-signal=CHLD caserun {OBEY}")).exits(0);
    sandbox.case("1", "exec env --ignore-signal=CHLD misbehave children 200", "ok");
    sandbox.run(&format!("{OBEY} --time-limit 500ms")).exits(1).says("over the time limit");
}

/// Starts a run, and gives the ids of caserun, its supervisor and the solver, which then waits.
fn waiting_job(sandbox: &Sandbox) -> (std::process::Child, [u32; 3]) {
    sandbox.case(
        "1",
        "echo $PPID >supervisor.pid; echo $$ >solver.pid; read -r word <go; echo $word",
        "ok",
    );
    sandbox.shell("mkfifo go").exits(0);
    let run = sandbox.start(&format!("{OBEY} --time-limit 1s"));
    let ids = [run.id(), sandbox.pid_in("supervisor.pid"), sandbox.pid_in("solver.pid")];
    (run, ids)
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs signals")]
fn a_job_that_is_suspended_as_a_whole_loses_no_time() {
    let sandbox = Sandbox::new();
    let (run, [caserun, supervisor, solver]) = waiting_job(&sandbox);
    let all = format!("{caserun} {supervisor} {solver}");
    sandbox
        .shell(&format!("kill -STOP {all}; sleep 3.5; kill -CONT {all}; sleep .1; echo ok >go"))
        .exits(0);
    Ran::wait_for(run).exits(0);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs signals")]
fn a_job_that_is_ended_as_a_whole_is_skipped() {
    let sandbox = Sandbox::new();
    let (run, [caserun, supervisor, solver]) = waiting_job(&sandbox);
    sandbox.shell(&format!("kill {solver} {supervisor}; kill {caserun}")).exits(0);
    Ran::wait_for(run).exits(143);
    assert_eq!(sandbox.columns("verdict"), ["SKIPPED"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux's ulimit")]
fn an_inherited_limit_is_worked_around_or_named() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "misbehave recurse 60", "ok");
    sandbox
        .shell(&format!("ulimit -s 8192; caserun {OBEY}"))
        .exits(1)
        .says("`ulimit -s` holds its stack to 8 MiB");
    // Each thread of a C program maps a stack as large as this.
    sandbox.case("1", "[ $(ulimit -s) -lt 400000 ] && echo ok", "ok");
    sandbox.shell(&format!("ulimit -v 4000000; caserun {OBEY}")).exits(0);
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs a shell")]
fn a_reference_or_a_validator_with_a_scratch_file_gives_the_verdicts_of_one_job() {
    let sandbox = Sandbox::new();
    (1..=6).for_each(|number| _ = sandbox.write(format!("inputs/{number}.in"), number.to_string()));
    sandbox.write("ref", "cat >scratch; sleep 0.05; cat scratch");
    sandbox.write("valid", "x=$(cat); echo $x >scratch; sleep 0.05; grep -q $x scratch");
    for helper in ["--ref 'sh ref'", "--validator 'sh valid' --ref cat"] {
        sandbox.run(&format!("--cmd cat -j 6 {helper}")).exits(0).says("6 AC");
    }
}
