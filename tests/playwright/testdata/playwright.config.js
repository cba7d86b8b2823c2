const { defineConfig } = require('ios-safari/playwright');

module.exports = defineConfig({
  timeout: 90_000,
  expect: { timeout: 15_000 },
  workers: 1,
  projects: [
    { name: 'iphone', use: { iosSafari: {} } },
    { name: 'chromium', use: { launchOptions: { executablePath: process.env.CHROMIUM } } },
  ],
});
