export { rollOut } from './asked';
export { deleteMetalake, linkTarget, setAutomatic, unlinkTarget } from './link';
export { Scheduler } from './schedule';
export { listTargets, targetsStamp, targetSummary, touchedBy } from './summary';
export { verifyTarget } from './verify';
export { noteFailure, noteWritten, WrittenRules } from './written';
