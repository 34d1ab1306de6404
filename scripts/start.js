// `npm start` and `npm run dev`. The server runs in this process, so that signals reach it.
import { install } from './steps.js';

await install();
// npm moves to the project's folder, but paths in the arguments are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'serve');
await import('../bin/tagwarden.js');
