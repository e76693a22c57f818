use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;

use super::csv_write::CsvWriter;
use super::diff::{self, Kind, Noise};
use super::limit_range::LimitRange;
use super::{Extent, Row, Summary, Tallies, csv_read, html, junit, markdown};
use crate::model::{Claim, Verdict, Verdicts};
use crate::seeded;
use crate::text::show;

/// A report as the first release wrote it. Every later release must read it whole.
const VERSION_1: &str = "\
case,problem,solver,verdict,wall_ms,cpu_ms,memory_kib,exit,answer,message,time_limit_ms,expect,output_hash
'=가.in,sum,slow,TLE,1234.500,1.250,20480,SIGKILL,-5,\"over, by far\",1000.000,WA TLE,c0123456789abcde
";

fn row(case: &str, problem: &str, solver: &str, verdict: Verdict) -> Row {
    Row::blank([case, problem, solver], verdict)
}

fn version_1_row() -> Row {
    Row {
        wall: Some(Duration::from_micros(1_234_500)),
        cpu: Some(Duration::from_micros(1250)),
        memory_kib: Some(20480),
        exit: "SIGKILL".into(),
        answer: "-5".into(),
        message: "over, by far".into(),
        time_limit: Some(Duration::from_secs(1)),
        claim: Claim::expecting(Verdicts::of(&[Verdict::TimeLimit, Verdict::WrongAnswer])),
        output_hash: "c0123456789abcde".into(),
        ..row("=가.in", "sum", "slow", Verdict::TimeLimit)
    }
}

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Row>, String> {
    let rows = csv_read::parse(Path::new("r.csv"), text.as_ref()).map_err(|e| e.to_string())?;
    Ok(rows.into_iter().map(|(row, _)| row).collect())
}

