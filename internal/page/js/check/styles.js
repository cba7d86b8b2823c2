// What the page's style sheets would do on an iPhone, where that differs from what this browser computes.

import { nearest } from '../dom/tree.js';
import { isScrollLocked } from './pinning.js';
import { declarationsFor, setsFont, styleRulesAround } from './sheets.js';

const touchFeature = /\(\s*(?:any-)?(pointer|hover)\s*(?::\s*(\w+)\s*)?\)/g;
const iosOnlyProperty = /\(\s*-webkit-(touch-callout|overflow-scrolling)\s*:[^)]*\)/g;

/**
 * Makes a rule's condition come out as it does on an iPhone.
 * @param {CSSRule} rule
 * @returns {(() => void) | undefined} what undoes that, if anything changed
 */
function applyAsOnTouch(rule) {
  const affectsFont = () => /font|--/.test(rule.cssText);
  if (rule instanceof CSSMediaRule) {
    const condition = rule.media.mediaText;
    const onTouch = condition.replace(touchFeature, (_, feature, value) =>
      (feature === 'pointer' ? (value ?? 'coarse') === 'coarse' : value === 'none') ? '(min-width: 0px)' : '(max-width: 0px)',
    );
    if (onTouch === condition || matchMedia(onTouch).matches === matchMedia(condition).matches || !affectsFont()) return undefined;
    rule.media.mediaText = onTouch;
    return () => (rule.media.mediaText = condition);
  }
  if (!(rule instanceof CSSSupportsRule) || CSS.supports(rule.conditionText)) return undefined;
  if (!CSS.supports(rule.conditionText.replace(iosOnlyProperty, '(color: red)')) || !affectsFont()) return undefined;
  // The condition of @supports is read-only, so a copy that always applies goes in after it.
  const parent = /** @type {CSSGroupingRule} */ (rule.parentRule ?? rule.parentStyleSheet);
  const at = [...parent.cssRules].indexOf(rule) + 1;
  parent.insertRule(`@media all {${[...rule.cssRules].map((inner) => inner.cssText).join('')}}`, at);
  return () => parent.deleteRule(at);
}

/**
 * The font size that the field has on an iPhone.
 * @param {Element} field
 */
export function fontOnIOS(field) {
  const undo = styleRulesAround(field, 'touchOnly').map(applyAsOnTouch).reverse();
  const read = () => {
    // A transition would still show the old size.
    for (const animation of field.getAnimations()) {
      if (animation instanceof CSSTransition && animation.transitionProperty === 'font-size') animation.finish();
    }
    return parseFloat(getComputedStyle(field).fontSize);
  };
  const fontSize = read();
  for (const step of undo) step?.();
  read();
  // Browsers differ in the size of a control that the page leaves alone: 13.33px or 13px here, 11px on iOS.
  // See WebKit's html.css.
  const control = field.matches('input, textarea, select');
  const unset = () => !declarationsFor(field, styleRulesAround(field, 'font')).some(setsFont);
  return { fontSize, defaultFont: control && fontSize < 16 && [11, 13].includes(Math.floor(fontSize)) && unset() };
}

/**
 * Whether the element's bottom padding is the safe-area inset, which reads 0 wherever there is no notch.
 * @param {Element} element
 */
export function padsSafeArea(element) {
  if (!/viewport-fit\s*=\s*cover/i.test(viewportMeta() ?? '')) return false;
  const paddings = declarationsFor(element, styleRulesAround(element, 'padding')).map(
    (style) => style.paddingBottom || style.padding,
  );
  return paddings.findLast(Boolean)?.includes('safe-area-inset-bottom') ?? false;
}

export function viewportMeta() {
  return [...document.querySelectorAll('meta[name="viewport" i]')].pop()?.getAttribute('content') ?? null;
}

/**
 * The page as rules.Document.
 * @param {Element} field
 */
export function declaredByPage(field) {
  const telling = styleRulesAround(field, 'height');
  let heights = '';
  nearest(field, (box) => {
    for (const style of declarationsFor(box, telling)) heights += ` ${style.height} ${style.minHeight} ${style.maxHeight}`;
  });
  const scripts = [...document.scripts].map((script) => script.text).join('\n');
  const attempts = {
    dvh: /\b100dvh/.test(heights),
    svh: /\b100svh/.test(heights),
    'virtual-keyboard':
      /navigator\??\.virtualKeyboard/.test(scripts) || telling.some((rule) => rule.cssText.includes('env(keyboard-inset')),
    'inner-height': /innerHeight\s*-\s*(window\.)?(visualViewport|vv|viewport)\??\.height/.test(scripts),
    'hidden-overflow': isScrollLocked(),
  };
  return { viewportMeta: viewportMeta(), attempts: Object.entries(attempts).flatMap(([name, made]) => (made ? [name] : [])) };
}
