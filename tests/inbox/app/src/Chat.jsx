import { useState } from 'react';

const earlier = ['Is the release ready?', 'Nearly. One screen is left.', 'Which one?', 'The one with the keyboard.'];

export function Chat() {
  const [messages, setMessages] = useState(earlier);
  const [draft, setDraft] = useState('');

  function send(event) {
    event.preventDefault();
    setMessages([...messages, draft]);
    setDraft('');
  }

  return (
    <>
      <main className="flex-1 space-y-2 overflow-y-auto p-3">
        {messages.map((text, index) => (
          <p key={index} className="w-fit rounded-2xl bg-gray-100 px-3 py-2 text-sm even:ml-auto even:bg-blue-100">
            {text}
          </p>
        ))}
      </main>
      <form onSubmit={send} className="flex gap-2 border-t border-gray-200 p-3">
        <input
          className="h-9 flex-1 rounded-md border border-gray-300 px-3 text-sm"
          placeholder="Type a message"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        <button className="h-9 rounded-md bg-gray-900 px-4 text-sm text-white">Send</button>
      </form>
    </>
  );
}
