import * as Dialog from '@radix-ui/react-dialog';

export function ProfileDialog() {
  return (
    <Dialog.Root>
      <Dialog.Trigger className="h-9 rounded-md border border-gray-300 px-3 text-sm">Edit profile</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 bg-black/40" />
        <Dialog.Content className="fixed top-1/2 left-1/2 max-h-[85vh] w-[90vw] max-w-[500px] -translate-1/2 rounded-md bg-white p-6">
          <Dialog.Title className="text-[17px] font-medium">Edit profile</Dialog.Title>
          <Dialog.Description className="mt-2.5 mb-5 text-[15px] text-gray-500">
            This is how the others see you. Save when you are done.
          </Dialog.Description>
          <fieldset className="mb-4 flex items-center gap-5">
            <label className="w-[90px] text-right text-[15px]" htmlFor="name">
              Name
            </label>
            <input id="name" className="h-[35px] w-full flex-1 rounded border px-2.5 text-[15px]" defaultValue="Ann Lee" />
          </fieldset>
          <fieldset className="mb-4 flex items-center gap-5">
            <label className="w-[90px] text-right text-[15px]" htmlFor="username">
              Username
            </label>
            <input id="username" className="h-[35px] w-full flex-1 rounded border px-2.5 text-[15px]" defaultValue="@annlee" />
          </fieldset>
          <div className="mt-6 flex justify-end">
            <Dialog.Close className="h-[35px] rounded bg-green-100 px-4 font-medium text-green-800">Save changes</Dialog.Close>
          </div>
          <Dialog.Close aria-label="Close" className="absolute top-2.5 right-2.5 size-6">
            ×
          </Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
