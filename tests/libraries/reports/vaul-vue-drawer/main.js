import { createApp, h } from 'vue';
import { DrawerContent, DrawerOverlay, DrawerPortal, DrawerRoot, DrawerTitle, DrawerTrigger } from 'vaul-vue';
const mend = VARIANT === 'fixed' ? { onOpenAutoFocus: (event) => event.preventDefault() } : {};
const form = () => [h(DrawerTitle, () => 'Profile'), h('form', [h('label', ['Nickname ', h('input')]), h('button', 'Save')])];
const sheet = () => [h(DrawerOverlay, { class: 'veil' }), h(DrawerContent, { class: 'sheet', ...mend }, form)];
createApp({ render: () => h(DrawerRoot, () => [h(DrawerTrigger, { id: 'open' }, () => 'Edit'), h(DrawerPortal, sheet)]) }).mount('#root');
