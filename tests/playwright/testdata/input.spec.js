const { test, expect } = require('./site.js');

const keyboardIsUp = (page) => page.evaluate(() => visualViewport.height < 450);

test('a click is a touch, and typing is on the keys', async ({ page, phone }) => {
  expect((await page.goto('/form')).status()).toBe(200);
  expect(page.viewportSize()).toEqual({ width: 375, height: 635 });
  const name = page.getByLabel('Name');
  await name.click();
  expect(await keyboardIsUp(page)).toBe(true);
  await name.pressSequentially('aB 1');
  expect(await page.evaluate(() => [...new Set(seen)])).toEqual(['touchstart true', 'click true', 'keydown true']);
  await expect(name).toHaveValue('aB 1');
  for (const text of ['ann lee', `"it's" 😀`, '', 'Bo']) {
    await name.fill(text);
    await expect(name).toHaveValue(text);
  }
  await name.press('Home');
  await page.keyboard.type('x');
  await name.press('Enter');
  await expect(page.locator('#out')).toHaveText('Sent xBo');
  expect((await phone.call('snapshot')).value).toContain('textbox "Name"');

  await page.getByRole('button', { name: 'Low' }).tap();
  await expect(page.locator('#out')).toHaveText('Low');
  await page.getByLabel('Agree').check();
  await page.getByLabel('Plan').selectOption('Team');
  await expect(page.getByLabel('Agree').hover()).rejects.toThrow('cannot hover');
  await expect(page.setViewportSize({ width: 800, height: 600 })).rejects.toThrow('cannot be resized');

  await page.goto('/frame');
  await page.frameLocator('iframe').getByLabel('Name').click();
  await page.keyboard.type('in\n');
  await expect(page.frameLocator('iframe').locator('#out')).toHaveText('Sent in');
});

test('what the keyboard covers is reached as a person would, or the error says so', async ({ page }) => {
  await page.goto('/bar');
  await page.getByLabel('Note').fill('hi');
  expect(await keyboardIsUp(page)).toBe(true);
  await expect(page.mouse.click(20, 600)).rejects.toThrow('keyboard is in the way');
  await page.getByRole('button').click();
  await expect(page.getByRole('button')).toHaveText('Saved');
});
