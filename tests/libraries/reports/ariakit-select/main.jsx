import * as Ariakit from '@ariakit/react';
import { startTransition, useState } from 'react';
import { createRoot } from 'react-dom/client';
const fruits = ['Apple', 'Apricot', 'Banana', 'Cherry', 'Pineapple'];
function Fruit() {
  const [sought, setSought] = useState('');
  const shown = fruits.filter((fruit) => fruit.toLowerCase().includes(sought.toLowerCase()));
  return (
    <Ariakit.ComboboxProvider resetValueOnHide setValue={(text) => startTransition(() => setSought(text))}>
      <Ariakit.SelectProvider defaultValue="Apple">
        <Ariakit.Select id="fruit" aria-label="Fruit" />
        <Ariakit.SelectPopover className="list" autoFocusOnShow={VARIANT === 'broken'}>
          <Ariakit.Combobox aria-label="Search" autoSelect={VARIANT === 'broken'} />
          <Ariakit.ComboboxList>
            {shown.map((fruit) => <Ariakit.SelectItem key={fruit} value={fruit} render={<Ariakit.ComboboxItem />} />)}
          </Ariakit.ComboboxList>
        </Ariakit.SelectPopover>
      </Ariakit.SelectProvider>
    </Ariakit.ComboboxProvider>
  );
}
createRoot(document.getElementById('root')).render(<Fruit />);
