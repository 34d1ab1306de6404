import { findProgram, runTool } from './project.js';

export const findChromium = () => findProgram(['chromium', 'chromium-browser', 'google-chrome']);

/** It opens no window for each test, which takes much of the full browser's time. */
export const findHeadlessShell = () => findProgram(['chromium-headless-shell']);

/** Whether there is a browser: the one on PATH, or else Playwright's own, which is installed if need be. */
export const ensureChromium = async () => Boolean(findChromium()) || runTool('playwright', ['install', 'chromium']);
