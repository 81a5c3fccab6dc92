use regretless_report::{Cell, Document, Format, Grid, Markup};
use serde_json::json;

fn sample() -> Grid {
    Grid::default()
        .column("task", "Task", ["Sepsis", "脳卒中"].map(Cell::text))
        .column("rows", "Rows", [Cell::Count(1700), Cell::Count(12)])
        .column("auroc", "AUROC", [Cell::figure(0.1 + 0.2), Cell::figure(f64::NAN)])
        .column("kept", "Kept", [Cell::Flag(true), Cell::Flag(false)])
}

fn paragraph(text: &str, markup: Markup) -> String {
    Document::default().paragraph([text]).render(markup).trim_end().to_owned()
}

#[test]
fn people_get_aligned_and_rounded_tables() {
    assert_eq!(
        sample().render(Format::Text),
        "  Task     Rows   AUROC  Kept\n  Sepsis  1,700  0.3000  yes\n  脳卒中     12          no\n"
    );
    assert_eq!(
        sample().render(Format::Markdown),
        "| Task | Rows | AUROC | Kept |\n| :-- | --: | --: | :-- |\n\
         | Sepsis | 1,700 | 0.3000 | yes |\n| 脳卒中 | 12 |  | no |\n"
    );
    let latex = sample().render(Format::Latex);
    assert!(latex.contains("{lrrl}") && latex.contains("Sepsis & 1,700 & 0.3000 & yes \\\\\n"));
}

#[test]
fn programs_get_exact_numbers() {
    assert_eq!(
        sample().render(Format::Csv),
        "task,rows,auroc,kept\nSepsis,1700,0.30000000000000004,true\n脳卒中,12,,false\n"
    );
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&sample().render(Format::Json)).unwrap(),
        json!([
            {"task": "Sepsis", "rows": 1700, "auroc": 0.1 + 0.2, "kept": true},
            {"task": "脳卒中", "rows": 12, "auroc": null, "kept": false},
        ])
    );
}

#[test]
fn names_are_never_markup() {
    assert_eq!(paragraph("\u{1b}[2Ja\nb\u{202e}", Markup::Text), r"\u{1b}[2Ja\nb\u{202e}");
    for (name, markdown) in [
        ("TrimmedMean_2", "TrimmedMean_2"),
        ("_a_ *b* `c`", r"\_a\_ \*b\* \`c\`"),
        ("![x](y) <b> a|b &amp;", r"!\[x\](y) \<b\> a\|b \&amp;"),
        ("- item", r"\- item"),
        ("1. item", r"1\. item"),
        ("-0.5", "-0.5"),
    ] {
        assert_eq!(paragraph(name, Markup::Markdown), markdown);
    }
    assert_eq!(
        paragraph(r"\input{a_b} 5% & $x^2$ #1 [a]--b", Markup::Latex),
        r"\textbackslash{}input\{a\_b\} 5\% \& \$x\textasciicircum{}2\$ \#1 {[}a{]}-{}-b"
    );
    let formula = Grid::default().column("name", "Name", [Cell::text("=1+1")]).render(Format::Csv);
    assert!(formula.contains("1+1") && !formula.contains("\n=") && !formula.contains("\"="));
}

#[test]
fn long_items_hang_under_their_bullet() {
    let text = Document::default().list(["word ".repeat(30).trim_end()]).render(Markup::Text);
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[0].starts_with("- word") && lines[1].starts_with("  word"));
    assert!(lines.iter().all(|line| line.len() <= 100));
    assert_eq!(text.matches("word").count(), 30);
}

#[test]
fn formats_parse_by_name() {
    for format in Format::ALL {
        assert_eq!(format.to_string().to_uppercase().parse(), Ok(format));
    }
    assert!("html".parse::<Format>().unwrap_err().contains("text, json, csv, markdown, latex"));
}
