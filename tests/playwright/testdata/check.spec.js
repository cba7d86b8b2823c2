const { test, expect } = require('./site.js');

test('a sound screen passes, and is left as it was', async ({ page }) => {
  await page.goto('/sound');
  await page.getByLabel('Note').fill('Draft');
  await expect(page).toPassIPhoneCheck({ quick: true });
  await page.keyboard.type('s');
  await expect(page.getByLabel('Note')).toHaveValue('Drafts');
});

test('a faulty screen fails', async ({ page }) => {
  await page.goto('/small');
  await expect(page).toPassIPhoneCheck({ quick: true, baseline: process.env.BASELINE });
});
