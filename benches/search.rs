//! Criterion benches of plain requests on each map, beside the `pathfinding` crate, and of a whole
//! flow field and preparing.
//!
//! With `--features flamegraph -- --profile-time SECONDS`, each writes `profile/flamegraph.svg` in
//! its folder under `target/criterion`.

mod common;

use std::time::Duration;

use common::baseline::Baseline;
use criterion::{Criterion, SamplingMode, Throughput};
use gridswarm::{FlowRequest, Solver};

/// The baseline is slow, so all contenders get this many queries.
const QUERIES: usize = 50;

fn bench(criterion: &mut Criterion) {
    for case in common::cases() {
        let queries: Vec<_> =
            case.queries.iter().copied().step_by(case.queries.len().div_ceil(QUERIES)).collect();
        let (requests, baseline) = (common::requests(&queries), Baseline::new(&case.grid));
        let mut solver = Solver::with_threads(1).expect("a thread");
        let mut prepared = case.grid.clone();
        prepared.prepare();
        let mut group = criterion.benchmark_group(&case.name);
        group
            .throughput(Throughput::Elements(queries.len() as u64))
            .sampling_mode(SamplingMode::Flat);
        for (name, grid) in [("gridswarm", &case.grid), ("prepared", &prepared)] {
            group.bench_function(name, |bencher| {
                bencher.iter(|| solver.solve(grid, &requests).len())
            });
        }
        group.bench_function("pathfinding", |bencher| bencher.iter(|| baseline.total(&queries)));
        group.throughput(Throughput::Elements(1));
        let field = FlowRequest::towards(queries[0].1);
        group.bench_function("flow field", |bencher| bencher.iter(|| case.grid.flow_field(&field)));
        group.bench_function("preparing", |bencher| {
            bencher.iter(|| solver.install(|| prepared.prepare()))
        });
        group.finish();
    }
}

#[cfg(all(unix, feature = "flamegraph"))]
mod flame {
    use std::fs::{self, File};
    use std::path::Path;

    #[derive(Default)]
    pub struct Graphs(Option<pprof::ProfilerGuard<'static>>);

    impl criterion::profiler::Profiler for Graphs {
        fn start_profiling(&mut self, _: &str, _: &Path) {
            self.0 = Some(pprof::ProfilerGuard::new(997).expect("a profiler"));
        }

        fn stop_profiling(&mut self, _: &str, folder: &Path) {
            let report =
                self.0.take().expect("a running profiler").report().build().expect("a profile");
            fs::create_dir_all(folder).expect("a folder for the graph");
            let file = File::create(folder.join("flamegraph.svg")).expect("a file for the graph");
            report.flamegraph(file).expect("a flame graph");
        }
    }
}

fn main() {
    let criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(2));
    #[cfg(all(unix, feature = "flamegraph"))]
    let criterion = criterion.with_profiler(flame::Graphs::default());
    let mut criterion = criterion.configure_from_args();
    bench(&mut criterion);
    criterion.final_summary();
}
