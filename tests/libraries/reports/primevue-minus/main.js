import { createApp, h } from 'vue';
import PrimeVue from 'primevue/config';
import InputNumber from 'primevue/inputnumber';
const inputProps = VARIANT === 'fixed' ? { inputmode: 'text' } : {};
const field = () => h('label', ['Correction ', h(InputNumber, { min: -50, max: 50, inputProps })]);
createApp({ render: field }).use(PrimeVue).mount('#root');
