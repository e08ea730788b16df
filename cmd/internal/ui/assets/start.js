// The start page and the progress page. Both also work without this script.

const byId = (id) => document.getElementById(id);
const unreachable = 'rungcheck is not running. Start it again with “rungcheck ui”, then try again.';

// A form is sent from here so that a mistake leaves it as it is, token included.
async function send(form, submitter) {
  const data = new FormData(form, submitter);
  const body = form.enctype === 'multipart/form-data' ? data : new URLSearchParams(data);
  for (const control of document.querySelectorAll('[aria-invalid="true"]')) control.ariaInvalid = 'false';
  for (const message of document.querySelectorAll('.message[role="alert"]')) message.textContent = '';
  form.ariaBusy = 'true';
  const reply = await fetch(form.action, { method: 'POST', headers: { Accept: 'application/json' }, body })
    .then((response) => response.json())
    .catch(() => ({ field: form.id === 'open' ? 'files' : 'sellers', message: unreachable }));
  form.ariaBusy = 'false';
  if (form.id === 'open') form.reset(); // so that the same file can be chosen again
  if (reply.location) location.assign(reply.location);
  else showMistake(reply);
}

function showMistake({ field, message }) {
  const control = byId(field);
  for (let fold = control.closest('details'); fold; fold = fold.parentElement.closest('details')) fold.open = true;
  byId(`${field}.messages`).textContent = message;
  control.ariaInvalid = 'true';
  control.focus();
}

for (const form of document.querySelectorAll('form[data-send]')) {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (form.ariaBusy !== 'true') send(form, event.submitter);
  });
}

const files = byId('files');
if (files) {
  files.addEventListener('change', () => files.files.length && files.form.requestSubmit());
  // A file may be dropped anywhere on the page.
  for (const type of ['dragover', 'dragleave', 'drop']) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes('Files')) return;
      event.preventDefault();
      files.form.classList.toggle('dragging', type === 'dragover');
      if (type !== 'drop') return;
      files.files = event.dataTransfer.files;
      files.form.requestSubmit();
    });
  }
}

async function watch(progress) {
  const rows = progress.querySelectorAll('[data-state]');
  for (;;) {
    const { done, states, addresses } = await fetch(progress.dataset.source)
      .then((response) => (response.ok ? response.json() : { done: true }))
      .catch(() => ({ states: Array.from(rows, () => unreachable) }));
    // A publisher's agents take its place in the list.
    if (done || addresses?.some((address, i) => address !== rows[i]?.previousElementSibling.textContent)) return location.reload();
    states.forEach((state, i) => {
      if (rows[i].textContent !== state) rows[i].textContent = state;
    });
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
}

if (byId('progress')) watch(byId('progress'));
