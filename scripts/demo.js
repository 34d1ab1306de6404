import { ensureChromium } from './chromium.js';
import { runTool } from './project.js';
import { buildConsole, install } from './steps.js';

await install();
await buildConsole();
const args = ['test', 'e2e/story.spec.ts', '--headed', ...process.argv.slice(2)];
const played = (await ensureChromium()) && (await runTool('playwright', args, { env: { DEMO: '1' } }));
process.exitCode = played ? 0 : 1;
