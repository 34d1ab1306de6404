import { buildConsole, install } from './steps.js';

await install();
await buildConsole();
