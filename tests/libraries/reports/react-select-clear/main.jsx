import { render } from 'react-dom';
import Select from 'react-select';
const options = [{ value: 'tea', label: 'Tea' }, { value: 'coffee', label: 'Coffee' }];
render(<Select aria-label="Drink" classNamePrefix="pick" isClearable options={options} defaultValue={options[0]} />, document.getElementById('root'));
