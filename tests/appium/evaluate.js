// Evaluates a script in Safari's tab on the phone of a UDID, with Appium's client, and prints the result as the last line.
import { createRemoteDebugger } from 'appium-remote-debugger';

const [udid, script] = process.argv.slice(2);
// From version 18 on it would look for a tunnel first.
const remote = createRemoteDebugger({ udid, platformVersion: '17.5', bundleId: 'com.apple.mobilesafari', isSafari: true }, true);
await remote.connect(10_000);
const [page] = await remote.selectApp();
const [app, number] = page.id.split('.');
await remote.selectPage(app, Number(number));
const result = await remote.execute(script);
await remote.disconnect();
console.log(JSON.stringify(result));
process.exit(0);
