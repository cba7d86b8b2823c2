const fs = require('node:fs');
const { test, expect, closedPort } = require('./site.js');

const headersOf = async (page) => JSON.parse(await page.locator('pre').innerText());

test('dialogs, uploads, downloads, popups, routes and screenshots', async ({ page, context, site }) => {
  const logged = [];
  page.on('console', (message) => logged.push(message.text()));
  await page.goto('/');
  page.once('dialog', (dialog) => dialog.accept(`${dialog.defaultValue()}a`));
  await page.getByText('Ask').click();
  await expect(page.getByRole('button', { name: 'Anna' })).toBeVisible();
  await page.getByText('Once').dblclick();
  await expect(page.getByText('Twice')).toBeVisible();

  const chosen = page.waitForEvent('filechooser');
  await page.getByLabel('Upload').click();
  await (await chosen).setFiles(__filename);
  expect(await page.getByLabel('Upload').evaluate((field) => field.files[0].name)).toBe('context.spec.js');

  const downloaded = page.waitForEvent('download');
  await page.getByText('File', { exact: true }).click();
  const download = await downloaded;
  expect([download.suggestedFilename(), fs.readFileSync(await download.path(), 'utf8')]).toEqual(['note.txt', 'saved']);

  const opened = page.waitForEvent('popup');
  await page.getByText('Popup').click();
  const popup = await opened;
  await popup.getByLabel('Name').fill('x');
  await expect(popup).toHaveTitle('Form');
  await popup.close();
  expect(context.pages()).toHaveLength(1);

  await page.route('**/api', (route) => route.fulfill({ json: { mocked: true } }));
  await page.route('**/gone', (route) => route.abort());
  expect(await page.evaluate(async () => (await fetch('/api')).json())).toEqual({ mocked: true });
  await expect(page.evaluate(() => fetch('/gone'))).rejects.toThrow();
  await page.getByText('Form').click();
  await page.waitForURL('/form');
  await page.goBack();
  await page.goto('/#part');
  await page.exposeFunction('twice', (n) => 2 * n);
  await page.addInitScript(() => (window.first = document.readyState));
  await page.goto(site.replace('localhost', '127.0.0.1'));
  expect(await page.evaluate(async () => [await twice(2), first])).toEqual([4, 'loading']);

  const widthOf = (png) => png.readUInt32BE(16);
  expect(widthOf(await page.screenshot({ scale: 'css' }))).toBe(page.viewportSize().width);
  expect(widthOf(await page.getByText('Ask').screenshot())).toBeLessThan(300);
  expect(logged.join()).not.toMatch(/ios.safari/);
  for (const host of ['127.0.0.1', 'localhost']) await expect(page.goto(`http://${host}:${await closedPort()}`)).rejects.toThrow();
});

test('a login is saved, is given to a context, and is in no other', async ({ page, context, browser, site }) => {
  expect(await context.cookies()).toEqual([]);
  await page.request.get('/login');
  await page.goto('/headers');
  expect((await headersOf(page)).cookie).toBe('sid=s3ssion');
  await page.evaluate(() => (localStorage.who = 'ann'));
  const storageState = await context.storageState();
  for (const [options, want] of [[{ storageState }, ['sid=s3ssion', 'ann']], [{}, [undefined, undefined]]]) {
    const other = await browser.newPage(options);
    await other.goto(`${site}/headers`);
    expect([(await headersOf(other)).cookie, await other.evaluate(() => localStorage.who)]).toEqual(want);
    await other.close();
  }
  await context.clearCookies();
  await page.reload();
  expect((await headersOf(page)).cookie).toBeUndefined();
});

test.describe(() => {
  test.use({
    extraHTTPHeaders: { 'X-Team': 'blue' }, httpCredentials: { username: 'ann', password: 'pw' }, locale: 'de-DE', timezoneId: 'Asia/Tokyo',
    colorScheme: 'dark', geolocation: { latitude: 48, longitude: 11 }, permissions: ['geolocation'],
  });

  test('the options of a context', async ({ page, context }) => {
    await page.goto('/private');
    expect(await headersOf(page)).toMatchObject({
      'x-team': 'blue', authorization: `Basic ${btoa('ann:pw')}`, 'accept-language': expect.stringContaining('de-DE'),
    });
    await context.setGeolocation({ latitude: 52, longitude: 13 });
    const read = async () => [
      navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, matchMedia('(prefers-color-scheme: dark)').matches,
      (await new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(resolve, reject))).coords.latitude,
    ];
    expect(await page.evaluate(read)).toEqual(['de-DE', 'Asia/Tokyo', true, 52]);
    await context.setOffline(true);
    expect(await page.evaluate(() => fetch('/').then(() => 'got', () => navigator.onLine))).toBe(false);
    await expect(page.goto('/form')).rejects.toThrow();
  });
});
