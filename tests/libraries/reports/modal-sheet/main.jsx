import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import Sheet from 'react-modal-sheet';
function App() {
  const [isOpen, setOpen] = useState(false);
  return <>
    <button id="open" onClick={() => setOpen(true)}>Rename</button>
    <Sheet detent="content-height" isOpen={isOpen} onClose={() => setOpen(false)} {...(VARIANT === 'fixed' && { disableScrollLocking: true })}>
      <Sheet.Container><Sheet.Header /><Sheet.Content><input aria-label="Title" /></Sheet.Content></Sheet.Container>
      <Sheet.Backdrop />
    </Sheet>
  </>;
}
createRoot(document.getElementById('root')).render(<App />);
