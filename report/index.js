'use strict';
// Draws the sellers from the data that index_rows.go wrote.

const byId = id => document.getElementById(id);

// element makes an element whose children are nodes or text. It leaves out those that are empty.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

// Search

const plainLetters = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', đ: 'd', ð: 'd', ł: 'l', þ: 'th', ı: 'i' };
const scriptWithoutSpaces = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

// wordsOf splits text into words, without capitals or accents.
function wordsOf(text) {
  const plain = text.normalize('NFKD').toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[ßæœøđðłþı]/g, letter => plainLetters[letter]);
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

// hasWord reports whether one of a seller's words starts with this one.
function hasWord(seller, word) {
  seller.words ??= ' ' + wordsOf([
    seller.name, seller.target, seller.buyer, seller.publisher, seller.statusWords, seller.heldBy, ...seller.alerts,
  ].join(' ')).join(' ');
  return seller.words.includes(scriptWithoutSpaces.test(word) ? word : ' ' + word);
}

// The data

const statusOptions = [...byId('status').options];
const statuses = statusOptions.map(option => option.value);

function readBatch(line) {
  const batch = JSON.parse(line);
  return batch.sellers.map(seller => ({
    alerts: [],
    ...seller,
    batch,
    statusWords: statusOptions[statuses.indexOf(seller.status)]?.dataset.words ?? seller.status,
    published: seller.fields.filter(showing => showing === 'published').length,
  }));
}

const sellers = byId('rows').textContent.split('\n').filter(Boolean).flatMap(readBatch);
byId('rows').remove();

