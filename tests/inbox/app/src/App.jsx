import { Chat } from './Chat.jsx';
import { NoteDrawer } from './NoteDrawer.jsx';
import { Palette } from './Palette.jsx';
import { ProfileDialog } from './ProfileDialog.jsx';

export function App() {
  return (
    <div className="flex h-screen flex-col bg-white text-gray-900">
      <header className="flex items-center gap-2 border-b border-gray-200 p-3">
        <h1 className="flex-1 font-semibold">Inbox</h1>
        <Palette />
        <NoteDrawer />
        <ProfileDialog />
      </header>
      <Chat />
    </div>
  );
}
