import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.css';
const select = new TomSelect('#town', { plugins: ['dropdown_input'] });
if (VARIANT === 'fixed') {
  select.control.addEventListener('click', () => {
    select.open();
    select.control_input.focus();
  });
}
