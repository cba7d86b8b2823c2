// Giving a file field its files. The protocol has no command for it.

import { openPicker, setPicker } from '../dom/picker.js';
import { mention, selectorOf } from '../dom/selector.js';
import { allElements, isWithin, nearest } from '../dom/tree.js';
import { quote } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { until } from '../runtime/waiting.js';

/** @typedef {{name: string, type: string, lastModified: number}} FileInfo */

/** The upload under way, with the bytes so far of each file. @type {{field: HTMLInputElement, parts: BlobPart[][]} | null} */
let upload = null;

/** @param {Element | null | undefined} element @returns {element is HTMLInputElement} */
function isFileField(element) {
  return element instanceof HTMLInputElement && element.type === 'file';
}

/**
 * The file field that an element is, labels, has opened the chooser of, or alone holds.
 * @param {Element} element
 */
function fieldOf(element) {
  if (isFileField(element)) return element;
  const picker = openPicker();
  if (isFileField(picker?.control) && isWithin(picker.opener, element)) return picker.control;
  const label = /** @type {HTMLLabelElement | null} */ (nearest(element, (box) => box instanceof HTMLLabelElement));
  const fields = [label?.control, ...allElements(element)].filter(isFileField);
  if (new Set(fields).size > 1) throw new Refusal(`${mention(element)} holds several file fields: name one`);
  return fields.at(0);
}

/**
 * @param {string} accept
 * @param {FileInfo} file
 */
function accepts(accept, { name, type }) {
  const kinds = accept.toLowerCase().split(',').map((kind) => kind.trim()).filter((kind) => /^\.|\//.test(kind));
  /** @param {string} kind */
  const admits = (kind) =>
    kind.startsWith('.')
      ? name.toLowerCase().endsWith(kind)
      : kind === '*/*' || kind === type || (kind.endsWith('/*') && type.startsWith(kind.slice(0, -1)));
  return !kinds.length || kinds.some(admits);
}

/**
 * Refuses what the phone's chooser would not offer.
 * @param {HTMLInputElement} field
 * @param {FileInfo[]} files
 */
function begin(field, files) {
  const name = field.isConnected ? selectorOf(field) : 'the file chooser';
  if (field.matches(':disabled')) throw new Refusal(`${name} is disabled`);
  if (files.length > 1 && !field.multiple) throw new Refusal(`${name} takes one file, not ${files.length}`);
  const refused = files.find((file) => !accepts(field.accept, file));
  if (refused) throw new Refusal(`${name} accepts only ${quote(field.accept)}, so a user could not choose ${quote(refused.name)}`);
  upload = { field, parts: files.map(() => []) };
  return name;
}

/**
 * Gives the field's name, or null for an element that has to be tapped to find out.
 * @param {{files: FileInfo[]}} args
 * @param {Element} element
 */
export function beginUpload({ files }, element) {
  const field = fieldOf(element);
  if (field) return begin(field, files);
  if (element.matches('input:not([type=button]), textarea, select')) throw new Refusal(`${mention(element)} is not a file field`);
  return null;
}

/**
 * The same for the chooser that a tap is opening.
 * @param {{files: FileInfo[], ms: number}} args
 */
export async function beginUploadToChooser({ files, ms }) {
  await until(() => isFileField(openPicker()?.control), ms);
  const field = openPicker()?.control;
  return isFileField(field) ? begin(field, files) : null;
}

function uploadUnderWay() {
  if (!upload) throw new Refusal('its page has been left or reloaded', 'gone');
  return upload;
}

/** @param {{file: number, base64: string}} args */
export function addToUpload({ file, base64 }) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  uploadUnderWay().parts[file].push(bytes);
}

/** @param {{files: FileInfo[]}} args */
export function finishUpload({ files }) {
  const { field, parts } = uploadUnderWay();
  upload = null;
  const transfer = new DataTransfer();
  files.forEach((file, i) => transfer.items.add(new File(parts[i], file.name, file)));
  field.files = transfer.files;
  if (field.files.length !== files.length) throw new Refusal('the field did not take the files');
  if (openPicker()?.control === field) setPicker(null);
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}
