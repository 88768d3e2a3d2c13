//! Lists the vector files for embedding, so that a new file needs no change to the code.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let mut paths = Vec::new();
    for family in fs::read_dir(".")? {
        let family = family?;
        let name = family.file_name().to_string_lossy().into_owned();
        if !family.file_type()?.is_dir()
            || name.starts_with('.')
            || name == "captures"
            || name == "target"
        {
            continue;
        }
        for file in fs::read_dir(family.path())? {
            let file = PathBuf::from(file?.file_name());
            if file
                .extension()
                .is_some_and(|extension| extension == "json")
            {
                paths.push(format!("{name}/{}", file.display()));
            }
        }
    }
    paths.sort();

    let mut list = String::from("&[\n");
    for path in paths {
        let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))"#);
        writeln!(list, "Source {{ path: {path:?}, text: {text} }},").map_err(io::Error::other)?;
    }
    list.push(']');
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("sources.rs"), list)
}
