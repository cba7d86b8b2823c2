import { render } from 'react-dom';
import { NumberInput } from '@mantine/core';
// The mended release gives iOS a full keyboard only for a negative step.
render(<NumberInput label="Correction" size="md" min={-50} max={50} step={VARIANT === 'fixed' ? -1 : 1} />, document.getElementById('root'));
