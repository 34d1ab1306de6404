/** Long work. It pauses often, so that its caller can let other work in between. */
export type Task<T> = Generator<void, T>;

const RUN = 4096;

/** A stable sort that pauses. It sorts short runs, and then merges them, which the built-in sort does in one pass. */
export function* sortInSteps<T>(items: readonly T[], compare: (a: T, b: T) => number): Task<T[]> {
  if (items.length <= RUN) return items.toSorted(compare);
  const left = yield* sortInSteps(items.slice(0, items.length >> 1), compare);
  yield;
  const right = yield* sortInSteps(items.slice(items.length >> 1), compare);
  yield;
  return left.concat(right).sort(compare);
}

/** Runs a task to its end without pausing. */
export function finish<T>(task: Task<T>): T {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
  }
}
