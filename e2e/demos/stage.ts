import type { Locator, Page } from '@playwright/test';
import type { Recorder } from './recorder';

const GLIDE_MS = 380;
const CAPTION_ROOM = 100;

const ARROW =
  '<svg viewBox="0 0 24 24"><path d="M3 2v18l5-4.6 3 6.8 3.2-1.4-3-6.6H18z" fill="#111" stroke="#fff" stroke-width="1.5" stroke-linejoin="round"/></svg>';

/** What is drawn over the console, from the bottom up, as each looks before it is first used. */
const PROPS = {
  frame: {
    opacity: '0',
    borderRadius: '10px',
    boxShadow: '0 0 0 3px #f59e0b, 0 0 0 100vmax #0f172a2e',
    transition: 'opacity 250ms',
  },
  pointer: {
    inset: '-2px auto auto -3px',
    width: '32px',
    height: '32px',
    translate: '640px 400px',
    transition: `translate ${GLIDE_MS}ms ease-in-out`,
  },
  caption: {
    opacity: '0',
    left: '50%',
    translate: '-50%',
    width: 'max-content',
    maxWidth: '1180px',
    padding: '14px 24px',
    borderRadius: '12px',
    background: '#17181d',
    boxShadow: '0 8px 30px #0005',
    color: '#fff',
    font: '500 22px/1.4 "Inter Variable"',
    textAlign: 'center',
  },
  title: {
    opacity: '0',
    inset: '0',
    display: 'grid',
    placeContent: 'center',
    paddingTop: '40px',
    background: 'url(/icon.svg) 50% 33% / 72px no-repeat #14132b',
    color: '#fff',
    font: '600 46px "Inter Variable"',
    letterSpacing: '-0.02em',
  },
  subtitle: { opacity: '0', inset: '59% 0 auto', color: '#c7c8fd', font: '24px "Inter Variable"', textAlign: 'center' },
};

/** The captions, the pointer and the pace that an audience needs. */
export class Stage {
  constructor(
    private readonly page: Page,
    private readonly recorder?: Recorder,
  ) {}

  /** Styles are set as properties, which the console's content security policy allows. */
  private draw(prop: keyof typeof PROPS, style: object, text?: string): Promise<void> {
    return this.page.evaluate(
      ({ props, arrow, prop, style, text }) => {
        for (const [id, look] of Object.entries(props)) {
          if (document.getElementById(`stage-${id}`)) continue;
          const box = Object.assign(document.createElement('div'), { id: `stage-${id}`, className: 'stage' });
          Object.assign(box.style, { position: 'fixed', zIndex: '2147483647', pointerEvents: 'none' }, look);
          if (id === 'pointer') box.innerHTML = arrow;
          document.documentElement.append(box);
        }
        const box = document.getElementById(`stage-${prop}`);
        Object.assign(box.style, style);
        if (text) box.textContent = text;
      },
      { props: PROPS, arrow: ARROW, prop, style, text },
    );
  }

  async pause(milliseconds: number): Promise<void> {
    await this.page.waitForTimeout(milliseconds);
    this.recorder?.paused(milliseconds);
  }

  /** Leaves what follows out of the video, up to the next title. */
  async cut(): Promise<void> {
    await this.recorder?.stop();
  }

  async showTitle(title: string, subtitle: string): Promise<void> {
    await this.draw('title', { opacity: '1' }, title);
    await this.draw('subtitle', { opacity: '1' }, subtitle);
    await this.recorder?.start();
    await this.pause(3200);
    for (const prop of ['subtitle', 'title'] as const) await this.draw(prop, { opacity: '0', transition: '350ms' });
    await this.pause(700);
  }

  /** Scrolls gently, and only if need be. Gives the place where the target comes to rest. */
  private async bringIntoView(target: Locator, room = 0) {
    await target.evaluate((element, room) => {
      element.style.scrollMargin = `60px 0 ${room}px`;
      element.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
    }, room);
    let [last, box] = [undefined, await target.boundingBox()];
    while (last?.y !== box.y) {
      await this.page.waitForTimeout(80);
      [last, box] = [box, await target.boundingBox()];
    }
    return box;
  }

  async pointAt(target: Locator): Promise<void> {
    const { x, y, width, height } = await this.bringIntoView(target);
    await this.draw('pointer', { translate: `${x + Math.min(width / 2, 220)}px ${y + height / 2}px` });
    await this.pause(GLIDE_MS + 100);
  }

  /** The caption stands at the bottom, unless what it speaks of does and there is room above. */
  async say(text: string, about?: Locator): Promise<void> {
    const box = about && (await this.bringIntoView(about, CAPTION_ROOM));
    if (box) {
      const { x, y, width, height } = box;
      const place = { left: `${x - 5}px`, top: `${y - 5}px`, width: `${width + 10}px`, height: `${height + 10}px` };
      await this.draw('frame', { ...place, opacity: '1' });
    }
    const isAbove =
      box && box.y > CAPTION_ROOM && box.y + box.height > this.page.viewportSize().height - CAPTION_ROOM + 5;
    await this.draw(
      'caption',
      { opacity: '1', top: isAbove ? '20px' : 'auto', bottom: isAbove ? 'auto' : '20px' },
      text,
    );
    await this.pause(1200 + text.length * 45);
    for (const prop of ['caption', 'frame'] as const) await this.draw(prop, { opacity: '0' });
  }

  /** Of the console alone, and out of the video. */
  async photograph(path: string): Promise<void> {
    if (!this.recorder) return;
    await this.recorder.stop();
    await this.page.locator('[data-sonner-toast]').first().waitFor({ state: 'detached' });
    const setHidden = (isHidden: boolean) =>
      this.page
        .locator('.stage')
        .evaluateAll(
          (props, visibility) => props.forEach(({ style }) => (style.visibility = visibility)),
          isHidden ? 'hidden' : '',
        );
    await setHidden(true);
    await this.page.mouse.move(0, 0);
    await this.recorder.photograph(path);
    await setHidden(false);
    await this.recorder.start();
  }
}
