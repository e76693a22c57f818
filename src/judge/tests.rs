//! Every rule of judging, with programs that only pretend to run.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::{Buffers, Halt, Judge, load};
use crate::build::{Built, Programs, locate};
use crate::exec::{Executor, Failure, Launch, Managed, ManagedFinish, Pair, PairFinish, Side};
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
    /// Of an interactor.
    ends_first: bool,
}

fn exits(code: i32) -> Act {
    let exit = Exit::Code(code);
    let wall = Duration::from_millis(3);
    let cpu = Duration::from_millis(2);
    let stderr = Clipped::default();
    let finish =
        Finish { exit, exceeded: None, wall, cpu, memory: 1 << 20, inherited_limit: None, stderr };
    Act { finish, stdout: "", feedback: Vec::new(), ends_first: false }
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

    fn first(self) -> Self {
        Self { ends_first: true, ..self }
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
    fn run(
        &mut self,
        launch: &Launch,
        _: Option<File>,
        out: &mut dyn Write,
    ) -> Result<Finish, Failure> {
        let act = self.0.pop_front().ok_or(Failure::Stopped)?;
        out.write_all(act.stdout.as_bytes()).unwrap();
        for (name, content) in act.feedback {
            std::fs::write(Path::new(&launch.arguments[2]).join(name), content).unwrap();
        }
        Ok(act.finish)
    }

    fn run_pair(&mut self, pair: Pair<'_>) -> Result<PairFinish, (Side, Failure)> {
        let ends_first = self.0.get(1).is_some_and(|act| act.ends_first);
        let first = if ends_first { Side::Interactor } else { Side::Solver };
        let mut run = |launch| {
            self.run(launch, None, &mut std::io::sink()).map_err(|failure| (Side::Solver, failure))
        };
        Ok(PairFinish { solver: run(pair.solver)?, interactor: run(pair.interactor)?, first })
    }

    fn run_managed(&mut self, _: Managed<'_>) -> Result<ManagedFinish, (Side, Failure)> {
        Err((Side::Solver, Failure::Stopped))
    }
}

/// Any file that can be started will do, since it never is.
fn program() -> Program {
    let name = std::env::current_exe().unwrap().to_str().unwrap().to_owned();
    Program { name, ..Program::default() }
}

fn problem() -> Problem {
    Problem::new(ProblemName::Custom)
}

fn checked_by(protocol: Protocol) -> Problem {
    Problem { checker: Checker::Program(Helper::new(protocol, program()).into()), ..problem() }
}

fn try_case(
    problem: &Problem,
    input: &str,
    answer: Option<&str>,
    script: &[Act],
) -> Result<Outcome, Halt> {
    static PROGRAMS: std::sync::LazyLock<Programs> = std::sync::LazyLock::new(|| {
        let mut programs = Programs::default();
        programs
            .0
            .insert(program().clone(), Built::Ready(locate(&program(), &[], None).unwrap().into()));
        programs
    });
    let folder = tempfile::tempdir().unwrap();
    let scratch = Scratch::new(folder.path(), 0);
    let mut script = VecDeque::from(script.to_vec());
    let mut executor = Fake(&mut script);
    let mut judge = Judge {
        executor: &mut executor,
        programs: &PROGRAMS,
        scratch: &scratch,
        memory: None,
        users_folder: &<_>::default(),
    };
    let input = Blob::Bytes(input.as_bytes());
    let data = Data::Stored(input);
    let answer = answer.map(|answer| Blob::Bytes(answer.as_bytes()));
    let extra = CaseExtra::NONE;
    let case = Case { name: "1.in", path: "1.in".as_ref(), problem: 0, input: data, answer, extra };
    let mut buffers = Buffers::default();
    let loaded = load(std::slice::from_ref(problem), &case, input, &mut buffers);
    let outcome = match loaded.and_then(|case| judge.prepare(case, Role::Reference)) {
        Ok(ready) => judge
            .judge(&ready, &Solver::new("mine", Method::Program(program())))
            .map(|judgement| judgement.outcome),
        Err(stop) => stop.into_outcome(),
    };

    assert!(script.is_empty(), "{} programs never ran", script.len());
    outcome
}

/// On the input `1`, whose answer is `2`.
fn outcome(problem: &Problem, script: &[Act]) -> Outcome {
    try_case(problem, "1", Some("2"), script).unwrap()
}

fn verdict(problem: &Problem, script: &[Act]) -> Verdict {
    outcome(problem, script).verdict()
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
        assert_eq!(verdict(&problem(), &[act]), expected);
    }
}

