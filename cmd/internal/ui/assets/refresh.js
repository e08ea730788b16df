// The page asks whether the folder or a check has moved on and, if so, takes the parts
// marked data-live from a fresh copy of itself. What is being typed is never replaced.

import { byId, here, notRunning, say } from './server.js';
import { isUnsaved, lastEditedAt, save } from './saving.js';

const busyInterval = 300; // ms between looks, while a check is under way
const idleInterval = 1500;
const typingPause = 450; // before a half-typed value is called a mistake

let { stamp, busy } = document.body.dataset;
let timer;
let looking = false;

// What each part held when it came, before any fold in it was opened.
const served = new Map([...document.querySelectorAll('[data-live]')].map((part) => [part.id, part.innerHTML]));

function lookIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(look, delay);
}

async function look() {
  if (looking) return;
  looking = true;
  try {
    if (!document.hidden || busy) await refresh();
  } finally {
    looking = false;
    lookIn(busy ? busyInterval : idleInterval);
  }
}

async function refresh() {
  await save(); // whatever could not be saved earlier
  const asked = performance.now();
  if (lastEditedAt() > 0 && asked - lastEditedAt() < typingPause) return;
  let html;
  try {
    const response = await fetch(here, { headers: { 'Rungcheck-Stamp': stamp } });
    html = await response.text();
  } catch {
    if (!byId('trouble').textContent) say('trouble', notRunning);
    return;
  }
  if (byId('trouble').textContent === notRunning) say('trouble', '');
  if (html && lastEditedAt() < asked) adopt(new DOMParser().parseFromString(html, 'text/html'));
}

function adopt(fresh) {
  ({ stamp, busy } = fresh.body.dataset);
  const forms = [...document.querySelectorAll('form[data-save]')];
  const isTyping = forms.some(isUnsaved) || document.querySelector('form[data-touched]');
  const savedForms = (page) => [...page.querySelectorAll('form[data-save], #seller')].map((part) => part.id).join();
  if (savedForms(fresh) !== savedForms(document) && !isTyping) return location.reload();

  const focused = document.activeElement.id;
  for (const form of forms) adoptForm(form, fresh.getElementById(form.id));
  for (const part of fresh.querySelectorAll('[data-live]')) adoptPart(byId(part.id), part);
  if (document.activeElement === document.body) byId(focused)?.focus({ preventScroll: true });
  showElapsed();
  document.dispatchEvent(new Event('refreshed'));
}

// adoptForm takes an edit that was made elsewhere, or else only the marks of mistakes.
function adoptForm(form, fresh) {
  if (!fresh || isUnsaved(form)) return;
  if (fresh.elements.revision.value !== form.elements.revision.value) {
    form.innerHTML = fresh.innerHTML;
    for (const part of form.querySelectorAll('[data-live]')) served.set(part.id, part.innerHTML);
    return;
  }
  for (const control of fresh.querySelectorAll('[aria-invalid]')) {
    byId(control.id)?.setAttribute('aria-invalid', control.getAttribute('aria-invalid'));
  }
}

function adoptPart(part, fresh) {
  if (!part || served.get(part.id) === fresh.innerHTML || part.querySelector('form[data-touched]')) return;
  served.set(part.id, fresh.innerHTML);
  part.innerHTML = fresh.innerHTML;
}

function showElapsed() {
  for (const clock of document.querySelectorAll('[data-since]')) {
    const seconds = Math.max(0, Math.floor((Date.now() - clock.dataset.since) / 1000));
    clock.textContent = seconds < 60 ? `${seconds} s so far` : `${Math.floor(seconds / 60)} min ${seconds % 60} s so far`;
  }
}

document.addEventListener('input', ({ target }) => {
  if (target.form && !target.form.matches('[data-save]')) target.form.dataset.touched = 'yes';
});
document.addEventListener('saved', () => lookIn(typingPause + 10));
document.addEventListener('visibilitychange', look);
addEventListener('pageshow', look);
showElapsed();
setInterval(showElapsed, 1000);
