export { readFiles } from './files';
export { Inventory, type Note, type SourceFile } from './inventory';
export { sync, syncing } from './sync';
export { COUNTED, type Count, type Counted, type SyncOptions, type SyncResult } from './sync/result';
