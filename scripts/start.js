// `npm start`. The server runs in this process, so that signals reach it.
import { install } from './steps.js';

// npm passes a signal on to the shell that it ran this in. Some shells then end alone, and would leave the server behind.
const shell = process.ppid;
setInterval(() => process.ppid === shell || process.kill(process.pid, 'SIGTERM'), 500).unref();

await install();
// npm moves to the project's folder, but paths in the arguments are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'serve');
await import('../bin/tagwarden.js');
