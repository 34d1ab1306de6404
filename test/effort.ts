/** `.ci/run` sets it. Without it the tests repeat themselves less, and the slowest drills are skipped. */
export const IS_THOROUGH = Boolean(process.env.TEST_THOROUGH);

/** `count`, or a third of it. */
export const repeats = (count: number): number => (IS_THOROUGH ? count : Math.ceil(count / 3));

/** The seeds from 1 to `count`, or the first third of them. */
export const seeds = (count: number): number[] => Array.from({ length: repeats(count) }, (_, at) => at + 1);

/** How many telling cases `seeds` must bring up, given the number for all of them. Few seeds vary more. */
export const enough = (count: number): number => (IS_THOROUGH ? count : count / 5);
