import { Drawer } from 'vaul';

export function NoteDrawer() {
  return (
    <Drawer.Root>
      <Drawer.Trigger className="h-9 rounded-md border border-gray-300 px-3 text-sm">Add a note</Drawer.Trigger>
      <Drawer.Portal>
        <Drawer.Overlay className="fixed inset-0 bg-black/40" />
        <Drawer.Content className="fixed right-0 bottom-0 left-0 flex max-h-[82vh] flex-col rounded-t-[10px] bg-white">
          <div className="mx-auto w-full max-w-md overflow-auto p-4">
            <Drawer.Handle />
            <Drawer.Title className="mt-6 font-medium">New note</Drawer.Title>
            <Drawer.Description className="mt-2 text-gray-600">Only your team can read it.</Drawer.Description>
            <label htmlFor="note" className="mt-6 mb-2 block text-sm font-medium">
              Note
            </label>
            <textarea id="note" rows={4} className="w-full resize-none rounded-lg border border-gray-200 p-3" />
            <button className="mt-4 h-11 w-full rounded-lg bg-black font-medium text-white">Save note</button>
          </div>
        </Drawer.Content>
      </Drawer.Portal>
    </Drawer.Root>
  );
}
