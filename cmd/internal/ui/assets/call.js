// The call's page. Every keystroke goes to rungcheck, and to the browser's own storage
// in case a reload, a second tab or a restart gets there first. The later copy wins.

const byId = (id) => document.getElementById(id);
const form = byId('answers');
const address = form.getAttribute('action');
const typingPause = 450; // ms to wait before a half-typed value is called a mistake

let at = Number(form.dataset.at); // when the form's answers were typed
let savedAt = at;
let saving = null;
let showTimer;

const snapshot = () => ({ at, address, values: new URLSearchParams(new FormData(form)).toString() });

function remember() {
  try {
    localStorage.setItem(form.dataset.key, JSON.stringify(snapshot()));
    return true;
  } catch {
    return false; // storage is full, or turned off
  }
}

function recall() {
  try {
    return JSON.parse(localStorage.getItem(form.dataset.key));
  } catch {
    return null;
  }
}

async function post(copy) {
  const body = new URLSearchParams(copy.values);
  body.set('at', copy.at);
  const response = await fetch(address, { method: 'POST', headers: { Accept: 'application/json' }, body });
  if (!response.ok) throw new Error(response.status === 400 ? await response.text() : '', { cause: response.status });
  return response.json();
}

// One request is under way at a time, and the last always carries the latest answers.
async function saveAll() {
  try {
    while (savedAt < at) {
      const copy = snapshot();
      const update = await post(copy);
      savedAt = copy.at;
      clearTimeout(showTimer);
      showTimer = setTimeout(show, Math.max(0, Math.min(typingPause, at + typingPause - Date.now())), update);
    }
    byId('saving').textContent = 'Saved';
    byId('unsaved').textContent = '';
  } catch (error) {
    const lost = remember() && !form.dataset.apart
      ? 'rungcheck has stopped, but this browser keeps your answers. Start it again, check this seller, and they come back.'
      : 'Not saved: rungcheck has stopped. Copy your answers before you leave this page.';
    byId('saving').textContent = '';
    byId('unsaved').textContent = error.cause === 400 ? error.message : lost;
  }
}

function save() {
  saving ??= saveAll().finally(() => (saving = null));
  return saving;
}

function changed() {
  at = Math.max(Date.now(), at + 1);
  clearTimeout(showTimer);
  byId('saving').textContent = 'Saving…';
  remember();
  save();
}

// Only the parts that differ are replaced, and none holds a control, so the focus stays.
function show({ parts, invalid }) {
  const fresh = document.createElement('template');
  for (const [id, html] of Object.entries(parts)) {
    fresh.innerHTML = html;
    if (byId(id) && byId(id).innerHTML !== fresh.innerHTML) byId(id).replaceChildren(fresh.content);
  }
  for (const control of form.querySelectorAll('[aria-invalid]')) control.ariaInvalid = String(invalid.includes(control.name));
}

// catchUp brings back answers that the browser has and this page lacks.
async function catchUp() {
  const copy = recall();
  if (!(copy?.at > at)) return at > 0 && remember();
  if (copy.address !== address) {
    // The buy belongs to this check, and not to the one that the answers were typed on.
    const values = new URLSearchParams(copy.values);
    for (const control of byId('buy').querySelectorAll('input')) values.set(control.name, control.value);
    copy.values = values.toString();
  }
  form.inert = true;
  await post(copy).then(
    () => (location.pathname === address ? location.reload() : location.replace(address)),
    () => (form.inert = false),
  );
}

// Most terms come from one document, so a button repeats the last source and date.
let lastSource = [...form.querySelectorAll('[name$=".source"]')].findLast((source) => source.value);
const dateOf = (source) => byId(source.id.replace(/source$/, 'date'));

function shortcut(control, label, fill) {
  const button = Object.assign(document.createElement('button'), { type: 'button', className: 'quiet shortcut', textContent: label });
  button.addEventListener('click', () => {
    fill();
    changed();
  });
  control.after(button);
}

for (const source of form.querySelectorAll('[name$=".source"]')) {
  source.addEventListener('input', () => {
    lastSource = source;
    form.classList.add('has-source');
  });
  shortcut(source, 'Same as last', () => ([source.value, dateOf(source).value] = [lastSource.value, dateOf(lastSource).value]));
  shortcut(dateOf(source), 'Today', () => (dateOf(source).value = form.dataset.today));
}
form.classList.toggle('has-source', Boolean(lastSource));

form.addEventListener('input', changed);
form.addEventListener('submit', (event) => {
  const { name, dataset } = event.submitter;
  if (!name || (dataset.confirm && !confirm(dataset.confirm))) event.preventDefault();
});

byId('file').addEventListener('change', ({ target }) => {
  const typed = [...form.querySelectorAll('[aria-invalid]')].some((control) => control.value && !control.closest('#buy'));
  if (target.files.length && (!typed || confirm('Replace the answers on this page with those in the file?'))) target.form.submit();
  else target.value = '';
});

// A link waits for the last keystroke to be saved, so that the next page has it.
document.addEventListener('click', (event) => {
  const link = event.target.closest('a[href]');
  if (!link || link.hash || savedAt === at) return;
  event.preventDefault();
  save().then(() => location.assign(link.href));
});

addEventListener('pageshow', catchUp);
addEventListener('focus', catchUp);
