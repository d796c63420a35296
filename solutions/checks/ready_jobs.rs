#[path = "common/frontiers.rs"]
mod frontiers;
#[path = "common/sparse.rs"]
mod sparse;

use anyhow::{Context, Result};
use frontiers::{BLANK, expect_each_once};
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case, LONG, Seen, expect_values};
use sparse::{Pattern, row_lengths, shuffled};
use std::cell::RefCell;

pub fn check(answer: &Answer) -> Result<()> {
    let stream = &answer.stream;
    // The jobs that have started, those of them that have finished, the jobs that have not started,
    // the most that wait for an ordinary job, and how many wait for the first to finish.
    let small = [
        (4, 3, 3, 2, 2),
        (1, 1, 1, 1, 1),
        (33, 33, 5, 3, 0),
        (40, 31, 67, 4, 33),
        (9001, 8209, 12_007, 5, 5),
        (300, 257, 1009, 3, 701),
        (5, 0, 5, 2, 2),
    ];
    let large = (LONG / 16, LONG / 20, LONG / 8, 8, 8);
    for (started, done, later, most, for_the_first) in answer.trial.sizes(small, large) {
        // The jobs are numbered in no order, so that a place in the frontier is not a job's number.
        let jobs = started + later;
        let numbers = shuffled(jobs);
        let mut lengths = row_lengths(started, most);
        lengths[0] = for_the_first;
        let followers = Pattern::random(&lengths, later as u32);
        let mut rows = vec![Vec::new(); jobs];
        let mut before = vec![0u32; jobs];
        for (i, job) in numbers[..started].iter().enumerate() {
            for follower in followers.row(i) {
                let follower = numbers[started + *follower as usize];
                rows[*job as usize].push(follower);
                before[follower as usize] += 1;
            }
        }
        let graph = Pattern::of_rows(&rows);
        let finished = &numbers[..done];
        let mut after = before.clone();
        for follower in finished.iter().flat_map(|job| graph.row(*job as usize)) {
            after[*follower as usize] -= 1;
        }
        let is_ready: Vec<bool> = (0..jobs).map(|job| before[job] > 0 && after[job] == 0).collect();

        let offsets = stream.clone_htod(&graph.offsets)?;
        let columns = stream.clone_htod(&graph.columns)?;
        let finished = stream.clone_htod(finished)?;
        let before = stream.clone_htod(&before)?;
        // There is room for an answer that lists a job again for each edge.
        let ready = stream.clone_htod(&vec![BLANK; jobs + graph.columns.len()])?;
        let given = format!("{jobs} jobs, of which {done} have just finished");
        let case = Case { given, ..Case::any_blocks(done) };
        let waiting = RefCell::new(stream.alloc::<u32>(jobs)?);
        let count = RefCell::new(stream.alloc::<u32>(1)?);
        // A benchmark runs this many times, so it starts by undoing the run before.
        let run = || {
            let mut waiting = waiting.borrow_mut();
            let mut count = count.borrow_mut();
            stream.memcpy_dtod(&before, &mut *waiting)?;
            stream.memset_zeros(&mut *count)?;
            let mut arguments =
                Vec::from([&offsets, &columns, &finished, &*waiting].map(Arg::slice));
            arguments.extend([Arg::pointer(&ready), Arg::slice(&*count)]);
            answer.launch(&case, &arguments)
        };
        let right = |(), _: &Seen| {
            expect_values(&after, &stream.clone_dtoh(&*waiting.borrow())?, 0.0)
                .context("in `waiting`,")?;
            expect_each_once(stream, &ready, &count.borrow(), &is_ready, "job")
        };
        answer.trial.case(&case.to_string(), run, right, any)?;
    }
    Ok(())
}
