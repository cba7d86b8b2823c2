const { test } = require('./site.js');

test.use({ iosSafari: { check: { quick: true } } });

test('it only types', async ({ page }) => {
  await page.goto('/small');
  await page.getByLabel('Tiny').fill('a');
  await page.getByLabel('Tiny').fill('b');
});
