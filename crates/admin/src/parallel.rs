//! Shares work among the cores.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use gate_base::sort;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// The results of `work` on each of `jobs`, in order. Each thread takes the next job as it becomes
/// free, and keeps a state of its own that `start` makes.
pub(crate) fn map_with<J: Sync, S, R: Send>(
    jobs: &[J],
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &J) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_jobs = || {
        let (mut state, mut done) = (start(), Vec::new());
        loop {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(place) else { return done };
            done.push((place, work(&mut state, job)));
        }
    };
    let threads = if jobs.len() > 1 { cores().min(jobs.len()) } else { 1 };
    let mut done = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(take_jobs)).collect();
        let mut done = take_jobs();
        for thread in others {
            done.extend(thread.join().expect("a panic ends the process"));
        }
        done
    });
    sort::by_key(&mut done, |(place, _)| *place);
    done.into_iter().map(|(_, result)| result).collect()
}

/// The results of `work` on each batch of `items`, in order. A few items need no second thread.
pub(crate) fn map_batches<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&[T]) -> R + Sync,
) -> Vec<R> {
    map_with(&Vec::from_iter(items.chunks(32)), || (), |(), batch| work(batch))
}
