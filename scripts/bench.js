// `npm run bench`. Packages are installed before anything that needs them is imported.
import { buildCommand, install } from './steps.js';

await install();
await buildCommand();
await import('../bench/main.js');
