//! Prints the table of growth in docs/limits.md.

#[path = "../tests/mobwire/limits/workloads.rs"]
mod workloads;

use std::hint::black_box;

use cpu_time::ThreadTime;

use workloads::{USUAL, Workload};

const RUNS: usize = 10;

/// The fastest run in milliseconds of processor time, and the peak of the heap in kB.
fn measure(workload: &Workload, size: usize) -> (f64, u64) {
    let input = (workload.input)(size);
    let run = || (workload.run)(black_box(&input));
    let time = |_| {
        let start = ThreadTime::now();
        run();
        start.elapsed()
    };
    let fastest = (0..RUNS).map(time).min().unwrap_or_default();
    let peak = allocation_counter::measure(run).bytes_max;
    (fastest.as_secs_f64() * 1e3, peak.div_ceil(1000))
}

fn main() {
    println!("| Input | ms at 100 kB | ms at 1 MB | Ratio | Heap kB at 100 kB | Heap kB at 1 MB |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    for workload in workloads::ALL {
        let [(time, heap), (tenfold_time, tenfold_heap)] =
            [USUAL, 10 * USUAL].map(|size| measure(workload, size));
        let (name, ratio) = (workload.name, tenfold_time / time);
        println!(
            "| {name} | {time:.2} | {tenfold_time:.2} | {ratio:.1} | {heap} | {tenfold_heap} |"
        );
    }
}
