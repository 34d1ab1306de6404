// Loaded into a server under test. Its clock runs ahead by the milliseconds that the file CLOCK_AHEAD_FILE holds.
import { readFileSync } from 'node:fs';

const now = Date.now;
let ahead = 0;
setInterval(() => (ahead = Math.max(ahead, Number(readFileSync(process.env.CLOCK_AHEAD_FILE, 'utf8')))), 50).unref();
Date.now = () => now() + ahead;
