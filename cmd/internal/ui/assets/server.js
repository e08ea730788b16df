// Talking to rungcheck, and saying so when that fails.

export const byId = (id) => document.getElementById(id);

export const notRunning = 'rungcheck is not running. Start it again, and keep this tab open.';

// post returns rungcheck's reply, with the HTTP status. The status is 0 if there was none.
export async function post(address, body) {
  try {
    const response = await fetch(address, { method: 'POST', headers: { Accept: 'application/json' }, body });
    return { status: response.status, reply: await response.json() };
  } catch {
    return { status: 0, reply: { message: notRunning } };
  }
}

// say puts a message in the bar at the foot of the window. An empty one clears it.
export function say(id, message) {
  if (byId(id).textContent !== message) byId(id).textContent = message;
}
