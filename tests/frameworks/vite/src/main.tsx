import { createRoot } from 'react-dom/client';
import { mount } from 'svelte';
import { createApp } from 'vue';
import { Form } from './Form.jsx';
import SvelteForm from './Form.svelte';
import VueForm from './Form.vue';

interface Idle {
  timeout: number;
}

createRoot(document.getElementById('react-root')!).render(<Form />);
createApp(VueForm).mount('#vue-root');
mount(SvelteForm, { target: document.getElementById('svelte-root')! });
requestIdleCallback(() => {}, { timeout: 100 } satisfies Idle);
