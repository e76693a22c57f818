//! Getting samples in: by hand, and from the browser extension.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

#[test]
fn added_tests_belong_to_their_source() {
    let sandbox = Sandbox::with_plays();
    sandbox
        .write("a.play", "say $in")
        .write("나 2.play", "say 7")
        .write("seven.md", "\u{FEFF}7\r\n");
    sandbox
        .run_with_stdin("add a.play --answer seven.md", "7")
        .exits(0)
        .says("tests/a_1.in and tests/a_1.ans");
    sandbox.run_with_stdin("add '나 2.play' --answer seven.md", "1\u{A0}2\r\n").exits(0);
    sandbox.run_with_stdin("add a.play --answer seven.md", "7\n").exits(0).says("a_1.in");
    sandbox.run_with_stdin("add a.play", "8").exits(0).says("tests/a_2.in, without an answer");
    assert_eq!(
        [sandbox.read("tests/나 2_1.in"), sandbox.read("tests/나 2_1.ans")],
        ["1 2\n", "7\n"]
    );
    sandbox.run("a.play '나 2.play'").exits(0);
    assert_eq!(
        sandbox.columns("case verdict"),
        ["tests/a_1.in AC", "tests/a_2.in UNCHECKED", "tests/나 2_1.in AC"]
    );

    sandbox.run_with_stdin("add a.play", "").refuses("nothing was added");
    sandbox.run("add absent.play").refuses("cannot read the source absent.play");
    sandbox.run("add seven.md").refuses("seven.md is no source");
    sandbox
        .write("1000.play", "")
        .run_with_stdin("add 1000.play", "1")
        .exits(0)
        .warns("get this one too");
}

#[test]
fn a_test_is_added_among_those_that_are_there_and_replaces_none() {
    let sandbox = Sandbox::with_plays();
    sandbox.write_all("a", &[("main.play", ""), ("1.in", "1"), ("2.out", "2"), ("3.txt", "3")]);
    sandbox.run_with_stdin("add a/main.play", "new").exits(0).says("Saved: a/4.in,");
}

struct Listening {
    child: Child,
    port: u16,
}

impl Listening {
    fn start(sandbox: &Sandbox) -> Self {
        let mut child = sandbox.start("add --listen 0");
        let mut line = String::new();
        BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { child, port: line.split([' ', '.']).nth(3).unwrap().parse().unwrap() }
    }

    /// Gives the status of the reply.
    fn send(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    }

    fn post(&self, headers: &str, body: &Value) -> String {
        let body = body.to_string();
        self.send(&format!(
            "POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }
}

const EXTENSION: &str =
    "Host: localhost:1\r\nOrigin: moz-extension://x\r\nContent-Type: application/json\r\n";

fn problem(name: &str, answer: &str, size: usize) -> Value {
    json!({
        "name": name, "url": "https://judge.example/1", "memoryLimit": 256, "timeLimit": 1500,
        "tests": [{ "input": "1\n", "output": answer }], "input": { "type": "stdin" },
        "batch": { "id": "x", "size": size },
    })
}

#[test]
fn a_contest_is_played_from_the_browser_with_one_command_for_each_solution() {
    let sandbox = Sandbox::with_plays();
    sandbox.write("b/sol.play", "say 2");
    let mut with_files = problem("순열 사이클", "3", 4);
    with_files["output"] = json!({ "type": "file", "fileName": "p.out" });
    let mut interactive = problem("Problem 4. Guess", "? 1", 4);
    interactive["interactive"] = true.into();
    let batch = [problem("A. One", "1", 4), problem("B - Two", "2", 4), with_files, interactive];
    for _ in 0..2 {
        let listening = Listening::start(&sandbox);
        batch.iter().for_each(|problem| assert_eq!(listening.post(EXTENSION, problem), "200"));
        Ran::wait_for(listening.child)
            .exits(0)
            .says("a/  A. One: 1 test, 1.50 s, 256 MiB")
            .says("Saved 4 problems");
    }
    assert!(!sandbox.has("a-2"));
    sandbox
        .write("a/sol.play", "say 1")
        .write("순열-사이클/sol.play", "write p.out 3")
        .write("4/sol.play", "");
    for folder in ["a", "b", "순열-사이클"] {
        sandbox.run(&format!("{folder}/sol.play")).exits(0).says("Passed");
        assert_eq!(sandbox.columns("case time_limit_ms"), ["sample-1.in 1500.000"]);
    }
    sandbox.run("4/sol.play").says("not checked");
}

#[test]
fn the_listener_writes_only_new_files_below_its_folder_and_no_command() {
    let sandbox = Sandbox::new();
    sandbox.write("a/tests/sample-1.in", "mine").write("b", "a file");
    let names = [
        "A. x",
        "B. x",
        "../../up",
        "/etc/x",
        "tests",
        "",
        "x\u{2028}\n[problem.custom]\ncommand = 'evil'",
    ];
    let listening = Listening::start(&sandbox);
    for name in names {
        let mut sent = problem(name, "1", names.len());
        sent["url"] = name.into();
        sent["input"] = json!({ "type": "file", "fileName": "x\"\ncommand = \"evil" });
        (sent["timeLimit"], sent["memoryLimit"]) = (json!(-1), json!(1e300));
        assert_eq!(listening.post(EXTENSION, &sent), "200");
    }
    Ran::wait_for(listening.child).exits(0).says("no time limit, no memory limit");
    assert_eq!(sandbox.read("a/tests/sample-1.in"), "mine");
    for folder in
        ["a-2", "b-2", "up", "etc-x", "problem-tests", "problem", "x-problem-custom-command-evil"]
    {
        let config = sandbox.read(format!("{folder}/config.toml"));
        let settings = Vec::from_iter(config.lines().filter(|line| !line.starts_with('#')));
        assert_eq!(settings, ["", "[problem.custom]"], "{config}");
        sandbox.run(&format!("list -c {folder}/config.toml")).exits(0).says("1 case");
    }
    assert_eq!(sandbox.files("").len(), 2 + 3 * names.len());
}

#[test]
fn the_listener_refuses_web_pages_and_too_much_and_goes_on() {
    let sandbox = Sandbox::new();
    let (listening, good) = (Listening::start(&sandbox), problem("A. x", "1", 1));
    let mut many = good.clone();
    many["tests"] = Value::from_iter(vec![good["tests"][0].clone(); 1001]);
    drop(TcpStream::connect(("127.0.0.1", listening.port)).unwrap());
    let replies = [
        listening.post(
            "Host: localhost\r\nOrigin: https://page.example\r\nContent-Type: text/plain\r\n",
            &good,
        ),
        listening.post(&EXTENSION.replace("localhost", "page.example"), &good),
        listening.post(EXTENSION, &many),
        listening.post(EXTENSION, &problem("A. x", "1", 501)),
        listening.post(EXTENSION, &json!([1])),
        listening.send("OPTIONS / HTTP/1.1\r\n\r\n"),
        listening.send("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n"),
    ];
    assert_eq!(replies, ["400"; 7]);
    assert!(sandbox.files("").is_empty());
    sandbox.run(&format!("add --listen {}", listening.port)).refuses("cannot listen on port");
    assert_eq!(listening.post("", &good), "200");
    Ran::wait_for(listening.child)
        .exits(0)
        .warns("it comes from a web page")
        .warns("larger than 16 MiB");
}
