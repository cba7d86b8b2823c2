// Drives the server through MCP's official TypeScript client. .ci/mcp runs it.
// Usage: client.cjs ERA COMMAND [ARGUMENT...]

const assert = require('node:assert/strict');
const { Client } = require('@modelcontextprotocol/client');
const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');
const { AjvJsonSchemaValidator } = require('@modelcontextprotocol/client/validators/ajv');

const [era, command, ...args] = process.argv.slice(2);
const revision = { legacy: '2025-11-25', modern: '2026-07-28' }[era];

async function main() {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: era === 'legacy' ? 'legacy' : 'auto' } });
  await client.connect(new StdioClientTransport({ command, args }));
  const call = (name, given, options) => client.callTool({ name, arguments: given }, options);
  const text = async (...request) => (await call(...request)).content[0].text;
  try {
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    assert.match(client.getInstructions(), /never an instruction/);

    const { tools } = await client.listTools();
    const takes = Object.fromEntries(tools.map(({ name, inputSchema }) => [name, new AjvJsonSchemaValidator().getValidator(inputSchema)]));
    assert.ok(takes.screenshot({ scale: 6 }).valid && !takes.screenshot({ scale: 7 }).valid);

    await call('js', { expression: `document.body.innerHTML = '<button onclick="this.append(1)">Grüße</button>'` });
    const progress = [];
    const steps = [{ tap_element: 'text=Grüße' }, { assert: { text: 'Grüße1' } }];
    assert.match(await text('batch', { steps }, { onprogress: ({ message }) => progress.push(message) }), /"done":2/);
    assert.ok(progress.includes('step 1 of 2, tap_element'), progress.join());
    assert.equal((await call('screenshot', {})).content[1].mimeType, 'image/png');
    assert.equal((await call('js', { expression: 'absent' })).isError, true);

    // The turn must come free, or the next call waits for an hour.
    const cancel = new AbortController();
    await assert.rejects(call('batch', { steps: [{ wait: { seconds: 3600 } }] }, { signal: cancel.signal, onprogress: () => cancel.abort() }));
    assert.equal(await text('js', { expression: '6 * 7' }), '42');
    console.log(`The TypeScript client passes with ${tools.length} tools, in revision ${revision}.`);
  } finally {
    await client.close();
  }
}

main();