#[test]
fn without_an_answer_nothing_is_accepted_and_no_checker_runs() {
    for problem in [problem(), checked_by(Protocol::Testlib)] {
        assert_eq!(try_case(&problem, "1", None, &[prints("2")]).unwrap().verdict(), Unchecked);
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
    let problem = Problem { name: ProblemName::Builtin(BuiltinId::TierRank), ..problem() };
    let verdict =
        |input, script: &[Act]| try_case(&problem, input, None, script).unwrap().verdict();
    assert_eq!(verdict("7 1\nA 7\nA", &[prints("1 7")]), Accepted);
    assert_eq!(verdict("7 1\nA 7\nA", &[prints("1 6")]), WrongAnswer);
    assert_eq!(verdict("junk", &[]), Invalid);
}

#[test]
fn a_case_that_no_rule_matches_is_not_run() {
    assert_eq!(verdict(&Problem { name: ProblemName::Unmatched, ..problem() }, &[]), Error);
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
    let problem = checked_by(Protocol::Testlib);
    let output = prints("Traceback (most recent call last):\n  File \"sol.py\", line 1\n");
    let quoting = exits(1).saying(&format!("expected 2, got:\n{}", output.stdout));
    assert_eq!(verdict(&problem, &[output.clone(), quoting]), WrongAnswer);
    let own = exits(1).saying("Traceback (most recent call last):\n  File \"check.py\", line 9\n");
    assert_eq!(verdict(&problem, &[output, own]), Error);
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
    let hint =
        |input, stdout| try_case(&problem(), input, Some("2"), &[prints(stdout)]).unwrap().hint;
    assert_eq!(hint("1", "Enter n: 2\n"), Some(Hint::PromptBeforeAnswer));
    assert_eq!(hint("1", ""), Some(Hint::NothingPrinted));
    assert_eq!(hint("\u{FEFF}1", "0"), Some(Hint::ByteOrderMarkInInput));
    assert_eq!(hint("1", "12"), None);
}

/// The verdict and the score, such as `PARTIAL 2.5`.
fn scored(protocol: Protocol, worth: Worth, checker: Act) -> String {
    let outcome = outcome(&Problem { worth, ..checked_by(protocol) }, &[prints("2"), checker]);
    let score = outcome.mark.map(|mark| format!(" {}", mark.score));
    format!("{}{}", outcome.verdict(), score.unwrap_or_default())
}

#[test]
fn every_protocol_gives_scores() {
    use Protocol::{Cms, Kattis, Testlib};
    let ten = Worth::UpTo(Score::whole(10));
    let open = Worth::Open { objective: Objective::Minimize, default: None };
    let points = |text: &str| exits(7).saying(&format!("a note\npoints {text} why"));
    let file = |name, text| exits(42).writing(name, text);
    for (protocol, worth, checker, expected) in [
        (Testlib, ten, points("10"), "AC 10"),
        (Testlib, ten, points("2.5"), "PARTIAL 2.5"),
        (Testlib, ten, points("0"), "WA 0"),
        (Testlib, ten, points("11"), "ERROR"),
        (Testlib, ten, points("points_info=x"), "ERROR"),
        (Testlib, ten, exits(0).saying("ok fine"), "AC 10"),
        (Testlib, Worth::Unstated, points("100"), "PARTIAL 100"),
        (Testlib, Worth::PercentOf(Score::whole(4)), points("50"), "PARTIAL 2"),
        (Testlib, ten, exits(0).saying("partially correct (0) no"), "WA 0"),
        (Testlib, ten, exits(1).saying("partially correct (1) some"), "PARTIAL 0.1"),
        (Testlib, Worth::Unstated, exits(100).saying("partially correct (100) all"), "AC 1"),
        (Testlib, open, points("0"), "AC 0"),
        (Testlib, open, exits(0), "ERROR"),
        (Kattis, ten, file("score.txt", "7\n"), "PARTIAL 7"),
        (Kattis, ten, file("score_multiplier.txt", "1"), "AC 10"),
        (Kattis, ten, file("score_multiplier.txt", "1.5"), "ERROR"),
        (Kattis, ten, file("score.txt", "nan"), "ERROR"),
        (Kattis, ten, file("score.txt", "1").writing("score_multiplier.txt", "1"), "ERROR"),
        (Kattis, ten, exits(43).writing("score.txt", "5"), "ERROR"),
        (Kattis, Worth::PassFail, file("score.txt", "1"), "ERROR"),
        (Cms, ten, prints("0.25\n"), "PARTIAL 2.5"),
        (Cms, Worth::Unstated, prints("1.0\n"), "AC 1"),
        (Cms, ten, prints("0.0\n"), "WA 0"),
        (Cms, ten, prints("fine\n"), "ERROR"),
        (Cms, ten, exits(1).printing("1.0\n"), "ERROR"),
        (
            Protocol::Score,
            open,
            prints("Score = 5\n").saying("MyScore = 1\nScore = 123\n"),
            "AC 123",
        ),
        (Protocol::Score, open, prints("bad move\nScore = 0\n"), "WA"),
        (Protocol::Score, open, prints("done\n"), "ERROR"),
        (Protocol::Score, open, prints("Score = inf\n"), "ERROR"),
        (Protocol::Score, open, prints("Score = 5\n").killed(), "ERROR"),
    ] {
        assert_eq!(scored(protocol, worth, checker.clone()), expected, "{:?}", checker.finish);
    }
}

#[test]
fn passes_go_on_until_the_checker_rules_and_no_further_than_allowed() {
    let again = || exits(42).writing("nextpass.in", "1");
    let problem = checked_by(Protocol::Kattis);
    assert_eq!(verdict(&problem, &[prints("a"), again(), prints("b"), exits(42)]), Accepted);
    assert_eq!(verdict(&problem, &[prints("a"), again(), prints("b"), exits(43)]), WrongAnswer);
    assert_eq!(verdict(&problem, &[prints("a"), again(), exits(1)]), RuntimeError);
    assert_eq!(verdict(&problem, &[prints("a"), again(), prints("b"), again()]), Error);
    assert_eq!(verdict(&problem, &[prints("a"), exits(43).writing("nextpass.in", "1")]), Error);
}

#[test]
fn an_interaction_is_ruled_in_the_order_of_problemtools() {
    let kind = Kind::Interactive(Helper::new(Protocol::Kattis, program()).into());
    let problem = Problem { kind, checker: Checker::Interactor, ..problem() };
    let slow = || exits(0).over(Exceeded::CpuTime);
    for (solver, interactor, expected) in [
        (exits(0), exits(42), Accepted),
        (exits(0), exits(43), WrongAnswer),
        (slow(), exits(0).first(), Error),
        (exits(1), exits(1), Error),
        (slow(), exits(43).first(), WrongAnswer),
        (exits(0).killed(), exits(43).first(), WrongAnswer),
        (slow(), exits(43), TimeLimit),
        (slow(), exits(42).first(), TimeLimit),
        (exits(1), exits(43), RuntimeError),
        (exits(1), exits(42).first(), RuntimeError),
        (exits(0).over(Exceeded::Deadlock), exits(1), TimeLimit),
    ] {
        // A failure runs once more, for its dialogue.
        let runs = if expected == Accepted { 1 } else { 2 };
        assert_eq!(verdict(&problem, &vec![[solver, interactor]; runs].concat()), expected);
    }
}

#[test]
fn a_validator_and_a_reference_come_before_the_solver() {
    let validator = Validator::new("", program(), &[0, 42]);
    let problem = Problem { validators: vec![validator], reference: Some(program()), ..problem() };
    let verdict = |script: &[Act]| try_case(&problem, "1", None, script).unwrap().verdict();
    assert_eq!(verdict(&[exits(42), prints("5"), prints("5")]), Accepted);
    assert_eq!(verdict(&[exits(0), prints("5"), prints("6")]), WrongAnswer);
    assert_eq!(verdict(&[exits(0), exits(1).printing("5")]), Error);
    assert_eq!(verdict(&[exits(3)]), Invalid);
    assert_eq!(verdict(&[exits(0).over(Exceeded::CpuTime)]), Error);
}
