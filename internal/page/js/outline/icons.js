// What a control with no name shows, as far as the markup of the common icon sets tells.

const iconClass =
  /(?:^|\s)(?:fa|bi|mdi|ti|icon|octicon|lucide|feather|glyphicon)-(?!(?:fw|lg|sm|xs|\dx|solid|regular|light|brands|only)(?:\s|$))([\w-]+)/;
const maxLooks = 6;

/** @param {Element} element */
function iconName(element) {
  const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? '';
  if (element.localName === 'ion-icon') return attribute('name');
  if (element.localName === 'use') return (attribute('href') || attribute('xlink:href')).split('#')[1];
  return /^(\w+)Icon$/.exec(attribute('data-testid'))?.[1] ?? iconClass.exec(attribute('class'))?.[1];
}

/** @param {Element} control */
export function iconNote(control) {
  const inside = control.getElementsByTagName('*');
  for (let i = -1; i < maxLooks && (i < 0 || inside[i]); i++) {
    const name = iconName(inside[i] ?? control);
    if (name) return `icon: ${name.slice(0, 40)}`;
  }
  return undefined;
}
