//! Fills `fuzz/corpus/` from the vectors and the captures. What the fuzzer has added there stays.

use std::path::Path;
use std::{fs, io};

use mobwire_inspect::invariant::INSPECT;
use mobwire_suite::invariants;
use mobwire_suite::registry::{Context, Registry};
use mobwire_vectors::Kind;

fn main() -> io::Result<()> {
    let shared = invariants::ALL
        .iter()
        .chain([&INSPECT])
        .map(|invariant| (invariant.name, (invariant.seeds)()));
    for (target, seeds) in shared.chain([("nbt", named_tags())]) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../fuzz/corpus")
            .join(target);
        fs::create_dir_all(&folder)?;
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed-{index}")), seed)?;
        }
        println!("{target}: {} seeds", seeds.len());
    }
    Ok(())
}

/// Each field of a vector that starts as a compound with a named root does.
fn named_tags() -> Vec<Vec<u8>> {
    let mut tags = Vec::new();
    for row in Registry::built_in()
        .rows()
        .iter()
        .filter(|row| row.kind() == Kind::Codec)
    {
        for case in mobwire_vectors::cases(row.name()) {
            let codec = row.bind(Context::new(case.context.as_ref()));
            if let (Ok(codec), Some(bytes)) = (codec, case.test.bytes()) {
                let fields = codec
                    .fields(bytes)
                    .into_iter()
                    .map(|field| &bytes[field.range]);
                tags.extend(
                    fields
                        .chain([bytes])
                        .filter(|field| field.starts_with(&[10, 0]))
                        .map(Vec::from),
                );
            }
        }
    }
    tags
}
