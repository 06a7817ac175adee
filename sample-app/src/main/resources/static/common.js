// What every card needs: calling the server, and showing what came of it.

export const $ = (selector, within = document) => within.querySelector(selector);
export const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

/** An outage may end by itself. Any other error is the server's last word. */
class Outage extends Error {}

/** Returns the reply. An error has the server's problem detail as its cause. */
export async function call(path, { body, method = body ? 'POST' : 'GET', seconds = 10 } = {}) {
  let response, reply;
  try {
    response = await fetch(path, {
      method,
      headers: { Accept: 'application/json', 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(seconds * 1000),
    });
    reply = await response.json();
  } catch {
    throw new Outage(`No reply came from the server.${body ? ' It is safe to try again.' : ''}`);
  }
  if (response.ok) return reply;
  const reason = reply.detail ?? `The server failed with status ${response.status}. Its log has the cause.`;
  throw response.status === 503 ? new Outage(reason) : new Error(reason, { cause: reply });
}

/** Writes only a change, so that a selection lasts and a screen reader doesn't repeat itself. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function say(area, text, outage = false) {
  write($('.message', area), text);
  $('.message', area).classList.toggle('outage', outage);
}

export function clear(area) {
  say(area, '');
  $('output', area)?.replaceChildren();
}

/** Scrolls an area's result into sight, unless the user has gone on to another area. */
export function reveal(area) {
  if (!area.contains(document.activeElement) && document.activeElement !== document.body) return;
  for (const result of area.querySelectorAll('output, .note, .message')) result.scrollIntoView({ block: 'nearest' });
}

/** Runs one action of an area at a time, and shows its failure there. */
export async function act(area, action) {
  if (area.ariaBusy === 'true') return;
  area.ariaBusy = 'true';
  clear(area);
  try {
    await action();
  } catch (error) {
    say(area, error.message, error instanceof Outage);
  }
  area.ariaBusy = 'false';
  reveal(area);
}

/** Loads once a second. The message lasts as long as loading fails. */
export async function watch(load, message, consequence) {
  try {
    await load();
    if (message.textContent) {
      for (const old of document.querySelectorAll('.outage')) say(old.parentNode, 'That got no answer. The service is back, so try again.');
    }
    write(message, '');
  } catch (error) {
    write(message, `${error.message} ${consequence}`);
  }
  setTimeout(watch, 1000, load, message, consequence);
}

/** Ignores the second half of a double click, which may land on a button that has moved there. */
export function onClick(button, handler) {
  button.addEventListener('click', (event) => event.detail < 2 && handler());
}

export function onSubmit(form, handler) {
  form.addEventListener('input', () => say(form, ''));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    handler();
  });
}
