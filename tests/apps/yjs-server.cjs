// The server of y-websocket, with one document. A GET gives every change that the document has had.
const { createServer } = require('node:http');
const { WebSocketServer } = require('ws');
const { getYDoc, setupWSConnection } = require('y-websocket/bin/utils');
const { encodeStateAsUpdate } = require('yjs');

const doc = getYDoc('notes');
doc.getText('note').insert(0, 'Pay Ann 1500');
const server = createServer((_, response) => response.end(Buffer.from(encodeStateAsUpdate(doc)).toString('hex')));
new WebSocketServer({ server }).on('connection', setupWSConnection);
server.listen(0, '127.0.0.1', () => console.log(`Serving on http://127.0.0.1:${server.address().port}`));
