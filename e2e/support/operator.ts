import { expect, type Locator, type Page } from '@playwright/test';
import { act, ADMIN_PASSWORD, sendPassword, type TestServer } from './server';

/**
 * Works the console as a person would: by labels, and by clicking. It uses `waitFor`, since an `expect` that has to wait
 * describes the whole page each time it looks.
 */
export class Operator {
  constructor(
    readonly page: Page,
    readonly server: TestServer,
  ) {}

  get dialog(): Locator {
    return this.page.getByRole('dialog').first();
  }

  /** The open dialog, or else the screen. */
  private async front(): Promise<Locator> {
    return (await this.dialog.isVisible()) ? this.dialog : this.page.getByRole('main');
  }

  card(title: string | RegExp): Locator {
    return this.page.getByRole('region', { name: title });
  }

  /** The rows of the Overview's list that hold this text. */
  needs(text: string): Locator {
    return this.card('Needs you').getByRole('listitem').filter({ hasText: text });
  }

  /** Waits until every read on the page has been answered, and is shown. */
  async settled(): Promise<void> {
    await this.page.waitForFunction(() => !document.querySelector('[role=progressbar], [aria-busy=true]'));
  }

  /** Waits until the page's scripts have run: React marks what it has taken over. */
  async awake(): Promise<void> {
    await this.page.waitForFunction(() => Object.keys(document.querySelector('main') ?? {}).length > 0);
  }

  async press(target: Locator, options?: { force: boolean }): Promise<void> {
    await target.click(options);
  }

  async type(field: Locator, text: string): Promise<void> {
    await field.fill(text);
  }

  async click(name: string, within?: Locator): Promise<void> {
    const scope = within ?? (await this.front());
    await this.press(
      scope
        .getByRole('button', { name, exact: true })
        .or(scope.getByRole('link', { name, exact: true }))
        .first(),
    );
  }

  async field(label: string, within?: Locator): Promise<Locator> {
    const controls = this.page.locator('input, textarea, select, button');
    return (within ?? (await this.front())).getByLabel(label, { exact: true }).and(controls).last();
  }

  async fill(label: string, text: string, within?: Locator): Promise<void> {
    await this.type(await this.field(label, within), text);
  }

  /** Adds free-text values to a field of chips. */
  async add(label: string, ...values: string[]): Promise<void> {
    for (const value of values) {
      await this.fill(label, value);
      await this.page.keyboard.press('Enter');
    }
  }

  async check(label: string): Promise<void> {
    await this.press((await this.front()).getByRole('checkbox', { name: label }).first());
  }

  async select(label: string, option: string, within?: Locator): Promise<void> {
    await (await this.field(label, within)).selectOption(option);
  }

  /** Chooses a name in a picker. */
  async pick(label: string, name: string, within?: Locator): Promise<void> {
    await this.press(await this.field(label, within));
    const search = this.page.getByPlaceholder('Search by name');
    await this.type(search, name);
    await this.press(
      this.page
        .getByRole('option')
        .filter({ has: this.page.getByText(name, { exact: true }) })
        .first(),
    );
    await search.waitFor({ state: 'hidden' });
  }

  /** Sends the open dialog, and waits for it to be accepted. */
  async save(verb = 'Save'): Promise<void> {
    await this.click(verb, this.dialog);
    await this.dialog.waitFor({ state: 'hidden' });
  }

