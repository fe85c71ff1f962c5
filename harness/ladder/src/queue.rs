//! The work that a student is waiting for. Teams take turns, so that none can starve another.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use umatobi_system::parallel::lock;

/// A job that the machine failed at rests for this long.
const RETRY_AFTER: Duration = Duration::from_secs(5);

/// These are in the order of their urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Task {
    Check,
    Challenge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub team: usize,
    pub task: Task,
    /// That of the team's upload or challenge.
    pub number: u32,
}

pub struct Queue {
    most_challenges: usize,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    /// Each with the moment from which it may start.
    waiting: Vec<(Job, Instant)>,
    running: Vec<Job>,
    /// When each team last had its turn.
    served: Vec<Option<Instant>>,
}

impl Queue {
    pub fn new(teams: usize, most_challenges: usize) -> Queue {
        let state = State { waiting: Vec::new(), running: Vec::new(), served: vec![None; teams] };
        Queue { most_challenges, state: Mutex::new(state), changed: Condvar::new() }
    }

    pub fn add(&self, job: Job) {
        lock(&self.state).waiting.push((job, Instant::now()));
        self.changed.notify_all();
    }

    /// Waits for the next job, which must be handed back to [`finish`](Self::finish).
    pub fn take(&self) -> Job {
        let mut state = lock(&self.state);
        loop {
            if let Some(index) = self.next(&state) {
                let (job, _) = state.waiting.remove(index);
                state.running.push(job);
                state.served[job.team] = Some(Instant::now());
                return job;
            }
            state = self.wait(state);
        }
    }

    fn next(&self, state: &State) -> Option<usize> {
        let challenges = state.running.iter().filter(|job| job.task == Task::Challenge).count();
        let may_start = |&(_, &(job, from)): &(usize, &(Job, Instant))| {
            from <= Instant::now()
                && !state.running.iter().any(|other| (other.team, other.task) == (job.team, job.task))
                && (job.task == Task::Check || challenges < self.most_challenges)
        };
        let ready = state.waiting.iter().enumerate().filter(may_start);
        ready.min_by_key(|(_, (job, _))| (job.task, state.served[job.team])).map(|(index, _)| index)
    }

    pub fn finish(&self, job: Job, is_done: bool) {
        let mut state = lock(&self.state);
        state.running.retain(|other| *other != job);
        if !is_done {
            state.waiting.push((job, Instant::now() + RETRY_AFTER));
        }
        self.changed.notify_all();
    }

    /// Whether nobody is waiting, but for jobs that rest.
    pub fn is_idle(&self) -> bool {
        let state = lock(&self.state);
        state.running.is_empty() && self.next(&state).is_none()
    }

    /// Returns when a job has come or gone, or after a second.
    pub fn wait_for_news(&self) {
        drop(self.wait(lock(&self.state)));
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        self.changed.wait_timeout(state, Duration::from_secs(1)).unwrap_or_else(PoisonError::into_inner).0
    }

    /// The jobs that are running, and those that wait.
    pub fn jobs(&self) -> [Vec<Job>; 2] {
        let state = lock(&self.state);
        [state.running.clone(), state.waiting.iter().map(|&(job, _)| job).collect()]
    }
}

#[test]
fn teams_take_turns_and_checks_go_first() {
    let (queue, job) = (Queue::new(3, 1), |team, task, number| Job { team, task, number });
    queue.add(job(2, Task::Challenge, 1));
    for number in 1..=3 {
        queue.add(job(0, Task::Check, number));
    }
    queue.add(job(1, Task::Check, 1));
    let first = queue.take();
    queue.finish(first, true);
    let order = [first, queue.take(), queue.take(), queue.take()];
    let check = |team, number| job(team, Task::Check, number);
    assert_eq!(order, [check(0, 1), check(1, 1), check(0, 2), job(2, Task::Challenge, 1)]);
}
