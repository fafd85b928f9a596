//! Splits a large batch over rayon's threads.

use super::tasks::Tasks;
use crate::AnswerColumns;

/// `fill` is as for [`Tasks::answer_or_split`].
#[inline]
pub(super) fn split_if_worthwhile(rows: AnswerColumns, fill: impl Fn(usize, AnswerColumns) -> usize + Sync) {
    let Some(tasks) = Tasks::answer_or_split(rows, rayon::current_num_threads, &fill) else {
        return;
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..tasks.workers {
            scope.spawn(|_| tasks.work(&fill));
        }
        // The caller works too: it is awake already, and its caches are warm.
        tasks.work(&fill);
    });
}
