// `npm run demo`: plays the tours of e2e/demos for an audience, or records them.
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { TOURS } from '../e2e/demos/tours.js';
import { ensureChromium } from './chromium.js';
import { findProgram, refuse, runTool } from './project.js';
import { buildConsole, install } from './steps.js';

const USAGE = `Usage: npm run demo -- [TOUR...] [--record [--out FOLDER]]

${Object.entries(TOURS)
  .map(([name, title]) => `  ${name.padEnd(10)}${title}`)
  .join('\n')}

With no name, all of them play. --record shows no window: it writes a video of each to
FOLDER (recording), and the pictures of the docs to docs/pictures.`;

function readArguments() {
  try {
    return parseArgs({
      options: { record: { type: 'boolean' }, out: { type: 'string' }, help: { type: 'boolean', short: 'h' } },
      allowPositionals: true,
    });
  } catch (error) {
    return refuse(`${/** @type {Error} */ (error).message}\n\n${USAGE}`);
  }
}

const { values, positionals: names } = readArguments();
if (values.help) {
  console.log(USAGE);
  process.exit();
}
const unknown = names.find((name) => !Object.hasOwn(TOURS, name));
if (unknown !== undefined) refuse(`There is no tour "${unknown}".\n\n${USAGE}`);
if (values.out !== undefined && !values.record) refuse('--out says where --record writes. Give both.');
if (values.record && !findProgram(['ffmpeg', 'ffmpeg.exe'])) {
  refuse('Recording needs ffmpeg on PATH. Install it, such as with `apt install ffmpeg` or `brew install ffmpeg`.');
}
if (!values.record && process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  refuse('There is no display to play the tours on. `npm run demo -- --record` needs none, and writes videos.');
}

await install();
await buildConsole();
const folder = values.record && resolve(values.out ?? 'recording');
if (folder) mkdirSync(folder, { recursive: true });
const args = ['test', 'e2e/demos/tours.spec.ts', '--workers=1', '--max-failures=1'];
if (names.length > 0) args.push(`--grep=@(${names.join('|')})\\b`);
if (!folder) args.push('--headed');
const env = { DEMO: '1', DEMO_RECORDING: folder || '' };
const played = (await ensureChromium()) && (await runTool('playwright', args, { env }));
if (played && folder) console.log(`The videos are in ${folder}.`);
process.exitCode = played ? 0 : 1;
