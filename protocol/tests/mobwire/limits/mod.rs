//! The limits of docs/limits.md that no vector or other test holds, and what hostile input costs.

mod edges;
mod hostile;
mod workloads;

/// The most bytes that `run` holds on the heap at once.
fn peak(run: impl FnOnce()) -> usize {
    allocation_counter::measure(run).bytes_max as usize
}

#[test]
fn memory_grows_no_faster_than_the_input() {
    for workload in workloads::ALL {
        let [usual, tenfold] = [workloads::USUAL / 10, workloads::USUAL].map(|size| {
            let input = (workload.input)(size);
            peak(|| (workload.run)(&input))
        });
        // A vector that doubles may be just full at one size and half empty at the other.
        assert!(
            tenfold <= usual * 10 * 2,
            "{}: {usual} bytes, then {tenfold}",
            workload.name
        );
    }
}