// scorecardOf unpacks a seller's page, in which rungcheck has already escaped all text.
async function scorecardOf(seller) {
  const bytes = Uint8Array.from(atob(seller.batch.scorecards), char => char.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  const sections = (await new Response(unpacked).text()).split('\f'); // of the whole batch
  return seller.sections.map(number => sections[number]).join('');
}

// The table

const alphabet = new Intl.Collator(undefined, { numeric: true }).compare;
// Each order puts first what a first click should. Ties keep the rubric's ranking.
const orders = {
  rank: (a, b) => b.ceiling - a.ceiling || b.possible - a.possible || a.costShare - b.costShare || b.gates - a.gates,
  name: (a, b) => alphabet(a.name, b.name),
  status: (a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status),
  possible: (a, b) => b.possible - a.possible,
  cost: (a, b) => a.costShare - b.costShare,
  products: (a, b) => b.products - a.products,
  published: (a, b) => b.published - a.published,
  heldBy: (a, b) => alphabet(a.heldBy, b.heldBy),
};
const ascendingAtFirst = ['name', 'status', 'cost', 'heldBy'];
sellers.sort((a, b) => orders.rank(a, b) || orders.status(a, b) || orders.name(a, b) || alphabet(a.target, b.target));

const firstRows = 100;
const filterIds = ['search', 'status', 'rung', 'field', 'alert'];
const headings = [...document.querySelectorAll('[data-sort]')];
let order = 'rank';
let direction = 1;
let matching = [];

function currentFilter() {
  const words = wordsOf(byId('search').value);
  const status = byId('status').value;
  const rung = Number(byId('rung').value);
  const alertsOnly = byId('alert').value !== '';
  const [field, showing] = byId('field').value.split(' ');
  return seller =>
    (!status || seller.status === status) &&
    seller.ceiling >= rung &&
    (!alertsOnly || seller.alerts.length > 0) &&
    (!showing || seller.fields[field] === showing && seller.status !== 'not_a_seller') &&
    words.every(word => hasWord(seller, word));
}

function refresh() {
  matching = sellers.filter(currentFilter());
  matching.sort((a, b) => direction * orders[order](a, b));
  const ascending = ascendingAtFirst.includes(order) === (direction > 0);
  for (const heading of headings) {
    heading.ariaSort = null;
    if (heading.dataset.sort === order) heading.ariaSort = ascending ? 'ascending' : 'descending';
  }
  byId('order').value = order;
  byId('list').replaceChildren();
  showRows(firstRows);
}

// showRows lengthens the table to this many rows.
function showRows(count) {
  const list = byId('list');
  for (const seller of matching.slice(list.rows.length, count)) list.append(sellerRow(seller));
  const shown = list.rows.length;
  const ending = shown < matching.length ? `; the first ${shown} are shown.` : '.';
  byId('count').textContent = `${matching.length} of ${sellers.length} match${ending}`;
  byId('more').hidden = shown === matching.length;
}

const small = text => text && element('small', '', text);

function nameCell(seller) {
  const link = element('a', '', seller.name);
  link.href = sellerAddress + encodeURIComponent(seller.id);
  return element('td', 'wraps',
    link,
    ...seller.alerts.map(alert => element('span', 'tag unmet', alert)),
    small(seller.name !== seller.target && seller.target),
    small(seller.buyer),
    small(seller.publisher && 'named by ' + seller.publisher));
}

function sellerRow(seller) {
  const unseen = seller.fields.filter(showing => showing === 'could_not_see').length;
  const cell = (shown, ...children) => element('td', '', shown && element('span', '', ...children));
  const cells = [
    nameCell(seller),
    element('td', '', seller.statusWords),
    cell(seller.ceiling,
      element('b', '', seller.ceiling),
      small(seller.documented && seller.documented !== seller.ceiling && `${seller.documented} in writing`)),
    element('td', '', seller.possible),
    element('td', 'wraps', seller.cost),
    cell(seller.products, seller.products, small(seller.sample && 'a sample'), small(seller.partial && 'cut short')),
    cell(unseen < seller.fields.length,
      `${seller.published} of ${seller.fields.length}`,
      small(unseen && `${unseen} could not be seen`)),
    element('td', 'wraps', seller.heldBy),
  ];
  for (let i = 1; i < cells.length; i++) cells[i].dataset.label = headings[i].textContent;
  return element('tr', seller.alerts.length > 0 ? 'alerted' : '', ...cells);
}

function sortBy(name) {
  direction = name === order ? -direction : 1;
  order = name;
  refresh();
}

function filterOnlyBy(id, value) {
  for (const other of filterIds) byId(other).value = '';
  byId(id).value = value;
  refresh();
}

function announceAlerts() {
  const counts = new Map();
  for (const alert of sellers.flatMap(seller => seller.alerts)) counts.set(alert, (counts.get(alert) ?? 0) + 1);
  const parts = [...counts].map(([alert, count]) => `${alert}: ${count} ${count === 1 ? 'seller' : 'sellers'}.`);
  byId('alerts').firstChild.textContent = parts.join(' ');
  byId('alerts').hidden = parts.length === 0;
}

// A seller's scorecard

const sellerAddress = '#seller=';
const sweepTitle = document.title;
let placeInList = null; // the link that opened a seller, and how far the page was scrolled

async function showAddress() {
  const address = location.hash;
  const seller = sellers.find(seller => address === sellerAddress + encodeURIComponent(seller.id));
  if (!seller) {
    showSweep();
    return;
  }
  const scorecard = await scorecardOf(seller);
  if (address !== location.hash) return; // the reader has moved on
  byId('scorecard').innerHTML = scorecard;
  byId('evidence').href = './' + seller.evidence;
  document.title = `${seller.name}: Seller autonomy scorecard`;
  byId('sweep').hidden = true;
  byId('seller').hidden = false;
  byId('seller').focus();
  scrollTo(0, 0);
}

function showSweep() {
  if (!byId('sweep').hidden) return;
  document.title = sweepTitle;
  byId('seller').hidden = true;
  byId('sweep').hidden = false;
  if (placeInList) {
    placeInList.link.focus();
    scrollTo(0, placeInList.scrolled);
  } else {
    byId('sellers').scrollIntoView();
  }
}

// Paper has no buttons, so the rows that are held back are printed too.
function showAllForPrint() {
  if (byId('seller').hidden) showRows(matching.length);
}

for (const heading of headings) {
  heading.addEventListener('click', () => sortBy(heading.dataset.sort));
  byId('order').append(new Option(heading.textContent, heading.dataset.sort));
}
for (const link of document.querySelectorAll('[data-field]')) {
  link.addEventListener('click', () => filterOnlyBy('field', link.dataset.field));
}
for (const id of filterIds) byId(id).addEventListener('input', refresh);
byId('alerts').querySelector('a').addEventListener('click', () => filterOnlyBy('alert', 'yes'));
byId('order').addEventListener('input', event => sortBy(event.target.value));
byId('more').addEventListener('click', () => showRows(2 * byId('list').rows.length));
byId('list').addEventListener('click', event => { placeInList = { link: event.target, scrolled: scrollY }; });
addEventListener('hashchange', showAddress);
addEventListener('beforeprint', showAllForPrint);
addEventListener('pageshow', refresh); // by now the browser has restored the filters of an earlier visit
announceAlerts();
showAddress();
