import { fileURLToPath } from 'node:url';

/** The package's folder. This code runs from lib/store or, bundled, from dist/cli, and never inside Next's bundles. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
