import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from '@playwright/test';

/** The most that the video spends between two pauses, so that a busy machine records the same tour as an idle one. */
const LONGEST_WAIT_MS = 600;

/** Films a page with the ffmpeg on PATH: Playwright's own is a separate download, and writes only a coarse WebM. */
export class Recorder {
  private readonly folder: string;
  /** The browser sends a frame only when something has changed, so each has its own length. */
  private readonly frames: { file: string; from: number; until?: number }[] = [];
  private readonly pauses: { from: number; until: number }[] = [];
  private isRunning = false;

  constructor(
    private readonly page: Page,
    scratch: string,
  ) {
    this.folder = join(scratch, 'frames');
    mkdirSync(this.folder, { recursive: true });
  }

  private ffmpeg(...args: string[]) {
    return promisify(execFile)('ffmpeg', ['-y', '-loglevel', 'error', ...args]);
  }

  private endFrame(): void {
    if (this.frames.length > 0) this.frames.at(-1).until ??= performance.now();
  }

  /** Keeps the time that has just passed at its full length. */
  paused(milliseconds: number): void {
    this.pauses.push({ from: performance.now() - milliseconds, until: performance.now() });
  }

  private videoTime(time: number): number {
    let [video, last] = [0, 0];
    for (const { from, until } of this.pauses) {
      const share = Math.max(0, Math.min(1, (time - last) / (from - last) || 0));
      video += Math.min(from - last, LONGEST_WAIT_MS) * share + Math.max(0, Math.min(time, until) - from);
      last = until;
    }
    return video;
  }

  async start(): Promise<void> {
    this.isRunning = true;
    await this.page.screencast.start({
      size: this.page.viewportSize(),
      quality: 95,
      onFrame: ({ data }) => {
        if (!this.isRunning) return;
        this.endFrame();
        const file = `${this.frames.length}.jpg`;
        this.frames.push({ file, from: performance.now() });
        writeFileSync(join(this.folder, file), data);
      },
    });
  }

  async stop(): Promise<void> {
    if (!this.isRunning) return;
    this.isRunning = false;
    this.endFrame();
    await this.page.screencast.stop();
  }

  /** With a palette, which makes a picture of the console a third of the size. */
  async photograph(path: string): Promise<void> {
    const full = join(this.folder, 'picture.png');
    await this.page.screenshot({ path: full });
    await this.ffmpeg('-i', full, '-vf', 'split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none', path);
  }

  async save(path: string): Promise<void> {
    await this.stop();
    const list = join(this.folder, 'frames.txt');
    const lines = this.frames.map(
      ({ file, from, until }) =>
        `file ${file}\nduration ${((this.videoTime(until) - this.videoTime(from)) / 1000).toFixed(4)}\n`,
    );
    // ffmpeg gives the last file of a list no length.
    writeFileSync(list, `${lines.join('')}file ${this.frames.at(-1).file}\n`);
    const encoding = ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '20', '-movflags', '+faststart'];
    await this.ffmpeg('-f', 'concat', '-i', list, '-vf', 'fps=25,scale=out_range=tv,format=yuv420p', ...encoding, path);
    rmSync(this.folder, { recursive: true });
  }
}