  async go(screen: string): Promise<void> {
    await this.press(this.page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name: screen }));
    await this.page.getByRole('heading', { level: 1, name: screen }).waitFor();
  }

  /** Waits for the details of this thing. */
  async sees(name: string): Promise<void> {
    await this.page.getByRole('heading', { level: 2, name, exact: true }).waitFor();
  }

  async openPalette(): Promise<void> {
    await this.press(this.page.getByRole('button', { name: 'Find' }));
  }

  /** Opens anything by its name, through ⌘K. */
  async find(name: string): Promise<void> {
    await this.openPalette();
    await this.type(this.dialog.getByRole('combobox'), name);
    const before = this.page.url();
    await this.press(
      this.page
        .getByRole('option')
        .filter({ has: this.page.getByText(name, { exact: true }) })
        .first(),
    );
    await this.page.waitForURL(({ href }) => href !== before);
  }

  /** Skips the form, for a test that is about something else. */
  async signIn(name = 'admin', password = ADMIN_PASSWORD): Promise<void> {
    await expect(await sendPassword(this.page.request, this.server.url, password, name)).toBeOK();
    await this.page.goto(this.server.url);
    await this.awake();
  }

  async signInByForm(name = 'admin', password = ADMIN_PASSWORD): Promise<void> {
    if (!this.page.url().includes('/signin')) await this.page.goto(this.server.url);
    await this.fill('Name', name);
    await this.fill('Password', password);
    await this.click('Sign in');
    await this.page.waitForURL(/\/welcome|\/m\//);
  }

  /** As the administrator, gives someone the password `the password of NAME`, without the form. */
  async setPassword(metalake: string, name: string): Promise<void> {
    const account = `${this.server.url}/m/${metalake}/account`;
    const reply = await act(this.page.request, account, 'setPassword', metalake, name, `the password of ${name}`);
    expect(reply).not.toContain('"failure"');
  }

  async startEmpty(name = 'prod'): Promise<void> {
    await this.awake();
    await this.fill('Metalake name', name);
    await this.press(this.page.getByRole('radio', { name: 'Start empty' }));
    await expect(await this.field('Metalake name')).toHaveValue(name);
    await this.click('Create the metalake');
    await this.card('First steps').waitFor();
  }

  /** Starts a new user, group or role. */
  async newPerson(kind: 'user' | 'group' | 'role', name: string): Promise<void> {
    await this.go('People');
    // From another list of People, the heading is there before the menu's link has been followed.
    await this.page.waitForURL(({ search }) => search === '');
    await this.click({ user: 'Users', group: 'Groups', role: 'Roles' }[kind]);
    await this.click(`New ${kind}`);
    await this.fill('Name', name);
  }

  async newTag(name: string, ...values: string[]): Promise<void> {
    await this.go('Tags');
    await this.click('New tag');
    await this.fill('Name', name);
    if (values.length > 0) await this.select('It takes', 'list');
    await this.add('Allowed values', ...values);
    await this.save('Create tag');
    await this.sees(name);
  }

  async newPolicy(name: string, kind = 'Allow'): Promise<void> {
    await this.go('Policies');
    await this.click('New policy');
    await this.page.getByRole('heading', { name: 'New policy' }).waitFor();
    await this.fill('Name', name);
    await this.click(kind);
  }

  /** A form that is sent before its offer to let people in has appeared asks first. */
  async savePolicy(verb = 'Create policy', next = 'Policies'): Promise<void> {
    const screen = this.page.getByRole('heading', { level: 1, name: next });
    const offer = this.page.getByRole('dialog', { name: 'Let them in too?' });
    await this.click(verb);
    await screen.or(offer).waitFor();
    if (await offer.isVisible()) await this.click('Continue', offer);
    await screen.waitFor();
  }

  /** Opens the tagging dialog from a button, and chooses a tag and its value. */
  async chooseTag(button: string, tag: string, value?: string): Promise<void> {
    await this.click(button);
    await this.pick('Tag', tag);
    if (value) await this.check(value);
  }

  /** Opens the explanation of one decision, from the simulator's view by object. */
  async explain(user: string, object: string): Promise<Locator> {
    await this.go('Simulator');
    await this.click('By object');
    await this.pick('Object', object);
    await this.click(`Explain ${user}`);
    return this.dialog.getByRole('status');
  }

  /** A fix of the finding on the screen, unfolded if it is not the first. */
  async fix(name: string): Promise<Locator> {
    const card = this.card('How to fix it');
    const fix = card.getByRole('listitem', { name }).first();
    await card.getByRole('listitem').first().waitFor();
    if (!(await fix.isVisible())) await this.press(card.getByRole('button', { name: /other fix/ }));
    return fix;
  }

  /** Applies a fix that shows someone more, and so asks first. */
  async confirmFix(name: string): Promise<void> {
    await this.click('Apply…', await this.fix(name));
    await this.save('Apply and widen access');
  }

  async close(): Promise<void> {
    await this.click('Close', this.dialog);
    await this.dialog.waitFor({ state: 'hidden' });
  }
}
