import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { IS_THOROUGH } from '../../test/effort';
import type { Operator } from '../support/operator';

const AXE = readFileSync(
  createRequire(import.meta.resolve('@axe-core/playwright')).resolve('axe-core/axe.min.js'),
  'utf8',
);

export const NARROW = { width: 1024, height: 768 };
const WIDE = { width: 1280, height: 800 };

/** Runs in each page before its own scripts. */
function watchShifts() {
  const shifts = (window.shifts = []);
  const describe = ({ node, previousRect: from, currentRect: to }) =>
    `<${node?.nodeName} ${node?.className}> "${node?.textContent.slice(0, 40)}" by ${to.x - from.x}, ${to.y - from.y}`;
  // A busy browser paints a page that it has only half parsed, or whose font is still on its way.
  let parsedAt = Infinity;
  addEventListener('DOMContentLoaded', () =>
    document.fonts.ready.then(() =>
      requestAnimationFrame(() => requestAnimationFrame(() => (parsedAt = performance.now()))),
    ),
  );
  const isParsed = ({ startTime }) => startTime > parsedAt;
  new PerformanceObserver((list) =>
    shifts.push(
      ...list
        .getEntries()
        .filter(isParsed)
        .flatMap(({ sources }) => sources.map(describe)),
    ),
  ).observe({
    type: 'layout-shift',
  });
  // A slow answer is not waited for, and moves what is below it. How fast this machine is must not decide the test.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(':root { --patience: 60s }');
  document.adoptedStyleSheets = [sheet];
}

/** What is cut off, has to be scrolled sideways, or sticks out of its frame. */
function findClipped() {
  const faults = [];
  for (const element of document.querySelectorAll('html, body *')) {
    const { overflowX, overflowY, textOverflow, webkitLineClamp, borderRightWidth } = getComputedStyle(element);
    // A field and a drawing scroll by nature, and what is one pixel wide is for screen readers.
    if (element.matches('input, textarea, figure, svg, svg *') || element.clientWidth <= 1) continue;
    const isFrame = element.matches('html') || overflowX !== 'visible' || borderRightWidth !== '0px';
    const isShortened = textOverflow === 'ellipsis' && element.closest('[title]');
    const isTooWide = isFrame && !isShortened && element.scrollWidth > element.clientWidth + 1;
    const isTooTall =
      overflowY === 'hidden' && webkitLineClamp === 'none' && element.scrollHeight > element.clientHeight + 1;
    if (isTooWide || isTooTall)
      faults.push(`<${element.localName} ${element.className}> "${element.textContent.slice(0, 60)}"`);
  }
  return faults;
}

/** Checks whatever is on a page. A fault fails the test, but does not stop it. */
export class Inspector {
  private readonly page: Page;
  private readonly logged: string[] = [];
  private isDark = false;

  constructor(private readonly me: Operator) {
    this.page = me.page;
    this.page.on('console', (message) => {
      if (message.type() === 'error' || message.type() === 'warning') this.logged.push(message.text());
    });
    this.page.on('request', (request) => {
      if (new URL(request.url()).origin !== me.server.url) this.logged.push(`A request for ${request.url()}`);
    });
  }

  async start(): Promise<void> {
    await this.page.addInitScript(watchShifts);
    // The browser does not log a violation that the page catches.
    await this.page.addInitScript(() =>
      addEventListener('securitypolicyviolation', (event) => console.error(`Violated: ${event.effectiveDirective}`)),
    );
  }

  /** Loads a page afresh, which must move nothing that it has drawn. `expected` matches what the browser may log. */
  async visit(path: string, expected?: RegExp): Promise<void> {
    await this.page.goto(path);
    await expect(this.page.locator('h1')).toBeVisible();
    await this.still();
    expect.soft(await this.page.evaluate(() => window.shifts), `layout shifts on ${path}`).toEqual([]);
    await this.inspect(path, { expected });
  }

