//! The process that starts a program, watches it, and stops it.

use super::family::Family;
use super::{platform, Limit, Order, Outcome, Usage, STDERR_LIMIT};
use anyhow::{bail, Context, Result};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};
use wait4::Wait4;

const POLL: Duration = Duration::from_millis(20);

/// Carries out the order, and prints the outcome as JSON.
pub fn supervise(order: &str) -> Result<()> {
    let order: Order = serde_json::from_str(order)?;
    platform::adopt_orphans();
    let child = start(&order)?;
    let mut family = Family::of(child.id());
    let outcome = watch(child, &mut family, &order);
    family.kill();
    platform::reap_orphans();
    Ok(serde_json::to_writer(std::io::stdout(), &outcome?)?)
}

fn start(order: &Order) -> Result<Child> {
    // Some file systems flush a file that was truncated, and charge the program for it.
    order.remove_output();
    let mut command = Command::new(&order.program);
    command
        .current_dir(&order.dir)
        .env_remove("RUST_BACKTRACE")
        .stdin(File::open(order.stdin())?)
        .stdout(File::create(order.stdout())?)
        .stderr(File::create(order.stderr())?);
    platform::detach(&mut command);
    platform::start_small(&mut command);
    let child = command.spawn();
    child.with_context(|| format!("cannot start {}", order.program.display()))
}

fn watch(mut child: Child, family: &mut Family, order: &Order) -> Result<Outcome> {
    let started = Instant::now();
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait4()));

    let mut exceeded = None;
    let mut seen = Usage::default();
    let ended = loop {
        match receiver.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            ended => break ended??,
        }
        if platform::has_left(order.parent) {
            family.kill();
            // Nobody else is left to remove the output, which may be large.
            order.remove_output();
            bail!("xtask was interrupted");
        }
        seen = greater(seen, family.usage());
        exceeded = exceeded.or(check(order, seen, started.elapsed()));
        if exceeded.is_some() {
            family.kill();
        }
    };
    let measured = Usage {
        cpu: ended.rusage.utime + ended.rusage.stime,
        peak_bytes: Some(ended.rusage.maxrss).filter(|&bytes| bytes > 0),
    };
    let usage = greater(seen, measured);
    Ok(Outcome {
        exceeded: exceeded.or(check(order, usage, started.elapsed())),
        failure: (!ended.status.success()).then(|| ended.status.to_string()),
        usage,
    })
}

fn check(order: &Order, usage: Usage, elapsed: Duration) -> Option<Limit> {
    let limits = order.limits;
    let size = |path: PathBuf| fs::metadata(path).map_or(0, |file| file.len());
    if size(order.stdout()) > limits.output_bytes || size(order.stderr()) > STDERR_LIMIT {
        Some(Limit::Output)
    } else if usage.peak_bytes > Some(limits.memory_bytes) {
        Some(Limit::Memory)
    } else if usage.cpu > limits.cpu {
        Some(Limit::Cpu)
    } else {
        (elapsed > limits.wall).then_some(Limit::Wall)
    }
}

fn greater(a: Usage, b: Usage) -> Usage {
    Usage { cpu: a.cpu.max(b.cpu), peak_bytes: a.peak_bytes.max(b.peak_bytes) }
}
