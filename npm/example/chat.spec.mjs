// A whole test, which needs no config. Run it with `npx playwright test`, beside the pages in examples/.
import { fileURLToPath } from 'node:url';
import { test, expect } from 'ios-safari/playwright';

test('the keyboard comes up, and breaks nothing', async ({ page }) => {
  await page.route('http://localhost/*', (route) => {
    const file = new URL(route.request().url()).pathname.slice(1);
    return route.fulfill({ path: fileURLToPath(new URL(file, import.meta.url)) });
  });
  await page.goto('http://localhost/chat-mended.html');
  await page.getByPlaceholder('Message').fill('Hello');
  expect(await page.evaluate(() => visualViewport.height)).toBeLessThan(400);
  await expect(page).toPassIPhoneCheck();
});