  async inspect(name: string, { within, expected }: { within?: string; expected?: RegExp } = {}): Promise<void> {
    await this.still();
    expect.soft(await this.page.evaluate(findClipped), `clipped on ${name}`).toEqual([]);
    await this.audit(name, within);
    // The page stays in the other theme, so even a quick run sees both, by turns.
    await this.flipTheme();
    if (IS_THOROUGH) await this.audit(name, within);
    const logged = this.logged.splice(0).filter((text) => !expected?.test(text));
    expect.soft(logged, `the browser's console on ${name}`).toEqual([]);
  }

  private async still(): Promise<void> {
    await this.me.settled();
    await this.page.evaluate(async () => {
      await document.fonts.ready;
      // The API reference draws in shadow trees, whose transitions the document does not list.
      const animationsIn = (root) => [
        ...root.getAnimations(),
        ...[...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => (shadowRoot ? animationsIn(shadowRoot) : [])),
      ];
      const ending = animationsIn(document).filter(({ effect }) => effect.getTiming().iterations !== Infinity);
      await Promise.allSettled(ending.map(({ finished }) => finished));
      await new Promise(requestAnimationFrame);
    });
  }

  private async flipTheme(): Promise<void> {
    this.isDark = !this.isDark;
    const colorScheme = this.isDark ? 'dark' : 'light';
    await this.page.emulateMedia({ colorScheme });
    await this.page.waitForFunction((theme) => document.documentElement.classList.contains(theme), colorScheme);
    await this.still();
  }

  private async audit(name: string, within: string | undefined): Promise<void> {
    const theme = this.isDark ? 'dark' : 'light';
    // Sending axe takes longer than running it, so a page gets it once.
    const axeSource = (await this.page.evaluate(() => 'axe' in window)) ? ';' : AXE;
    // The console has no frames, which is all that the slower, default mode is for.
    const axe = new AxeBuilder({ page: this.page, axeSource }).setLegacyMode().options({ resultTypes: ['violations'] });
    const { violations } = await (within ? axe.include(within) : axe).analyze();
    const found = violations.map(
      ({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`,
    );
    expect.soft(found, `axe on ${name}, ${theme}`).toEqual([]);
    if (process.env.SCREENSHOTS && !within)
      await this.photograph(`${process.env.SCREENSHOTS}/${name.replace(/\W+/g, '-')}-${theme}`);
  }

  private async photograph(stem: string): Promise<void> {
    for (const size of [WIDE, NARROW]) {
      await this.page.setViewportSize(size);
      await this.still();
      await this.page.screenshot({ path: `${stem}-${size.width}.png`, fullPage: true });
    }
  }

  /** Opens and inspects each dialog that a button on the screen offers, unless its like is in `seen` or the run is quick. */
  async inspectDialogs(seen: Set<string>): Promise<void> {
    if (!IS_THOROUGH) return;
    for (const button of await this.page.locator('main [aria-haspopup=dialog]:enabled:visible').all()) {
      const { kind, label } = await button.evaluate((element) => {
        const label = element.ariaLabel ?? element.textContent;
        // Pickers are all alike, as are the notes on locked buttons, and the buttons of a list's rows.
        if (element.ariaExpanded) return { label, kind: element.ariaDisabled ? 'lock' : 'picker' };
        const screen = location.pathname.split('/')[3] + (new URLSearchParams(location.search).get('kind') ?? '');
        return { label, kind: label === 'Edit' ? `${screen} Edit` : element.ariaLabel ? label.split(' ')[0] : label };
      });
      if (seen.has(kind)) continue;
      seen.add(kind);
      await button.press('Enter');
      await expect(this.me.dialog, label).toBeVisible();
      await this.inspect(`dialog ${kind}`, { within: '[role=dialog]' });
      await this.page.keyboard.press('Escape');
      await expect(this.me.dialog, label).toBeHidden();
      await expect.soft(button, `the focus returns to ${label}`).toBeFocused();
    }
  }
}
