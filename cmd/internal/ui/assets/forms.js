// Forms are sent from here, so that a mistake leaves them as they were typed, secrets included.

import { byId, post, say } from './server.js';
import { download } from './downloads.js';
import { save } from './saving.js';

async function send(form, submitter) {
  form.ariaBusy = 'true';
  clearMistakes(form);
  if (await save()) {
    const data = new FormData(form, submitter);
    const body = form.enctype === 'multipart/form-data' ? data : new URLSearchParams(data);
    const { reply } = await post(form.getAttribute('action'), body);
    if (!reply.location) showMistake(reply);
    else if (submitter?.matches('[data-download]')) await download(reply.location);
    else goTo(reply.location);
  }
  form.ariaBusy = 'false';
  for (const input of form.querySelectorAll('[data-send]')) input.value = ''; // to take the same file again
}

// goTo loads a page afresh, even if it is this one.
function goTo(next) {
  if (next.pathname !== location.pathname) return location.assign(next);
  history.replaceState(null, '', next);
  location.reload();
}

function clearMistakes(form) {
  if (form.matches('[data-save]')) return;
  say('trouble', '');
  for (const control of form.querySelectorAll('[aria-invalid="true"]')) control.ariaInvalid = 'false';
  for (const message of form.querySelectorAll('.message.bad')) message.textContent = '';
}

function showMistake({ field, line, message }) {
  const control = byId(field);
  if (!control) return say('trouble', message);
  const fold = control.closest('details');
  if (fold) fold.open = true;
  byId(`${field}.mistake`).textContent = message;
  control.ariaInvalid = 'true';
  control.focus();
  if (line) selectLine(control, line);
}

function selectLine(control, number) {
  const lines = control.value.split('\n');
  const end = lines.slice(0, number).join('\n').length;
  control.setSelectionRange(end - (lines[number - 1] ?? '').length, end);
}

document.addEventListener('submit', (event) => {
  const { target: form, submitter } = event;
  if (form.method !== 'post') return;
  event.preventDefault();
  const isOnlyEnter = form.matches('[data-save]') && !submitter?.name;
  const question = submitter?.dataset.confirm;
  if (isOnlyEnter || form.ariaBusy === 'true' || (question && !confirm(question))) return;
  send(form, submitter);
});

document.addEventListener('change', ({ target }) => {
  if (target.matches('[data-send]') && target.files.length > 0) target.form.requestSubmit();
});

document.addEventListener('click', ({ target }) => {
  const source = byId(target.dataset.copy);
  if (!source) return;
  source.select();
  navigator.clipboard.writeText(source.value).then(
    () => say('saving', 'Copied'),
    () => say('saving', 'Selected. Copy it from the keyboard.'),
  );
});

// A file may be dropped anywhere on the plan's page.
for (const type of ['dragover', 'dragleave', 'drop']) {
  document.addEventListener(type, (event) => {
    const input = byId('files');
    if (!input || !event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    input.form.classList.toggle('dragging', type === 'dragover');
    if (type !== 'drop') return;
    input.files = event.dataTransfer.files;
    input.form.requestSubmit();
  });
}

// Reloading does not go to the anchor of an entry that has just been added.
addEventListener('load', () => {
  const added = byId(location.hash.slice(1));
  if (added?.matches('fieldset')) setTimeout(() => added.querySelector('select, [type="text"]').focus());
});
