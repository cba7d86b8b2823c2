import { wrap } from './patch.js';

/** @typedef {{latitude: number, longitude: number}} Place */

/** @type {Map<number, PositionCallback>} */
const watchers = new Map();
let lastWatch = 1e6; // clear of WebKit's own numbers
let lastPlace = '';

/** @param {Place | undefined} place */
export function setGeolocation(place) {
  if (!place || !window.Geolocation) return;
  /** @param {PositionCallback} callback */
  const tell = (callback) => callback(positionAt(place));
  // Safari refuses a page that is not secure, whatever its user would allow. See WebKit's Geolocation.cpp.
  if (!isSecureContext) return;
  wrap(Geolocation.prototype, 'getCurrentPosition', (_, __, [callback]) => void setTimeout(tell, 0, callback));
  wrap(Geolocation.prototype, 'watchPosition', (_, __, [callback]) => {
    const id = ++lastWatch;
    watchers.set(id, callback);
    setTimeout(() => watchers.has(id) && tell(callback));
    return id;
  });
  wrap(Geolocation.prototype, 'clearWatch', (clear, self, [id]) => void (watchers.delete(id) || clear.call(self, id)));
  wrap(window.Permissions?.prototype ?? {}, 'query', async (query, self, args) => {
    const status = await query.apply(self, args);
    return args[0].name === 'geolocation' ? Object.defineProperty(status, 'state', { value: 'granted' }) : status;
  });
  if (lastPlace !== JSON.stringify(place)) {
    for (const callback of watchers.values()) setTimeout(tell, 0, callback);
  }
  lastPlace = JSON.stringify(place);
}

/** @param {Place} place @returns {GeolocationPosition} */
function positionAt(place) {
  const coords = { ...place, accuracy: 10, altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  return instanceOf(GeolocationPosition, { coords: instanceOf(GeolocationCoordinates, coords), timestamp: Date.now() });
}

/** @param {{prototype: object}} type @param {object} fields */
function instanceOf(type, fields) {
  return Object.create(type.prototype, { ...Object.getOwnPropertyDescriptors(fields), toJSON: { value: () => fields } });
}
