//! Prints the syntax tree and the findings of each file named, for whoever writes a rule.

use gate_scanner::Scanner;

fn main() -> std::io::Result<()> {
    let mut scanner = Scanner::new().exhaustive();
    for path in std::env::args().skip(1) {
        let source = std::fs::read_to_string(&path)?;
        print!("{}", scanner.syntax_tree(&path, &source).unwrap_or_default());
        for finding in scanner.scan(&path, &source).findings {
            println!(
                "{path}:{}: {} {:?} `{}`",
                finding.line, finding.kind, finding.test, finding.marker
            );
        }
    }
    Ok(())
}
