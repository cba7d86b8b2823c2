import { Command } from 'cmdk';
import { useState } from 'react';

const commands = ['Archive', 'Assign to a teammate', 'Add a label', 'Mark as read', 'Mark as spam', 'Share', 'Translate', 'Pause alerts'];

export function Palette() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button className="h-9 rounded-md border border-gray-300 px-3 text-sm" onClick={() => setOpen(true)}>
        Search
      </button>
      <Command.Dialog
        open={open}
        onOpenChange={setOpen}
        label="Commands"
        overlayClassName="fixed inset-0 bg-black/40"
        contentClassName="fixed top-1/2 left-1/2 w-[90vw] max-w-lg -translate-1/2 overflow-hidden rounded-lg bg-white"
      >
        <Command.Input placeholder="Type a command" className="h-12 w-full border-b border-gray-200 px-3 text-sm outline-none" />
        <Command.List className="max-h-[300px] overflow-y-auto p-1">
          <Command.Empty className="py-6 text-center text-sm">Nothing was found.</Command.Empty>
          {commands.map((name) => (
            <Command.Item key={name} onSelect={() => setOpen(false)} className="rounded px-2 py-3 text-sm data-[selected=true]:bg-gray-100">
              {name}
            </Command.Item>
          ))}
        </Command.List>
      </Command.Dialog>
    </>
  );
}
