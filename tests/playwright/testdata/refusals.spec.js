// Each of these must fail, and say why.
const { test } = require('./site.js');

test('a dialog that cannot be passed on', async ({ page }) => {
  await page.goto('/strict');
  page.on('dialog', (dialog) => dialog.accept());
  await page.getByText('Ask').click();
});

test('an option that the phone lacks', ({ browser }) => browser.newContext({ bypassCSP: true }));
