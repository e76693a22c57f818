//! The cost of the run itself, against the least that it could be.

use std::fs;
use std::process::Command;

use crate::checkers::numbers;
use crate::harness::{Bench, CASERUN, medians, show};

/// Further cases are hard links to these, which spares the disk two thirds of a million-case run.
const DISTINCT_CASES: usize = 10_000;

/// Tier-rank cases in which `N` users fill one tier, so the answer is `1 N`.
fn write_tiny_cases(bench: &Bench, folder: &str, count: usize) {
    let folder = bench.path(folder);
    fs::create_dir(&folder).unwrap();
    for number in 1..=count {
        let users = (number - 1) % DISTINCT_CASES + 1;
        let input = format!("{users} 1\nGold 100%\nGold\n");
        for (extension, text) in [("in", input), ("ans", format!("1 {users}\n"))] {
            let [original, file] = [users, number].map(|n| folder.join(format!("{n}.{extension}")));
            if users == number { fs::write(file, text) } else { fs::hard_link(original, file) }
                .unwrap();
        }
    }
    bench.settle();
}

pub fn tiny_cases(bench: &Bench) {
    bench.compile("floor.c");
    write_tiny_cases(bench, "cases", 10_000);
    let floor = |round| {
        bench.settle();
        bench.time("./floor", &["cases", &format!("floor{round}")])
    };
    let caserun = |round| {
        bench.settle();
        bench.caserun(&format!("cases -o ours{round}"))
    };
    let [least, ours] = medians(9, [&floor, &caserun]);
    show("10,000 cases, new folder", ("floor", least), ("caserun", ours));
    let [least, ours] = medians(21, [&|_| floor(0), &|_| caserun(0)]);
    show("10,000 cases, outputs unchanged", ("floor", least), ("caserun", ours));
    bench.caserun("cases -o ours0 --expected floor0 --checker exact");
    bench.assert_all_accepted("ours0", 10_000);
}

pub fn commands(bench: &Bench) {
    bench.compile("spawn_floor.c");
    bench.compile("trivial.c");
    bench.shell(
        "mkdir cases; for i in $(seq 500); do echo $i >cases/$i.in; echo 1 >cases/$i.out; done",
    );
    let caserun = |_| bench.caserun("cases -o outputs --cmd ./trivial");
    caserun(0);
    bench.settle();
    let [least, ours] =
        medians(21, [&|_| bench.time("./spawn_floor", &["500", "./trivial"]), &caserun]);
    bench.assert_all_accepted("outputs", 500);
    show("500 commands, outputs unchanged", ("spawn_floor", least), ("caserun", ours));
    let readings = bench.column("outputs", "memory_kib");
    let [kib] = medians(readings.len(), [&|case| readings[case].parse().unwrap()]);
    println!("  memory reported for the trivial program: {:.1} MiB", kib / 1024.0);

    // Its entry point asks the network for a newer version, so the command is called directly.
    let oj = "import onlinejudge_command.main as oj; parser = oj.get_parser(); \
              exit(oj.run_program(parser.parse_args(['test', '-c', './trivial', '-d', 'cases']), parser))";
    let import = Command::new("python3").args(["-c", "import onlinejudge_command.main"]).output();
    if import.is_ok_and(|import| import.status.success()) {
        let [ours, theirs] = medians(3, [&caserun, &|_| bench.time("python3", &["-c", oj])]);
        show("500 commands", ("caserun", ours), ("oj test", theirs));
    } else {
        println!("  online-judge-tools is not installed, so `oj test` is not timed");
    }
}

