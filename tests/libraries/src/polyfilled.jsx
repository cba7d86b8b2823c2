// What Safari 16.5 lacks, after core-js has filled it in.
import 'core-js/stable';
import './page.css';

const parity = Object.groupBy(new Set([1, 2]).union(new Set([3])).values().map((n) => n * 3), (n) => n % 2);
document.querySelector('#root').textContent = `${JSON.stringify(parity)} ${URL.canParse('a:b')} ${'promise' in Promise.withResolvers()}`;
