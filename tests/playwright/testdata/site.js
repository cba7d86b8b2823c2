// The site that the suite tests. Each worker serves its own.
const http = require('node:http');
const { test: base, expect } = require('ios-safari/playwright');

const head = `<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width,initial-scale=1">
  <style>body { margin: 0 } input, button, select, textarea { font-size: 16px; display: block; height: 40px } a { display: block; height: 40px }</style>`;

const pages = {
  '/': `<title>Home</title><h1>Home</h1><a href=/form>Form</a><a href=/form target=_blank>Popup</a><a href=/file>File</a>
    <button onclick="this.textContent = prompt('Name?', 'Ann')">Ask</button><input type=file aria-label=Upload>
    <p ondblclick="this.textContent = 'Twice'">Once</p>`,
  '/form': `<title>Form</title><form onsubmit="out.textContent = 'Sent ' + n.value; return false"><input id=n aria-label=Name></form>
    <label><input type=checkbox>Agree</label><select aria-label=Plan><option>Free<option>Team</select><p id=out></p>
    <div style="height: 260px"></div><button onclick="out.textContent = 'Low'">Low</button><div style="height: 600px"></div>
    <script>seen = []; for (const type of ['touchstart', 'click', 'keydown']) addEventListener(type, (e) => seen.push(type + ' ' + e.isTrusted), true)</script>`,
  '/bar': `<style>html, body { height: 100%; overflow: hidden }</style><input aria-label=Note>
    <button style="position: fixed; bottom: 0" onclick="this.textContent = 'Saved'">Save</button>`,
  '/frame': '<iframe src=/form width=300 height=200></iframe>',
  '/small': '<input id=tiny aria-label=Tiny style="font-size: 12px">',
  '/strict': `<meta http-equiv=Content-Security-Policy content="connect-src 'self'"><button onclick="confirm('Sure?')">Ask</button>`,
  '/sound': '<input aria-label=Note>',
};

function answer(request, response) {
  const { pathname } = new URL(request.url, 'http://site');
  const send = (body, headers = {}, status = 200) => response.writeHead(status, { 'Content-Type': 'text/html', ...headers }).end(body);
  if (pathname === '/file') return send('saved', { 'Content-Type': 'text/plain', 'Content-Disposition': 'attachment; filename=note.txt' });
  if (pathname === '/login') return send('in', { 'Set-Cookie': 'sid=s3ssion; HttpOnly; Path=/' });
  if (pathname === '/private' && !request.headers.authorization) return send('no', { 'WWW-Authenticate': 'Basic' }, 401);
  if (pathname === '/headers' || pathname === '/private') return send(`${head}<pre>${JSON.stringify(request.headers)}</pre>`);
  return pages[pathname] ? send(head + pages[pathname]) : send('none', {}, 404);
}

const test = base.extend({
  site: [
    async ({}, use) => {
      const server = http.createServer(answer).listen(0, '127.0.0.1');
      await new Promise((resolve) => server.once('listening', resolve));
      await use(`http://localhost:${server.address().port}`);
      server.close().closeAllConnections();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ site }, use) => use(site),
});

async function closedPort() {
  const server = http.createServer().listen(0, '127.0.0.1');
  await new Promise((resolve) => server.once('listening', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

module.exports = { test, expect, closedPort };
