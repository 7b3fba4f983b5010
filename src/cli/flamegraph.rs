//! `--flamegraph`: a picture of where a command spends its time.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

#[derive(Args)]
pub struct FlamegraphArgs {
    /// Profile the run into this SVG file (needs Unix, and a build with `--features flamegraph`)
    #[arg(long, value_name = "FILE.svg")]
    flamegraph: Option<PathBuf>,
}

impl FlamegraphArgs {
    /// Runs `command`, under the profiler if that was asked for.
    pub fn record<T>(&self, command: impl FnOnce() -> Result<T>) -> Result<T> {
        match &self.flamegraph {
            Some(path) => profile(path, command),
            None => command(),
        }
    }
}

#[cfg(all(unix, feature = "flamegraph"))]
fn profile<T>(path: &Path, command: impl FnOnce() -> Result<T>) -> Result<T> {
    /// Not a round number, so that sampling does not fall into step with a timer.
    const SAMPLES_PER_SECOND: i32 = 997;

    anyhow::ensure!(
        super::files::has_extension(path, &["svg"]),
        "--flamegraph writes an .svg file"
    );
    let file = super::files::OutputFile::reserve(path)?;
    // Unwinding from a signal handler is not safe inside these libraries.
    let profiler = pprof::ProfilerGuardBuilder::default()
        .frequency(SAMPLES_PER_SECOND)
        .blocklist(&["libc", "libgcc", "pthread", "vdso"])
        .build()?;
    let outcome = command()?;
    let mut report = profiler.report();
    // One tower for all workers reads better than one for each.
    let tidy = |frames: &mut pprof::Frames| {
        frames.thread_name = "gridswarm".into();
        // A frame that only switches vector instructions on says nothing.
        frames
            .frames
            .retain(|frame| !frame.iter().all(|symbol| symbol.name().contains("vectorize")));
    };
    let report = report.frames_post_processor(tidy).build()?;
    drop(profiler);
    if report.data.is_empty() {
        super::tell("no flame graph: the run was too short to sample");
    } else {
        file.write(|out| Ok(report.flamegraph(out)?))?;
    }
    Ok(outcome)
}

#[cfg(not(all(unix, feature = "flamegraph")))]
fn profile<T>(_: &Path, _: impl FnOnce() -> Result<T>) -> Result<T> {
    anyhow::bail!("--flamegraph needs Unix, and a build with `--features flamegraph`")
}
