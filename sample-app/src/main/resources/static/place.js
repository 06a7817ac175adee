// Places orders. Each item leaves the field at once, and has a row of its own until the server confirms it.
import { $, act, call, copyOf, onClick, onSubmit, reveal, say, write } from './common.js';
import { loadOrders } from './orders.js';

const form = $('#order');
const field = $('#item');
const unconfirmed = new Map(); // Rows by request key.
let queue = Promise.resolve(); // One request at a time keeps the orders in the order of typing.

function place() {
  const item = field.value.trim();
  if (!item) {
    // A second click or Enter finds the field empty, and is no mistake.
    if (!unconfirmed.size && !$('output', form).textContent) say(form, 'Type an item first.');
    return field.focus();
  }
  if (item.length > 100) return say(form, 'An order needs an item of 1 to 100 characters.');
  field.value = '';

  // Every try has the same key, so the server places the order once.
  const request = { item, requestKey: crypto.getRandomValues(new Uint32Array(4)).join('-') };
  const row = copyOf('#unconfirmed-row');
  write($('h3', row), item);
  onClick($('[name=again]', row), () => send(request, row));
  onClick($('[name=dismiss]', row), () => forget(request.requestKey));
  unconfirmed.set(request.requestKey, row);
  $('#unconfirmed').append(row);
  send(request, row);
}

async function send(request, row) {
  await act(row, async () => {
    const reply = queue.then(() => call('orders', { body: request }));
    queue = reply.catch(() => {});
    confirm(await reply);
    loadOrders().catch(() => {}); // The watch reports a list that fails.
  });
  row.classList.add('failed'); // A confirmed row has left the page.
}

function confirm(order) {
  if (!unconfirmed.has(order.requestKey)) return;
  forget(order.requestKey);
  write($('output', form), `Ordered “${order.item}” as ${order.orderNo}.`);
  reveal(form);
}

function forget(requestKey) {
  const row = unconfirmed.get(requestKey);
  if (row.contains(document.activeElement)) field.focus();
  row.remove();
  unconfirmed.delete(requestKey);
}

onSubmit(form, place);
// An order whose reply was lost may have arrived all the same.
document.addEventListener('orders', ({ detail: orders }) => [...orders].reverse().forEach(confirm));