fn to_csv(row: &Row) -> String {
    let mut writer = CsvWriter::new(Vec::new(), false).unwrap();
    writer.write(row).unwrap();
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

fn render(write: super::reporter::Draw, rows: &[Row]) -> String {
    let summary = Summary::of_run(Tallies::of(rows, Extent::AllRows));
    let mut text = Vec::new();
    write(&mut text, &summary, rows).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn the_first_formats_columns_are_still_written_first() {
    let written = to_csv(&version_1_row());
    assert_eq!(written.lines().count(), 2);
    assert!(written.lines().zip(VERSION_1.lines()).all(|(new, old)| new.starts_with(old)));
}

#[test]
fn cells_are_quoted_as_the_csv_crate_would() {
    for text in ["plain", "a,b", "say \"hi\"", "\"", "two\nlines", "a\rb", " 가 ", "a;b", "a'b"] {
        let written = to_csv(&Row { message: text.into(), ..version_1_row() });
        let reader = (csv::ReaderBuilder::new().has_headers(false)).from_reader(written.as_bytes());
        let records: Vec<_> = reader.into_records().map(Result::unwrap).collect();
        assert_eq!(&records[1][9], text);
        let mut writer = csv::Writer::from_writer(Vec::new());
        records.iter().for_each(|record| writer.write_record(record).unwrap());
        assert_eq!(written.as_bytes(), writer.into_inner().unwrap());
    }
}

#[test]
fn the_first_format_is_read() {
    assert_eq!(read(VERSION_1).unwrap(), [version_1_row()]);
}

#[test]
fn a_report_saved_by_a_spreadsheet_reads_the_same() {
    let european = "\u{FEFF}sep=;\r\nResults;;\r\n\
        Notes;Verdict;Case;problem;solver;wall_ms;cpu_ms;memory_kib;exit;answer;message;time_limit_ms;expect;output_hash\r\n\
        ;;;;\r\n\r\n\
        see me;tle;=가.in;sum;slow;1.234,5;1,250;20.480;SIGKILL;-5;over, by far;1.000;WA TLE;c0123456789abcde;;\r\n";
    let spaced =
        VERSION_1.replace(", ", "~").replace(',', ", ").replace(", \"", ",\"").replace('~', ", ");
    let grouped = VERSION_1.replace("1234.500", "\"1,234.5\"").replace("1000.000", "\"1,000\"");
    let utf16: Vec<_> =
        format!("\u{FEFF}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let old_mac = VERSION_1.replace('\n', "\r");
    for saved in
        [european.into(), grouped.into_bytes(), spaced.into_bytes(), old_mac.into_bytes(), utf16]
    {
        assert_eq!(read(saved).unwrap(), [version_1_row()]);
    }
}

#[test]
fn a_damaged_report_gets_its_line_and_cause() {
    let header = "case,problem,solver,verdict,wall_ms\n";
    let damaged = [
        ("hello\n".to_owned(), "r.csv:1: this is no CSV report"),
        ("case,problem,solver\n".to_owned(), "r.csv:1: the header has no `verdict` column"),
        (format!("{header}\n\na,p,s,OK,1"), "r.csv:4: unknown verdict \"OK\""),
        (format!("{header}a,p,s,AC,fast"), "r.csv:2: wall_ms \"fast\" is not a number"),
        (format!("{header}a,p,s,AC,\"1,234\""), "r.csv:2: wall_ms \"1,234\" is ambiguous"),
        (format!("{header}a,p,s,AC,1,5"), "r.csv:2: the row has 6 cells"),
        (format!("{header}a,p,s,AC,1\nb,p"), "r.csv:3: the `solver` cell is empty"),
    ];
    for (text, complaint) in damaged {
        let message = read(&text).unwrap_err();
        assert!(message.starts_with(complaint), "{message}");
    }
    let message = read([header.as_bytes(), b"\xB0\xA1,p,s,AC,1"].concat()).unwrap_err();
    assert!(message.contains(":2:1: the report is not in UTF-8"));
}

#[test]
fn diff_sorts_each_change_into_its_kind() {
    let header = "case,problem,solver,verdict,wall_ms,output_hash";
    let rows = |lines: &str| read(format!("{header}\n{lines}")).unwrap();
    let old = rows(
        "a,p,x,AC,1,h\nb,p,x,WA,1,h\nc,p,x,AC,1,h\nd,p,x,AC,20,h\ne,p,x,AC,1,h\nf,p,x,AC,1,h\ng,p,x,WA,1,h",
    );
    let new = rows(
        "a,p,y,WA,1,i\nb,p,y,AC,1,i\nc,p,y,AC,9,i\nd,p,y,AC,31,h\nf,p,y,SKIPPED\ng,p,y,UNCHECKED,1,h\nh,p,y,AC,1,h",
    );
    let changes =
        diff::compare(&old, &new, &Noise { ratio: 1.5, floor: Duration::from_millis(10) });
    let found: Vec<_> =
        changes.changes.iter().map(|c| (c.kind, c.new.or(c.old).unwrap().case.as_str())).collect();
    let expected = [
        (Kind::NewlyFailing, "a"),
        (Kind::Fixed, "b"),
        (Kind::ChangedVerdict, "g"),
        (Kind::ChangedAnswer, "c"),
        (Kind::Slower, "d"),
        (Kind::Added, "h"),
        (Kind::Removed, "e"),
        (Kind::NotRun, "f"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn markdown_stays_short_and_inert() {
    let wrong = |number| row(&format!("{number}.in"), "p", "s", Verdict::WrongAnswer);
    let failure = |number| Row { message: "<b>|*x*".repeat(99), ..wrong(number) };
    let text = render(markdown::write, &(0..5000).map(failure).collect::<Vec<_>>());
    assert!(text.contains(r"| WA | `0.in` | `s` | `<b>\|*x*") && text.contains("4,970 more"));
    assert!(text.len() < 65_536);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_text_survives_every_format(bytes in awkward_text()) {
        let text = show::printable(&bytes).into_owned();
        let answer = text.clone(); let message = text.clone(); let row: Row = Row { answer, message, ..row(&format!("{text}.in"), "p", "s", Verdict::WrongAnswer) };
        let rows = std::slice::from_ref(&row);
        let csv = to_csv(&row);
        prop_assert_eq!(read(&csv).unwrap(), rows);
        for record in csv::Reader::from_reader(csv.as_bytes()).records() {
            for cell in record.unwrap().iter().flat_map(|cell| cell.split(';')) {
                prop_assert!(!cell.starts_with(['=', '+', '-', '@', '＝']) || cell.trim().parse::<f64>().is_ok());
            }
        }

        let xml = render(junit::write, rows);
        let document = roxmltree::Document::parse(&xml).unwrap();
        let test = document.descendants().find(|node| node.has_tag_name("testcase")).unwrap();
        prop_assert_eq!(test.attribute("name"), Some(row.case.as_str()));
        prop_assert_eq!(render(html::write, rows).matches("</script").count(), 2);
    }

    #[test]
    fn no_bytes_make_the_csv_reader_panic(place in 0..VERSION_1.len(), noise in awkward_text()) {
        let mut bytes = VERSION_1.as_bytes().to_vec();
        bytes.splice(place..place, noise);
        if let Err(message) = read(bytes) {
            prop_assert!(message.starts_with("r.csv:"));
        }
    }
}

fn awkward_text() -> impl Strategy<Value = Vec<u8>> {
    let telling = "(</script>|]]>|[-=+@'\",;.&<1 \t\r\n\0\u{1B}\u{FFFF}가＝]){0,6}"
        .prop_map(String::into_bytes);
    prop_oneof![3 => telling, 1 => prop::collection::vec(any::<u8>(), 0..8)]
}

#[test]
fn the_range_of_limits_lies_between_the_slowest_accepted_run_and_the_run_that_must_time_out() {
    let timed = |case, solver, verdict, milliseconds| Row {
        cpu: Some(Duration::from_millis(milliseconds)),
        has_exited_with_0: true,
        ..row(case, "sum", solver, verdict)
    };
    let too_slow = Claim::expecting(Verdicts::of(&[Verdict::TimeLimit]));
    let slow =
        |case, verdict, time| Row { claim: too_slow.clone(), ..timed(case, "slow", verdict, time) };
    let range = |rows: &[Row]| {
        let range = LimitRange::of(&Tallies::of(rows, Extent::AllRows), &Vec::from_iter(rows));
        range.map(|range| range.to_string())
    };
    let mut rows = [
        timed("1", "good", Verdict::Accepted, 100),
        slow("1", Verdict::TimeLimit, 700),
        timed("2", "good", Verdict::Accepted, 300),
        slow("2", Verdict::TimeLimit, 900),
    ];
    assert_eq!(range(&rows).unwrap(), "from 300 ms to 900 ms");
    rows[1] = slow("1", Verdict::Accepted, 50);
    rows[3] = slow("2", Verdict::Accepted, 200);
    assert_eq!(range(&rows).unwrap(), "at none");
    rows[0].verdict = Verdict::WrongAnswer;
    assert_eq!(range(&rows), None);
}
