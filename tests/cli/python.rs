//! Helpers in Python that are forked, and Pythons behind a shim. A solution is never forked, so it shows
//! what a plain start does.

use std::collections::HashSet;

use crate::sandbox::{Sandbox, is_alive};

/// Runs its input as code.
const OBEYING: &str = "import math, os, random, sys\nexec(sys.stdin.read())\n";

/// Cases `10.in` and so on, without answers. The first helper to run is started plainly, so it gets a case of its own.
fn with_programs(programs: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (number, program) in (10..).zip(["print(0)"].iter().chain(programs)) {
        sandbox.write(format!("inputs/{number}.in"), program);
    }
    sandbox.write("code/obey.py", OBEYING);
    sandbox
}

#[test]
fn a_forked_reference_prints_what_a_plain_start_prints() {
    let programs = [
        "print(sys.argv, sys.path, __name__, __file__, __spec__, __doc__, type(__loader__), sorted(globals()))",
        "print(getattr(sys, 'orig_argv', 0), sys.flags, sys.modules['__main__'].__dict__ is globals())",
        "print(sorted(os.environ.items()), os.listdir('/proc/self/fd'), os.getpgid(0) == os.getpid())",
        "print([(s.name, s.encoding, s.errors, s.seekable(), s.isatty()) for s in (sys.stdin, sys.stdout, sys.stderr)])",
        "import resource as r; print(r.getrlimit(r.RLIMIT_CORE), sys.getrecursionlimit())",
        "math.pi = 3; random.seed(1); print(random.random())",
        "print(math.pi, len({random.random(), random.Random(1).random()}))",
        "file = open(1, 'w', closefd=False); file.write('never closed')",
        "sys.stdout = open(1, 'w', closefd=False); print('replaced')",
        "class A:\n def __del__(self): print('deleted')\na = A()",
        "import atexit; atexit.register(print, 'at exit')",
        "import threading, time; threading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()",
        "print('한글'); sys.exit()",
        "print(1); sys.stdout.close()",
        "import beside; print(beside.VALUE)",
        "import subprocess; subprocess.run(['echo', 'child'])",
    ];
    let sandbox = with_programs(&programs);
    sandbox.write("code/beside.py", "VALUE = 7");
    for program in ["code/obey.py", "'python3 -u code/obey.py a \"b c\"'"] {
        let solver = if program.contains(' ') { "--cmd" } else { "--source" };
        let line = format!(
            "unset PYTHONUNBUFFERED; caserun inputs {solver} {program} --ref {program} --checker exact"
        );
        sandbox.shell(&line).exits(0).says("17 AC");
    }
}

#[test]
fn a_helper_is_forked_with_fresh_random_numbers_and_a_solution_is_not() {
    let sandbox = Sandbox::new();
    let note = |file: &str| {
        let path = sandbox.path(file);
        format!(
            "import os, random\nprint(os.getppid(), random.random(), file=open({path:?}, 'a'))\nprint(1)"
        )
    };
    sandbox.write("gen/gen.py", note("helper.txt")).write("sol/sol.py", note("solution.txt"));
    sandbox.run("stress sol/sol.py --gen gen/gen.py --ref cat --count 6 -j 1").exits(0);
    let distinct = |file: &str, column: usize| {
        let text = sandbox.read(file);
        HashSet::<_>::from_iter(text.lines().map(|line| line.split(' ').nth(column))).len()
    };
    assert_eq!(
        [distinct("helper.txt", 0), distinct("helper.txt", 1), distinct("solution.txt", 0)],
        [2, 6, 1]
    );
}

#[test]
fn a_forked_helper_fails_as_a_plain_one_does() {
    let failures = ["1 / 0", "sys.exit('no good')", "sys.exit(259)", "os.abort()", "os._exit(7)"];
    let sandbox = with_programs(&failures);
    let one_by_one = |number| {
        sandbox
            .run(&format!("inputs --filter {number}.in --cmd cat --validator code/obey.py"))
            .exits(1);
        sandbox.columns("verdict message").remove(0)
    };
    let plain = Vec::from_iter((11..11 + failures.len()).map(one_by_one));
    sandbox.run("inputs --cmd cat --validator code/obey.py").exits(1);
    assert_eq!(sandbox.columns("verdict message")[1..], plain);
}

#[test]
fn a_forked_helper_keeps_to_its_limits_and_leaves_nothing() {
    let sandbox = Sandbox::new();
    let orphan = format!(
        "import subprocess as s; print(s.Popen(['sleep', '99'], start_new_session=True).pid, file=open({:?}, 'w'))",
        sandbox.path("pid")
    );
    let programs = [
        "",
        "",
        "while True: pass",
        "import time; time.sleep(99)",
        &orphan,
        "os.kill(os.getppid(), 9)",
        "",
    ];
    programs
        .iter()
        .zip(1..)
        .for_each(|(program, number)| _ = sandbox.case(&number.to_string(), program, ""));
    sandbox.write("check.py", "import os, sys\nexec(open(sys.argv[1]).read())");
    sandbox
        .run(
            "inputs --cmd true --checker testlib --checker-cmd check.py --checker-time-limit 500ms",
        )
        .exits(1);
    let mut verdicts = sandbox.columns("verdict");
    verdicts.remove(5);
    assert_eq!(verdicts, ["AC", "AC", "ERROR", "ERROR", "AC", "AC"]);
    assert!(!is_alive(sandbox.pid_in("pid")));
}

#[test]
fn a_module_of_the_users_is_never_imported_ahead() {
    for name in ["random", "resource"] {
        let sandbox = with_programs(&[&*format!("import {name}"); 2]);
        sandbox.write(format!("code/{name}.py"), "print('my own')");
        sandbox.run("inputs code/obey.py --ref code/obey.py").exits(0).says("3 AC");
    }
}

#[test]
fn a_result_is_not_reused_once_the_python_of_a_shebang_has_changed() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "", "1").write("bin/python3", "").write("sol", "#!/usr/bin/env python3\n");
    for (printed, code) in [(1, 0), (2, 1)] {
        sandbox.script("bin/python3", &format!("echo {printed}"));
        sandbox
            .shell("chmod +x sol; PATH=$PWD/bin:$PATH; caserun inputs --cmd ./sol --failed")
            .exits(code);
    }
}

#[test]
fn a_shim_is_asked_once_and_a_wrapper_with_flags_stays() {
    let sandbox = Sandbox::new();
    (1..=3).for_each(|number| _ = sandbox.case(&number.to_string(), "", "set 0"));
    let code =
        "#!/usr/bin/env python3\nimport os, sys\nprint(os.environ['BY_SHIM'], sys.flags.optimize)";
    sandbox.write("sol.py", code).write("shims/python3", "");
    let run = |flags: &str, solver: &str| {
        let shim = format!(
            "echo >>{:?}; export BY_SHIM=set; exec \"$REAL\" {flags} \"$@\"",
            sandbox.path("notes")
        );
        sandbox.script("shims/python3", &shim).write("notes", "");
        let real = "export REAL=$(python3 -c 'import sys; print(sys.executable)')";
        let ran = sandbox.shell(&format!(
            "{real}; chmod +x sol.py; PATH=$PWD/shims:$PATH; caserun inputs {solver}"
        ));
        (ran, sandbox.read("notes").len())
    };
    for solver in ["sol.py", "--cmd 'python3 sol.py'", "--cmd ./sol.py"] {
        let (ran, starts) = run("", solver);
        ran.exits(0).says("3 AC");
        assert_eq!(starts, 1, "{solver}");
    }
    run("-O", "sol.py").0.exits(1).says("\"set 1\"");
}
