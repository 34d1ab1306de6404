import { runInChild } from './parent';

/** A file can outgrow the heap, so these run in a child process. Their parent loads nothing else, to start quickly. */
const READS_FILES = ['access', 'access-review', 'apply', 'check', 'convert', 'findings', 'import', 'plan', 'test'];

if (READS_FILES.includes(process.argv[2] ?? '') && !process.env.TAGWARDEN_CHILD)
  await runInChild(new URL(import.meta.url));
else await import('./program');
