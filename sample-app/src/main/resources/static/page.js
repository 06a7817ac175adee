const STATES = {
  issuing: 'Working',
  'on-buffer': 'Database down: using numbers in memory',
  unavailable: 'Database down',
  exhausted: 'No numbers left',
  stopped: 'Stopped: see the server’s log',
  stale: 'Out of date',
};

const $ = (selector, within = document) => within.querySelector(selector);
const cards = document.querySelectorAll('[data-tag]');
let rows = new Map();
let listRequests = 0;
let unconfirmed = null; // The order last sent, until a reply or the list shows that it arrived.

/** An outage may end by itself. Any other error is the server's last word. */
class Outage extends Error {}

async function call(path, { body, seconds = 10 } = {}) {
  let response, reply;
  try {
    response = await fetch(path, {
      method: body ? 'POST' : 'GET',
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
  throw response.status === 503 ? new Outage(reason) : new Error(reason);
}

/** Writes only a change, so that a selection lasts and a screen reader doesn't repeat itself. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function say(area, text, outage = false) {
  write($('.message', area), text);
  $('.message', area).classList.toggle('outage', outage);
}

/** Runs one action of an area at a time, and shows its failure there. */
async function act(area, action) {
  if (area.ariaBusy === 'true') return;
  area.ariaBusy = 'true';
  say(area, '');
  $('output', area)?.replaceChildren();
  try {
    await action();
  } catch (error) {
    say(area, error.message, error instanceof Outage);
  }
  area.ariaBusy = 'false';
}

/** Loads once a second. The message lasts as long as loading fails. */
async function watch(load, message, consequence) {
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

async function loadTags() {
  let tags;
  try {
    ({ tags } = await call('actuator/ids', { seconds: 3 }));
  } finally {
    for (const card of cards) {
      card.dataset.state = tags?.[card.dataset.tag]?.state ?? 'stale';
      write($('.state', card), STATES[card.dataset.state]);
    }
  }
}

async function loadOrders() {
  const request = ++listRequests;
  const orders = await call('orders?limit=7');
  if (request !== listRequests) return;

  const shown = [...rows.keys()].join();
  rows = new Map(orders.map((order) => [order.orderNo, fill(rows.get(order.orderNo) ?? newRow(order), order)]));
  if ([...rows.keys()].join() !== shown) $('#orders').replaceChildren(...rows.values());
  $('#no-orders').hidden = orders.length > 0;

  const arrived = orders.find((order) => unconfirmed?.failed && order.requestKey === unconfirmed.requestKey);
  if (arrived) {
    if ($('#item').value === arrived.item) $('#item').value = '';
    confirmOrder(arrived);
  }
}

function newRow(order) {
  const row = $('#order-row').content.firstElementChild.cloneNode(true);
  for (const button of row.querySelectorAll('button')) {
    onClick(button, row, async () => {
      const body = { shop: $('#shop').value, fail: button.name === 'fail' };
      fill(row, await call(`orders/${order.id}/invoice`, { body }));
      listRequests++; // A list that is on its way would lack the invoice.
    });
  }
  return row;
}

function fill(row, order) {
  for (const field of row.querySelectorAll('[data-field]')) write(field, order[field.dataset.field] ?? 'none');
  row.classList.toggle('invoiced', Boolean(order.invoiceNo));
  if (order.invoiceNo) say(row, '');
  return row;
}

function confirmOrder(order) {
  unconfirmed = null;
  say($('#order'), '');
  write($('#order output'), `Ordered “${order.item}” as ${order.orderNo}.`);
}

async function placeOrder() {
  const item = $('#item').value;
  // A second try has the same key, so the server places the order once.
  const requestKey = unconfirmed?.item === item ? unconfirmed.requestKey : crypto.getRandomValues(new Uint32Array(4)).join('-');
  unconfirmed = { item, requestKey };
  $('#item').value = '';
  try {
    confirmOrder(await call('orders', { body: { item, requestKey } }));
  } catch (error) {
    unconfirmed.failed = true;
    if ($('#item').value) error.message = `“${item}”: ${error.message}`;
    else $('#item').value = item;
    throw error;
  }
  loadOrders().catch(() => {}); // The watch reports a list that fails.
}

async function track() {
  const order = await call(`orders/tracking?${new URLSearchParams({ code: $('#code').value })}`);
  write($('#track output'), `${order.trackingCode} is “${order.item}”, order ${order.orderNo}.`);
}

async function takeTen(card) {
  const { ids } = await call(`sequence/getSequence?prefix=${card.dataset.tag}&count=10`);
  write($('output', card), ids.join(', '));
}

/** Ignores the second half of a double click, which may land on a button that has moved there. */
function onClick(button, area, action) {
  button?.addEventListener('click', (event) => event.detail < 2 && act(area, action));
}

function onSubmit(form, action) {
  form.addEventListener('input', () => say(form, ''));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    act(form, action);
  });
}

onSubmit($('#order'), placeOrder);
onSubmit($('#track'), track);
for (const card of cards) onClick($('button', card), card, () => takeTen(card));
watch(loadTags, $('#problem'), 'This page is out of date, and keeps trying.');
watch(loadOrders, $('#list-problem'), 'This list may be out of date.');
