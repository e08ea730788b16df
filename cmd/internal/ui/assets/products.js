// A control for products can be filled in from the seller's own list.

import { byId, post, say } from './server.js';
import { edited } from './saving.js';

const mostShown = 200;

let controlId;
let products = [];

async function open(id) {
  const { status, reply } = await post(byId('picker').dataset.source, new URLSearchParams({ chosen: byId(id).value }));
  if (status !== 200) return say('trouble', reply.message);
  controlId = id;
  products = reply ?? [];
  byId('picker.search').value = '';
  list();
  byId('picker').showModal();
}

function list() {
  const words = byId('picker.search').value.toLowerCase().split(/\s+/);
  const found = products.filter(({ name, text }) => words.every((word) => `${name} ${text}`.toLowerCase().includes(word)));
  byId('picker.list').replaceChildren(...found.slice(0, mostShown).map(row));
  const more = found.length > mostShown ? `The first ${mostShown} of ${found.length} are shown; search for others. ` : '';
  say('picker.count', `${more}With none ticked, it is all products.`);
}

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function row(product) {
  const box = element('input', { type: 'checkbox', checked: product.chosen, value: product.text });
  box.addEventListener('change', () => {
    product.chosen = box.checked;
    fill();
  });
  const words = element('span', { textContent: product.name });
  words.append(element('small', { textContent: product.text }));
  const label = element('label', { className: 'tick' });
  label.append(box, words);
  return label;
}

function fill() {
  const chosen = products.filter((product) => product.chosen);
  byId(controlId).value = chosen.map((product) => product.text).join(', ');
  edited(byId(controlId).form);
}

document.addEventListener('click', ({ target }) => {
  if (target.dataset.products) open(target.dataset.products);
});
byId('picker.search')?.addEventListener('input', list);
byId('picker.all')?.addEventListener('click', () => {
  products = [];
  fill();
});
