//! Replies that point at a report file.

use gate_prose::report_file;

use crate::check;

#[test]
fn a_reply_names_its_file_in_any_markup() {
    let cases = [
        ("/tmp/r.md\nFindings written.", Some("/tmp/r.md")),
        (
            "`/home/zoë/my reviews/r.md`\r\n\r\n**Findings written.**",
            Some("/home/zoë/my reviews/r.md"),
        ),
        ("C:\\My Work\\r.MD\nFindings written.", Some("C:\\My Work\\r.MD")),
        (r"Review written to C:\users\A B\review.md.", Some(r"C:\users\A B\review.md")),
        (r"I wrote the review (C:\users\A B\r.md) as asked.", Some(r"C:\users\A B\r.md")),
        ("Review written to /c/users/A B/r.md for you.", Some("/c/users/A B/r.md")),
        ("/tmp/review-7\nFindings written.", Some("/tmp/review-7")),
        ("/tmp/r.md Findings written.", Some("/tmp/r.md")),
        ("reviews/r.md", Some("reviews/r.md")),
        ("I saved the review to /tmp/my reviews/r.md.", Some("/tmp/my reviews/r.md")),
        ("Review written to [r.md](out/r.md).", Some("out/r.md")),
        ("/tmp/r.md\nStatus: DONE\nFindings written.", Some("/tmp/r.md")),
        ("Verdict: APPROVED. Notes saved in out/r.md.", None),
        ("There is a typo in README.md.", None),
        ("Findings written.", None),
    ];
    check(cases.map(|(reply, path)| (reply, path.map(str::to_owned))), |reply| {
        report_file(reply, None)
    });
}

#[test]
fn the_dispatchs_path_stands_unless_the_reply_is_the_review_or_names_another() {
    let cases = [
        ("Findings written.", Some("/out/r.md")),
        ("Written to r.md", Some("/out/r.md")),
        ("I could not write there.\n/tmp/other.md\nFindings written.", Some("/tmp/other.md")),
        ("I could not write /out/r.md, so here it is.\n\nStatus: DONE", None),
        ("Which spec do you mean?", None),
    ];
    check(cases.map(|(reply, path)| (reply, path.map(str::to_owned))), |reply| {
        report_file(reply, Some("/out/r.md"))
    });
}
