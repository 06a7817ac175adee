const ORDERS_SHOWN = 7;
const UNREACHABLE = 'The server does not answer.';

const problem = document.querySelector('#problem');
const cards = new Map();

async function call(path, options = {}) {
  const headers = { Accept: 'application/json', 'Content-Type': 'application/json' };
  const response = await fetch(path, { headers, ...options }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.detail ?? `The server answered ${response.status}.`);
  return body;
}

async function reporting(action) {
  try {
    await action();
    problem.textContent = '';
  } catch (error) {
    problem.textContent = error.message;
  }
}

async function showOrders() {
  const orders = await call('orders');
  const rows = orders.slice(0, ORDERS_SHOWN).map((order) => {
    const row = document.createElement('tr');
    for (const text of [order.id, order.orderNo, order.item]) row.insertCell().textContent = text;
    return row;
  });
  document.querySelector('#orders').replaceChildren(...rows);
}

function addCard(name) {
  const card = document.querySelector('#tag').content.firstElementChild.cloneNode(true);
  card.dataset.tag = name;
  card.querySelector('.name').textContent = name;
  card.querySelector('button').addEventListener('click', () => reporting(async () => {
    const { ids } = await call(`sequence/getSequence?${new URLSearchParams({ prefix: name, count: 10 })}`);
    card.querySelector('.taken').textContent = ids.at(-1);
    await showTags();
  }));
  document.querySelector('#tags').append(card);
  cards.set(name, card);
  return card;
}

function showBar(bar, value, text) {
  const progress = bar.querySelector('progress');
  // A buffer has no fixed size, so its bar is full at the most that this page has seen.
  progress.max = Math.max(progress.max, value);
  progress.value = value;
  progress.classList.toggle('begun', value > 0);
  bar.querySelector('span').textContent = text;
}

function percent(share) {
  if (share > 0 && share < 1e-8) return 'almost 0%';
  return share.toLocaleString('en', { style: 'percent', maximumSignificantDigits: 2, roundingMode: 'floor' });
}

async function showTags() {
  const { tags } = await call('actuator/ids');
  for (const [name, tag] of Object.entries(tags)) {
    const card = cards.get(name) ?? addCard(name);
    card.dataset.state = tag.state;
    for (const field of ['strategy', 'state', 'format']) card.querySelector(`.${field}`).textContent = tag[field];
    const held = tag.strategy === 'segment' ? `${tag.buffered.toLocaleString('en')} in memory` : 'keeps none';
    showBar(card.querySelector('.buffer'), tag.buffered, held);
    showBar(card.querySelector('.capacity'), tag.capacityUsed, `${percent(tag.capacityUsed)} used`);
  }
}

async function watchTags() {
  try {
    await showTags();
    if (problem.textContent === UNREACHABLE) problem.textContent = '';
  } catch (error) {
    problem.textContent = error.message;
  }
  setTimeout(watchTags, 1000);
}

document.querySelector('#order').addEventListener('submit', (event) => {
  event.preventDefault();
  reporting(async () => {
    const item = document.querySelector('#item');
    const order = await call('orders', { method: 'POST', body: JSON.stringify({ item: item.value }) });
    document.querySelector('#number').textContent = order.orderNo;
    item.value = '';
    await Promise.all([showOrders(), showTags()]);
  });
});

reporting(showOrders);
watchTags();
