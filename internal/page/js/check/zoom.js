import { until } from '../runtime/waiting.js';
import { viewportMeta } from './styles.js';

/**
 * Undoes a field's zoom, which would otherwise last until the page is loaded again. Safari holds the scale within the
 * limits of the last viewport tag, so one is added for a moment. See WebKit's ViewportConfiguration.cpp.
 * @param {{scale: number, ms: number}} args
 * @returns {Promise<boolean>} whether the page is at that scale again
 */
export async function zoomBack({ scale, ms }) {
  const own = viewportMeta() ?? '';
  const tag = document.createElement('meta');
  tag.setAttribute('name', 'viewport');
  tag.setAttribute('content', `${own}, minimum-scale=${scale}, maximum-scale=${scale}`);
  (document.head ?? document.documentElement).append(tag);
  const isBack = () => Math.abs(Number(window.visualViewport?.scale) - scale) < 0.01;
  await until(isBack, ms);
  // Removing a tag need not undo it.
  tag.setAttribute('content', own);
  const back = isBack();
  tag.remove();
  return back;
}
