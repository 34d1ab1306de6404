import { existsSync } from 'node:fs';
import { type Cookie, expect, type Locator, type Page, request } from '@playwright/test';
import { Operator } from '../support/operator';
import { SAMPLE } from '../support/sample';
import { sendPassword, type TestServer } from '../support/server';
import type { Stage } from './stage';

/** Someone of the sample company, and what the audience is told of them. */
export type Part = readonly [user: string, described: string];

/** An operator with an audience. Without a stage it runs at full speed, and only checks what it would show. */
export class Presenter extends Operator {
  private readonly sessions = new Map<string, Cookie[]>();

  constructor(
    page: Page,
    server: TestServer,
    private readonly stage?: Stage,
  ) {
    super(page, server);
  }

  /** For what the audience need not follow. */
  get quickly(): Operator {
    return new Operator(this.page, this.server);
  }

  /** The administrator gives each a password, with which they sign in. */
  async signInAll(cast: readonly Part[]): Promise<void> {
    for (const [user] of cast) {
      await this.setPassword('larkspur', user);
      const person = await request.newContext();
      await expect(await sendPassword(person, this.server.url, `the password of ${user}`, user)).toBeOK();
      this.sessions.set(user, (await person.storageState()).cookies);
      await person.dispose();
    }
  }

  /** Goes on as someone of the cast, behind a title card. */
  async open(title: string, [user, described]: Part): Promise<void> {
    await this.stage?.cut();
    await this.page.context().addCookies(this.sessions.get(user));
    await this.page.goto(SAMPLE);
    await expect(this.page.getByRole('link', { name: `Account of ${user}` })).toBeVisible();
    await this.settled();
    await this.stage?.showTitle(title, `You are ${user}, ${described}.`);
  }

  /** A caption, with a frame round what it speaks of. */
  async say(text: string, about?: Locator): Promise<void> {
    if (about) await expect(about).toBeVisible();
    if (!this.stage) return;
    await this.settled();
    await this.stage.say(text, about);
  }

  /** A picture that the docs use, which a recording takes anew. */
  async picture(name: string): Promise<void> {
    const path = `docs/pictures/${name}.png`;
    await this.settled();
    await this.stage?.photograph(path);
    expect(existsSync(path), `${path}, which \`npm run demo -- --record\` writes`).toBe(true);
  }

  override async press(target: Locator, options?: { force: boolean }): Promise<void> {
    await this.stage?.pointAt(target);
    await super.press(target, options);
    await this.stage?.pause(150);
  }

  override async type(field: Locator, text: string): Promise<void> {
    if (!this.stage) return super.type(field, text);
    await this.stage.pointAt(field);
    await field.clear();
    await field.pressSequentially(text, { delay: 15 });
    await this.stage.pause(400);
  }
}
