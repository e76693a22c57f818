//! Ways in which a solver can use or abuse its limits.

use std::hint::black_box;
use std::io::{self, Write};
use std::process::{self, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

/// Prints `ok`, if it comes to an end.
pub fn indulge(habit: &str, amount: usize) {
    match habit {
        "ok" => {}
        "wrong" => print!("not "),
        "spin" => loop {
            black_box(0);
        },
        "work" => work(amount),
        "work-in-threads" => {
            (0..8).for_each(|_| thread::spawn(move || work(amount)).join().unwrap())
        }
        "children" => (0..5).for_each(|_| _ = myself(&format!("work {amount}")).status()),
        "hold-twice" => {
            let _other = myself(&format!("hold {amount}")).spawn();
            indulge("hold", amount);
        }
        "sleep" => thread::sleep(Duration::MAX),
        "allocate" => drop(black_box(vec![1_u8; amount << 20])),
        "hold" => {
            let _held = black_box(vec![1_u8; amount << 20]);
            thread::sleep(Duration::MAX);
        }
        "recurse" => drop(recurse(amount << 10)),
        "flood" => flood(io::stdout(), usize::MAX),
        "flood-stderr" => flood(io::stderr(), amount),
        "abort" => process::abort(),
        "exit" => process::exit(amount as i32),
        "escape" => escape(),
        _ => panic!("no such habit: {habit}"),
    }
    println!("ok");
}

/// Keeps this thread busy for about this many milliseconds of processor time, however many other
/// programs want the core: a long gap between two looks at the clock is not counted.
fn work(milliseconds: usize) {
    let mut left = Duration::from_millis(milliseconds as u64);
    while !left.is_zero() {
        let start = Instant::now();
        (0..10_000).for_each(|step| _ = black_box(step));
        left = left.saturating_sub(start.elapsed().min(Duration::from_micros(500)));
    }
}

fn myself(habit: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(habit.split(' '));
    command
}

/// Takes at least a kilobyte of stack for each level.
fn recurse(depth: usize) -> Option<Box<u8>> {
    let mut frame = [0_u8; 1024];
    black_box(&mut frame);
    if depth > 0 { black_box(recurse(depth - 1)) } else { None }
        .filter(|_| black_box(&frame)[0] == 0)
}

fn flood(mut stream: impl Write, mebibytes: usize) {
    let block = vec![b'x'; 1 << 20];
    (0..mebibytes).for_each(|_| stream.write_all(&block).unwrap());
}

/// Leaves a child in a process group of its own, holding standard output, and notes its id.
#[expect(clippy::zombie_processes)]
fn escape() {
    let mut command = myself("sleep");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let child = command.spawn().unwrap();
    std::fs::write("escaped.pid", format!("{}\n", child.id())).unwrap();
}
