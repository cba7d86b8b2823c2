import { BackgroundSyncPlugin } from 'workbox-background-sync';
import { clientsClaim } from 'workbox-core';
import { createHandlerBoundToURL, precacheAndRoute } from 'workbox-precaching';
import { NavigationRoute, registerRoute } from 'workbox-routing';
import { NetworkOnly } from 'workbox-strategies';

self.skipWaiting();
clientsClaim();
precacheAndRoute(['workbox.html', 'workbox.js', 'workbox.css'].map((url) => ({ url, revision: '1' })));
registerRoute(new NavigationRoute(createHandlerBoundToURL('workbox.html'), { denylist: [/(?<!workbox)\.html/] }));
// A save that fails is kept in IndexedDB, and sent when the worker next starts.
registerRoute(/\/api\//, new NetworkOnly({ plugins: [new BackgroundSyncPlugin('saves')] }), 'PUT');
