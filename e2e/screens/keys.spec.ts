/** The keys of the grid and of a search, and the browser's Back. story.spec.ts does the main flow by keyboard. */
import { expect, SAMPLE, test } from '../support/sample';

test('the grid is one stop for Tab, and the arrow keys move in it', async ({ sample: _loaded, me, page }) => {
  await page.goto(`${SAMPLE}/simulator?by=user&under=lakehouse.finance`);
  const grid = page.getByRole('grid');
  await expect(grid).toBeVisible();
  const at = (row: number, column: number) => grid.getByRole('row').nth(row).locator('th, td').nth(column);
  const goes = async (key: string, row: number, column: number) => {
    await page.keyboard.press(key);
    await expect(at(row, column).locator('a, button'), key).toBeFocused();
  };
  await me.settled();
  await page.getByRole('group', { name: 'Pages of objects' }).getByRole('button', { name: 'Next page' }).focus();

  await goes('Tab', 1, 1);
  await goes('ArrowRight', 1, 2);
  await goes('PageDown', 11, 2);
  await goes('ArrowDown', 12, 2);
  await goes('PageUp', 2, 2);
  await goes('End', 2, -1);
  await goes('ArrowRight', 2, -1);
  await goes('Home', 2, 0);
  await goes('Control+End', -1, -1);
  await page.keyboard.press('Control+Home');
  await goes('ArrowRight', 0, 1);
  await goes('ArrowUp', 0, 1);
  await goes('ArrowDown', 1, 1);
  await goes('ArrowLeft', 1, 0);
  await page.keyboard.press('Tab');
  await expect(grid.locator(':focus')).toHaveCount(0);
  await goes('Shift+Tab', 1, 0);
});

test('Back asks before it takes away what was typed, on a page and in a dialog', async ({
  sample: _loaded,
  me,
  page,
}) => {
  const back = async (answer: 'accept' | 'dismiss') => {
    const asked = page.waitForEvent('dialog').then(async (question) => (await question[answer](), question.message()));
    await page.evaluate(() => history.back());
    expect(await asked).toContain('not saved');
  };
  const heading = page.getByRole('heading', { level: 1 });

  await me.newPolicy('half_typed');
  await back('dismiss');
  await expect(await me.field('Name')).toHaveValue('half_typed');
  await expect(page).toHaveURL(/policies\/edit$/);
  await back('accept');
  await expect(heading).toHaveText('Policies');

  await me.go('Tags');
  await me.click('New tag');
  await me.fill('Name', 'half_typed');
  await back('dismiss');
  await me.save('Create tag');
  await me.sees('half_typed');
  await page.goBack();
  await page.goBack();
  await expect(heading).toHaveText('Policies');
});

test('a search marks the best match for what is typed now, though the last best match is still listed', async ({
  sample: _loaded,
  me,
}) => {
  await me.openPalette();
  const search = async (text: string) => {
    await me.dialog.getByRole('combobox').fill(text);
    await me.settled();
  };
  const [options, marked] = [me.dialog.getByRole('option'), me.dialog.getByRole('option', { selected: true })];
  await search('lakehouse.finance.');
  await me.page.keyboard.press('ArrowDown');
  await expect(marked).toHaveText(await options.nth(1).textContent());
  await search('lakehouse.finance');
  await expect(marked).toHaveText('lakehouse.financeSchema');
});
