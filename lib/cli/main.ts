import { isChild, joinParent } from './child';

/** A file can outgrow the heap, so these run in a child process. Their parent loads nothing else, to start quickly. */
const READS_FILES = ['access', 'access-review', 'apply', 'check', 'convert', 'findings', 'import', 'plan', 'test'];

if (isChild) joinParent();
if (isChild || !READS_FILES.includes(process.argv[2] ?? '')) await import('./program');
else await (await import('./parent')).runInChild(new URL(import.meta.url));
