export { noteFailure, noteWritten, rollOut, verifyTarget } from './asked';
export { deleteMetalake, linkTarget, setAutomatic, unlinkTarget } from './link';
export { Scheduler } from './schedule';
export { targetsSeenBy, touchedBy } from './summary';
