// Most terms come from one document, so buttons repeat the last source, and give today's date.

import { byId } from './server.js';
import { edited } from './saving.js';

const typedIn = []; // the ids of sources, the one typed in last at the end

const sources = () => [...document.querySelectorAll('#answers [name$=".source"]')];
const beside = (source, key) => byId(source.id.replace(/source$/, key));

// lastBefore passes over a source that was begun and emptied again.
function lastBefore(source) {
  const inOrder = [...sources(), ...typedIn.map(byId)];
  return inOrder.findLast((other) => other && other !== source && other.value.trim());
}

function repeatLast(source) {
  const last = lastBefore(source);
  for (const key of ['source', 'in_writing', 'date']) {
    if (beside(source, key) && beside(last, key)?.value) beside(source, key).value = beside(last, key).value;
  }
}

function shortcutFor(control, label, fill) {
  const id = `${control.id}.shortcut`;
  if (!byId(id)) {
    const button = document.createElement('button');
    Object.assign(button, { id, type: 'button', className: 'quiet shortcut', textContent: label });
    button.addEventListener('click', () => {
      fill();
      edited(control.form);
      offer();
    });
    control.after(button);
  }
  return byId(id);
}

function offer() {
  const filled = sources().filter((source) => source.value.trim());
  for (const source of sources()) {
    const date = beside(source, 'date');
    shortcutFor(source, 'Same as last', () => repeatLast(source)).hidden = filled.every((other) => other === source);
    shortcutFor(date, 'Today', () => (date.value = source.form.dataset.today));
  }
}

document.addEventListener('input', ({ target }) => {
  if (!target.name?.endsWith('.source')) return;
  if (typedIn.at(-1) !== target.id) typedIn.push(target.id);
  offer();
});
document.addEventListener('refreshed', offer);
offer();
