//! Every rule of judging, with programs that only pretend to run.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::{Buffers, Halt, Judge, open};
use crate::build::Programs;
use crate::exec::{Executor, Failure, Job};
use crate::fs::Blob;
use crate::model::Verdict::{self, *};
use crate::model::*;
use crate::store::Scratch;

/// What the next program that is started will seem to do.
#[derive(Clone)]
struct Act {
    finish: Finish,
    stdout: &'static str,
    /// Names and contents of files for its feedback folder.
    feedback: Vec<(&'static str, &'static str)>,
}

fn exits(code: i32) -> Act {
    let finish = Finish {
        exit: Exit::Code(code),
        exceeded: None,
        wall: Duration::from_millis(3),
        cpu: Duration::from_millis(2),
        memory: 1 << 20,
        inherited_limit: None,
        stderr: Stderr::default(),
    };
    Act { finish, stdout: "", feedback: Vec::new() }
}

fn prints(stdout: &'static str) -> Act {
    exits(0).printing(stdout)
}

impl Act {
    fn printing(self, stdout: &'static str) -> Self {
        Self { stdout, ..self }
    }

    fn saying(mut self, stderr: &str) -> Self {
        self.finish.stderr.push(stderr.as_bytes());
        self
    }

    fn over(mut self, limit: Exceeded) -> Self {
        self.finish.exceeded = Some(limit);
        self
    }

    fn killed(mut self) -> Self {
        self.finish.exit = Exit::Signal("SIGSEGV".into());
        self
    }

    fn writing(mut self, name: &'static str, content: &'static str) -> Self {
        self.feedback.push((name, content));
        self
    }
}

/// Acts out a script. When that runs out, the run seems to be interrupted.
struct Fake<'a>(&'a mut VecDeque<Act>);

impl Executor for Fake<'_> {
    fn run(&mut self, job: &Job, _: Option<File>, out: &mut dyn Write) -> Result<Finish, Failure> {
        let act = self.0.pop_front().ok_or(Failure::Stopped)?;
        out.write_all(act.stdout.as_bytes()).unwrap();
        for (name, content) in act.feedback {
            std::fs::write(Path::new(&job.arguments[2]).join(name), content).unwrap();
        }
        Ok(act.finish)
    }
}

/// Any file that can be started will do, since it never is.
fn program() -> Program {
    let name = std::env::current_exe().unwrap().to_str().unwrap().to_owned();
    Program { name, arguments: Vec::new(), folder: None }
}

fn task() -> Task {
    let method = Method::Program(program());
    Task {
        solvers: vec![Solver { name: "mine".into(), method, expect: Verdicts::default() }],
        ..Task::new(ProblemName::Custom)
    }
}

fn checked_by(protocol: Protocol) -> Task {
    let time_limit = Duration::from_secs(1);
    let checker = CheckerProgram { protocol, program: program(), arguments: vec![], time_limit };
    Task { checker: CheckerSpec::Program(checker), ..task() }
}

