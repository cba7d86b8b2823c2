// Getting a download through the page, on a phone whose own downloads are out of the host's reach.

import { clickedBlobs } from '../input/downloads.js';
import { Refusal } from '../runtime/refusal.js';

/** @typedef {{over: boolean, failure?: string, disposition?: string | null, size?: number, blob?: Blob}} Fetching */

/** @type {Map<string, Fetching>} */
const fetches = new Map();

/**
 * @param {string} key
 * @param {string} url
 * @param {number} most bytes
 */
async function contentOf(key, url, most) {
  const kept = clickedBlobs.get(key);
  const response = kept && url.startsWith('blob:') ? new Response(kept) : await fetch(kept ? await kept.text() : url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const reader = response.body?.getReader();
  const parts = [];
  let size = 0;
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    parts.push(read.value);
    size += read.value.length;
    if (size <= most) continue;
    await reader?.cancel();
    throw new Error(`it is larger than ${most >> 20} MiB`);
  }
  const blob = new Blob(parts);
  return { blob, size: blob.size, disposition: response.headers.get('content-disposition') };
}

/**
 * Starts on a download the first time, and says how it stands.
 * @param {{key: string, url: string, most: number}} args
 */
export function fetchDownload({ key, url, most }) {
  if (!fetches.has(key)) {
    fetches.set(key, { over: false });
    contentOf(key, url, most).then(
      (content) => fetches.set(key, { ...content, over: true }),
      (error) => fetches.set(key, { failure: error.message, over: true }),
    );
  }
  return { ...fetches.get(key), blob: undefined };
}

/**
 * A part of a finished download, in base64. The last part forgets it.
 * @param {{key: string, from: number, to: number}} args
 */
export async function readDownload({ key, from, to }) {
  const blob = fetches.get(key)?.blob;
  if (!blob) throw new Refusal('its page has been left or reloaded', 'gone');
  if (to >= blob.size) fetches.delete(key);
  const reader = new FileReader();
  await new Promise((done) => {
    reader.onloadend = done;
    reader.readAsDataURL(blob.slice(from, to));
  });
  return /** @type {string} */ (reader.result).replace(/^[^,]*,?/, '');
}