pub fn parallel(bench: &Bench) {
    bench.compile("textbook_money.cpp");
    bench.caserun("gen money-copy markets --size max --count 60");
    bench.caserun("gen comeback-king contests --size max --count 40");
    bench.settle();
    for (work, arguments, count) in [
        ("40 Hard cases, built in", "contests", 40),
        ("60 cases through textbook_money", "markets --cmd ./textbook_money", 60),
    ] {
        let run = |jobs| bench.caserun(&format!("{arguments} -o outputs{jobs} -j {jobs}"));
        // Two runs that share nothing show how much a second core gives on this machine.
        let alone = format!("{} {arguments}", shell_words::quote(CASERUN));
        let pair = format!("{alone} -o left & {alone} -o right; wait $!");
        let [two, one, both] = medians(9, [&|_| run(2), &|_| run(1), &|_| bench.shell(&pair)]);
        bench.assert_all_accepted("outputs2", count);
        assert_eq!(
            bench.column("outputs1", "output_hash"),
            bench.column("outputs2", "output_hash")
        );
        show(work, ("-j 2", two), ("-j 1", one));
        show("two separate runs at once, each", ("half", both / 2.0), ("-j 1", one));
    }
}

pub fn million(bench: &Bench) {
    let [(small, _), (large, memory)] = [100_000, 1_000_000].map(|count| {
        write_tiny_cases(bench, &format!("cases{count}"), count);
        let figures = bench.caserun_with_memory(&format!("cases{count} -o outputs{count}"));
        bench.assert_all_accepted(&format!("outputs{count}"), count);
        figures
    });
    show("tiny cases, new folder, one run", ("100,000", small), ("1,000,000", large));
    println!("  peak memory for 1,000,000: {memory:.1} MiB");
}

/// This build against the one that `CASERUN_EARLIER` names.
pub fn against_earlier(bench: &Bench) {
    let earlier =
        std::env::var("CASERUN_EARLIER").expect("CASERUN_EARLIER names a caserun program");
    let race = |work: &str, rounds, arguments: &dyn Fn(usize) -> String| {
        let time = |program: &str, folder: &str, round| {
            let arguments = arguments(round).replace("OUT", folder);
            bench.settle();
            bench.time(program, &arguments.split(' ').collect::<Vec<_>>())
        };
        let [then, now] = medians(
            rounds,
            [&|round| time(&earlier, "then", round), &|round| time(CASERUN, "now", round)],
        );
        show(work, ("earlier", then), ("now", now));
    };
    write_tiny_cases(bench, "tiny", 10_000);
    race("tiny, new folder", 7, &|round| format!("tiny -o OUT{round}"));
    race("tiny, outputs unchanged", 31, &|_| "tiny -o OUT0".to_owned());
    bench.assert_all_accepted("now0", 10_000);

    bench.compile("trivial.c");
    bench.shell(
        "mkdir cases; for i in $(seq 500); do echo $i >cases/$i.in; echo 1 >cases/$i.out; done",
    );
    race("spawn", 21, &|_| "cases -o OUT --cmd ./trivial".to_owned());
    race("spawn, -j 2", 11, &|_| "cases -o OUT --cmd ./trivial -j 2".to_owned());
    bench.caserun("gen money-copy markets --size max --count 60");
    race("money", 21, &|_| "markets -o OUT-money".to_owned());

    bench.shell("cp markets/001*.in market");
    race("money, one case", 201, &|_| "solve money-copy market".to_owned());
    bench.caserun("gen comeback-king contests --size max");
    race("comeback", 21, &|_| "contests -o OUT-comeback".to_owned());
    bench.shell("mkdir long");
    fs::write(bench.path("long/1.ans"), numbers(&["\n"], 10_000_000)).unwrap();
    for (checker, gaps) in
        [("tokens", [" ", " \n"]), ("kattis", [" ", "  "]), ("lines", ["\n", " \n"])]
    {
        fs::write(bench.path("long/1.in"), numbers(&gaps, 10_000_000)).unwrap();
        race(checker, 15, &|_| format!("long -o OUT-long --cmd cat --checker {checker}"));
    }

    bench.shell("rm -r then[0-9] now[0-9]");
    write_tiny_cases(bench, "many", 100_000);
    race("100,000 tiny, outputs unchanged", 7, &|_| "many -o OUT-many".to_owned());
    let [then, now] = [&earlier, CASERUN].map(|program| {
        let (_, memory) = bench.with_memory(program, "many -o many-outputs");
        bench.shell("rm -r many-outputs");
        memory
    });
    println!("  peak memory for 100,000 cases: earlier {then:.1} MiB, now {now:.1} MiB");
}
