import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.css';
new TomSelect('#tags', { create: true, placeholder: 'Add a tag' });
