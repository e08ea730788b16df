// macOS and Windows label a saved file with the address that it came from, and the page's address
// may hold its key. So a file is fetched first, and saved from memory.

import { notRunning, say } from './server.js';
import { save } from './saving.js';

const keptFor = 60_000; // ms that the browser has to begin saving

export async function download(address) {
  try {
    const response = await fetch(address, { headers: { Accept: 'application/json' } });
    if (!response.ok) return say('trouble', (await response.json()).message);
    saveAs(nameIn(response.headers.get('Content-Disposition')), await response.blob());
    say('trouble', '');
  } catch {
    say('trouble', notRunning);
  }
}

// nameIn reads the forms that Go's mime package writes: a word, a quoted name, or one encoded as UTF-8.
function nameIn(disposition) {
  const encoded = disposition.match(/filename\*=utf-8''(.*)/);
  if (encoded) return decodeURIComponent(encoded[1]);
  return disposition.match(/filename="?([^"]*)/)[1];
}

function saveAs(name, content) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), keptFor);
}

document.addEventListener('click', async (event) => {
  const link = event.target.closest('a[download]');
  if (!link) return;
  event.preventDefault();
  if (await save()) download(link.href);
});
