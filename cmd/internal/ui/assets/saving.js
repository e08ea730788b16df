// A form with data-save is sent as it is typed. It carries the revision of what it edits,
// and rungcheck refuses it if the folder has moved on.

import { byId, post, say } from './server.js';

const unsaved = new Set(); // forms
const stale = new Set(); // forms that the folder has moved on from
let saving = null;
let lastEdit = 0;

export const isUnsaved = (form) => unsaved.has(form);
export const lastEditedAt = () => lastEdit;

export function edited(form) {
  lastEdit = performance.now();
  unsaved.add(form);
  save();
}

// save resolves to whether everything is saved. One request is under way at a time.
export function save() {
  saving ??= saveAll().finally(() => (saving = null));
  return saving;
}

async function saveAll() {
  for (const form of unsaved) {
    if (stale.has(form) || !(await saveForm(form))) return false;
  }
  return true;
}

async function saveForm(form) {
  say('saving', 'Saving…');
  for (;;) {
    const sentEdit = lastEdit;
    const { status, reply } = await post(form.getAttribute('action'), new URLSearchParams(new FormData(form)));
    if (status === 409) stale.add(form);
    if (status !== 200) return refused(reply);
    form.elements.revision.value = reply.revision;
    if (sentEdit === lastEdit) break;
  }
  lastEdit = performance.now(); // so that no page from before this is taken for newer
  unsaved.delete(form);
  say('saving', 'Saved');
  say('trouble', '');
  document.dispatchEvent(new Event('saved'));
  return true;
}

function refused({ field, message }) {
  say('saving', '');
  say('trouble', `Not saved. ${message}`);
  if (field) byId(field).ariaInvalid = 'true';
  return false;
}

document.addEventListener('input', ({ target }) => {
  if (target.form?.matches('[data-save]')) edited(target.form);
});

// A link waits for the last keystroke to be saved, so that the next page has it.
document.addEventListener('click', async (event) => {
  const link = event.target.closest('a[href]:not([download])');
  if (!link || link.getAttribute('href').startsWith('#') || unsaved.size === 0) return;
  event.preventDefault();
  await save();
  location.assign(link.href);
});

addEventListener('beforeunload', (event) => {
  if (unsaved.size > 0) event.preventDefault();
});
