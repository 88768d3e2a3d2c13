//! Prints the table of docs/speed.md. An argument keeps only the rows whose name holds it.

mod bare;
mod beta;
mod race;

fn main() {
    let table = race::Table::new(std::env::args().nth(1).unwrap_or_default());
    beta::run(&table);
}
