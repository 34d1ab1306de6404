export { readFiles, type FileOptions } from './files';
export { Inventory, type Format, type Note, type SourceFile } from './inventory';
export { sync, syncing } from './sync';
export { COUNTED, type Count, type Counted, type Gone, type SyncOptions, type SyncResult } from './sync/result';
