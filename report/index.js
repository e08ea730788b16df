'use strict';
// Draws the sellers from the data that index_rows.go wrote. All of it is set as text.

const pageSize = 100;
const byId = id => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(child => child !== '' && child !== false));
  return node;
}

function chunks(items, size) {
  return Array.from({ length: items.length / size }, (_, i) => items.slice(i * size, (i + 1) * size));
}

// A number in the data stands for the string at that position among those before it.
const strings = [];
function collect(value) {
  if (typeof value === 'string') strings.push(value);
  else if (typeof value === 'object') value.forEach(collect);
}
const expand = value => typeof value === 'number' ? strings[value] : typeof value === 'string' ? value : value.map(expand);

function readSeller(line) {
  const data = JSON.parse(line);
  collect(data);
  const [name, target, publisher, status, ceiling, possible, documented, gates, products, scope, partial, heldBy, verdict, evidence] = expand(data[0]);
  const fields = expand(data[1]);
  return {
    name: name || target, target, publisher, status, heldBy, verdict, evidence, scope, fields, line,
    ceiling: +ceiling, possible: +possible, documented: +documented, gates: +gates, products: +products, partial: partial === 'true',
    published: fields.filter(showing => showing === 'published').length,
    words: [name, target, publisher, status, heldBy].join(' ').toLowerCase(),
  };
}

const sellers = byId('rows').textContent.split('\n').filter(Boolean).map(readSeller);
byId('rows').remove();

const alphabet = new Intl.Collator(undefined, { numeric: true }).compare;
const statuses = [...byId('status').options].map(option => option.value);
// Each order puts first what a first click should. Ties keep the rubric's ranking.
const orders = {
  rank: (a, b) => b.ceiling - a.ceiling || b.possible - a.possible || b.gates - a.gates,
  name: (a, b) => alphabet(a.name, b.name),
  status: (a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status),
  possible: (a, b) => b.possible - a.possible,
  products: (a, b) => b.products - a.products,
  published: (a, b) => b.published - a.published,
  heldBy: (a, b) => alphabet(a.heldBy, b.heldBy),
};
const alphabetical = ['name', 'status', 'heldBy'];
sellers.sort((a, b) => orders.rank(a, b) || orders.status(a, b) || orders.name(a, b) || alphabet(a.target, b.target));

const headings = [...document.querySelectorAll('[data-sort]')];
let order = 'rank', direction = 1, matching = [];

function refresh() {
  const words = byId('search').value.toLowerCase().split(/\s+/), status = byId('status').value, rung = +byId('rung').value;
  const [field, showing] = byId('field').value.split(' ');
  matching = sellers.filter(seller =>
    (!status || seller.status === status) && seller.ceiling >= rung && words.every(word => seller.words.includes(word)) &&
    (!showing || seller.fields[field] === showing && seller.status !== 'not_a_seller'));
  matching.sort((a, b) => direction * orders[order](a, b));
  for (const heading of headings) {
    const ascending = alphabetical.includes(order) === direction > 0;
    heading.ariaSort = heading.dataset.sort !== order ? null : ascending ? 'ascending' : 'descending';
  }
  byId('order').value = order;
  byId('list').replaceChildren();
  showMore();
}

function showMore() {
  const list = byId('list'), from = list.rows.length;
  list.append(...matching.slice(from, from + Math.max(pageSize, from)).map(sellerRow));
  const shown = list.rows.length;
  byId('more').hidden = shown === matching.length;
  byId('count').textContent = `${matching.length} of ${sellers.length} match` + (shown < matching.length ? `; the first ${shown} are shown.` : '.');
}

function sellerRow(seller) {
  const open = element('button', '', seller.name);
  open.addEventListener('click', () => showFindings(seller));
  const small = (when, text) => Boolean(when) && element('small', '', text);
  const unseen = seller.fields.filter(showing => showing === 'could_not_see').length;
  const cells = [
    element('td', 'wraps', open, small(seller.name !== seller.target, seller.target), small(seller.publisher, 'named by ' + seller.publisher)),
    element('td', '', seller.status.replaceAll('_', ' ')),
    element('td', '', seller.ceiling > 0 && element('span', '', element('b', '', seller.ceiling), small(seller.documented, 'documented ' + seller.documented))),
    element('td', '', seller.possible || ''),
    element('td', '', seller.products > 0 && element('span', '', seller.products, small(seller.scope === 'sample', 'a sample'), small(seller.partial, 'cut short'))),
    element('td', '', unseen < seller.fields.length && element('span', '', `${seller.published} of ${seller.fields.length}`, small(unseen, `${unseen} not seen`))),
    element('td', 'wraps', seller.heldBy),
  ];
  cells.slice(1).forEach((cell, i) => { cell.dataset.label = headings[i + 1].textContent; });
  return element('tr', '', ...cells);
}

function definitions(pairs) {
  return element('dl', 'pairs', ...pairs.flatMap(([label, ...value]) => [element('dt', '', label), element('dd', '', ...value)]));
}

function table(head, rows) {
  const row = cells => element('tr', '', ...cells.map(([text, tone], i) => {
    const cell = element('td', tone + (text.length > 20 ? ' wraps' : ''), text);
    cell.dataset.label = head[i];
    return cell;
  }));
  return element('table', 'grid', element('thead', '', element('tr', '', ...head.map(text => element('th', '', text)))), element('tbody', '', ...rows.map(row)));
}

function section([[title, lead], pairs, head, rows, items, notes]) {
  const item = ([label, tone, text]) => element('li', '', label && element('span', 'tag ' + tone, label), text);
  return element('section', '',
    title && element('h2', '', title),
    lead && element('p', '', lead),
    pairs.length > 0 && definitions(chunks(pairs, 2).map(([label, text]) => [label, text.replace(/^- /, '• ')])),
    rows.length > 0 && table(head, rows.map(cells => chunks(cells, 2))),
    items.length > 0 && element('ul', 'items', ...chunks(items, 3).map(item)),
    ...notes.map(note => element('p', 'note', note)));
}

function showFindings(seller) {
  const title = element('h1', '', seller.name), evidence = element('a', '', seller.evidence);
  title.id = 'seller-name';
  evidence.href = './' + seller.evidence;
  byId('detail').replaceChildren(title, element('p', 'headline', seller.verdict), ...expand(JSON.parse(seller.line)[2]).map(section),
    element('h2', '', 'The full scorecard'),
    definitions([['Evidence', evidence], ['In this folder, run', element('code', '', `rungcheck score ${seller.evidence} -o scorecard.html`)]]));
  byId('findings').showModal();
  byId('findings').scrollTop = 0;
}

function sortBy(name) {
  direction = name === order ? -direction : 1;
  order = name;
  refresh();
}

for (const heading of headings) {
  heading.addEventListener('click', () => sortBy(heading.dataset.sort));
  byId('order').append(new Option(heading.textContent, heading.dataset.sort));
}
for (const link of document.querySelectorAll('[data-field]')) {
  link.addEventListener('click', () => {
    Object.entries({ search: '', status: '', rung: '0', field: link.dataset.field }).forEach(([id, value]) => { byId(id).value = value; });
    refresh();
  });
}
for (const id of ['search', 'status', 'rung', 'field']) byId(id).addEventListener('input', refresh);
byId('order').addEventListener('input', event => sortBy(event.target.value));
byId('more').addEventListener('click', showMore);
addEventListener('pageshow', refresh); // by now the browser has restored the filters of an earlier visit
