// An export would bring in the bundler's helpers, which trip over what a page has added to Object.prototype.

import { nativesFor } from './keep.js';

// @ts-expect-error: declared by the code around the bundle
$nativesFor = nativesFor;
