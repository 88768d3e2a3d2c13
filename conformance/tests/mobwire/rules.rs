//! Every rule in the docs names cases that exist, and every Rust example there is run.

use std::collections::HashSet;
use std::fs;

/// What is wrong with the `| Rule | Cases |` tables of one page, and how many rules they hold.
fn check(page: &str, names: &HashSet<String>) -> (Vec<String>, usize) {
    let (mut faults, mut rules, mut in_table) = (Vec::new(), 0, false);
    for (number, line) in (1..).zip(page.lines().map(str::trim)) {
        if line.replace(' ', "").eq_ignore_ascii_case("|Rule|Cases|") {
            in_table = true;
            continue;
        }
        in_table &= line.starts_with('|');
        if !in_table || line.chars().all(|c| "|-: ".contains(c)) {
            continue;
        }
        rules += 1;
        let cell = line.trim_end_matches('|').rsplit('|').next().unwrap();
        let named: Vec<_> = cell.split('`').skip(1).step_by(2).collect();
        if named.is_empty() {
            faults.push(format!("{number}: the rule names no case"));
        }
        let missing = named.into_iter().filter(|name| !names.contains(*name));
        faults.extend(missing.map(|name| format!("{number}: there is no case {name}")));
    }
    (faults, rules)
}

fn names() -> HashSet<String> {
    let files = mobwire_vectors::files().iter();
    files
        .flat_map(|file| {
            file.cases
                .iter()
                .map(|case| format!("{}/{}", file.subject, case.id))
        })
        .collect()
}

#[test]
fn every_rule_names_cases_that_exist() {
    let (names, mut all_faults) = (names(), Vec::new());
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "md") {
            let (faults, rules) = check(&fs::read_to_string(&path).unwrap(), &names);
            all_faults.extend(
                faults
                    .iter()
                    .map(|fault| format!("{}:{fault}", path.display())),
            );
            if rules == 0
                && path.parent().unwrap().ends_with("formats")
                && !path.ends_with("README.md")
            {
                all_faults.push(format!(
                    "{}: a format page has no table of rules",
                    path.display()
                ));
            }
        }
    }
    assert!(all_faults.is_empty(), "{}", all_faults.join("\n"));
}

#[test]
fn every_limit_names_what_holds_each_side_of_it() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let folders = ["protocol", "conformance"].map(|package| format!("{root}/{package}/tests"));
    let files = folders.iter().flat_map(walkdir::WalkDir::new);
    let tests: String = files
        .filter_map(|file| fs::read_to_string(file.unwrap().path()).ok())
        .collect();
    let cases = names();
    let exists =
        |name: &str| cases.contains(name) || tests.contains(&format!("#[test]\nfn {name}()"));

    let page = fs::read_to_string(format!("{root}/docs/limits.md")).unwrap();
    let table = page
        .lines()
        .skip_while(|line| !line.ends_with("| At it | Past it |"));
    let rows: Vec<_> = table
        .skip(2)
        .take_while(|line| line.starts_with('|'))
        .collect();
    assert!(!rows.is_empty());
    for side in rows.iter().flat_map(|row| row.rsplit('|').skip(1).take(2)) {
        let named: Vec<_> = side.split('`').skip(1).step_by(2).collect();
        assert!(!named.is_empty() && named.into_iter().all(exists), "{side}");
    }
}

#[test]
fn a_missing_case_is_found() {
    let page = "| Rule | Cases |\n| --- | --- |\n\
                | A `x \\| y`. | `aerbunny/jump/empty`, `aerbunny/jump/none` |\n| B. | none |\n\n| C. | `d` |";
    let faults = [
        "3: there is no case aerbunny/jump/none",
        "4: the rule names no case",
    ];
    assert_eq!(
        check(page, &names()),
        (faults.map(String::from).to_vec(), 2)
    );
}

#[test]
fn every_page_with_rust_in_it_runs_as_a_doctest() {
    let library = concat!(
        include_str!("../../../protocol/src/lib.rs"),
        include_str!("../../suite/src/lib.rs")
    );
    let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");
    for entry in walkdir::WalkDir::new(docs) {
        let path = entry.unwrap().into_path();
        if fs::read_to_string(&path).is_ok_and(|page| page.contains("```rust")) {
            let name = path.file_name().unwrap().to_str().unwrap();
            assert!(
                library.contains(&format!("/{name}\")]")),
                "{name} is not in a library's `mod manual`"
            );
        }
    }
}
