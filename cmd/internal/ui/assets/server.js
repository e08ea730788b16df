// Talking to rungcheck, and saying so when that fails.

export const byId = (id) => document.getElementById(id);

// The root is / or /KEY/. This page's address is noted once, since printing changes it for a while.
export const root = new URL('..', import.meta.url);
export const here = new URL(location);

export const notRunning = 'rungcheck is not running. Start it again, and keep this tab open.';

// post returns rungcheck's reply, with the HTTP status. The status is 0 if there was none.
export async function post(address, body) {
  try {
    const request = { method: 'POST', headers: { Accept: 'application/json' }, body };
    const response = await fetch(new URL(address, here), request);
    const reply = await response.json();
    if (reply?.location) reply.location = new URL(reply.location, response.url);
    return { status: response.status, reply };
  } catch {
    return { status: 0, reply: { message: notRunning } };
  }
}

// say puts a message in the bar at the foot of the window. An empty one clears it.
export function say(id, message) {
  if (byId(id).textContent !== message) byId(id).textContent = message;
}