fn try_case(
    task: &Task,
    input: &str,
    answer: Option<&str>,
    script: &[Act],
) -> Result<Outcome, Halt> {
    static PROGRAMS: std::sync::LazyLock<Programs> =
        std::sync::LazyLock::new(|| Programs::prepare([&self::task()]).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let scratch = Scratch::new(folder.path(), 0);
    let mut script = VecDeque::from(script.to_vec());
    let mut judge = Judge::new(Fake(&mut script), &PROGRAMS, &scratch);
    let mut tasks = Tasks::default();
    let case = Case {
        name: "1.in",
        path: "1.in".as_ref(),
        task: tasks.add(task.clone()),
        input: Blob::Bytes(input.as_bytes()),
        answer: answer.map(|answer| Blob::Bytes(answer.as_bytes())),
    };
    let mut buffers = Buffers::default();
    let outcome = match open(&tasks, &case, &mut buffers).and_then(|case| judge.examine(case)) {
        Ok(exam) => judge.judge(&exam, &task.solvers[0]).map(|judgement| judgement.outcome),
        Err(stop) => stop.into_outcome(),
    };
    drop(judge);
    assert!(script.is_empty(), "{} programs never ran", script.len());
    outcome
}

/// On the input `1`, whose answer is `2`.
fn outcome(task: &Task, script: &[Act]) -> Outcome {
    try_case(task, "1", Some("2"), script).unwrap()
}

fn verdict(task: &Task, script: &[Act]) -> Verdict {
    outcome(task, script).verdict()
}

#[test]
fn a_limit_outranks_a_crash_and_a_crash_outranks_the_output() {
    for (act, expected) in [
        (prints("2"), Accepted),
        (prints("3"), WrongAnswer),
        (exits(1).printing("2"), RuntimeError),
        (prints("2").killed(), RuntimeError),
        (prints("2").over(Exceeded::CpuTime), TimeLimit),
        (prints("2").killed().over(Exceeded::IdleTime), TimeLimit),
        (exits(1).over(Exceeded::Memory), MemoryLimit),
        (prints("2").over(Exceeded::Output), OutputLimit),
    ] {
        assert_eq!(verdict(&task(), &[act]), expected);
    }
}

#[test]
fn without_an_answer_nothing_is_accepted_and_no_checker_runs() {
    for task in [task(), checked_by(Protocol::Testlib)] {
        assert_eq!(try_case(&task, "1", None, &[prints("2")]).unwrap().verdict(), Unchecked);
    }
}

#[test]
fn an_interrupt_gives_no_verdict() {
    for script in [&[][..], &[prints("2")]] {
        let halt = try_case(&checked_by(Protocol::Testlib), "1", Some("2"), script);
        assert!(matches!(halt, Err(Halt::Cancelled)));
    }
}

#[test]
fn a_builtin_problem_validates_the_input_and_knows_the_answer() {
    let task = Task { problem: ProblemName::Builtin(BuiltinId::TierRank), ..task() };
    let verdict = |input, script: &[Act]| try_case(&task, input, None, script).unwrap().verdict();
    assert_eq!(verdict("7 1\nA 7\nA", &[prints("1 7")]), Accepted);
    assert_eq!(verdict("7 1\nA 7\nA", &[prints("1 6")]), WrongAnswer);
    assert_eq!(verdict("junk", &[]), Invalid);
}

#[test]
fn a_case_that_no_rule_matches_is_not_run() {
    assert_eq!(verdict(&Task { problem: ProblemName::Unmatched, ..task() }, &[]), Error);
}

#[test]
fn a_testlib_checker_is_understood() {
    let traceback = "Traceback (most recent call last):";
    for (checker, expected) in [
        (exits(0).saying("ok fine"), Accepted),
        (exits(0), Accepted),
        (exits(1).saying("wrong answer no"), WrongAnswer),
        (exits(2), WrongAnswer),
        (exits(4), WrongAnswer),
        (exits(8), WrongAnswer),
        (exits(3).saying("FAIL the jury is wrong"), Error),
        (exits(0).killed(), Error),
        (exits(0).over(Exceeded::CpuTime), Error),
        (exits(1).saying(traceback), Error),
        (prints("0.0\n").saying("translate:wrong"), Error),
    ] {
        assert_eq!(verdict(&checked_by(Protocol::Testlib), &[prints("2"), checker]), expected);
    }
}

#[test]
fn a_crash_report_that_a_checker_only_quotes_is_a_rejection() {
    let task = checked_by(Protocol::Testlib);
    let output = prints("Traceback (most recent call last):\n  File \"sol.py\", line 1\n");
    let quoting = exits(1).saying(&format!("expected 2, got:\n{}", output.stdout));
    assert_eq!(verdict(&task, &[output.clone(), quoting]), WrongAnswer);
    let own = exits(1).saying("Traceback (most recent call last):\n  File \"check.py\", line 9\n");
    assert_eq!(verdict(&task, &[output, own]), Error);
}

#[test]
fn a_kattis_checker_is_understood() {
    for (code, expected) in [(42, Accepted), (43, WrongAnswer), (0, Error), (1, Error)] {
        assert_eq!(verdict(&checked_by(Protocol::Kattis), &[prints("2"), exits(code)]), expected);
    }
}

#[test]
fn a_checkers_reason_is_found_wherever_it_is() {
    for checker in [
        exits(43).printing("the reason"),
        exits(43).saying(&format!("{}the reason", "noise ".repeat(20_000))),
        exits(43).writing("teammessage.txt", "the reason"),
        exits(43).writing("judgeerror.txt", "the reason").writing("judgemessage.txt", "no"),
    ] {
        let outcome = outcome(&checked_by(Protocol::Kattis), &[prints("2"), checker]);
        let Some(Cause::Rejected { message, .. }) = outcome.cause() else { panic!("{outcome:?}") };
        assert!(message.ends_with("the reason"), "{message}");
    }
}

#[test]
fn a_wrong_answer_gets_the_hint_that_fits() {
    let hint = |input, stdout| try_case(&task(), input, Some("2"), &[prints(stdout)]).unwrap().hint;
    assert_eq!(hint("1", "Enter n: 2\n"), Some(Hint::PromptBeforeAnswer));
    assert_eq!(hint("1", ""), Some(Hint::NothingPrinted));
    assert_eq!(hint("\u{FEFF}1", "0"), Some(Hint::ByteOrderMarkInInput));
    assert_eq!(hint("1", "12"), None);
}
