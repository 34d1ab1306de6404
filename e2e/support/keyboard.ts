import { expect, type Locator } from '@playwright/test';
import { Operator } from './operator';

const MOST_TABS = 80;

/** Works the console by keyboard alone. It fails where Tab does not lead, or where the focus cannot be seen. */
export class Typist extends Operator {
  private keys(key: string): Promise<void> {
    return this.page.keyboard.press(key);
  }

  async reach(target: Locator): Promise<void> {
    await this.settled();
    await expect(target).toBeVisible();
    await expect(target).toBeEnabled();
    const element = await target.elementHandle();
    const nextKey = () =>
      element.evaluate((wanted) => {
        if (wanted === document.activeElement) return undefined;
        const isBehind = document.activeElement.compareDocumentPosition(wanted) & Node.DOCUMENT_POSITION_PRECEDING;
        return isBehind ? 'Shift+Tab' : 'Tab';
      });
    for (let tabs = 0, key; (key = await nextKey()); tabs++) {
      if (tabs === MOST_TABS) throw new Error(`Tab does not lead to ${target}.`);
      await this.keys(key);
    }
    // A text field shows its caret.
    const isShown = await element.evaluate(
      (focused) => focused.matches(':read-write') || getComputedStyle(focused).outlineStyle !== 'none',
    );
    expect(isShown, `the focus on ${target} is drawn`).toBe(true);
  }

  override async press(target: Locator): Promise<void> {
    const role = await target.evaluate((element) => element.role ?? element.getAttribute('type'));
    if (role === 'option') await this.arrowTo(() => target.evaluate((option) => option.ariaSelected === 'true'));
    else if (role === 'radio') {
      await this.reach(this.page.getByRole('radio', { checked: true }));
      await this.arrowTo(() => target.isChecked());
    } else await this.reach(target);
    await this.keys(role === 'checkbox' || role === 'radio' ? 'Space' : 'Enter');
  }

  private async arrowTo(isThere: () => Promise<boolean>): Promise<void> {
    await this.settled();
    for (let presses = 0; !(await isThere()); presses++) {
      if (presses === MOST_TABS) throw new Error('The arrow keys do not lead there.');
      await this.keys('ArrowDown');
    }
  }

  override async type(field: Locator, text: string): Promise<void> {
    await this.reach(field);
    await this.keys('ControlOrMeta+a');
    await this.page.keyboard.insertText(text);
  }

  override async select(label: string, option: string, within?: Locator): Promise<void> {
    const field = await this.field(label, within);
    await expect(field.locator(`option[value="${option}"]`)).toBeAttached();
    await this.reach(field);
    await this.keys('Home');
    await this.arrowTo(async () => (await field.inputValue()) === option);
  }

  override async openPalette(): Promise<void> {
    await this.keys('ControlOrMeta+k');
  }

  override async close(): Promise<void> {
    await this.keys('Escape');
    await expect(this.dialog).toBeHidden();
  }
}
