// Release 0.1.0 kept answers in the browser's storage. They are handed to the plan's folder,
// and taken out of the browser only once it has them.

import { byId, here, post, root, say } from './server.js';

function copies() {
  const found = new URLSearchParams();
  try {
    for (const [key, text] of Object.entries(localStorage)) {
      if (key.startsWith('answers ')) found.set(key, valuesIn(text));
    }
  } catch {
    // storage is turned off, so there are none
  }
  return found;
}

function valuesIn(text) {
  try {
    return JSON.parse(text).values;
  } catch {
    return '';
  }
}

// bringOver hands over those of the plan's sellers or, if asked, all.
async function bringOver(all) {
  const body = copies();
  if (body.size === 0) return;
  if (all) body.set('all', 'yes');
  const { status, reply } = await post(new URL('earlier', root), body);
  if (status !== 200) return say('trouble', reply.message);
  for (const key of reply.taken ?? []) localStorage.removeItem(key);
  if (all) location.reload();
  else if (reply.left?.length && here.pathname === root.pathname) offer(reply.left);
}

function offer(sellers) {
  const words = document.createElement('p');
  words.textContent = `This browser holds answers that you typed in an earlier release, for ${sellers.join('; ')}.`;
  const button = document.createElement('button');
  button.textContent = 'Bring them into this plan';
  button.addEventListener('click', () => bringOver(true), { once: true });
  byId('earlier').className = 'notice info';
  byId('earlier').replaceChildren(words, button);
}

bringOver(false);
